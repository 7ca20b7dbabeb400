"""The target's side of Keras's bookkeeping."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from ...plain.keras.calls import map_leaves, mask_of, set_mask
from ..dtypes import as_dtype, is_floating, name_of_dtype
from ..kinds import Tensors
from ..native import TARGET, BaseModule, Tensor, Variable, convert, is_variable, xp
from ..tensors import numpy, tensor
from ..variables import assign, is_trainable, name_of, variable
from .constraints import get_constraint
from .initializers import get_initializer
from .regularizers import get_regularizer


class TargetHost:
    tensor_type = xp.Tensor
    package = __name__.rpartition(".")[0]
    forward_name = "forward"

    is_variable = staticmethod(is_variable)
    tensor = staticmethod(tensor)
    numpy = staticmethod(numpy)
    dtype = staticmethod(functools.cache(as_dtype))
    dtype_name = staticmethod(name_of_dtype)
    assign = staticmethod(assign)
    name_of = staticmethod(name_of)
    is_trainable = staticmethod(is_trainable)
    regularizer = staticmethod(get_regularizer)

    def is_module(self, value: Any) -> bool:
        return isinstance(value, BaseModule)  # type: ignore[misc]

    def zeros(self, shape: Sequence[int], dtype: str) -> Tensor:
        if dtype == "string":
            return tensor(np.full(shape, b"", object))
        return xp.zeros(list(shape), dtype=as_dtype(dtype))

    def new_weight(
        self, shape: Sequence[int], dtype: str, initializer: Any, trainable: bool, constraint: Any
    ) -> Variable:
        value = get_initializer(initializer)(tuple(shape), dtype=as_dtype(dtype))
        return variable(value, trainable, dtype=dtype, constraint=get_constraint(constraint))

    def rename(self, variable: Variable, name: str) -> None:
        variable.tf_name = name

    def set_trainable(self, variable: Variable, trainable: bool) -> None:
        variable.tf_trainable = trainable

    def freeze(self, variable: Variable, frozen: bool) -> None:
        variable.requires_grad = not frozen and is_floating(variable.dtype)

    def mean_metric(self, name: str) -> Any:
        from ..metrics.base import Mean

        return Mean(name=name)

    def per_sample(self, penalty: Tensor, output: Tensor) -> Tensor:
        return penalty / output.shape[0] if output.ndim else penalty

    def no_gradient(self) -> AbstractContextManager[Any]:
        return xp.no_grad()

    def run_mixed(self, dtype: str, mixed: bool, function: Callable[[], Tensors]) -> Tensors:
        """Run a layer under the target's autocast, or with it switched off, and round its results."""
        half = dtype if mixed else "bfloat16"
        if TARGET == "torch":
            scope = xp.autocast(xp.get_default_device().type, as_dtype(half), enabled=mixed)
        else:
            scope = xp.amp.auto_cast(mixed, dtype=half)
        with scope:
            outputs = function()
        return map_leaves(functools.partial(_rounded, dtype), outputs) if mixed else outputs


def _rounded(dtype: str, value: Any) -> Any:
    if not isinstance(value, xp.Tensor) or not is_floating(value.dtype):
        return value
    rounded = convert(value, as_dtype(dtype))
    set_mask(rounded, mask_of(value))
    return rounded
