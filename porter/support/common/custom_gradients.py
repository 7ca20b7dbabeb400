"""Functions with a gradient of the user's own."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ..plain import nest
from .autograd import key_of, node_of, recomputed, with_backward
from .kinds import TensorFunction
from .native import Tensor, Variable, xp
from .tape import nodes_behind
from .tensors import tensor
from .variables import LIVE_VARIABLES


def custom_gradient(f: TensorFunction) -> Any:
    """Decorate a function that returns its result and the function that computes its gradient."""

    @functools.wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Any:
        args = _with_tensors(args)
        result, rule = f(*args, **kwargs)
        # As in TensorFlow, a method's own object takes no gradient.
        is_method = args and getattr(type(args[0]), f.__name__, None) is decorated
        inputs = nest.flatten(args[1:] if is_method else args)
        outputs = [tensor(output) for output in nest.flatten(result)]
        tracked = [item for item in inputs if isinstance(item, xp.Tensor) and item.requires_grad]
        variables = _variables_read(outputs, tracked) if _takes_variables(rule) else []
        if not (tracked or variables):
            return nest.pack_sequence_as(result, [output.detach() for output in outputs])

        def backward(*upstream: Tensor) -> list[Tensor | None]:
            found, for_variables = (
                rule(*upstream, variables=variables) if variables else (rule(*upstream), [])
            )
            found = nest.flatten(found)
            if len(found) != len(inputs) or len(for_variables) != len(variables):
                raise ValueError(
                    f"the gradient of {f.__name__} must return one value for each of its "
                    f"{len(inputs)} arguments and {len(variables)} variables"
                )
            pairs = [pair for pair in zip(inputs, found) if any(pair[0] is item for item in tracked)]
            return [_fitted(value, source) for source, value in [*pairs, *zip(variables, for_variables)]]

        return nest.pack_sequence_as(result, with_backward(outputs, tracked + variables, backward))

    return decorated


def _with_tensors(args: Any) -> Any:
    """The ported function takes its arguments for tensors."""
    numeric = (np.ndarray, np.generic, float, int)
    return nest.replace_leaves(lambda item: tensor(item) if isinstance(item, numeric) else item, args)


def _takes_variables(rule: Callable[..., Any]) -> bool:
    parameters = inspect.signature(rule).parameters
    return "variables" in parameters or any(item.kind is item.VAR_KEYWORD for item in parameters.values())


def _variables_read(outputs: list[Tensor], inputs: list[Tensor]) -> list[Variable]:
    stop = [key_of(node_of(item)) for item in inputs]
    behind = set(nodes_behind([output for output in outputs if output.requires_grad], stop))
    return [
        found for found in LIVE_VARIABLES.values() if found.requires_grad and key_of(node_of(found)) in behind
    ]


def _fitted(value: Any, source: Tensor) -> Tensor | None:
    if value is None:
        return None
    value = tensor(value, source.dtype)
    if tuple(value.shape) != tuple(source.shape):
        raise NotImplementedError(
            f"a custom gradient of shape {tuple(value.shape)} is given for an input of shape "
            f"{tuple(source.shape)}: sum or broadcast it to the input's shape"
        )
    return value


def grad_pass_through(f: TensorFunction) -> Any:
    """Decorate a function so that its gradient is that of the identity."""
    return custom_gradient(lambda *args, **kwargs: (f(*args, **kwargs), lambda *upstream: upstream))


def recompute_grad(f: TensorFunction) -> Any:
    """Decorate a function so that, on PyTorch, its activations are computed again for the gradient."""
    return lambda *args, **kwargs: recomputed(f, *_with_tensors(args), **kwargs)
