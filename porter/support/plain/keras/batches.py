"""Turns what `fit` accepts into epochs of batches: arrays, datasets, generators and Sequences."""

from __future__ import annotations

import itertools
import math
import random
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from .. import dialect, nest
from ..iterables import INFINITE, Elements
from .host import Tensors, TrainingHost
from .settings import floatx, is_keras3


class PyDataset:
    """Batches by index. Whatever the settings for workers, they are made in the training thread."""

    def __init__(self, workers: int = 1, use_multiprocessing: bool = False, max_queue_size: int = 10) -> None:
        self.workers, self.use_multiprocessing = workers, use_multiprocessing
        self.max_queue_size = max_queue_size

    def __getitem__(self, index: int) -> Any:
        raise NotImplementedError

    @property
    def num_batches(self) -> int | None:
        return len(self) if hasattr(self, "__len__") else None

    def __iter__(self) -> Iterator[Any]:
        count = self.num_batches
        return (self[index] for index in (itertools.count() if count is None else range(count)))

    def on_epoch_begin(self) -> None:
        """Called before each epoch, in Keras 3."""

    def on_epoch_end(self) -> None:
        """Called after each epoch."""


def unpack_x_y_sample_weight(data: Tensors) -> tuple[Tensors, Tensors, Tensors]:
    if not isinstance(data, (list, tuple)):
        return data, None, None
    if not 1 <= len(data) <= 3:
        raise ValueError(f"a batch must be x, (x,), (x, y) or (x, y, sample_weight), not {len(data)} values")
    x, y, sample_weight = (*data, None, None)[:3]
    return x, y, sample_weight


def pack_x_y_sample_weight(x: Tensors, y: Tensors = None, sample_weight: Tensors = None) -> Tensors:
    if y is None and (sample_weight is None or not is_keras3()):
        return (x,) if isinstance(x, (list, tuple)) else x
    return (x, y) if sample_weight is None else (x, y, sample_weight)


def _is_plain_list(value: Any) -> bool:
    while isinstance(value, (list, tuple)) and value:
        value = value[0]
    return isinstance(value, (int, float, str, bytes, np.generic))


def _map_data(function: Callable[[Any], Any], data: Any) -> Any:
    """Map over the arrays of a nest, whose lists become tuples. A list of numbers is an array."""
    if isinstance(data, Mapping):
        return {key: _map_data(function, value) for key, value in data.items()}
    if isinstance(data, (list, tuple)) and not _is_plain_list(data):
        items = [_map_data(function, item) for item in data]
        return type(data)(*items) if hasattr(data, "_fields") else tuple(items)
    return None if data is None else function(data)


def _as_array(host: TrainingHost, value: Any) -> np.ndarray:
    if hasattr(value, "toarray"):
        raise NotImplementedError("sparse matrices are not ported as training data: call .toarray() first")
    if isinstance(value, (host.tensor_type, list, tuple)):
        value = host.numpy(host.tensor(value))
    is_series = hasattr(value, "iloc") and value.ndim == 1
    array = np.asarray(value)
    if array.dtype.kind == "f":
        array = array.astype(floatx(), copy=False)
    return array[:, None] if is_series or (array.ndim == 1 and dialect.KERAS < (2, 7)) else array


def as_batch(host: TrainingHost, parts: Any) -> list[Tensors]:
    """Convert x, y and the weights of one batch."""

    def convert(value: Any) -> Any:
        return value if isinstance(value, host.tensor_type) else host.tensor(_as_array(host, value))

    return [_map_data(convert, part) for part in parts]


def with_class_weights(
    host: TrainingHost, batch: Tensors, class_weight: Mapping[int, float] | None
) -> Tensors:
    if not class_weight:
        return batch
    x, y, given = unpack_x_y_sample_weight(batch)
    if nest.is_nested(y):
        raise ValueError("class_weight needs a model with one output")
    if is_keras3() and given is not None:
        raise ValueError("give either sample_weight or class_weight")
    if not is_keras3() and sorted(class_weight) != list(range(len(class_weight))):
        raise ValueError(f"class_weight must have the keys 0 to {len(class_weight) - 1}")
    labels = np.asarray(host.numpy(y))
    if labels.ndim > 1:
        labels = labels.argmax(-1) if labels.shape[-1] > 1 else labels[..., 0]
    classes, places = np.unique(np.round(labels).astype(int), return_inverse=True)
    by_class = {int(key): weight for key, weight in class_weight.items()}
    table = [by_class.get(label, 1.0) if is_keras3() else by_class[label] for label in classes.tolist()]
    weights = np.asarray(table, floatx())[places].reshape(labels.shape)
    if given is not None:
        given = host.numpy(given)
        weights = weights * given.reshape(given.shape + (1,) * (weights.ndim - given.ndim))
    return x, y, host.tensor(weights, floatx())


def split_off(host: TrainingHost, data: tuple[Any, ...], fraction: float) -> tuple[Any, Any]:
    """Set the last samples aside for validation."""
    if isinstance(data[0], (Elements, PyDataset, Iterator)):
        raise ValueError("validation_split needs arrays: pass validation_data instead")
    arrays = [_map_data(lambda value: _as_array(host, value), part) for part in data]
    count = len(nest.flatten(arrays)[0])
    if (cut := math.floor(count * (1.0 - fraction))) in (0, count):
        raise ValueError(f"validation_split={fraction} leaves one side of {count} samples empty")
    return _map_data(lambda array: array[:cut], arrays), _map_data(lambda array: array[cut:], arrays)


