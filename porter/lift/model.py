"""The graph as the lifter sees it: values, and the statements that compute them."""

from __future__ import annotations

import ast
import enum
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from porter.lift.index import Index, Key
from porter.lift.scopes import Names


class Kind(enum.Enum):
    FED = enum.auto()  # a placeholder, which becomes an argument
    NODE = enum.auto()  # computed in each run, so its statement moves into a function
    UPDATE = enum.auto()
    GROUP = enum.auto()  # a list, dict or named tuple of the graph's values, which is taken apart
    INITIALIZER = enum.auto()
    VARIABLE = enum.auto()  # a variable, or a container of them
    CONSTANT = enum.auto()  # computed once, where it stands
    OPTIMIZER = enum.auto()
    ITERATOR = enum.auto()
    AVERAGES = enum.auto()  # an ExponentialMovingAverage
    CELL = enum.auto()
    OBJECT = enum.auto()  # an instance of a class that builds a part of the graph
    HIDDEN = enum.auto()  # a loop's name for each of several variables


PER_RUN = (Kind.FED, Kind.NODE)
DISSOLVED = (*PER_RUN, Kind.UPDATE, Kind.GROUP, Kind.INITIALIZER)  # a port has no name for these
Form = Any  # "tensor", "list" or "dict" of tensors, "bytes", a tuple of forms, or None if unknown
Holding = Any  # "tensor" for a variable, ("list", H), ("dict", H), ("tuple", H, ...), or None for no variable


@dataclass(eq=False)
class Value:
    kind: Kind
    key: Key
    node: ast.AST  # the expression or statement that made it
    form: Form = "tensor"
    step: Step | None = None
    holding: Holding = None
    items: dict[Any, Value] | None = None  # by position, key or field, where all are known
    container: str = "list"  # or "tuple", "dict", or the name of a named tuple
    parts: list[Value] = field(default_factory=list)  # the variables in it, as they were made
    places: list[tuple[Key, str]] = field(default_factory=list)  # other names, each with a subscript or none
    derived: tuple[str, list[Value]] | None = None  # the template that spells it from other values
    trainable: bool = True
    is_local: bool = False  # in TensorFlow's sense: a metric's total
    is_random: bool = False
    is_whole: bool = False  # a container in which its variables were made
    is_folded: bool = False  # a constant that another was computed from, outside any tape
    name: str | None = None  # TensorFlow's
    rate: Step | None = None  # of an optimizer whose learning rate is computed in each run
    positions: list[Value] | None = None  # of a list of gradients: the variable of each
    previous: Value | None = None  # what its name meant before

    @property
    def label(self) -> str:
        return self.key[1]

    def leaves(self) -> Iterator[Value]:
        if self.kind is Kind.GROUP:
            for item in (self.items or {}).values():
                yield from item.leaves()
        else:
            yield self

    def frozen(self) -> Value:
        """A group as it is now."""
        if self.kind is not Kind.GROUP:
            return self
        return replace(self, items={key: item.frozen() for key, item in (self.items or {}).items()})


@dataclass(eq=False)
class Step:
    """A statement that runs with the graph, or an expression that is fetched directly."""

    node: ast.AST
    function: ast.AST
    order: int
    built: Built
    reads: dict[ast.AST, Value] = field(default_factory=dict)
    captured: list[ast.AST] = field(default_factory=list)  # the Python values that it reads
    passed: list[ast.Name] = field(default_factory=list)  # those among them that each run hands it
    held: list[Value] = field(default_factory=list)  # what holds the variables that it reads
    writes: dict[ast.AST, Value] = field(default_factory=dict)
    closures: list[ast.FunctionDef] = field(default_factory=list)  # the functions that move with it
    edits: dict[ast.AST, Callable[[Callable[[ast.AST], str]], list[str]]] = field(default_factory=dict)
    gradient: ast.Call | None = None  # tf.gradients, compute_gradients or minimize
    watched: dict[ast.AST, Value] = field(default_factory=dict)  # what it is taken by, other than variables
    after: list[Value] = field(default_factory=list)  # its control dependencies
    update: ast.expr | None = None  # the call or comprehension that changes state
    changes: list[Value] = field(default_factory=list)
    stays: bool = False  # a random draw that turned out to be a variable's first value
    stays_too: bool = False  # its call also runs once, where it stands

    @property
    def inputs(self) -> list[Value]:
        read = (leaf for value in self.reads.values() for leaf in value.leaves())
        return list(dict.fromkeys(value for value in read if value.kind in PER_RUN))

    @property
    def awaited(self) -> list[Value]:
        """What must have run before, although its value is not handed on."""
        read = (leaf for value in self.reads.values() for leaf in value.leaves())
        return [*self.after, *(value for value in read if value.kind is Kind.UPDATE)]

    @property
    def variables(self) -> list[Value]:
        return [part for value in self.held for part in value.parts]


