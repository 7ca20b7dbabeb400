"""tf.train's optimizers and moving averages."""

from __future__ import annotations

from typing import Any

from ...plain.graph.averages import MovingAverages
from ...plain.graph.nodes import Node
from ...plain.graph.optimizers import RuleOptimizer
from ..averages import ExponentialMovingAverage
from ..native import Tensor
from ..optimizers import v1
from ..tensors import tensor


class GradientDescentOptimizer(RuleOptimizer):
    rule = v1.GradientDescentOptimizer


class MomentumOptimizer(RuleOptimizer):
    rule = v1.MomentumOptimizer


class AdamOptimizer(RuleOptimizer):
    rule = v1.AdamOptimizer


class RMSPropOptimizer(RuleOptimizer):
    rule = v1.RMSPropOptimizer


class AdagradOptimizer(RuleOptimizer):
    rule = v1.AdagradOptimizer


class AdadeltaOptimizer(RuleOptimizer):
    rule = v1.AdadeltaOptimizer


class FtrlOptimizer(RuleOptimizer):
    rule = v1.FtrlOptimizer


class ProximalGradientDescentOptimizer(RuleOptimizer):
    rule = v1.ProximalGradientDescentOptimizer


class ProximalAdagradOptimizer(RuleOptimizer):
    rule = v1.ProximalAdagradOptimizer


class ExponentialMovingAverageV1(MovingAverages):
    eager = ExponentialMovingAverage

    @staticmethod
    def debiased(biased: Tensor, decay: Any, steps: Tensor) -> Tensor:
        return biased / (1 - tensor(decay, biased.dtype) ** steps)


def assign_moving_average(variable: Node, value: Any, decay: Any, zero_debias: bool = True) -> Node:
    return ExponentialMovingAverageV1(decay).update(variable, value, zero_debias)
