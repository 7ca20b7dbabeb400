"""Which dtype a value has, or gets when TensorFlow converts it."""

from __future__ import annotations

from collections.abc import Sequence

from porter.analysis.heap import Heap
from porter.analysis.kinds import (
    DTYPES,
    NONE,
    Array,
    DType,
    Foreign,
    Kind,
    Python,
    Shape,
    Tensor,
    Unknown,
    Value,
)

_OF_PYTHON = {"int": "int32", "float": "float32", "bool": "bool"}


def named_dtypes(value: Value) -> set[str]:
    """The dtypes that a dtype argument may name."""
    return {k.name if isinstance(k, DType) else k.text if isinstance(k, Python) else "" for k in value - NONE}


def natural_dtypes(heap: Heap, value: Value) -> set[str]:
    """The dtypes that `value` has as a tensor, when nothing asks for another."""
    found: set[str] = set()
    for kind in value - NONE:
        leaves = heap.leaves(frozenset((kind,))) - NONE
        typed = [leaf for leaf in leaves if not isinstance(leaf, Python)]
        dtypes = {_natural(leaf) for leaf in typed or leaves} or {""}
        if kind not in leaves and any(isinstance(leaf, Array) for leaf in leaves):
            # A list of numpy's ints becomes int32, and one of floats follows its first item.
            mixed = len(typed) < len(leaves)
            dtypes = {"int32" if "int" in d and not mixed else "" if mixed else d for d in dtypes}
        found |= dtypes - {"int32"} if not typed and "float32" in dtypes and len(leaves) > 1 else dtypes
    return found


def _natural(kind: Kind) -> str:
    if isinstance(kind, (Tensor, Array)):
        return kind.dtype
    if isinstance(kind, Shape):
        return "int32"
    return _OF_PYTHON.get(kind.type, "") if isinstance(kind, Python) else ""


def shared_dtypes(heap: Heap, operands: Sequence[Value]) -> set[str]:
    """The dtypes of an op whose operands must agree: any operand that is a tensor decides."""
    if not operands or not all(operands):
        return set()
    leaves = [heap.leaves(value) - NONE for value in operands]
    dtypes = [natural_dtypes(heap, value) for value in operands]
    proved = [d for d, kinds in zip(dtypes, leaves) if kinds and all(isinstance(k, Tensor) for k in kinds)]
    if proved:
        found = max(proved, key=_precision)
    elif any(isinstance(k, (Tensor, Unknown, Foreign)) for kinds in leaves for k in kinds):
        found = set().union(*(d for d, kinds in zip(dtypes, leaves) if not _only_python(kinds)))
    else:
        found = dtypes[0]
    # An integer tensor refuses a Python float.
    return as_floating(found) if any(kinds == {Python("float")} for kinds in leaves) else found or {""}


def _only_python(kinds: Value) -> bool:
    return all(isinstance(kind, Python) for kind in kinds)


def _precision(dtypes: set[str]) -> int:
    if "" in dtypes or len({"float" in dtype for dtype in dtypes}) != 1:
        return 0
    return 2 if exact_dtype(dtypes) else 1


def is_floating(dtype: str) -> bool:
    return "float" in dtype or "complex" in dtype


def as_floating(dtypes: set[str]) -> set[str]:
    return {dtype if is_floating(dtype) else "float" for dtype in dtypes}


def exact_dtype(dtypes: set[str]) -> str | None:
    return next(iter(dtypes)) if len(dtypes) == 1 and dtypes <= DTYPES else None
