"""Queues. A queue runner starts no thread: the queue runs its enqueue ops when it lacks elements."""

from __future__ import annotations

import itertools
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from .. import nest
from ..errors import CancelledError, OutOfRangeError
from ..shapes import TensorShape
from .graphs import GraphKeys, get_default_graph
from .nodes import Node, as_node, part_of
from .ops import as_operation
from .state import LOCAL, current_backend
from .statics import declared


class Contents:
    """A queue's state in one session."""

    def __init__(self, generator: np.random.Generator | None) -> None:
        self.elements: list[list[Any]] = []
        self.closed = False
        self.generator = generator
        self.turns = itertools.count()


class FIFOQueue:
    def __init__(
        self,
        capacity: int,
        dtypes: Any,
        shapes: Any = None,
        names: Sequence[str] | None = None,
        shared_name: str | None = None,
        name: str | None = None,
    ) -> None:
        self._backend, self._capacity = current_backend(), capacity
        self.dtypes = [self._backend.as_dtype(dtype) for dtype in nest.flatten(dtypes)]
        if shapes is not None and not all(isinstance(shape, (list, tuple)) for shape in shapes or [0]):
            shapes = [shapes]
        self.shapes = [TensorShape(shape) for shape in shapes or [None] * len(self.dtypes)]
        self.names = names
        self.sources: list[Node] = []  # the enqueue ops of its runners
        self._reserve = 0
        self._padded = False

    def _generator(self) -> np.random.Generator | None:
        return None

    def _contents(self) -> Contents:
        resources = LOCAL.session.resources
        return resources.get(self) or resources.setdefault(self, Contents(self._generator()))

    def _operation(self, function: Callable[..., None], *args: Any) -> Node:
        node = Node(self._backend, function, args, kind="queue")
        node.is_update = True
        return as_operation(node)

    def _put(self, values: list[Any], many: bool) -> None:
        contents, arrays = self._contents(), [np.asarray(self._backend.to_numpy(value)) for value in values]
        for element in zip(*arrays) if many else [arrays]:
            if not self.sources:
                LOCAL.session.wait_for(
                    lambda: contents.closed or not 0 < self._capacity <= len(contents.elements)
                )
            if contents.closed:
                raise CancelledError("the queue is closed")
            contents.elements.append(list(element))

    def _components(self, vals: Any) -> list[Node]:
        if self.names:
            vals = [vals[name] for name in self.names]
        listed = vals if isinstance(vals, (list, tuple)) else [vals]
        return [as_node(value, dtype) for value, dtype in zip(listed, self.dtypes, strict=True)]

    def enqueue(self, vals: Any, name: str | None = None) -> Node:
        return self._operation(self._put, self._components(vals), False)

    def enqueue_many(self, vals: Any, name: str | None = None) -> Node:
        return self._operation(self._put, self._components(vals), True)

    def _take(self) -> list[Any] | None:
        contents, session = self._contents(), LOCAL.session

        def ready() -> bool:
            return contents.closed or len(contents.elements) > self._reserve

        while self.sources and not ready():
            try:
                session.run(self.sources[next(contents.turns) % len(self.sources)])
            except OutOfRangeError:
                contents.closed = True
        session.wait_for(ready)
        if not contents.elements:
            return None
        return contents.elements.pop(
            contents.generator.integers(len(contents.elements)) if contents.generator else 0
        )

    def _get(self, count: Any, smaller: bool) -> list[Any]:
        wanted = 1 if count is None else int(count)
        taken = list(itertools.islice(iter(self._take, None), wanted))
        if not taken or (len(taken) < wanted and not smaller):
            self._contents().elements[:0] = taken
            raise OutOfRangeError(f"the queue is closed, and has {len(taken)} of {wanted} elements")
        columns = taken[0] if count is None else [self._stacked(column) for column in zip(*taken)]
        return [self._backend.tensor(column, dtype) for column, dtype in zip(columns, self.dtypes)]

    def _stacked(self, column: Sequence[Any]) -> np.ndarray:
        if self._padded:
            sizes = np.max([np.shape(item) for item in column], axis=0)
            column = [
                np.pad(x, [(0, n - m) for n, m in zip(sizes, x.shape)]) if np.ndim(x) else x for x in column
            ]
        return np.stack(column)

    def _dequeued(self, count: Any, smaller: bool = False) -> Any:
        node = Node(self._backend, self._get, (count, smaller), kind="dequeue")
        first = TensorShape(
            [] if count is None else [count if isinstance(count, int) and not smaller else None]
        )
        statics = [declared(first + shape, dtype) for shape, dtype in zip(self.shapes, self.dtypes)]
        parts = [part_of(node, place, static) for place, static in enumerate(statics)]
        return dict(zip(self.names, parts)) if self.names else parts[0] if len(parts) == 1 else parts

    def dequeue(self, name: str | None = None) -> Node:
        return self._dequeued(None)

    def dequeue_many(self, n: Any, name: str | None = None) -> Node:
        return self._dequeued(n)

    def dequeue_up_to(self, n: Any, name: str | None = None) -> Node:
        return self._dequeued(n, smaller=True)

    def size(self, name: str | None = None) -> Node:
        node = Node(self._backend, lambda: self._backend.tensor(len(self._contents().elements), None))
        node.static = declared((), self._backend.as_dtype("int32"))
        return node

    def close(self, cancel_pending_enqueues: bool = False, name: str | None = None) -> Node:
        return self._operation(lambda: setattr(self._contents(), "closed", True))


