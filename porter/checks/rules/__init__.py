"""The rules of `porter check`. Each module here is found automatically, and names its rule.

A module's docstring describes the rule. Its `check` takes a `NativeSubject` and yields findings, and its
`check_tensorflow`, if it has one, takes a `Subject` in TensorFlow.
"""

from __future__ import annotations

import functools
import importlib
import pkgutil
from types import ModuleType


@functools.cache
def all_rules() -> dict[str, ModuleType]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return {name.replace("_", "-"): importlib.import_module(f"{__name__}.{name}") for name in names}
