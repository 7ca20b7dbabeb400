"""Penalties on weights and activations."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain import dialect
from porter.support.plain.keras.identifiers import Configured, resolve

from ..core import Tensor, tensor
from ..core import primitives as P
from ..ops.reductions import l2_normalize
from ..registry import api


@api("tf.keras.regularizers.Regularizer")
class Regularizer(Configured):
    def __call__(self, x: Tensor) -> Tensor:
        return tensor(0.0)


@api("tf.keras.regularizers.L1L2")
class L1L2(Regularizer):
    def __init__(self, l1: float | None = 0.0, l2: float | None = 0.0) -> None:
        self.l1, self.l2 = float(l1 or 0.0), float(l2 or 0.0)

    def __call__(self, x: Any) -> Tensor:
        return L1(self.l1)(x) + L2(self.l2)(x)


@api("tf.keras.regularizers.L1")
class L1(Regularizer):
    def __init__(self, l1: float | None = 0.01, *, l: float | None = None) -> None:  # noqa: E741
        self.l1 = float(next(factor for factor in (l, l1, 0.01) if factor is not None))

    def __call__(self, x: Any) -> Tensor:
        return P.reduce_sum(P.absolute(x)) * self.l1


@api("tf.keras.regularizers.L2")
class L2(Regularizer):
    def __init__(self, l2: float | None = 0.01, *, l: float | None = None) -> None:  # noqa: E741
        self.l2 = float(next(factor for factor in (l, l2, 0.01) if factor is not None))

    def __call__(self, x: Any) -> Tensor:
        return P.reduce_sum(P.multiply(x, x)) * self.l2


@api("tf.keras.regularizers.l1_l2", defer=False)
def l1_l2(l1: float | None = None, l2: float | None = None) -> L1L2:
    """A factor that is left out is 0.01 in Keras 2, and 0 in Keras 3."""
    default = 0.0 if dialect.KERAS >= (3,) else 0.01
    return L1L2(default if l1 is None else l1, default if l2 is None else l2)


@api("tf.keras.regularizers.OrthogonalRegularizer")
class OrthogonalRegularizer(Regularizer):
    def __init__(self, factor: float = 0.01, mode: str = "rows") -> None:
        if mode not in ("rows", "columns"):
            raise ValueError(f"mode must be rows or columns, not {mode!r}")
        self.factor, self.mode = float(factor), mode

    def __call__(self, x: Any) -> Tensor:
        vectors = tensor(x) if self.mode == "rows" else P.transpose(x)
        vectors = l2_normalize(vectors, 1, 1e-14 if dialect.KERAS >= (3,) else 1e-12)
        pairs = P.index(P.matmul(vectors, P.transpose(vectors)), np.triu_indices(len(vectors), 1))
        return P.reduce_mean(P.absolute(pairs)) * self.factor


_REGULARIZERS = {"l1": L1, "l2": L2, "l1l2": L1L2, "orthogonalregularizer": OrthogonalRegularizer}


@api("tf.keras.regularizers.get", defer=False)
def get_regularizer(identifier: Any) -> Regularizer:
    return deserialize_regularizer(identifier)


@api("tf.keras.regularizers.deserialize", defer=False)
def deserialize_regularizer(config: Any, custom_objects: dict[str, Any] | None = None) -> Regularizer:
    return l1_l2() if config == "l1_l2" else resolve(config, _REGULARIZERS, "regularizer", custom_objects)
