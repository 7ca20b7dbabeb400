"""The older spellings of transformations, as functions for `Dataset.apply`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from .dataset import BaseDataset
from .host import Tensor, TensorFunction, Tensors

Transformation: TypeAlias = Callable[[Any], Any]


def cardinality(dataset: BaseDataset) -> Tensor:
    return dataset.cardinality()


def get_single_element(dataset: BaseDataset) -> Tensors:
    return dataset.get_single_element()


def get_structure(dataset_or_iterator: Any) -> Any:
    return dataset_or_iterator.element_spec


def assert_cardinality(expected_cardinality: Any) -> Transformation:
    return lambda dataset: dataset.assert_cardinality(expected_cardinality)


def map_and_batch(
    map_func: TensorFunction,
    batch_size: Any,
    num_parallel_batches: Any = None,
    drop_remainder: Any = False,
    num_parallel_calls: Any = None,
) -> Transformation:
    return lambda dataset: dataset.map(map_func).batch(batch_size, drop_remainder)


def batch_and_drop_remainder(batch_size: Any) -> Transformation:
    return lambda dataset: dataset.batch(batch_size, True)


def padded_batch_and_drop_remainder(
    batch_size: Any, padded_shapes: Any, padding_values: Any = None
) -> Transformation:
    return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, True)


def shuffle_and_repeat(buffer_size: Any, count: Any = None, seed: Any = None) -> Transformation:
    return lambda dataset: dataset.shuffle(buffer_size, seed).repeat(count)


def parallel_interleave(
    map_func: TensorFunction,
    cycle_length: Any,
    block_length: Any = 1,
    sloppy: Any = False,
    buffer_output_elements: Any = None,
    prefetch_input_elements: Any = None,
) -> Transformation:
    return lambda dataset: dataset.interleave(map_func, cycle_length, block_length)


def prefetch_to_device(device: Any, buffer_size: Any = None) -> Transformation:
    """Elements are always made on the port's device."""
    return lambda dataset: dataset.prefetch(buffer_size)


def ignore_errors(log_warning: bool = False) -> Transformation:
    return lambda dataset: dataset.ignore_errors(log_warning)


def unbatch() -> Transformation:
    return lambda dataset: dataset.unbatch()


def unique_elements() -> Transformation:
    return lambda dataset: dataset.unique()


def enumerate_dataset(start: Any = 0) -> Transformation:
    return lambda dataset: dataset.enumerate(start)


def take_while(predicate: TensorFunction) -> Transformation:
    return lambda dataset: dataset.take_while(predicate)


def scan_dataset(initial_state: Any, scan_func: TensorFunction) -> Transformation:
    return lambda dataset: dataset.scan(initial_state, scan_func)


def group_by_window(
    key_func: TensorFunction,
    reduce_func: Callable[[Tensors, BaseDataset], Any],
    window_size: Any = None,
    window_size_func: TensorFunction | None = None,
) -> Transformation:
    return lambda dataset: dataset.group_by_window(key_func, reduce_func, window_size, window_size_func)


def bucket_by_sequence_length(
    element_length_func: TensorFunction,
    bucket_boundaries: Sequence[int],
    bucket_batch_sizes: Sequence[int],
    padded_shapes: Any = None,
    padding_values: Any = None,
    pad_to_bucket_boundary: bool = False,
    no_padding: bool = False,
    drop_remainder: bool = False,
) -> Transformation:
    buckets = (element_length_func, bucket_boundaries, bucket_batch_sizes)
    padding = (padded_shapes, padding_values, pad_to_bucket_boundary, no_padding)
    return lambda dataset: dataset.bucket_by_sequence_length(*buckets, *padding, drop_remainder)
