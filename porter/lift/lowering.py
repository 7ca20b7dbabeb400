"""Functions of the graph that have no variables, spelled as the ops that eager code has for them."""

from __future__ import annotations

import ast
from collections.abc import Callable

from porter.lift import moves, names
from porter.lift.curves import lower_auc
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.known import known
from porter.lift.layers import (
    padding_of,
    require_channels_last,
    require_single_precision,
    sizes_of,
    spatial_rank,
)
from porter.lift.model import Graph
from porter.lift.origins import origin
from porter.lift.text import wrapped

_TRUNCATED = 0.87962566103423978  # the deviation of a unit normal that is cut at two
_RATE = "learning_rate global_step decay_steps"
_DECAYS = {
    "train.exponential_decay": ("ExponentialDecay", f"{_RATE} decay_rate staircase"),
    "train.inverse_time_decay": ("InverseTimeDecay", f"{_RATE} decay_rate staircase"),
    "train.polynomial_decay": ("PolynomialDecay", f"{_RATE} end_learning_rate power cycle"),
    "train.cosine_decay": ("CosineDecay", f"{_RATE} alpha"),
    "train.cosine_decay_restarts": (
        "CosineDecayRestarts",
        "learning_rate global_step first_decay_steps t_mul m_mul alpha",
    ),
    "train.piecewise_constant": ("PiecewiseConstantDecay", "x boundaries values"),
}
# A loss's parameters before `weights`, that after it, and the elements' losses.
_LOSSES = {
    "losses.mean_squared_error": ("labels predictions", "", "{tf}.square({1} - {0})"),
    "losses.absolute_difference": ("labels predictions", "", "{tf}.abs({1} - {0})"),
    "losses.hinge_loss": ("labels logits", "", "{tf}.nn.relu(1 - (2 * {0} - 1) * {1})"),
    "losses.log_loss": (
        "labels predictions",
        "epsilon=1e-7",
        "-{0} * {tf}.log({1} + {2}) - (1 - {0}) * {tf}.log(1 - {1} + {2})",
    ),
    "losses.huber_loss": ("labels predictions", "delta=1.0", "{tf}.lifted.huber({1} - {0}, {2})"),
    "losses.sigmoid_cross_entropy": (
        "multi_class_labels logits",
        "",
        "{tf}.nn.sigmoid_cross_entropy_with_logits(labels={0}, logits={1})",
    ),
    "losses.softmax_cross_entropy": (
        "onehot_labels logits",
        "",
        "{tf}.nn.softmax_cross_entropy_with_logits(labels={0}, logits={1})",
    ),
    "losses.sparse_softmax_cross_entropy": (
        "labels logits",
        "",
        "{tf}.nn.sparse_softmax_cross_entropy_with_logits("
        "labels={tf}.reshape({0}, {tf}.shape({1})[:-1]), logits={1})",
    ),
}
# What a metric sums, and what it divides that by.
_METRICS = {
    "metrics.mean": ("{0}", "{tf}.ones_like({0})"),
    "metrics.accuracy": ("{tf}.equal({0}, {1})", "{tf}.ones_like({0})"),
    "metrics.precision": ("{0} & {1}", "{1}"),
    "metrics.recall": ("{0} & {1}", "{0}"),
    "metrics.mean_squared_error": ("{tf}.square({1} - {0})", "{tf}.ones_like({0})"),
    "metrics.mean_absolute_error": ("{tf}.abs({1} - {0})", "{tf}.ones_like({0})"),
}


def _schedule(graph: Graph, call: ast.Call) -> str:
    """A decay is one of Keras's schedules, called with the step."""
    index = graph.index
    schedule, order = _DECAYS[index.api(call)]
    given = names.arguments(call, order)
    step = given.pop("global_step", None) or given.pop("x")
    settings = [
        f"{'initial_' * (name == 'learning_rate')}{name}={index.code(v)}" for name, v in given.items()
    ]
    head = f"{index.tf(call)}.keras.optimizers.schedules.{schedule}("
    return wrapped(head, settings, f")({index.code(step)})", call.col_offset)


