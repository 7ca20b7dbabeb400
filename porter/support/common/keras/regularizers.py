"""Penalties on weights and activations."""

from __future__ import annotations

from typing import Any

from ...plain import dialect
from ...plain.keras.identifiers import Configured, resolve
from ..kinds import TensorLike
from ..native import Tensor, xp
from ..tensors import tensor


class Regularizer(Configured):
    def __call__(self, x: Tensor) -> Tensor:
        return tensor(0.0)


class L1L2(Regularizer):
    def __init__(self, l1: float | None = 0.0, l2: float | None = 0.0) -> None:
        self.l1, self.l2 = float(l1 or 0.0), float(l2 or 0.0)

    def __call__(self, x: TensorLike) -> Tensor:
        x = tensor(x)
        penalty = self.l1 * x.abs().sum() if self.l1 else xp.zeros([], dtype=x.dtype)
        return penalty + self.l2 * (x * x).sum() if self.l2 else penalty


class L1(Regularizer):
    def __init__(self, l1: float | None = 0.01, *, l: float | None = None) -> None:  # noqa: E741
        self.l1 = float(next(factor for factor in (l, l1, 0.01) if factor is not None))

    def __call__(self, x: TensorLike) -> Tensor:
        return self.l1 * tensor(x).abs().sum()


class L2(Regularizer):
    def __init__(self, l2: float | None = 0.01, *, l: float | None = None) -> None:  # noqa: E741
        self.l2 = float(next(factor for factor in (l, l2, 0.01) if factor is not None))

    def __call__(self, x: TensorLike) -> Tensor:
        x = tensor(x)
        return self.l2 * (x * x).sum()


def l1_l2(l1: float | None = None, l2: float | None = None) -> L1L2:
    """A factor that is left out is 0.01 in Keras 2, and 0 in Keras 3."""
    default = 0.0 if dialect.KERAS >= (3,) else 0.01
    return L1L2(default if l1 is None else l1, default if l2 is None else l2)


class OrthogonalRegularizer(Regularizer):
    def __init__(self, factor: float = 0.01, mode: str = "rows") -> None:
        if mode not in ("rows", "columns"):
            raise ValueError(f"mode must be rows or columns, not {mode!r}")
        self.factor, self.mode = float(factor), mode

    def __call__(self, x: TensorLike) -> Tensor:
        x = tensor(x)
        if x.ndim != 2:
            raise ValueError(f"OrthogonalRegularizer needs a matrix, not shape {tuple(x.shape)}")
        x = x if self.mode == "rows" else x.T
        x = x * xp.rsqrt((x * x).sum(1, keepdim=True).clamp(min=1e-14 if dialect.KERAS >= (3,) else 1e-12))
        size = x.shape[0]
        cosines = (x @ x.T) * (1 - xp.eye(size, dtype=x.dtype))
        return self.factor * cosines.abs().sum() / (size * (size - 1))


_REGULARIZERS = {"l1": L1, "l2": L2, "l1l2": L1L2, "orthogonalregularizer": OrthogonalRegularizer}


def get_regularizer(identifier: Any) -> Regularizer:
    return deserialize_regularizer(identifier)


def deserialize_regularizer(config: Any, custom_objects: dict[str, Any] | None = None) -> Regularizer:
    return l1_l2() if config == "l1_l2" else resolve(config, _REGULARIZERS, "regularizer", custom_objects)
