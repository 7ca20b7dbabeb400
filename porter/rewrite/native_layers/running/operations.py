"""The shapes and dtypes that TensorFlow's and numpy's functions give. One that is not here gives None."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from porter.rewrite.native_layers.running.values import (
    NARROW,
    Constant,
    Data,
    Items,
    ShapeOf,
    Symbol,
    as_data,
    as_size,
    computed,
    family,
    folded,
    join_all,
    listed,
    number,
    plain,
    same_size,
)

ABSENT = Constant(None)


@dataclass
class Given:
    """The arguments of a call. With `unpacks`, there may be others."""

    positional: list[Any] = field(default_factory=list)
    keywords: dict[str, Any] = field(default_factory=dict)
    unpacks: bool = False

    def get(self, place: int | None, *names: str, default: Any = ABSENT) -> Any:
        if place is not None and place < len(self.positional):
            return self.positional[place]
        return next(
            (self.keywords[n] for n in names if n in self.keywords), None if self.unpacks else default
        )

    def every(self) -> list[Any]:
        return [*self.positional, *self.keywords.values()]

    def after(self, first: Any) -> Given:
        return replace(self, positional=[first, *self.positional])

    @property
    def data(self) -> Data:
        return as_data(self.get(0, "x", "input", "inputs", "tensor", "input_tensor", "value", "features"))


def _widened(left: Symbol | None, right: Symbol | None) -> Symbol | None:
    if plain(left) == 1 or plain(right) == 1:
        return right if plain(left) == 1 else left
    return same_size(left, right) or next((size for size in (left, right) if plain(size)), None)


def broadcast(*operands: Any) -> Data:
    """TensorFlow converts the other operands to a tensor's dtype. numpy promotes."""
    data = [as_data(operand) for operand in operands]
    rank, shape = max(len(each.shape) for each in data), []
    for axis in range(-rank, 0):
        size: Symbol | None = number(1)
        for each in data:
            size = _widened(
                size, each.shape[axis] if len(each.shape) >= -axis else None if each.open else number(1)
            )
        shape.append(size)
    tensors = [each.dtype for each in data if not each.is_array]
    arrays = {each.dtype for each, operand in zip(data, operands) if isinstance(operand, Data)}
    dtypes = {each.dtype for each in data}
    if tensors:
        dtype = max(tensors, key=len)
    elif "" in dtypes or "float" not in map(family, dtypes):
        dtype = join_all(data).dtype
    else:
        dtype = min(arrays) if len(arrays) == 1 and "float" in min(arrays) else "float"
    return Data(dtype, tuple(shape), any(each.open for each in data), not tensors)


def divided(left: Any, right: Any) -> Data:
    made = broadcast(left, right)
    return made if "float" in made.dtype else replace(made, dtype="float" if "int" in made.dtype else "")


def product(left: Any, right: Any, flip_left: Any = ABSENT, flip_right: Any = ABSENT) -> Data:
    a, b, made = as_data(left), as_data(right), broadcast(left, right)
    if len(b.shape) < 2 or (len(a.shape) < 2 and not a.open) or not isinstance(flip_right, Constant):
        return made.shaped((), True)
    rows = a.shape[-2] if len(a.shape) > 1 and not plain(flip_left, True) else None
    lead = broadcast(a.shaped(a.shape[:-2], a.open), b.shaped(b.shape[:-2], b.open))
    return made.shaped((*lead.shape, rows, b.shape[-2 if flip_right.value else -1]), lead.open)


def _axes(data: Data, given: Any, extra: int = 0) -> list[int] | None:
    """Axes counted from the end, if they are known."""
    axes = [plain(axis) for axis in listed(given) or [given]]
    if not all(isinstance(axis, int) for axis in axes) or (data.open and max(axes) >= 0):
        return None
    return [axis if axis < 0 else axis - len(data.shape) - extra for axis in axes]


def _padded(data: Data, axes: list[int]) -> list[Symbol | None]:
    return [*[None] * (-min(axes) - len(data.shape)), *data.shape]