def _pooling(graph: Graph, call: ast.Call) -> str:
    index, is_slim = graph.index, graph.index.api(call).startswith("contrib.")
    order = ("kernel_size", "stride") if is_slim else ("pool_size", "strides")
    given, rank = (
        names.arguments(call, f"inputs {' '.join(order)} padding data_format", "name scope"),
        spatial_rank(graph, call),
    )
    require_channels_last(graph, given)
    window, strides = (f"[1, {sizes_of(graph, given[n], rank) if n in given else '2, 2'}, 1]" for n in order)
    op = ("max_pool" if "max" in index.api(call) else "avg_pool") + "1d" * (rank == 1)
    return (
        f"{index.tf(call)}.nn.{op}({index.code(given['inputs'])}, "
        f"{window}, {strides}, {padding_of(graph, given)})"
    )


def _dropout(graph: Graph, call: ast.Call) -> str:
    index, is_slim = graph.index, graph.index.api(call).startswith("contrib.")
    share, switch = ("keep_prob", "is_training") if is_slim else ("rate", "training")
    given, tf = names.arguments(call, f"inputs {share} * {switch} seed", "name scope"), index.tf(call)
    inputs = index.code(given["inputs"])
    seed = f", seed={index.code(given['seed'])}" if "seed" in given else ""
    dropped = (
        f"{tf}.nn.dropout({inputs}, {share}={index.code(given[share]) if share in given else 0.5}{seed})"
    )
    if (training := moves.constant(given.get(switch, ast.Constant(is_slim)))) is not ...:
        return dropped if training else f"{tf}.identity({inputs})"
    if not moves.is_simple(given["inputs"]):
        moves.hoist(index, given["inputs"], "features")
    text = f"{dropped} if {moves.as_operand(given[switch], index.code(given[switch]))} else {inputs}"
    return text if isinstance(index.parents[call], ast.Assign) else f"({text})"


def _flatten(graph: Graph, call: ast.Call) -> str:
    inputs = names.arguments(call, "inputs", "name scope")["inputs"]
    return f"{graph.index.tf(call)}.lifted.flatten({graph.index.code(inputs)})"


def _loss(graph: Graph, call: ast.Call) -> str:
    index, tf = graph.index, graph.index.tf(call)
    order, extra, elements = _LOSSES[index.api(call)]
    setting, _, default = extra.partition("=")
    is_smoothed = index.api(call) in ("losses.sigmoid_cross_entropy", "losses.softmax_cross_entropy")
    given = names.arguments(
        call, f"{order} weights {'label_smoothing' * is_smoothed}{setting} * reduction", "scope"
    )
    require_single_precision(graph, call)
    is_shared = elements.count("{0}") > 1 or elements.count("{1}") > 1 or "label_smoothing" in given
    for name in order.split() if is_shared else ():
        if not moves.is_simple(given[name]):
            moves.hoist(index, given[name], name)
    labels, outputs = (moves.as_operand(given[name], index.code(given[name])) for name in order.split())
    labels = labels if "sparse" in index.api(call) else f"{tf}.cast({labels}, {tf}.float32)"
    if smoothing := given.get("label_smoothing"):
        if not isinstance(share := known(graph, smoothing), (int, float)) or share < 0:
            raise Refusal(smoothing, "a smoothing of labels that is not known")
        amount = moves.as_operand(smoothing, index.code(smoothing))
        count = (
            "2.0" if "sigmoid" in index.api(call) else f"{tf}.cast({tf}.shape({outputs})[-1], {tf}.float32)"
        )
        labels = f"{labels} * (1 - {amount}) + {amount} / {count}"
    outputs = f"{tf}.cast({outputs}, {tf}.float32)" if "predictions" in given else outputs
    text = elements.format(
        labels, outputs, index.code(given[setting]) if setting in given else default, tf=tf
    )
    reduction = index.identifier(given.get("reduction"))
    if "weights" in given and not reduction:
        text = f"{tf}.lifted.weighted_mean_loss({text}, {index.code(given['weights'])})"
    elif (
        "weights" in given
        or reduction not in ("", "MEAN", "SUM", "NONE")
        or "reduction" in given
        and not reduction
    ):
        raise Refusal(call, f"the reduction of {shown(call.func)}")
    elif reduction != "NONE":
        text = f"{tf}.reduce_{'sum' if reduction == 'SUM' else 'mean'}({text})"
    else:
        text = f"({text})"
    is_collected = names.uses(index, "losses.get_losses", "losses.get_total_loss", "GraphKeys.LOSSES") or any(
        node.value == "losses" for node in index.all(ast.Constant)
    )
    if not is_collected:
        return text
    statement, source = index.statement(call), index.source_of[call]
    if not (
        isinstance(statement, ast.Assign)
        and statement.value is call
        and moves.is_simple(statement.targets[0])
    ):
        moves.hoist(index, call, "data_loss")
    added = f'{tf}.add_to_collection("losses", {index.code(statement.targets[0])})'
    source.rewrite(statement, [source.code(statement, {call: text}), added])
    raise Restart


