"""Static shapes and dtypes of elements. Those that a user's function gives are found by calling it."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

import numpy as np

from ..iterables import Elements
from ..shapes import TensorShape, TensorSpec
from .elements import each, is_sparse, leaves, shape_of
from .host import Host

PEEKING: ContextVar[bool] = ContextVar("peeking", default=False)  # A peek is no epoch, and starts no thread.
_SAMPLES = 8


class DatasetSpec:
    def __init__(self, element_spec: Any, dataset_shape: Any = ()) -> None:
        self.element_spec = element_spec

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DatasetSpec) and self.element_spec == other.element_spec

    def __repr__(self) -> str:
        return f"DatasetSpec({self.element_spec!r}, TensorShape([]))"


def spec_of(element: Any) -> Any:
    def describe(leaf: Any) -> Any:
        if isinstance(leaf, Elements):
            return DatasetSpec(leaf.element_spec)  # type: ignore[attr-defined]
        return None if leaf is None else TensorSpec(shape_of(leaf), leaf.dtype)

    return each(describe, element)


def reshaped(specs: Any, change: Callable[[TensorShape], Any]) -> Any:
    return each(lambda s: TensorSpec(change(s.shape), s.dtype) if isinstance(s, TensorSpec) else s, specs)


def common_spec(specs: list[Any]) -> Any:
    """The most specific description that fits all."""

    def merge(first: Any, *others: Any) -> Any:
        if not isinstance(first, TensorSpec):
            return first
        if any(other.dtype != first.dtype for other in others):
            raise TypeError(f"the elements differ in dtype: {[first, *others]}")
        shapes = [spec.shape for spec in (first, *others)]
        if any(not shape or shape.rank != first.shape.rank for shape in shapes):
            return TensorSpec(None, first.dtype)
        return TensorSpec([sizes[0] if len(set(sizes)) == 1 else None for sizes in zip(*shapes)], first.dtype)

    return each(merge, *specs)


def peek(dataset: Iterable[Any], count: int) -> list[Any]:
    token = PEEKING.set(True)
    try:
        return list(itertools.islice(dataset, count))
    finally:
        PEEKING.reset(token)


def _grown(host: Host, leaf: Any, spec: Any) -> Any:
    """The leaf, twice as large wherever its size is not static."""
    if not isinstance(spec, TensorSpec) or is_sparse(leaf) or None not in spec.shape:
        return leaf
    return host.tensor(np.tile(host.array(leaf), [2 if n is None else 1 for n in spec.shape]), leaf.dtype)


def _blank(host: Host, spec: TensorSpec) -> Any:
    shape = [1 if size is None else size for size in spec.shape]
    is_text = spec.dtype == host.dtype("string")
    return host.tensor(np.full(shape, b"", object) if is_text else np.zeros(shape), spec.dtype)


def result_spec(host: Host, dataset: Any, func: Callable[[Any], Any]) -> Any:
    """Describe `func(element)`. A size that follows an unknown one, or varies, is unknown."""
    specs = dataset.element_spec
    samples = peek(dataset, _SAMPLES) or [each(lambda spec: _blank(host, spec), specs)]
    found = [spec_of(func(sample)) for sample in samples]
    if any(isinstance(spec, TensorSpec) and None in spec.shape for spec in leaves(specs)):
        with contextlib.suppress(Exception):  # The function may insist on the sizes that really occur.
            found.append(spec_of(func(each(lambda x, s: _grown(host, x, s), samples[0], specs))))
    return common_spec(found)
