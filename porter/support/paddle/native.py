"""Paddle under the names that the shared code uses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
import paddle

from ..plain.orders import SPELLINGS


class _Namespace(ModuleType):
    """A module of Paddle's. While a higher derivative may be taken, its ops are forms that have one."""

    def __init__(self, module: ModuleType) -> None:
        super().__init__(module.__name__)
        self._module = module
        self._held: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._module, name)
        self._held[name] = _Namespace(member) if isinstance(member, ModuleType) else member
        self._offer(name, SPELLINGS[-1] if SPELLINGS else {})
        return vars(self)[name]

    def _offer(self, name: str, forms: Mapping[int, Callable[..., Any]]) -> None:
        member = self._held[name]
        vars(self)[name] = forms.get(id(member), member)

    def _respell(self, forms: Mapping[int, Callable[..., Any]]) -> None:
        for name, member in list(self._held.items()):
            self._offer(name, forms)
            if isinstance(member, _Namespace):
                member._respell(forms)


xp: Any = _Namespace(paddle)
nn = paddle.nn
F: Any = xp.nn.functional
TARGET = "paddle"

Tensor: TypeAlias = paddle.Tensor
Variable: TypeAlias = paddle.nn.Parameter
DType: TypeAlias = paddle.dtype
BaseModule: TypeAlias = paddle.nn.Layer


def respell(forms: Mapping[int, Callable[..., Any]]) -> None:
    """Make `xp` and `F` hand out these forms, which are listed by the id of the op that each stands for."""
    xp._respell(forms)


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
