"""One run of the analysis through a function or a module."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from porter.analysis.facts import Facts
from porter.analysis.kinds import BOOL, NONE, NOTHING, UNKNOWN, SupportObject, Tensor, Value, union
from porter.analysis.scopes import Scope


@dataclass
class Arguments:
    positional: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    starred: Value | None = None  # what *args may put in any later position
    double_starred: Value | None = None

    def every(self) -> list[Value]:
        unpacked = [value for value in (self.starred, self.double_starred) if value]
        return [*self.positional, *self.keywords.values(), *unpacked]

    def get(self, place: int, name: str = "") -> Value:
        if place < len(self.positional):
            return self.positional[place]
        return self.keywords.get(name) or self.starred or NOTHING

    def kept(self) -> Arguments:
        keywords = {name: kept(value) for name, value in self.keywords.items()}
        return Arguments([*map(kept, self.positional)], keywords, self.starred, self.double_starred)

    def after(self, first: Value) -> Arguments:
        return Arguments([first, *self.positional], self.keywords, self.starred, self.double_starred)


class Frame:
    """The local names, as they are at one point of a scope."""

    def __init__(self, facts: Facts, scope: Scope) -> None:
        self.facts, self.heap, self.scope = facts, facts.heap, scope
        self.names: dict[str, Value] = {}
        self.reachable = True
        self.loop_exits: list[dict[str, Value]] = []
        self.open_tapes = 0
        self.comprehended: frozenset[str] = frozenset()  # the targets of the comprehensions being run

    @property
    def is_taped(self) -> bool:
        """Whether a tape may be recording here."""
        return bool(self.open_tapes or self.heap.read(("taped", self.scope)))

    def mark_taped(self, scope: Scope) -> None:
        self.heap.write(("taped", scope), BOOL)

    def narrow(self, test: ast.expr, outcome: bool) -> None:
        """Take None from the local names that a test with this outcome shows to be something else."""
        match test:
            case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]):
                # A name that is only ever None keeps that kind: no kind at all would mean "not known yet".
                if isinstance(op, ast.IsNot) is outcome and (rest := self.names.get(name, NOTHING) - NONE):
                    self.names[name] = rest
            case ast.BoolOp(op, parts) if isinstance(op, ast.And) is outcome:
                for part in parts:
                    self.narrow(part, outcome)

    def derive(
        self,
        dtypes: Iterable[str],
        inputs: Iterable[Value] = (),
        *,
        history: bool = False,
        nest: bool = False,
        node: bool = False,
        view: bool = False,
        gradient: bool = True,
        scalar: bool = False,
    ) -> Value:
        """Describe a tensor that is computed from `inputs`."""
        leaves = self.heap.leaves(union(*inputs))
        tensors = [kind for kind in leaves if isinstance(kind, Tensor)]
        history |= any(t.history or t.variable for t in tensors) or leaves >= UNKNOWN
        nest |= any(isinstance(k, SupportObject) and k.definition.name == "SparseTensor" for k in leaves)
        node |= self.facts.dialect.graph or any(t.node for t in tensors)
        self.facts.has_nodes |= node
        return _tensors(frozenset(dtypes), history and gradient, nest, node, view and not node, scalar)


@functools.cache
def _tensors(
    dtypes: frozenset[str], history: bool, nest: bool, node: bool, view: bool, scalar: bool
) -> Value:
    """Sets compare the same object much faster than an equal one."""
    return frozenset(
        Tensor(
            dtype,
            history=history and not dtype.startswith(("int", "uint", "bool")),
            nest=nest,
            node=node,
            view=view,
            scalar=scalar,
        )
        for dtype in dtypes
    )


def kept(value: Value) -> Value:
    """A value as it is once stored or passed on: the port clones a view of a variable first."""
    for kind in value:
        if isinstance(kind, Tensor) and kind.view:
            return frozenset(replace(k, view=False) if isinstance(k, Tensor) else k for k in value)
    return value


def merge_names(first: dict[str, Value], second: dict[str, Value]) -> dict[str, Value]:
    merged = first | second
    for name, value in first.items():
        if merged[name] is not value:
            merged[name] |= value
    return merged
