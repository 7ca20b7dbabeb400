"""Writes an object graph in TensorFlow's format."""

from __future__ import annotations

import itertools
from typing import Any

from ..bundles import write_bundle
from ..messages import message
from .objects import OBJECT_GRAPH, VARIABLE_VALUE, Cell, VariableHost, is_optimizer, walk


def _escaped(*names: str) -> str:
    return "/".join(name.replace(".", "..").replace("/", ".S") for name in names)


def _is_empty_container(owner: Any, held: dict[str, Any]) -> bool:
    return not held and isinstance(owner, (list, tuple, dict))


def write_objects(host: VariableHost, root: Any, prefix: str) -> None:
    found = [
        (path, owner, held) for path, owner, held in walk(host, root) if not _is_empty_container(owner, held)
    ]
    numbers = {id(owner): number for number, (_, owner, _) in enumerate(found)}
    graph = message("ObjectGraph", nodes=[{} for _ in found])
    values: dict[str, Any] = {}

    def add_value(node: Any, path: str, value: Any) -> None:
        key = f"{path}/.ATTRIBUTES/{VARIABLE_VALUE}"
        name = "" if isinstance(value, Cell) else host.name_of(value).partition(":")[0]
        node.attributes.add(name=VARIABLE_VALUE, full_name=name, checkpoint_key=key)
        values[key] = value.value if isinstance(value, Cell) else value

    for node, (path, owner, held) in zip(list(graph.nodes), found):
        for name, child in held.items():
            if id(child) in numbers:
                node.children.add(node_id=numbers[id(child)], local_name=name)
        if isinstance(owner, Cell) or host.is_variable(owner):
            add_value(node, _escaped(*path), owner)
        elif is_optimizer(owner) and not owner.generation.startswith("keras"):
            saved = [(numbers[key], slots) for key, slots in owner._slots.items() if key in numbers]
            for (number, slots), (slot, name) in itertools.product(saved, owner.saved_slot_names.items()):
                node.slot_variables.add(
                    original_variable_node_id=number, slot_name=name, slot_variable_node_id=len(graph.nodes)
                )
                place = f"{_escaped(*found[number][0])}/.OPTIMIZER_SLOT/{_escaped(*path, name)}"
                add_value(graph.nodes.add(), place, slots[slot])

    arrays = ((key, host.array(value)) for key, value in values.items())
    narrow = {key: "bfloat16" for key, value in values.items() if "bfloat16" in str(value.dtype)}
    write_bundle(prefix, itertools.chain(arrays, [(OBJECT_GRAPH, graph.SerializeToString())]), narrow)
