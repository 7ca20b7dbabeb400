"""Mirrored training, on the target's collectives. Started plainly, a port is a single replica."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..plain.data.elements import leading_size
from ..plain.data.strategies import SCOPES, BaseStrategy, ReplicaContext, current_replica_context, own_part
from ..plain.replicas import GROUP
from . import collectives
from .data_host import HOST
from .dtypes import is_floating
from .native import Tensor, Variable, convert, from_array, overwrite, to_array, xp
from .slices import IndexedSlices, is_sliced
from .tensors import tensor
from .variables import LIVE_VARIABLES, is_trainable


def _sum_all(values: Sequence[Tensor]) -> list[Tensor]:
    """Sum each tensor over the processes, with one exchange for each dtype."""
    totals = list(values)
    for dtype in dict.fromkeys(value.dtype for value in values):
        places = [place for place, value in enumerate(values) if value.dtype == dtype]
        parts = [values[place].detach().reshape([-1]) for place in places]
        flat, start = collectives.summed(xp.concat(parts)), 0
        for place, part in zip(places, parts):
            totals[place] = flat[start : start + part.shape[0]].reshape(values[place].shape)
            start += part.shape[0]
    return totals


def _is_summed(variable: Variable) -> bool:
    return getattr(variable, "tf_summed", False)


def _is_statistic(variable: Variable) -> bool:
    """A metric's state, or what a step may update by itself, such as batch normalization's averages."""
    return _is_summed(variable) or (
        not is_trainable(variable) and is_floating(variable.dtype) and variable.ndim < 3
    )


class ProcessGroup:
    """Between steps every process has the same variables and the same random state."""

    def __init__(self) -> None:
        self.rank, self.count = collectives.join()
        self.in_step = False
        self._before: list[tuple[Variable, Tensor]] = []
        self._share: float | None = None  # of the batch, during a step of `fit`
        self._averaged = False
        self._steps = 0
        python, numpy, native, self._seed = self.gathered(
            (
                random.getstate(),
                np.random.get_state(),
                collectives.random_state(),
                random.SystemRandom().getrandbits(30),
            )
        )[0]
        random.setstate(python)
        np.random.set_state(numpy)
        collectives.set_random_state(native)

    def gathered(self, value: Any) -> list[Any]:
        return collectives.gathered(value)

    def barrier(self) -> None:
        self.gathered(None)

    def mirror(self, variable: Variable) -> None:
        overwrite(variable, convert(from_array(self.gathered(to_array(variable))[0]), variable.dtype))
        if not is_trainable(variable):
            self._before.append((variable, variable.detach().clone()))

    @contextlib.contextmanager
    def stepping(self, whole_batch: bool = False) -> Iterator[None]:
        """In a step each replica draws its own noise. Afterwards the changes to statistics are merged."""
        self._before = [(x, x.detach().clone()) for x in list(LIVE_VARIABLES.values()) if _is_statistic(x)]
        shared, self._steps = collectives.random_state(), self._steps + 1
        collectives.seed((self._seed + self._steps * self.count + self.rank) % 2**31)
        self.in_step = True
        try:
            yield
        finally:
            self.in_step, self._share = False, None
            collectives.set_random_state(shared)
        self._merge(
            [(variable, old) for variable, old in self._before if _is_statistic(variable)], whole_batch
        )

    def _merge(self, before: list[tuple[Variable, Tensor]], whole_batch: bool) -> None:
        """A batch that every replica worked on whole counts once."""
        changes = _sum_all([variable.detach() - old for variable, old in before])
        for (variable, old), change in zip(before, changes):
            total = change if _is_summed(variable) and not whole_batch else change / self.count
            overwrite(variable, old + convert(total, old.dtype))

    def scaled_loss(self, loss: Tensor) -> Tensor:
        """`fit` reports the loss as it is, and scales the gradients instead."""
        self._averaged = True
        return loss / self.count if self._share is None else loss

    def summed_gradients(self, gradients: list[Any]) -> list[Any]:
        gradients = [tensor(gradient) for gradient in gradients]
        scale = self._share if self._share is not None and self._averaged else 1.0
        dense = iter(_sum_all([gradient * scale for gradient in gradients if not is_sliced(gradient)]))
        return [
            self._all_rows(gradient, scale) if is_sliced(gradient) else next(dense) for gradient in gradients
        ]

    def _all_rows(self, gradient: Tensor, scale: float) -> IndexedSlices:
        """Some optimizers treat a sparse gradient differently, so it stays one."""
        parts = self.gathered((to_array(gradient.values) * scale, to_array(gradient.indices)))
        values, indices = map(np.concatenate, zip(*parts))
        return IndexedSlices(tensor(values, gradient.dtype), tensor(indices), gradient.shape)

    def train_step(self, model: Any, batch: Any) -> Any:
        size = leading_size(batch)
        step = -(-size // self.count)
        everyone_has_rows = (self.count - 1) * step < size
        part = own_part(HOST, batch, self.rank, self.count) if everyone_has_rows else batch
        with self.stepping(whole_batch=not everyone_has_rows):
            self._share = leading_size(part) / size if everyone_has_rows else 1 / self.count
            self._averaged = not model.loss and type(model).train_step.__module__.endswith("keras.training")
            logs = model.train_step(part)
        merged = model.get_metrics_result()
        return (
            {name: merged.get(name, value) for name, value in logs.items()}
            if isinstance(logs, dict)
            else logs
        )


class Strategy(BaseStrategy):
    """A single replica."""

    host = HOST


class OneDeviceStrategy(Strategy):
    def __init__(self, device: str) -> None:
        self.device = device


class MirroredStrategy(Strategy):
    """One replica for each process that the target's launcher started. The launcher chooses the devices."""

    def __init__(self, devices: Any = None, cross_device_ops: Any = None) -> None:
        if collectives.launched() and not GROUP:
            GROUP.append(ProcessGroup())
        if GROUP:
            self.group = GROUP[0]


def get_strategy() -> Strategy:
    return SCOPES[-1] if SCOPES else Strategy()  # type: ignore[return-value]


def get_replica_context() -> ReplicaContext | None:
    return current_replica_context(Strategy())
