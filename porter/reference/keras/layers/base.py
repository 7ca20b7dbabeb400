"""The reference's side of every built-in layer."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core import Tensor, array, tensor
from ...core import primitives as P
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
        x = tensor(x)
        return x if x.dtype.is_floating else P.cast(x, self.compute_dtype)


def biased(x: Tensor, bias: Any, shape: Any = None) -> Tensor:
    return x if bias is None else x + P.reshape(bias, bias.shape if shape is None else shape)


def flags(mask: Any, rank: int) -> np.ndarray:
    """A mask of the leading axes, as booleans of a given rank."""
    values = array(mask).astype(bool)
    return values.reshape(values.shape + (1,) * (rank - values.ndim))


def move_axis(x: Any, source: int, destination: int) -> Tensor:
    order = list(range(x.ndim))
    order.insert(destination % x.ndim, order.pop(source))
    return P.transpose(x, order)


def flip(x: Any, axis: int) -> Tensor:
    return P.index(x, P.along(axis, x.ndim, slice(None, None, -1)))
