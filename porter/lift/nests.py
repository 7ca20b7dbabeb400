"""Shapes of lists of tensors, and the arguments of a call whose result's shape is wanted."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from porter.lift.sizes import Shape, Size

if TYPE_CHECKING:
    from porter.lift.shapes import Frame, Shapes


@dataclass
class Many:
    """A list whose items have one shape."""

    item: Nest
    count: Size | None = None


Nest = Shape | Many | list[Any] | None


def first_of(nest: Nest) -> Shape:
    while isinstance(nest, (list, Many)):
        nest = nest.item if isinstance(nest, Many) else next(iter(nest), None)
    return nest or Shape()


def mapped(function: Callable[[Shape], Shape], nest: Nest) -> Nest:
    return [mapped(function, item) for item in nest] if isinstance(nest, list) else function(first_of(nest))


@dataclass
class Call:
    shapes: Shapes
    frame: Frame
    args: list[ast.expr]
    named: dict[str, ast.expr]
    node: ast.Call | None = None

    def get(self, place: int, spellings: str) -> ast.expr | None:
        found = self.args[place] if 0 <= place < len(self.args) else None
        return found or next((self.named[name] for name in spellings.split() if name in self.named), None)

    def shape(self, place: int = 0, spellings: str = "") -> Shape:
        usual = "x input value inputs tensor input_tensor features logits images a params initial_value"
        return self.shapes.shape(self.get(place, spellings or usual), self.frame)

    def nest(self, place: int, spellings: str) -> Nest:
        return self.shapes.nest(self.get(place, spellings), self.frame)

    def constant(self, place: int, spellings: str, default: Any = None) -> Any:
        node = self.get(place, spellings)
        return default if node is None else self.shapes.constant(node, self.frame)

    def size(self, place: int, spellings: str) -> Size | None:
        return self.shapes.size(self.get(place, spellings), self.frame)

    def sizes(self, place: int, spellings: str) -> list[Size | None] | None:
        return self.shapes.sizes(self.get(place, spellings), self.frame)

    def dtype(self, place: int, default: str | None = None) -> ast.expr | str | None:
        node = self.get(place, "dtype")
        return self.shapes.meant(node, self.frame)[0] if node else default  # type: ignore[return-value]
