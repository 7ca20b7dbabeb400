"""What datasets, parsers and checkpoints need from the framework that they run on."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

Tensor: TypeAlias = Any
Tensors: TypeAlias = Any  # a tensor, or any nest of tensors
TensorFunction: TypeAlias = Callable[..., Any]  # called with tensors, or nests of them


@dataclass(frozen=True)
class Host:
    tensor: Callable[..., Tensor]  # of a value and an optional dtype; a constant, cut from any variable
    array: Callable[[Any], np.ndarray]
    dtype: Callable[[Any], Any]
    stack: Callable[[list[Tensor]], Tensor]
    draw_seeds: Callable[[], list[int]]
    # Gives the context in which another thread acts like this one. None if threads are not to be used.
    thread_context: Callable[[], AbstractContextManager[Any]] | None = None
