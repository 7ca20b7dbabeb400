"""Layers that combine several tensors, and the functions that stand for them."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from porter.support.plain.keras.calls import mask_of
from porter.support.plain.keras.settings import is_keras3

from ...core import Tensor, array
from ...core import primitives as P
from ...ops.products import einsum
from ...ops.reductions import l2_normalize
from ...registry import api
from .base import BuiltinLayer, flags, move_axis


class Merge(BuiltinLayer):
    _combine: Any

    def call(self, inputs: Any) -> Tensor:
        if not isinstance(inputs, (list, tuple)):
            raise ValueError(f"layer {self.name} takes a list of tensors")
        aligned = []
        for x in inputs:
            while 0 < x.ndim < max(other.ndim for other in inputs):
                x = P.expand_dims(x, 1)
            aligned.append(x)
        return self._merge(aligned)

    def _merge(self, inputs: list[Any]) -> Tensor:
        return functools.reduce(self._combine, inputs)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Tensor | None:
        masks = [array(each) for each in mask or () if each is not None]
        if is_keras3():
            return Tensor(functools.reduce(np.logical_or, masks)) if len(masks) == len(inputs) else None
        return Tensor(np.all(masks, 0)) if masks else None


@api("tf.keras.layers.Add")
class Add(Merge):
    _combine = staticmethod(P.add)


@api("tf.keras.layers.Subtract")
class Subtract(Merge):
    def _merge(self, inputs: list[Any]) -> Tensor:
        return P.subtract(*inputs)


@api("tf.keras.layers.Average")
class Average(Add):
    def _merge(self, inputs: list[Any]) -> Tensor:
        return super()._merge(inputs) / len(inputs)


def _present(x: Any) -> np.ndarray:
    """Keras 3 leaves a masked value out of a product, a maximum or a minimum."""
    return array(mask_of(x))[..., None] if is_keras3() and mask_of(x) is not None else np.array(True)


@api("tf.keras.layers.Multiply")
class Multiply(Merge):
    def _merge(self, inputs: list[Any]) -> Tensor:
        product = functools.reduce(P.multiply, [P.where(_present(x), x, 1) for x in inputs])
        return P.where(functools.reduce(np.logical_or, map(_present, inputs)), product, 0)


class _Extreme(Merge):
    def _merge(self, inputs: list[Any]) -> Tensor:
        result, seen = inputs[0], _present(inputs[0])
        for x in inputs[1:]:
            result = P.where(_present(x), P.where(seen, self._combine(result, x), x), result)
            seen = seen | _present(x)
        return result


@api("tf.keras.layers.Maximum")
class Maximum(_Extreme):
    _combine = staticmethod(P.maximum)


@api("tf.keras.layers.Minimum")
class Minimum(_Extreme):
    _combine = staticmethod(P.minimum)


@api("tf.keras.layers.Concatenate")
class Concatenate(BuiltinLayer):
    def __init__(self, axis: int = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis = axis

    def call(self, inputs: Any) -> Tensor:
        mixed = any(x.dtype != inputs[0].dtype for x in inputs)
        return P.concat([self._floating(x) if mixed else x for x in inputs], self.axis)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Tensor | None:
        if all(each is None for each in mask or ()):
            return None
        parts = [
            np.full(x.shape, True if each is None else flags(each, x.ndim)) for x, each in zip(inputs, mask)
        ]
        return Tensor((np.any if is_keras3() else np.all)(np.concatenate(parts, self.axis), -1))


@api("tf.keras.layers.Dot")
class Dot(BuiltinLayer):
    def __init__(self, axes: Any, normalize: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axes, self.normalize = axes, normalize

    def call(self, inputs: Any) -> Tensor:
        x, y = (
            move_axis(operand, int(axis), 1) for operand, axis in zip(inputs, np.broadcast_to(self.axes, 2))
        )
        if self.normalize:
            x, y = (l2_normalize(operand, 1, 1e-14 if is_keras3() else 1e-12) for operand in (x, y))
        left, right = "cdefg"[: x.ndim - 2], "hijkl"[: y.ndim - 2]
        product = einsum(f"ab{left},ab{right}->a{left}{right}", x, y)
        return product if product.ndim > 1 else P.expand_dims(product, 1)


@api("tf.keras.layers.add", defer=False)
def merge_add(inputs: Any, name: str | None = None, **kwargs: Any) -> Any:
    return Add(name=name, **kwargs)(inputs)


@api("tf.keras.layers.subtract", defer=False)
def merge_subtract(inputs: Any, name: str | None = None, **kwargs: Any) -> Any:
    return Subtract(name=name, **kwargs)(inputs)


@api("tf.keras.layers.multiply", defer=False)
def merge_multiply(inputs: Any, name: str | None = None, **kwargs: Any) -> Any:
    return Multiply(name=name, **kwargs)(inputs)


@api("tf.keras.layers.average", defer=False)
def merge_average(inputs: Any, name: str | None = None, **kwargs: Any) -> Any:
    return Average(name=name, **kwargs)(inputs)


@api("tf.keras.layers.maximum", defer=False)
def merge_maximum(inputs: Any, name: str | None = None, **kwargs: Any) -> Any:
    return Maximum(name=name, **kwargs)(inputs)


@api("tf.keras.layers.minimum", defer=False)
def merge_minimum(inputs: Any, name: str | None = None, **kwargs: Any) -> Any:
    return Minimum(name=name, **kwargs)(inputs)


@api("tf.keras.layers.concatenate", defer=False)
def merge_concatenate(inputs: Any, axis: int = -1, name: str | None = None, **kwargs: Any) -> Any:
    return Concatenate(axis, name=name, **kwargs)(inputs)


@api("tf.keras.layers.dot", defer=False)
def merge_dot(
    inputs: Any, axes: Any = -1, normalize: bool = False, name: str | None = None, **kwargs: Any
) -> Any:
    return Dot(axes, normalize, name=name, **kwargs)(inputs)
