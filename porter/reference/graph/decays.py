"""tf.train's learning rate decays, which are Keras's schedules at the global step."""

from __future__ import annotations

import math
from typing import Any

from porter.support.plain.graph.nodes import Node
from porter.support.plain.graph.steps import scheduled

from ..registry import api
from ..training import schedules


def _natural(learning_rate: Any, decay_steps: Any, decay_rate: Any, staircase: bool) -> Any:
    return schedules.ExponentialDecay(learning_rate, decay_steps, math.exp(-float(decay_rate)), staircase)


@api("tf.compat.v1.train.exponential_decay", defer=False)
def exponential_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False
) -> Node:
    return scheduled(
        schedules.ExponentialDecay, global_step, learning_rate, decay_steps, decay_rate, staircase
    )


@api("tf.compat.v1.train.inverse_time_decay", defer=False)
def inverse_time_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False
) -> Node:
    return scheduled(
        schedules.InverseTimeDecay, global_step, learning_rate, decay_steps, decay_rate, staircase
    )


@api("tf.compat.v1.train.natural_exp_decay", defer=False)
def natural_exp_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False
) -> Node:
    return scheduled(_natural, global_step, learning_rate, decay_steps, decay_rate, staircase)


@api("tf.compat.v1.train.polynomial_decay", defer=False)
def polynomial_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    end_learning_rate: Any = 0.0001,
    power: Any = 1.0,
    cycle: bool = False,
) -> Node:
    return scheduled(
        schedules.PolynomialDecay, global_step, learning_rate, decay_steps, end_learning_rate, power, cycle
    )


@api("tf.compat.v1.train.cosine_decay", defer=False)
def cosine_decay(learning_rate: Any, global_step: Any, decay_steps: Any, alpha: Any = 0.0) -> Node:
    return scheduled(schedules.CosineDecay, global_step, learning_rate, decay_steps, alpha)


@api("tf.compat.v1.train.cosine_decay_restarts", defer=False)
def cosine_decay_restarts(
    learning_rate: Any,
    global_step: Any,
    first_decay_steps: Any,
    t_mul: Any = 2.0,
    m_mul: Any = 1.0,
    alpha: Any = 0.0,
) -> Node:
    return scheduled(
        schedules.CosineDecayRestarts, global_step, learning_rate, first_decay_steps, t_mul, m_mul, alpha
    )


@api("tf.compat.v1.train.piecewise_constant", defer=False)
def piecewise_constant(x: Any, boundaries: Any, values: Any) -> Node:
    return scheduled(schedules.PiecewiseConstantDecay, x, boundaries, values)
