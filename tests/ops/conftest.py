import importlib

import pytest

from porter import reference
from porter.tables import load_table


def _support_function(target, name):
    found = load_table().find(name).support
    package = "porter.support" if found.module.startswith("plain.") else f"porter.support.{target}"
    return getattr(importlib.import_module(f"{package}.{found.module}"), found.name)


def _member(module, name):
    for part in name.split(".")[1:]:
        module = getattr(module, part)
    return module


@pytest.fixture(params=["torch", "paddle", "reference"])
def ours(request):
    """Looks up what stands for a TensorFlow name: a support function, or the reference's."""
    if request.param == "reference":
        return lambda name: _member(reference.namespace(), name)
    return lambda name: _support_function(request.param, name)


@pytest.fixture
def theirs():
    return lambda name: _member(importlib.import_module("tensorflow"), name)
