"""TensorFlow 1's datasets and iterators, over the eager ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, Self

from .. import nest
from ..data.counts import UNKNOWN
from ..data.elements import call, each
from ..data.host import TensorFunction
from ..data.specs import common_spec
from ..errors import FailedPreconditionError, NotFoundError, OutOfRangeError
from ..shapes import TensorSpec
from .control import Block
from .nodes import Node, part_of
from .ops import as_operation, named
from .records import holds_node, upstream
from .state import LOCAL, current_backend, is_building, running
from .statics import declared, static_of


def _next_of(elements: Iterator[Any]) -> Any:
    try:
        return next(elements)
    except StopIteration:
        raise OutOfRangeError("End of sequence") from None


class IteratorV1:
    def __init__(self, specs: Any, dataset: Any = None, one_shot: bool = False) -> None:
        self.element_spec = specs
        self._dataset, self._one_shot = dataset, one_shot
        self._handle: Any = None
        self._initializer = None if dataset is None or one_shot else self.make_initializer(dataset)

    @classmethod
    def from_structure(
        cls, output_types: Any, output_shapes: Any = None, shared_name: Any = None, output_classes: Any = None
    ) -> Self:
        if output_shapes is None:
            return cls(each(lambda dtype: TensorSpec(None, dtype), output_types))
        return cls(each(lambda dtype, shape: TensorSpec(shape, dtype), output_types, output_shapes))

    @classmethod
    def from_string_handle(
        cls, string_handle: Node, output_types: Any, output_shapes: Any = None, output_classes: Any = None
    ) -> Self:
        iterator = cls.from_structure(output_types, output_shapes)
        iterator._handle = string_handle
        return iterator

    @property
    def output_types(self) -> Any:
        return each(lambda spec: spec.dtype, self.element_spec)

    @property
    def output_shapes(self) -> Any:
        return each(lambda spec: spec.shape, self.element_spec)

    @property
    def initializer(self) -> Node:
        if self._initializer is None:
            raise ValueError("this iterator has no initializer of its own")
        return self._initializer

    def _start(self, dataset: Any) -> None:
        LOCAL.session.resources[self] = (iter(dataset), dict(LOCAL.feeds))

    def make_initializer(self, dataset: Any, name: str | None = None) -> Node:
        node = Node(current_backend(), lambda: self._start(dataset), kind="MakeIterator")
        node.is_update = True
        return as_operation(node, name)

    def string_handle(self, name: str | None = None) -> Node:
        def register() -> bytes:
            LOCAL.session.resources[handle := b"iterator %d" % id(self)] = self
            return handle

        return named(Node(current_backend(), register), name)

    def _next(self, handle: Any = None) -> list[Any]:
        resources = LOCAL.session.resources
        if handle is not None:
            return resources[current_backend().to_numpy(handle)]._next()
        if self not in resources:
            if not self._one_shot:
                raise FailedPreconditionError("the iterator has not been initialized: run its initializer")
            self._start(self._dataset)
        # A dataset sees the feeds of the run that initialized its iterator.
        outer, (elements, LOCAL.feeds) = LOCAL.feeds, resources[self]
        try:
            return nest.flatten(_next_of(elements))
        finally:
            LOCAL.feeds = outer

    def get_next(self, name: str | None = None) -> Node:
        backend = current_backend()
        node = Node(backend, self._next, (self._handle,), kind="IteratorGetNext")
        specs = nest.flatten(self.element_spec)
        parts = [part_of(node, n, declared(s.shape, backend.as_dtype(s.dtype))) for n, s in enumerate(specs)]
        return nest.pack_sequence_as(self.element_spec, named(parts, name or node.kind))


def make_one_shot_iterator(dataset: Any) -> IteratorV1:
    return IteratorV1(_specs_of(dataset), dataset, one_shot=True) if is_building() else iter(dataset)


def make_initializable_iterator(dataset: Any, shared_name: str | None = None) -> IteratorV1:
    if not is_building():
        raise RuntimeError("an initializable iterator needs a graph: iterate over the dataset instead")
    return IteratorV1(_specs_of(dataset), dataset)


def _specs_of(dataset: Any) -> Any:
    with running(probing=True):
        return dataset.element_spec


def get_output_types(dataset_or_iterator: Any) -> Any:
    return each(lambda spec: spec.dtype, _specs_of(dataset_or_iterator))


def get_output_shapes(dataset_or_iterator: Any) -> Any:
    return each(lambda spec: spec.shape, _specs_of(dataset_or_iterator))


def late_dataset(kind: Any, make: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """`make(*args, **kwargs)`. If that needs a feed, it is put off until an iterator is initialized."""
    if not holds_node((args, kwargs)):
        return kind.of(make(*args, **kwargs))
    node = Node(current_backend(), make, args, kwargs)
    built: dict[str, Any] = {}
    if not any(item.is_variable or item.is_placeholder for item in upstream([node])):
        return kind.of(node.as_tensor())

    def items() -> Iterator[Any]:
        if LOCAL.probing:
            with suppress(OSError, NotFoundError):  # of a made-up file name
                yield from static_of(node).samples[0]
            return
        if built.get("feeds") is not LOCAL.feeds:
            built.update(feeds=LOCAL.feeds, dataset=node.as_tensor())
        yield from built["dataset"]

    return kind(items, UNKNOWN, lambda: common_spec([d.element_spec for d in static_of(node).samples]))


def _unreachable() -> None:
    raise ValueError("a tensor from a dataset's function cannot be used outside it")


class _Traced:
    """A dataset's function, called once on nodes as TensorFlow calls it, and then run for each element."""

    def __init__(self, function: Callable[..., Any], specs: Any) -> None:
        backend = current_backend()

        def stand_in(spec: TensorSpec) -> Node:
            node = Node(backend, _unreachable, kind="element")
            node.static = declared(spec.shape, backend.as_dtype(spec.dtype))
            return node

        self.block = Block(lambda element: call(function, element), [each(stand_in, specs)])

    def __call__(self, *parts: Any) -> Any:
        return self.block([node.as_tensor() for node in self.block.captured], *parts)

    def specs(self) -> Any:
        """None if the shapes cannot be found without real elements."""
        if any(node is None or static_of(node).error for node in self.block.outputs):
            return None
        result = self.block.result
        return each(lambda n: TensorSpec(n.shape, n.dtype), tuple(result) if type(result) is list else result)