class PaddingFIFOQueue(FIFOQueue):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._padded = True


def _seeded(seed: int | None) -> np.random.Generator:
    return np.random.default_rng(current_backend().draw_seed() if seed is None else seed)


class RandomShuffleQueue(FIFOQueue):
    def __init__(
        self,
        capacity: int,
        min_after_dequeue: int,
        dtypes: Any,
        shapes: Any = None,
        names: Sequence[str] | None = None,
        seed: int | None = None,
        shared_name: str | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(capacity, dtypes, shapes, names)
        self._reserve, self._seed = min_after_dequeue, seed

    def _generator(self) -> np.random.Generator:
        return _seeded(self._seed)


class QueueRunner:
    def __init__(self, queue: FIFOQueue, enqueue_ops: Sequence[Node]) -> None:
        self.queue, self.enqueue_ops = queue, list(enqueue_ops)
        queue.sources += self.enqueue_ops

    def create_threads(
        self, sess: Any, coord: Any = None, daemon: bool = False, start: bool = False
    ) -> list[Any]:
        return []


def add_queue_runner(qr: QueueRunner, collection: str = "queue_runners") -> None:
    get_default_graph().add_to_collection(collection, qr)


def start_queue_runners(
    sess: Any = None,
    coord: Any = None,
    daemon: bool = True,
    start: bool = True,
    collection: str = "queue_runners",
) -> list[Any]:
    runners = (get_default_graph() if sess is None else sess.graph).get_collection(collection)
    return [thread for runner in runners for thread in runner.create_threads(sess, coord, daemon, start)]


def _filled_by(queue: FIFOQueue, enqueue: Node) -> FIFOQueue:
    add_queue_runner(QueueRunner(queue, [enqueue]), GraphKeys.QUEUE_RUNNERS)
    return queue


def _producer(values: Sequence[Any], num_epochs: int | None, shuffle: bool, seed: int | None) -> FIFOQueue:
    """A queue of the rows of `values`, epoch after epoch."""
    nodes = [as_node(value) for value in values]
    queue = FIFOQueue(0, [node.dtype for node in nodes], [node.shape[1:] for node in nodes])

    def epoch(*given: Any) -> None:
        resources = LOCAL.session.resources
        if epoch not in resources:
            resources[epoch] = (itertools.count(), _seeded(seed) if shuffle else None)
        epochs, generator = resources[epoch]
        arrays = [np.asarray(queue._backend.to_numpy(value)) for value in given]
        if (num_epochs is not None and next(epochs) >= num_epochs) or not len(arrays[0]):
            raise OutOfRangeError("Reached the limit of epochs")
        order = generator.permutation(len(arrays[0])) if shuffle else slice(None)
        queue._put([array[order] for array in arrays], many=True)

    return _filled_by(queue, queue._operation(epoch, *nodes))


def input_producer(
    input_tensor: Any, num_epochs: int | None = None, shuffle: bool = True, seed: int | None = None
) -> FIFOQueue:
    return _producer([input_tensor], num_epochs, shuffle, seed)


def string_input_producer(
    string_tensor: Any,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
) -> FIFOQueue:
    return _producer([string_tensor], num_epochs, shuffle, seed)


def range_input_producer(
    limit: Any,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
) -> FIFOQueue:
    backend = current_backend()
    numbers = Node(backend, lambda count: backend.tensor(np.arange(int(count)), "int32"), (limit,))
    return _producer([numbers], num_epochs, shuffle, seed)


def slice_input_producer(
    tensor_list: Sequence[Any],
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
) -> list[Node]:
    return nest.flatten(_producer(tensor_list, num_epochs, shuffle, seed).dequeue())


def _batched(
    make: Callable[..., FIFOQueue], tensors: Any, size: Any, many: bool, shapes: Any, smaller: bool
) -> Any:
    names = sorted(tensors) if isinstance(tensors, dict) else None
    nodes = [as_node(value) for value in ([tensors[name] for name in names] if names else tensors)]
    queue = make([node.dtype for node in nodes], shapes or [node.shape[many:] for node in nodes], names)
    return _filled_by(queue, queue._operation(queue._put, nodes, many))._dequeued(size, smaller)


def queue_batch(
    tensors: Any,
    batch_size: Any,
    num_threads: int = 1,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
) -> Node:
    make = partial(PaddingFIFOQueue if dynamic_pad else FIFOQueue, capacity)
    return _batched(make, tensors, batch_size, enqueue_many, shapes, allow_smaller_final_batch)


def shuffle_batch(
    tensors: Any,
    batch_size: Any,
    capacity: int,
    min_after_dequeue: int,
    num_threads: int = 1,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
) -> Node:
    make = partial(RandomShuffleQueue, capacity, min_after_dequeue, seed=seed)
    return _batched(make, tensors, batch_size, enqueue_many, shapes, allow_smaller_final_batch)


class Coordinator:
    def __init__(self, clean_stop_exception_types: tuple[type, ...] | None = None) -> None:
        self._clean = (OutOfRangeError,) if clean_stop_exception_types is None else clean_stop_exception_types
        self._stop = threading.Event()
        self._error: BaseException | None = None
        self._threads: list[threading.Thread] = []
        self.joined = False

    def should_stop(self) -> bool:
        return self._stop.is_set()

    def request_stop(self, ex: Any = None) -> None:
        error = ex[1] if isinstance(ex, tuple) else ex
        if not self.should_stop() and not isinstance(error, self._clean):
            self._error = error
        self._stop.set()

    def clear_stop(self) -> None:
        self._error, self.joined = None, False
        self._stop.clear()

    def wait_for_stop(self, timeout: float | None = None) -> bool:
        return self._stop.wait(timeout)

    @contextmanager
    def stop_on_exception(self) -> Iterator[None]:
        try:
            yield
        except BaseException:  # join raises it
            self.request_stop(sys.exc_info())

    def register_thread(self, thread: threading.Thread) -> None:
        self._threads.append(thread)

    def raise_requested_exception(self) -> None:
        if self._error is not None:
            raise self._error

    def join(
        self,
        threads: Iterable[threading.Thread] | None = None,
        stop_grace_period_secs: float = 120,
        ignore_live_threads: bool = False,
    ) -> None:
        waited = [*self._threads, *(threads or ())]
        for thread in waited:
            while thread.is_alive() and not self.should_stop():
                thread.join(0.1)
            if thread.is_alive():
                thread.join(stop_grace_period_secs)
        self._threads, self.joined = [], True
        self.raise_requested_exception()
        if not ignore_live_threads and (alive := [thread.name for thread in waited if thread.is_alive()]):
            raise RuntimeError(f"Coordinator stopped with threads still running: {' '.join(alive)}")
