"""The target's side of every built-in layer."""

from __future__ import annotations

from typing import Any

from ...native import TARGET, F, Tensor, convert
from ..activations import get_activation
from ..constraints import get_constraint
from ..initializers import get_initializer
from ..layer import Layer
from ..regularizers import get_regularizer


class BuiltinLayer(Layer):
    _get_initializer = staticmethod(get_initializer)
    _get_regularizer = staticmethod(get_regularizer)
    _get_constraint = staticmethod(get_constraint)
    _get_activation = staticmethod(get_activation)

    def _floating(self, x: Any) -> Tensor:
        """Integers, such as the pixels of an image, in the layer's dtype."""
        if isinstance(x, self._host.tensor_type) and x.is_floating_point():
            return x
        return self._host.tensor(x, self.compute_dtype)


def affine(x: Tensor, kernel: Tensor, bias: Tensor | None = None) -> Tensor:
    """`x @ kernel + bias`, for a kernel in Keras's layout."""
    if TARGET == "torch":
        return F.linear(x, kernel.T, bias)
    y = x @ kernel
    return y if bias is None else y + convert(bias, y.dtype)


def along_front(mask: Tensor, x: Tensor) -> Tensor:
    """Give a mask of the leading axes of `x` the rank of `x`."""
    return mask.reshape([*mask.shape, *[1] * (x.ndim - mask.ndim)])
