"""What the graph asks of the framework that does its arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..shapes import TensorShape


@dataclass(frozen=True)
class Backend:
    tensor_class: type
    tensor: Callable[[Any, Any], Any]  # (value, dtype or None)
    to_numpy: Callable[[Any], Any]
    as_dtype: Callable[[Any], Any]
    dtype_name: Callable[[Any], str]
    binary: Callable[[Any, str, Any], Any]  # (x, "+", y)
    getitem: Callable[[Any, Any], Any]
    copy: Callable[[Any], Any]  # a copy that gradients flow through
    detach: Callable[[Any], Any]
    watch: Callable[[Any], Any]  # the same value, as one that can be differentiated by
    recording: Callable[[int], AbstractContextManager[Any]]  # for derivatives up to that order
    variable: Callable[[Any, bool, str], Any]  # (value, trainable, name)
    assign: Callable[[Any, Any], Any]
    # Only TensorFlow 1 graphs need the rest.
    package: str = ""  # where the side keeps its TensorFlow 1 modules
    gradient: Any = None  # (ys, xs, seeds, keep the history, differentiable) -> one for each of xs
    default_initializer: Any = None  # (shape, dtype)
    shape_class: Callable[[TensorShape], TensorShape] = lambda shape: shape
    # function -> the same op, in a form whose gradient can be differentiated
    differentiable_form: Any = None
    call_layer: Any = None  # (Keras layer, args, kwargs) -> nodes
    slices: Any = None  # the class of sparse gradients
    draw_seed: Any = None
    trace: Any = None  # (an eager branch or loop, *its arguments) -> nodes

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, (self.tensor_class, np.ndarray))
