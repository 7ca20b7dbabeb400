"""Which of Keras's functions give floats, where they promote their arguments or follow `floatx`."""

from __future__ import annotations

from dataclasses import replace

from porter.analysis.dtypes import named_dtypes, natural_dtypes
from porter.analysis.frame import Frame
from porter.analysis.kinds import NONE, Python, Tensor, Value, is_all

# Each gives floats if one of its first arguments, of which there are this many, holds floats.
_KEEP_FLOATS = {
    **dict.fromkeys(("add", "subtract", "multiply", "power", "maximum", "minimum", "mod"), 2),
    **dict.fromkeys(("matmul", "dot", "outer", "tensordot", "floor_divide"), 2),
    **dict.fromkeys(("sum", "mean", "var", "std", "concatenate", "stack", "norm", "normalize"), 1),
    **dict.fromkeys(("sqrt", "exp", "log", "sin", "cos", "max_pool", "average_pool", "dropout"), 1),
    **dict.fromkeys(("divide", "divide_no_nan"), 2),
}
_MAKE_FLOATS = {
    *("zeros", "ones", "eye", "constant", "variable", "normal", "uniform", "truncated_normal"),
    *("random_normal", "random_uniform", "random_bernoulli"),
}


def refine(frame: Frame, name: str, given: dict[str, Value], result: Value) -> Value:
    """Give a dtype to the tensors in `result` that have none. `given` is in the order of the signature."""
    *_, family, function = name.split(".")
    dtypes = _dtypes(frame, family, function, given)
    return frozenset(
        replace(kind, dtype=dtype)
        if isinstance(kind, Tensor) and kind.dtype in ("", "float") and dtype
        else kind
        for kind in result
        for dtype in dtypes or {""}
    )


def _dtypes(frame: Frame, family: str, name: str, given: dict[str, Value]) -> set[str] | None:
    if family not in ("activations", "backend", "ops", "random"):
        return None
    if name in _MAKE_FLOATS:
        dtype = given.get("dtype", NONE)
        default = "float" if frame.facts.mentions("set_floatx") else "float32"
        return named_dtypes(dtype) | ({default} if dtype & NONE else set())
    count = 1 if family == "activations" else _KEEP_FLOATS.get(name, 0)
    operands = [frame.heap.leaves(value) for value in list(given.values())[:count]]
    typed = [value for value in operands if not is_all(value, Python)]
    dtypes = [natural_dtypes(frame.heap, value) for value in typed]
    if not any(found and all("float" in dtype for dtype in found) for found in dtypes):
        return None
    if frame.facts.mentions("complex"):
        return None
    return {"float32" if all(found == {"float32"} for found in dtypes) else "float"}