@dataclass(eq=False)
class Trainer:
    """An optimizer, the variables for which it has state, and the scopes in which that was made."""

    optimizer: Value
    variables: list[Value]
    scope: str | None
    op_scope: str | None
    position: int  # how many variables there were before


@dataclass(eq=False)
class Built:
    """One tf.Graph, as far as it is built."""

    names: Names = field(default_factory=Names)
    variables: list[Value] = field(default_factory=list)
    trainers: list[Trainer] = field(default_factory=list)
    collections: dict[str, list[tuple[Value, str | None]]] = field(default_factory=dict)  # with op scopes
    named: dict[str, Value] = field(default_factory=dict)  # by TensorFlow's name
    sessions: list[Key | None] = field(default_factory=list)  # those that are open
    initialized: set[Value] = field(default_factory=set)
    savers: list[tuple[int, int]] = field(
        default_factory=list
    )  # how many variables and optimizers each keeps
    has_run: bool = False


@dataclass
class Graph:
    index: Index
    itemizes: bool = False  # whether each variable must be known by itself
    needs_names: bool = False
    is_thorough: bool = False  # whether to write out every loop and call that builds
    built: Built = field(default_factory=Built)
    values: dict[Key, Value] = field(default_factory=dict)
    objects: dict[Key, Value] = field(default_factory=dict)
    resolved: dict[ast.AST, Value] = field(default_factory=dict)  # calls that look values up
    constants: dict[ast.AST, object] = field(default_factory=dict)  # expressions that ask a scope its name
    steps: list[Step] = field(default_factory=list)
    placeholders: list[Value] = field(default_factory=list)
    awaited: list[Value] = field(default_factory=list)  # the control dependencies that are open
    argument_scopes: list[tuple[set[str], dict[str, ast.expr]]] = field(default_factory=list)  # slim's
    orders: dict[ast.AST, int] = field(default_factory=dict)  # of the statements that run once
    functions: list[ast.AST] = field(default_factory=list)  # those that run once, and the main module
    first_runs: dict[tuple[ast.AST, Built], ast.stmt] = field(default_factory=dict)  # by function
    accounted: set[ast.AST] = field(default_factory=set)  # all that is inside these is lifted
    removed: set[ast.stmt] = field(default_factory=set)
    edits: list[Callable[[], None]] = field(default_factory=list)  # made once all is proved
    labels: dict[ast.Call, Value] = field(default_factory=dict)  # the call that makes each variable or cell
    followed: dict[ast.AST, ast.stmt] = field(default_factory=dict)  # each function, and what calls it
    unwrapped: list[ast.With] = field(default_factory=list)
    taped_helpers: set[ast.FunctionDef] = field(default_factory=set)
    dissolved: set[Key] = field(default_factory=set)  # second names, which a port does not have
    fed_names: set[Key | None] = field(default_factory=set)
    feed_keys: set[ast.expr] = field(default_factory=set)
    kept_loops: bool = False  # whether a thorough attempt would differ

    def drop(self, statement: ast.stmt) -> None:
        self.accounted.add(statement)
        self.removed.add(statement)

    def is_accounted(self, node: ast.AST) -> bool:
        return node in self.accounted or not self.accounted.isdisjoint(self.index.ancestors(node))

    def order_of(self, node: ast.AST) -> int:
        """When code first runs. What is in a function that runs with the graph comes after all else."""
        if self.index.function(node) in self.functions:
            for outer in (node, *self.index.ancestors(node)):
                if outer in self.orders:
                    return self.orders[outer]
        return len(self.index.source_of)
