"""TensorFlow's checkpoints, for the reference's variables."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain import checkpoint_state
from porter.support.plain.checkpoints.checkpoint import BaseCheckpoint, CheckpointManager, CheckpointOptions
from porter.support.plain.checkpoints.objects import VariableHost

from ..core import DType, Variable, as_dtype
from ..registry import api


@api("tf.train.Checkpoint")
class Checkpoint(BaseCheckpoint):
    host = VariableHost(
        is_variable=lambda value: isinstance(value, Variable),
        array=np.asarray,
        assign=lambda variable, value: variable.store(value),
        name_of=lambda variable: variable.name,
        new_counter=lambda: Variable.create(0, trainable=False, name="save_counter", dtype="int64"),
    )


@api("tf.compat.v1.train.NewCheckpointReader")
class CheckpointReader(checkpoint_state.BaseCheckpointReader):
    def get_variable_to_dtype_map(self) -> dict[str, DType]:
        return {name: as_dtype(dtype) for name, dtype in self._bundle.dtypes.items() if dtype != "variant"}


@api("tf.train.load_checkpoint", defer=False)
def load_checkpoint(ckpt_dir_or_file: Any) -> CheckpointReader:
    return CheckpointReader(ckpt_dir_or_file)


api("tf.train.CheckpointManager")(CheckpointManager)
api("tf.train.CheckpointOptions")(CheckpointOptions)
api("tf.train.checkpoints_iterator", defer=False)(checkpoint_state.checkpoints_iterator)
api("tf.train.get_checkpoint_state", defer=False)(checkpoint_state.get_checkpoint_state)
api("tf.train.latest_checkpoint", defer=False)(checkpoint_state.latest_checkpoint)
api("tf.train.list_variables", defer=False)(checkpoint_state.list_variables)
api("tf.train.load_variable", defer=False)(checkpoint_state.load_variable)
api("tf.compat.v1.train.checkpoint_exists", defer=False)(checkpoint_state.checkpoint_exists)
api("tf.compat.v1.train.remove_checkpoint", defer=False)(checkpoint_state.remove_checkpoint)
api("tf.compat.v1.train.update_checkpoint_state", defer=False)(checkpoint_state.update_checkpoint_state)
