"""Follows statements, branches and loops."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from porter.analysis import kinds
from porter.analysis.scopes import Scope
from porter.rewrite.native_layers.running.layers import sliced
from porter.rewrite.native_layers.running.values import (
    Constant,
    Data,
    Frame,
    Function,
    Instance,
    Items,
    Layer,
    Stream,
    Symbol,
    join,
    join_all,
    listed,
    now,
    plain,
)
from porter.rewrite.program import Program

MOST_UNROLLED = 8
_ENOUGH_PASSES, _MOST_PASSES = 4, 12


class TooLong(Exception):
    """The program is too large, or too deep, to follow."""


@dataclass(frozen=True)
class State:
    """What differs between two paths through a function."""

    names: dict[str, Any]
    unbuilt: frozenset[Layer]  # may not have been called yet
    unsized: frozenset[Layer]  # may not have been called yet on an input of known size
    result: Any = None


@dataclass
class Exits:
    """The states in which paths have left a loop's body, or a function."""

    by_kind: dict[type, list[State]] = field(default_factory=dict)

    def of(self, kind: type) -> list[State]:
        return self.by_kind.setdefault(kind, [])


def merged(states: list[State]) -> State:
    names: dict[str, Any] = {}
    for state in states:
        for name, value in state.names.items():
            if (earlier := names.setdefault(name, value)) is not value:
                names[name] = join(earlier, value)
    return State(
        names,
        frozenset().union(*(state.unbuilt for state in states)),
        frozenset().union(*(state.unsized for state in states)),
        join_all(state.result for state in states),
    )


