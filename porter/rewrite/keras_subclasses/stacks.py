"""A list of layers that one loop makes, where each may take the output of the one before."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.analysis.scopes import Scope
from porter.rewrite.code import is_simple, substitute, template
from porter.rewrite.keras_subclasses.survey import Survey
from porter.rewrite.native_layers.arguments import bound_arguments, is_pure, kind_of
from porter.rewrite.native_layers.flow import chain_start


@dataclass
class Stack:
    loop: ast.comprehension | ast.For
    changes: dict[ast.AST, ast.expr] = field(default_factory=dict)  # of the loop's head


def stack_of(survey: Survey, init: Scope, name: str, value: ast.expr) -> tuple[ast.Call, Stack] | None:
    """The call that makes the items of `self.name = value`, and its loop."""
    match value:
        case ast.ListComp(ast.Call() as call, [loop]) if not loop.ifs:
            return call, Stack(loop)
        case ast.List([]):
            appends = [
                n
                for n in init.nodes
                if isinstance(n, ast.Call) and ast.unparse(n.func) == f"self.{name}.append"
            ]
            if len(appends) == 1 and appends[0].args and isinstance(item := appends[0].args[0], ast.Call):
                outer = survey.facts.parents[survey.facts.parents[appends[0]]]
                if (
                    isinstance(outer, ast.For)
                    and survey.facts.parents[outer] is init.node
                    and not outer.orelse
                ):
                    return item, Stack(outer)
    return None


def chained_size(survey: Survey, call: ast.Call, stack: Stack) -> ast.expr | None:
    """The input size of Dense layers that feed one another. This may change the loop's head."""
    program, loop = survey.program, stack.loop
    units = bound_arguments(program, call).get("units") if kind_of(program, call) == "Dense" else None
    if units is None or not (is_pure(units) and isinstance(loop.target, ast.Name)):
        return None
    inner = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    changing = {node.id for node in inner if isinstance(node.ctx, ast.Store)}
    if (first := chain_start(program, call, changing)) is None:
        return None
    item, taken = loop.target.id, {getattr(node, "id", "") for node in survey.facts.scope_of(call).nodes}
    taken |= survey.facts.scope_of(call).bound
    match loop.iter:
        case ast.Call(ast.Name("range"), [_], []) if not changing & _names(units):
            if item == "_" and sum(node.id == "_" for node in inner) > 1:
                return None
            index = _unused("index", taken) if item == "_" else item
            stack.changes = {loop.target: ast.Name(index)} if index != item else {}
            return _code(f"({ast.unparse(units)}) if {index} else ({first})")
        case items if is_simple(items) and getattr(units, "id", "") == item and changing == {item}:
            size, listed = _unused("size", taken), ast.unparse(items)
            stack.changes = {
                loop.target: ast.Tuple([ast.Name(size), ast.Name(item)]),
                items: _code(f"zip([{first}, *{listed}], {listed})"),
            }
            return ast.Name(size)
    return None


def _names(node: ast.expr) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _unused(name: str, taken: set[str]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name


def _code(text: str) -> ast.expr:
    return substitute(template(text), lambda _: None)


def suits_module_list(survey: Survey, node: ast.expr) -> bool:
    """Whether a list is used in a way that the target's list of modules allows too."""
    match survey.facts.parents[node]:
        case ast.For() | ast.comprehension():
            return True
        case ast.Subscript(holder, index, ast.Load()) if holder is node:
            return not isinstance(index, ast.Slice) or index.step is None
        case ast.Call(ast.Name("len" | "zip" | "enumerate" | "reversed")):
            return True
        case ast.Attribute(_, "append"):
            return survey.facts.scope_of(node).name == "__init__"
    return False
