"""The dtypes of results that a row's `returns` cannot say, as they depend on several arguments."""

from __future__ import annotations

from dataclasses import replace

from porter.analysis.dtypes import named_dtypes, natural_dtypes
from porter.analysis.frame import Frame
from porter.analysis.kinds import NONE, UNKNOWN, Python, Tensor, Value, is_all, only, union

_ARRAY_DTYPES = ("dtypes of", "TensorArray")
_FOLDS = ("tf.scan", "tf.foldl", "tf.foldr")
_ARRAY_READERS = ("read", "stack", "concat", "gather")


def of_call(frame: Frame, name: str, given: dict[str, Value]) -> set[str] | None:
    """For a call that gives no `dtype`. None if the row has the last word."""
    if given.get("dtype", NONE) != NONE:
        return None
    if name == "tf.range":
        return _of_range(frame, [given[bound] for bound in ("start", "limit", "delta") if bound in given])
    if name == "tf.one_hot":
        values = union(given.get("on_value", NONE), given.get("off_value", NONE))
        return {"float32"} if values <= NONE | {Python("float")} else None
    return {"float32"} if name == "tf.image.resize" and "method" not in given else None


def _of_range(frame: Frame, bounds: list[Value]) -> set[str] | None:
    """The widest dtype among the bounds."""
    if not bounds or not all(is_all(bound, Python, Tensor) for bound in bounds):
        return None
    dtypes = [natural_dtypes(frame.heap, bound) for bound in bounds]
    if not all(found <= {"int32", "float32"} for found in dtypes):
        return None
    return {"float32"} if {"float32"} in dtypes else set().union(*dtypes)


def of_fold(name: str, given: dict[str, Value], result: Value) -> Value:
    """A scan or a fold that starts from one tensor gives one of that dtype."""
    start = given.get("initializer", NONE)
    if name not in _FOLDS or not all(isinstance(kind, Tensor) and not kind.nest for kind in start):
        return result
    if not is_all(result, Tensor):
        return result
    dtypes = {tensor.dtype for tensor in only(start, Tensor)}
    return frozenset(replace(t, dtype=dtype, nest=False) for t in only(result, Tensor) for dtype in dtypes)


def note_array(frame: Frame, name: str, given: dict[str, Value]) -> None:
    """The TensorArrays of a program are not told apart: an item may have the dtype of any of them."""
    if name.endswith(".TensorArray"):
        frame.heap.write(_ARRAY_DTYPES, given.get("dtype", UNKNOWN))


def of_method(frame: Frame, owner: str, name: str, result: Value) -> Value:
    if owner != "TensorArray" or name not in _ARRAY_READERS:
        return result
    dtypes = named_dtypes(frame.heap.read(_ARRAY_DTYPES)) or {""}
    return frozenset(
        replace(k, dtype=dtype) if isinstance(k, Tensor) else k for k in result for dtype in dtypes
    )
