"""Layers that move, pad, crop or repeat values."""

from __future__ import annotations

import math
from typing import Any

from ....plain.keras.layers.base import checked_format
from ....plain.keras.layers.spatial import CroppingSpec, UpSamplingSpec, ZeroPaddingSpec
from ....plain.orders import recording_depth
from ...kinds import IntsLike
from ...layout import pad_axes, to_channels_first, to_channels_last
from ...native import TARGET, F, Tensor, convert, xp
from ...resize import resize
from ...tensors import int_list
from .base import BuiltinLayer


class Flatten(BuiltinLayer):
    def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.data_format = checked_format(data_format)

    def forward(self, inputs: Tensor) -> Tensor:
        if self.data_format == "channels_first" and inputs.ndim > 1:
            inputs = to_channels_last(inputs)
        flat = inputs.reshape([inputs.shape[0], math.prod(inputs.shape[1:])])
        # Paddle may give back the same tensor, on which a cross-entropy would still find the logits.
        return flat.clone() if hasattr(flat, "_keras_logits") else flat


class Reshape(BuiltinLayer):
    def __init__(self, target_shape: IntsLike, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_shape = tuple(int_list(target_shape))

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs.reshape([inputs.shape[0], *self.target_shape])


class Permute(BuiltinLayer):
    def __init__(self, dims: IntsLike, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dims = tuple(int_list(dims))

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs.permute(0, *self.dims)


class RepeatVector(BuiltinLayer):
    def __init__(self, n: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.n = int(n)

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs.unsqueeze(1).tile([1, self.n, 1])


class ZeroPadding(ZeroPaddingSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return pad_axes(inputs, list(self._widths))


class Cropping(CroppingSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return inputs[self._kept(inputs.shape)]


class UpSampling(UpSamplingSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        if self.interpolation != "nearest":
            first = self.data_format == "channels_first"
            x = to_channels_last(inputs) if first else inputs
            y = resize(
                x, [size * factor for size, factor in zip(x.shape[1:], self._factors)], self.interpolation
            )
            return convert(to_channels_first(y) if first else y, inputs.dtype)
        if self._kernel_serves(inputs):
            layout = "NCHW" if self.data_format == "channels_first" else "NHWC"
            sizes = [inputs.shape[axis] * factor for axis, factor in zip(self._spatial_axes, self._factors)]
            return F.interpolate(inputs, sizes, data_format=layout)
        # One axis at a time, since Paddle's kernels stop at six axes.
        for axis, factor in zip(self._spatial_axes, self._factors):
            before, after = inputs.shape[: axis + 1], inputs.shape[axis + 1 :]
            copies = inputs.unsqueeze(axis + 1).expand([*before, factor, *after])
            inputs = copies.reshape([*before[:-1], before[-1] * factor, *after])
        return inputs

    def _kernel_serves(self, x: Tensor) -> bool:
        """Paddle's is far faster than its expand. It has no second order, and finds places in floats."""
        return (
            TARGET == "paddle"
            and x.ndim == 4
            and x.dtype == xp.float32
            and 0 not in x.shape
            and all(factor in (1, 2, 4, 8) for factor in self._factors)
            and recording_depth() < 2
        )


class ZeroPadding1D(ZeroPadding):
    rank = 1


class ZeroPadding2D(ZeroPadding):
    rank = 2


class ZeroPadding3D(ZeroPadding):
    rank = 3


class Cropping1D(Cropping):
    rank = 1


class Cropping2D(Cropping):
    rank = 2


class Cropping3D(Cropping):
    rank = 3


class UpSampling1D(UpSampling):
    rank = 1


class UpSampling2D(UpSampling):
    rank = 2


class UpSampling3D(UpSampling):
    rank = 3