def _traced(function: Callable[..., Any], dataset: Any) -> Callable[..., Any]:
    specs = _specs_of(dataset) if is_building() else None
    is_plain = all(isinstance(spec, TensorSpec) for spec in nest.flatten(specs))
    return _Traced(function, specs) if is_plain else function


class GraphDataset:
    """What TensorFlow 1's dataset adds to the eager one, which follows it among the bases."""

    def make_one_shot_iterator(self) -> IteratorV1:
        return make_one_shot_iterator(self)

    def make_initializable_iterator(self, shared_name: str | None = None) -> IteratorV1:
        return make_initializable_iterator(self)

    @property
    def output_types(self) -> Any:
        return get_output_types(self)

    @property
    def output_shapes(self) -> Any:
        return get_output_shapes(self)

    @classmethod
    def from_tensors(cls, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(cls, super().from_tensors, args, kwargs)  # type: ignore[misc]

    @classmethod
    def from_tensor_slices(cls, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(cls, super().from_tensor_slices, args, kwargs)  # type: ignore[misc]

    @classmethod
    def range(cls, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(cls, super().range, args, kwargs)  # type: ignore[misc]

    @classmethod
    def list_files(cls, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(cls, super().list_files, args, kwargs)  # type: ignore[misc]

    def batch(self, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(type(self), super().batch, args, kwargs)  # type: ignore[misc]

    def padded_batch(self, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(type(self), super().padded_batch, args, kwargs)  # type: ignore[misc]

    def repeat(self, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(type(self), super().repeat, args, kwargs)  # type: ignore[misc]

    def shuffle(self, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(type(self), super().shuffle, args, kwargs)  # type: ignore[misc]

    def take(self, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(type(self), super().take, args, kwargs)  # type: ignore[misc]

    def skip(self, *args: Any, **kwargs: Any) -> Self:
        return late_dataset(type(self), super().skip, args, kwargs)  # type: ignore[misc]

    def map(self, map_func: TensorFunction, *args: Any, **kwargs: Any) -> Self:
        function = _traced(map_func, self)
        mapped = super().map(function, *args, **kwargs)  # type: ignore[misc]
        if isinstance(function, _Traced):
            peeked = mapped._describe
            mapped._describe = cache(lambda: function.specs() or peeked())
        return mapped

    def filter(self, predicate: TensorFunction, name: str | None = None) -> Self:
        return super().filter(_traced(predicate, self))  # type: ignore[misc]
