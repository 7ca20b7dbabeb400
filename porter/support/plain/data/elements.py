"""The elements of a dataset: tuples and dicts of tensors. A list counts as one tensor."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import InvalidArgumentError
from ..iterables import Elements
from ..shapes import TensorShape
from .host import Host


def is_structure(value: Any) -> bool:
    return isinstance(value, (tuple, Mapping)) and not isinstance(value, TensorShape)


def is_sparse(value: Any) -> bool:
    return type(value).__name__ == "SparseTensor"


def each(func: Callable[..., Any], first: Any, *others: Any) -> Any:
    """Map over the leaves of `first`, and whatever the others hold in the same places."""
    if not is_structure(first):
        return func(first, *others)
    for other in others:
        if not isinstance(other, (list, tuple, Mapping)) or len(other) != len(first):
            raise TypeError(f"expected a structure of {len(first)} parts, but got {other!r}")
    if isinstance(first, Mapping):
        items = {key: each(func, value, *(other[key] for other in others)) for key, value in first.items()}
        return OrderedDict(items) if isinstance(first, OrderedDict) else items
    parts = [each(func, *values) for values in zip(first, *others)]
    return type(first)(*parts) if hasattr(first, "_fields") else tuple(parts)


def leaves(element: Any) -> list[Any]:
    if not is_structure(element):
        return [] if element is None else [element]
    parts = element.values() if isinstance(element, Mapping) else element
    return [leaf for part in parts for leaf in leaves(part)]


def as_element(host: Host, value: Any) -> Any:
    def convert(leaf: Any) -> Any:
        return leaf if leaf is None or isinstance(leaf, Elements) or is_sparse(leaf) else host.tensor(leaf)

    return each(convert, value)


def as_result(host: Host, value: Any) -> Any:
    """What a user's function returned. Its outermost list counts as a tuple."""
    return as_element(host, tuple(value) if isinstance(value, list) else value)


def call(func: Callable[..., Any], element: Any) -> Any:
    return func(*element) if type(element) is tuple else func(element)


def shape_of(leaf: Any) -> tuple[int, ...]:
    return tuple(leaf.shape)


def _stack_sparse(host: Host, parts: Sequence[Any]) -> Any:
    indices = [np.insert(host.array(part.indices), 0, row, axis=1) for row, part in enumerate(parts)]
    values = np.concatenate([host.array(part.values) for part in parts])
    shape = np.array([len(parts), *np.max([host.array(part.dense_shape) for part in parts], axis=0)])
    return type(parts[0])(np.concatenate(indices), host.tensor(values, parts[0].values.dtype), shape)


def stacked(host: Host, elements: Sequence[Any]) -> Any:
    def stack(*parts: Any) -> Any:
        if parts[0] is None:
            return None
        if is_sparse(parts[0]):
            return _stack_sparse(host, parts)
        if len(shapes := set(map(shape_of, parts))) > 1:
            raise InvalidArgumentError(f"cannot batch tensors of shapes {sorted(shapes)}; use padded_batch")
        return host.stack(list(parts))

    return each(stack, *elements)


def rows_of(host: Host, leaf: Any, rows: int | slice) -> Any:
    if not is_sparse(leaf):
        return None if leaf is None else leaf[rows]
    if isinstance(rows, slice):
        return _stack_sparse(host, [rows_of(host, leaf, row) for row in range(leaf.shape[0])[rows]])
    indices = host.array(leaf.indices)
    values = host.tensor(host.array(leaf.values)[indices[:, 0] == rows], leaf.values.dtype)
    return type(leaf)(indices[indices[:, 0] == rows, 1:], values, host.array(leaf.dense_shape)[1:])


def leading_size(element: Any) -> int:
    sizes = {shape_of(leaf)[:1] for leaf in leaves(element)}
    if len(sizes) != 1 or () in sizes:
        shapes = [shape_of(leaf) for leaf in leaves(element)]
        raise ValueError(f"all parts must have a first dimension of one size, but the shapes are {shapes}")
    return int(sizes.pop()[0])


def unstacked(host: Host, element: Any) -> Iterator[Any]:
    for row in range(leading_size(element)):
        yield each(lambda leaf, row=row: rows_of(host, leaf, row), element)


def padded_sizes(shape: Any) -> list[int | None]:
    sizes = np.ravel(np.array(shape.tolist() if hasattr(shape, "tolist") else shape, object))
    return [None if size is None or int(size) < 0 else int(size) for size in sizes]


def spread(model: Any, value: Any) -> Any:
    """One value for every leaf of `model`, unless it already is a structure."""
    return value if is_structure(value) and is_structure(model) else each(lambda leaf: value, model)


def padded(host: Host, elements: Sequence[Any], shapes: Any, fillers: Any) -> Any:
    def pad(first: Any, shape: Any, filler: Any, *parts: Any) -> Any:
        arrays = [host.array(part) for part in parts]
        wanted = [None] * arrays[0].ndim if shape is None else padded_sizes(shape)
        if any(array.ndim != len(wanted) for array in arrays):
            raise ValueError(f"cannot pad shape {arrays[0].shape} to {wanted}")
        largest = map(max, zip(*(array.shape for array in arrays)))
        sizes = [found if size is None else size for size, found in zip(wanted, largest)]
        blank = b"" if arrays[0].dtype.kind == "O" else 0
        batch = np.empty((len(arrays), *sizes), arrays[0].dtype)
        batch[...] = blank if filler is None else host.array(host.tensor(filler, first.dtype))
        for row, array in enumerate(arrays):
            if any(found > size for found, size in zip(array.shape, sizes)):
                raise InvalidArgumentError(f"cannot pad shape {array.shape} to the smaller shape {sizes}")
            batch[row, ...][tuple(map(slice, array.shape))] = array
        return host.tensor(batch, first.dtype)

    first = elements[0]
    return each(pad, first, spread(first, shapes), spread(first, fillers), *elements)


class Column:
    """A tensor to be sliced. It stays in host memory, as in TensorFlow, whatever the device."""

    def __init__(self, host: Host, value: Any) -> None:
        self._host = host
        if type(value) is np.ndarray and value.ndim and value.dtype.kind in "biufc":
            self._array, self.dtype = value.copy(), host.tensor(value[:0]).dtype
        else:
            value = host.tensor(value)
            self._array, self.dtype = host.array(value), value.dtype
        self.shape = self._array.shape

    def __getitem__(self, rows: Any) -> Any:
        return self._host.tensor(self._array[rows, ...], self.dtype)
