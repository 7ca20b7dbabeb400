"""What stands for a value in a run on shapes. None stands for one of which nothing is known."""

from __future__ import annotations

import ast
import functools
import itertools
import operator
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from porter.analysis.scopes import Scope

NARROW = "narrow"  # a dtype that a layer leaves as it is: float32, or no float at all
now = itertools.count().__next__  # orders the making of lists and the passes of loops
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv}


@dataclass(frozen=True)
class Symbol:
    """An integer, or some other value that can be recognised when it comes by again.

    Each literal of the source has its own `key`, so that sizes that are equal by chance stay apart.
    """

    key: Hashable
    value: int | None = None
    also: frozenset[Symbol] = field(default=frozenset(), compare=False)  # proved equal on the way


def number(value: int) -> Symbol:
    return Symbol(("number", value), value)


def computed(sign: str, left: Any, right: Any) -> Symbol | None:
    if not (isinstance(left, Symbol) and isinstance(right, Symbol)):
        return None
    known = left.value is not None and right.value is not None and (sign != "//" or right.value)
    return Symbol((sign, left, right), _ARITHMETIC[sign](left.value, right.value) if known else None)


def folded(sign: str, sizes: Iterable[Any]) -> Symbol | None:
    return functools.reduce(functools.partial(computed, sign), list(sizes) or [number(1)])


def same_size(left: Symbol | None, right: Symbol | None) -> Symbol | None:
    if left and right and (left == right or left.value == right.value is not None):
        return replace(left, also=left.also | right.also | {right})
    return None


@dataclass(frozen=True)
class Constant:
    value: Any


@dataclass(frozen=True)
class Data:
    """A tensor or an array. With `open`, more axes may come before those in `shape`."""

    dtype: str = ""  # a name, a family ("float", "int"), NARROW, or ""
    shape: tuple[Symbol | None, ...] = ()
    open: bool = True
    is_array: bool = False
    # Whether Keras may know its logits, or the call that made a layer which it has since passed unchanged.
    logits: ast.Call | bool = field(default=False, compare=False)

    @property
    def last(self) -> Symbol | None:
        return self.shape[-1] if self.shape else None

    def with_last(self, size: Any) -> Data:
        return replace(self, shape=(*self.shape[:-1], as_size(size)))

    def shaped(self, shape: Iterable[Any], open: bool = False) -> Data:
        return replace(self, shape=tuple(map(as_size, shape)), open=open)


@dataclass(frozen=True)
class ShapeOf:
    data: Data


@dataclass(frozen=True)
class Stream:
    """A dataset or an iterator."""

    element: Any
    length: Symbol | None = None


@dataclass(eq=False)
class Items:
    """A list, a tuple or a dict. Once its keys are not known, `rest` holds the one join of its items."""

    known: dict[Any, Any] | None
    rest: list[Any] = field(default_factory=list)
    is_dict: bool = False
    depth: int = -1  # of the undecided branches around its making
    sources: list[Items] = field(default_factory=list)  # of a join: those that it may be
    length: Symbol | None = None  # if the items are not known
    born: int = field(default_factory=now)

    @classmethod
    def of(cls, items: Iterable[Any]) -> Items:
        return cls(dict(enumerate(items)))

    def values(self) -> list[Any]:
        return self.rest if self.known is None else list(self.known.values())


@dataclass(eq=False)
class Frame:
    scope: Scope
    parent: Frame | None
    names: dict[str, Any] = field(default_factory=dict)
    receiver: Any = None
    yielded: list[Any] = field(default_factory=list)


@dataclass(frozen=True)
class Function:
    scope: Scope
    closure: Frame | None
    receiver: Any = None


@dataclass(frozen=True)
class Method:
    """A method that the user did not write."""

    receiver: Any
    name: str


@dataclass(eq=False)
class Instance:
    """An object of a class of the user's."""

    scope: Scope
    is_layer: bool
    depth: int
    attributes: dict[str, Any] = field(default_factory=dict)
    has_built: bool = False