def _reduce(given: Given, keeps: Any = ABSENT) -> Data:
    data, axis, keeps = given.data, given.get(1, "axis"), given.get(None, "keepdims", default=keeps)
    axes = _axes(data, axis)
    if axis == ABSENT and not plain(keeps, True):
        return data.shaped(())
    if axes is None or not isinstance(keeps, Constant) or len(given.positional) > 2:
        return data.shaped((), True)
    shape = _padded(data, axes)
    placed = list(zip(range(-len(shape), 0), shape))
    if keeps.value:
        return data.shaped((number(1) if at in axes else size for at, size in placed), data.open)
    return data.shaped((size for at, size in placed if at not in axes), data.open)


def _factors(size: Symbol | None) -> list[Symbol | None]:
    match size:
        case Symbol(("*", Symbol() as left, Symbol() as right)):
            return _factors(left) + _factors(right)
    return [size]


def reshaped(data: Data, shape: Any) -> Data:
    sizes = [shape] if plain(shape) == -1 else listed(shape)
    if sizes is None:
        return data.shaped(shape.data.shape if isinstance(shape, ShapeOf) else (), True)
    if data.open or -1 not in map(plain, sizes):
        return data.shaped(sizes)
    own = [factor for size in data.shape for factor in _factors(size)]
    others = []
    for factor in (factor for size in sizes if plain(size) != -1 for factor in _factors(as_size(size))):
        if factor is not None and factor in own:
            own.remove(factor)
        else:
            others.append(factor)
    rest = computed("//", folded("*", own), folded("*", others)) if others else folded("*", own)
    return data.shaped(rest if plain(size) == -1 else size for size in sizes)


def concatenated(parts: Any, axis: Any) -> Data:
    data = [as_data(part) for part in listed(parts) or ()]
    if not data:
        return as_data(join_all(parts.values()) if isinstance(parts, Items) else None).shaped((), True)
    model = next((each for each in data if not each.open), max(data, key=lambda each: len(each.shape)))
    made, axes = broadcast(*data), _axes(model, axis)
    if axes is None:
        return made.shaped((), True)
    shape = []
    for at in range(-len(_padded(model, axes)), 0):
        sizes = [each.shape[at] if len(each.shape) >= -at else None for each in data]
        shape.append(folded("+", sizes) if at in axes else next(filter(None, sizes), None))
    return made.shaped(shape, model.open)


def _inserted(data: Data, axis: Any, size: Symbol | None) -> Data:
    axes = _axes(data, axis, extra=1)
    if axes is None:
        return data.shaped(data.shape if plain(axis) == 0 else (), True)
    shape = _padded(data, [axes[0] + 1])
    shape.insert(len(shape) + axes[0] + 1, size)
    return data.shaped(shape, data.open)


def _stack(given: Given) -> Data:
    parts = given.get(0, "values")
    item = as_data(join_all(parts.values()) if isinstance(parts, Items) else None)
    items = listed(parts)
    return _inserted(item, given.get(1, "axis", default=number(0)), number(len(items)) if items else None)


def _split(given: Given) -> Items | None:
    data, count = given.data, given.get(1, "num_or_size_splits", "indices_or_sections")
    axes, sizes = _axes(data, given.get(2, "axis", default=number(0))), listed(count)
    if axes is None or (sizes and data.is_array) or not (sizes or 0 < (plain(count) or 0) <= 16):
        return Items(None, [data.shaped((), True)])
    shape = _padded(data, axes)
    sizes = sizes or [computed("//", shape[axes[0]], count)] * plain(count)
    at = len(shape) + axes[0]
    return Items.of(data.shaped([*shape[:at], size, *shape[at + 1 :]], data.open) for size in sizes)


def _transpose(given: Given) -> Data:
    data, order = given.data, given.get(1, "perm", "axes")
    if order == ABSENT and not data.open:
        return data.shaped(data.shape[::-1])
    axes = [plain(axis) for axis in listed(order) or [None]]
    if set(axes) != set(range(len(axes))):
        return data.shaped((), True)
    shape = _padded(data, [-len(axes)])
    return data.shaped(shape[axis] for axis in axes)


