"""Layers that combine several tensors, and the functions that stand for them."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

from ....plain.keras.calls import mask_of
from ....plain.keras.host import Node
from ....plain.keras.settings import is_keras3
from ...elementwise import fill_where, maximum, minimum
from ...kinds import IntsLike, Tensors
from ...layout import in_memory_order
from ...native import Tensor, xp
from ...reductions import l2_normalize
from .base import BuiltinLayer, along_front


class Merge(BuiltinLayer):
    _combine: Callable[[Tensor, Tensor], Tensor]

    def forward(self, inputs: list[Tensor]) -> Tensor:
        return functools.reduce(self._combine, self._aligned(inputs))

    def _aligned(self, inputs: list[Tensor]) -> list[Tensor]:
        """Missing axes go in after the batch, where broadcasting would put them before it."""
        if not isinstance(inputs, (list, tuple)):
            raise ValueError(f"layer {self.name} takes a list of tensors")
        rank = max(x.ndim for x in inputs)
        return [
            x.reshape([x.shape[0], *[1] * (rank - x.ndim), *x.shape[1:]]) if 0 < x.ndim < rank else x
            for x in inputs
        ]

    def compute_mask(self, inputs: list[Tensor], mask: Tensors = None) -> Tensor | None:
        """Keras 2 keeps a step that no input masks, and Keras 3 one that some input does not."""
        masks = [each for each in mask or () if each is not None]
        if not masks or (is_keras3() and len(masks) < len(inputs)):
            return None
        return functools.reduce(operator.or_ if is_keras3() else operator.and_, masks)


class Add(Merge):
    _combine = staticmethod(lambda x, y: in_memory_order(operator.add, x, y))


class Subtract(Merge):
    def forward(self, inputs: list[Tensor]) -> Tensor:
        first, second = self._aligned(inputs)
        return first - second


class Average(Add):
    def forward(self, inputs: list[Tensor]) -> Tensor:
        return super().forward(inputs) / len(inputs)


class _SkippingMerge(Merge):
    """Keras 3 leaves a masked value out, and the other inputs decide."""

    def forward(self, inputs: list[Tensor]) -> Tensor:
        if not is_keras3():
            return super().forward(inputs)
        first, *others = self._aligned(inputs)
        result, present = first, mask_of(first)
        for x in others:
            mask = mask_of(x)
            merged = self._combine(result, x)
            merged = merged if present is None else xp.where(present.unsqueeze(-1), merged, x)
            result = merged if mask is None else xp.where(mask.unsqueeze(-1), merged, result)
            present = None if present is None or mask is None else present | mask
        return self._where_all_masked(result, present)

    def _where_all_masked(self, result: Tensor, present: Tensor | None) -> Tensor:
        return result


class Multiply(_SkippingMerge):
    _combine = staticmethod(operator.mul)

    def _where_all_masked(self, result: Tensor, present: Tensor | None) -> Tensor:
        return result if present is None else fill_where(~present.unsqueeze(-1), 0, result)


class Maximum(_SkippingMerge):
    _combine = staticmethod(maximum)


class Minimum(_SkippingMerge):
    _combine = staticmethod(minimum)


class Concatenate(BuiltinLayer):
    def __init__(self, axis: int = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis = axis

    def forward(self, inputs: list[Tensor]) -> Tensor:
        return xp.cat(
            [self._floating(x) for x in inputs] if len({x.dtype for x in inputs}) > 1 else list(inputs),
            self.axis,
        )

    def compute_mask(self, inputs: list[Tensor], mask: Tensors = None) -> Tensor | None:
        if all(each is None for each in mask or ()):
            return None
        masks = [
            xp.ones(list(x.shape), dtype=xp.bool)
            if each is None
            else along_front(each, x).expand(list(x.shape))
            for x, each in zip(inputs, mask)
        ]
        joined = xp.cat(masks, self.axis)
        return joined.any(-1) if is_keras3() else joined.all(-1)


class Dot(BuiltinLayer):
    def __init__(self, axes: IntsLike, normalize: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axes, self.normalize = axes, normalize

    def forward(self, inputs: list[Tensor]) -> Tensor:
        axes = [self.axes] * 2 if isinstance(self.axes, int) else self.axes
        x, y = (xp.moveaxis(operand, axis, -1) for operand, axis in zip(inputs, axes, strict=True))
        if self.normalize:
            x, y = (l2_normalize(operand, -1, 1e-14 if is_keras3() else 1e-12) for operand in (x, y))
        rows, columns = (
            each.reshape([each.shape[0], math.prod(each.shape[1:-1]), each.shape[-1]]) for each in (x, y)
        )
        return (rows @ columns.permute(0, 2, 1)).reshape(
            [x.shape[0], *([*x.shape[1:-1], *y.shape[1:-1]] or [1])]
        )


def merge_add(inputs: Tensors, name: str | None = None, **kwargs: Any) -> Tensor | Node:
    return Add(name=name, **kwargs)(inputs)


def merge_subtract(inputs: Tensors, name: str | None = None, **kwargs: Any) -> Tensor | Node:
    return Subtract(name=name, **kwargs)(inputs)


def merge_multiply(inputs: Tensors, name: str | None = None, **kwargs: Any) -> Tensor | Node:
    return Multiply(name=name, **kwargs)(inputs)


def merge_average(inputs: Tensors, name: str | None = None, **kwargs: Any) -> Tensor | Node:
    return Average(name=name, **kwargs)(inputs)


def merge_maximum(inputs: Tensors, name: str | None = None, **kwargs: Any) -> Tensor | Node:
    return Maximum(name=name, **kwargs)(inputs)


def merge_minimum(inputs: Tensors, name: str | None = None, **kwargs: Any) -> Tensor | Node:
    return Minimum(name=name, **kwargs)(inputs)


def merge_concatenate(
    inputs: Tensors, axis: int = -1, name: str | None = None, **kwargs: Any
) -> Tensor | Node:
    return Concatenate(axis, name=name, **kwargs)(inputs)


def merge_dot(
    inputs: Tensors, axes: IntsLike = -1, normalize: bool = False, name: str | None = None, **kwargs: Any
) -> Tensor | Node:
    return Dot(axes, normalize, name=name, **kwargs)(inputs)
