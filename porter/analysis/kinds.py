"""The kinds of value that the analysis tells apart. A `Value` is the set of kinds that something may have."""

from __future__ import annotations

import ast
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

if TYPE_CHECKING:
    from porter.analysis.scopes import Scope
    from porter.bundle.catalog import Definition, Member
    from porter.tables import Row


class Kind:
    __slots__ = ()


Value: TypeAlias = frozenset[Kind]
K = TypeVar("K", bound=Kind)


@dataclass(frozen=True, slots=True)
class Unknown(Kind):
    """Anything, a tensor included."""


@dataclass(frozen=True, slots=True)
class Foreign(Kind):
    """A name or an object of another library. Nothing suggests that it is a tensor."""

    name: str = ""

    @property
    def package(self) -> str:
        return self.name.partition(".")[0]


@dataclass(frozen=True, slots=True)
class Python(Kind):
    """int, float, bool, str, none, or setting: plain data from a command line or a config file."""

    type: str
    text: str = ""  # of a string that names a dtype


@dataclass(frozen=True, slots=True)
class Array(Kind):
    dtype: str = ""
    scalar: bool = False
    source: ast.AST | None = None  # the `.numpy()` call whose memory it may share


@dataclass(frozen=True, slots=True)
class Tensor(Kind):
    dtype: str = ""  # "float32", or just "float", or "" if unknown
    variable: bool = False
    history: bool = False  # computed from a variable, so that the target keeps a graph behind it
    nest: bool = False  # may be a nest of tensors instead
    node: bool = False  # a node of the deferred graph
    view: bool = False  # may share memory with a variable
    scalar: bool = False  # proved to be of rank 0
    frozen: bool = False  # a variable that may not be trainable
    matrix: bool = False  # a variable that is proved to be of rank 1 or 2
    weight: bool = False  # a Keras layer's in a graph, where it is the target's parameter and no node
    gradient: bool = False  # straight from a tape, so that it may stand for IndexedSlices


@dataclass(frozen=True, slots=True)
class Shape(Kind):
    static: bool = False  # a TensorShape, which has TensorFlow's methods
    of_tensor: bool = False  # a TensorShape in the source, rather than numpy's tuple
    nest: bool = False  # may be a nest of shapes instead


@dataclass(frozen=True, slots=True)
class DType(Kind):
    name: str = ""
    native: bool = True  # the target's dtype in the port, not numpy's


@dataclass(frozen=True, slots=True)
class Container(Kind):
    """A list, set, dict or iterator. All those made at one `site` share their elements' kinds."""

    site: Hashable
    type: str = "list"


@dataclass(frozen=True, slots=True)
class Tuple(Kind):
    site: Hashable
    size: int
    fields: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class TupleClass(Kind):
    tuple: Tuple


@dataclass(frozen=True, slots=True)
class Function(Kind):
    scope: Scope
    receiver: Kind | None = None


@dataclass(frozen=True, slots=True)
class Class(Kind):
    scope: Scope


@dataclass(frozen=True, slots=True)
class Instance(Kind):
    scope: Scope


@dataclass(frozen=True, slots=True)
class Super(Kind):
    after: Scope
    receiver: Kind


@dataclass(frozen=True, slots=True)
class Module(Kind):
    path: Path


@dataclass(frozen=True, slots=True)
class Api(Kind):
    """A TensorFlow name as an import binds it. It does not exist in the port."""

    name: str


@dataclass(frozen=True, slots=True)
class Op(Kind):
    """A TensorFlow function or class, held as a value."""

    row: Row


@dataclass(frozen=True, slots=True)
class SupportObject(Kind):
    definition: Definition
    exact: bool = False  # of this very class, where an annotation also allows its subclasses
    site: ast.AST | None = None  # the call that made it, if it is a layer, a model or a dataset


@dataclass(frozen=True, slots=True)
class SupportMethod(Kind):
    member: Member
    receiver: Kind


@dataclass(frozen=True, slots=True)
class Method(Kind):
    """A method of a tensor, an array, a container or a tape."""

    receiver: Kind
    name: str


@dataclass(frozen=True, slots=True)
class Tape(Kind):
    site: ast.AST


@dataclass(frozen=True, slots=True)
class Returning(Kind):
    """A callable of which only the result is known."""

    result: Value


def one(kind: Kind) -> Value:
    return frozenset((kind,))


NOTHING: Value = frozenset()
UNKNOWN = one(Unknown())
FOREIGN = one(Foreign())
NONE = one(Python("none"))
INT, FLOAT, BOOL, STR = (one(Python(name)) for name in ("int", "float", "bool", "str"))
SETTING = one(Python("setting"))

DTYPES = {
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
    *("int8", "int16", "int32", "int64", "uint8", "bool"),
}


def union(*values: Value) -> Value:
    return NOTHING.union(*values)


def only(value: Value, kind: type[K]) -> list[K]:
    return [k for k in value if isinstance(k, kind)]


def has(value: Value, *kinds: type[Kind]) -> bool:
    for kind in value:  # noqa: SIM110 - a generator would triple the time of this hot spot
        if isinstance(kind, kinds):
            return True
    return False


def is_all(value: Value, *kinds: type[Kind]) -> bool:
    """Whether the value is proved to be of these kinds. None is overlooked: TensorFlow would fail on it."""
    value -= NONE
    for kind in value:
        if not isinstance(kind, kinds):
            return False
    return bool(value)


def may_be_tensor(value: Value) -> bool:
    """A node does not count: it has TensorFlow's operators and methods itself."""
    return any(isinstance(k, Unknown) or (isinstance(k, Tensor) and not k.node) for k in value)


def is_number(value: Value, types: tuple[str, ...] = ("int", "float", "bool", "setting")) -> bool:
    return bool(value) and all(isinstance(k, Python) and k.type in types for k in value)


def is_scalar(kind: Kind) -> bool:
    """A Python or numpy number, which both targets take beside a tensor as TensorFlow does."""
    return isinstance(kind, Python) or (isinstance(kind, Array) and kind.scalar)
