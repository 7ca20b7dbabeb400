"""Proves that the Keras objects around a native module use it only in ways that cannot tell."""

from __future__ import annotations

import ast

from porter.analysis.kinds import (
    Class,
    Container,
    Function,
    Instance,
    Method,
    SupportObject,
    Tensor,
    Unknown,
    has,
    is_all,
    only,
)
from porter.analysis.scopes import Scope
from porter.rewrite.keras_subclasses.survey import Survey
from porter.rewrite.native_layers.arguments import Obstacle, kind_of, located
from porter.rewrite.native_layers.proofs import check_weights

WEIGHT_LISTS = {"trainable_variables", "trainable_weights", "variables", "weights"}
# The members of a Keras layer or model that show what it is made of.
_REVEALING = {
    *("layers", "get_layer", "submodules", "_layers", "_flatten_layers", "_self_tracked_trackables"),
    *("save", "save_weights", "load_weights", "export", "to_json", "save_own_variables", "quantize"),
    *("load_own_variables", "get_weight_paths", "get_state_tree", "set_state_tree", "stateless_call"),
    "__dict__",
}
_FROZEN_LISTS = {"non_trainable_variables", "non_trainable_weights"}
_HARMLESS_BUILTINS = {"len", "zip", "enumerate", "reversed", "list", "tuple", "super"}
_OF_LISTS = {"append", "extend", "values", "items"}


def is_handed_over(survey: Survey, node: ast.expr) -> ast.Call | None:
    """The call that gives a value to code that is not the user's, if there is one."""
    facts = survey.facts
    parent = facts.parents[node]
    call = facts.parents[parent] if isinstance(parent, (ast.keyword, ast.Starred)) else parent
    if not isinstance(call, ast.Call) or call.func is node:
        return None
    callee = facts.value(call.func)
    of_lists = all(
        isinstance(k, Method) and k.name in _OF_LISTS and isinstance(k.receiver, Container) for k in callee
    )
    harmless = of_lists or getattr(call.func, "id", "") in _HARMLESS_BUILTINS
    return None if harmless or is_all(callee, Function, Class) else call


def check_owners(survey: Survey, scope: Scope, has_weights: bool) -> None:
    """Check what the program does with the objects that hold an object of `scope`, itself included."""
    facts, program = survey.facts, survey.program
    holders, inside_keras = survey.holders(scope), False
    for node in (node for holder in holders for node in survey.mentions(Instance(holder))):
        if called := facts.call_of(node):
            inside_keras |= any(t.node for given in called.args for t in only(facts.leaves(given), Tensor))
        elif call := is_handed_over(survey, node):
            row = facts.row(call)
            if _adds_to_sequential(survey, call):
                inside_keras = True
            elif not (getattr(call.func, "id", "") == "isinstance" or (row and row.name == "tf.function")):
                raise Obstacle(f"{located(call)}, which is given the object")
    lists: list[ast.expr] = []
    for member in facts.named(*_REVEALING, *WEIGHT_LISTS, *_FROZEN_LISTS):
        if isinstance(member, ast.Attribute) and _may_hold(survey, member, holders, inside_keras):
            if member.attr in _REVEALING:
                raise Obstacle(located(member))
            lists.append(member)
    check_weights(program, lists if has_weights else [], in_order=all(map(survey.is_keras, holders)))


def _adds_to_sequential(survey: Survey, call: ast.Call) -> bool:
    if isinstance(call.func, ast.Attribute) and call.func.attr == "add":
        return is_all(survey.facts.value(call.func.value), SupportObject)
    return kind_of(survey.program, call) == "Sequential"


def _may_hold(survey: Survey, node: ast.Attribute, holders: list[Scope], inside_keras: bool) -> bool:
    """Whether an attribute may be Keras's own, on an object that holds the module."""
    if node in survey.facts.references:
        return False
    value = survey.facts.value(node.value)
    owners = [getattr(kind, "receiver", kind) for kind in value]
    classes = [kind.scope for kind in owners if isinstance(kind, Instance) and survey.forward(kind.scope)]
    inherited = getattr(getattr(node.value, "func", None), "id", "") == "super"
    if any(
        (inside_keras or s in holders) and (inherited or not survey.defines(s, node.attr)) for s in classes
    ):
        return True
    models = [kind for kind in only(value, SupportObject) if kind.definition.inherits("Layer")]
    if any(not kind.definition.inherits("BuiltinLayer") and kind.site is None for kind in models):
        return True  # such as a callback's model
    wrapping = any(kind.definition.inherits("ModelLogic") for kind in models)
    return (inside_keras and wrapping) or (has(value, Unknown) and node.attr != "save")
