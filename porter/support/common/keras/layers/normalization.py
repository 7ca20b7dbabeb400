"""Normalization layers."""

from __future__ import annotations

import math
from typing import Any

from ....plain.keras.layers.normalization import (
    BatchNormalizationSpec,
    GroupNormalizationSpec,
    LayerNormalizationSpec,
    RMSNormalizationSpec,
)
from ....plain.keras.layers.wrappers import SpectralNormalizationSpec
from ....plain.keras.settings import epsilon, is_keras3
from ....plain.orders import SPELLINGS
from ...autograd import with_backward
from ...elementwise import fill_where
from ...kinds import IntsLike
from ...native import TARGET, F, Tensor, convert, overwrite, xp
from ...normalization import kernels_serve, moments, normalized_by_batch, weighted_moments
from ...reductions import l2_normalize
from .base import BuiltinLayer


def _wide(x: Tensor) -> Tensor:
    """Statistics are never taken in half precision."""
    return x if x.dtype == xp.float64 else convert(x, xp.float32)


def _scaled(x: Tensor, gamma: Tensor | None, beta: Tensor | None, shape: Any) -> Tensor:
    x = x if gamma is None else x * gamma.reshape(shape)
    return x if beta is None else x + beta.reshape(shape)


def _kernel_serves(gamma: Tensor | None, beta: Tensor | None) -> bool:
    """Paddle's kernel loses one weight's gradient if the other has none."""
    return kernels_serve() and (
        TARGET == "torch" or all(weight is not None and weight.requires_grad for weight in (gamma, beta))
    )


def _standardized_as_fused(x: Tensor, axes: list[int], epsilon: float) -> Tensor:
    """Normalize with the higher derivatives of TensorFlow's fused op: those of its gradient rule."""
    kept = x.clone()

    def backward(upstream: Tensor) -> list[Tensor]:
        mean = kept.mean(axes, keepdim=True)
        variance = ((kept - mean.detach()) ** 2).mean(axes, keepdim=True)
        inverse, offset = (variance + epsilon) ** -0.5, kept - mean
        along = (upstream * offset).mean(axes, keepdim=True) * inverse * inverse
        return [(upstream - upstream.mean(axes, keepdim=True) - offset * along) * inverse]

    mean, variance = moments(x.detach(), axes, keepdims=True)
    return with_backward([(x.detach() - mean) * xp.rsqrt(variance + epsilon)], [x], backward)[0]


class BatchNormalization(BatchNormalizationSpec, BuiltinLayer):
    def forward(self, inputs: Tensor, training: bool | None = None, mask: Tensor | None = None) -> Tensor:
        x, mask = _wide(inputs), None if self.fused else mask
        if not self._uses_batch(training):
            return self._normalized(x, self.moving_mean.clone(), self.moving_variance)
        count = math.prod(x.shape[axis] for axis in self._reduced_axes)
        if mask is None and len(self._axes) == 1 and kernels_serve():
            y, mean, variance = normalized_by_batch(x, self.gamma, self.beta, list(self._axes), self._epsilon)
        else:
            mean, variance = self._moments(x, mask)
            y = self._normalized(x, mean, variance)
            if self.fused and SPELLINGS and x.requires_grad:
                standard = _standardized_as_fused(x, list(self._reduced_axes), self._epsilon)
                y = _scaled(standard, self.gamma, self.beta, list(self._broadcast))
        if self.trainable:
            correction = count / max(count - 1, 1) if self.fused else 1
            with xp.no_grad():
                for moving, new in ((self.moving_mean, mean), (self.moving_variance, variance * correction)):
                    overwrite(moving, moving + (new.reshape(moving.shape) - moving) * (1 - self.momentum))
        return y

    def _moments(self, x: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        if mask is None:
            return moments(x, self._reduced_axes)
        axes, weights = list(self._reduced_axes), convert(mask, x.dtype).unsqueeze(-1).expand(list(x.shape))
        share = weights / (weights.sum(axes, keepdim=True) + epsilon())
        mean = (share * x).sum(axes, keepdim=True)
        return mean, (share * (x - mean) ** 2).sum(axes, keepdim=True)

    def _normalized(self, x: Tensor, mean: Tensor, variance: Tensor) -> Tensor:
        shape = list(self._broadcast)
        factor = _scaled(xp.rsqrt(variance + self._epsilon).reshape(shape), self.gamma, None, shape)
        return x * factor + _scaled(-mean.reshape(shape) * factor, None, self.beta, shape)


class LayerNormalization(LayerNormalizationSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        x = _wide(inputs)
        trailing = self._axes == tuple(range(x.ndim - len(self._axes), x.ndim))
        if (
            trailing
            and not self.rms_scaling
            and _kernel_serves(self.gamma, self.beta)
            and (TARGET == "torch" or len(self._axes) == 1)
        ):
            sizes = list(x.shape[self._axes[0] :])
            if TARGET == "torch":
                return F.layer_norm(x, sizes, self.gamma, self.beta, self.epsilon)
            # Paddle's kernel leaves the scale out of x's gradient, unless the scale's is asked for too.
            return F.layer_norm(x, sizes, None, None, self.epsilon) * self.gamma + self.beta
        is_fused = trailing and not is_keras3() and self.epsilon >= 1.001e-5 and x.dtype != xp.float64
        if is_fused and SPELLINGS and x.requires_grad:
            standard = _standardized_as_fused(x, list(self._axes), self.epsilon)
            return _scaled(standard, self.gamma, self.beta, list(self._broadcast))
        mean, variance = moments(x, self._axes, keepdims=True)
        standard = (x if self.rms_scaling else x - mean) * xp.rsqrt(variance + self.epsilon)
        return _scaled(standard, self.gamma, self.beta, list(self._broadcast))


class GroupNormalization(GroupNormalizationSpec, BuiltinLayer):
    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        grouped, within = self._grouping(inputs.shape)
        x = _wide(inputs).reshape(grouped)
        if mask is None or is_keras3():
            mean, variance = moments(x, within, keepdims=True)
        else:
            weights = convert(mask, x.dtype).expand(list(inputs.shape)).reshape(grouped)
            mean, variance = weighted_moments(x, within, weights, True)
        standard = ((x - mean) * xp.rsqrt(variance + self.epsilon)).reshape(inputs.shape)
        return _scaled(standard, self.gamma, self.beta, list(self._broadcast))


class RMSNormalization(RMSNormalizationSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        x = _wide(inputs)
        return x * xp.rsqrt((x * x).mean(list(self._axes), keepdim=True) + self.epsilon) * self.scale


class UnitNormalization(BuiltinLayer):
    supports_masking = True

    def __init__(self, axis: IntsLike = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis = axis

    def forward(self, inputs: Tensor) -> Tensor:
        return l2_normalize(self._floating(inputs), self.axis, 1e-24 if is_keras3() else 1e-12)


class SpectralNormalization(SpectralNormalizationSpec, BuiltinLayer):
    def forward(self, inputs: Tensor, training: bool | None = False) -> Tensor:
        if training:
            with xp.no_grad():
                self._normalize_kernel()
        return self.layer(inputs)

    def _normalize_kernel(self) -> None:
        matrix, u = self.kernel.reshape([-1, self.kernel.shape[-1]]), self.vector_u
        for _ in range(self.power_iterations):
            v = l2_normalize(u @ matrix.T)
            u = l2_normalize(v @ matrix)
        sigma = (v @ matrix * u).sum()
        overwrite(self.kernel, self.kernel / fill_where(sigma == 0, 1, sigma))
        overwrite(self.vector_u, xp.where(sigma == 0, self.vector_u, u))
