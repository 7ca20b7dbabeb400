"""Which ops lie between a variable and a differentiated value, and how often each is differentiated."""

from __future__ import annotations

import ast
import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from porter.analysis.kinds import Class, Function, only
from porter.analysis.origins import CALLED, Origin, Origins, arguments
from porter.tables.gradients import ORDERS

_ALL_VARIABLES = re.compile(r"variables|weights|parameters|collection")


@dataclass(frozen=True, eq=False)
class Differentiation:
    call: ast.Call
    targets: list[ast.expr]
    sources: list[ast.expr]  # none stands for every variable
    differentiable: bool = False  # whether its result has a history


class Autograd(Protocol):
    """What the paths need to know of the framework that the source is written in."""

    differentiations: list[Differentiation]

    def stops(self, node: ast.AST) -> bool:
        """Whether no gradient passes from the result of `node` to its operands."""

    def learns(self, node: ast.AST) -> bool:
        """Whether `node` makes a variable, or something that holds variables."""

    def records(self, node: ast.AST, root: Differentiation) -> bool:
        """Whether `root` sees the op at `node`."""


@dataclass(frozen=True, eq=False)
class Use:
    """An op on the way back from a differentiated value."""

    origin: Origin
    chain: tuple[Differentiation, ...]  # the outermost first
    reader: Use | None

    def trail(self) -> Iterator[ast.AST]:
        """The nodes from this op to the outermost differentiation."""
        use: Use | None = self
        while use:
            yield use.origin.node
            use = use.reader
        yield self.chain[0].call


class Paths:
    """With `wary`, a parameter that nothing in the program passes may come from a variable."""

    def __init__(self, origins: Origins, autograd: Autograd, wary: bool = False) -> None:
        self.origins, self.autograd, self._wary = origins, autograd, wary
        self._by_call = {d.call: d for d in autograd.differentiations}
        self._readers: dict[Origin, set[Origin]] = defaultdict(set)
        self._fed: dict[Differentiation, set[Origin]] = {}
        self._operands: dict[ast.AST, Sequence[ast.AST]] = {}
        self._inputs: dict[Origin, list[Origin]] = {}
        self._stops = functools.cache(autograd.stops)
        self.uses = [use for root in autograd.differentiations for use in self._walk(root)]

    def operands(self, node: ast.AST) -> list[ast.AST]:
        """What `node` is computed from. A function or a layer counts as computed from its results."""
        origins, value = self.origins, self.origins.facts.value
        scopes = [kind.scope for kind in only(value(node), Function)]
        found: list[ast.AST] = []
        match node:
            case ast.Call(function):
                scopes += [m for k in only(value(function), Class) for m in origins.methods(k.scope, CALLED)]
                if isinstance(function, ast.Attribute) and not (
                    scopes or origins.definitions.stores(function)
                ):
                    function = function if function in origins.facts.references else function.value
                found = [*arguments(node), *([] if function in origins.facts.references else [function])]
            case ast.BinOp(left, _, right):
                found = [left, right]
            case ast.AugAssign(ast.Name() | ast.Attribute() as target, _, right):
                found = [*origins.definitions.stores(target), right]
            case ast.AugAssign(ast.Subscript(holder), _, right):
                found = [holder, right]
            case ast.UnaryOp(_, inner) | ast.Attribute(inner) | ast.Subscript(inner):
                found = [inner]
        return found + [result for scope in scopes for result in origins.results(scope)]

    def inputs(self, origin: Origin) -> list[Origin]:
        if origin not in self._inputs:
            self._inputs[origin] = self._find_inputs(origin)
        return self._inputs[origin]

    def _find_inputs(self, origin: Origin) -> list[Origin]:
        if (operands := self._operands.get(origin.node)) is None:
            inner = self._by_call.get(origin.node)  # type: ignore[call-overload]
            operands = self._operands[origin.node] = inner.targets if inner else self.operands(origin.node)
        return [found for operand in operands for found in self.origins.of(operand, origin.calls)]

    def _walk(self, root: Differentiation) -> list[Use]:
        uses = [Use(found, (root,), None) for target in root.targets for found in self.origins.of(target)]
        seen = {(use.origin, use.chain) for use in uses}
        for use in uses:
            chain, inner = use.chain, self._by_call.get(use.origin.node)  # type: ignore[call-overload]
            if not inner.differentiable if inner else self._stops(use.origin.node):
                continue
            if inner and len(chain) < ORDERS:
                chain = (*chain, inner)
            for origin in self.inputs(use.origin):
                self._readers[origin].add(use.origin)
                if (origin, chain) not in seen:
                    seen.add((origin, chain))
                    uses.append(Use(origin, chain, use))
        return [use for use in uses if self.autograd.records(use.origin.node, root)]

    def order(self, use: Use, operand: ast.AST | None) -> int:
        """How often the op is differentiated by this operand. None is the input of a function or a layer."""
        if operand is None:
            return len(use.chain)
        inputs = self.origins.of(operand, use.origin.calls)
        passing = [not self._fed_by(d).isdisjoint(inputs) for d in use.chain]
        # An inner gradient is taken with a history, whether or not the outer one then follows it.
        return 1 + sum(passing[1:]) if any(passing) else 0

    def _fed_by(self, differentiation: Differentiation) -> set[Origin]:
        if differentiation not in self._fed:
            named = {node for source in differentiation.sources for node in self.origins.nodes(source)}
            anything = not named or any(map(_stands_for_variables, named))
            self._fed[differentiation] = self.downstream(
                lambda node: node in named or self._is_open(node) or (anything and self.autograd.learns(node))
            )
        return self._fed[differentiation]

    def _is_open(self, node: ast.AST) -> bool:
        """Whether `node` stands for what a caller passes: the input of a Keras model, or a parameter."""
        if row := self.origins.facts.row(node):
            return row.name.endswith(".Input")
        if not isinstance(node, ast.arg) or node.arg in ("self", "cls"):
            return False
        scope = self.origins.scopes[node]
        handed_over = bool(self.origins.facts.callers(scope))
        return self._wary or scope.name in CALLED or handed_over

    def downstream(self, is_start: Callable[[ast.AST], bool]) -> set[Origin]:
        """Everything on the paths that is computed from a node that passes the test."""
        return closure(
            (o for o in list(self._readers) if is_start(o.node)), lambda o: self._readers.get(o, ())
        )


def closure(starts: Iterable[Origin], following: Callable[[Origin], Iterable[Origin]]) -> set[Origin]:
    found = set(starts)
    pending = list(found)
    while pending:
        fresh = set(following(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found


def _stands_for_variables(node: ast.AST) -> bool:
    return isinstance(node, ast.arg) or bool(_ALL_VARIABLES.search(ast.unparse(node)))
