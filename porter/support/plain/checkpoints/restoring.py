"""Restores an object graph. Variables that do not exist yet get their values when they are created."""

from __future__ import annotations

import contextlib
import re
import warnings
import weakref
from collections.abc import Callable, Iterator
from typing import Any, Self

from ..bundles import BundleReader
from ..damage import BadFileError
from ..files import as_bytes
from ..messages import parse_message
from ..tracking import WAITING
from .objects import (
    OBJECT_GRAPH,
    VARIABLE_VALUE,
    Cell,
    VariableHost,
    children,
    has_layer_list,
    is_layer,
    is_metric,
    is_optimizer,
    walk,
)

# Edges to Keras's own bookkeeping, which a port has no use for.
_UNUSED = {"keras_api", "_variables", "seed_generator", "_compile_metrics", "_loss_tracker", "loss_scale"}
_POSITIONAL = re.compile(r"layer(_with_weights)?-\d+|_functional|_operations|_layers")


class _WatchedList(list):
    """Stands in for a list that the checkpoint holds more items of."""

    changed: Callable[[], None]

    def append(self, item: Any) -> None:
        super().append(item)
        self.changed()

    def extend(self, items: Any) -> None:
        super().extend(items)
        self.changed()


class _WatchedDict(dict):
    changed: Callable[[], None]

    def __setitem__(self, key: Any, item: Any) -> None:
        super().__setitem__(key, item)
        self.changed()


def _reference(value: Any) -> Callable[[], Any]:
    try:
        return weakref.ref(value)
    except TypeError:
        return lambda: value


