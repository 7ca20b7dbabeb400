"""Branches and loops. A callback is traced once into a block, which the eager op then calls in each run."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .. import nest
from ..errors import InvalidArgumentError
from ..shapes import TensorShape
from .nodes import Node, as_node, part_of
from .ops import control_dependencies, group, no_op, synchronized
from .plans import Plan
from .records import SERIALS, between, upstream
from .state import current_backend, is_building
from .statics import Blank, Static, common_shape, declared, sampled, without_values

_ORDERING: dict[str, Callable[..., Any]] = {
    "executing_eagerly": lambda: False,
    "group": group,
    "no_op": no_op,
    "synchronized": synchronized,
    "control_dependencies": control_dependencies,
    "init_scope": lambda: control_dependencies(None),
}


def as_nodes(values: Any) -> Any:
    return nest.map_structure(lambda leaf: leaf if leaf is None else as_node(leaf), values)


def _outside() -> None:
    raise ValueError("a tensor from the body of a loop cannot be used outside it")


def parameter(like: Node, derive: Callable[[Static], Static] | None = None) -> Node:
    node = Node(like.backend, _outside, kind="loop_variable")
    node.like, node.derive = (like,), derive
    node.wait_for(())
    return node


class Block:
    """The nodes that `function(*arguments)` builds. The arguments are nests of parameters."""

    def __init__(self, function: Callable[..., Any], arguments: Sequence[Any] = ()) -> None:
        first = next(SERIALS)
        self.result = as_nodes(function(*arguments))
        parameters = nest.flatten(list(arguments))
        self.outputs: list[Any] = nest.flatten(self.result)

        def is_outer(node: Node) -> bool:
            return node.serial < first or node.is_variable or node.is_placeholder

        present = [node for node in self.outputs if node is not None]
        nodes = upstream(present, edges=lambda node: () if is_outer(node) else node.needs())
        inner = [node for node in nodes if not is_outer(node)]
        self.writes = tuple({variable: None for node in inner for variable in node.writes})
        self.is_update = any(node.is_update for node in inner)
        known = {*parameters, *self.writes}  # a variable that changes in here is read afresh
        self.captured = [node for node in nodes if is_outer(node) and node not in known]
        self.read = [node for node in nodes if node in self.writes]
        self._plan = Plan([*parameters, *self.captured], present, inner=True)
        self.order = self._plan.order
        for source in {source for node in inner for source in node.sources if not source.is_variable}:
            if between([source], [node for node in self.captured if node is not source]):
                raise NotImplementedError("move this tf.gradients call out of the cond or the loop")

    def __call__(self, captured: Sequence[Any], *arguments: Any) -> Any:
        values = iter(self._plan([*nest.flatten(list(arguments)), *captured]))
        return nest.pack_sequence_as(
            self.result, [None if node is None else next(values) for node in self.outputs]
        )


def _enclosing(run: Callable[..., Any], operands: Any, blocks: Sequence[Block], kind: str) -> Node:
    """The node that calls `run(values of operands, *blocks as functions)`."""

    def call(operands: Any, captured: Any, read: Any) -> Any:
        return run(operands, *map(partial, blocks, captured))

    captured, read = [block.captured for block in blocks], [block.read for block in blocks]
    node = Node(current_backend(), call, (operands, captured, read), kind=kind)
    node.writes = tuple(variable for block in blocks for variable in block.writes)
    node.is_update = any(block.is_update for block in blocks)
    node.inner_order = max(block.order for block in blocks)
    return node


def _parts(node: Node, structure: Any, likes: Sequence[Sequence[Any]], derive: Callable[..., Static]) -> Any:
    parts: list[Any] = []
    for place, like in enumerate(likes):
        parts.append(None if like[0] is None else part_of(node, place))
        if like[0] is not None:
            parts[-1].like, parts[-1].derive = tuple(like), derive
            parts[-1].is_operation = like[0].is_operation
    return nest.pack_sequence_as(structure, parts)


def _either(*statics: Static) -> Static:
    first, shape = without_values(statics[0]), statics[0].shape
    for other in statics[1:]:
        shape = common_shape(shape, other.shape)
    is_tensor = isinstance(first.samples[0], Blank)
    return declared(shape, first.dtype) if is_tensor and shape != first.shape else first


def _unwrapped(result: Any) -> Any:
    return result[0] if type(result) in (list, tuple) and len(result) == 1 else result


def _choice(
    choose: Callable[[Any], int], selector: Any, functions: Sequence[Callable[[], Any]], strict: bool
) -> Any:
    blocks = [Block(function if strict else lambda f=function: _unwrapped(f())) for function in functions]
    for block in blocks[1:]:
        nest.assert_same_structure(blocks[0].result, block.result, check_types=False)
    node = _enclosing(lambda value, *branches: branches[choose(value)](), selector, blocks, "cond")
    return _parts(node, blocks[0].result, list(zip(*(block.outputs for block in blocks))), _either)


def _cond(pred: Any, true_fn: Callable[[], Any], false_fn: Callable[[], Any], strict: bool) -> Any:
    return _choice(lambda value: 0 if value else 1, as_node(pred), [true_fn, false_fn], strict)


def _case(pred_fn_pairs: Any, default: Any, exclusive: bool, strict: bool) -> Any:
    if isinstance(pred_fn_pairs, dict):
        ordered = exclusive or type(pred_fn_pairs) is not dict
        pairs = (
            list(pred_fn_pairs.items()) if ordered else sorted(pred_fn_pairs.items(), key=lambda p: p[0].name)
        )
    else:
        pairs = list(pred_fn_pairs)

    def choose(values: list[Any]) -> int:
        true = [place for place, value in enumerate(values) if value]
        if (exclusive and len(true) > 1) or (not true and default is None):
            raise InvalidArgumentError(f"{len(true)} of the conditions of a case are true")
        return true[0] if true else len(values)

    functions = [function for _, function in pairs] + ([] if default is None else [default])
    return _choice(choose, [as_node(pred) for pred, _ in pairs], functions, strict)


def _switch(branch_index: Any, branch_fns: Any, default: Any) -> Any:
    if isinstance(branch_fns, dict) or not callable(branch_fns[0]):
        branch_fns = [function for _, function in sorted(dict(branch_fns).items())]
    functions = [*branch_fns, *([] if default is None else [default])]

    def choose(value: Any) -> int:
        return int(value) if 0 <= int(value) < len(branch_fns) else -1

    return _choice(choose, as_node(branch_index), functions, strict=False)


def _relaxed(shape: Any, static: Static) -> Static:
    if shape is None or not isinstance((plain := without_values(static)).samples[0], Blank):
        return without_values(static)
    return plain if plain.shape == TensorShape(shape) else declared(shape, static.dtype)


def _shapes_for(structure: Any, shapes: Any) -> list[Any]:
    """Flatten `shapes` only as deep as `structure`, as a shape is a sequence too."""
    if shapes is None or not nest.is_nested(structure):
        return [shapes] * len(nest.flatten(structure))
    keys = sorted(structure) if isinstance(structure, dict) else range(len(structure))
    return [shape for key in keys for shape in _shapes_for(structure[key], shapes[key])]


def _while(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any,
    back_prop: bool,
    maximum_iterations: Any,
) -> Any:
    initial = as_nodes(loop_vars)
    leaves, shapes = nest.flatten(initial), _shapes_for(initial, shape_invariants)
    parameters = [parameter(leaf, partial(_relaxed, shape)) for leaf, shape in zip(leaves, shapes)]
    arguments = list(nest.pack_sequence_as(initial, parameters))
    blocks = [Block(cond, arguments), Block(body, arguments)]
    if len(blocks[1].outputs) != len(leaves):
        raise ValueError(f"the body returns {len(blocks[1].outputs)} values for {len(leaves)} loop variables")

    def run(operands: Any, test: Callable[..., Any], step: Callable[..., Any]) -> Any:
        (state, limit), count = operands, 0
        while (limit is None or count < int(limit)) and test(*state):
            state, count = nest.flatten(step(*state)), count + 1
        return state

    node = _enclosing(run, (leaves, maximum_iterations), blocks, "while")
    node.differentiable = back_prop
    # A tensor array learns its element's shape in the body.
    likes = list(zip(parameters, blocks[1].outputs))
    return _parts(
        node, initial, likes, lambda start, end: start if isinstance(start.samples[0], Blank) else end
    )


def _row(static: Static) -> Static:
    if static.shape.rank is None:
        return declared(None, static.dtype)
    return sampled(*(Blank(tuple(sample.shape)[1:], static.dtype) for sample in static.samples))


def _rows(row: Static, whole: Static) -> Static:
    if row.shape.rank is None or whole.shape.rank is None:
        return declared(None, row.dtype)
    pairs = zip(whole.samples, row.samples)
    return sampled(*(Blank((outer.shape[0], *inner.shape), row.dtype) for outer, inner in pairs))


def _map(eager: Callable[..., Any], fn: Callable[[Any], Any], elems: Any, back_prop: bool) -> Any:
    """`eager(fn, elems, dtypes)` maps during the run."""
    elems = as_nodes(elems)
    block = Block(fn, [nest.map_structure(lambda leaf: parameter(leaf, _row), elems)])

    def run(values: Any, function: Callable[..., Any]) -> Any:
        return eager(function, values, nest.map_structure(lambda leaf: leaf.dtype, block.result))

    node = _enclosing(run, elems, [block], "map")
    node.differentiable = back_prop
    return _parts(node, block.result, [(leaf, nest.flatten(elems)[0]) for leaf in block.outputs], _rows)


def _fold(
    eager: Callable[..., Any],
    fn: Callable[..., Any],
    elems: Any,
    initializer: Any,
    back_prop: bool,
    stacks: bool,
) -> Any:
    """`eager(fn, elems, initializer)` folds during the run, and gives every state if it `stacks`."""
    elems, initializer = as_nodes(elems), as_nodes(initializer)
    row = partial(parameter, derive=_row)
    state = (
        nest.map_structure(row, elems) if initializer is None else nest.map_structure(parameter, initializer)
    )
    block = Block(fn, [state, nest.map_structure(row, elems)])

    def run(operands: Any, function: Callable[..., Any]) -> Any:
        return eager(lambda *given: nest.pack_sequence_as(state, nest.flatten(function(*given))), *operands)

    node = _enclosing(run, (elems, initializer), [block], "scan" if stacks else "fold")
    node.differentiable = back_prop
    if stacks:
        return _parts(node, block.result, [(leaf, nest.flatten(elems)[0]) for leaf in block.outputs], _rows)
    return _parts(node, block.result, [(leaf,) for leaf in block.outputs], _either)


def trace(eager: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Build the nodes for a call of an eager function that controls other ops, which is known by its name."""
    if not is_building():
        return eager(*args, **kwargs)
    if eager.__name__ in _ORDERING:
        return _ORDERING[eager.__name__](*args, **kwargs)
    bound = inspect.signature(eager).bind(*args, **kwargs)
    bound.apply_defaults()
    given, name = bound.arguments, eager.__name__
    strict, back_prop = given.get("strict", False), given.get("back_prop", True)
    if name in ("cond", "cond_v1"):
        return _cond(given["pred"], given["true_fn"], given["false_fn"], strict)
    if name == "case":
        return _case(given["pred_fn_pairs"], given["default"], given["exclusive"], strict)
    if name == "switch_case":
        return _switch(given["branch_index"], given["branch_fns"], given["default"])
    if name in ("while_loop", "while_loop_v1"):
        shapes, limit = given.get("shape_invariants"), given["maximum_iterations"]
        state = _while(given["cond"], given["body"], given["loop_vars"], shapes, back_prop, limit)
        return state if given.get("return_same_structure", True) else _unwrapped(state)
    if name == "map_fn":
        return _map(eager, given["fn"], given["elems"], back_prop)
    if name == "vectorized_map":
        return _map(lambda fn, elems, dtypes: eager(fn, elems), given["fn"], given["elems"], True)
    fold = partial(eager, reverse=True) if given.get("reverse") else eager
    return _fold(fold, given["fn"], given["elems"], given["initializer"], back_prop, stacks=name == "scan")
