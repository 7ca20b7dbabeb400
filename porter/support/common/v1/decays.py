"""tf.train's learning rate decays, which are Keras's schedules at the global step."""

from __future__ import annotations

import math
from typing import Any

from ...plain.graph.nodes import Node
from ...plain.graph.steps import scheduled
from ..optimizers import schedules


def _natural(learning_rate: Any, decay_steps: Any, decay_rate: Any, staircase: bool) -> Any:
    return schedules.ExponentialDecay(learning_rate, decay_steps, math.exp(-float(decay_rate)), staircase)


def exponential_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False
) -> Node:
    return scheduled(
        schedules.ExponentialDecay, global_step, learning_rate, decay_steps, decay_rate, staircase
    )


def inverse_time_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False
) -> Node:
    return scheduled(
        schedules.InverseTimeDecay, global_step, learning_rate, decay_steps, decay_rate, staircase
    )


def natural_exp_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False
) -> Node:
    return scheduled(_natural, global_step, learning_rate, decay_steps, decay_rate, staircase)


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


def cosine_decay(learning_rate: Any, global_step: Any, decay_steps: Any, alpha: Any = 0.0) -> Node:
    return scheduled(schedules.CosineDecay, global_step, learning_rate, decay_steps, alpha)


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


def piecewise_constant(x: Any, boundaries: Any, values: Any) -> Node:
    return scheduled(schedules.PiecewiseConstantDecay, x, boundaries, values)
