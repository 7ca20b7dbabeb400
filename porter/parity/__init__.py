"""Runs a TensorFlow program and its port, and says where they first differ. See docs/parity.md."""

import sys
import types
from typing import Any

from porter.parity.check import parity
from porter.parity.functions import compare_functions
from porter.parity.results import Divergence, Ending, ParityResult

__all__ = ["Divergence", "Ending", "ParityResult", "compare_functions", "parity"]


class _Callable(types.ModuleType):
    """`porter.parity` names both this package and its main function."""

    def __call__(self, *args: Any, **kwargs: Any) -> ParityResult:
        return parity(*args, **kwargs)


sys.modules[__name__].__class__ = _Callable
