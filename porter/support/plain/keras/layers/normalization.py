"""Normalization layers."""

from __future__ import annotations

from typing import Any

from ... import dialect
from ...replicas import replica_count
from ..settings import is_keras3
from .base import Spec, axis_list, broadcast_shape


class AffineSpec(Spec):
    """A normalization that is followed by a learned scale and shift."""

    def __init__(
        self,
        axis: Any = -1,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.axis, self.epsilon, self.center, self.scale = axis, epsilon, center, scale
        self._describe("gamma", gamma_initializer, gamma_regularizer, gamma_constraint)
        self._describe("beta", beta_initializer, beta_regularizer, beta_constraint)
        self.supports_masking = True

    def build(self, input_shape: Any) -> None:
        self._axes = tuple(axis_list(self.axis, len(input_shape)))
        self._broadcast = tuple(broadcast_shape(input_shape, list(self._axes)))
        shape = self._weight_shape(input_shape)
        self.gamma = self._weight("gamma", shape) if self.scale else None
        self.beta = self._weight("beta", shape) if self.center else None

    def _weight_shape(self, input_shape: Any) -> tuple[int, ...]:
        return tuple(input_shape[axis] for axis in self._axes)


class LayerNormalizationSpec(AffineSpec):
    def __init__(
        self,
        axis: Any = -1,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        rms_scaling: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            axis,
            epsilon,
            center and not rms_scaling,
            scale or rms_scaling,
            beta_initializer,
            gamma_initializer,
            beta_regularizer,
            gamma_regularizer,
            beta_constraint,
            gamma_constraint,
            **kwargs,
        )
        self.rms_scaling = rms_scaling


class GroupNormalizationSpec(AffineSpec):
    def __init__(
        self,
        groups: int = 32,
        axis: int = -1,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            axis,
            epsilon,
            center,
            scale,
            beta_initializer,
            gamma_initializer,
            beta_regularizer,
            gamma_regularizer,
            beta_constraint,
            gamma_constraint,
            **kwargs,
        )
        self.groups = groups

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        channels = input_shape[self.axis]
        self.groups = channels if self.groups == -1 else self.groups
        if channels % self.groups:
            raise ValueError(f"layer {self.name} cannot split {channels} channels into {self.groups} groups")
        if self.axis != -1 and not (self.axis > 0):
            raise NotImplementedError(
                f"GroupNormalization(axis={self.axis}) is not ported: use -1 or a positive axis"
            )

    def _grouping(self, shape: Any) -> tuple[list[int], list[int]]:
        """The shape with the channels split into groups, and its axes within one group of one sample."""
        axis = self._axes[0]
        grouped = [*shape[:axis], self.groups, shape[axis] // self.groups, *shape[axis + 1 :]]
        return grouped, [other for other in range(1, len(grouped)) if other != axis]


class BatchNormalizationSpec(AffineSpec):
    def __init__(
        self,
        axis: Any = -1,
        momentum: float = 0.99,
        epsilon: float = 0.001,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        moving_mean_initializer: Any = "zeros",
        moving_variance_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        *,
        synchronized: bool = False,
        fused: bool | None = None,
        renorm: bool = False,
        renorm_clipping: Any = None,
        renorm_momentum: float = 0.99,
        virtual_batch_size: None = None,
        adjustment: None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            axis,
            epsilon,
            center,
            scale,
            beta_initializer,
            gamma_initializer,
            beta_regularizer,
            gamma_regularizer,
            beta_constraint,
            gamma_constraint,
            **kwargs,
        )
        self._refuse(renorm=renorm, virtual_batch_size=virtual_batch_size, adjustment=adjustment)
        self._refuse(synchronized=synchronized and replica_count() > 1)
        self.momentum, self.synchronized, self.fused = momentum, synchronized, fused
        self._describe("moving_mean", moving_mean_initializer)
        self._describe("moving_variance", moving_variance_initializer)

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        shape = self._weight_shape(input_shape)
        self.moving_mean = self._weight("moving_mean", shape, trainable=False)
        self.moving_variance = self._weight("moving_variance", shape, trainable=False)
        rank = len(input_shape)
        self._check_rank(input_shape, rank)
        self._reduced_axes = tuple(axis for axis in range(rank) if axis not in self._axes)
        # Keras 2 has a fused kernel for images and volumes. It keeps the unbiased variance, ignores
        # masks, and has a least epsilon.
        written = self.axis[0] if isinstance(self.axis, (list, tuple)) else self.axis
        self.fused = (
            not (is_keras3() or self.fused is False or self.synchronized or self.compute_dtype == "float64")
            and rank in (4, 5)
            and written in (1, 3, 4, -1, -3, -4)
            and self._axes in ((1,), (rank - 1,))
        )
        self._epsilon = max(self.epsilon, 1.001e-5) if self.fused else self.epsilon

    def _weight_shape(self, input_shape: Any) -> tuple[int, ...]:
        return self._broadcast if len(self._axes) > 1 else super()._weight_shape(input_shape)

    def _uses_batch(self, training: Any) -> bool:
        """Under TensorFlow 1 a frozen layer still normalizes by the batch."""
        return bool(training) and (self.trainable or dialect.TENSORFLOW < (2,))


class RMSNormalizationSpec(Spec):
    def __init__(self, axis: Any = -1, epsilon: float = 1e-6, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis, self.epsilon = axis, epsilon

    def build(self, input_shape: Any) -> None:
        self._axes = tuple(axis_list(self.axis, len(input_shape)))
        self.scale = self.add_weight(
            name="scale", shape=[input_shape[axis] for axis in self._axes], initializer="ones"
        )
