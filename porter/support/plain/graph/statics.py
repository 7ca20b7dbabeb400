"""Static shapes and dtypes, found on request by trying each call on made-up inputs.

Every node has two samples, in which unknown sizes and unknown data differ. A size on which the two
results agree is known. Values that follow from constants and shapes alone are carried along, so that
`reshape(x, [shape(x)[0], -1])` can be tried too.
"""

from __future__ import annotations

import math
import re
from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import nest
from ..shapes import TensorShape
from .backend import Backend
from .records import Record, upstream
from .state import running

_BATCH_SIZES, _OTHER_SIZES = (2, 3), (32, 64)
_SHAPE_READERS = frozenset({"shape", "shape_n", "size", "rank", "numel"})
_PER_EXAMPLE = re.compile(
    r"conv(olution|_|\dd)|pool|elu|^(tanh|sigmoid|dropout\w*|bias_add|batch_normalization)$"
)
_LARGEST_KEPT = 1024
_LARGEST_COMPUTED = 200_000


@dataclass(frozen=True)
class Blank:
    """A tensor's shape and dtype, without its data."""

    shape: tuple[int, ...]
    dtype: Any
    make: Callable[[Any, int], Any] | None = None  # of the dense tensor and the side: the sparse one meant


@dataclass(frozen=True)
class Static:
    """What is known of a value. A sample is a `Blank`, a value that is known, or a nest of them."""

    shape: TensorShape
    dtype: Any
    samples: tuple[Any, Any]
    error: Exception | None = None  # why nothing is known

    @property
    def is_nest(self) -> bool:
        return nest.is_nested(self.samples[0])

    def leaves(self) -> list[Static]:
        return [sampled(*pair) for pair in zip(*map(nest.flatten, self.samples))]


def declared(shape: Any, dtype: Any, make: Callable[[Any, int], Any] | None = None) -> Static:
    shape = TensorShape(shape)

    def sample(side: int) -> Blank:
        sizes = ((_OTHER_SIZES if axis else _BATCH_SIZES)[side] for axis in range(len(shape)))
        dims = tuple(made if size is None else int(size) for size, made in zip(shape, sizes))
        return Blank(dims, dtype, make)

    return Static(shape, dtype, (sample(0), sample(1)))


def sampled(first: Any, second: Any) -> Static:
    shapes = [getattr(sample, "shape", None) for sample in (first, second)]
    if isinstance(first, (int, float)):
        shapes = [(), ()]
    return Static(common_shape(*shapes), getattr(first, "dtype", None), (first, second))


def common_shape(first: Any, second: Any) -> TensorShape:
    first, second = TensorShape(first), TensorShape(second)
    if first.rank is None or first.rank != second.rank:
        return TensorShape(None)
    return TensorShape(size if size == other else None for size, other in zip(first, second))


def without_values(static: Static) -> Static:
    def blank(sample: Any) -> Any:
        is_tensor = hasattr(sample, "shape") and hasattr(sample, "__array__")
        return Blank(tuple(sample.shape), sample.dtype) if is_tensor else sample

    return replace(static, samples=nest.map_structure(blank, static.samples))


def narrowed(static: Static, shape: Any) -> Static:
    """`static` after `set_shape(shape)`."""
    merged = static.shape.merge_with(shape)
    return static if merged == static.shape else declared(merged, static.dtype)


def static_of(node: Record) -> Static:
    if node.static is None:
        pending = upstream([node], edges=lambda item: () if item.static else item.like or item.inputs)
        with running(probing=True), node.backend.recording(0):
            for item in pending:
                if item.static is None:
                    item.static = _derived(item) if item.like else _probed(item)
    return node.static


def sample_of(node: Record) -> Any:
    """A value that the node might have."""
    return nest.replace_leaves(lambda leaf: _made_up(node.backend, leaf, 0, None), static_of(node).samples[0])


def _derived(node: Record) -> Static:
    statics = [static_of(item) for item in node.like]
    return node.derive(*statics) if node.derive else without_values(statics[0])


def _made_up(backend: Backend, blank: Any, side: int, index: int | None) -> Any:
    """Data on which most ops work, and whose counts and maxima differ between the two sides."""
    if not isinstance(blank, Blank):
        return blank
    name, size = backend.dtype_name(blank.dtype), math.prod(blank.shape)
    data: np.ndarray
    if name == "string":
        data = np.full(size, b"1", object)
    elif name == "bool":
        data = np.arange(size) >= side
    elif "int" in name:
        data = np.full(size, _BATCH_SIZES[side] if index is None else index)
        if size > 1 and index is None:
            data[0] = _BATCH_SIZES[0]
    elif size > _LARGEST_KEPT * 16:
        data = np.full(size, 0.5, np.float32)
    else:
        data = np.random.default_rng(side).uniform(0.1, 0.9, size)
    data = data.reshape(blank.shape)
    if "float" in name and data.ndim > 1 and data.shape[-1] == data.shape[-2] > 1:
        data = data + data.shape[-1] * np.eye(data.shape[-1], dtype=data.dtype)  # positive definite
    dense = backend.tensor(data, blank.dtype)
    return blank.make(dense, side) if blank.make else dense


