"""Proves that a loop over `model.layers` does nothing with a layer that has no weights.

A port may then list more such layers than Keras does, or fewer.
"""

from __future__ import annotations

import ast
import re
from typing import Any

from porter.analysis.facts import Facts
from porter.analysis.model_uses import WEIGHT_LISTS

_WEIGHTS = {"kernel", "bias", "gamma", "beta", "embeddings", "kernel_initializer", "kernel_regularizer"}


class _Undecided(Exception):
    pass


def ignores_weightless_layers(facts: Facts, layers: ast.expr, absent: str) -> bool:
    """`layers` is the expression `model.layers`, and the pattern `absent` matches the classes in doubt."""
    loop = facts.parents[layers]
    if not (isinstance(loop, (ast.For, ast.comprehension)) and loop.iter is layers):
        return False
    if not isinstance(loop.target, ast.Name):
        return False
    run = _Run(facts, loop.target.id, absent)
    try:
        if isinstance(loop, ast.comprehension):
            return run.yields_nothing(loop)
        run.block(loop.body)
    except _Undecided:
        return False
    if not all(_is_set_first(loop, name) for name in run.names):
        return False
    return not any(is_read_later(facts, loop, name) for name in {loop.target.id, *run.names})


def _is_set_first(loop: ast.For, name: str) -> bool:
    """Whether no round of the loop can read what an earlier one left in a name."""
    for statement in loop.body:
        uses = [node for node in ast.walk(statement) if getattr(node, "id", "") == name]
        if uses:
            return isinstance(statement, ast.Assign) and uses == statement.targets
    return True


def is_read_later(facts: Facts, loop: ast.For, name: str) -> bool:
    """Whether a name that the loop sets is read where no loop or comprehension has set it again."""
    for scope in facts.scope_of(loop).walk():
        for node in scope.nodes if scope.owner(name) is facts.scope_of(loop) else ():
            if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load):
                outers = [*facts.ancestors(node)]
                binders = [b for o in outers for b in getattr(o, "generators", [o] * isinstance(o, ast.For))]
                if loop not in outers and all(getattr(b.target, "id", "") != name for b in binders):
                    return True
    return False


class _Run:
    """Runs the loop's body on a layer without weights, and gives up at anything that has an effect."""

    def __init__(self, facts: Facts, layer: str, absent: str) -> None:
        self.facts, self.layer, self.absent = facts, layer, absent
        self.names: dict[str, Any] = {}

    def _is_layer(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id == self.layer

    def yields_nothing(self, loop: ast.comprehension) -> bool:
        generators = self.facts.parents[loop].generators  # type: ignore[attr-defined]
        if any(not self.value(test) for test in loop.ifs):
            return True
        return any(self.value(inner.iter) == [] for inner in generators[generators.index(loop) + 1 :][:1])

    def block(self, statements: list[ast.stmt]) -> bool:
        """Return whether the run goes on after the block."""
        for statement in statements:
            match statement:
                case ast.Continue():
                    return False
                case ast.If(test, body, orelse):
                    if not self.block(body if self.value(test) else orelse):
                        return False
                case ast.Assign([ast.Name(name)], value) if name != self.layer:
                    self.names[name] = self.value(value)
                case ast.Assign([ast.Attribute(owner, "trainable")], ast.Constant() | ast.Name()):
                    if not self._is_layer(owner):
                        raise _Undecided
                case ast.Expr(ast.Call(ast.Attribute(owner, "set_weights"), [values], [])):
                    if not self._is_layer(owner) or self.value(values) != []:
                        raise _Undecided
                case ast.For(_, items, _, []) if self.value(items) == []:
                    pass
                case ast.Pass():
                    pass
                case _:
                    raise _Undecided
        return True

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.List([]):
                return []
            case ast.Name(name) if name in self.names:
                return self.names[name]
            case ast.Attribute(owner, name) if self._is_layer(owner) and WEIGHT_LISTS.fullmatch(name):
                return []
            case ast.Call(ast.Attribute(owner, "get_weights"), []) if self._is_layer(owner):
                return []
            case ast.ListComp(_, [first, *_]) if self.value(first.iter) == []:
                return []
            case ast.Call(ast.Name("zip" | "enumerate" | "list"), [first, *_]) if self.value(first) == []:
                return []
            case ast.Call(ast.Name("len"), [items]) if self.value(items) == []:
                return 0
            case ast.Call(ast.Name("hasattr"), [owner, ast.Constant(name)]) if name in _WEIGHTS:
                if self._is_layer(owner):
                    return False
            case ast.Call(ast.Name("isinstance"), [owner, classes]) if self._is_layer(owner):
                rows = [self.facts.row(each) for each in getattr(classes, "elts", [classes])]
                names = [row.name.rpartition(".")[2] if row else "Layer" for row in rows]
                if not any(re.fullmatch(f"Layer|Module|{self.absent}", name) for name in names):
                    return False
            case ast.UnaryOp(ast.Not(), operand):
                return not self.value(operand)
            case ast.BoolOp(ast.And(), [first, *_]) if not self.value(first):
                return False
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Gt() as op], [right]):
                ours, theirs = self.value(left), self.value(right)
                return ours > theirs if isinstance(op, ast.Gt) else (ours == theirs) == isinstance(op, ast.Eq)
        raise _Undecided
