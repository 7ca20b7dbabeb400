"""The transformations of a dataset."""

from __future__ import annotations

import bisect
import contextlib
import functools
import itertools
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from ..errors import FailedPreconditionError, InvalidArgumentError, OpError
from ..files import glob_files, local_path
from ..iterables import INFINITE, UNKNOWN
from ..shapes import TensorSpec
from . import counts, streams
from .captures import frozen
from .elements import (
    as_element,
    as_result,
    call,
    each,
    is_sparse,
    padded,
    padded_sizes,
    spread,
    stacked,
    unstacked,
)
from .host import TensorFunction, Tensors
from .pipeline import Pipeline
from .shuffling import EpochSeeds, shuffled
from .specs import PEEKING, DatasetSpec, common_spec, peek, reshaped, result_spec, spec_of

AUTOTUNE = -1


class BaseDataset(Pipeline):
    """Elements always come in the deterministic order, so the arguments about parallelism have no effect."""

    def _selected(self, items: Callable[[], Iterator[Any]], size: int) -> Self:
        """Some of this dataset's items, in some order."""
        return type(self)(items, size, self._describe, self._columns, self._slow)

    def _regrouped(self, items: Callable[[], Iterator[Any]], size: int, shape: Callable[[Any], Any]) -> Self:
        return type(self)(items, size, lambda: reshaped(self.element_spec, shape), slow=self._slow)

    @classmethod
    def list_files(
        cls, file_pattern: Any, shuffle: Any = None, seed: Any = None, name: str | None = None
    ) -> Self:
        if not (paths := sorted(glob_files(file_pattern))):
            raise InvalidArgumentError(f"no files match {file_pattern}")
        dataset = cls.from_tensor_slices(paths)
        return dataset.shuffle(len(paths), seed) if shuffle is None or shuffle else dataset

    def apply(self, transformation_func: Callable[[Self], Any]) -> Self:
        return transformation_func(self)

    def take(self, count: Any, name: str | None = None) -> Self:
        count = int(count)
        stop = None if count < 0 else count
        return self._selected(
            lambda: itertools.islice(self._items(), stop), counts.after_take(self.size, count)
        )

    def skip(self, count: Any, name: str | None = None) -> Self:
        count = int(count)
        bounds = (0, 0) if count < 0 else (count, None)
        return self._selected(
            lambda: itertools.islice(self._items(), *bounds), counts.after_skip(self.size, count)
        )

    def shard(self, num_shards: Any, index: Any, name: str | None = None) -> Self:
        step, start = counts.positive(num_shards, "num_shards"), int(index)
        if not 0 <= start < step:
            raise InvalidArgumentError(f"there is no shard {start} among {step}")
        size = self.size if self.size < 0 else len(range(start, self.size, step))
        return self._selected(lambda: itertools.islice(self._items(), start, None, step), size)

    def repeat(self, count: Any = None, name: str | None = None) -> Self:
        count = -1 if count is None else int(count)
        return self._selected(
            lambda: streams.repeated(self._items, count), counts.after_repeat(self.size, count)
        )

    def shuffle(
        self,
        buffer_size: Any,
        seed: Any = None,
        reshuffle_each_iteration: bool | None = True,
        name: str | None = None,
    ) -> Self:
        held = None if int(buffer_size) == UNKNOWN else counts.positive(buffer_size, "buffer_size")
        seeds = EpochSeeds(
            self.host, seed, reshuffle_each_iteration is None or bool(reshuffle_each_iteration)
        )
        return self._selected(
            lambda: shuffled(self._items(), 1 if PEEKING.get() else held, seeds.next_epoch()), self.size
        )

    def cache(self, filename: Any = "", name: str | None = None) -> Self:
        """The first whole pass is kept. A cache in a file lasts for this run only."""
        path = local_path(filename)
        on_disk = bool(path) and self._columns is None
        done: list[Any] = []

        def stored(leaf: Any) -> Any:
            return leaf if leaf is None or is_sparse(leaf) else self.host.array(leaf)

        def items() -> Iterator[Any]:
            if done:
                yield from (as_element(self.host, item) for item in done[0]) if on_disk else done[0]
                return
            kept: Any = streams.Spill(os.path.dirname(path)) if on_disk else []
            for item in self._items():
                kept.append(each(stored, item) if on_disk else item)
                yield item
            if not PEEKING.get():
                done.append(kept)

        return self._selected(items, self.size)

    def prefetch(self, buffer_size: Any, name: str | None = None) -> Self:
        count, context = (
            2 if buffer_size is None or int(buffer_size) < 0 else int(buffer_size),
            self.host.thread_context,
        )

        def items() -> Iterator[Any]:
            wanted = (
                count and self._slow and os.environ.get("PORT_SUPPORT_PREFETCH") != "0" and not PEEKING.get()
            )
            return streams.prefetched(self._items, count, context()) if wanted and context else self._items()

        return self._selected(items, self.size)

    def concatenate(self, dataset: Self, name: str | None = None) -> Self:
        return type(self)(
            lambda: itertools.chain.from_iterable((self, dataset)),
            counts.after_concatenate([self.size, dataset.size]),
            lambda: common_spec([self.element_spec, dataset.element_spec]),
            slow=self._slow or dataset._slow,
        )

    def enumerate(self, start: Any = 0, name: str | None = None) -> Self:
        return self.zip((self.counter(start), self))

    def batch(
        self,
        batch_size: Any,
        drop_remainder: Any = False,
        num_parallel_calls: Any = None,
        deterministic: bool | None = None,
        name: str | None = None,
    ) -> Self:
        size, whole_only = counts.positive(batch_size, "batch_size"), bool(drop_remainder)
        join = functools.partial(stacked, self.host) if self._columns is None else self._rows
        return self._regrouped(
            lambda: map(join, streams.chunks(self._items(), size, whole_only)),
            counts.after_batch(self.size, size, whole_only),
            lambda shape: [size if whole_only else None] + shape,
        )

    def padded_batch(
        self,
        batch_size: Any,
        padded_shapes: Any = None,
        padding_values: Any = None,
        drop_remainder: Any = False,
        name: str | None = None,
    ) -> Self:
        size, whole_only = counts.positive(batch_size, "batch_size"), bool(drop_remainder)

        def items() -> Iterator[Any]:
            for chunk in streams.chunks(self, size, whole_only):
                yield padded(self.host, chunk, padded_shapes, padding_values)

        def describe(spec: TensorSpec, shape: Any) -> TensorSpec:
            sizes = spec.shape if shape is None else padded_sizes(shape)
            return TensorSpec([size if whole_only else None] + sizes, spec.dtype)

        return type(self)(
            items,
            counts.after_batch(self.size, size, whole_only),
            lambda: each(describe, self.element_spec, spread(self.element_spec, padded_shapes)),
        )

    def unbatch(self, name: str | None = None) -> Self:
        def items() -> Iterator[Any]:
            for element in self:
                yield from unstacked(self.host, element)

        return self._regrouped(items, INFINITE if self.size == INFINITE else UNKNOWN, lambda shape: shape[1:])

    def rebatch(self, batch_size: Any, drop_remainder: Any = False, name: str | None = None) -> Self:
        sizes = [
            counts.positive(size, "batch_size")
            for size in np.ravel(self.host.array(self.host.tensor(batch_size)))
        ]
        rows = self.unbatch()

        def items() -> Iterator[Any]:
            source = iter(rows)
            for size in itertools.cycle(sizes):
                if (chunk := next(streams.chunks(source, size, bool(drop_remainder)), None)) is None:
                    return
                yield stacked(self.host, chunk)

        static = sizes[0] if drop_remainder and len(set(sizes)) == 1 else None
        return self._regrouped(items, rows.size, lambda shape: [static] + shape[1:])

    def window(
        self,
        size: Any,
        shift: Any = None,
        stride: Any = 1,
        drop_remainder: Any = False,
        name: str | None = None,
    ) -> Self:
        size, stride = counts.positive(size, "size"), counts.positive(stride, "stride")
        shift, whole_only = size if shift is None else counts.positive(shift, "shift"), bool(drop_remainder)

        def part(*values: Any) -> Pipeline:
            return self._holding(values, lambda: TensorSpec(values[0].shape, values[0].dtype))

        return type(self)(
            lambda: (each(part, *held) for held in streams.windows(self, size, shift, stride, whole_only)),
            counts.after_window(self.size, (size - 1) * stride + 1, shift, whole_only),
            lambda: each(DatasetSpec, self.element_spec),
            slow=self._slow,
        )

    def map(
        self,
        map_func: TensorFunction,
        num_parallel_calls: Any = None,
        deterministic: bool | None = None,
        synchronous: bool | None = None,
        use_unbounded_threadpool: bool = False,
        name: str | None = None,
    ) -> Self:
        func = frozen(map_func)

        def mapped(element: Any) -> Any:
            return as_result(self.host, call(func, element))

        def lenient(report: Callable[[Exception], None]) -> Iterator[Any]:
            for element in self._lenient(report):
                yield from streams.despite_errors(map(mapped, [element]), report)

        dataset = type(self)(
            lambda: map(mapped, self), self.size, lambda: result_spec(self.host, self, mapped)
        )
        dataset._lenient = lenient
        return dataset

    def filter(self, predicate: TensorFunction, name: str | None = None) -> Self:
        test = functools.partial(call, frozen(predicate))
        dataset = type(self)(lambda: filter(test, self), UNKNOWN, self._describe)
        dataset._lenient = lambda report: filter(test, self._lenient(report))
        return dataset

    def take_while(self, predicate: TensorFunction, name: str | None = None) -> Self:
        test = functools.partial(call, frozen(predicate))
        return type(self)(lambda: itertools.takewhile(test, self), UNKNOWN, self._describe)

    def flat_map(self, map_func: TensorFunction, name: str | None = None) -> Self:
        return self.interleave(map_func, 1)

    def interleave(
        self,
        map_func: TensorFunction,
        cycle_length: Any = None,
        block_length: Any = None,
        num_parallel_calls: Any = None,
        deterministic: bool | None = None,
        name: str | None = None,
    ) -> Self:
        automatic = cycle_length is None or int(cycle_length) == AUTOTUNE
        cycle = (
            default_cycle_length(num_parallel_calls)
            if automatic
            else counts.positive(cycle_length, "cycle_length")
        )
        block = 1 if block_length is None else counts.positive(block_length, "block_length")
        func = frozen(map_func)

        def opened(element: Any) -> Pipeline:
            if not isinstance(dataset := call(func, element), Pipeline):
                raise TypeError(f"`map_func` must return a dataset, not {type(dataset).__name__}")
            return dataset

        dataset = type(self)(
            lambda: streams.interleaved((iter(opened(element)) for element in self), cycle, block),
            UNKNOWN,
            lambda: result_spec(self.host, self, opened).element_spec,
        )
        dataset._lenient = lambda report: streams.interleaved(
            (opened(element)._lenient(report) for element in self._lenient(report)), cycle, block
        )
        return dataset

    def scan(self, initial_state: Any, scan_func: TensorFunction, name: str | None = None) -> Self:
        start, func = as_element(self.host, initial_state), frozen(scan_func)

        def items() -> Iterator[Any]:
            state = start
            for element in self:
                state, output = as_result(self.host, func(state, element))
                yield output

        def first_output(element: Any) -> Any:
            return as_result(self.host, func(start, element))[1]

        return type(self)(items, self.size, lambda: result_spec(self.host, self, first_output))

    def reduce(self, initial_state: Any, reduce_func: TensorFunction, name: str | None = None) -> Tensors:
        state = as_element(self.host, initial_state)
        for element in self:
            state = as_result(self.host, reduce_func(state, element))
        return state

    def unique(self, name: str | None = None) -> Self:
        def items() -> Iterator[Any]:
            seen = set()
            for element in self:
                if (key := repr(self.host.array(element).tolist())) not in seen:
                    seen.add(key)
                    yield element

        return type(self)(items, UNKNOWN, self._describe)

    def ignore_errors(self, log_warning: bool = False, name: str | None = None) -> Self:
        """Drop what the maps and readers just before it fail on. An error from further back is raised."""

        def report(error: Exception) -> None:
            if isinstance(error, (NotImplementedError, NameError, AttributeError, TypeError, ImportError)):
                raise error  # a fault of the program, not of the data
            if log_warning:
                warnings.warn(f"skipped an element: {error}", stacklevel=2)

        def describe() -> Any:
            with contextlib.suppress(OpError):
                return self.element_spec
            return common_spec([spec_of(element) for element in peek(dataset, 8)])

        dataset = type(self)(lambda: self._lenient(report), UNKNOWN, describe)
        return dataset

    def group_by_window(
        self,
        key_func: TensorFunction,
        reduce_func: Callable[[Tensors, Self], Any],
        window_size: Any = None,
        window_size_func: TensorFunction | None = None,
        name: str | None = None,
    ) -> Self:
        if (window_size is None) == (window_size_func is None):
            raise ValueError("give either `window_size` or `window_size_func`")
        key_of, join = frozen(key_func), frozen(reduce_func)
        size_of = frozen(window_size_func) if window_size_func else lambda key: window_size

        def items() -> Iterator[Any]:
            groups = streams.grouped(
                self, lambda x: int(call(key_of, x)), lambda key: int(size_of(self._long(key)))
            )
            for key, group in groups:
                yield from join(self._long(key), self._holding(group, self._describe))

        return type(self)(items, UNKNOWN, lambda: join(self._long(0), self).element_spec)

    def bucket_by_sequence_length(
        self,
        element_length_func: TensorFunction,
        bucket_boundaries: Sequence[int],
        bucket_batch_sizes: Sequence[int],
        padded_shapes: Any = None,
        padding_values: Any = None,
        pad_to_bucket_boundary: bool = False,
        no_padding: bool = False,
        drop_remainder: bool = False,
        name: str | None = None,
    ) -> Self:
        if len(bucket_batch_sizes) != len(bucket_boundaries) + 1:
            raise ValueError("there must be one more batch size than boundaries")
        boundaries, sizes, length_of = (
            list(bucket_boundaries),
            list(bucket_batch_sizes),
            frozen(element_length_func),
        )

        def batched(key: Any, group: Self) -> Self:
            bucket, shapes = int(key), padded_shapes
            if no_padding:
                return group.batch(sizes[bucket], drop_remainder)
            if pad_to_bucket_boundary:
                if bucket == len(boundaries):
                    raise InvalidArgumentError(
                        f"an element is not shorter than the last boundary, {boundaries[-1]}"
                    )
                shapes = each(
                    lambda _, shape: [
                        boundaries[bucket] - 1 if n is None else n for n in padded_sizes(shape)
                    ],
                    self.element_spec,
                    self.output_shapes if shapes is None else shapes,
                )
            return group.padded_batch(sizes[bucket], shapes, padding_values, drop_remainder)

        buckets = self.group_by_window(
            lambda *parts: bisect.bisect_right(boundaries, int(length_of(*parts))),
            batched,
            window_size_func=lambda key: sizes[int(key)],
        )
        return type(self)(buckets._items, UNKNOWN, self.padded_batch(1, padded_shapes)._describe)

    def assert_cardinality(self, expected: Any) -> Self:
        size = int(expected)

        def items() -> Iterator[Any]:
            count = 0
            for count, item in enumerate(self._items(), 1):
                if 0 <= size < count:
                    break
                yield item
            if count != size:
                raise FailedPreconditionError(
                    f"expected {size} elements, but there are {'more' if count > size >= 0 else count}"
                )

        return self._selected(items, size)


def default_cycle_length(num_parallel_calls: Any) -> int:
    """TensorFlow's choice, which depends on the number of processors."""
    processors = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if num_parallel_calls is None:
        return processors
    return (
        max(2 * processors // 3, 1)
        if int(num_parallel_calls) == AUTOTUNE
        else min(int(num_parallel_calls), processors)
    )
