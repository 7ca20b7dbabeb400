"""tf.function. The body runs eagerly at each call; what crosses its border becomes tensors."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain import nest
from porter.support.plain.shapes import TensorSpec

from .core import Variable, tensor
from .registry import api


def _argument(value: Any) -> Any:
    return tensor(value) if isinstance(value, (np.ndarray, np.generic)) else value


def _result(value: Any) -> Any:
    plain = isinstance(value, (Variable, int, float, complex, str, bytes, np.ndarray, np.generic))
    return tensor(value) if plain else value


def _by_spec(value: Any, spec: Any) -> Any:
    if isinstance(spec, TensorSpec):
        return tensor(value, spec.dtype)
    if isinstance(spec, dict):
        return {key: _by_spec(value[key], spec[key]) for key in value}
    return type(value)(map(_by_spec, value, spec)) if isinstance(spec, (list, tuple)) else value


class Function:
    def __init__(self, python_function: Callable[..., Any], input_signature: Any) -> None:
        functools.update_wrapper(self, python_function, updated=())
        self.python_function, self.input_signature = python_function, input_signature

    def __get__(self, instance: Any, owner: type | None = None) -> Function:
        if instance is None or not inspect.isfunction(self.python_function):
            return self
        return Function(self.python_function.__get__(instance, owner), self.input_signature)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if specs := self.input_signature:
            bound = inspect.signature(self.python_function).bind(*args, **kwargs)
            args = (*map(_by_spec, bound.args, specs), *bound.args[len(specs) :])
            kwargs = bound.kwargs
        args, kwargs = nest.replace_leaves(_argument, (args, kwargs))
        return nest.replace_leaves(_result, self.python_function(*args, **kwargs))

    def get_concrete_function(self, *args: Any, **kwargs: Any) -> Function:
        return self


@api("tf.function", defer=False)
def function(func: Callable[..., Any] | None = None, input_signature: Any = None, **tracing: Any) -> Any:
    if func is None:
        return functools.partial(Function, input_signature=input_signature)
    return Function(func, input_signature)
