"""One interface to the support code of each target and to the reference."""

import importlib
from types import SimpleNamespace

import pytest

from porter.support.plain import dialect

SUPPORT = """native tensors variables slices tape modules optimizers.base optimizers.keras optimizers.legacy
    optimizers.v1 optimizers.schedules optimizers.lookup"""
REFERENCE = """core tapes training.modules training.optimizer training.optimizers training.legacy training.v1
    training.schedules"""


@pytest.fixture(params=["torch", "paddle", "reference"])
def side(request):
    is_reference = request.param == "reference"
    package = "porter.reference" if is_reference else f"porter.support.{request.param}"
    found = {}
    for name in (REFERENCE if is_reference else SUPPORT).split():
        found |= vars(importlib.import_module(f"{package}.{name}"))
    if is_reference:
        package += ".training"
        found |= {"variable": found["Variable"], "assign": lambda variable, value: variable.assign(value)}
    else:
        found["array"] = lambda value: found["to_array"](found["tensor"](value))
    return SimpleNamespace(
        **found, name=request.param, load=lambda name: importlib.import_module(f"{package}.{name}")
    )


@pytest.fixture
def written_for(monkeypatch):
    """Set the Keras version of the program."""
    return lambda *version: monkeypatch.setattr(dialect, "KERAS", version)
