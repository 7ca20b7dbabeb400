"""The graph of a functional model: its layers in Keras's order, and a plan to run it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .. import nest
from ..graph.plans import Plan
from ..shapes import TensorShape
from .calls import leaves, map_leaves, mask_of, set_mask
from .depths import by_depth
from .host import Host, Tensor, Tensors
from .settings import is_keras3
from .symbolic import Call, InputLayerLogic, KerasTensor


def _identity(call: Call) -> int:
    return id(call.layer or call)


def _by_depth(outputs: Sequence[KerasTensor], inputs: Sequence[KerasTensor]) -> tuple[list[Call], list[Call]]:
    """Return every call in an order that can run, and one call of each layer or op, deepest first."""
    fed = set(map(id, inputs))

    def origins(values: Sequence[KerasTensor]) -> Iterator[Call]:
        for value in values:
            is_input = isinstance(value.origin.function, InputLayerLogic)
            if is_input and id(value) not in fed:
                raise ValueError(
                    f"the outputs depend on {value.name!r}, which is not among the model's inputs"
                )
            if is_input or id(value) not in fed:
                yield value.origin

    calls, depths = by_depth(origins(outputs), lambda call: origins(call.inputs()), _identity)
    unused = [
        x.origin for x in inputs if isinstance(x.origin.function, InputLayerLogic) and x.origin not in depths
    ]
    deeper = sum(depth > 0 for depth in depths.values())  # an input that nothing reads has depth 0
    return [*unused[::-1], *calls], [*list(depths)[:deeper], *unused, *list(depths)[deeper:]]


def _unwrapped(structure: Any) -> Any:
    is_listed = isinstance(structure, (list, tuple) if is_keras3() else list)
    single = is_listed and len(structure) == 1 and not nest.is_nested(structure[0])
    return structure[0] if single else structure


class Network:
    def __init__(self, inputs: Any, outputs: Any) -> None:
        self.input = inputs if is_keras3() else _unwrapped(inputs)
        self.output = outputs if is_keras3() else _unwrapped(outputs)
        self.inputs: list[KerasTensor] = nest.flatten(inputs)
        self.outputs: list[KerasTensor] = nest.flatten(outputs)
        for value in (*self.inputs, *self.outputs):
            if not isinstance(value, KerasTensor):
                raise ValueError(f"a model's inputs and outputs must come from Input, unlike {value!r}")
        self.extras: list[tuple[KerasTensor, str | None]] = []  # added losses, and metrics with their names
        self.calls, self.steps = _by_depth(self.outputs, self.inputs)
        self._plan: Plan | None = None

    def add_extra(self, value: KerasTensor, metric_name: str | None) -> None:
        self.extras.append((value, metric_name))
        calls, steps = _by_depth([value], self.inputs)
        known = set(map(_identity, self.steps))
        self.calls += [call for call in calls if call not in self.calls]
        self.steps += [call for call in steps if _identity(call) not in known]
        self._plan = None

    def output_names(self) -> list[str]:
        names: list[str] = []
        for value in self.outputs:
            name, number = value.name, 0
            while name in names and not is_keras3():
                number += 1
                name = f"{value.name}_{number}"
            names.append(name)
        return names

    def __call__(self, given: Tensors, mask: Tensors) -> tuple[Tensors, list[Tensor]]:
        """Return the outputs, and the values of the extras."""
        if self._plan is None:
            self._plan = Plan(self.inputs, [*self.outputs, *(value for value, _ in self.extras)])
        values = match_inputs(self.input, given)
        for value, found in zip(values, nest.flatten(mask)):
            if found is not None:
                set_mask(value, found)
        is_ordered = len(self.calls) > len(self.steps)
        is_ordered |= is_keras3() and any("training" in call.kwargs for call in self.calls)
        results = self._run_in_order(values) if is_ordered else self._plan(values)
        count = len(self.outputs)
        return _unwrapped(nest.pack_sequence_as(self.output, results[:count])), results[count:]

    def _run_in_order(self, values: list[Tensor]) -> list[Tensor]:
        """The order matters to a shared layer's state, and to a `training` flag that Keras 3 passes on."""
        known = {id(node): value for node, value in zip(self.inputs, values)}
        for call in self.calls:
            if call.inputs():
                args, kwargs = map_leaves(lambda x: known.get(id(x), x), (call.args, call.kwargs))
                for node, result in zip(leaves(call.outputs), leaves(call.function(*args, **kwargs))):
                    if isinstance(node, KerasTensor):
                        known.setdefault(id(node), result)
        return [known[id(node)] for node in (*self.outputs, *(value for value, _ in self.extras))]


def match_inputs(declared: Any, given: Tensors) -> list[Tensor]:
    """List the given values in the order of the declared inputs, with their dtypes and ranks."""
    inputs, is_keyed = nest.flatten(declared), isinstance(declared, Mapping)
    values = _in_order(
        given, sorted(declared) if is_keyed else [x.name for x in inputs], len(inputs), is_keyed
    )
    return [_conformed(x.host, value, x.name, x.shape, x.dtype) for x, value in zip(inputs, values)]


def match_shapes(host: Host, shapes: Any, names: list[str], given: Tensors) -> Tensors:
    """Bring the given values into the nest of `shapes`, and to their ranks."""
    is_keyed, is_single = isinstance(shapes, Mapping), isinstance(shapes, TensorShape)
    listed = list(shapes.values()) if is_keyed else [shapes] if is_single else shapes
    names = list(shapes) if is_keyed else names or [f"input_{n}" for n in range(1, len(listed) + 1)]
    values = _in_order(given, names, len(listed), is_keyed)
    values = [_conformed(host, *each) for each in zip(values, names, listed)]
    return dict(zip(names, values)) if is_keyed else values[0] if is_single else values


def _in_order(given: Tensors, names: list[str], count: int, is_keyed: bool) -> list[Tensor]:
    if isinstance(given, Mapping):
        if all(name in given for name in names):
            given = [given[name] for name in names]
        elif is_keras3() or not is_keyed:
            raise ValueError(f"the model's inputs are {names}, but the data has {list(given)}")
    values = nest.flatten(given)
    if len(values) != count:
        raise ValueError(f"the model has {count} inputs, but {len(values)} tensors were given")
    return values


def _conformed(host: Host, value: Tensor, name: str, shape: TensorShape, dtype: Any = None) -> Tensor:
    if not isinstance(value, host.tensor_type):
        return value
    given, rank = value, len(value.shape)
    if rank == len(shape) + 1 and value.shape[-1] == 1:
        value = value[..., 0]
    elif rank == len(shape) - 1 and shape[-1] == 1:
        value = value[..., None]
    sizes = zip(tuple(shape)[1:], tuple(given.shape)[1:])
    if any(size not in (None, found) for size, found in sizes) or (is_keras3() and value.ndim != len(shape)):
        raise ValueError(f"the input {name!r} has shape {shape}, but {tuple(given.shape)} was given")
    if dtype is not None and value.dtype != dtype:
        value = host.tensor(value, host.dtype_name(dtype))
    if value is not given:
        set_mask(value, mask_of(given))
    return value
