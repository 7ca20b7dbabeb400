"""tf.data."""

from __future__ import annotations

from typing import Any

from porter.support.plain import iterables
from porter.support.plain.data import csv_files, file_sources, functional, iterators, options, specs
from porter.support.plain.data.dataset import AUTOTUNE, BaseDataset

from ..registry import api
from .host import HOST, given


@api("tf.data.Dataset")
class Dataset(BaseDataset):
    host = HOST


api("tf.data.AUTOTUNE")(AUTOTUNE)
api("tf.data.INFINITE_CARDINALITY")(iterables.INFINITE)
api("tf.data.UNKNOWN_CARDINALITY")(iterables.UNKNOWN)
api("tf.data.Iterator")(iterators.DatasetIterator)
api("tf.data.NumpyIterator")(iterators.NumpyIterator)
api("tf.data.DatasetSpec")(specs.DatasetSpec)
api("tf.data.Options")(options.Options)
api("tf.data.experimental.AutoShardPolicy")(options.AutoShardPolicy)
api("tf.data.TFRecordDataset", defer=False)(given(Dataset, file_sources.tfrecord_dataset))
api("tf.data.TextLineDataset", defer=False)(given(Dataset, file_sources.text_line_dataset))
api("tf.data.FixedLengthRecordDataset", defer=False)(given(Dataset, file_sources.fixed_length_dataset))
api("tf.data.experimental.CsvDataset", defer=False)(given(Dataset, csv_files.csv_dataset))
api("tf.data.experimental.make_csv_dataset", defer=False)(given(Dataset, csv_files.make_csv_dataset))
api("tf.data.experimental.Counter")(Dataset.counter)
api("tf.data.experimental.RandomDataset")(Dataset.random)
api("tf.data.experimental.sample_from_datasets")(Dataset.sample_from_datasets)
api("tf.data.experimental.unique", defer=False)(functional.unique_elements)
api("tf.data.experimental.scan", defer=False)(functional.scan_dataset)
api("tf.contrib.data.batch_and_drop_remainder", defer=False)(functional.batch_and_drop_remainder)
api("tf.contrib.data.padded_batch_and_drop_remainder", defer=False)(
    functional.padded_batch_and_drop_remainder
)

for function in (
    functional.assert_cardinality,
    functional.bucket_by_sequence_length,
    functional.cardinality,
    functional.enumerate_dataset,
    functional.get_single_element,
    functional.get_structure,
    functional.group_by_window,
    functional.ignore_errors,
    functional.map_and_batch,
    functional.parallel_interleave,
    functional.prefetch_to_device,
    functional.shuffle_and_repeat,
    functional.take_while,
    functional.unbatch,
):
    api(f"tf.data.experimental.{function.__name__}", defer=False)(function)


@api("tf.data.experimental.choose_from_datasets", defer=False)
def choose_from_datasets(
    datasets: Any, choice_dataset: Dataset, stop_on_empty_dataset: bool = False
) -> Dataset:
    return choice_dataset.choose_from_datasets(datasets, choice_dataset, stop_on_empty_dataset)
