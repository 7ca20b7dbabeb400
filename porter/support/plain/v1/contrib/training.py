"""contrib's ways to make a training op, and to minimize with SciPy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...graph.gradients import gradients
from ...graph.graphs import GraphKeys, get_default_graph
from ...graph.nodes import Node
from ...graph.ops import get_default_session, with_dependencies
from ...graph.optimizers import OptimizerV1
from ...graph.scopes import get_variable, variable_scope
from ...graph.steps import get_global_step, get_or_create_global_step
from ...graph.summaries import histogram_node, scalar_node
from ...graph.variables import filled, trainable_variables
from .. import ops


def clip_gradient_norms(gradients_to_variables: Any, max_norm: Any) -> list[tuple[Node, Node]]:
    pairs: Any = [(g if g is None else ops.clip_by_norm(g, max_norm), v) for g, v in gradients_to_variables]
    return pairs


def multiply_gradients(grads_and_vars: Any, gradient_multipliers: dict[Any, Any]) -> list[tuple[Node, Node]]:
    def scaled(gradient: Any, variable: Any) -> Any:
        keys = [key for key in (variable, variable.name, variable.op.name) if key in gradient_multipliers]
        return (
            ops.scalar_mul(gradient_multipliers[keys[0]], gradient)
            if keys and gradient is not None
            else gradient
        )

    return [(scaled(gradient, variable), variable) for gradient, variable in grads_and_vars]


def _after_updates(loss: Node, update_ops: Any) -> Node:
    updates = (
        get_default_graph().get_collection(GraphKeys.UPDATE_OPS) if update_ops is None else list(update_ops)
    )
    return with_dependencies(updates, loss) if updates else loss


def _summarize(pairs: Any) -> None:
    for gradient, variable in pairs:
        if gradient is not None:
            histogram_node(f"{variable.op.name}_gradient", gradient)
            scalar_node(f"{variable.op.name}_gradient_norm", ops.sqrt(ops.reduce_sum(ops.square(gradient))))


def create_train_op(
    total_loss: Node,
    optimizer: Any,
    global_step: Any = "default",
    update_ops: Any = None,
    variables_to_train: Any = None,
    transform_grads_fn: Callable[[Any], Any] | None = None,
    summarize_gradients: bool = False,
    gate_gradients: int = 1,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    check_numerics: bool = True,
) -> Node:
    step = get_or_create_global_step() if isinstance(global_step, str) else global_step
    loss = _after_updates(total_loss, update_ops)
    pairs = optimizer.compute_gradients(loss, variables_to_train)
    pairs = transform_grads_fn(pairs) if transform_grads_fn else pairs
    if summarize_gradients:
        _summarize(pairs)
    update = optimizer.apply_gradients(pairs, global_step=step)
    loss = ops.check_numerics(loss, "LossTensor is inf or nan") if check_numerics else loss
    get_default_graph().add_to_collection(GraphKeys.TRAIN_OP, train_op := with_dependencies([update], loss))
    return train_op


def slim_train_op(
    total_loss: Node,
    optimizer: Any,
    global_step: Any = "default",
    update_ops: Any = None,
    variables_to_train: Any = None,
    clip_gradient_norm: float = 0,
    summarize_gradients: bool = False,
    gate_gradients: int = 1,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    gradient_multipliers: Any = None,
    check_numerics: bool = True,
) -> Node:
    def transform(pairs: Any) -> Any:
        pairs = multiply_gradients(pairs, gradient_multipliers or {})
        return clip_gradient_norms(pairs, clip_gradient_norm) if clip_gradient_norm > 0 else pairs

    given = (total_loss, optimizer, global_step, update_ops, variables_to_train)
    return create_train_op(*given, transform, summarize_gradients, check_numerics=check_numerics)


def _optimizer_for(optimizer: Any, rate: Any) -> Any:
    if isinstance(optimizer, OptimizerV1):
        return optimizer
    if not isinstance(optimizer, str):
        return optimizer() if rate is None else optimizer(rate)
    if optimizer == "Momentum":
        return ops.MomentumOptimizer()(rate, 0.9)
    named = {
        "Adagrad": ops.AdagradOptimizer,
        "Adam": ops.AdamOptimizer,
        "Ftrl": ops.FtrlOptimizer,
        "RMSProp": ops.RMSPropOptimizer,
        "SGD": ops.GradientDescentOptimizer,
    }
    if optimizer not in named or rate is None:
        raise ValueError(f"give a learning_rate, and as optimizer Momentum or one of {', '.join(named)}")
    return named[optimizer]()(rate)


def optimize_loss(
    loss: Node,
    global_step: Any,
    learning_rate: Any,
    optimizer: Any,
    gradient_noise_scale: Any = None,
    gradient_multipliers: Any = None,
    clip_gradients: Any = None,
    learning_rate_decay_fn: Callable[[Node, Node], Node] | None = None,
    update_ops: Any = None,
    variables: Any = None,
    name: str | None = None,
    summaries: Any = None,
    colocate_gradients_with_ops: bool = False,
    increment_global_step: bool = True,
) -> Node:
    step, rate = get_global_step() if global_step is None else global_step, learning_rate
    summaries = ["loss", "learning_rate"] if summaries is None else summaries
    with variable_scope(name, "OptimizeLoss"):
        loss = _after_updates(loss, update_ops)
        if isinstance(rate, float):
            rate = get_variable("learning_rate", [], initializer=filled(rate), trainable=False)
        if rate is not None and learning_rate_decay_fn is not None:
            rate = learning_rate_decay_fn(rate, step)
            if "learning_rate" in summaries:
                scalar_node("learning_rate", rate)
        optimizer = _optimizer_for(optimizer, rate)
        pairs = [(g, v) for g, v in optimizer.compute_gradients(loss, variables) if g is not None]
        if gradient_noise_scale is not None:
            pairs = [
                (g + ops.truncated_normal(v.shape.as_list()) * gradient_noise_scale, v) for g, v in pairs
            ]
        pairs = multiply_gradients(pairs, gradient_multipliers or {})
        if callable(clip_gradients):
            pairs = clip_gradients(pairs)
        elif clip_gradients is not None:
            clipped, _ = ops.clip_by_global_norm([g for g, _ in pairs], clip_gradients)
            pairs = [(g, v) for g, (_, v) in zip(clipped, pairs)]
        if "loss" in summaries:
            scalar_node("loss", loss)
        if "gradients" in summaries or "gradient_norm" in summaries:
            _summarize(pairs)
        update = optimizer.apply_gradients(pairs, step if increment_global_step else None, "train")
        return with_dependencies([update], loss)


class ScipyOptimizerInterface:
    """Minimizes with `scipy.optimize.minimize`, over all variables as one vector."""

    def __init__(
        self,
        loss: Node,
        var_list: Any = None,
        equalities: Any = None,
        inequalities: Any = None,
        var_to_bounds: Any = None,
        **optimizer_kwargs: Any,
    ) -> None:
        self._variables = trainable_variables() if var_list is None else list(var_list)
        self._objective = self._with_gradients(loss)
        self._constraints = [
            (kind, self._with_gradients(node))
            for kind, nodes in (("eq", equalities), ("ineq", inequalities))
            for node in nodes or ()
        ]
        self.optimizer_kwargs: dict[str, Any] = optimizer_kwargs
        self._bounds = None
        if var_to_bounds is not None:
            limits = [var_to_bounds.get(variable, (-np.inf, np.inf)) for variable in self._variables]
            sides = (
                [np.broadcast_to(x, v.shape) for x, v in zip(side, self._variables)] for side in zip(*limits)
            )
            self._bounds = list(zip(*map(_joined, sides)))

    def _with_gradients(self, node: Node) -> tuple[Node, list[Node]]:
        found = zip(gradients(node, self._variables), self._variables)
        return node, [
            ops.zeros_like(variable) if gradient is None else gradient for gradient, variable in found
        ]

    def _load(self, session: Any, vector: np.ndarray) -> None:
        ends = np.cumsum([variable.shape.num_elements() for variable in self._variables])
        session.load(
            {v: part.reshape(v.shape) for v, part in zip(self._variables, np.split(vector, ends[:-1]))}
        )

    def minimize(
        self,
        session: Any = None,
        feed_dict: Any = None,
        fetches: Any = None,
        step_callback: Callable[[np.ndarray], Any] | None = None,
        loss_callback: Callable[..., Any] | None = None,
        **run_kwargs: Any,
    ) -> None:
        import scipy.optimize

        session = session or get_default_session()

        def evaluate(nodes: Any, vector: np.ndarray) -> tuple[Any, np.ndarray]:
            self._load(session, vector)
            (value, slopes), extra = session.run((nodes, list(fetches or ())), feed_dict, **run_kwargs)
            if loss_callback is not None and nodes is self._objective:
                loss_callback(*extra)
            return value, _joined(slopes).astype(np.float64)

        constraints = [
            {
                "type": kind,
                "fun": lambda x, n=nodes: evaluate(n, x)[0],
                "jac": lambda x, n=nodes: evaluate(n, x)[1],
            }
            for kind, nodes in self._constraints
        ]
        result = scipy.optimize.minimize(
            lambda vector: evaluate(self._objective, vector),
            _joined(session.run(self._variables)).astype(np.float64),
            jac=True,
            callback=step_callback,
            bounds=self._bounds,
            constraints=constraints,
            **({"method": "L-BFGS-B"} | self.optimizer_kwargs),
        )
        self._load(session, result.x)


def _joined(arrays: Any) -> np.ndarray:
    return np.concatenate([np.ravel(array) for array in arrays])