def _einsum(given: Given) -> Data | None:
    equation, operands = plain(given.get(0)), [as_data(operand) for operand in given.positional[1:]]
    if not (isinstance(equation, str) and "->" in equation and operands):
        return None
    inputs, _, output = equation.replace(" ", "").partition("->")
    sizes: dict[str, Symbol] = {}
    for letters, data in zip(inputs.split(","), operands):
        pairs = zip(letters.rpartition(".")[2][::-1], data.shape[::-1])
        sizes |= {letter: size for letter, size in pairs if size and size.value != 1}
    return broadcast(*operands).shaped(map(sizes.get, output.rpartition(".")[2]), "." in output)


def _sliced(size: Symbol | None, part: slice) -> Symbol | None:
    if part.step != ABSENT or part.start == part.stop == ABSENT:
        return size if part.step == ABSENT else None
    bounds = [plain(bound, NotImplemented) for bound in (part.start, part.stop)]
    if plain(size) is None or not all(bound is None or isinstance(bound, int) for bound in bounds):
        return None
    length = len(range(plain(size))[slice(*bounds)])
    return part.stop if bounds == [None, length] else number(length)


def indexed(data: Data, parts: list[Any]) -> Data:
    """`data[parts]`. A part that is not known may be an index, a slice or a mask."""
    basic = [isinstance(part, (slice, Constant)) or plain(part) is not None for part in parts]
    if not all(basic):
        # One index of unknown kind is taken to address the first axis, so only the last size is sure.
        first_only = len(parts) == 1 and len(data.shape) + data.open > 1
        index = parts[0]
        if first_only and isinstance(index, Data) and len(index.shape) == 1 and not (index.open or data.open):
            return data.shaped((None, *data.shape[1:]))
        if first_only and isinstance(index, Data) and "int" not in index.dtype:
            return data.shaped((), True)
        return data.shaped(data.shape[1:] if first_only else (), True)
    ellipsis = Constant(Ellipsis)
    parts = parts if ellipsis in parts else [*parts, ellipsis]
    before, after = parts[: parts.index(ellipsis)], parts[parts.index(ellipsis) + 1 :]
    counts = [sum(part != ABSENT for part in side) for side in (before, after)]
    shape = [*[None] * (counts[0] if data.open else 0), *_padded(data, [-counts[1]])]
    if data.open and counts[0]:  # the leading parts may reach the axes that are known
        shape = [None] * len(shape)
    sizes = iter(shape)
    made: list[Symbol | None] = []
    for part in parts:
        if part == ellipsis:
            made = [] if data.open else made
            made += itertools.islice(sizes, max(len(shape) - sum(counts), 0))
        elif part == ABSENT:
            made.append(number(1))
        else:
            size = next(sizes, None)
            made += [_sliced(size, part)] if isinstance(part, slice) else []
    return data.shaped(made, data.open)


def _typed(data: Data, dtype: Any) -> Data:
    name = plain(dtype, "")
    return data if name is None else replace(data, dtype=name if isinstance(name, str) else "")


def filled(dtype: str, shape: Any) -> Data:
    if shape == ABSENT:
        return Data(dtype, open=False)
    return reshaped(Data(dtype), Items.of([shape]) if plain(shape) is not None else shape)


def _creator(dtype: str, shape_at: int, dtype_at: int | None) -> Callable[[Given], Data]:
    return lambda g: _typed(filled(dtype, g.get(shape_at, "shape", "size")), g.get(dtype_at, "dtype"))


def _converted(given: Given) -> Data:
    data = _typed(as_data(given.get(0, "value", "initial_value")), given.get(None, "dtype"))
    data = _typed(data, given.get(1)) if isinstance(plain(given.get(1), ""), str) else data
    return data if given.get(2, "shape") == ABSENT else data.shaped((), True)


def _gather(given: Given) -> Data:
    data, indices = as_data(given.get(0, "params")), as_data(given.get(1, "indices", "ids"))
    if len(given.positional) > 2 or {"axis", "batch_dims"} & set(given.keywords) or data.open:
        return data.shaped((), True)
    return data.shaped((*indices.shape, *data.shape[1:]), indices.open)


def _one_hot(given: Given) -> Data | None:
    if len(given.positional) > 2 or {"on_value", "off_value", "axis"} & set(given.keywords):
        return None
    data = as_data(given.get(0, "indices"))
    made = Data("float32").shaped((*data.shape, given.get(1, "depth", "num_classes")), data.open)
    return _typed(made, given.get(None, "dtype"))


