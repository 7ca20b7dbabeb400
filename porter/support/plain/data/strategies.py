"""Distribution strategies. Each process is one replica, and a per-replica value is that process's own."""

from __future__ import annotations

import contextlib
import enum
import itertools
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .. import nest
from ..iterables import UNKNOWN
from .dataset import BaseDataset
from .elements import each, is_sparse, leading_size, leaves, rows_of
from .host import Host, Tensor, TensorFunction, Tensors
from .specs import PEEKING, reshaped

SCOPES: list[BaseStrategy] = []
RUNNING: list[BaseStrategy] = []


class ReduceOp(enum.StrEnum):
    SUM = "SUM"
    MEAN = "MEAN"


@dataclass
class InputContext:
    num_input_pipelines: int = 1
    input_pipeline_id: int = 0
    num_replicas_in_sync: int = 1

    def get_per_replica_batch_size(self, global_batch_size: int) -> int:
        if global_batch_size % self.num_replicas_in_sync:
            raise ValueError(
                f"{self.num_replicas_in_sync} replicas cannot share a batch of {global_batch_size}"
            )
        return global_batch_size // self.num_replicas_in_sync


class CrossDeviceOps:
    """A choice of how to sum across devices. The target makes its own."""

    def __init__(self, num_packs: int = 1, *, reduce_to_device: str | None = None) -> None:
        self.num_packs = num_packs


class Alone:
    """The process group of a single process."""

    count, rank = 1, 0

    def stepping(self) -> contextlib.AbstractContextManager[Any]:
        return contextlib.nullcontext()

    def gathered(self, value: Any) -> list[Any]:
        return [value]


def own_part(host: Host, batch: Any, rank: int, count: int) -> Any:
    """A replica's rows of a batch. As in TensorFlow, the last replicas of a short batch may get none."""
    size = -(-leading_size(batch) // count)
    return each(lambda leaf: rows_of(host, leaf, slice(rank * size, (rank + 1) * size)), batch)


class ReplicaContext:
    def __init__(self, strategy: BaseStrategy) -> None:
        self.strategy = strategy
        self.num_replicas_in_sync: int = strategy.num_replicas_in_sync
        self.replica_id_in_sync_group: int = strategy.group.rank

    def all_reduce(self, reduce_op: Any, value: Any, options: Any = None) -> Tensors:
        return self.strategy.reduce(reduce_op, value, None)

    def all_gather(self, value: Any, axis: int, options: Any = None) -> Tensors:
        if self.num_replicas_in_sync > 1 and any(
            getattr(x, "requires_grad", False) for x in nest.flatten(value)
        ):
            raise NotImplementedError("the gradient of all_gather is not ported: use the target's own")
        return value if self.num_replicas_in_sync == 1 else self.strategy.gather(value, axis)


class BaseStrategy:
    host: ClassVar[Host]
    group: Any = Alone()

    @property
    def num_replicas_in_sync(self) -> int:
        return self.group.count

    @contextlib.contextmanager
    def scope(self) -> Iterator[None]:
        SCOPES.append(self)
        try:
            yield
        finally:
            SCOPES.pop()

    def run(
        self,
        fn: TensorFunction,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
        options: Any = None,
    ) -> Tensors:
        RUNNING.append(self)
        try:
            with self.scope(), self.group.stepping():
                return fn(*args, **(kwargs or {}))
        finally:
            RUNNING.pop()

    experimental_run_v2 = run

    def _everyones(self, value: Any) -> list[np.ndarray]:
        return self.group.gathered(self.host.array(self.host.tensor(value)))

    def reduce(self, reduce_op: Any, value: Any, axis: int | None = None) -> Tensors:
        mean = ReduceOp(reduce_op.upper()) is ReduceOp.MEAN

        def reduced(leaf: Any) -> Tensor:
            parts = self._everyones(leaf)
            joined = np.stack(parts) if axis is None else np.concatenate(parts, axis)
            total = joined.sum(axis or 0, joined.dtype)
            return self.host.tensor(np.asarray(total / joined.shape[axis or 0] if mean else total))

        return value if axis is None and self.group.count == 1 else nest.map_structure(reduced, value)

    def gather(self, value: Any, axis: int) -> Tensors:
        return nest.map_structure(
            lambda leaf: self.host.tensor(np.concatenate(self._everyones(leaf), axis)), value
        )

    def experimental_local_results(self, value: Any) -> tuple[Tensors, ...]:
        if self.group.count == 1:
            return (value,)
        by_replica = zip(*map(self._everyones, nest.flatten(value)))
        return tuple(nest.pack_sequence_as(value, map(self.host.tensor, arrays)) for arrays in by_replica)

    def experimental_distribute_values_from_function(self, value_fn: Callable[[ReplicaContext], Any]) -> Any:
        return value_fn(ReplicaContext(self))

    def _check_agreement(self, batch: Any) -> None:
        arrays = (self.host.array(leaf) for leaf in leaves(batch) if not is_sparse(leaf))
        sums = [zlib.crc32(array.tobytes()) for array in arrays if array.dtype.kind != "O"]
        if any(other != sums for other in self.group.gathered(sums)):
            cure = "create the strategy before anything random happens, or set the seeds"
            warnings.warn(
                f"the replicas read different batches, so an epoch may repeat examples: {cure}", stacklevel=2
            )

    def experimental_distribute_dataset(self, dataset: BaseDataset, options: Any = None) -> BaseDataset:
        """Every process reads the whole dataset, and keeps its own rows of each batch."""
        if self.group.count == 1:
            return dataset

        def items() -> Iterator[Any]:
            for number, batch in enumerate(dataset):
                if not number and not PEEKING.get():
                    self._check_agreement(batch)
                yield own_part(self.host, batch, self.group.rank, self.group.count)

        return type(dataset)(
            items, dataset.size, lambda: reshaped(dataset.element_spec, lambda s: [None] + s[1:])
        )

    def distribute_datasets_from_function(
        self, dataset_fn: Callable[[InputContext], Any], options: Any = None
    ) -> BaseDataset:
        """The replicas take the dataset's batches in turn. Those left without one get an empty one."""
        rank, count = self.group.rank, self.group.count
        dataset = dataset_fn(InputContext(num_replicas_in_sync=count))

        def items() -> Iterator[Any]:
            source = iter(dataset)
            while turn := list(itertools.islice(source, count)):
                yield turn[rank] if rank < len(turn) else each(lambda leaf: leaf[:0], turn[0])

        return dataset if count == 1 else type(dataset)(items, UNKNOWN, dataset._describe)

    experimental_distribute_datasets_from_function = distribute_datasets_from_function


def has_strategy() -> bool:
    return bool(SCOPES)


def in_cross_replica_context() -> bool:
    return bool(SCOPES) and not RUNNING


def current_replica_context(default: BaseStrategy) -> ReplicaContext | None:
    return None if in_cross_replica_context() else ReplicaContext(RUNNING[-1] if RUNNING else default)