class Statements:
    def __init__(self, program: Program) -> None:
        self.program, self.facts = program, program.facts
        self.frame: Frame = None  # type: ignore[assignment]
        self.frames: dict[Scope, Frame] = {}  # of modules and class bodies
        self.closures: dict[Scope, Frame] = {}
        self.unbuilt: frozenset[Layer] = frozenset()
        self.unsized: frozenset[Layer] = frozenset()
        self.exits = Exits()
        self.context: tuple[Hashable, ...] = ()  # the calls and unrolled iterations that lead here
        self.depth = 0  # of undecided branches and of loops
        self.loops = 0
        self.turns: Symbol | None = None  # of the innermost loop that is not unrolled
        self.changes: list[int] = []  # for each change of an object, when that object was made

    def evaluate(self, node: ast.expr) -> Any:
        raise NotImplementedError

    def store(self, target: ast.Attribute | ast.Subscript, value: Any) -> None:
        raise NotImplementedError

    def operate(self, op: ast.operator, left: Any, right: Any) -> Any:
        raise NotImplementedError

    def disturb(self, value: Any) -> None:
        raise NotImplementedError

    def state(self, result: Any = None) -> State:
        return State(dict(self.frame.names), self.unbuilt, self.unsized, result)

    def resume(self, state: State) -> None:
        self.frame.names, self.unbuilt, self.unsized = dict(state.names), state.unbuilt, state.unsized

    @contextmanager
    def changed(self, **values: Any) -> Iterator[None]:
        old = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(old)

    def fresh(self, *place: Hashable) -> Symbol:
        return Symbol((self.context, *place))

    @property
    def in_layer(self) -> bool:
        """Only there do constants decide branches. A script's switches are there to be flipped."""
        return isinstance(self.frame.receiver, Instance) and self.frame.receiver.is_layer

    def either(self, paths: Iterable[Callable[[], Any]]) -> Any:
        """Run one of several expressions, and return what stands for its value."""
        paths, start, ends = list(paths), self.state(), []
        if len(paths) < 2:
            return paths[0]() if paths else None
        with self.changed(depth=self.depth + 1):
            for path in paths:
                self.resume(start)
                ends.append(self.state(path()))
        self.resume(end := merged(ends))
        return end.result

    def truth(self, test: ast.expr) -> bool | None:
        value = self.evaluate(test)
        match test:
            case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
                return None if self.frame.scope.file.path in self.program.imported else True
        known = plain(value, self)
        return bool(known) if self.in_layer and known is not self else None

    def run_module(self, path: Path | None) -> Frame | None:
        scope = self.facts.modules.get(path) if path else None
        if scope and scope not in self.frames:
            self.frames[scope] = frame = Frame(scope, None)
            with self.changed(frame=frame, exits=Exits(), context=()):
                self.block(scope.file.tree.body)
        return self.frames[scope] if scope else None

    def block(self, body: list[ast.stmt]) -> bool:
        """Return whether a path comes out at the end."""
        return all(self._statement(statement) for statement in body)

    def _branches(self, bodies: list[list[ast.stmt]], start: State) -> bool:
        ends = []
        with self.changed(depth=self.depth + 1):
            for body in bodies:
                self.resume(start)
                ends += [self.state()] if self.block(body) else []
        self.resume(merged(ends) if ends else start)
        return bool(ends)

    def _statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Assign(targets, value):
                made = self.evaluate(value)
                for target in targets:
                    self.bind(target, made)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.bind(target, self.evaluate(value))
            case ast.AugAssign(target, op, value):
                old, operand = self.evaluate(target), self.evaluate(value)
                made = self.operate(op, old, operand)
                self.disturb(old)
                self.bind(target, made)
            case ast.Expr(value) | ast.Assert(value):
                self.evaluate(value)
            case ast.Return(value):
                result = self.evaluate(value) if value else Constant(None)
                self.exits.of(ast.Return).append(self.state(result))
                return False
            case ast.Break() | ast.Continue() | ast.Raise():
                self.exits.of(type(node)).append(self.state())
                return False
            case ast.If(test, body, orelse):
                if (known := self.truth(test)) is None:
                    return self._branches([body, orelse], self.state())
                return self.block(body if known else orelse)
            case ast.For(target, items, body, orelse):
                self.iterate(target, self.evaluate(items), partial(self.block, body))
                self._branches([orelse, []], self.state())
            case ast.While(test, body, orelse):
                self._repeat(partial(self.block, [ast.Expr(test), *body]))
                self._branches([orelse, []], self.state())
            case ast.With(items, body):
                for item in items:
                    self.evaluate(item.context_expr)
                    if item.optional_vars:
                        self.bind(item.optional_vars, None)
                return self.block(body)
            case ast.Try(body, handlers, orelse, final):
                bodies = [body + orelse, *([ast.If(ast.Name(""), body, []), *h.body] for h in handlers)]
                return self._branches(bodies, self.state()) & self.block(final)
            case ast.Match(subject, cases):
                self.evaluate(subject)
                self._branches([[], *(case.body for case in cases)], self.state())
            case ast.FunctionDef():
                self.closures[self.facts.scopes[node]] = self.frame
                self.set_name(node.name, Function(self.facts.scopes[node], self.frame))
            case ast.ClassDef():
                scope = self.facts.scopes[node]
                self.frames[scope] = Frame(scope, self.frame)
                with self.changed(frame=self.frames[scope]):
                    self.block(node.body)
                self.set_name(node.name, kinds.Class(scope))
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Delete(targets):
                for target in targets:
                    self.disturb(self.evaluate(target.value) if isinstance(target, ast.Subscript) else None)
        return True

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            for module in kinds.only(self.facts.value(alias), kinds.Module):
                self.run_module(module.path)
        if isinstance(node, ast.ImportFrom):
            path = self.facts.project.find_module(node.module or "", self.frame.scope.file.path, node.level)
            names = source.names if (source := self.run_module(path)) else {}
            for alias in node.names:
                if alias.name == "*":
                    self.frame.names |= names
                elif alias.name in names:
                    self.set_name(alias.asname or alias.name, names[alias.name])

    def set_name(self, name: str, value: Any) -> None:
        frame = self.frame
        if name not in frame.scope.outer:
            frame.names[name] = value
            return
        while frame.parent and name not in frame.scope.bound:
            frame = frame.parent
        self.widen(frame.names, name, value)

    def widen(self, holder: dict[Any, Any], key: Any, value: Any, born: int = -1) -> None:
        """Store a value on a path that may not be taken."""
        made = join(holder[key], value) if key in holder else value
        self.changes += [born] if key not in holder or made != holder[key] else []
        holder[key] = made

    def bind(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self.set_name(name, self.fresh(target) if value is None else value)
            case ast.Tuple(parts) | ast.List(parts):
                items = listed(value)
                fits = (
                    items and len(items) == len(parts) and not any(isinstance(p, ast.Starred) for p in parts)
                )
                for part, item in zip(parts, items if items and fits else [element_of(value)] * len(parts)):
                    self.bind(part, item)
            case ast.Starred(inner):
                self.bind(inner, Items(None, [value]))
            case ast.Attribute() | ast.Subscript():
                self.store(target, value)

    def iterate(self, target: ast.expr, value: Any, body: Callable[[], bool]) -> None:
        def step(item: Any) -> bool:
            self.bind(target, item)
            return body()

        items = listed(value)
        if items is None or len(items) > MOST_UNROLLED:
            self._repeat(partial(step, element_of(value)), getattr(value, "length", None))
            return
        broken: list[State] = []
        for place, item in enumerate(items):
            with self.changed(context=(*self.context, place), depth=self.depth + bool(broken)):
                if not self._pass(partial(step, item), broken):
                    break
        else:
            broken.append(self.state())
        if broken:
            self.resume(merged(broken))

    def _pass(self, body: Callable[[], bool], broken: list[State]) -> bool:
        exits = Exits({ast.Return: self.exits.of(ast.Return), ast.Break: broken})
        with self.changed(exits=exits):
            through = body()
        if ends := exits.of(ast.Continue) + ([self.state()] if through else []):
            self.resume(merged(ends))
        return bool(ends)

    def _repeat(self, body: Callable[[], bool], turns: Symbol | None = None) -> None:
        """Run a loop's body until nothing changes. A loop is taken to run at least once."""
        broken: list[State] = []
        returns = self.exits.of(ast.Return)
        returned, waiting = len(returns), frozenset(layer for layer in self.unbuilt if layer.many)
        with self.changed(depth=self.depth + 1, loops=self.loops + 1, turns=turns):
            for passes in range(_MOST_PASSES):
                start, earlier, began = self.state(), len(self.changes), now()
                self._pass(body, broken)
                self.frame.names = merged([start, self.state()]).names
                # A loop that makes new lists or closures in each pass would never leave its objects alone.
                settled = passes >= _ENOUGH_PASSES or all(born > began for born in self.changes[earlier:])
                if settled and all(self.frame.names[n] == v for n, v in start.names.items()):
                    self.resume(merged([self.state(), *broken]))
                    if broken or returns[returned:]:  # it may have stopped halfway through a list of layers
                        self.unbuilt |= waiting
                        returns[returned:] = [
                            replace(s, unbuilt=s.unbuilt | waiting) for s in returns[returned:]
                        ]
                    return
        raise TooLong


def element_of(value: Any) -> Any:
    if isinstance(value, Stream):
        return value.element
    if isinstance(value, Data):
        return sliced(value) if not value.is_array else value.shaped(value.shape[1:], value.open)
    return join_all(value.values()) if isinstance(value, Items) and not value.is_dict else None
