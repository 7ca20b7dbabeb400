"""Functions of the graph that have no variables, spelled as the ops that eager code has for them."""

from __future__ import annotations

import ast
from collections.abc import Callable

from porter.lift import moves, names
from porter.lift.errors import Refusal, shown
from porter.lift.index import Index
from porter.lift.text import wrapped
from porter.lift.variables import own_collection, padding_of, size_pair

_RATE = "learning_rate global_step decay_steps"
_DECAYS = {
    "train.exponential_decay": ("ExponentialDecay", f"{_RATE} decay_rate staircase"),
    "train.inverse_time_decay": ("InverseTimeDecay", f"{_RATE} decay_rate staircase"),
    "train.polynomial_decay": ("PolynomialDecay", f"{_RATE} end_learning_rate power cycle"),
    "train.cosine_decay": ("CosineDecay", f"{_RATE} alpha"),
    "train.piecewise_constant": ("PiecewiseConstantDecay", "x boundaries values"),
}
_COUNTERS = ("train.get_or_create_global_step", "train.create_global_step")
# With no weights, each is the mean over all elements. The parameters, and the elements' losses.
_LOSSES = {
    "losses.mean_squared_error": ("labels predictions", "{tf}.square({1} - {0})"),
    "losses.absolute_difference": ("labels predictions", "{tf}.abs({1} - {0})"),
    "losses.sigmoid_cross_entropy": (
        "multi_class_labels logits",
        "{tf}.nn.sigmoid_cross_entropy_with_logits(labels={0}, logits={1})",
    ),
    "losses.softmax_cross_entropy": (
        "onehot_labels logits",
        "{tf}.nn.softmax_cross_entropy_with_logits(labels={0}, logits={1})",
    ),
    "losses.sparse_softmax_cross_entropy": (
        "labels logits",
        "{tf}.nn.sparse_softmax_cross_entropy_with_logits("
        "labels={tf}.reshape({0}, {tf}.shape({1})[:-1]), logits={1})",
    ),
}


def _schedule(index: Index, call: ast.Call) -> str:
    """A decay is one of Keras's schedules, called with the step."""
    schedule, order = _DECAYS[index.api(call)]
    given = names.arguments(call, order)
    step = given.pop("global_step", None) or given.pop("x")
    settings = [
        f"{'initial_' * (name == 'learning_rate')}{name}={index.code(v)}" for name, v in given.items()
    ]
    head = f"{index.tf(call)}.keras.optimizers.schedules.{schedule}("
    return wrapped(head, settings, f")({index.code(step)})", call.col_offset)


def _global_step(index: Index, call: ast.Call) -> str:
    makers = [other for other in index.all(ast.Call) if index.api(other) in _COUNTERS]
    by_hand = [
        k for k in index.all(ast.keyword) if k.arg == "name" and moves.constant(k.value) == "global_step"
    ]
    if len(makers) > 1 or by_hand or call.args or call.keywords:
        raise Refusal(makers[-1], "a second look-up of the global step")
    if not isinstance(index.function(call), ast.Module) and len(index.calls[index.function(call)]) > 1:  # type: ignore[index]
        raise Refusal(call, "a second look-up of the global step")
    tf = index.tf(call)
    return f"{tf}.Variable(0, dtype={tf}.int64, trainable=False)"


def _pooling(index: Index, call: ast.Call) -> str:
    given = names.arguments(call, "inputs pool_size strides padding")
    window, strides = (f"[1, {size_pair(index, given[name])}, 1]" for name in ("pool_size", "strides"))
    op = "max_pool" if "max" in index.api(call) else "avg_pool"
    return (
        f"{index.tf(call)}.nn.{op}({index.code(given['inputs'])}, {window}, {strides}, {padding_of(given)})"
    )


def _dropout(index: Index, call: ast.Call) -> str:
    given, tf = names.arguments(call, "inputs rate training"), index.tf(call)
    if len(call.args) > 2:
        raise Refusal(call, f"the arguments of {shown(call.func)}")
    inputs, rate = index.code(given["inputs"]), given.get("rate")
    share = moves.as_operand(rate, index.code(rate)) if rate else "0.5"
    training = moves.constant(given.get("training", ast.Constant(False)))
    if training is ...:
        share = f"{share} * {tf}.cast({index.code(given['training'])}, {tf}.float32)"
    return f"{tf}.nn.dropout({inputs}, rate={share})" if training else f"{tf}.identity({inputs})"


def _loss(index: Index, call: ast.Call) -> str:
    order, elements = _LOSSES[index.api(call)]
    given, tf = names.arguments(call, order, "scope"), index.tf(call)
    if any(index.api(node) in ("float64", "float16") for node in names.whole_names(index)):
        raise Refusal(call, f"{shown(call.func)}, in a program with several float dtypes")
    if any(
        index.api(node) == "add_to_collection" or own_collection(index, index.parents[node])
        for node in names.whole_names(index)
    ):
        raise Refusal(call, f"{shown(call.func)}, in a program with collections of its own")
    for value in given.values():
        if not moves.is_simple(value):
            moves.hoist(index, value, next(name for name in given if given[name] is value))
    labels, outputs = (index.code(given[name]) for name in order.split())
    labels = labels if "sparse" in index.api(call) else f"{tf}.cast({labels}, {tf}.float32)"
    outputs = f"{tf}.cast({outputs}, {tf}.float32)" if "predictions" in given else outputs
    return f"{tf}.reduce_mean({elements.format(labels, outputs, tf=tf)})"


def _xavier(index: Index, call: ast.Call) -> str:
    given = names.arguments(call, "" if call.args else "seed")
    seed = f"seed={index.code(given['seed'])}" if given else ""
    return f"{index.tf(call)}.glorot_uniform_initializer({seed})"


FORMS: dict[str, Callable[[Index, ast.Call], str]] = {
    **dict.fromkeys(_DECAYS, _schedule),
    **dict.fromkeys(_COUNTERS, _global_step),
    **dict.fromkeys(_LOSSES, _loss),
    **dict.fromkeys(("layers.max_pooling2d", "layers.average_pooling2d"), _pooling),
    "layers.dropout": _dropout,
    "contrib.layers.xavier_initializer": _xavier,
}