@dataclass(eq=False)
class Layer:
    """One of Keras's own layers or models. If `many`, it stands for all that a loop makes."""

    kind: str
    site: ast.Call
    many: bool
    context: tuple[Hashable, ...] = ()  # ends in its place, if an unrolled loop made it
    arguments: dict[str, Any] = field(default_factory=dict)
    spellings: list[tuple[ast.expr, Symbol]] = field(default_factory=list)  # the sizes at hand at its site
    inputs: list[Data] = field(default_factory=list)
    early: ast.AST | None = None  # reads its weights before a call has made them


@dataclass(frozen=True)
class Choice:
    options: frozenset[Any]


def as_size(value: Any) -> Symbol | None:
    return value if isinstance(value, Symbol) and (value.value is None or value.value >= 0) else None


def as_data(value: Any) -> Data:
    if isinstance(value, Items) and value.values() and not value.is_dict:
        item = join_all(map(as_data, value.values()))
        length = None if value.known is None else number(len(value.known))
        return item if item.open else item.shaped((length, *item.shape))
    if isinstance(value, Symbol) and value.value is not None:
        return Data("int", open=False, is_array=True)
    if isinstance(value, Constant) and isinstance(value.value, float):
        return Data("float", open=False, is_array=True)
    return value if isinstance(value, Data) else Data(is_array=True)


def plain(value: Any, default: Any = None) -> Any:
    """The Python value that is known, or else `default`."""
    known = isinstance(value, Constant) or (isinstance(value, Symbol) and value.value is not None)
    return value.value if known else default


def listed(value: Any) -> list[Any] | None:
    """The items of a sequence whose length is known."""
    if isinstance(value, ShapeOf) and not value.data.open:
        return list(value.data.shape)
    return value.values() if isinstance(value, Items) and not (value.known is None or value.is_dict) else None


def perhaps(item: Any) -> Any:
    """An item that stands for all of a list's, where only some of them may be reached."""
    return Choice(frozenset((item, None))) if isinstance(item, (Instance, Layer)) else item


def options(value: Any) -> list[Any]:
    return list(value.options) if isinstance(value, Choice) else [value]


def leaves(value: Any, depth: int = 6) -> Iterator[Any]:
    for option in options(value):
        if isinstance(option, Items) and depth:
            yield from (leaf for item in option.values() for leaf in leaves(item, depth - 1))
        else:
            yield option


def family(dtype: str) -> str:
    return "float" if "float" in dtype else "int" if "int" in dtype else dtype


def is_narrow(dtype: str) -> bool:
    return dtype in ("float32", "bool", NARROW) or "int" in dtype


def join(left: Any, right: Any, depth: int = 4) -> Any:
    """What stands for either value. It equals `left` if that does."""
    if left is right or left == right:
        return left
    match left, right:
        case Symbol(), Symbol():
            return same_size(left, right)
        case Data(), Data():
            kin = family(left.dtype) if family(left.dtype) == family(right.dtype) else ""
            kin = NARROW if not kin and is_narrow(left.dtype) and is_narrow(right.dtype) else kin
            shape = tuple(map(same_size, left.shape[::-1], right.shape[::-1]))[::-1]
            open = left.open or right.open or len(left.shape) != len(right.shape)
            dtype = left.dtype if left.dtype == right.dtype else kin
            return Data(dtype, shape, open, left.is_array or right.is_array, left.logits or right.logits)
        case Stream(), Stream() if depth:
            return Stream(join(left.element, right.element, depth - 1))
        case Items(), Items() if depth:
            return _joined_items(left, right, depth - 1)
    every = [*options(left), *options(right)]
    kept = {x for x in every if isinstance(x, (Instance, Layer, Function)) or x == Constant(None)}
    if not kept - {Constant(None)}:
        return None
    return Choice(frozenset(kept | ({None} if any(x not in kept for x in every) else set())))


def _joined_items(left: Items, right: Items, depth: int) -> Items:
    made = Items(None, is_dict=left.is_dict, sources=[left, right])
    if left.known is not None and right.known is not None and list(left.known) == list(right.known):
        made.known = {key: join(item, right.known[key], depth) for key, item in left.known.items()}
    elif items := left.values() + right.values():
        made.rest = [functools.reduce(lambda a, b: join(a, b, depth), items)]
    if (made.known, made.rest) == (left.known, left.rest):
        left.sources.append(right)
        return left
    return made


def join_all(values: Iterable[Any]) -> Any:
    return functools.reduce(join, list(values) or [None])
