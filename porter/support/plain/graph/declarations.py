"""Static shapes of the ops that cannot be tried on made-up data, as they parse it or call the user."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import nest
from ..shapes import TensorShape
from .records import Record, fill
from .statics import Static, declared, static_of

_IMAGE_DECODERS = ("decode_jpeg", "decode_png", "decode_bmp", "decode_image")
_PYTHON_CALLS = ("py_func", "py_function", "numpy_function")
_PARSERS = ("read_file", "decode_raw", "decode_csv", "parse_example", "parse_single_example")
DECLARED_KINDS = frozenset(_IMAGE_DECODERS + _PYTHON_CALLS + _PARSERS)


def _shape_of(value: Any) -> TensorShape:
    return static_of(value).shape if isinstance(value, Record) else TensorShape(np.shape(value))


def declaration(node: Record, kind: str) -> Any:
    """A `Static`, or a nest of them, or None if the op is to be tried after all."""
    backend = node.backend
    bound = inspect.signature(node.function).bind(
        *fill(node.args, node.inputs), **fill(node.kwargs, node.inputs)
    )
    bound.apply_defaults()
    given = bound.arguments

    def known(shape: Any, dtype: Any) -> Static:
        return declared(shape, backend.as_dtype(dtype))

    if kind in _PYTHON_CALLS:
        return nest.map_structure(lambda dtype: known(None, dtype), given["Tout"])
    if kind in _IMAGE_DECODERS:
        return known([None, None, given.get("channels") or None], given.get("dtype", "uint8"))
    outer = _shape_of(next(iter(given.values())))
    if kind == "read_file":
        return known([], "string")
    if kind == "decode_raw":
        return known(outer + [None], given["out_type"])
    if kind == "decode_csv":
        defaults = given["record_defaults"]
        return [known(outer, _dtype_of(default, backend.tensor)) for default in defaults]
    if all(type(feature).__name__ == "FixedLenFeature" for feature in given["features"].values()):
        return {
            key: known(outer + feature.shape, feature.dtype) for key, feature in given["features"].items()
        }
    return None


def _dtype_of(default: Any, tensor: Callable[..., Any]) -> Any:
    if isinstance(default, Record):
        return static_of(default).dtype
    return tensor(default, None).dtype if isinstance(default, (list, tuple, str, int, float)) else default