def _attempt(node: Record, samples: Sequence[Any], side: int) -> Any:
    backend = node.backend
    blanks = [leaf for leaf in nest.flatten(samples) if isinstance(leaf, Blank)]
    known = not blanks or node.kind in _SHAPE_READERS

    def summary(value: Any) -> Any:
        if (
            not backend.is_tensor(value)
            or hasattr(value, "dense_shape")
            or (known and math.prod(value.shape) <= _LARGEST_KEPT)
        ):
            return value
        return Blank(tuple(value.shape), value.dtype)

    def run(index: int | None) -> Any:
        values = nest.replace_leaves(lambda leaf: _made_up(backend, leaf, side, index), list(samples))
        result = node.call(values)
        if hasattr(result, "n_fields"):  # the target's own named tuples cannot be rebuilt
            result = namedtuple("Result", result.__match_args__)(*result)  # type: ignore[misc]
        return nest.replace_leaves(summary, result)

    first: Any = (
        blanks[0].shape if blanks and blanks[0] is samples[0] and _PER_EXAMPLE.search(node.kind) else ()
    )
    if len(first) > 2 and first[0] > 1 and math.prod(first) > _LARGEST_COMPUTED:
        with suppress(Exception):  # one example shows the shape of a large batch
            result = _attempt(node, [replace(samples[0], shape=(1, *first[1:])), *samples[1:]], side)
            if result.shape[0] == 1 and len(result.shape) == len(first):
                return replace(result, shape=(first[0], *result.shape[1:]))
    if any("int" in backend.dtype_name(blank.dtype) for blank in blanks):
        with suppress(Exception):
            return run(None)
        return run(0)  # the integers may be indices into something small
    return run(None)


def _most_unknown(statics: list[Static]) -> int:
    return max((static.shape.count(None) for static in statics), default=0)


def _enlarged(static: Static) -> Any:
    if not isinstance(sample := static.samples[1], Blank) or static.shape.rank is None:
        return sample
    sizes = zip(static.shape, sample.shape)
    return replace(
        sample, shape=tuple(size * 8 if known is None and size < 8 else size for known, size in sizes)
    )


def _probed(node: Record) -> Static:
    statics = [item.static for item in node.inputs]
    failure = next((static.error for static in statics if static.error), None)
    try:
        result = sampled(*[_attempt(node, [s.samples[side] for s in statics], side) for side in (0, 1)])
    except Exception as error:
        node.blame(error)
        unknown = declared(None, statics[0].dtype if statics else None)
        return _searched(node, statics) or replace(unknown, error=failure or error)
    if isinstance(result.samples[1], Blank) and result.shape.count(None) < _most_unknown(statics):
        with suppress(Exception):  # a stride may have made two small sizes equal
            larger = _attempt(node, [_enlarged(static) for static in statics], 1)
            if common_shape(larger.shape, result.shape) != result.shape:
                result = sampled(result.samples[0], larger)
    if result.shape == () and any(static.shape.rank is None and static.dtype for static in statics):
        return replace(result, shape=TensorShape(None), error=failure)
    return result


def _resized(static: Static, sizes: dict[int, int], rank: int) -> Any:
    sample = static.samples[0]
    if not isinstance(sample, Blank):
        return sample
    shape = static.shape if static.shape.rank is not None else [None] * rank
    made = (*sample.shape, *[_BATCH_SIZES[0]] * rank)
    dims = (sizes.get(axis, made[axis]) if size is None else int(size) for axis, size in enumerate(shape))
    return replace(sample, shape=tuple(dims))


def _guesses(node: Record, statics: list[Static]) -> Iterator[tuple[dict[int, int], int, list[int]]]:
    """Sizes for the unknown axes, and a rank for inputs without one, taken from what else the call has."""
    given = nest.flatten([node.args, list(node.kwargs.values())])
    given += [size for item in (*statics, *given) for size in getattr(item, "shape", ())]
    numbers = [int(size) for size in given if isinstance(size, (int, np.integer)) and size > 0]
    product = math.prod(size for size in nest.flatten(node.args) if isinstance(size, int) and size > 0)
    candidates = list(dict.fromkeys([2, *numbers, product, 32, 1, 256]))
    unranked = any(static.shape.rank is None and isinstance(static.samples[0], Blank) for static in statics)
    for rank in (2, 1, 3, 4) if unranked else (0,):
        open_axes = {axis for s in statics for axis, size in enumerate(s.shape) if size is None}
        axes = sorted(open_axes.union(range(rank)))
        for chosen in [[axis] for axis in axes] + [axes[1:], axes] * (len(axes) > 1):
            for size in candidates:
                if size ** len(chosen) <= 2**20:
                    yield dict.fromkeys(chosen, size), rank, axes


def _searched(node: Record, statics: list[Static]) -> Static | None:
    """Look for sizes that the call accepts, then see which of them are free to change."""

    def attempt(sizes: dict[int, int], rank: int, side: int) -> Any:
        return _attempt(node, [_resized(static, sizes, rank) for static in statics], side)

    for sizes, rank, axes in _guesses(node, statics):
        try:
            first, second = attempt(sizes, rank, 0), attempt(sizes, rank, 1)
        except Exception:
            continue
        for axis in axes:
            other = 2 * sizes[axis] if axis in sizes else (_OTHER_SIZES if axis else _BATCH_SIZES)[1]
            with suppress(Exception):
                second = attempt({**sizes, axis: other}, rank, 1)
                sizes = {**sizes, axis: other}
        return sampled(first, second)
    return None
