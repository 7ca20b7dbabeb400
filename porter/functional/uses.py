"""Proves that nothing in a program can tell a functional model from a subclass with the same layers."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from porter.analysis.facts import Facts
from porter.analysis.kinds import (
    UNKNOWN,
    Array,
    Container,
    Kind,
    Tensor,
    Tuple,
    Value,
    has,
    is_all,
    only,
    union,
)
from porter.analysis.layer_loops import ignores_weightless_layers
from porter.analysis.model_uses import ALIKE, FEEDING, graph_readers, holds, passed_away, uses_of
from porter.functional.model import Layer, Network, is_chain, tensors_of
from porter.functional.names import keras_kind
from porter.lift.errors import Refusal, shown
from porter.rewrite.code import argument, arguments_of, literal
from porter.support.plain.keras.settings import snake_case

_REFUSED_ROWS = re.compile(
    r"Checkpoint|BackupAndRestore|saved_model|save_model|plot_model|model_to_dot|clone_model|\.lite\."
    r"|mixed_precision|dtype_policy|set_floatx|\.distribute\.|^tf\.Module$"
)
_OF_STATE = re.compile(r"(Batch|Spectral)Normalization|stateful|assign|add_update|applications")
_DROPPED = "InputLayer|Lambda|Add|Subtract|Multiply|Concatenate"


def _nodes(facts: Facts) -> Iterator[ast.AST]:
    return (node for module in facts.modules.values() for node in module.file.nodes)


def _at(node: ast.AST) -> str:
    return f"{shown(node)} on line {node.lineno}"  # type: ignore[attr-defined]


def check_program(facts: Facts) -> None:
    """Refuse what looks at a model's graph, its names or its files, whichever model that is."""
    for node, reference in facts.references.items():
        if _REFUSED_ROWS.search(reference.row.name if reference.row else reference.name):
            raise Refusal(node, f"the program's use of {reference.name}")
    for reader in graph_readers(facts):
        raise Refusal(reader, _at(reader))
    stems = {*map(snake_case, {keras_kind(facts, node) for node in _nodes(facts)}), "functional"}
    automatic = re.compile(rf"({'|'.join(stems - {''})})_\d|({'|'.join(stems - {''})})(_loss|/|$)")
    given_names = {n.value for n in _nodes(facts) if isinstance(n, ast.keyword) and n.arg == "name"}
    own = {getattr(node, "value", None) for node in given_names}
    for node in _nodes(facts):
        if isinstance(node, ast.Name) and node.id in ("eval", "exec", "globals", "locals"):
            raise Refusal(node, f"the program's use of {shown(node)}")
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in own:
            is_key = isinstance(facts.parents.get(node), (ast.Dict, ast.Subscript))
            if is_key and automatic.match(node.value.removeprefix("val_")):
                raise Refusal(node, f"the automatic name {_at(node)}")


def check_uses(facts: Facts, network: Network) -> None:
    """Check each expression that may hold the model, and note what the class must provide."""
    fed: list[tuple[Value, ast.Call]] = []
    for node in uses_of(facts, network.call):
        if isinstance(node, ast.Call):
            if holds(facts.value(node.func), network.call):
                _check_call(facts, network, node)
                fed.append((facts.value(node.args[0]), node))
            if passed_away(facts, node, network.call):
                raise Refusal(node, _at(node))
        elif isinstance(node, ast.Attribute) and holds(facts.value(node.value), network.call):
            call = facts.call_of(node)
            if call and FEEDING.fullmatch(node.attr):
                data = argument(call, 0, "x") or argument(call, 0, "generator")
                fed.append((facts.value(data) if data else _first_unpacked(facts, call), call))
                network.is_fed = True
                network.has_keyed_outputs |= _has_dict(facts, argument(call, 1, "y"))
            elif node.attr in ("layers", "get_layer"):
                _look_up(facts, network, node)
            elif not ALIKE.fullmatch(node.attr):
                raise Refusal(node, _at(node))
            if node.attr == "compile":
                network.is_compiled = True
                network.has_keyed_outputs |= any(
                    _has_dict(facts, x) for x in (arguments_of(call) if call else ())
                )
            network.builds |= node.attr in ("summary", "count_params")
    if not fed:
        raise Refusal(network.call, "the lack of a call in this program")
    if network.is_fed:
        _choose_form(facts, network, fed)
    for kinds, call in () if network.is_fed else fed:
        _check_data(facts, network, kinds, call)
    _check_order(facts, network)
    _check_shared_state(facts, network)


def _is_dict(kind: Kind) -> bool:
    return isinstance(kind, Container) and kind.type == "dict"


def _has_dict(facts: Facts, node: ast.expr | None) -> bool:
    return node is not None and any(map(_is_dict, facts.value(node)))


def _choose_form(facts: Facts, network: Network, fed: list[tuple[Value, ast.Call]]) -> None:
    """The class brings any data to one form. For a dict it needs the inputs' names."""
    keyed = [call for kinds, call in fed if any(map(_is_dict, kinds))]
    is_named, may_be_keys = all(input_keys(network)), _may_be_keys(facts, network)
    is_unseen = any(not is_all(kinds, Array, Tensor, Tuple, Container) for kinds, _ in fed)
    if not is_named and (keyed or may_be_keys):
        call = [*keyed, fed[0][1]][0]
        raise Refusal(call, f"the form of the data in {_at(call)}")
    network.takes = "dict" if isinstance(network.inputs, dict) or len(keyed) == len(fed) else "list"
    network.may_get_keys = is_named and (bool(keyed) or may_be_keys or is_unseen)