class Batches:
    """One source of data. `steps` is the length of an epoch, if that is known."""

    def __init__(
        self,
        host: TrainingHost,
        data: tuple[Any, Any, Any],
        batch_size: int | None,
        steps: int | None,
        shuffle: bool | str = False,
        class_weight: Mapping[int, float] | None = None,
        epochs: int = 1,
    ) -> None:
        self._passes = epochs  # Keras 2 goes through arrays this often, however long an epoch is
        self._host, self._source, self._shuffle, self._class_weight = host, data[0], shuffle, class_weight
        self._given_steps = None if steps in (None, -1) else int(steps)  # type: ignore[arg-type]
        self._size: int | None = None
        self._iterator: Iterator[Any] | None = None
        self._epoch = self._seen = 0
        self.exhausted = False
        self._arrays: Any = None
        source = data[0]
        if not isinstance(source, (Elements, PyDataset, Iterator)):
            self._take_arrays(data, batch_size)
        elif data[1] is not None or data[2] is not None:
            raise ValueError("a dataset or generator gives the targets and weights itself: leave them out")
        elif isinstance(source, Elements):
            if source.size == INFINITE and steps is None:
                raise ValueError("a dataset that repeats for ever needs the number of steps")
            self._size = source.size if source.size >= 0 else None
        else:
            self._look_ahead(2 if is_keras3() else 1)
        self.steps = self._given_steps or self._size

    def _take_arrays(self, data: tuple[Any, Any, Any], batch_size: int | None) -> None:
        self._arrays = [_map_data(lambda value: _as_array(self._host, value), part) for part in data]
        counts = {len(array) for array in nest.flatten(self._arrays) if array is not None}
        if len(counts) != 1 or 0 in counts:
            raise ValueError(f"all arrays must hold the same number of samples, not {sorted(counts)}")
        self._count = counts.pop()
        by_steps = self._given_steps and math.ceil(self._count / self._given_steps)
        self._batch_size = int(batch_size or by_steps or 32)
        self._size = math.ceil(self._count / self._batch_size)

    def _look_ahead(self, count: int) -> None:
        """Keras reads the first batches early, which shows in a source that draws random numbers."""
        if isinstance(self._source, PyDataset):
            self._size = self._source.num_batches
            for index in range(min(count, self._size or count)):
                self._source[index]
        else:
            self._source = itertools.chain(list(itertools.islice(self._source, count)), self._source)

    def _array_batches(self) -> Iterator[Tensors]:
        host, size = self._host, self._batch_size
        order = (
            np.asarray(host.permutation(self._count)) if self._shuffle not in (False, None, "batch") else None
        )
        for start in range(0, self._count, size):
            rows = slice(start, start + size) if order is None else order[start : start + size]
            if self._shuffle == "batch":
                rows = start + np.asarray(host.permutation(min(size, self._count - start)))
            parts = _map_data(lambda array, rows=rows: host.tensor(array[rows]), self._arrays)  # type: ignore[misc]
            yield pack_x_y_sample_weight(*parts)

    def _pass(self) -> Iterator[Tensors]:
        """Go through the source once."""
        source = self._source
        if self._arrays is not None:
            return self._array_batches()
        if isinstance(source, Elements):
            return iter(source)
        if isinstance(source, PyDataset) and self._size is not None:
            order = list(range(source.num_batches or 0))
            if self._shuffle and is_keras3():
                random.Random(self._epoch).shuffle(order)
            elif self._shuffle:
                order = self._host.permutation(len(order))
            source = map(source.__getitem__, order)
        parts = (as_batch(self._host, unpack_x_y_sample_weight(batch)) for batch in source)
        return (pack_x_y_sample_weight(*batch) for batch in parts)

    def restart(self) -> None:
        """Begin a new `fit` or `evaluate`, at which Keras 3 ends an epoch of the source."""
        self._iterator, self.exhausted = None, False
        if is_keras3():
            self._finish_epoch()

    def _finish_epoch(self) -> None:
        self._epoch += 1
        if isinstance(self._source, PyDataset):
            self._source.on_epoch_end()

    def end_epoch(self) -> None:
        """Keras 2 tells the source last of all, after the callbacks."""
        if not is_keras3():
            self._finish_epoch()

    def epoch(self) -> Iterator[Tensors]:
        if isinstance(self._source, PyDataset) and is_keras3():
            self._source.on_epoch_begin()
        afresh = self._given_steps in (None, self._size) or (
            isinstance(self._source, PyDataset) and not is_keras3()
        )
        if self._arrays is not None and not is_keras3():
            self._iterator = self._iterator or (batch for _ in range(self._passes) for batch in self._pass())
        elif afresh or self._iterator is None or (self._seen == self._size and is_keras3()):
            self._iterator, self._seen = self._pass(), 0
        wanted = self._given_steps or (self._size if self._arrays is not None else None)
        taken = 0
        for batch in itertools.islice(self._iterator, wanted):
            taken, self._seen = taken + 1, self._seen + 1
            yield with_class_weights(self._host, batch, self._class_weight)
        if wanted is None:
            self.steps, self.exhausted = taken, not (taken or is_keras3())
        elif taken < wanted:
            warnings.warn(f"the data ran out after {taken} of an epoch's {wanted} steps", stacklevel=2)
            self._iterator, self.exhausted = None, not is_keras3()
        if is_keras3():
            self._finish_epoch()