def _listing(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


def _warn_of_unused(prefix: str, unused: dict[int, str]) -> None:
    if unused:
        cure = "call expect_partial() on the result of restore() if that is meant"
        warnings.warn(
            f"{prefix}: nothing took the values {_listing([*unused.values()])}; {cure}", stacklevel=2
        )


class Restoration:
    """Matches objects with a checkpoint's nodes. Each round changes every variable that it finds, or none."""

    def __init__(self, host: VariableHost, bundle: BundleReader) -> None:
        self.host, self.bundle = host, bundle
        self.nodes = parse_message("ObjectGraph", as_bytes(bundle.read(OBJECT_GRAPH)), bundle.prefix).nodes
        self.edges = [{edge.local_name: edge.node_id for edge in node.children} for node in self.nodes]
        slots = [slot for node in self.nodes for slot in node.slot_variables]
        named = [number for edges in self.edges for number in edges.values()]
        named += [n for slot in slots for n in (slot.original_variable_node_id, slot.slot_variable_node_id)]
        self.keys = {
            number: attribute.checkpoint_key
            for number, node in enumerate(self.nodes)
            for attribute in node.attributes
            if attribute.name == VARIABLE_VALUE
        }
        if not all(0 <= number < len(self.nodes) for number in (0, *named)):
            raise BadFileError(bundle.prefix, "its object graph is corrupt")
        if absent := [key for key in self.keys.values() if key not in bundle.shapes]:
            raise BadFileError(bundle.prefix, f"the variables {_listing(absent)} are listed but missing")
        self.matched: dict[int, Callable[[], Any]] = {}
        wanted = self._reachable(0) | {slot.slot_variable_node_id for slot in slots}
        self.unused = {
            number: key.partition("/.ATTRIBUTES")[0] for number, key in self.keys.items() if number in wanted
        }
        self.warning = weakref.finalize(self, _warn_of_unused, bundle.prefix, self.unused)
        self._optimizers: dict[int, Callable[[], Any]] = {}
        self._busy = False

    def _reachable(self, start: int) -> set[int]:
        found, pending = {start}, [start]
        for number in pending:
            fresh = {child for name, child in self.edges[number].items() if name not in _UNUSED} - found
            found |= fresh
            pending += fresh
        return found

    def _numbered(self, number: int, prefix: str = "") -> list[int]:
        """The children with such a name and a number, in order. Numbers may be skipped."""
        edges = self.edges[number]
        names = [name for name in edges if re.fullmatch(rf"{prefix}\d+", name)]
        return [edges[name] for name in sorted(names, key=lambda name: (len(name), name))]

    def _layer_pairs(self, model: Any, number: int) -> list[tuple[Any, int]]:
        """Versions differ in which inputs and ops count as layers, so go by the layers that have weights."""
        edges = self.edges[self.edges[number].get("_functional", number)]
        listed = edges.get("_operations", edges.get("_layers"))
        stored = self._numbered(number, "layer-") if listed is None else self._numbered(listed)
        if not all(layer.built for layer in model.layers):
            has_input = len(stored) == len(model.layers) + 1 and not self.edges[stored[0]]
            return list(zip(model.layers, stored[has_input:]))
        weighted = self._numbered(number, "layer_with_weights-")
        weighted = weighted or [layer for layer in stored if self._reachable(layer) & self.keys.keys()]
        return list(zip((layer for layer in model.layers if layer.weights), weighted))

    def _pairs(self, owner: Any, number: int, resume: Callable[[], None]) -> Iterator[tuple[Any, int]]:
        held, positional = children(self.host, owner, reading=True), has_layer_list(owner)
        if positional:
            yield from self._layer_pairs(owner, number)
        for name, stored in self.edges[number].items():
            child: Any = held.get(name)
            if child is None and (is_layer(owner) or is_optimizer(owner)):
                child = held.get(name[1:] if name.startswith("_") else f"_{name}")
            if child is None or name in _UNUSED or (positional and _POSITIONAL.fullmatch(name)):
                continue
            growing = type(child) in (list, dict) and len(child) < len(self.edges[stored])
            if growing and not is_layer(owner) and getattr(owner, "__dict__", {}).get(name) is child:
                watched: Any = _WatchedList if type(child) is list else _WatchedDict
                child = vars(owner)[name] = watched(child)
                child.changed = resume
            yield child, stored

    def _resumer(self, owner: Any, number: int) -> Callable[[], None]:
        reference = _reference(owner)
        return lambda: self.match(reference(), number)

    def _wait(self, owner: Any, number: int) -> None:
        if (self._reachable(number) & self.unused.keys() or self.nodes[number].slot_variables) and hasattr(
            owner, "__weakref__"
        ):
            if id(owner) not in WAITING:
                weakref.finalize(owner, WAITING.pop, id(owner), None)
            WAITING[id(owner)] = lambda grown: self.match(grown, number)
        elif id(owner) in WAITING:
            del WAITING[id(owner)]

    def match(self, root: Any, start: int = 0, *more_roots: Any) -> None:
        if self._busy or root is None:
            return
        self._busy = True
        try:
            found, owners = self._search([(owner, start) for owner in (root, *more_roots)])
            self._assign(found)
            self._assign(dict(self._slots()))
            for owner, number in owners:
                self._wait(owner, number)
        finally:
            self._busy = False

    def _search(self, pending: list[tuple[Any, int]]) -> tuple[dict[int, Any], list[tuple[Any, int]]]:
        """Return the variables that have no value yet by node, and the other objects with their nodes."""
        found: dict[int, Any] = {}
        owners, seen = [], set()
        for owner, number in pending:
            if (id(owner), number) in seen:
                continue
            seen.add((id(owner), number))
            if isinstance(owner, Cell) or self.host.is_variable(owner):
                if number in self.keys and number not in self.matched:
                    found.setdefault(number, owner)
                continue
            owners.append((owner, number))
            pending += self._pairs(owner, number, self._resumer(owner, number))
            if is_optimizer(owner):
                self._optimizers[number] = _reference(owner)
            for attribute in self.nodes[number].attributes:
                if attribute.name != "OBJECT_CONFIG_JSON":
                    key = attribute.checkpoint_key
                    warnings.warn(
                        f"{self.bundle.prefix}: only TensorFlow can restore {key}, so it starts afresh",
                        stacklevel=2,
                    )
        return found, owners

    def _slots(self) -> Iterator[tuple[int, Any]]:
        """The slots that optimizers before Keras 2.11 saved with their variables."""
        for number, reference in self._optimizers.items():
            if (optimizer := reference()) is None:
                continue
            own = {
                optimizer._saved_as[slot][0]: slot
                for slot in optimizer.slot_names()
                if slot in optimizer._saved_as
            }
            for slot in self.nodes[number].slot_variables:
                variable = self.matched.get(slot.original_variable_node_id, lambda: None)()
                wanted = slot.slot_variable_node_id in self.unused and slot.slot_name in own
                ready = id(variable) in optimizer._slots or not optimizer.generation.startswith("keras")
                if wanted and ready and self.host.is_variable(variable):
                    yield slot.slot_variable_node_id, optimizer.get_slot(variable, own[slot.slot_name])

    def _assign(self, found: dict[int, Any]) -> None:
        for number, variable in found.items():
            check_shape(self.bundle, self.keys[number], variable)
        for number, variable in found.items():
            value = self.bundle.read(self.keys[number])
            variable.put(value) if isinstance(variable, Cell) else self.host.assign(variable, value)
            self.matched[number] = _reference(variable)
            self.unused.pop(number, None)


def check_shape(bundle: BundleReader, key: str, variable: Any) -> None:
    if (shape := tuple(variable.shape)) != bundle.shapes[key]:
        cause = (
            f"{key.partition('/.ATTRIBUTES')[0]} has shape {bundle.shapes[key]}, but the variable has {shape}"
        )
        raise BadFileError(bundle.prefix, cause, "build the model as it was when it was saved")


def _model_variables(host: VariableHost, root: Any) -> dict[str, Any]:
    """By path: the variables under `root`, less those of metrics and the count of saves."""
    found = list(walk(host, root))
    counted = {id(child) for _, owner, held in found if is_metric(owner) for child in held.values()}
    return {
        "/".join(path): owner
        for path, owner, _ in found
        if host.is_variable(owner) and id(owner) not in counted and path[-1] != "save_counter"
    }


class LoadStatus:
    """What a restore has matched so far."""

    def __init__(
        self, host: VariableHost, root: Any, restoration: Restoration | None, by_name: bool = False
    ) -> None:
        self._host, self._root, self._restoration, self._by_name = host, root, restoration, by_name

    def _checked(self) -> Restoration | None:
        if self._restoration is None and not self._by_name:
            raise AssertionError("no checkpoint was given, so nothing was restored")
        return self._restoration

    def assert_existing_objects_matched(self) -> Self:
        if restoration := self._checked():
            matched = {id(reference()) for reference in restoration.matched.values()}
            variables = _model_variables(self._host, self._root)
            if missing := [path for path, variable in variables.items() if id(variable) not in matched]:
                raise AssertionError(f"{restoration.bundle.prefix}: it has no value for {_listing(missing)}")
        return self

    def assert_consumed(self) -> Self:
        if (restoration := self._checked()) and restoration.unused:
            left = _listing([*restoration.unused.values()])
            raise AssertionError(f"{restoration.bundle.prefix}: nothing took the values {left}")
        return self.assert_existing_objects_matched()

    def assert_nontrivial_match(self) -> Self:
        if restoration := self._checked():
            taken = {restoration.keys[number].partition("/")[0] for number in restoration.matched}
            if taken <= {"save_counter"} and _model_variables(self._host, self._root):
                raise AssertionError(f"{restoration.bundle.prefix}: nothing in it matches the objects given")
        return self

    def expect_partial(self) -> Self:
        if self._restoration:
            self._restoration.warning.detach()
        return self


def _restore_by_name(host: VariableHost, bundle: BundleReader, root: Any) -> None:
    """A TensorFlow 1 checkpoint has no object graph, only the names of variables."""
    named = [(host.name_of(v).partition(":")[0], v) for v in _model_variables(host, root).values()]
    missing = [name for name, _ in named if name not in bundle.shapes] if named else ["variable to restore"]
    if missing:
        cause = f"it is a TensorFlow 1 checkpoint, and has no {_listing(missing)}"
        raise BadFileError(
            bundle.prefix, cause, "build the model first, or assign the values from load_variable"
        )
    for name, variable in named:
        check_shape(bundle, name, variable)
    for name, variable in named:
        host.assign(variable, bundle.read(name))


def restore_objects(host: VariableHost, prefix: str, *roots: Any) -> LoadStatus:
    with contextlib.ExitStack() as stack:
        bundle = stack.enter_context(BundleReader(prefix))
        bundle.verify()
        if OBJECT_GRAPH not in bundle.shapes:
            _restore_by_name(host, bundle, roots[0])
            return LoadStatus(host, roots[0], None, by_name=True)
        restoration = Restoration(host, bundle)
        stack.callback(restoration.warning.detach)
        restoration.match(roots[0], 0, *roots[1:])
        stack.pop_all()  # Variables that are created later still need the files.
    return LoadStatus(host, roots[0], restoration)
