"""Loss objects: a loss for each sample, masked, weighted and reduced."""

from __future__ import annotations

import math
from typing import Any

from ...plain import nest
from ...plain.keras.settings import is_keras3
from ...plain.replicas import mean_over_replicas
from ...plain.training.loss import LossLogic, LossWrapperLogic
from ..dtypes import is_floating
from ..kinds import TensorLike
from ..native import Tensor, convert, xp
from ..tensors import tensor
from .weighting import aligned, masked, ratio, with_weights


def _converted(value: Any, dtype: Any) -> Any:
    """Convert a value, or each one in a dict or in a list of tensors."""
    if value is None:
        return None
    if isinstance(value, dict) or (nest.is_nested(value) and value and getattr(value[0], "ndim", 0)):
        return nest.map_structure(lambda item: tensor(item, dtype), value)
    return tensor(value, dtype)


class Loss(LossLogic):
    """Subclasses define `call`, which returns the loss of each sample."""

    def __call__(self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None) -> Tensor:
        given_mask = getattr(y_pred, "_keras_mask", None)
        if is_keras3():
            y_true, y_pred = _converted(y_true, self.dtype), _converted(y_pred, self.dtype)
        elif not isinstance(self, LossWrapperLogic):
            y_true, y_pred = _as_tensors(y_true, y_pred)
        losses = self.call(y_true, y_pred)
        masks = [mask for mask in (given_mask, getattr(losses, "_keras_mask", None)) if mask is not None]
        losses = tensor(losses, self.dtype if is_keras3() else None)
        if is_floating(losses.dtype):
            return self._reduced(losses, sample_weight, masks)
        return convert(self._reduced(convert(losses, xp.float32), sample_weight, masks), losses.dtype)

    def _reduced(self, losses: Tensor, weights: TensorLike, masks: list[Tensor]) -> Tensor:
        weights = None if weights is None else tensor(weights, losses.dtype)
        if masks:
            mask = convert(masks[0] if len(masks) == 1 else masks[0] & masks[1], losses.dtype)
            if self.reduction in ("auto", "mean", "sum_over_batch_size"):
                # The mean is over the entries that the mask keeps.
                mask = (ratio(mask, mask.sum()) if is_keras3() else mask / mask.sum()) * math.prod(mask.shape)
            weights = masked(weights, mask)
        if weights is not None:
            losses, weights = with_weights(losses, weights)
            losses = losses * weights
        if self.reduction in (None, "none") or not losses.ndim:
            return losses
        if self.reduction == "mean_with_sample_weight" and weights is not None:
            return mean_over_replicas(ratio(losses.sum(), weights.sum()))
        if self.reduction == "sum" or 0 in losses.shape:
            return losses.sum()
        return mean_over_replicas(losses.mean())


def _as_tensors(y_true: Any, y_pred: Any) -> tuple[Any, Any]:
    """Keras 2 hands arrays on as they are, and an op gives them the dtype of the tensor beside them."""
    labels, y_pred = _converted(y_true, None), _converted(y_pred, None)
    is_new = labels is not y_true and isinstance(labels, xp.Tensor) and isinstance(y_pred, xp.Tensor)
    return (convert(labels, y_pred.dtype) if is_new and is_floating(labels.dtype) else labels), y_pred


class LossFunctionWrapper(LossWrapperLogic, Loss):
    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        if isinstance(y_true, xp.Tensor) and isinstance(y_pred, xp.Tensor):
            y_true, y_pred = aligned(y_true, y_pred)
        return self.fn(y_true, y_pred, **self._fn_kwargs)
