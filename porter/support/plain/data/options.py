"""A pipeline's options. They tune TensorFlow's runtime, and none changes the elements that a port gives."""

from __future__ import annotations

import enum
from types import SimpleNamespace
from typing import Any


class AutoShardPolicy(enum.IntEnum):
    OFF = -1
    AUTO = 0
    FILE = 1
    DATA = 2
    HINT = 3


class Options:
    def __init__(self) -> None:
        self.autotune: Any = SimpleNamespace(enabled=None)
        self.deterministic: Any = None
        self.experimental_deterministic: Any = None
        self.experimental_distribute: Any = SimpleNamespace(auto_shard_policy=AutoShardPolicy.AUTO)
        self.experimental_external_state_policy: Any = None
        self.experimental_optimization: Any = SimpleNamespace()
        self.experimental_slack: Any = None
        self.experimental_symbolic_checkpoint: Any = None
        self.experimental_warm_start: Any = None
        self.threading: Any = SimpleNamespace(max_intra_op_parallelism=None, private_threadpool_size=None)
        self.experimental_threading: Any = self.threading
