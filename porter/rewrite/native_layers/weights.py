"""Follows a list of weights, and its gradients, to every use. torch stores a Dense kernel transposed."""

from __future__ import annotations

import ast

from porter.analysis.kinds import Function, Tensor, is_all, is_number, only
from porter.analysis.scopes import FUNCTIONS, Scope
from porter.rewrite.code import arguments_of
from porter.rewrite.native_layers.arguments import Obstacle, located
from porter.rewrite.program import Program
from porter.rewrite.rules.training_step import plan_steps
from porter.tables.signatures import BindingError, Signature

_CONSUMERS = {"apply_gradients", "minimize", "apply", "watch", "build"}
# By the number of arguments that they may have.
_ELEMENTWISE = {
    "convert_to_tensor": 1,
    "identity": 1,
    "square": 1,
    "abs": 1,
    "clip_by_value": 3,
    "clip_by_norm": 2,
}
_TOTALS = {"l2_loss", "global_norm", "norm", "size", "reduce_sum", "reduce_mean", "reduce_max", "reduce_min"}


class WeightUses:
    def __init__(self, program: Program, in_order: bool) -> None:
        self.program, self.facts, self.in_order = program, program.facts, in_order
        self._done: set[tuple[ast.AST, int | None]] = set()
        self._paired: list[ast.expr] = []

    def check_pairs(self) -> None:
        """What is paired with the weights must have their layout too, as their own gradients do."""
        for node in (node for node in self._paired if (node, None) not in self._done):
            raise Obstacle(f"{located(node)}, which is paired with the weights")

    def follow(self, node: ast.AST, place: int | None = None) -> None:
        """`node` holds weights or gradients. With `place`, it is a tuple that has them there."""
        if (node, place) not in self._done:
            self._done.add((node, place))
            if not self._is_blind(node, self.facts.parents[node], place):
                parent = self.facts.parents[node]
                shown = node if isinstance(parent, (ast.comprehension, ast.For, ast.keyword)) else parent
                raise Obstacle(f"{located(shown)}, which could see how the weights are laid out")

    def _is_blind(self, node: ast.AST, parent: ast.AST, place: int | None) -> bool:
        keeps = isinstance(parent, (ast.Assign, ast.Return, ast.For, ast.comprehension, ast.Tuple))
        if keeps and not self.in_order and parent not in self.program.cached(plan_steps):
            return False
        match parent:
            case ast.Assign(targets):
                return all(self._bound(target, place) for target in targets)
            case ast.Return():
                return self._returned(self.facts.scope_of(parent), place)
            case ast.Expr():
                return True
            case ast.Subscript(_, ast.Constant(int(index))) if place is not None and index >= 0:
                return index != place or self._followed(parent)
            case _ if place is not None:
                return False
            case ast.Tuple(items) if isinstance(self.facts.parents[parent], ast.Return):
                return self._followed(parent, items.index(node))  # type: ignore[arg-type]
            case ast.Tuple() | ast.List() | ast.ListComp() | ast.GeneratorExp():
                return self._followed(parent)
            case ast.comprehension(target, items) | ast.For(target, items) if items is node:
                return self._bound(target, None)
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return True
            case ast.IfExp(test) if test is not node:
                return self._followed(parent)
            case ast.BinOp(left, op, right):
                other = self.facts.value(right if left is node else left)
                lists = isinstance(op, ast.Add) and not only(self.facts.value(node), Tensor)
                return (lists or (is_number(other) and not isinstance(op, ast.MatMult))) and self._followed(
                    parent
                )
            case ast.keyword():
                return self._passed(node, self.facts.parents[parent])
        return self._passed(node, parent)

    def _followed(self, node: ast.AST, place: int | None = None) -> bool:
        self.follow(node, place)
        return True

    def _bound(self, target: ast.expr, place: int | None) -> bool:
        match target:
            case ast.Name(name):
                scope = self.facts.scope_of(target)
                owner = scope if name in scope.comprehended else scope.owner(name)
                return self._named(owner or scope.module, name, place, self._comprehension_of(target))
            case ast.Tuple(parts) | ast.List(parts) if not any(isinstance(p, ast.Starred) for p in parts):
                return all(
                    self._bound(part, None) for part in (parts if place is None else parts[place:][:1])
                )
            case ast.Attribute(_, name):
                nodes = (n for n in self.facts.named(name) if isinstance(n, ast.Attribute))
                return all(self._followed(node, place) for node in nodes if isinstance(node.ctx, ast.Load))
        return False

    def _comprehension_of(self, target: ast.AST) -> ast.AST | None:
        outer = next(n for n in self.facts.ancestors(target) if not isinstance(n, (ast.Tuple, ast.List)))
        return self.facts.parents[outer] if isinstance(outer, ast.comprehension) else None

    def _named(self, owner: Scope, name: str, place: int | None, within: ast.AST | None = None) -> bool:
        if within is None and owner.parent is None and owner.file.path in self.program.imported:
            return False
        scopes = (scope for scope in owner.walk() if scope is owner or scope.owner(name) is owner)
        for node in ast.walk(within) if within else (node for scope in scopes for node in scope.nodes):
            if isinstance(node, ast.Name) and node.id == name:
                if isinstance(self.facts.parents[node], ast.AugAssign):
                    return False
                if isinstance(node.ctx, ast.Load):
                    self.follow(node, place)
        return True

    def _returned(self, scope: Scope, place: int | None) -> bool:
        sites = self.facts.callers(scope)
        direct = all(
            isinstance(site, ast.Call) and is_all(self.facts.value(site.func), Function) for site in sites
        )
        return direct and all(self._followed(site, place) for site in sites)

    def _passed(self, node: ast.AST, call: ast.AST) -> bool:
        if not isinstance(call, ast.Call) or call.func is node:
            return False
        given, row = list(arguments_of(call)), self.facts.row(call)
        if row:
            name = row.name.rpartition(".")[2]
            if node is not given[0] or not all(self._is_scalar(other) for other in given[1:]):
                return False
            if name == "clip_by_global_norm":
                return self._followed(call, 0)
            return (name in _TOTALS and len(given) == 1) or (
                len(given) == _ELEMENTWISE.get(name) and self._followed(call)
            )
        if is_all(self.facts.value(call.func), Function):
            return all(
                self._entered(function, call, node)
                for function in only(self.facts.value(call.func), Function)
            )
        if getattr(call.func, "id", "") == "zip" or getattr(call.func, "attr", "") == "apply":
            self._paired += given
        match call.func:
            case ast.Name("len"):
                return True
            case ast.Name("zip" | "list" | "tuple"):
                return self._followed(call)
            case ast.Attribute(_, "gradient"):
                return len(given) == 2 and node is given[1] and self._followed(call)
            case ast.Attribute(_, name):
                return name in _CONSUMERS
        return False

    def _is_scalar(self, node: ast.expr) -> bool:
        return is_number(self.facts.value(node))

    def _entered(self, function: Function, call: ast.Call, node: ast.AST) -> bool:
        assert isinstance(function.scope.node, FUNCTIONS)
        try:
            binding = Signature.of(function.scope.node.args, skip=bool(function.receiver)).bind(call)
        except BindingError:
            return False
        names = [name for name, given in binding.named.items() if given is node]
        return bool(names) and self._named(function.scope, names[0], None)
