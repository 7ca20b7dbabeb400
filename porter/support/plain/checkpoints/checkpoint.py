"""tf.train.Checkpoint and CheckpointManager."""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Callable
from typing import Any, ClassVar

from ..checkpoint_state import get_checkpoint_state, remove_checkpoint, update_checkpoint_state
from ..files import local_path
from ..iterables import Elements
from ..keras.host import Variable
from ..tracking import restore_deferred
from .objects import VariableHost, children, is_trackable
from .restoring import LoadStatus, restore_objects
from .saving import write_objects


class CheckpointOptions:
    """A port writes one shard on this machine and waits for it, whatever these say."""

    def __init__(
        self,
        experimental_io_device: str | None = None,
        experimental_enable_async_checkpoint: bool = False,
        *,
        enable_async: bool = False,
        experimental_sharding_callback: Any = None,
    ) -> None:
        self.experimental_io_device = experimental_io_device


class BaseCheckpoint:
    """Its keyword arguments, and attributes set later, are the objects that it saves."""

    host: ClassVar[VariableHost]

    def __init__(self, root: Any = None, **kwargs: Any) -> None:
        self.root = root
        for name, value in sorted(kwargs.items()):
            if not is_trackable(self.host, value) and not isinstance(value, Elements):
                warnings.warn(f"a checkpoint cannot save {name}, a {type(value).__name__}", stacklevel=2)
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)[name] = value
        restore_deferred(self)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the checkpoint holds nothing named {name!r}")

    def checkpoint_children(self) -> dict[str, Any]:
        held = dict(vars(self))
        root = held.pop("root", None)
        return held if root is None else children(self.host, root) | held

    @property
    def save_counter(self) -> Variable:
        if "save_counter" not in vars(self):
            setattr(self, "save_counter", self.host.new_counter())  # noqa: B010
        return vars(self)["save_counter"]

    def _count_save(self) -> int:
        number = int(self.host.array(self.save_counter)) + 1
        self.host.assign(self.save_counter, number)
        return number

    def write(self, file_prefix: Any, options: CheckpointOptions | None = None) -> str:
        write_objects(self.host, self, local_path(file_prefix))
        return local_path(file_prefix)

    def save(self, file_prefix: Any, options: CheckpointOptions | None = None) -> str:
        path = self.write(f"{local_path(file_prefix)}-{self._count_save()}")
        update_checkpoint_state(os.path.dirname(path), path)
        return path

    def read(self, save_path: Any, options: CheckpointOptions | None = None) -> LoadStatus:
        if save_path is None:
            return LoadStatus(self.host, self, None)
        root = vars(self).get("root")
        return restore_objects(self.host, local_path(save_path), *([self] if root is None else [self, root]))

    def restore(self, save_path: Any, options: CheckpointOptions | None = None) -> LoadStatus:
        if save_path is not None:
            self.save_counter  # noqa: B018
            if os.path.isdir(local_path(save_path)):  # a SavedModel
                save_path = os.path.join(local_path(save_path), "variables", "variables")
        return self.read(save_path)

    def sync(self) -> None:
        """Every write has ended when it returns."""


class CheckpointManager:
    def __init__(
        self,
        checkpoint: BaseCheckpoint,
        directory: Any,
        max_to_keep: int | None,
        keep_checkpoint_every_n_hours: float | None = None,
        checkpoint_name: str = "ckpt",
        step_counter: Any = None,
        checkpoint_interval: int | None = None,
        init_fn: Callable[[], Any] | None = None,
        last_checkpoint_step: int | None = None,
    ) -> None:
        if max_to_keep is not None and max_to_keep <= 0:
            raise ValueError(f"max_to_keep must be positive or None, not {max_to_keep}")
        if checkpoint_interval is not None and step_counter is None:
            raise ValueError("checkpoint_interval needs a step_counter")
        self.checkpoint: BaseCheckpoint = checkpoint
        self.directory: str = local_path(directory)
        self.checkpoint_interval = checkpoint_interval
        self._most, self._hours, self._name = max_to_keep, keep_checkpoint_every_n_hours, checkpoint_name
        self._step_counter, self._last_step, self._init_fn = step_counter, last_checkpoint_step, init_fn
        state, now = get_checkpoint_state(self.directory), time.time()
        self.latest_checkpoint: str | None = state.model_checkpoint_path if state else None
        # Checkpoints from before this moment are never deleted.
        self._preserved = min(state.last_preserved_timestamp, now) if state else now - 1
        saved = zip(state.all_model_checkpoint_paths, state.all_model_checkpoint_timestamps) if state else ()
        self._times = {path: min(moment, now) for path, moment in saved if min(moment, now) > self._preserved}

    @property
    def checkpoints(self) -> list[str]:
        return list(self._times)

    def _step(self) -> int:
        return int(self.checkpoint.host.array(self._step_counter))

    def save(
        self,
        checkpoint_number: Any = None,
        check_interval: bool = True,
        options: CheckpointOptions | None = None,
    ) -> str | None:
        if self.checkpoint_interval is not None:
            passed = None if self._last_step is None else self._step() - self._last_step
            if passed is not None and (not passed or (check_interval and passed < self.checkpoint_interval)):
                return None
            self._last_step = self._step()
        count = self.checkpoint._count_save()
        number = count if checkpoint_number is None else int(checkpoint_number)
        path = self.latest_checkpoint = self.checkpoint.write(
            os.path.join(self.directory, f"{self._name}-{number}")
        )
        self._times.pop(path, None)
        self._times[path] = time.time()
        expired = self._expire()
        update_checkpoint_state(
            self.directory, path, self.checkpoints, None, [*self._times.values()], self._preserved
        )
        for old in expired:
            remove_checkpoint(old)
        return path

    def _expire(self) -> list[str]:
        expired = []
        for path in self.checkpoints[: -self._most] if self._most else ():
            moment = self._times.pop(path)
            if self._hours and moment - self._hours * 3600 >= self._preserved:
                self._preserved = moment
            else:
                expired.append(path)
        return expired

    def restore_or_initialize(self) -> str | None:
        if self.latest_checkpoint is not None:
            self.checkpoint.restore(self.latest_checkpoint)
            if self.checkpoint_interval is not None:
                self._last_step = self._step()
        elif self._init_fn is not None:
            self._init_fn()
        return self.latest_checkpoint

    def sync(self) -> None:
        """Every write has ended when it returns."""
