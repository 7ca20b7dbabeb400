"""Sizes and shapes that are known before anything runs, as Python expressions."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from porter.lift.index import Index
from porter.lift.known import known_int
from porter.lift.model import Graph, Value
from porter.lift.origins import origins, reaching
from porter.lift.text import walk

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv}
_ATOM = re.compile(r"[\w.]+(\[[^][]*\]|\([^()]*\)|[\w.]+)*")
_LONGEST = 28  # characters of an expression that is still preferred to its value


@dataclass(eq=False)
class Size:
    value: int | None
    spelled: Callable[[ast.AST], str | None]  # in code at a given place

    def text(self, place: ast.AST) -> str | None:
        found = self.spelled(place)
        return str(self.value) if self.value is not None and len(found or "." * 99) > _LONGEST else found


OPEN = Size(None, lambda _: None)  # what TensorFlow itself does not know: a placeholder's None


def number(value: int) -> Size:
    return Size(value, lambda _: str(value))


def combined(left: Size | None, sign: str, right: Size | int | None) -> Size | None:
    right = number(right) if isinstance(right, int) else right
    if left is None or right is None or OPEN in (left, right):
        return OPEN if left and right else None

    def spelled(place: ast.AST) -> str | None:
        first, second = left.text(place), right.text(place)
        if first is None or second is None:
            return None
        if (sign, second) in (("+", "0"), ("-", "0"), ("*", "1"), ("//", "1")):
            return first
        if (sign, first) in (("+", "0"), ("*", "1")):
            return second
        if sign != "*" and first.isdigit() and second.isdigit():
            return str(value)
        if (sign, first) == ("+", second):
            return f"2 * {operand(first)}"
        is_loose = sign in "+-" or not re.search("[-+]", first)
        return f"{first if is_loose else operand(first)} {sign} {second if sign == '+' else operand(second)}"

    is_known = left.value is not None and right.value is not None and (right.value or sign != "//")
    value = _OPERATORS[sign](left.value, right.value) if is_known else None
    return Size(value, spelled)


def operand(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"


def folded(sizes: list[Size | None], sign: str) -> Size | None:
    total: Size | None = number(int(sign == "*"))
    for size in sizes:
        total = combined(total, sign, size)
    return total


def written(graph: Graph, node: ast.AST, suffix: str = "") -> Size:
    """The size that a Python expression gives, or that `suffix` takes from it."""

    def spelled(place: ast.AST) -> str | None:
        text = moved(graph.index, node, place)
        return text and (operand(text) + suffix if suffix else text)

    return Size(None if suffix else known_int(graph, node), spelled)


def moved(index: Index, node: ast.AST, place: ast.AST, depth: int = 0) -> str | None:
    """Code that means at `place` what an expression means where it stands."""
    if index.imported(node):
        root = next(part for part in walk(node) if isinstance(part, ast.Name))
        twin = index.uses.get(index.lookup(index.scope(place), root.id), [root])[0]
        is_same = index.source_of[twin] is index.source_of[place] or not index.key(root)
        return index.code(node) if is_same and index.imported(twin) == index.imported(root) else None
    if key := index.key(node):
        store = reaching(index, key, node)
        text = index.spell(key, index.scope(place))
        if text and store and store is reaching(index, key, place) and _precedes(index, store, place):
            return text
        if (owner := index.instances.get(key)) and (text := index.spell((owner, "_"), index.scope(place))):
            return text.removesuffix("._") if len(index.makers(owner)) == 1 else None
        given = origins(index, node) or []
        return moved(index, given[0], place, depth + 1) if len(given) == 1 and depth < 8 else None
    if isinstance(node, ast.Call) and index.identifier(node.func) not in ("len", "int", "prod", "sum", "max"):
        return None
    changes: dict[ast.AST, str] = {}
    for part in ast.iter_child_nodes(node):
        if isinstance(part, ast.expr) and not isinstance(part, ast.Constant):
            if (text := moved(index, part, place, depth)) is None:
                return None
            changes[part] = text if text == index.code(part) else operand(text)
    return index.source_of[node].code(node, changes)


def _precedes(index: Index, store: ast.AST, place: ast.AST) -> bool:
    is_same = index.function(store) is index.function(place)
    return not is_same or store.lineno < place.lineno or isinstance(store, ast.arg)  # type: ignore[attr-defined]


@dataclass
class Shape:
    """`sizes` is None if the rank is not known. Then `ask` may still know an axis."""

    sizes: list[Size | None] | None = None
    ask: Callable[[int], Size | None] = lambda _: None
    dtype: Value | ast.expr | str | None = None  # a value that has it, the code that names it, or its name
    is_literal: bool = False  # Python's or numpy's, so that it takes another operand's dtype

    @property
    def rank(self) -> int | None:
        return None if self.sizes is None else len(self.sizes)

    def size(self, axis: int) -> Size | None:
        if self.sizes is None:
            return self.ask(axis)
        return self.sizes[axis] if -len(self.sizes) <= axis < len(self.sizes) else None

    def resized(self, sizes: list[Size | None] | None) -> Shape:
        return Shape(sizes, dtype=self.dtype)

    def ending_in(self, last: Size | None) -> Shape:
        if self.sizes:
            return self.resized([*self.sizes[:-1], last])
        return Shape(None, lambda axis: last if axis == -1 else None, self.dtype)

    def of_rank(self, rank: int) -> Shape:
        if self.sizes is not None:
            return self
        return self.resized([self.ask(axis - rank) or self.ask(axis) for axis in range(rank)])

    def typed(self, dtype: Value | ast.expr | str | None) -> Shape:
        return replace(self, dtype=dtype, is_literal=False)


def agreed(first: Size | None, second: Size | None) -> Size | None:
    """The size of two axes that must have the same."""
    return next((size for size in (first, second) if size and size is not OPEN), first and second)


def _broadcast_size(first: Size | None, second: Size | None) -> Size | None:
    if first and first.value == 1:
        return second
    if second and second.value == 1:
        return first
    if sure := next((size for size in (first, second) if size and size.value), None):
        return sure
    if first is None or second is None or first is second:
        return first and second
    if OPEN in (first, second):
        return None

    def spelled(place: ast.AST) -> str | None:
        one, other = first.text(place), second.text(place)
        return one and other and (one if one == other else f"max({one}, {other})")

    return Size(None, spelled)


def broadcast(left: Shape, right: Shape) -> Shape:
    dtype = left.dtype or right.dtype
    if left.rank == 0 or right.rank == 0:
        return (right if left.rank == 0 else left).typed(dtype)
    if left.sizes is None or right.sizes is None:
        return Shape(dtype=dtype).ending_in(_broadcast_size(left.size(-1), right.size(-1)))
    rank = max(len(left.sizes), len(right.sizes))
    padded = ([number(1)] * (rank - len(sizes)) + sizes for sizes in (left.sizes, right.sizes))
    return Shape(list(map(_broadcast_size, *padded)), dtype=dtype)
