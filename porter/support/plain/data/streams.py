"""Iterator plumbing that knows nothing of tensors."""

from __future__ import annotations

import collections
import itertools
import os
import pickle
import queue
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any

END = object()


def chunks(items: Iterable[Any], size: int, whole_only: bool) -> Iterator[list[Any]]:
    source = iter(items)
    while (chunk := list(itertools.islice(source, size))) and (len(chunk) == size or not whole_only):
        yield chunk


def despite_errors(items: Iterator[Any], report: Callable[[Exception], None]) -> Iterator[Any]:
    """An iterator that cannot go on after an error, such as a generator, ends there."""
    while True:
        try:
            yield from items
            return
        except Exception as error:
            report(error)


def repeated(start: Callable[[], Iterator[Any]], count: int) -> Iterator[Any]:
    for _ in itertools.count() if count < 0 else range(count):
        item = END
        for item in start():
            yield item
        if item is END and count < 0:
            return


def windows(
    items: Iterable[Any], size: int, shift: int, stride: int, whole_only: bool
) -> Iterator[list[Any]]:
    source, span = iter(items), (size - 1) * stride + 1
    held: list[Any] = []
    while True:
        held += itertools.islice(source, span - len(held))
        if not held or (whole_only and len(held) < span):
            return
        yield held[::stride]
        collections.deque(itertools.islice(source, max(shift - len(held), 0)), maxlen=0)
        held = held[shift:]


def interleaved(sources: Iterator[Iterator[Any]], cycle_length: int, block_length: int) -> Iterator[Any]:
    """A source that runs dry gives up its turn, and is replaced when its place comes round again."""
    cycle: list[Iterator[Any] | None] = [None] * cycle_length
    while True:
        active = False
        for place in range(cycle_length):
            if (source := cycle[place] or next(sources, None)) is None:
                continue
            active, cycle[place] = True, source
            for _ in range(block_length):
                if (item := next(source, END)) is END:
                    cycle[place] = None
                    break
                yield item
        if not active:
            return


def grouped(
    items: Iterable[Any], key_of: Callable[[Any], int], size_of: Callable[[int], int]
) -> Iterator[tuple[int, list[Any]]]:
    """Each group as it fills, and at the end the unfilled ones by key."""
    groups: dict[int, list[Any]] = {}
    sizes: dict[int, int] = {}
    for item in items:
        if (key := key_of(item)) not in sizes:
            sizes[key] = size_of(key)
        groups.setdefault(key, []).append(item)
        if len(groups[key]) == sizes[key]:
            yield key, groups.pop(key)
    yield from sorted(groups.items(), key=lambda group: group[0])


class Spill:
    """A list in a nameless file, for a cache that does not fit in memory."""

    def __init__(self, folder: str) -> None:
        os.makedirs(folder or ".", exist_ok=True)
        self._file = tempfile.TemporaryFile(dir=folder or ".")  # noqa: SIM115
        self._places: list[int] = []
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def append(self, item: Any) -> None:
        self._places.append(self._file.tell())
        pickle.dump(item, self._file)

    def __iter__(self) -> Iterator[Any]:
        for place in self._places:
            with self._lock:
                self._file.seek(place)
                item = pickle.load(self._file)
            yield item


def _produce(
    start: Callable[[], Iterator[Any]],
    context: AbstractContextManager[Any],
    ready: queue.Queue[Any],
    stop: threading.Event,
) -> None:
    try:
        with context:
            for item in start():
                ready.put((item, None))
                if stop.is_set():
                    return
        ready.put((None, StopIteration()))
    except BaseException as error:  # The consumer raises it.
        ready.put((None, error))


def _halt(thread: threading.Thread, ready: queue.Queue[Any], stop: threading.Event) -> None:
    stop.set()
    with ready.not_full:
        ready.maxsize = 1 << 30
        ready.not_full.notify()
    if thread is not threading.current_thread():
        thread.join(5)  # A thread that is inside the framework when Python exits aborts the process.


def prefetched(
    start: Callable[[], Iterator[Any]], count: int, context: AbstractContextManager[Any]
) -> Iterator[Any]:
    """Run `start()` in a thread that stays up to `count` items ahead, and ends with this iterator."""
    ready: queue.Queue[Any] = queue.Queue(count)
    stop = threading.Event()
    thread = threading.Thread(
        target=_produce, args=(start, context, ready, stop), name="prefetch", daemon=True
    )
    halt = weakref.finalize(ready, _halt, thread, ready, stop)  # also runs at exit
    thread.start()
    try:
        while True:
            item, error = ready.get()
            if isinstance(error, StopIteration):
                return
            if error is not None:
                raise error
            yield item
    finally:
        halt()
