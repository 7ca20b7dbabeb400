"""What a layer's call carries besides its arguments: the training flag, masks and static shapes."""

from __future__ import annotations

import functools
import inspect
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..shapes import TensorShape


class CallContext(threading.local):
    def __init__(self) -> None:
        self.layers: list[Any] = []  # the calls and builds in progress, outermost first
        self.depth = 0
        self.training: Any = None
        self.mixed = False
        self.with_losses: weakref.WeakSet[Any] = weakref.WeakSet()
        # While a layer runs only to show its shapes: the state to put back, by the variable's id.
        self.saved: dict[int, tuple[Any, Any]] | None = None


CONTEXT = CallContext()


def probing() -> bool:
    """Whether the running call is on made-up inputs, only to build the layer and learn its shapes."""
    return CONTEXT.saved is not None


def mask_of(value: Any) -> Any:
    return getattr(value, "_keras_mask", None)


def set_mask(value: Any, mask: Any) -> None:
    if mask is not None or mask_of(value) is not None:
        value._keras_mask = mask


def is_container(value: Any) -> bool:
    return isinstance(value, (list, tuple, dict)) and not isinstance(value, TensorShape)


def leaves(structure: Any) -> Iterator[Any]:
    """Walk lists, tuples, slices and dicts in the order they were written."""
    if isinstance(structure, slice):
        yield from (structure.start, structure.stop, structure.step)
    elif is_container(structure):
        for item in structure.values() if isinstance(structure, dict) else structure:
            yield from leaves(item)
    else:
        yield structure


def map_leaves(function: Callable[[Any], Any], structure: Any) -> Any:
    if isinstance(structure, slice):
        return slice(*map(function, leaves(structure)))
    if not is_container(structure):
        return function(structure)
    if isinstance(structure, dict):
        return {key: map_leaves(function, item) for key, item in structure.items()}
    items = [map_leaves(function, item) for item in structure]
    if hasattr(structure, "_fields"):
        return type(structure)(*items)
    return tuple(items) if isinstance(structure, tuple) else items


def masks_of(inputs: Any) -> Any:
    """The masks of a nest of tensors, or None if none has one."""
    if not is_container(inputs):
        return mask_of(inputs)
    return map_leaves(mask_of, inputs) if any(mask_of(x) is not None for x in leaves(inputs)) else None


def is_symbolic(value: Any) -> bool:
    return hasattr(type(value), "defer")


def static_shape(value: Any) -> TensorShape | None:
    if not hasattr(value, "shape"):
        return None
    return getattr(value, "_static_shape", None) or TensorShape(value.shape)


def as_shapes(shapes: Any) -> Any:
    """Turn every sequence of sizes in a nest into a TensorShape."""
    if isinstance(shapes, Mapping):
        return {key: as_shapes(shape) for key, shape in shapes.items()}
    if not is_container(shapes):
        return shapes
    if any(isinstance(item, (list, tuple, Mapping)) for item in shapes):
        return (tuple if isinstance(shapes, tuple) else list)(map(as_shapes, shapes))
    return TensorShape(shapes)


class Parameters:
    """The parameters of a layer's method, less `self`."""

    def __init__(self, method: Callable[..., Any]) -> None:
        listed = list(inspect.signature(method).parameters.values())[1:]
        named = [each for each in listed if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
        self.positional = [each.name for each in named if each.kind is not each.KEYWORD_ONLY]
        self.defaults = {each.name: None if each.default is each.empty else each.default for each in named}
        self.takes_any = any(each.kind is each.VAR_KEYWORD for each in listed)
        self.masks = [name for name in self.defaults if name.endswith("_mask")]


@functools.cache
def parameters_of(method: Callable[..., Any]) -> Parameters:
    return Parameters(method)


class InputSpec:
    """What a layer demands of one input."""

    def __init__(
        self,
        dtype: Any = None,
        shape: Any = None,
        ndim: int | None = None,
        max_ndim: int | None = None,
        min_ndim: int | None = None,
        axes: dict[Any, Any] | None = None,
        allow_last_axis_squeeze: bool = False,
        name: str | None = None,
        optional: bool = False,
    ) -> None:
        self.dtype, self.name, self.optional = dtype, name, optional
        self.shape = None if shape is None else tuple(shape)
        self.ndim = ndim if shape is None else len(shape)
        self.max_ndim, self.min_ndim = max_ndim, min_ndim
        self.axes = {int(axis): size for axis, size in (axes or {}).items()}
        self.allow_last_axis_squeeze = allow_last_axis_squeeze

    def fault(self, shape: Any) -> str | None:
        """Say what was expected, if `shape` does not fit."""
        rank = len(shape)
        if self.ndim not in (None, rank) and not self.allow_last_axis_squeeze:
            return f"{self.ndim} dimensions"
        if self.min_ndim is not None and rank < self.min_ndim:
            return f"at least {self.min_ndim} dimensions"
        if self.max_ndim is not None and rank > self.max_ndim:
            return f"at most {self.max_ndim} dimensions"
        for axis, size in self.axes.items():
            if size is not None and shape[axis] != size:
                return f"size {size} on axis {axis}"
        # The batch size is left out: Keras builds with an unknown one where a port sees the first batch's.
        if self.shape and any(size not in (None, found) for size, found in zip(self.shape[1:], shape[1:])):
            return f"shape {self.shape}"
        return None


def check_inputs(name: str, specs: Any, inputs: Any) -> None:
    for spec, value in zip(leaves(specs), leaves(inputs)):
        if spec is not None and hasattr(value, "shape") and (fault := spec.fault(value.shape)):
            raise ValueError(f"layer {name!r} expects an input with {fault}, not {tuple(value.shape)}")
