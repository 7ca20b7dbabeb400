"""Builds layers and finds their output shapes by running them on zeros.

An unknown size is tried with two values, and a size of the result that follows it is unknown too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from ..graph.state import running
from ..shapes import TensorShape
from .calls import CONTEXT, is_container, leaves, map_leaves, mask_of, set_mask
from .host import Host
from .members import Members

_BATCH_SIZES = (2, 3)  # not 1, which a squeeze would remove
_LENGTHS = (96, 192)  # long enough for five halvings
_OTHER_LENGTHS = ((4, 8), (1, 2), (60, 120))  # for a call that rejects those, as a table of positions may
_SMALL = 16


class Probe:
    """What a tensor was in each trial. Only small integers keep their values, since they may be shapes."""

    def __init__(self, shapes: list[tuple[int, ...]], dtype: str) -> None:
        self.shapes, self.dtype = shapes, dtype
        self.values: list[Any] | None = None  # Python numbers stay such
        self.mask: Probe | None = None

    @classmethod
    def of_shape(cls, shape: TensorShape, dtype: str) -> Probe:
        if shape.rank is None:
            raise NotImplementedError("a Keras layer needs an input of known rank: give the input a shape")
        return cls(
            [
                tuple(
                    int(size) if size is not None else length if axis else batch
                    for axis, size in enumerate(shape)
                )
                for batch, length in zip(_BATCH_SIZES, _LENGTHS)
            ],
            dtype,
        )

    @classmethod
    def of_node(cls, host: Host, node: Any) -> Probe:
        return cls.of_shape(TensorShape(node.shape), host.dtype_name(node.dtype))

    @classmethod
    def of_results(cls, host: Host, results: list[Any]) -> Probe:
        if not hasattr(results[0], "shape"):
            probe = cls([(), ()], "float32" if isinstance(results[0], float) else "int32")
            probe.values = results
            return probe
        probe = cls([tuple(x.shape) for x in results], host.dtype_name(results[0].dtype))
        if "int" in probe.dtype and len(probe.shapes[0]) < 2 and np.prod(probe.shapes[0]) <= _SMALL:
            probe.values = [np.asarray(host.numpy(x)) for x in results]
        if all(hasattr(mask_of(x), "shape") for x in results):
            probe.mask = cls([tuple(mask_of(x).shape) for x in results], "bool")
        return probe

    @property
    def shape(self) -> TensorShape:
        return TensorShape(first if first == second else None for first, second in zip(*self.shapes))

    def resized(self, lengths: tuple[int, int]) -> Probe:
        """The same, with these values for every unknown size but the batch's."""
        if self.values is not None:
            return self
        unknown = [axis for axis, size in enumerate(self.shape) if axis and size is None]
        shapes = [
            tuple(length if axis in unknown else size for axis, size in enumerate(shape))
            for shape, length in zip(self.shapes, lengths)
        ]
        probe = Probe(shapes, self.dtype)
        probe.mask = self.mask and self.mask.resized(lengths)
        return probe

    def alone(self) -> Probe:
        """The same, in a batch of one."""
        if self.values is not None or not self.shape or self.shape[0] is not None:
            return self
        probe = Probe([(1, *shape[1:]) for shape in self.shapes], self.dtype)
        probe.mask = self.mask and self.mask.alone()
        return probe

    def make(self, host: Host, trial: int) -> Any:
        if self.values is None:
            value = host.zeros(self.shapes[trial], self.dtype)
        elif isinstance(self.values[trial], np.ndarray):
            value = host.tensor(self.values[trial])
        else:
            return self.values[trial]
        value._static_shape = self.shape
        if self.mask is not None:
            set_mask(value, host.tensor(np.ones(self.mask.shapes[trial], bool)))
        return value


@contextmanager
def _without_effects(host: Host, function: Any) -> Iterator[None]:
    outer = CONTEXT.saved, CONTEXT.training
    state = []
    if isinstance(function, Members):
        state = [weight for layer in function._all_layers() for weight in layer._own_weights(False)]
        state += [variable for metric in function._inner_metrics() for variable in metric.variables]
    saved = {id(weight): (weight, host.numpy(weight)) for weight in state}
    CONTEXT.saved, CONTEXT.training = saved, False
    try:
        with running(probing=True), host.no_gradient(), np.errstate(all="ignore"):
            yield
    finally:
        for weight, value in saved.values():
            host.assign(weight, value)
        CONTEXT.saved, CONTEXT.training = outer


def probe_call(host: Host, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Call `function` with tensors for the probes, and return its result with probes for the tensors."""
    try:
        return _try(host, function, args, kwargs)
    except Exception:
        if any(isinstance(value, Probe) and None in value.shape[1:] for value in leaves((args, kwargs))):
            for lengths in _OTHER_LENGTHS:
                with suppress(Exception):
                    return _try(host, function, *_resized((args, kwargs), lengths))
        with suppress(Exception):  # code for one example at a time squeezes the batch away
            alone = map_leaves(lambda x: x.alone() if isinstance(x, Probe) else x, (args, kwargs))
            return _try(host, function, *alone)
        raise


def _resized(arguments: Any, lengths: tuple[int, int]) -> Any:
    return map_leaves(lambda value: value.resized(lengths) if isinstance(value, Probe) else value, arguments)


def _try(host: Host, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    probes = [value for value in leaves((args, kwargs)) if isinstance(value, Probe)]
    varies = any(p.shapes[0] != p.shapes[1] or p.values is not None for p in probes)
    results = []
    with _without_effects(host, function):
        for trial in range(1 + varies):
            made = {id(probe): probe.make(host, trial) for probe in probes}
            positional, named = map_leaves(lambda x, made=made: made.get(id(x), x), (args, kwargs))  # type: ignore[misc]
            results.append(function(*positional, **named))
    return _compare(host, results[0], results[-1])


def _compare(host: Host, first: Any, second: Any) -> Any:
    if isinstance(first, TensorShape) or type(first).__name__ == "Size":
        first, second = tuple(first), tuple(second)
    if is_container(first):
        others = leaves(second)
        return map_leaves(lambda item: _compare(host, item, next(others)), first)
    if isinstance(first, (host.tensor_type, np.ndarray)) or (
        isinstance(first, (int, float)) and first != second
    ):
        return Probe.of_results(host, [first, second])
    return first


def probe_shapes(layer: Any, input_shapes: Any) -> Any:
    """Build a layer for inputs of these shapes, and return the shapes of its outputs."""
    inputs = map_leaves(lambda shape: Probe.of_shape(shape, layer.compute_dtype), input_shapes)
    outputs = probe_call(layer._host, layer, (inputs,), {})
    return map_leaves(lambda output: getattr(output, "shape", None), outputs)
