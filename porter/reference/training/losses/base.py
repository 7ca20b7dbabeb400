"""Loss objects, and how Keras lines up the ranks of labels, predictions and weights."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain import nest
from porter.support.plain.keras.identifiers import serialize_object
from porter.support.plain.keras.settings import is_keras3
from porter.support.plain.training.loss import LossLogic, LossWrapperLogic, Reduction

from ...core import Tensor, as_dtype, is_tensor, tensor
from ...core import primitives as P
from ...registry import api

api("tf.keras.losses.Reduction")(Reduction)
api("tf.keras.losses.serialize")(serialize_object)


def cast(value: Any, dtype: Any) -> Tensor:
    """A tensor of the right dtype stays itself, and so keeps its mask and its logits."""
    if not any(map(is_tensor, nest.flatten(value))):
        return Tensor(np.asarray(value).astype(as_dtype(dtype).numpy))
    value = tensor(value)
    return value if value.dtype == as_dtype(dtype) else P.cast(value, dtype)


def same_rank(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    pair = [a, b]
    longer = int(b.ndim > a.ndim)
    if abs(a.ndim - b.ndim) == 1 and pair[longer].array.shape[-1] == 1:
        if is_keras3() and pair[longer].ndim == 2:
            pair[1 - longer] = P.expand_dims(pair[1 - longer], -1)
        else:
            pair[longer] = pair[longer][..., 0]
    return pair[0], pair[1]


def beside_weights(values: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    if is_keras3():
        return same_rank(values, weights)
    if weights.ndim == values.ndim + 1:
        return values, P.reshape(weights, weights.array.shape[:-1])
    return values, P.expand_dims(weights, -1) if 0 < weights.ndim == values.ndim - 1 else weights


def times_mask(weights: Tensor | None, mask: Tensor) -> Tensor:
    return mask if weights is None else P.multiply(*beside_weights(mask, weights))


@api("tf.keras.losses.Loss")
class Loss(LossLogic):
    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Tensor:
        mask = getattr(y_pred, "_keras_mask", None)
        if is_keras3():
            y_true, y_pred = self._cast_all(y_true), self._cast_all(y_pred)
        losses = self.call(y_true, y_pred)
        if (own := getattr(losses, "_keras_mask", None)) is not None:
            mask = own if mask is None else mask & own
        losses = cast(losses, self.dtype) if is_keras3() else tensor(losses)
        dtype = losses.dtype if losses.dtype.is_floating else "float32"
        weights = None if sample_weight is None else cast(sample_weight, dtype)
        if mask is not None:
            mask = cast(mask, dtype)
            if self.reduction in ("auto", "mean", "sum_over_batch_size") and (
                mask.array.any() or not is_keras3()
            ):
                mask = mask * (mask.array.size / P.reduce_sum(mask))
            weights = times_mask(weights, mask)
        return cast(self._reduce(cast(losses, dtype), weights), losses.dtype)

    def _cast_all(self, value: Any) -> Any:
        several = nest.is_nested(value) and all(getattr(item, "ndim", 0) for item in nest.flatten(value))
        return (
            nest.map_structure(lambda item: cast(item, self.dtype), value)
            if several
            else cast(value, self.dtype)
        )

    def _reduce(self, losses: Tensor, weights: Tensor | None) -> Tensor:
        if weights is not None:
            losses = P.multiply(*beside_weights(losses, weights))
        if self.reduction in ("none", None) or losses.ndim == 0:
            return losses
        total, count = P.reduce_sum(losses), 1 if self.reduction == "sum" else losses.array.size
        if self.reduction == "mean_with_sample_weight" and weights is not None:
            count = weights.array.sum().item()
        return total / count if count else total * 0


class LossFunctionWrapper(LossWrapperLogic, Loss):
    def call(self, y_true: Any, y_pred: Any) -> Tensor:
        if is_tensor(y_true) and is_tensor(y_pred):
            y_true, y_pred = same_rank(tensor(y_true), tensor(y_pred))
        return self.fn(y_true, y_pred, **self._fn_kwargs)
