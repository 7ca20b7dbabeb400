"""Evaluates every expression but a call."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from porter.analysis import kinds
from porter.analysis.classes import lineage
from porter.analysis.scopes import Scope
from porter.rewrite.native_layers.running import operations
from porter.rewrite.native_layers.running.operations import ABSENT, Given
from porter.rewrite.native_layers.running.statements import Statements, TooLong, element_of
from porter.rewrite.native_layers.running.values import (
    NARROW,
    Constant,
    Data,
    Frame,
    Function,
    Instance,
    Items,
    Layer,
    Method,
    ShapeOf,
    Stream,
    Symbol,
    as_data,
    computed,
    join_all,
    leaves,
    listed,
    number,
    options,
    perhaps,
    plain,
)

WEIGHT_READS = {
    *(
        f"{which}{what}"
        for which in ("", "trainable_", "non_trainable_")
        for what in ("weights", "variables")
    ),
    *("get_weights", "set_weights", "count_params", "built", "summary"),
}
KEEP_LOGITS = ("softmax", "sigmoid")
_MOST_STEPS = 150_000
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//"}
_COMPARISONS = {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.eq, ast.IsNot: operator.ne}


class Expressions(Statements):
    steps = 0
    peeking = False  # nothing may run
    instances: list[Instance]
    layers: list[Layer]

    def call(self, node: ast.Call) -> Any:
        raise NotImplementedError

    def invoke(self, site: ast.AST, callee: Any, given: Given) -> Any:
        raise NotImplementedError

    def evaluate(self, node: ast.expr) -> Any:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise TooLong
        value = self._evaluate(node)
        return self._completed(node, value) if _is_vague(value) else value

    def _completed(self, node: ast.expr, value: Any) -> Any:
        """Add what the analysis of kinds knows."""
        found = self.facts.value(node)
        if len(found) == 1 and isinstance(kind := next(iter(found)), (kinds.Module, kinds.Class)):
            return kind
        if all(isinstance(k, kinds.Tensor) and not k.nest for k in found):
            dtype = join_all(Data(k.dtype) for k in kinds.only(found, kinds.Tensor)).dtype
            known = value if isinstance(value, Data) else Data()
            if known.dtype == NARROW and dtype:
                dtype = "float32" if "float" in dtype else dtype
            return replace(
                known, dtype=dtype if dtype in kinds.DTYPES else known.dtype or dtype, is_array=False
            )
        return value

    def possible(self, node: ast.AST, value: Any) -> list[Any]:
        """The objects and functions that a value may be. Where it is not known, the analysis names them."""
        found = options(value)
        if not any(option is None or isinstance(option, Symbol) for option in found):
            return found
        for kind in self.facts.value(node):
            if isinstance(kind, kinds.Instance):
                found += [instance for instance in self.instances if instance.scope is kind.scope]
            elif isinstance(kind, kinds.SupportObject) and kind.definition.inherits("Layer"):
                found += [layer for layer in self.layers if kind.site in (None, layer.site)]
            elif isinstance(kind, kinds.Class):
                found.append(kind)
            elif isinstance(kind, kinds.Function) and kind.scope in self.closures:
                owners = [i for i in self.instances if i.scope is getattr(kind.receiver, "scope", None)]
                receivers: list[Any] = owners if kind.receiver else [None]
                found += [Function(kind.scope, self.closures[kind.scope], owner) for owner in receivers]
        return list(dict.fromkeys(found))

    def _evaluate(self, node: ast.expr) -> Any:
        if node in self.facts.references and not isinstance(node, ast.Call):
            name = self.facts.references[node].name.rpartition(".")[2]
            return (
                ABSENT
                if name == "newaxis"
                else Constant(name)
                if name in {*kinds.DTYPES, *KEEP_LOGITS}
                else None
            )
        match node:
            case ast.Constant(value):
                return Symbol(node, value) if type(value) is int else Constant(value)
            case ast.Name(name):
                return self._name(name)
            case ast.Attribute(holder, name):
                holders = self.possible(holder, self.evaluate(holder))
                return join_all(self.attribute(node, option, name) for option in holders)
            case ast.Subscript(holder, index):
                return self._item(self.evaluate(holder), index)
            case ast.Call():
                return self.call(node)
            case ast.BinOp(left, op, right):
                return self.operate(op, self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(op, operand):
                return _unary(op, self.evaluate(operand))
            case ast.Compare(left, [op], [right]):
                return _compared(op, self.evaluate(left), self.evaluate(right))
            case ast.BoolOp(op, [first, *rest]):
                other = ast.BoolOp(op, rest) if rest[1:] else rest[0]
                value = self.evaluate(first)
                if plain(value, self) is not self:
                    return value if bool(value.value) == isinstance(op, ast.Or) else self.evaluate(other)
                return self.either([lambda: value, partial(self.evaluate, other)])
            case ast.IfExp(test, body, orelse):
                arms = {True: [body], False: [orelse], None: [body, orelse]}[self.truth(test)]
                return self.either(partial(self.evaluate, arm) for arm in arms)
            case ast.List(parts) | ast.Tuple(parts):
                given = self.spread(parts)
                made = Items(None, [None]) if given.unpacks else Items.of(given.positional)
                made.depth = self.depth
                return made
            case ast.Dict(keys, values):
                pairs = [
                    (key and plain(self.evaluate(key)), self.evaluate(v)) for key, v in zip(keys, values)
                ]
                known = all(key is not None for key, _ in pairs)
                return Items(dict(pairs) if known else None, [] if known else [None], True, self.depth)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Lambda():
                self.closures[self.facts.scopes[node]] = self.frame
                return Function(self.facts.scopes[node], self.frame)
            case ast.NamedExpr(target, value):
                self.bind(target, made := self.evaluate(value))
                return made
            case ast.Yield(ast.expr() as value):
                self.frame.yielded.append(self.evaluate(value))
                return None
            case ast.YieldFrom(value):
                self.frame.yielded.append(element_of(self.evaluate(value)))
                return None
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.evaluate(child)
        return None

    def spread(self, parts: list[ast.expr]) -> Given:
        given = Given()
        for part in parts:
            value = self.evaluate(part.value if isinstance(part, ast.Starred) else part)
            items = listed(value) if isinstance(part, ast.Starred) else [value]
            given.unpacks |= items is None
            given.positional += [] if given.unpacks else items or []
        return given

    def _name(self, name: str) -> Any:
        frame: Frame | None = self.frame
        while frame:
            if frame is self.frame or not frame.scope.is_class:
                if name in frame.names:
                    return frame.names[name]
                if name in frame.scope.bound and not (frame.parent and frame.parent.scope is frame.scope):
                    return None
            frame = frame.parent
        return None

    def _comprehension(self, node: Any) -> Items:
        made: list[Any] = []
        turns: Symbol | None = None
        depth, exact = self.depth, isinstance(node, (ast.ListComp, ast.GeneratorExp))

        def run(loops: list[ast.comprehension]) -> bool:
            nonlocal exact, turns
            if not loops:
                made.append(self.evaluate(node.value if isinstance(node, ast.DictComp) else node.elt))
                exact, turns = exact and self.depth == depth, self.turns
                return True
            self.iterate(loops[0].target, self.evaluate(loops[0].iter), partial(step, loops))
            return True

        def step(loops: list[ast.comprehension]) -> bool:
            tests = [partial(self.evaluate, test) for test in loops[0].ifs]
            self.either([*tests, partial(run, loops[1:])])
            return True

        with self.changed(frame=Frame(self.frame.scope, self.frame, receiver=self.frame.receiver)):
            run(node.generators)
        if exact:
            return Items(dict(enumerate(made)), depth=depth)
        whole = len(node.generators) == 1 and not node.generators[0].ifs
        rest = [join_all(made)] if made else []
        return Items(None, rest, isinstance(node, ast.DictComp), length=turns if whole else None)

    def operate(self, op: ast.operator, left: Any, right: Any) -> Any:
        if isinstance(left, Data) or isinstance(right, Data):
            special: dict[type, Callable[..., Data]] = {
                ast.MatMult: operations.product,
                ast.Div: operations.divided,
            }
            return special.get(type(op), operations.broadcast)(left, right)
        if isinstance(op, ast.Add) and listed(left) is not None and listed(right) is not None:
            return Items.of([*listed(left), *listed(right)])  # type: ignore[misc]
        if isinstance(left, Items) or isinstance(right, Items):
            items = [
                element_of(side)
                for side in (left, right)
                if isinstance(side, Items) or isinstance(op, ast.Add)
            ]
            return Items(None, [join_all(items)])
        if all(isinstance(plain(side), (int, float)) for side in (left, right)) and (
            isinstance(op, ast.Div) or float in (type(left.value), type(right.value))
        ):
            return Data("float", open=False, is_array=True)
        return computed(_SIGNS[type(op)], left, right) if type(op) in _SIGNS else None

    def member(self, scope: Scope, name: str, after: Scope | None = None) -> list[Any]:
        """What a class or one of its bases binds to a name, if any does."""
        entries = lineage(self.facts, scope)
        frames = (
            self.frames.get(entry) for entry in entries[entries.index(after) + 1 if after in entries else 0 :]
        )
        return next(([frame.names[name]] for frame in frames if frame and name in frame.names), [])

    def bound(self, site: ast.AST, member: Any, receiver: Any) -> Any:
        if not isinstance(member, Function) or "staticmethod" in member.scope.decorators:
            return member
        if "classmethod" in member.scope.decorators:
            return replace(member, receiver=kinds.Class(receiver.scope))
        member = replace(member, receiver=receiver) if isinstance(receiver, Instance) else member
        if member.scope.decorators & {"property", "cached_property", "setter"}:
            readable = not (self.peeking or "setter" in member.scope.decorators)
            return self.invoke(site, member, Given()) if readable else None
        return member

    def attribute(self, site: ast.AST, holder: Any, name: str) -> Any:
        if name in WEIGHT_READS and isinstance(holder, (Instance, Layer)) and not self.peeking:
            own = isinstance(holder, Instance) and (
                name in holder.attributes or self.member(holder.scope, name)
            )
            for layer in () if own else self.unbuilt.intersection(inner_objects(holder, set())):
                layer.early = layer.early or site
        match holder:
            case Instance() if name in holder.attributes:
                return holder.attributes[name]
            case Instance() | kinds.Class():
                found = self.member(holder.scope, name)
                return self.bound(site, found[0], holder) if found else Method(holder, name)
            case kinds.Super(after, receiver) if isinstance(receiver, Instance):
                found = self.member(receiver.scope, name, after)
                return self.bound(site, found[0], receiver) if found else Method(receiver, f"super {name}")
            case kinds.Module(path):
                frame = self.run_module(path)
                return frame.names.get(name) if frame and name not in self._changed_settings else None
            case Data() if name in ("shape", "dtype", "T"):
                flipped = holder.shaped(() if holder.open else holder.shape[::-1], holder.open)
                return {"shape": ShapeOf(holder), "T": flipped}.get(name, Constant(holder.dtype))
            case Symbol(key) if not self.facts.call_of(site):
                return None if name in self._changed_settings else Symbol((key, ".", name))
            case Data() | Items() | Stream() | Layer() | ShapeOf() if self.facts.call_of(site):
                return Method(holder, name)
        found_kinds = self.facts.value(site)
        names = {kind.name for kind in found_kinds if isinstance(kind, kinds.DType)}
        return Constant(min(names)) if len(names) == len(found_kinds) == 1 else None

    @cached_property
    def _changed_settings(self) -> set[Any]:
        """The attributes and keys that the program stores in objects that are not followed."""
        return {
            node.attr if isinstance(node, ast.Attribute) else getattr(node.slice, "value", None)
            for node in self.program.nodes()
            if isinstance(node, (ast.Attribute, ast.Subscript))
            and not isinstance(node.ctx, ast.Load)
            and not kinds.is_all(self.facts.value(node.value), kinds.Instance)
        }

    def _index(self, node: ast.expr) -> Any:
        if not isinstance(node, ast.Slice):
            return self.evaluate(node)
        return slice(
            *(self.evaluate(part) if part else ABSENT for part in (node.lower, node.upper, node.step))
        )

    def _item(self, holder: Any, node: ast.expr) -> Any:
        parts = [self._index(part) for part in (node.elts if isinstance(node, ast.Tuple) else [node])]
        if isinstance(holder, Data):
            return operations.indexed(holder, parts)
        index = parts[0] if len(parts) == 1 else None
        key, items = plain(index), listed(holder)
        if isinstance(index, slice):
            bounds = [plain(bound, "") for bound in (index.start, index.stop, index.step)]
            if items is not None and all(bound is None or isinstance(bound, int) for bound in bounds):
                return Items.of(items[slice(*bounds)])
            return Items(None, [join_all([element_of(holder), None])]) if isinstance(holder, Items) else None
        if isinstance(holder, ShapeOf) and items is None:
            items = list(holder.data.shape) if isinstance(key, int) and key < 0 else None
        if items is not None and isinstance(key, int):
            return items[key] if -len(items) <= key < len(items) else None
        if isinstance(holder, Items):
            if holder.is_dict and key in (holder.known or ()):
                return holder.known[key]  # type: ignore[index]
            item = join_all(holder.values())
            visits_all = holder.length is not None and index == Symbol(("index", holder.length))
            return item if visits_all else perhaps(item)
        if isinstance(holder, Symbol) and key is not None and key not in self._changed_settings:
            return Symbol((holder.key, "[", key))
        return None

    def store(self, target: ast.Attribute | ast.Subscript, value: Any) -> None:
        holders = self.possible(target.value, self.evaluate(target.value))
        key = target.attr if isinstance(target, ast.Attribute) else plain(self._index(target.slice))
        for holder in holders:
            if isinstance(holder, Items) and holder.is_dict and holder.known is not None and key is not None:
                self.widen(holder.known, key, value, holder.born)
            elif isinstance(holder, Items):
                self.add_item(holder, value, appends=False)
            elif isinstance(holder, kinds.Class) and holder.scope in self.frames:
                self.widen(self.frames[holder.scope].names, key, value)
            elif isinstance(holder, Instance) and isinstance(target, ast.Attribute):
                value = self.fresh(target) if value is None else value
                if len(holders) == 1 and holder.depth == self.depth:
                    holder.attributes[key] = value
                else:
                    for default in () if key in holder.attributes else self.member(holder.scope, key):
                        holder.attributes[key] = default
                    self.widen(holder.attributes, key, value)

    def add_item(self, holder: Items, value: Any, appends: bool = True) -> None:
        if appends and holder.known is not None and holder.depth == self.depth and not holder.sources:
            holder.known[len(holder.known)] = value
            return
        rest = [join_all([*holder.values(), value])]
        each_turn = (
            appends and holder.depth == self.depth - 1 and (holder.known == {} or holder.length == self.turns)
        )
        holder.length = self.turns if each_turn else None
        self.changes += [holder.born] if holder.known is not None or rest != holder.rest else []
        sources, holder.known, holder.rest, holder.sources = holder.sources, None, rest, []
        for source in sources:
            self.add_item(source, value, appends=False)

    def disturb(self, value: Any) -> None:
        """A list was changed in a way that is not followed."""
        if isinstance(value, Items):
            self.add_item(value, None, appends=False)


def _is_vague(value: Any) -> bool:
    if isinstance(value, Data):
        return value.is_array or value.dtype in ("", "float", "int", NARROW)
    return value is None or (isinstance(value, Symbol) and value.value is None)


def _unary(op: ast.unaryop, value: Any) -> Any:
    known = plain(value, op)
    if isinstance(op, ast.Not):
        return None if known is op else Constant(not known)
    if isinstance(op, ast.USub) and isinstance(known, (int, float)):
        return number(-known) if isinstance(known, int) else Constant(-known)
    return value if isinstance(value, Data) else None


def _compared(op: ast.cmpop, left: Any, right: Any) -> Any:
    if (
        isinstance(op, (ast.Is, ast.IsNot))
        and isinstance(left, (Data, Layer, Instance, Items))
        and right == ABSENT
    ):
        return Constant(isinstance(op, ast.IsNot))
    if isinstance(left, Data) and not isinstance(op, (ast.In, ast.NotIn, ast.Is, ast.IsNot)):
        return replace(operations.broadcast(left, as_data(right)), dtype="bool")
    sides = [plain(left, op), plain(right, op)]
    return Constant(_COMPARISONS[type(op)](*sides)) if type(op) in _COMPARISONS and op not in sides else None


def inner_objects(value: Any, seen: set[Any]) -> Iterator[Any]:
    """A value's objects and layers, and all that they hold."""
    for leaf in leaves(value):
        if isinstance(leaf, (Instance, Layer)) and leaf not in seen:
            seen.add(leaf)
            yield leaf
            for held in (leaf.attributes if isinstance(leaf, Instance) else leaf.arguments).values():
                yield from inner_objects(held, seen)