def _metric(graph: Graph, call: ast.Call) -> str:
    """A metric is a ratio of two totals, and its update gives the new ratio."""
    index, tf, source = graph.index, graph.index.tf(call), graph.index.source_of[call]
    kind, statement, function = index.api(call), index.statement(call), index.function(call)
    given = names.arguments(call, "values" if kind.endswith(".mean") else "labels predictions")
    if not moves.is_unconditional(index, call):
        raise Refusal(call, f"{shown(call.func)} in this place")
    stem = kind.rpartition(".")[2]
    total, count, first, second, *added = (
        index.fresh(f"{stem}_{part}", function)
        for part in ("total", "count", "labels", "predictions", "sum", "size")
    )
    operands = [index.code(given[name]) for name in ("values", "labels", "predictions") if name in given]
    lines = [f"{name} = {tf}.Variable(0.0, trainable=False, is_local=True)" for name in (total, count)]
    if stem in ("precision", "recall"):
        operands = [f"{tf}.cast({operand}, {tf}.bool)" for operand in operands]
    if len(operands) == 1:
        lines.append(f"{first} = {operands[0]}")
    else:
        lines.append(f"{first}, {second} = {tf}.lifted.aligned({', '.join(operands)})")
    for name, variable, formula in zip(added, (total, count), _METRICS[kind]):
        amount = f"{tf}.reduce_sum({tf}.cast({formula.format(first, second, tf=tf)}, {tf}.float32))"
        lines.append(f"{name} = {tf}.assign_add({variable}, {amount})")
    ratios = f"({tf}.div_no_nan({total}, {count}), {tf}.div_no_nan({', '.join(added)}))"
    source.rewrite(statement, [*lines, source.code(statement, {call: ratios})])
    raise Restart


def _xavier(graph: Graph, call: ast.Call) -> str:
    given, index = names.arguments(call, "uniform seed"), graph.index
    if "uniform" in given and known(graph, given["uniform"]) is not True:
        return _scaled_variance(
            graph, call, given | {"factor": ast.Constant(1.0), "mode": ast.Constant("FAN_AVG")}
        )
    seed = f"seed={index.code(given['seed'])}" if "seed" in given else ""
    return f"{index.tf(call)}.glorot_uniform_initializer({seed})"


def _scaled_variance(graph: Graph, call: ast.Call, given: dict[str, ast.expr] | None = None) -> str:
    """contrib makes up for the truncation of a normal draw by 1.3, and the core by the exact share."""
    given, index = given or names.arguments(call, "factor mode uniform seed"), graph.index
    factor, mode, is_uniform = (
        known(graph, given[name]) if name in given else default
        for name, default in (("factor", 2.0), ("mode", "FAN_IN"), ("uniform", False))
    )
    if not (isinstance(factor, (int, float)) and isinstance(mode, str) and isinstance(is_uniform, bool)):
        raise Refusal(call, f"the arguments of {shown(call.func)}")
    scale, kind = (factor, "uniform") if is_uniform else (1.3 * factor * _TRUNCATED**2, "truncated_normal")
    seed = f", seed={index.code(given['seed'])}" if "seed" in given else ""
    return f'{index.tf(call)}.variance_scaling_initializer({scale:.9g}, "{mode.lower()}", "{kind}"{seed})'


def _applied_regularizer(graph: Graph, call: ast.Call) -> str:
    index, given = graph.index, names.arguments(call, "regularizer weights_list")
    statement, source, tf = index.statement(call), index.source_of[call], index.tf(call)
    if FORMS.get(index.api(origin(index, given["regularizer"]))) is _regularizer:
        return index.code(call)  # for the next reading, in which the regularizer is spelled anew
    if "weights_list" not in given or not index.api(origin(index, given["regularizer"])).startswith(
        "keras.reg"
    ):
        raise Refusal(call, f"the arguments of {shown(call.func)}")
    if not moves.is_simple(given["regularizer"]):
        moves.hoist(index, given["regularizer"], "regularizer")
    if not (
        isinstance(statement, ast.Assign)
        and statement.value is call
        and moves.is_simple(statement.targets[0])
    ):
        moves.hoist(index, call, "penalty")
    item = index.fresh("weights", index.function(call))
    each = f"{index.code(given['regularizer'])}({item}) for {item} in {index.code(given['weights_list'])}"
    added = f'{tf}.add_to_collection("regularization_losses", {index.code(statement.targets[0])})'
    source.rewrite(statement, [source.code(statement, {call: f"{tf}.add_n([{each}])"}), added])
    raise Restart


