"""tf.distribute. The reference is always a single replica."""

from __future__ import annotations

from typing import Any

from porter.support.plain.data import strategies

from ..registry import api
from .host import HOST


@api("tf.distribute.Strategy")
class Strategy(strategies.BaseStrategy):
    host = HOST


@api("tf.distribute.OneDeviceStrategy")
class OneDeviceStrategy(Strategy):
    def __init__(self, device: str) -> None:
        self.device = device


@api("tf.distribute.MirroredStrategy")
class MirroredStrategy(Strategy):
    def __init__(self, devices: Any = None, cross_device_ops: Any = None) -> None:
        self.devices = devices


@api("tf.distribute.get_strategy", defer=False)
def get_strategy() -> strategies.BaseStrategy:
    return strategies.SCOPES[-1] if strategies.SCOPES else Strategy()


@api("tf.distribute.get_replica_context", defer=False)
def get_replica_context() -> strategies.ReplicaContext | None:
    return strategies.current_replica_context(Strategy())


api("tf.distribute.has_strategy", defer=False)(strategies.has_strategy)
api("tf.distribute.in_cross_replica_context", defer=False)(strategies.in_cross_replica_context)
api("tf.distribute.ReduceOp")(strategies.ReduceOp)
api("tf.distribute.InputContext")(strategies.InputContext)
api("tf.distribute.NcclAllReduce")(strategies.CrossDeviceOps)
