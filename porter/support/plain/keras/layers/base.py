"""What the built-in layers share.

A class named `...Spec` holds a layer's arguments and makes its weights. The layer itself derives from
that class and from a `BuiltinLayer`, which supplies the hooks below, and adds the arithmetic.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, TypeAlias

from ..calls import InputSpec
from ..layer import LayerLogic
from ..settings import image_data_format, is_keras3

TensorFunction: TypeAlias = Callable[..., Any]  # called with tensors, or nests of them


class Spec(LayerLogic):
    kernel_initializer: Any
    kernel_regularizer: Any
    kernel_constraint: Any
    bias_initializer: Any
    bias_regularizer: Any
    bias_constraint: Any

    _get_initializer: Callable[[Any], Any]
    _get_regularizer: Callable[[Any], Any]
    _get_constraint: Callable[[Any], Any]
    _get_activation: Callable[[Any], Any]

    def _describe(self, role: str, initializer: Any, regularizer: Any = None, constraint: Any = None) -> None:
        """Keep the options of a weight, as `<role>_initializer` and so on."""
        setattr(self, f"{role}_initializer", self._get_initializer(initializer))
        setattr(self, f"{role}_regularizer", self._get_regularizer(regularizer))
        setattr(self, f"{role}_constraint", self._get_constraint(constraint))

    def _weight(self, name: str, shape: Any, role: str | None = None, **overrides: Any) -> Any:
        """Add the weight that `_describe` described."""
        if any(size is None for size in shape):
            raise ValueError(f"layer {self.name} cannot make its {name}: a size is unknown in {tuple(shape)}")
        options = {
            kind: getattr(self, f"{role or name}_{kind}")
            for kind in ("initializer", "regularizer", "constraint")
        }
        return self.add_weight(name=name, shape=tuple(map(int, shape)), **{**options, **overrides})

    def _refuse(self, **arguments: Any) -> None:
        for name, value in arguments.items():
            if value:
                raise NotImplementedError(f"{type(self).__name__}({name}={value!r}) is not ported")

    def _check_rank(self, shape: Any, rank: int, exact: bool = True) -> None:
        if exact:
            self.input_spec = InputSpec(ndim=rank)
        if len(shape) < rank or (exact and len(shape) > rank):
            wanted = f"{rank}" if exact else f"at least {rank}"
            raise ValueError(
                f"layer {self.name} needs an input of {wanted} axes, not of shape {tuple(shape)}"
            )


def one_of(name: str, value: Any, *allowed: Any) -> Any:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
    return value


def int_tuple(value: Any, count: int, name: str, least: int = 1) -> tuple[int, ...]:
    """One int per spatial axis, from one for all or from a sequence."""
    sizes = tuple(map(int, value)) if hasattr(value, "__len__") else (int(value),) * count
    if len(sizes) != count or min(sizes) < least:
        raise ValueError(f"{name} must be an int or {count} ints, each at least {least}, not {value!r}")
    return sizes


def axis_list(axis: Any, rank: int) -> list[int]:
    """Axes counted from the front, in order."""
    axes = list(axis) if isinstance(axis, (list, tuple)) else [axis]
    if not all(-rank <= each < rank for each in axes):
        raise ValueError(f"axis {axis} does not exist in an input of {rank} axes")
    return sorted(int(each) % rank for each in axes)


def broadcast_shape(shape: Any, axes: list[int]) -> list[int]:
    return [size if axis in axes else 1 for axis, size in enumerate(shape)]


def checked_format(data_format: str | None, rank: int = 2) -> str:
    if data_format is None:
        return "channels_last" if rank == 1 and not is_keras3() else image_data_format()
    return one_of("data_format", data_format.lower(), "channels_last", "channels_first")


def takes(function: Any, name: str) -> bool:
    """Whether a function, or the body of a layer, has a parameter of this name."""
    if isinstance(function, LayerLogic):
        return name in function._parameters_of_call().defaults
    try:
        return name in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False
