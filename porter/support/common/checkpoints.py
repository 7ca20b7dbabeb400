"""TensorFlow's checkpoints, for the target's parameters."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..plain.checkpoint_state import BaseCheckpointReader
from ..plain.checkpoints.checkpoint import BaseCheckpoint
from ..plain.checkpoints.objects import VariableHost
from .dtypes import as_dtype
from .native import DType, Variable, is_variable, to_array, xp
from .variables import assign, name_of, variable


def _stored(value: Any) -> np.ndarray:
    return to_array(value) if isinstance(value, xp.Tensor) else np.asarray(value)


def _new_counter() -> Variable:
    return variable(0, trainable=False, name="save_counter", dtype="int64")


class Checkpoint(BaseCheckpoint):
    host = VariableHost(is_variable, _stored, assign, name_of, _new_counter)


class CheckpointReader(BaseCheckpointReader):
    def get_variable_to_dtype_map(self) -> dict[str, DType]:
        return {name: as_dtype(dtype) for name, dtype in self._bundle.dtypes.items() if dtype != "variant"}


def load_checkpoint(ckpt_dir_or_file: Any) -> CheckpointReader:
    return CheckpointReader(ckpt_dir_or_file)
