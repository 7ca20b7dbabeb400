"""Ports TensorFlow code to PyTorch and PaddlePaddle, and proves the port right."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from porter.checking import check as check
    from porter.checks.findings import CheckResult as CheckResult
    from porter.checks.findings import Finding as Finding
    from porter.errors import PorterError as PorterError
    from porter.parity import parity as parity
    from porter.porting import convert as convert
    from porter.porting import convert_source as convert_source
    from porter.results import Conversion as Conversion
    from porter.results import FilePort as FilePort
    from porter.results import Mark as Mark

__version__ = "0.1.0"

# The public API, each name imported from its module on first use, which keeps start-up short.
_HOMES = {
    "convert": "porter.porting",
    "convert_source": "porter.porting",
    "check": "porter.checking",
    "CheckResult": "porter.checks.findings",
    "Finding": "porter.checks.findings",
    "parity": "porter.parity",
    "Conversion": "porter.results",
    "FilePort": "porter.results",
    "Mark": "porter.results",
    "PorterError": "porter.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'porter' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
