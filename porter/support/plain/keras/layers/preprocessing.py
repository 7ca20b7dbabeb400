"""Layers that prepare numbers. What `adapt` learns is worked out on the host."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...iterables import Elements
from ..settings import is_keras3
from .base import Spec, axis_list, broadcast_shape, one_of


class AdaptiveSpec(Spec):
    def _as_array(self, data: Any) -> np.ndarray:
        if isinstance(data, (list, tuple)):
            return np.array([self._as_array(item) for item in data])
        return np.asarray(self._host.numpy(data) if isinstance(data, self._host.tensor_type) else data)

    def _batches(self, data: Any, batch_size: int | None, steps: int | None) -> Iterator[np.ndarray]:
        if isinstance(data, Elements) or not (hasattr(data, "shape") or isinstance(data, (list, tuple))):
            for batch in itertools.islice(data, steps):
                yield self._as_array(batch[0] if isinstance(batch, tuple) else batch)
            return
        whole = np.atleast_1d(self._as_array(data))
        size = len(whole) if is_keras3() else batch_size or 32
        yield from (whole[start : start + size] for start in range(0, len(whole), size)[:steps])


class NormalizationSpec(AdaptiveSpec):
    def __init__(
        self, axis: Any = -1, mean: Any = None, variance: Any = None, invert: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if (mean is None) != (variance is None):
            raise ValueError("give Normalization both a mean and a variance, or neither")
        self.axis = () if axis is None else (axis,) if isinstance(axis, int) else tuple(axis)
        self.input_mean, self.input_variance, self.invert = mean, variance, invert
        self.supports_masking = is_keras3()

    def build(self, input_shape: Any) -> None:
        self._axes = tuple(axis_list(self.axis, len(input_shape)))
        self._broadcast = tuple(broadcast_shape(input_shape, list(self._axes)))
        shape = [input_shape[axis] for axis in self._axes]
        if self.input_mean is None:
            self.adapt_mean = self.add_weight(name="mean", shape=shape, initializer="zeros", trainable=False)
            self.adapt_variance = self.add_weight(
                name="variance", shape=shape, initializer="ones", trainable=False
            )
            self.count = self.add_weight(name="count", shape=(), dtype="int64", trainable=False)
        else:
            given = (self._as_array(x) * np.ones(shape) for x in (self.input_mean, self.input_variance))
            self.adapt_mean, self.adapt_variance = (self._host.tensor(x, self.dtype) for x in given)

    def adapt(self, data: Any, batch_size: int | None = None, steps: int | None = None) -> None:
        if self.input_mean is not None:
            raise ValueError(f"layer {self.name} was given its mean and variance, so it cannot adapt")
        batches = self._batches(data, batch_size, steps)
        if is_keras3() and isinstance(data, Elements):
            batches = (batch[None] if batch.ndim == 1 else batch for batch in batches)
        count, mean, squares = 0, np.zeros(()), np.zeros(())
        for batch in batches:
            if not self.built:
                self.build((None, *batch.shape[1:]) if batch.ndim > 1 or not self.axis else batch.shape)
            others = tuple(axis for axis in range(batch.ndim) if axis not in self._axes)
            own_mean = batch.astype(np.float64).mean(others)
            size = batch.size // own_mean.size
            count, shift = count + size, own_mean - mean
            mean = mean + shift * size / count
            squares = squares + size * (batch.astype(np.float64).var(others) + shift * (own_mean - mean))
        if not count:
            raise ValueError(f"layer {self.name} cannot adapt to no data")
        self._host.assign(self.adapt_mean, mean)
        self._host.assign(self.adapt_variance, squares / count)
        self._host.assign(self.count, 0 if is_keras3() else count)


class EncodingSpec(AdaptiveSpec):
    """A layer whose indices may leave as they are, or as one_hot, multi_hot, count or tf_idf vectors."""

    def _set_output(self, output_mode: str, sparse: bool, *allowed: str) -> None:
        self._refuse(sparse=sparse)
        output_mode = {"binary": "multi_hot", "tf-idf": "tf_idf"}.get(output_mode, output_mode)
        self.output_mode: str = one_of("output_mode", output_mode, "one_hot", "multi_hot", "count", *allowed)

    def _bag_shape(self, shape: Any) -> list[int]:
        """Reshaped to this, the indices of one output vector lie along the last axis."""
        shape = list(shape) or [1]
        if self.output_mode == "one_hot" and (shape[-1] != 1 or (is_keras3() and len(shape) == 1)):
            return [*shape, 1]
        if len(shape) > 2 and self.output_mode != "one_hot":
            raise NotImplementedError(
                f"output_mode={self.output_mode!r} is ported for inputs of one or two axes"
            )
        return shape


class CategoryEncodingSpec(EncodingSpec):
    def __init__(
        self,
        num_tokens: int | None = None,
        output_mode: str = "multi_hot",
        sparse: bool = False,
        max_tokens: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_output(output_mode, sparse)
        if not (num_tokens := num_tokens or max_tokens):
            raise ValueError("CategoryEncoding needs num_tokens")
        self.num_tokens: int = num_tokens


class DiscretizationSpec(EncodingSpec):
    def __init__(
        self,
        bin_boundaries: Any = None,
        num_bins: int | None = None,
        epsilon: float = 0.01,
        output_mode: str = "int",
        sparse: bool = False,
        **kwargs: Any,
    ) -> None:
        self._index_dtype = (
            kwargs.pop("dtype") if "int" in str(kwargs.get("dtype")) and output_mode == "int" else None
        )
        super().__init__(**kwargs)
        self._set_output(output_mode, sparse, "int")
        if bin_boundaries is None and num_bins is None:
            raise ValueError("Discretization needs bin_boundaries, or num_bins and a call of adapt")
        self.bin_boundaries = None if bin_boundaries is None else self._as_array(bin_boundaries).tolist()
        self.num_bins, self.epsilon = num_bins, epsilon
        self._index_dtype = "int32" if is_keras3() else self._index_dtype or "int64"

    def adapt(self, data: Any, batch_size: int | None = None, steps: int | None = None) -> None:
        """Find the boundaries from Keras's sketch of the quantiles, which depends on the batches."""
        if self.num_bins is None:
            raise ValueError(f"layer {self.name} was given its boundaries, so it cannot adapt")
        sketch = np.zeros((2, 0), np.float32)
        for batch in self._batches(data, batch_size, steps):
            values = np.sort(batch.astype(np.float32), axis=None)
            if is_keras3():
                weight = max(values.size / (1 / self.epsilon), 1)
                picked = values[int(weight - 1) :: int(weight)]
            else:
                start = int(np.float32(values.size) / np.float32(1 / self.epsilon))
                weight = max(start, 1)
                picked = values[start::weight]
            both = np.hstack([np.stack([picked, np.full_like(picked, weight)]), sketch])
            sketch = _thinned(
                both[:, np.argsort(both[0], kind=None if is_keras3() else "stable")], self.epsilon
            )
        self.bin_boundaries = _thinned(sketch, 1 / self.num_bins)[0, :-1].tolist()

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"bin_boundaries": self.bin_boundaries}

    def _boundaries(self) -> list[float]:
        if self.bin_boundaries is None:
            raise ValueError(f"layer {self.name} has no boundaries yet: call adapt")
        return self.bin_boundaries


def _thinned(sketch: np.ndarray, share: float) -> np.ndarray:
    """Reduce sorted (values, weights) to one value for each `share` of the total weight."""
    if sketch.shape[1] * share < 1:
        return sketch
    running = sketch[1].cumsum()
    values, totals = (
        np.interp(np.arange(0, 1, share) + share, running / running[-1], row) for row in (sketch[0], running)
    )
    return np.stack([values, np.diff(totals, prepend=0)]).astype(np.float32)