def _check_call(facts: Facts, network: Network, call: ast.Call) -> None:
    if (
        len(call.args) != 1
        or isinstance(call.args[0], ast.Starred)
        or any(keyword.arg != "training" for keyword in call.keywords)
    ):
        raise Refusal(call, f"the arguments of {_at(call)}")
    network.is_nested |= any(tensor.node for tensor in only(facts.leaves(call.args[0]), Tensor))


def _first_unpacked(facts: Facts, call: ast.Call) -> Value:
    kinds = facts.value(call.args[0].value) if call.args else UNKNOWN  # type: ignore[attr-defined]
    return union(*(facts.heap.items(k)[0] if isinstance(k, Tuple) and k.size else UNKNOWN for k in kinds))


def _check_data(facts: Facts, network: Network, kinds: Value, call: ast.Call) -> None:
    """A functional model takes its inputs in any nest, or by name. A class takes them in one form."""
    inputs = list(tensors_of(network.inputs))
    dicts = list(filter(_is_dict, kinds))
    lists = [
        k for k in (*only(kinds, Container), *only(kinds, Tuple)) if getattr(k, "type", "list") == "list"
    ]
    names = input_keys(network)
    is_deep = any(has(facts.heap.contents(kind), Container, Tuple) for kind in lists)
    if len(dicts) == len(kinds) and all(names):
        form = "dict"
    elif dicts or is_deep or (lists and len(inputs) == 1):
        form = ""
    elif len(lists) == len(kinds) or not _may_be_keys(facts, network):
        form = "list"
    else:
        form = "dict" if isinstance(network.inputs, dict) else ""
    if not form or network.takes not in ("", form):
        raise Refusal(call, f"the form of the data in {_at(call)}")
    network.takes = form


def input_keys(network: Network) -> list[str]:
    """The key of each input in a dict of data, or "" where that is not written out."""
    if isinstance(network.inputs, dict):
        return sorted(network.inputs)
    return [tensor.step.layer.keras_name for tensor in tensors_of(network.inputs)]  # type: ignore[union-attr]


def _may_be_keys(facts: Facts, network: Network) -> bool:
    """Whether data of unknown form may name the inputs."""
    layers = [tensor.step.layer for tensor in tensors_of(network.inputs) if tensor.step.layer]
    if isinstance(network.inputs, dict) or any("name" in x.arguments and not x.keras_name for x in layers):
        return True
    own, names = {layer.arguments.get("name") for layer in layers}, set(input_keys(network)) - {""}
    for node in _nodes(facts) if names else ():
        if node not in own and (
            getattr(node, "arg", None) if isinstance(node, ast.keyword) else literal(node)
        ) in [*names]:
            return True
    return (
        bool(names)
        and any("Dataset" in reference.name for reference in facts.references.values())
        and any(
            word in module.file.text
            for module in facts.modules.values()
            for word in ("dict(", "csv", "parse_")
        )
    )


def _look_up(facts: Facts, network: Network, node: ast.Attribute) -> None:
    """A layer that is looked up by its place or name becomes an attribute."""
    whole = facts.parents[node]
    if node.attr == "layers" and ignores_weightless_layers(facts, node, _DROPPED):
        return
    steps = [step for step in network.in_keras_order() if step.layer or not facts.dialect.keras3]
    key = None
    if node.attr == "layers" and isinstance(whole, ast.Subscript):
        key = literal(whole.slice)
    elif node.attr == "get_layer" and isinstance(whole, ast.Call) and len(whole.args + whole.keywords) == 1:  # type: ignore[operator]
        key = literal([*whole.args, *(keyword.value for keyword in whole.keywords)][0])
    found: Layer | None = None
    if isinstance(key, str):
        found = next((layer for layer in network.layers if layer.keras_name == key), None)
    elif isinstance(key, int) and -len(steps) <= key < len(steps) and all(step.is_one for step in steps):
        found = steps[key].kept
    if (
        found is None
        or found.loop
        or (network.loops and isinstance(key, int))
        or len(facts.value(node.value)) > 1
    ):
        raise Refusal(node, _at(whole if isinstance(whole, ast.expr) else node))
    network.lookups[whole] = (node.value, found)  # type: ignore[index]


def _check_order(facts: Facts, network: Network) -> None:
    """Where the order of the layers is unsure and matters, they must form a chain."""
    kept = [step for step in network.steps if step.kept]
    if is_chain(kept):
        return
    for step in network.steps:
        if not step.is_one:  # Keras lists branches by their number of ops
            raise Refusal(step.node, f"{shown(step.node)}, which leaves the order of its layers open")
    for node in facts.named("training") if facts.dialect.keras3 else ():
        if isinstance(node, ast.keyword) and isinstance(node.value, ast.Constant):
            call = facts.parents[node]
            if any(step.node is call for step in kept) or facts.scope_of(node).name == "call":
                raise Refusal(node, f"{_at(call)}, whose flag Keras 3 passes on to other branches")


def _check_shared_state(facts: Facts, network: Network) -> None:
    """A layer that is called twice must see its inputs in Keras's order, if the calls may change it."""
    if not facts.mentions(_OF_STATE.pattern):
        return
    for layer in network.layers:
        written = [step for step in network.steps if step.layer is layer]
        may_change = layer.kind in ("", "Model", "Sequential", "Bidirectional", "TimeDistributed")
        may_change |= "stateful" in layer.arguments or bool(_OF_STATE.search(layer.kind))
        if may_change and written != [step for step in network.as_keras_runs() if step.layer is layer]:
            raise Refusal(layer.code, f"the calls of {shown(layer.code)}, which Keras makes in another order")
