"""Prints tensors as TensorFlow does, so that a port's output can be compared with the original's."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..plain.nest import replace_leaves
from ..plain.strings import StringTensor
from .dtypes import name_of_dtype
from .native import is_variable, xp
from .tensors import to_numpy


class _Printed:
    def __init__(self, value: Any) -> None:
        self.array = to_numpy(value)
        self.facts = f"shape={np.shape(self.array)}", f"dtype={name_of_dtype(value.dtype)}"
        self.variable = getattr(value, "tf_name", "Variable:0") if is_variable(value) else None

    def _text(self, exact: bool) -> str:
        scalar = isinstance(self.array, np.generic)
        text = repr(self.array.item() if scalar else self.array) if exact else f"{self.array}"
        return f"\n{text}" if "\n" in text else text

    def __repr__(self) -> str:
        if self.variable:
            return f"<tf.Variable '{self.variable}' {' '.join(self.facts)}, numpy={self._text(True)}>"
        return f"<tf.Tensor: {', '.join(self.facts)}, numpy={self._text(True)}>"

    def __str__(self) -> str:
        if self.variable:
            return repr(self)
        text = str(self.array)
        return f"tf.Tensor({chr(10) if chr(10) in text else ''}{text}, {', '.join(self.facts)})"

    def __format__(self, spec: str) -> str:
        return repr(self) if self.variable and not spec else format(self.array, spec)

    def __float__(self) -> float:
        return float(self.array)

    def __int__(self) -> int:
        return int(self.array)

    def __iter__(self) -> Any:
        return (_Printed(xp.as_tensor(row)) for row in self.array)


def printable(value: Any) -> Any:
    return replace_leaves(lambda x: _Printed(x) if isinstance(x, (xp.Tensor, StringTensor)) else x, value)
