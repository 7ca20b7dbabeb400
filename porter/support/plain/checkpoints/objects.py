"""The graph of objects that a checkpoint follows, with the edge names that TensorFlow and Keras use."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import dialect
from ..modules import ModuleLogic

OBJECT_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH"
VARIABLE_VALUE = "VARIABLE_VALUE"
_LEGACY_VARIABLES = ("decay", "beta_1", "beta_2", "momentum", "rho")
_OPTIMIZER_INTERNALS = {
    "_trainable_variables",
    "_index_dict",
    "_slots",
    "_added",
    "scalars",
    "state",
    "param_groups",
}


@dataclass(frozen=True)
class VariableHost:
    """What a checkpoint needs from the framework."""

    is_variable: Callable[[Any], bool]
    array: Callable[[Any], np.ndarray]
    assign: Callable[[Any, Any], Any]
    name_of: Callable[[Any], str]
    new_counter: Callable[[], Any]


@dataclass(eq=False)
class Cell:
    """State that TensorFlow keeps in a variable, and a port does not."""

    value: Any
    put: Callable[[np.ndarray], Any]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.value.shape)


def is_optimizer(value: Any) -> bool:
    return hasattr(type(value), "saved_slot_names")


def is_layer(value: Any) -> bool:
    return "_keras" in getattr(value, "__dict__", ())


def is_metric(value: Any) -> bool:
    return hasattr(type(value), "update_state")


def has_layer_list(value: Any) -> bool:
    """Whether it is a functional or sequential model, whose layers are found by position."""
    return is_layer(value) and getattr(value, "_lists_layers", False)


def is_trackable(host: VariableHost, value: Any) -> bool:
    if isinstance(value, (Cell, ModuleLogic, list, tuple, Mapping)) or host.is_variable(value):
        return True
    kinds = (
        "checkpoint_children",
        "named_parameters",
        "apply_gradients",
        "update_state",
        "get_next_as_optional",
    )
    return is_layer(value) or any(hasattr(type(value), kind) for kind in kinds)


def unwrapped(value: Any) -> Any:
    """Keras 2 saves a loss-scaling optimizer as the one inside."""
    wraps = hasattr(type(value), "apply_gradients") and dialect.KERAS < (3,)
    return getattr(value, "inner_optimizer", value) if wraps else value


def _attributes(owner: Any) -> dict[str, Any]:
    hidden = getattr(owner, "_untracked", ())
    return {name: value for name, value in vars(owner).items() if name not in hidden or name == "optimizer"}


def _layer_children(host: VariableHost, layer: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if has_layer_list(layer) and dialect.KERAS >= (3,):
        operations: list[Any] = [{}, *layer.layers]  # The first place is the input's.
        if layer._layer_graph is not None:
            operations = [call.layer or {} for call in layer._layer_graph.steps]
        found = (
            {"_functional": {"_operations": operations}}
            if hasattr(layer, "pop")
            else {"_operations": operations}
        )
    elif has_layer_list(layer):
        weighted = [inner for inner in layer.layers if inner.weights]
        found = {f"layer_with_weights-{place}": inner for place, inner in enumerate(weighted)}
        found |= {f"layer-{place}": inner for place, inner in enumerate(layer.layers)}
    attributes = {name: value for name, value in _attributes(layer).items() if name != "_layers"}
    for weight, _ in layer._keras.weights:  # Keras 2 also files a weight under its own name.
        name = host.name_of(weight).partition(":")[0].rpartition("/")[2]
        if dialect.KERAS < (3,) and name != "Variable":
            found[name] = weight
        elif name in ("kernel", "embeddings") and attributes.get(name) is weight:
            found[f"_{name}"] = weight
    return found | {name: value for name, value in attributes.items() if is_trackable(host, value)}


def _optimizer_children(optimizer: Any, every_generation: bool) -> dict[str, Any]:
    def hyperparameter(name: str) -> Cell:
        name = "schedule_decay" if name == "decay" and hasattr(optimizer, "schedule_decay") else name
        return Cell(
            np.float32(getattr(optimizer, name)), lambda value: setattr(optimizer, name, float(value))
        )

    found = {name: value for name, value in vars(optimizer).items() if name not in _OPTIMIZER_INTERNALS}
    count, rate = found.pop("_iterations"), found.pop("_learning_rate")
    if (shown := found.pop("_current_learning_rate")) is not rate and optimizer.generation == "keras2":
        found["_current_learning_rate"] = shown
    product = optimizer.scalars.get("u_product")
    if optimizer.generation == "v1":
        return found | optimizer.scalars
    if optimizer.generation == "legacy" or every_generation:
        found |= {"iter": count, "learning_rate": rate, "momentum_cache": product}
        numbers = [
            name for name in _LEGACY_VARIABLES if isinstance(getattr(optimizer, name, None), (int, float))
        ]
        found |= {name: hyperparameter(name) for name in numbers}
    if optimizer.generation != "legacy" or every_generation:
        found |= {"_iterations": count, "_learning_rate": rate, "_u_product": product}
        lists = {
            slot: saved[1] for slot, saved in optimizer._saved_as.items() if slot in optimizer.slot_names()
        }
        for slot, name in (lists if optimizer.generation == "legacy" else optimizer.saved_slot_names).items():
            found[name] = [slots[slot] for slots in optimizer._slots.values()]
    return found


def children(host: VariableHost, owner: Any, reading: bool = False) -> dict[str, Any]:
    """The objects that `owner` holds. For `reading`, other versions' names are offered too."""
    if isinstance(owner, Cell) or host.is_variable(owner):
        return {}
    if hasattr(type(owner), "checkpoint_children"):
        found = owner.checkpoint_children()
    elif isinstance(owner, Mapping):
        found = {str(key): value for key, value in owner.items()}
    elif isinstance(owner, (list, tuple)):
        found = dict(zip(getattr(owner, "_fields", ()), owner))
        found |= {
            str(place): item for place, item in enumerate(owner) if not isinstance(item, (int, float, str))
        }
    elif is_optimizer(owner):
        found = _optimizer_children(owner, reading)
    elif is_layer(owner):
        found = _layer_children(host, owner)
    elif hasattr(type(owner), "get_next_as_optional"):
        found = {"position": Cell(np.int64(owner.position), lambda value: owner.seek(int(value)))}
    elif hasattr(type(owner), "named_parameters") and not isinstance(owner, ModuleLogic):
        found = dict(owner.named_parameters())  # one of the target's own modules, added by hand
        for name, buffer in owner.named_buffers():
            found[name] = Cell(buffer, lambda value, buffer=buffer: host.assign(buffer, value))  # type: ignore[misc]
    else:
        found = _attributes(owner)
    return {name: unwrapped(value) for name, value in found.items() if is_trackable(host, value)}


def walk(host: VariableHost, root: Any) -> Iterator[tuple[tuple[str, ...], Any, dict[str, Any]]]:
    """Each object once, breadth first, with its shortest path and its children."""
    pending: list[tuple[tuple[str, ...], Any]] = [((), root)]
    seen = {id(root)}
    for path, owner in pending:
        held = children(host, owner)
        yield path, owner, held
        for name, child in held.items():
            if id(child) not in seen:
                seen.add(id(child))
                pending.append(((*path, name), child))