def _regularizer(graph: Graph, call: ast.Call) -> str:
    index, scale = graph.index, names.arguments(call, "scale", "scope")["scale"]
    if known(graph, scale) == 0:
        return "None"
    if "l1" in index.api(call):
        return f"{index.tf(call)}.keras.regularizers.L1({index.code(scale)})"
    return f"{index.tf(call)}.keras.regularizers.L2(0.5 * {moves.as_operand(scale, index.code(scale))})"


def _total_loss(graph: Graph, call: ast.Call) -> str:
    names.arguments(call, "")
    tf = graph.index.tf(call)
    if "total" in graph.index.api(call):
        return f"{tf}.add_n({tf}.losses.get_losses() + {tf}.losses.get_regularization_losses())"
    return f"sum({tf}.losses.get_regularization_losses(), {tf}.constant(0.0))"


def _added_loss(graph: Graph, call: ast.Call) -> str:
    return (
        f'{graph.index.tf(call)}.add_to_collection("losses", '
        f"{graph.index.code(names.arguments(call, 'loss')['loss'])})"
    )


def _sequence_loss(graph: Graph, call: ast.Call) -> str:
    given, tf = names.arguments(call, "logits targets weights"), graph.index.tf(call)
    if not moves.is_simple(given["weights"]):
        moves.hoist(graph.index, given["weights"], "weights")
    logits, targets, weights = (graph.index.code(given[name]) for name in ("logits", "targets", "weights"))
    losses = f"{tf}.nn.sparse_softmax_cross_entropy_with_logits(labels={targets}, logits={logits})"
    return f"{tf}.div_no_nan({tf}.reduce_sum({losses} * {weights}), {tf}.reduce_sum({weights}))"


def _global_step(graph: Graph, call: ast.Call) -> str:
    names.arguments(call, "")
    tf = graph.index.tf(call)
    if "global_step" in graph.built.named:
        return f"{tf}.train.get_global_step()"
    scope = graph.built.names.scope.child("global_step")
    return f"{tf}.Variable(0, dtype={tf}.int64, trainable=False, full_name={scope!r}, is_step=True)"


FORMS: dict[str, Callable[[Graph, ast.Call], str]] = {
    **dict.fromkeys(_DECAYS, _schedule),
    **dict.fromkeys(_LOSSES, _loss),
    **dict.fromkeys(_METRICS, _metric),
    **dict.fromkeys(("train.get_or_create_global_step", "train.create_global_step"), _global_step),
    **dict.fromkeys(("layers.max_pooling2d", "layers.average_pooling2d"), _pooling),
    **dict.fromkeys(("contrib.layers.max_pool2d", "contrib.layers.avg_pool2d"), _pooling),
    **dict.fromkeys(("layers.dropout", "contrib.layers.dropout"), _dropout),
    **dict.fromkeys(("layers.flatten", "contrib.layers.flatten"), _flatten),
    **dict.fromkeys(("contrib.layers.l1_regularizer", "contrib.layers.l2_regularizer"), _regularizer),
    **dict.fromkeys(("losses.get_total_loss", "losses.get_regularization_loss"), _total_loss),
    "metrics.auc": lower_auc,
    "losses.add_loss": _added_loss,
    "contrib.layers.xavier_initializer": _xavier,
    "contrib.layers.variance_scaling_initializer": _scaled_variance,
    "contrib.layers.apply_regularization": _applied_regularizer,
    "contrib.seq2seq.sequence_loss": _sequence_loss,
}
# These are lowered where they run, as they depend on the graph so far, and others where they stand.
IN_ORDER = {*_METRICS, "metrics.auc", "train.get_or_create_global_step", "train.create_global_step"} | {
    name for name in FORMS if "pool" in name or name == "contrib.layers.dropout"
}
