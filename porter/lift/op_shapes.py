"""The shape and the dtype of what each op gives."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import Any

from porter.lift import names
from porter.lift.cell_shapes import CellShape, cell_of, recurrence_of, stack_of
from porter.lift.nests import Call, Many, Nest, first_of, mapped
from porter.lift.sizes import OPEN, Shape, Size, agreed, broadcast, combined, folded, number

_SAME = re.compile(
    r"(math\.|nn\.)?(relu6?|elu|selu|leaky_relu|softplus|softsign|tanh|sigmoid|softmax|log_softmax|dropout|exp"
    r"|log|log1p|sin|cos|abs|square|r?sqrt|negative|identity|stop_gradient|bias_add|l2_normalize|sign|floor|erf"
    r"|clip_by_\w+(?<!global_norm)|zeros_like|ones_like|swish|silu|gelu|log_sigmoid|batch_normalization|cumsum"
    r"|local_response_normalization|reverse|reverse_sequence|round|reciprocal)|lifted\.normalize_layer"
    r"|(math\.|nn\.)?(tan|asin|acos|atan|sinh|cosh|expm1|ceil|rint|lgamma|cumprod|logical_not|sort|roll)"
    r"|random\.shuffle|image\.(random|adjust)_(brightness|contrast|saturation|hue)|linalg\.l2_normalize"
    r"|debugging\.check_numerics|image\.(random_)?flip_\w+|image\.per_image_standardization"
)
_ELEMENTWISE = re.compile(
    r"(math\.)?(add|subtract|multiply|maximum|minimum|divide|div|pow|squared_difference|divide_no_nan|floormod)"
)
_FILLED = re.compile(r"zeros|ones|fill|random\.(normal|truncated_normal|uniform)")
_CASTS = {"to_float": "float32", "to_double": "float64", "to_int32": "int32", "to_int64": "int64"}
_KEPT_BY_DATASETS = {"shuffle", "repeat", "prefetch", "cache", "take", "skip", "filter"}


def result_of(name: str, call: Call) -> Nest:
    if _SAME.fullmatch(name) or name == "linalg.band_part":
        return call.shape()
    if _ELEMENTWISE.fullmatch(name):
        return broadcast(call.shape(), call.shape(1, "y"))
    if re.fullmatch(r"math\.((not_)?equal|(less|greater)(_equal)?|logical_(and|or))", name):
        return broadcast(call.shape(), call.shape(1, "y")).typed("bool")
    if _FILLED.fullmatch(name):
        dtype = None if name == "fill" else call.dtype(1 if name in ("zeros", "ones") else 3, "float32")
        return Shape(call.sizes(0, "shape dims"), dtype=dtype)
    if name == "cast" or name in _CASTS:
        return call.shape().typed(_CASTS.get(name) or call.dtype(1))
    if re.fullmatch(r"math\.reduce_\w+|norm", name):
        return _reduced(call, int(name == "norm"))
    if re.fullmatch(r"nn\.(max|avg)_pool(1d|2d|_v2)?", name):
        return _windowed(
            call,
            _spatial(call, 1, "ksize"),
            _spatial(call, 2, "strides"),
            3,
            call.shape().size(-1),
            3 if "1d" in name else 4,
        )
    if name.startswith("image.resize"):
        x, sizes = call.shape().of_rank(4), call.sizes(1, "size")
        return x.resized([x.size(0), *(sizes or [None, None]), x.size(-1)]) if x.rank == 4 else None
    if name in _RULES:
        return _RULES[name](call)
    return _method(call) if call.node and not name else None


def _method(call: Call) -> Nest:
    assert call.node
    shapes, method = call.shapes, names.method_name(call.node)
    maker = shapes.meant(call.node.func, call.frame)[0]
    if isinstance(maker, ast.Call) and "nitializer" in shapes.index.api(maker):
        return Shape(call.sizes(0, "shape"), dtype=call.dtype(1, "float32"))
    owner = shapes.nest(names.receiver(call.node) if method else call.node.func, call.frame)
    if isinstance(owner, CellShape):
        batch = call.size(0, "batch_size") if method else call.shape().size(0)
        state = owner.state(batch, call.dtype(1, "float32") if method else "float32")
        return state if method == "zero_state" else [Shape([batch, owner.size(-1)], dtype="float32"), state]
    if method in _KEPT_BY_DATASETS | {"get_next", "make_one_shot_iterator", "sample", "mean"}:
        return None if method in ("sample", "mean") and call.args else owner
    if method == "batch":
        return mapped(_batched, owner) if owner else None
    if method == "map" and (function := shapes.function(call.args[0], call.frame)):
        parts = owner if isinstance(owner, list) else [owner]
        given = {p.arg: (lambda part=part: part) for p, part in zip(function.args.args, parts)}
        return shapes.called(function, given, call.frame)
    if (
        shapes.index.identifier(call.node.func) in ("sum", "list", "tuple", "reversed")
        and len(call.args) == 1
    ):
        listed = call.nest(0, "")
        return (
            first_of(listed)
            if shapes.index.identifier(call.node.func) == "sum"
            else listed
            if isinstance(listed, Many)
            else None
        )
    if shapes.index.identifier(call.node.func) in ("zip", "enumerate"):
        items = [shapes.nest(part, call.frame) for part in call.args]
        items = [None, *items] if shapes.index.identifier(call.node.func) == "enumerate" else items
        return Many([item.item if isinstance(item, Many) else None for item in items])
    return None


def _batched(item: Shape) -> Shape:
    if item.sizes is not None:
        return item.resized([OPEN, *item.sizes])
    return Shape(None, lambda axis: item.ask(axis - 1 if axis > 0 else axis) if axis else OPEN, item.dtype)


def _slices(call: Call) -> Nest:
    def sliced(node: ast.expr) -> Nest:
        if isinstance(node, ast.Tuple):
            return [sliced(part) for part in node.elts]
        whole = call.shapes.array(node, call.frame)
        if whole.sizes is not None:
            return whole.resized(whole.sizes[1:])
        return Shape(None, lambda axis: whole.ask(axis + 1 if axis >= 0 else axis), whole.dtype)

    return sliced(call.args[0]) if call.args else None


def _reduced(call: Call, shift: int) -> Nest:
    x, axes = call.shape(), call.constant(1 + shift, "axis reduction_indices")
    keeps = call.constant(2 + shift, "keepdims keep_dims", False)
    if axes is None and keeps is False:
        return x.resized([])
    axes = [axes] if isinstance(axes, int) else axes
    if (
        not isinstance(axes, (list, tuple))
        or not isinstance(keeps, bool)
        or not all(type(a) is int for a in axes)
    ):
        return x.resized(None)
    if not x.sizes:
        return x.ending_in(number(1) if keeps and -1 in axes else None)
    gone = {axis % len(x.sizes) for axis in axes}
    return x.resized(
        [number(1) if n in gone else size for n, size in enumerate(x.sizes) if keeps or n not in gone]
    )


def _spatial(call: Call, place: int, spellings: str) -> list[Size | None] | None:
    """The sizes of a window or its strides along the axes between the first and the last."""
    sizes = call.sizes(place, spellings) or [call.size(place, spellings)]
    return sizes[1:-1] if len(sizes) > 2 else sizes


def _windowed(call: Call, window: Any, strides: Any, at: int, channels: Size | None, rank: int = 0) -> Nest:
    x, padding = call.shape().of_rank(rank or 4), call.constant(at, "padding")
    if len(call.args) > at + 1 or call.constant(-1, "data_format", "NHWC") not in ("NHWC", "NWC"):
        return x.resized(None)
    count, sizes = len(x.sizes or ()) - 2, []
    for size, width, stride in zip((x.sizes or [])[1:-1], (window * 3)[:count], (strides * 3)[:count]):
        if padding == "VALID" and not call.get(-1, "dilations"):
            size = combined(combined(size, "-", width), "+", 1)
        is_sure = padding == "SAME" or (padding == "VALID" and not call.get(-1, "dilations"))
        is_even = size and stride and size.value and stride.value and size.value % stride.value == 0
        size = size if is_even else combined(size, "+", combined(stride, "-", 1))
        sizes.append(combined(size, "//", stride) if is_sure else None)
    return x.resized([x.size(0), *sizes, channels])


def _convolution(call: Call, rank: int, is_depthwise: bool = False) -> Nest:
    kernel = call.shape(1, "filter filters").of_rank(rank)
    channels = combined(kernel.size(-2), "*", kernel.size(-1)) if is_depthwise else kernel.size(-1)
    window = [kernel.size(axis) for axis in range(rank - 2)]
    return _windowed(call, window, _spatial(call, 2, "strides stride"), 3, channels, rank)


def _general_convolution(call: Call) -> Nest:
    """Only the sizes along the first and the last axis, unless the padding keeps the others."""
    kernel, x = call.shape(1, "filter filters"), call.shape()
    if not (rank := kernel.rank or x.rank) or len(call.args) > 5 or call.get(-1, "data_format"):
        return None
    x = x.of_rank(rank)
    is_kept = call.constant(2, "padding") == "SAME" and not call.get(3, "strides")
    return x.resized(
        [x.size(0), *(x.size(n) if is_kept else None for n in range(1, rank - 1)), kernel.size(-1)]
    )


def _blocks(call: Call, outer: str, inner: str) -> Nest:
    """`outer` is what the size of a block does to height and width, and `inner` to the depth."""
    x, block = call.shape().of_rank(4), call.size(1, "block_size")
    if len(call.args) > 2 or call.get(-1, "data_format"):
        return None
    sides = (combined(x.size(axis), outer, block) for axis in (1, 2))
    return x.resized([x.size(0), *sides, combined(x.size(3), inner, combined(block, "*", block))])


def _mapped(call: Call) -> Nest:
    node, items = call.get(0, "fn"), call.nest(1, "elems")
    function = call.shapes.function(node, call.frame) if node else None
    if not (function and len(function.args.args) == 1 and isinstance(items, Shape)):
        return None
    found = call.shapes.called(function, {function.args.args[0].arg: lambda: _without(items, 0)}, call.frame)
    return _inserted(found, 0, items.size(0)) if isinstance(found, Shape) else None


def _scanned(call: Call) -> Nest:
    items = call.nest(1, "elems")
    first = call.nest(2, "initializer") if call.get(2, "initializer") else None
    if not isinstance(items, Shape) or not call.get(2, "initializer"):
        return items if isinstance(items, Shape) else None
    return _inserted(first, 0, items.size(0)) if isinstance(first, Shape) else None


def _transposed_convolution(call: Call) -> Nest:
    sizes = call.sizes(2, "output_shape") or [None] * 4
    return call.shape().resized([*sizes[:-1], call.shape(1, "filter filters").size(-2)])


def _upsampling(call: Call) -> Nest:
    x, kernel, is_same = call.shape().of_rank(4), call.shape(1, "").of_rank(4), call.constant(3, "") == "SAME"
    sizes = []
    for axis, stride in enumerate(call.sizes(2, "") or [None, None]):
        grown, extra = combined(x.size(axis + 1), "*", stride), combined(kernel.size(axis), "-", stride)
        is_sure = extra is not None and extra.value is not None
        sizes.append(grown if is_same else combined(grown, "+", max(extra.value, 0)) if is_sure else None)  # type: ignore[union-attr, type-var]
    return x.resized([x.size(0), *sizes, kernel.size(-2)])


def _product(call: Call) -> Nest:
    left, right = call.shape(0, "a x sp_a"), call.shape(1, "b weights")
    flips = [call.constant(2 + n, f"transpose_{side} adjoint_{side}", False) for n, side in enumerate("ab")]
    if not all(isinstance(flip, bool) for flip in flips):
        return Shape(dtype=left.dtype or right.dtype)
    found = left.typed(left.dtype or right.dtype).ending_in(right.size(-2 if flips[1] else -1))
    if found.sizes and len(found.sizes) > 1 and flips[0]:
        found.sizes[-2] = left.size(-1)
    return (
        found if (right.rank or 0) <= (left.rank or 2) else Shape(dtype=found.dtype).ending_in(found.size(-1))
    )


def _affine(call: Call) -> Nest:
    x, weights = call.shape().of_rank(2), call.shape(1, "weights")
    return x.typed(x.dtype or weights.dtype).ending_in(weights.size(-1))


def _tensordot(call: Call) -> Nest:
    left, right, axes = call.shape(), call.shape(1, "b"), call.constant(2, "axes")
    if left.sizes is None or right.sizes is None or axes is ...:
        return left.ending_in(right.size(-1) if axes == 1 and (right.rank or 0) > 1 else None).resized(None)
    if isinstance(axes, int):
        axes = [range(-axes, 0), range(axes)]
    kept = []
    for sizes, gone in zip((left.sizes, right.sizes), axes):
        gone = {axis % len(sizes) for axis in ([gone] if isinstance(gone, int) else gone)}
        kept += [size for axis, size in enumerate(sizes) if axis not in gone]
    return left.resized(kept)


def _einsum(call: Call) -> Nest:
    equation, sizes = call.constant(0, "equation"), {}  # type: ignore[var-annotated]
    if not isinstance(equation, str) or "." in equation or "->" not in equation:
        return None
    operands, _, result = equation.replace(" ", "").partition("->")
    for place, letters in enumerate(operands.split(","), 1):
        for axis, letter in enumerate(letters):
            sizes[letter] = agreed(sizes.get(letter), call.shape(place, "-").of_rank(len(letters)).size(axis))
    return call.shape(1, "-").resized([sizes.get(letter) for letter in result])


def _reshape(call: Call) -> Nest:
    x, sizes = call.shape(), call.sizes(1, "shape")
    if sizes is None:
        return x.resized(None)
    free = [n for n, size in enumerate(sizes) if size and size.value == -1]
    old, others = list(x.sizes or [None]), [size for n, size in enumerate(sizes) if n not in free]
    if free and _takes_batch(call) and old:
        old, others = old[1:], others[1:]
    for n in free:
        rest = combined(folded(old, "*"), "//", folded(others, "*"))
        sizes = [*sizes[:n], rest, *sizes[n + 1 :]]
    return x.resized(sizes)


def _takes_batch(call: Call) -> bool:
    """Whether a call is `reshape(x, [shape(x)[0], ...])`."""
    match call.args:
        case [x, ast.List([ast.Subscript(ast.Call(_, [other]) as shape, ast.Constant(0)), *_])]:
            return call.shapes.index.api(shape) == "shape" and ast.dump(x) == ast.dump(other)
    return False


def _concat(call: Call) -> Nest:
    parts, axis = call.nest(0, "values"), call.constant(1, "axis")
    if type(axis) is not int or not isinstance(parts, (list, Many)):
        return None
    shapes = [first_of(part) for part in parts] if isinstance(parts, list) else [first_of(parts)]
    rank = next((shape.rank for shape in shapes if shape.rank), None)
    shapes = [shape.of_rank(rank) if rank else shape for shape in shapes]
    total = folded([shape.size(axis) for shape in shapes], "+")
    total = combined(parts.count, "*", total) if isinstance(parts, Many) else total
    first = shapes[0].typed(next((shape.dtype for shape in shapes if shape.dtype), None))
    if not rank:
        return Shape(None, lambda wanted: total if wanted == axis else None, first.dtype)
    sizes = list(first.sizes or ())
    for shape in shapes:
        sizes = list(map(agreed, sizes, shape.sizes or ()))
    return first.resized([total if n == axis % rank else size for n, size in enumerate(sizes)])


def _inserted(x: Shape, axis: Any, size: Size | None) -> Shape:
    if type(axis) is not int or x.sizes is None:
        return x.resized(None).ending_in(size if axis == -1 else None)
    axis %= len(x.sizes) + 1
    return x.resized([*x.sizes[:axis], size, *x.sizes[axis:]])


def _stack(call: Call) -> Nest:
    parts = call.nest(0, "values")
    count = number(len(parts)) if isinstance(parts, list) else getattr(parts, "count", None)
    return (
        _inserted(first_of(parts), call.constant(1, "axis", 0), count)
        if isinstance(parts, (list, Many))
        else None
    )


def _without(x: Shape, axes: Any) -> Shape:
    axes = [axes] if type(axes) is int else axes
    if not x.sizes or not isinstance(axes, (list, tuple)):
        return x.resized(None)
    return x.resized(
        [size for n, size in enumerate(x.sizes) if n not in {axis % len(x.sizes) for axis in axes}]
    )


def _squeeze(call: Call) -> Nest:
    x, axes = call.shape(), call.constant(1, "axis squeeze_dims")
    if axes is None and x.sizes and all(size and size.value for size in x.sizes):
        axes = [n for n, size in enumerate(x.sizes) if size and size.value == 1]
    return _without(x, axes)


def _split(call: Call) -> Nest:
    x, axis, parts = call.shape(), call.constant(2, "axis", 0), call.constant(1, "num_or_size_splits")
    if type(axis) is not int:
        return None

    def with_size(size: Size | None) -> Shape:
        if not x.sizes:
            return Shape(None, lambda wanted: size if wanted == axis else None, x.dtype)
        return x.resized([size if n == axis % len(x.sizes) else old for n, old in enumerate(x.sizes)])

    if isinstance(parts, (list, tuple)):
        sizes = call.sizes(1, "num_or_size_splits") or []
        return [with_size(None if size and size.value == -1 else size) for size in sizes]
    count = call.size(1, "num_or_size_splits")
    return Many(with_size(combined(x.size(axis), "//", count)), count)


def _unstack(call: Call) -> Nest:
    x, axis = call.shape(), call.constant(2, "axis", 0)
    return Many(_without(x, axis), x.size(axis) if type(axis) is int else None)


def _transpose(call: Call) -> Nest:
    x, order = call.shape(), call.constant(1, "perm")
    if isinstance(order, (list, tuple)):
        return x.resized([x.of_rank(len(order)).size(axis) for axis in order])
    return x.resized(x.sizes[::-1] if order is None and x.sizes else None)


def _tile(call: Call) -> Nest:
    times = call.sizes(1, "multiples")
    x = call.shape().of_rank(len(times or ()))
    return x.resized(times and [combined(size, "*", count) for size, count in zip(x.sizes or (), times)])


def _pad(call: Call) -> Nest:
    widths = call.constant(1, "paddings")
    if not isinstance(widths, (list, tuple)) or not all(isinstance(pair, (list, tuple)) for pair in widths):
        return call.shape().resized(None)
    x = call.shape().of_rank(len(widths))
    totals = [sum(pair) if all(type(n) is int for n in pair) else None for pair in widths]
    return x.resized([combined(size, "+", total) for size, total in zip(x.sizes or (), totals)])


def _gather(call: Call) -> Nest:
    table, ids = (
        call.shapes.array(call.get(0, "params") or ast.Constant(0), call.frame),
        call.shape(1, "ids indices"),
    )
    if (
        len(call.args) > 2
        or call.get(-1, "axis batch_dims")
        or isinstance(call.nest(0, "params"), (list, Many))
    ):
        return table.resized(None)
    if table.sizes is None and call.node and "embedding" in call.shapes.index.api(call.node):
        rank = None if ids.sizes is None else len(ids.sizes)
        return Shape(
            None,
            lambda axis: (
                table.size(-1)
                if axis == -1
                else table.size(axis - rank + 1)
                if rank and axis >= rank
                else ids.size(axis)
                if axis >= 0
                else None
            ),
            table.dtype,
        )
    if table.sizes is None or ids.sizes is None:
        return table.resized(None).ending_in(table.size(-1) if (table.rank or 0) > 1 else None)
    return table.resized(ids.sizes + table.sizes[1:])


def _constant(call: Call) -> Nest:
    value = call.get(0, "value initial_value")
    sizes = call.sizes(2, "shape") if call.node and call.shapes.index.api(call.node) == "constant" else None
    found = Shape(sizes) if sizes else call.shapes.array(value, call.frame) if value else Shape()
    return found.typed(call.dtype(1) or found.dtype)


def _moments(call: Call) -> Nest:
    axes, keeps = call.constant(1, "axes"), call.constant(-1, "keep_dims keepdims", False)
    x = call.shape()
    if x.sizes is None or not isinstance(axes, (list, tuple)) or not isinstance(keeps, bool):
        return None
    gone = {axis % len(x.sizes) for axis in axes}
    found = x.resized(
        [number(1) if n in gone else s for n, s in enumerate(x.sizes) if keeps or n not in gone]
    )
    return [found, found]


def _cond(call: Call) -> Nest:
    """Both branches give tensors that are used alike, so a size that either has holds."""
    nodes = (call.get(1, "true_fn fn1"), call.get(2, "false_fn fn2"))
    branches = [node and call.shapes.function(node, call.frame) for node in nodes]
    results = [call.shapes.called(function, {}, call.frame) for function in branches if function]  # type: ignore[arg-type]
    return next((result for result in results if first_of(result).size(-1)), None)


def _gather_nd(call: Call) -> Nest:
    table, places = call.shape(), call.shape(1, "indices")
    depth = places.size(-1)
    if table.sizes is None or not places.sizes or not depth or depth.value is None:
        return table.resized(None)
    return table.resized(places.sizes[:-1] + table.sizes[depth.value :])


def _slice(call: Call) -> Nest:
    starts, sizes = call.sizes(1, "begin"), call.sizes(2, "size")
    x = call.shape(0, "input_").of_rank(len(sizes or ()))
    rows = zip(x.sizes or (), starts or (), sizes or ())
    found = [combined(old, "-", start) if size and size.value == -1 else size for old, start, size in rows]
    return x.resized(found or None)


_RULES: dict[str, Callable[[Call], Nest]] = {
    **dict.fromkeys(("linalg.matmul", "sparse.sparse_dense_matmul"), _product),
    **dict.fromkeys(("nn.xw_plus_b", "nn.relu_layer"), _affine),
    **dict.fromkeys(("gather", "nn.embedding_lookup"), _gather),
    **dict.fromkeys(("constant", "convert_to_tensor"), _constant),
    **dict.fromkeys(("lifted.PlainCell", "lifted.GatedCell"), lambda call: cell_of(call, 1)),
    **dict.fromkeys(("lifted.Normal", "lifted.Bernoulli"), lambda call: call.shape(0, "loc logits probs")),
    "Variable": lambda call: call.shape(),
    "lifted.glorot_uniform": lambda call: Shape(call.sizes(0, "shape"), dtype="float32"),
    "lifted.first_value": lambda call: Shape(call.sizes(1, "shape"), dtype=call.dtype(2, "float32")),
    "get_variable": lambda call: (
        Shape(call.sizes(1, "shape")) if call.get(1, "shape") else call.shape(3, "initializer")
    ),
    "placeholder_with_default": lambda call: call.shape(),
    "nn.conv1d": lambda call: _convolution(call, 3),
    "nn.conv2d": lambda call: _convolution(call, 4),
    "nn.depthwise_conv2d": lambda call: _convolution(call, 4, True),
    "nn.atrous_conv2d": lambda call: (
        call.shape().of_rank(4).resized([None] * 4).ending_in(call.shape(1, "filters").size(-1))
    ),
    "nn.separable_conv2d": lambda call: (
        call.shape().of_rank(4).resized([None] * 4).ending_in(call.shape(2, "pointwise_filter").size(-1))
        if not call.get(7, "data_format")
        else None
    ),
    "nn.conv2d_transpose": _transposed_convolution,
    "nn.convolution": _general_convolution,
    "nn.depth_to_space": lambda call: _blocks(call, "*", "//"),
    "nn.space_to_depth": lambda call: _blocks(call, "//", "*"),
    "nn.sigmoid_cross_entropy_with_logits": lambda call: call.shape(-1, "logits"),
    "map_fn": _mapped,
    "scan": _scanned,
    "nn.moments": _moments,
    "lifted.flatten": lambda call: (x := call.shape()).resized(
        [x.size(0), folded(x.sizes[1:], "*") if x.sizes else None]
    ),
    "lifted.upsampling_conv2d": _upsampling,
    "lifted.normalize_batch": lambda call: [call.shape(), call.shape(3, "-"), call.shape(4, "-")],
    "lifted.MemoryCell": lambda call: cell_of(call, 2),
    "lifted.DropoutCell": lambda call: call.nest(0, "cell"),
    "lifted.CellStack": stack_of,
    "lifted.run_sequence": lambda call: recurrence_of(call, 1, False),
    "lifted.run_steps": lambda call: recurrence_of(call, 1, True),
    "lifted.run_both_ways": lambda call: recurrence_of(call, 2, False),
    "lifted.run_steps_both_ways": lambda call: recurrence_of(call, 2, True),
    "data.Dataset.from_tensor_slices": _slices,
    "math.add_n": lambda call: first_of(call.nest(0, "inputs")),
    "math.argmax": lambda call: _without(call.shape(), call.constant(1, "axis dimension", 0)).typed(
        call.get(-1, "output_type") or "int64"
    ),
    "where": lambda call: broadcast(call.shape(1, "x"), call.shape(2, "y")) if call.get(1, "x") else None,
    "one_hot": lambda call: _inserted(
        call.shape(0, "indices"), call.constant(4, "axis", -1), call.size(1, "depth")
    ).typed(None if call.get(2, "on_value") else call.dtype(5, "float32")),
    "expand_dims": lambda call: _inserted(call.shape(), call.constant(1, "axis dim"), number(1)),
    "gather_nd": _gather_nd,
    "range": lambda call: Shape([call.size(0, "start") if len(call.args) == 1 else None]),
    "sequence_mask": lambda call: _inserted(call.shape(0, "lengths"), -1, call.size(1, "maxlen")).typed(
        call.dtype(2, "bool")
    ),
    "boolean_mask": lambda call: (
        call.shape()
        .resized(None)
        .ending_in(
            call.shape().size(-1) if (call.shape().rank or 0) > (call.shape(1, "mask").rank or 9) else None
        )
    ),
    "slice": _slice,
    "cond": _cond,
    "tensordot": _tensordot,
    "einsum": _einsum,
    "reshape": _reshape,
    "concat": _concat,
    "stack": _stack,
    "unstack": _unstack,
    "split": _split,
    "squeeze": _squeeze,
    "transpose": _transpose,
    "tile": _tile,
    "pad": _pad,
}
