"""Names for the kinds of value that support functions take and return."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

Tensors: TypeAlias = Any  # a tensor, or any nest of tensors
TensorLike: TypeAlias = Any  # a tensor, an array, a number, or lists of them
DTypeLike: TypeAlias = Any  # a dtype of the target or of numpy, or its name
IntsLike: TypeAlias = Any  # an int or a sequence of ints, held in any kind of value
TensorFunction: TypeAlias = Callable[..., Any]  # called with tensors, or nests of them
