"""Paddle under the names that the shared code uses."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
import paddle

xp = paddle
nn = paddle.nn
F = paddle.nn.functional
TARGET = "paddle"

Tensor: TypeAlias = paddle.Tensor
Variable: TypeAlias = paddle.nn.Parameter
DType: TypeAlias = paddle.dtype
BaseModule: TypeAlias = paddle.nn.Layer


def is_variable(value: Any) -> bool:
    return isinstance(value, paddle.nn.Parameter)


def from_array(array: np.ndarray) -> Tensor:
    """Copy an array to the default device."""
    if array.dtype == np.uint16:
        raise TypeError("Paddle has no uint16, and would read it as bfloat16: use int32")
    return paddle.to_tensor(np.asarray(array, order="C"))


def to_array(value: Tensor) -> np.ndarray:
    """Copy a tensor to the host."""
    if value.dtype == paddle.bfloat16:
        value = value.astype("float32")
    return value.numpy()


def dtype_name(dtype: DType) -> str:
    return str(dtype).removeprefix("paddle.")


def convert(value: Tensor, dtype: DType) -> Tensor:
    return value if value.dtype == dtype else value.astype(dtype)


def overwrite(variable: Tensor, value: Tensor) -> None:
    """Change a variable in place, so that it stays a leaf."""
    with paddle.no_grad():
        paddle.assign(value.detach().contiguous(), variable)
    # Unlike the in-place ops, assign does not tell a pending gradient that its input is gone.
    variable._bump_inplace_version()
