"""What the analysis has found out about a program."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from porter.analysis.heap import Heap
from porter.analysis.kinds import UNKNOWN, Kind, Value
from porter.analysis.scopes import Scope
from porter.bundle.catalog import Catalog, Definition
from porter.sources.dialect import Dialect
from porter.sources.project import Project
from porter.tables import Row, Signature, Table

T = TypeVar("T")
# The kinds that a run showed, by each expression's file and span.
Observations = dict[tuple[Any, ...], Value]


@dataclass(frozen=True)
class TracedLayer(Kind):
    """What the layers that one call made were given. Its key is that call's, then "layer"."""

    sizes: tuple[int, ...]  # of the last axis
    names: tuple[str, ...]  # the parameters at that call whose value was that size every time


def span_of(node: Any) -> tuple[int, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


@dataclass(frozen=True)
class Reference:
    """An expression that spells a TensorFlow name. With no row, porter does not know the name."""

    name: str
    row: Row | None
    is_namespace: bool = False


@dataclass
class Facts:
    project: Project
    table: Table
    catalog: Catalog
    dialect: Dialect
    heap: Heap = field(default_factory=Heap)
    modules: dict[Path, Scope] = field(default_factory=dict)
    scopes: dict[ast.AST, Scope] = field(default_factory=dict)  # by defining node
    methods: dict[str, list[Scope]] = field(default_factory=dict)  # of all the user's classes, by name
    parents: dict[ast.AST, ast.AST] = field(default_factory=dict)
    values: dict[ast.AST, Value] = field(default_factory=dict)  # of each expression and import alias
    references: dict[ast.AST, Reference] = field(default_factory=dict)
    callees: dict[ast.AST, set[Scope]] = field(default_factory=dict)  # the user's functions that a node runs
    called: set[Scope] = field(default_factory=set)
    running: dict[Scope, bool] = field(default_factory=dict)  # and whether each must run again
    # How each function held as a value is called: the number of positional arguments, then the keywords.
    held_calls: dict[Row, set[tuple[Any, ...]]] = field(default_factory=dict)
    loosely_called: set[Row] = field(default_factory=set)  # held as a value, and given more than tensors
    traced: set[Scope] = field(default_factory=set)  # given to tf.function
    taped: set[ast.AST] = field(default_factory=set)  # `with` blocks that may run inside a tape
    entries: dict[ast.AST, dict[str, Value]] = field(default_factory=dict)  # locals on entering a tape
    observed: Observations = field(default_factory=dict)
    assumed: dict[ast.AST, Value] = field(default_factory=dict)  # where an observation was used
    has_nodes: bool = False
    awaiting: dict[Scope, str] = field(default_factory=dict)  # the parameter that gets a layer's input
    spellings: dict[str, Reference] = field(default_factory=dict)  # of the names resolved so far
    layer_dtype: str | None = None  # what Keras's layers compute in, once that is worked out
    _mentioned: dict[str, bool] = field(default_factory=dict)
    _supports: dict[Row, Definition | None] = field(default_factory=dict)
    _results: dict[Any, Any] = field(default_factory=dict)

    def cached(self, compute: Callable[[Facts], T]) -> T:
        """Work something out once. It is not for the analysis itself, and nor are the next three."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        return self._results[compute]

    def named(self, *names: str) -> list[ast.AST]:
        """The names, attributes, keywords and imports that are spelled so, in the order of `file.nodes`."""
        index = self.cached(_nodes_by_name)
        return [node for _, node in sorted(entry for name in set(names) for entry in index.get(name, ()))]

    def holders(self, kind: Kind) -> list[ast.AST]:
        """The expressions that may be of this kind."""
        return self.cached(_nodes_by_kind).get(kind, [])

    def callers(self, function: Scope) -> list[ast.AST]:
        return self.cached(_callers).get(function, [])

    def value(self, node: ast.AST) -> Value:
        return self.values.get(node) or UNKNOWN

    def leaves(self, node: ast.AST) -> Value:
        return self.heap.leaves(self.value(node))

    def mentions(self, pattern: str) -> bool:
        """Whether any file's text matches. Unlike the names resolved so far, that is known from the start."""
        if pattern not in self._mentioned:
            texts = (module.file.text for module in self.modules.values())
            self._mentioned[pattern] = any(re.search(pattern, text) for text in texts)
        return self._mentioned[pattern]

    def row(self, node: ast.AST) -> Row | None:
        """The row that an expression names, or that a call calls by name."""
        reference = self.references.get(node.func if isinstance(node, ast.Call) else node)
        return reference.row if reference else None

    def support(self, row: Row) -> Definition | None:
        if row not in self._supports:
            found = self.catalog.find(row.support) if row.support else None
            self._supports[row] = found and found.followed()
        return self._supports[row]

    def signature(self, row: Row) -> Signature | None:
        support = self.support(row)
        return row.signature or (support.signature() if support else None)

    def call_of(self, node: ast.AST) -> ast.Call | None:
        """The call of which `node` is the function."""
        parent = self.parents.get(node)
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def block_of(self, node: ast.AST) -> list[ast.stmt]:
        """The run of statements that a statement, or the one around an expression, stands in."""
        statement = next(outer for outer in (node, *self.ancestors(node)) if isinstance(outer, ast.stmt))
        fields = ast.iter_fields(self.parents[statement])
        return next(block for _, block in fields if isinstance(block, list) and statement in block)

    def scope_of(self, node: ast.AST) -> Scope:
        return next(self.scopes[outer] for outer in self.ancestors(node) if outer in self.scopes)

    def reached_from(self, nodes: Iterable[ast.AST]) -> Iterator[Scope]:
        """Yield the user's functions that `nodes` may run, directly or not."""
        seen: set[Scope] = set()
        pending = list(nodes)
        while pending:
            for scope in self.callees.get(pending.pop(), ()):
                if scope not in seen:
                    seen.add(scope)
                    pending += scope.nodes
                    yield scope


_NAME_FIELDS = {ast.Name: "id", ast.Attribute: "attr", ast.keyword: "arg", ast.alias: "name"}


def _nodes_by_name(facts: Facts) -> dict[str, list[tuple[int, ast.AST]]]:
    found = defaultdict(list)
    for place, node in enumerate(node for module in facts.modules.values() for node in module.file.nodes):
        if name_field := _NAME_FIELDS.get(type(node)):
            found[getattr(node, name_field)].append((place, node))
    return found


def _nodes_by_kind(facts: Facts) -> dict[Kind, list[ast.AST]]:
    found = defaultdict(list)
    for node, value in facts.values.items():
        for kind in value:
            found[kind].append(node)
    return found


def _callers(facts: Facts) -> dict[Scope, list[ast.AST]]:
    found = defaultdict(list)
    for node, callees in facts.callees.items():
        for function in callees:
            found[function].append(node)
    return found
