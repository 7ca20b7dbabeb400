"""What a program does with a Keras model, for the rewrites that change how the model is put together."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from porter.analysis.classes import forward_name
from porter.analysis.facts import Facts
from porter.analysis.kinds import Instance, Kind, SupportObject, Tensor, Unknown, Value, only

FEEDING = re.compile(r"(fit|evaluate|predict)(_generator)?|(train|test|predict)_on_batch")
WEIGHT_LISTS = re.compile(r"((non_)?trainable_)?(weights|variables)")
# The members that mean the same however a model holds its layers.
ALIKE = re.compile(
    rf"compile|summary|count_params|[gs]et_weights|{WEIGHT_LISTS.pattern}|trainable|loss(es)?"
    r"|metrics(_names)?|reset_(metrics|states)|optimizer|history|stop_training"
)
_OF_THE_GRAPH = re.compile(
    r"(in|out)puts?(_shape|_names|_spec)?|get_(in|out)put(_shape)?_at|_?(in|out)bound_nodes|name"
    r"|save(_weights)?|load_weights|export|to_json|to_yaml|get_config|compute_output_shape"
)
_ON_OTHER_OBJECTS = {"inputs", "outputs", "input_shape"}  # too common to suspect on a value of unknown kind
_LOOKING = {"print", "zip", "enumerate", "len", "list", "tuple", "append"}


def holds(kinds: Value, maker: ast.Call) -> bool:
    """Whether a value may be a model that `maker` made."""
    return any(kind.site is maker for kind in only(kinds, SupportObject))


def uses_of(facts: Facts, maker: ast.Call) -> list[ast.AST]:
    """The reads of a model's members, the calls of it, and the calls that are given it."""
    return facts.cached(_uses_by_maker).get(maker, [])


def _uses_by_maker(facts: Facts) -> dict[ast.AST | None, list[ast.AST]]:
    found: dict[ast.AST | None, list[ast.AST]] = defaultdict(list)
    for node in (node for module in facts.modules.values() for node in module.file.nodes):
        if isinstance(node, ast.Call):
            given = (*node.args, *(keyword.value for keyword in node.keywords))
            kinds = facts.value(node.func).union(*map(facts.leaves, given))
        elif isinstance(node, ast.Attribute):
            kinds = facts.value(node.value)
        else:
            continue
        for maker in {kind.site for kind in only(kinds, SupportObject)}:
            found[maker].append(node)
    return found


def passed_away(facts: Facts, call: ast.Call, maker: ast.Call) -> bool:
    """Whether a call hands the model to code that the analysis does not follow."""
    given = (*call.args, *(keyword.value for keyword in call.keywords))
    if not any(holds(facts.leaves(each), maker) for each in given):
        return False
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
    is_layer = any(isinstance(kind, (Instance, SupportObject)) for kind in facts.value(call.func))
    return not (name in _LOOKING or (facts.callees.get(call) and not facts.row(call) and not is_layer))


def graph_readers(facts: Facts) -> Iterator[ast.Attribute]:
    """Each look at the graph, the names or the files of any layer, or at the layers of an unknown model."""
    for node in (node for module in facts.modules.values() for node in module.file.nodes):
        if (
            isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Load)
            and node not in facts.references
        ):
            is_listing = node.attr in ("layers", "get_layer")
            if (is_listing or _OF_THE_GRAPH.fullmatch(node.attr)) and any(
                _is_read(facts, kind, node.attr, is_listing) for kind in facts.value(node.value)
            ):
                yield node


def _is_read(facts: Facts, kind: Kind, name: str, is_listing: bool) -> bool:
    if isinstance(kind, Unknown):
        return name not in _ON_OTHER_OBJECTS
    if isinstance(kind, Tensor):
        return name == "name"
    if isinstance(kind, Instance):
        is_own = name in kind.scope.assigned_attributes | kind.scope.bound
        return forward_name(facts, kind) == "call" and not (is_listing or is_own)
    is_keras = isinstance(kind, SupportObject) and kind.definition.inherits("LayerLogic")
    return is_keras and not (is_listing and kind.site)  # type: ignore[attr-defined]
