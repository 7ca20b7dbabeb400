"""Everything that outlives a function's run: attributes, elements, parameters, results and globals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from porter.analysis.kinds import NOTHING, Container, Kind, Tuple, Value, has, one, union
from porter.analysis.scopes import Scope


class Heap:
    """Cells only grow. A scope that has read a cell runs again when the cell changes."""

    def __init__(self) -> None:
        self.cells: dict[Hashable, Value] = {}
        self.readers: dict[Hashable, dict[Scope, None]] = defaultdict(dict)
        self.stale: dict[Scope, None] = {}
        self.missed: dict[Any, None] = {}
        self.reader: Scope | None = None

    def read(self, key: Hashable) -> Value:
        """Read a cell that should hold something. If it stays empty, the analysis has missed a write."""
        if not (value := self.peek(key)):
            self.missed[key] = None
        return value

    def peek(self, key: Hashable) -> Value:
        if self.reader:
            self.readers[key][self.reader] = None
        return self.cells.get(key, NOTHING)

    def write(self, key: Hashable, value: Value) -> None:
        old = self.cells.get(key, NOTHING)
        if not value <= old:
            self.cells[key] = old | value
            self.stale |= self.readers.get(key, {})

    def container(self, site: Hashable, elements: Value, type: str = "list", keys: Value = NOTHING) -> Value:
        made = Container(site, type)
        self.write(("elements", made), elements)
        self.write(("keys", made), keys)
        return one(made)

    def tuple(self, site: Hashable, items: list[Value], fields: tuple[str, ...] = ()) -> Value:
        made = Tuple(site, len(items), fields)
        for place, item in enumerate(items):
            self.write(("item", made, place), item)
        return one(made)

    def items(self, kind: Tuple) -> list[Value]:
        return [self.read(("item", kind, place)) for place in range(kind.size)]

    def contents(self, kind: Kind) -> Value:
        """The elements of a container or a tuple; a dict's values."""
        if isinstance(kind, Container):
            return self.read(("elements", kind))
        return union(*self.items(kind)) if isinstance(kind, Tuple) else NOTHING

    def leaves(self, value: Value) -> Value:
        """Every kind in a value, through any depth of containers."""
        if not has(value, Container, Tuple):
            return value
        return frozenset(self._leaves(value, set()))

    def _leaves(self, value: Value, seen: set[Kind]) -> Iterator[Kind]:
        for kind in value:
            if not isinstance(kind, (Container, Tuple)):
                yield kind
            elif kind not in seen:
                seen.add(kind)
                yield from self._leaves(self.contents(kind), seen)