def _floating(given: Given) -> Data:
    return given.data if "float" in given.data.dtype else replace(given.data, dtype="")


def _only_floats(given: Given) -> Data:
    return replace(given.data, dtype="float32") if given.data.dtype == NARROW else _floating(given)


def _table(entries: dict[str, Callable[[Given], Any]]) -> dict[str, Callable[[Given], Any]]:
    return {name: function for names, function in entries.items() for name in names.split()}


_SHARED = _table(
    {
        "abs negative square sign identity stop_gradient clip clip_by_value copy roll flip": lambda g: g.data,
        "exp log log1p sqrt rsqrt sin cos tanh erf floor ceil": _floating,
        "add subtract multiply maximum minimum pow power": lambda g: broadcast(g.data, g.get(1, "y")),
        "divide truediv": lambda g: divided(g.data, g.get(1, "y")),
        "zeros_like ones_like": lambda g: _typed(g.data, g.get(1, "dtype")),
        "reshape": lambda g: reshaped(g.data, g.get(1, "shape", "newshape")),
        "expand_dims": lambda g: _inserted(g.data, g.get(1, "axis"), number(1)),
        "squeeze": lambda g: g.data.shaped((), True) if g.get(1, "axis") == ABSENT else _reduce(g),
        "reduce_sum reduce_max reduce_min max min": _reduce,
        "reduce_mean reduce_std mean std sum": lambda g: _floating(Given([_reduce(g)])),
        "stack": _stack,
        "split": _split,
        "transpose": _transpose,
        "einsum": _einsum,
    }
)
TENSORFLOW = _SHARED | _table(
    {
        "relu relu6 leaky_relu": _floating,
        "elu selu gelu silu swish softplus softsign softmax log_softmax dropout l2_normalize": _only_floats,
        "sigmoid": _floating,
        "cast": lambda g: _typed(g.data, g.get(1, "dtype", default=None)),
        "constant convert_to_tensor Variable": _converted,
        "zeros ones": _creator("float32", 0, 1),
        "normal uniform truncated_normal": _creator("float32", 0, 3),
        "concat": lambda g: concatenated(g.get(0, "values"), g.get(1, "axis")),
        "matmul": lambda g: product(
            g.get(0, "a"),
            g.get(1, "b"),
            g.get(2, "transpose_a", "adjoint_a"),
            g.get(3, "transpose_b", "adjoint_b"),
        ),
        "gather embedding_lookup": _gather,
        "one_hot": _one_hot,
        "range": lambda g: _typed(
            Data(
                "int" if all(isinstance(x, Symbol) or x is None for x in g.positional) else "", (None,), False
            ),
            g.get(3, "dtype"),
        ),
        "equal not_equal greater less": lambda g: replace(broadcast(g.data, g.get(1, "y")), dtype="bool"),
        "shape int_shape": lambda g: ShapeOf(g.data),
    }
)
NUMPY = _SHARED | _table(
    {
        "array asarray": _converted,
        "astype": lambda g: _typed(g.data, g.get(1, "dtype")),
        "float32": lambda g: replace(g.data, dtype="float32"),
        "zeros ones empty": _creator("float64", 0, 1),
        "rand randn": lambda g: filled("float64", None if g.unpacks else Items.of(g.positional)),
        "random random_sample standard_normal": _creator("float64", 0, 1),
        "normal uniform": lambda g: None if g.get(2, "size") == ABSENT else _creator("float64", 2, None)(g),
        "randint integers": lambda g: None if g.get(2, "size") == ABSENT else _creator("int64", 2, 3)(g),
        "permutation": lambda g: Data("int64", (None,), False) if isinstance(g.get(0), Symbol) else None,
        "linspace": lambda g: _typed(Data("float64", (None,), False), g.get(None, "dtype")),
        "arange": lambda g: _typed(
            Data("int64" if all(isinstance(plain(x), int) for x in g.positional) else "").shaped(
                g.positional if len(g.positional) == 1 else [None]
            ),
            g.get(3, "dtype"),
        ),
        "concatenate": lambda g: concatenated(g.get(0), g.get(1, "axis", default=number(0))),
        "dot matmul": lambda g: product(g.get(0), g.get(1)),
    }
)
