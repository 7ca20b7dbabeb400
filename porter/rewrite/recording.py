"""Proves that an expression runs while no tape records, so that no gradient is ever taken through it."""

from __future__ import annotations

import ast
from collections import defaultdict
from typing import TYPE_CHECKING

from porter.analysis.kinds import Foreign, Tape, has, is_all
from porter.analysis.origins import last_name
from porter.analysis.scopes import Scope

if TYPE_CHECKING:
    from porter.rewrite.program import Program

_PLAIN_DECORATORS = {"function", "staticmethod", "classmethod"}
_EXHAUSTERS = {"sum", "max", "min", "all", "any", "list", "tuple", "sorted", "join"}


class Recording:
    """It goes by names, not by values: a function that is mentioned other than in a call may run anywhere."""

    def __init__(self, program: Program) -> None:
        self.facts = program.facts
        self.is_lexical = _tapes_are_lexical(program)
        self.mentions: dict[str, list[ast.AST]] = defaultdict(list)
        self._scopes: dict[Scope, bool] = {}
        for node in program.nodes():
            match node:
                case ast.Name(name) | ast.Attribute(_, name) | ast.Constant(str(name)):
                    self.mentions[name].append(node)
                case ast.alias(name, str()):
                    self.mentions[name].append(node)

    def is_off_at(self, node: ast.AST) -> bool:
        if not self.is_lexical:
            return False
        for outer in self.facts.ancestors(node):
            if isinstance(outer, (ast.With, ast.AsyncWith)) and any(map(self._may_record, outer.items)):
                return False
            if (
                isinstance(outer, ast.GeneratorExp)
                and last_name(self.facts.parents[outer]) not in _EXHAUSTERS
            ):
                return False
            if outer in self.facts.scopes:
                return self._is_off_in(self.facts.scopes[outer])
        return False

    def _may_record(self, item: ast.withitem) -> bool:
        value = self.facts.value(item.context_expr)
        return has(value, Tape) or not (self.facts.row(item.context_expr) or is_all(value, Foreign))

    def _is_off_in(self, scope: Scope) -> bool:
        if scope not in self._scopes:
            self._scopes[scope] = False  # for a recursion
            calls = [self.facts.call_of(mention) for mention in self.mentions[scope.name]]
            self._scopes[scope] = scope.parent is None or (
                self._runs_only_by_name(scope)
                and bool(calls)
                and all(call and self.is_off_at(call) for call in calls)
            )
        return self._scopes[scope]

    def _runs_only_by_name(self, scope: Scope) -> bool:
        """Python calls the special methods, and a base class may call any other."""
        if not isinstance(scope.node, ast.FunctionDef) or scope.is_generator or scope.name.startswith("__"):
            return False
        if not {last_name(decorator) for decorator in scope.node.decorator_list} <= _PLAIN_DECORATORS:
            return False
        bases = getattr(scope.parent and scope.parent.node, "bases", ())
        return all(self._calls_no_method(base) for base in bases)

    def _calls_no_method(self, base: ast.expr) -> bool:
        row = self.facts.row(base)
        return row.name == "tf.Module" if row else getattr(base, "id", "") == "object"


def _tapes_are_lexical(program: Program) -> bool:
    """Whether a tape records only while its own `with` block, or something that it calls, is running."""
    facts = program.facts
    if facts.dialect.graph or program.uses(r"\.(gradients|hessians)$"):
        return False
    items = [facts.parents[site] for site in program.tapes]
    if not all(isinstance(item, ast.withitem) for item in items):
        return False
    inside = (node for item in items for node in ast.walk(facts.parents[item]))
    return not any(isinstance(node, (ast.Yield, ast.YieldFrom, ast.Await)) for node in inside) and not any(
        getattr(node, "attr", "") in ("__enter__", "enter_context", "_push_tape") for node in program.nodes()
    )
