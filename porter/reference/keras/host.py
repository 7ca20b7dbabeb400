"""The reference's side of Keras's bookkeeping."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from ..core import Tensor, Variable, array, as_dtype, is_tensor, paused, tensor
from ..core import primitives as P
from ..core.tensor import Valued
from .constraints import get_constraint
from .initializers import get_initializer
from .regularizers import get_regularizer


class ReferenceHost:
    tensor_type = Valued
    package = __name__.rpartition(".")[0]
    forward_name = "call"

    dtype = staticmethod(as_dtype)
    regularizer = staticmethod(get_regularizer)

    def is_variable(self, value: Any) -> bool:
        return isinstance(value, Variable)

    def is_module(self, value: Any) -> bool:
        return hasattr(type(value), "trainable_variables")

    def tensor(self, value: Any, dtype: str | None = None) -> Tensor:
        return P.cast(value, dtype) if dtype and is_tensor(value) else tensor(value, dtype)

    def zeros(self, shape: Sequence[int], dtype: str) -> Tensor:
        return Tensor(np.full(shape, b"" if dtype == "string" else 0, as_dtype(dtype).numpy))

    def numpy(self, value: Any) -> Any:
        return array(value).copy()[()]

    def dtype_name(self, dtype: Any) -> str:
        return as_dtype(dtype).name

    def assign(self, variable: Variable, value: Any) -> None:
        variable.store(np.asarray(value).astype(variable.dtype.numpy))

    def new_weight(
        self, shape: Sequence[int], dtype: str, initializer: Any, trainable: bool, constraint: Any
    ) -> Variable:
        value = self.tensor(get_initializer(initializer)(tuple(shape), dtype=as_dtype(dtype)), dtype)
        return Variable.create(value, trainable, constraint=get_constraint(constraint))

    def rename(self, variable: Variable, name: str) -> None:
        variable.name = name

    def name_of(self, variable: Variable) -> str:
        return variable.name

    def is_trainable(self, variable: Variable) -> bool:
        return variable.trainable

    def set_trainable(self, variable: Variable, trainable: bool) -> None:
        variable.trainable = trainable

    def freeze(self, variable: Variable, frozen: bool) -> None:
        """A tape watches by `trainable` alone."""

    def mean_metric(self, name: str) -> Any:
        from ..training.metrics.base import Mean

        return Mean(name=name)

    def per_sample(self, penalty: Tensor, output: Tensor) -> Tensor:
        return tensor(penalty) / float(output.shape[0]) if output.ndim else penalty

    def no_gradient(self) -> AbstractContextManager[Any]:
        return paused()

    def run_mixed(self, dtype: str, mixed: bool, function: Callable[[], Any]) -> Any:
        raise NotImplementedError("the reference has no mixed precision: compare under the float32 policy")
