"""TensorFlow 1's datasets."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...plain.graph.iterators import GraphDataset, late_dataset
from .. import data


class DatasetV1(GraphDataset, data.Dataset):  # type: ignore[misc]
    host = replace(data.Dataset.host, thread_context=None)  # on another thread, ops would build nodes


def TFRecordDatasetV1(*args: Any, **kwargs: Any) -> DatasetV1:
    return late_dataset(DatasetV1, data.TFRecordDataset, args, kwargs)


def TextLineDatasetV1(*args: Any, **kwargs: Any) -> DatasetV1:
    return late_dataset(DatasetV1, data.TextLineDataset, args, kwargs)


def FixedLengthRecordDatasetV1(*args: Any, **kwargs: Any) -> DatasetV1:
    return late_dataset(DatasetV1, data.FixedLengthRecordDataset, args, kwargs)
