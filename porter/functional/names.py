"""What a call in a model's code stands for."""

from __future__ import annotations

import ast
import re

from porter.analysis.classes import forward_name
from porter.analysis.facts import Facts
from porter.analysis.kinds import Foreign, Instance, SupportObject, is_all, only
from porter.lift.errors import Refusal, shown
from porter.rewrite.code import literal
from porter.tables.signatures import BindingError

_BUILTINS = "int|float|bool|len|min|max|abs|round|sum|tuple|list|str|range|enumerate|zip|reversed|sorted"
_PURE = re.compile(rf"builtins\.({_BUILTINS})$|math\.|numpy\.(?!random)")


def keras_kind(facts: Facts, node: ast.AST) -> str:
    """The name of the Keras layer, model or merge function that a call calls, or ""."""
    row = facts.row(node) if isinstance(node, ast.Call) else None
    stem, _, name = row.name.rpartition(".") if row else ("", "", "")
    return name if stem in ("tf.keras", "tf.keras.layers") else ""


def arguments_by_name(facts: Facts, call: ast.Call) -> dict[str, ast.expr]:
    """The arguments of a call of Keras's, less those given as None."""
    row = facts.row(call)
    signature = facts.signature(row) if row else None
    try:
        binding = signature.bind(call, {}) if signature else None
    except BindingError:
        binding = None
    if binding is None or binding.unpacks or binding.rest:
        raise Refusal(call, f"the arguments of {shown(call)}")
    given = binding.named | {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    return {name: node for name, node in given.items() if literal(node) is not None}


def is_layer(facts: Facts, node: ast.AST) -> bool:
    kinds = facts.value(node)
    layers = [*only(kinds, SupportObject), *only(kinds, Instance)]
    return is_all(kinds, SupportObject, Instance) and all(forward_name(facts, k) == "call" for k in layers)


def is_pure_call(facts: Facts, call: ast.Call) -> bool:
    """Whether a call gives the same result whenever it runs, and changes nothing."""
    if row := facts.row(call):
        return not row.stateful and "random" not in row.name
    kinds = facts.value(call.func)
    return is_all(kinds, Foreign) and all(_PURE.match(kind.name) for kind in only(kinds, Foreign))
