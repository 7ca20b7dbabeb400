"""tf.train's optimizers and moving averages."""

from __future__ import annotations

from typing import Any

from porter.support.plain.graph.averages import MovingAverages
from porter.support.plain.graph.nodes import Node
from porter.support.plain.graph.optimizers import RuleOptimizer
from porter.support.plain.training.averages import EagerAverages

from ..core import Tensor, Variable, array, tensor
from ..registry import api
from ..training import v1


@api("tf.compat.v1.train.GradientDescentOptimizer", "tf.train.GradientDescentOptimizer")
class GradientDescentOptimizer(RuleOptimizer):
    rule = v1.GradientDescentOptimizer


@api("tf.compat.v1.train.MomentumOptimizer", "tf.train.MomentumOptimizer")
class MomentumOptimizer(RuleOptimizer):
    rule = v1.MomentumOptimizer


@api("tf.compat.v1.train.AdamOptimizer", "tf.train.AdamOptimizer")
class AdamOptimizer(RuleOptimizer):
    rule = v1.AdamOptimizer


@api("tf.compat.v1.train.RMSPropOptimizer", "tf.train.RMSPropOptimizer")
class RMSPropOptimizer(RuleOptimizer):
    rule = v1.RMSPropOptimizer


@api("tf.compat.v1.train.AdagradOptimizer", "tf.train.AdagradOptimizer")
class AdagradOptimizer(RuleOptimizer):
    rule = v1.AdagradOptimizer


@api("tf.compat.v1.train.AdadeltaOptimizer", "tf.train.AdadeltaOptimizer")
class AdadeltaOptimizer(RuleOptimizer):
    rule = v1.AdadeltaOptimizer


@api("tf.compat.v1.train.FtrlOptimizer", "tf.train.FtrlOptimizer")
class FtrlOptimizer(RuleOptimizer):
    rule = v1.FtrlOptimizer


@api("tf.compat.v1.train.ProximalGradientDescentOptimizer", "tf.train.ProximalGradientDescentOptimizer")
class ProximalGradientDescentOptimizer(RuleOptimizer):
    rule = v1.ProximalGradientDescentOptimizer


@api("tf.compat.v1.train.ProximalAdagradOptimizer", "tf.train.ProximalAdagradOptimizer")
class ProximalAdagradOptimizer(RuleOptimizer):
    rule = v1.ProximalAdagradOptimizer


@api("tf.train.ExponentialMovingAverage")
class ExponentialMovingAverage(EagerAverages):
    _assign = staticmethod(Variable.store)

    @staticmethod
    def _shadow(original: Variable) -> Variable:
        return Variable.create(original.array, trainable=False)

    @staticmethod
    def moved(average: Any, value: Any, decay: Any, num_updates: Any) -> Tensor:
        kept = float(decay)
        if num_updates is not None:
            kept = min(kept, (float(num_updates) + 1) / (float(num_updates) + 10))
        old = array(average)
        return tensor(old + (1 - old.dtype.type(kept)) * (array(value, average.dtype) - old), average.dtype)


@api("tf.compat.v1.train.ExponentialMovingAverage")
class ExponentialMovingAverageV1(MovingAverages):
    eager = ExponentialMovingAverage

    @staticmethod
    def debiased(biased: Tensor, decay: Any, steps: Tensor) -> Tensor:
        return tensor(biased.array / (1 - float(decay) ** float(steps)), biased.dtype)


@api("tf.python.training.moving_averages.assign_moving_average", defer=False)
def assign_moving_average(variable: Node, value: Any, decay: Any, zero_debias: bool = True) -> Node:
    return ExponentialMovingAverageV1(decay).update(variable, value, zero_debias)
