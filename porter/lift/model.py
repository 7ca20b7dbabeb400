"""The graph as the lifter sees it: values, and the statements that compute them."""

from __future__ import annotations

import ast
import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from porter.lift.index import Key


class Kind(enum.Enum):
    FED = enum.auto()  # a placeholder, which becomes an argument
    NODE = enum.auto()  # computed in each run, so its statement moves into a function
    UPDATE = enum.auto()
    FETCHES = enum.auto()  # a list or dict that holds an update
    VARIABLE = enum.auto()  # a variable, or a list or dict of them
    CONSTANT = enum.auto()  # computed once, where it stands
    OPTIMIZER = enum.auto()
    ITERATOR = enum.auto()
    INITIALIZER = enum.auto()
    HIDDEN = enum.auto()  # a loop's name for each of several variables


PER_RUN = (Kind.FED, Kind.NODE)
Form = Any  # "tensor", "list" or "dict" of tensors, a tuple of forms, or None if unknown


@dataclass
class Shape:
    """Sizes, as Python expressions that hold in `scope`."""

    scope: ast.AST
    rank: int | None = None
    sizes: dict[int, str] = field(default_factory=dict)  # by negative axis
    whole: str = ""

    def size(self, axis: int) -> str | None:
        from_end = axis - self.rank if axis >= 0 and self.rank else axis
        return self.sizes.get(from_end) or (f"{self.whole}[{axis}]" if self.whole else None)


@dataclass(eq=False)
class Value:
    kind: Kind
    key: Key
    node: ast.AST  # the expression or statement that made it
    form: Form = "tensor"
    step: Step | None = None
    shape: Shape | None = None
    parts: list[Value] = field(default_factory=list)  # the first holders of the variables in it
    trainable: bool = True
    is_folded: bool = False  # a constant that another was computed from, outside any tape
    name: str = ""  # TensorFlow's, where get_variable gave it
    rate: Step | None = None  # of an optimizer whose learning rate is computed in each run


@dataclass(eq=False)
class Step:
    """A statement that runs with the graph, or an expression that is fetched directly."""

    node: ast.AST
    function: ast.AST
    order: int
    reads: dict[ast.AST, Value] = field(default_factory=dict)
    captured: list[ast.AST] = field(default_factory=list)  # the Python values that it reads
    variables: list[Value] = field(default_factory=list)
    writes: dict[ast.AST, Value] = field(default_factory=dict)
    gradient: ast.Call | None = None  # tf.gradients, compute_gradients or minimize
    watched: dict[ast.AST, Value] = field(default_factory=dict)  # what it is taken by, other than variables
    is_update: bool = False
    stays: bool = False  # a random draw that turned out to be a variable's first value

    @property
    def inputs(self) -> list[Value]:
        return list(dict.fromkeys(value for value in self.reads.values() if value.kind in PER_RUN))


@dataclass
class Graph:
    values: dict[Key, Value] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    variables: list[Value] = field(default_factory=list)
    placeholders: list[Value] = field(default_factory=list)
    orders: dict[ast.AST, int] = field(default_factory=dict)  # of the statements that run once
    functions: list[ast.AST] = field(default_factory=list)  # those that run once, and the main module
    first_runs: dict[ast.AST, ast.stmt] = field(default_factory=dict)  # by function
    accounted: set[ast.AST] = field(default_factory=set)  # all that is inside these is lifted
    removed: set[ast.stmt] = field(default_factory=set)
    edits: list[Callable[[], None]] = field(default_factory=list)  # made once all is proved
    collections: dict[str, list[Value]] = field(default_factory=dict)  # those that the program names itself
    update_scopes: list[str] = field(default_factory=list)  # variable scopes in which optimizers made state
    followed: dict[ast.AST, ast.stmt] = field(default_factory=dict)  # each function, and what calls it
    unwrapped: list[ast.With] = field(default_factory=list)
    taped_helpers: set[ast.FunctionDef] = field(default_factory=set)
