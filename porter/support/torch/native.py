"""PyTorch under the names that the shared code uses."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
import torch

xp = torch
nn = torch.nn
F = torch.nn.functional
TARGET = "torch"

Tensor: TypeAlias = torch.Tensor
Variable: TypeAlias = torch.nn.Parameter
DType: TypeAlias = torch.dtype
BaseModule: TypeAlias = torch.nn.Module


def respell(forms: Any) -> None:
    """PyTorch's ops have their higher derivatives."""


def is_variable(value: Any) -> bool:
    return isinstance(value, torch.nn.Parameter)


def from_array(array: np.ndarray) -> Tensor:
    """Copy an array to the default device."""
    return torch.as_tensor(np.array(array, order="C"))


def to_array(value: Tensor) -> np.ndarray:
    """Copy a tensor to the host."""
    if value.dtype == torch.bfloat16:
        value = value.float()
    return value.numpy(force=True).copy()


def dtype_name(dtype: DType) -> str:
    return str(dtype).removeprefix("torch.")


def convert(value: Tensor, dtype: DType) -> Tensor:
    return value if value.dtype == dtype else value.to(dtype)


def overwrite(variable: Tensor, value: Tensor) -> None:
    """Change a variable in place, so that it stays a leaf."""
    with torch.no_grad():
        variable.copy_(value)
