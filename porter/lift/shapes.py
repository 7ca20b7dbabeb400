"""Follows shapes and dtypes through a graph's statements, and through the helpers that they call."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from porter.lift import names
from porter.lift.index import Key, defaults
from porter.lift.known import Thing, find, known, verdict
from porter.lift.model import PER_RUN, Graph, Kind, Value
from porter.lift.nests import Call, Many, Nest, first_of
from porter.lift.op_shapes import result_of
from porter.lift.origins import origin
from porter.lift.sizes import OPEN, Shape, Size, broadcast, combined, folded, number, written
from porter.lift.text import walk

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//"}
_MOST_DEPTH = 12
# Where numpy's functions take the shape of their result.
_SHAPE_PLACES = {
    **dict.fromkeys(("zeros", "ones", "full", "standard_normal", "random_sample", "random"), 0),
    **dict.fromkeys(("normal", "uniform"), 2),
}


@dataclass
class Frame:
    """What the names of some code mean."""

    reads: dict[ast.AST, Value] | None = None  # of a step; None for the statement that is being traced
    names: dict[Key, tuple[ast.AST, Frame] | Callable[[], Nest]] = field(default_factory=dict)
    depth: int = 0

    def having(self, more: dict[Key, Any]) -> Frame:
        return Frame(self.reads, self.names | more, self.depth)


def shape_read(node: ast.AST) -> ast.expr | None:
    """The tensor of `x.shape`, in any of its spellings."""
    match node:
        case ast.Call(ast.Attribute(shape, "as_list"), []) | ast.Attribute(shape, "dims"):
            return shape_read(shape)
        case ast.Call(ast.Attribute(tensor, "get_shape"), []) | ast.Attribute(tensor, "shape"):
            return tensor
    return None


class Shapes:
    def __init__(self, graph: Graph, spell: Callable[[Value, ast.AST], str | None]) -> None:
        self.graph, self.index, self.spell = graph, graph.index, spell
        self.stated: dict[Value, Nest] = {}
        self.sources: dict[Value, tuple[ast.AST, Frame]] = {}  # the dataset of each iterator
        self._known: dict[ast.AST, Nest] = {}

    def _held(self, node: ast.AST, frame: Frame) -> Value | None:
        key = self.index.key(node)
        if frame.reads and node in frame.reads:
            return frame.reads[node]
        value = None if key in frame.names else find(self.graph, node)
        return None if value and value.kind in PER_RUN and frame.reads is not None else value

    def of_value(self, value: Value) -> Nest:
        if value not in self.stated:
            self.stated[value] = None
            self.stated[value] = self._of_value(value)
        return self.stated[value]

    def _of_value(self, value: Value) -> Nest:
        if value.kind is Kind.ITERATOR:
            return self.nest(*self.sources[value]) if value in self.sources else None
        if value.kind is Kind.GROUP or (value.items is not None and value.container in ("list", "tuple")):
            return [self.of_value(item) for item in (value.items or {}).values()]
        if value.kind is Kind.VARIABLE:
            return self._of_variable(value)
        if value.kind is Kind.UPDATE:
            return self.of_value(value.step.changes[0]) if value.step and value.step.changes else None
        if value.kind is Kind.FED:
            assert isinstance(value.node, ast.Call)
            has_default = self.index.api(value.node) == "placeholder_with_default"
            given = names.arguments(value.node, "input shape name" if has_default else "dtype shape name")
            if (array := shape_read(given.get("shape", value.node))) and self._is_plain(array, Frame({})):
                return self.array(array, Frame({})).typed(value)
            return Shape(self.sizes(given.get("shape"), Frame({})), dtype=value)
        frame = Frame(value.step.reads if value.step else {})
        if isinstance(value.node, ast.expr):
            return self.nest(value.node, frame)
        if value.previous and not isinstance(value.node, ast.Assign):
            frame = frame.having({value.key: lambda: self.of_value(value.previous)})
        if value.step:  # inside the statement, a name that it binds means what it was last given
            frame.reads = {n: v for n, v in value.step.reads.items() if self.index.key(n) not in frame.names}
        frame, _ = self._run([value.node], frame)  # type: ignore[list-item]
        found = self._named(value.key, frame) if value.key in frame.names else None
        is_typed = isinstance(found, Shape) and not found.dtype and value.kind is Kind.CONSTANT
        return found.typed(value) if is_typed else found  # type: ignore[union-attr]

    def _of_variable(self, value: Value) -> Nest:
        def asked(axis: int, item: str = "") -> Size:
            return Size(
                None, lambda place: (text := self.spell(value, place)) and f"{text}{item}.shape[{axis}]"
            )

        if value.form != "tensor":
            return Many(Shape(None, lambda axis: asked(axis, "[-1]"))) if value.form == "list" else None
        made = value.node if isinstance(value.node, ast.Call) else getattr(value.node, "value", None)
        first = self.shape(made, Frame({})) if isinstance(made, ast.Call) else Shape()
        if first.sizes is None:
            return Shape(None, asked, value)

        def either(size: Size | None, axis: int) -> Size:
            if size is None:
                return asked(axis)
            return Size(size.value, lambda place: size.text(place) or asked(axis).text(place))

        return Shape([either(size, axis) for axis, size in enumerate(first.sizes)], dtype=value)

    def _named(self, key: Key, frame: Frame) -> Nest:
        meaning = frame.names[key]
        return meaning() if callable(meaning) else self.nest(*meaning)

    def shape(self, node: ast.AST | None, frame: Frame) -> Shape:
        found = self.nest(node, frame)
        if isinstance(found, (list, Many)):  # a list is stacked
            count, item = number(len(found)) if isinstance(found, list) else found.count, first_of(found)
            stacked = item.resized(None if item.sizes is None else [count, *item.sizes])
            stacked.is_literal = item.is_literal
            return stacked
        return found or Shape()

    def nest(self, node: ast.AST | None, frame: Frame) -> Nest:
        """The shape of a tensor, or of each in a list."""
        if node is None:
            return None
        if (node, id(frame)) not in self._known:
            self._known[node, id(frame)] = (self._nest(node, frame), frame)  # type: ignore[index, assignment]
        return self._known[node, id(frame)][0]  # type: ignore[index]

    def _nest(self, node: ast.AST, frame: Frame) -> Nest:
        index, key = self.index, self.index.key(node)
        if value := self._held(node, frame):
            return self.of_value(value)
        if key and key in frame.names:
            return self._named(key, frame)
        if self._is_plain(node, frame):
            return self._of_data(node)
        match node:
            case ast.BinOp(left, op, right):
                first, second = self.nest(left, frame), self.nest(right, frame)
                if isinstance(first, list) and isinstance(second, list) and isinstance(op, ast.Add):
                    return first + second
                if isinstance(op, ast.MatMult):
                    return result_of("linalg.matmul", Call(self, frame, [left, right], {}))
                return broadcast(self.shape(left, frame), self.shape(right, frame))
            case ast.UnaryOp(_, inner) | ast.Starred(inner):
                return self.nest(inner, frame)
            case ast.Compare(left, [_], [right]):
                return broadcast(self.shape(left, frame), self.shape(right, frame)).typed("bool")
            case ast.IfExp(test, first, second):
                choice = self._verdict(test, frame)
                shapes = [self.nest(side, frame) for side in (first, second)]
                return shapes[not choice] if choice is not None else self._joined(shapes, node)
            case ast.List(items) | ast.Tuple(items) if not any(isinstance(i, ast.Starred) for i in items):
                return [self.nest(item, frame) for item in items]
            case ast.ListComp(item, [loop]):
                own = frame.having(self._bound(loop.target, lambda: _item(self.nest(loop.iter, frame))))
                whole, shape = self.nest(loop.iter, frame), self.nest(item, own)
                return Many(shape, whole.count if isinstance(whole, Many) and not loop.ifs else None)
            case ast.Subscript(holder, position) if shape_read(holder) or index.api(holder) == "shape":
                return Shape([None] if isinstance(position, ast.Slice) else [], is_literal=True)
            case ast.Attribute(inner, "value") | ast.Call(ast.Name("int" | "float"), [inner]):
                return self.nest(inner, frame)
            case ast.Call(ast.Attribute(ast.Name("np" | "math"), "sqrt" | "log"), [inner]):
                return self.nest(inner, frame)
            case ast.Subscript(holder, position):
                return self._picked(holder, position, frame)
            case ast.Attribute(holder, "c" | "h" | "values" | "indices"):
                return first_of(self.nest(holder, frame))
            case ast.Call() if function := self._callee(node, frame):
                return self.called(function, index.bind(node, function), frame)
            case ast.Call(ast.Attribute(inner, "astype")):
                return Shape(self.shape(inner, frame).sizes, is_literal=True)
            case ast.Call() if drawn := self._of_draw(node, frame):
                return drawn
            case ast.Call(function):
                function = self.meant(function, frame)[0]  # type: ignore[assignment]
                name = index.api(function) if not isinstance(function, ast.Call) else ""
                given = names.bound(index, node) if function is node.func else {}
                given = {str(k.arg): k.value for k in node.keywords} | given
                return result_of(name, Call(self, frame, node.args, given, node))
        return None

    def meant(self, node: ast.AST, frame: Frame) -> tuple[ast.AST, Frame]:
        """The expression that a helper's name was given."""
        while isinstance(meaning := frame.names.get(self.index.key(node)), tuple):  # type: ignore[arg-type]
            node, frame = meaning
        is_initializer = "nitializer" in self.index.api(made := origin(self.index, node))
        return made if is_initializer or self._is_plain(node, frame) else node, frame

    def _callee(self, call: ast.Call, frame: Frame) -> ast.FunctionDef | ast.Lambda | None:
        return self.index.callee(call) or self.function(call.func, frame)

    def function(self, node: ast.AST, frame: Frame) -> ast.FunctionDef | ast.Lambda | None:
        meant = self.meant(node, frame)[0]
        found = self.index.definitions.get(self.index.key(meant), meant)
        return found if isinstance(found, (ast.FunctionDef, ast.Lambda)) else None

    def called(
        self, function: ast.FunctionDef | ast.Lambda, given: dict[str, Any] | None, frame: Frame
    ) -> Nest:
        """`given` has expressions, or functions that give shapes."""
        if given is None or frame.depth > _MOST_DEPTH:
            return None
        passed = defaults(function) | given
        inner = frame.having({(function, n): v if callable(v) else (v, frame) for n, v in passed.items()})
        inner.depth += 1
        if isinstance(function, ast.Lambda):
            return self.nest(function.body, inner)
        return self._joined(self._run(function.body, inner)[1], function)

    def _joined(self, shapes: list[Nest], place: ast.AST) -> Nest:
        """What holds whichever of several ways the code takes."""
        if len(shapes) < 2 or not all(isinstance(shape, Shape) for shape in shapes):
            return shapes[0] if len(shapes) == 1 else None
        first, *others = found = [first_of(shape) for shape in shapes]

        def common(axis: int) -> Size | None:
            size, *rest = (shape.size(axis) for shape in found)
            is_same = all(s is size or (s and size and s.value and s.value == size.value) for s in rest)
            return size if is_same else None

        if first.rank is None or any(other.rank != first.rank for other in others):
            return Shape(None, common, first.dtype if all(o.dtype for o in others) else None)
        return first.resized([common(axis) for axis in range(first.rank)])

    def _bound(self, target: ast.expr, shape: Callable[[], Nest]) -> dict[Key, Any]:
        if key := self.index.key(target):
            return {key: shape}
        found: dict[Key, Any] = {}
        for place, part in enumerate(getattr(target, "elts", ())):
            found |= self._bound(part, lambda place=place: _item(shape(), place))  # type: ignore[misc]
        return found

    def _run(self, body: list[ast.stmt], frame: Frame) -> tuple[Frame, list[Nest]]:
        """The names after some statements, and what they may return."""
        results: list[Nest] = []
        for statement in body:
            before = frame
            match statement:
                case ast.Return(result):
                    return frame, [*results, self.nest(result, frame)]
                case ast.Assign([target], value) if key := self.index.key(target):
                    frame = frame.having({key: (value, frame)})
                case ast.Assign([target], value):
                    frame = frame.having(self._bound(target, lambda v=value, f=before: self.nest(v, f)))  # type: ignore[misc]
                case ast.AugAssign(target, _, value):
                    sides = (target, value)
                    shape = lambda s=sides, f=before: broadcast(*(self.shape(side, f) for side in s))  # noqa: E731
                    frame = frame.having(self._bound(target, shape))
                case ast.With(_, inner) | ast.If(_, inner) | ast.For(_, _, inner):
                    frame, more = self._block(statement, inner, frame)
                    results += more
                    if more and self._always_returns(statement, before):
                        return frame, results
                case ast.Expr(ast.Call(ast.Attribute(holder, "append"), [item])):
                    self._append(holder, item, frame := frame.having({}), before)
                case ast.Expr() | ast.Assert() | ast.Raise() | ast.Pass() | ast.FunctionDef():
                    pass
                case _:
                    frame = frame.having(dict.fromkeys(self._stored(statement), lambda: None))
                    results += [None] * any(isinstance(node, ast.Return) for node in walk(statement))
        return frame, results

    def after(self, statement: ast.stmt, frame: Frame) -> Frame:
        """What the names mean after a statement. Python values keep theirs."""
        is_plain = isinstance(statement, ast.Assign) and self._is_plain(statement.value, frame)
        return frame if is_plain else self._run([statement], frame)[0]

    def _append(self, holder: ast.expr, item: ast.expr, frame: Frame, before: Frame) -> None:
        def grown() -> Nest:
            old = self.nest(holder, before)
            return [*old, self.nest(item, before)] if isinstance(old, list) else None

        if key := self.index.key(holder):
            frame.names[key] = grown

    def _always_returns(self, statement: ast.stmt, frame: Frame) -> bool:
        if isinstance(statement, ast.If):
            choice = self._verdict(statement.test, frame)
            ways = (
                [statement.body, statement.orelse]
                if choice is None
                else [statement.body if choice else statement.orelse]
            )
            return all(way and self._always_returns(way[-1], frame) for way in ways)
        if isinstance(statement, ast.With):
            return self._always_returns(statement.body[-1], frame)
        return isinstance(statement, (ast.Return, ast.Raise))

    def _stored(self, statement: ast.AST) -> list[Key]:
        index = self.index
        nodes = (n for n in walk(statement) if isinstance(getattr(n, "ctx", None), ast.Store))
        grown = (names.receiver(n) for n in walk(statement) if names.method_name(n) == "append")
        return [key for node in (*nodes, *grown) if (key := index.key(node))]

    def _block(self, block: ast.stmt, body: list[ast.stmt], frame: Frame) -> tuple[Frame, list[Nest]]:
        if isinstance(block, ast.With):
            return self._run(body, frame)
        if isinstance(block, ast.For):
            return self._loop(block, frame), [None] * any(isinstance(n, ast.Return) for n in walk(block))
        assert isinstance(block, ast.If)
        if (choice := self._verdict(block.test, frame)) is not None:
            return self._run(body if choice else block.orelse, frame)
        (first, one), (second, other) = self._run(body, frame), self._run(block.orelse, frame)

        def either(key: Key) -> Callable[[], Nest]:
            return lambda: self._joined(
                [self._named(key, f) if key in f.names else None for f in (first, second)], block
            )

        return frame.having({key: either(key) for key in self._stored(block)}), one + other

    def _loop(self, loop: ast.For, frame: Frame) -> Frame:
        """After a loop, a size holds if it does not depend on those that went in, or if it never changes."""
        stored, counters = (
            self._stored(loop),
            self._bound(loop.target, lambda: _item(self.nest(loop.iter, frame))),
        )
        once = self._run(loop.body, frame.having(counters))[0]

        def blurred(key: Key) -> Callable[[], Nest]:
            def shape() -> Nest:
                ways = [self._named(key, f) if key in f.names else None for f in (frame, once)]
                return self._joined(ways, loop)

            return shape

        last = self._run(loop.body, frame.having({key: blurred(key) for key in stored} | counters))[0]
        grown = {self.index.key(names.receiver(n)): n for n in walk(loop) if names.method_name(n) == "append"}

        def after(key: Key) -> Callable[[], Nest]:
            if key in grown:
                return lambda: Many(self.nest(grown[key].args[0], last)) if self._counts_alike(loop) else None  # type: ignore[attr-defined]
            return lambda: self._named(key, last)

        return frame.having({key: after(key) for key in stored if key in last.names or key in grown})

    def _counts_alike(self, loop: ast.For) -> bool:
        """Whether a loop's rounds differ in nothing but a count, so that what they append has one shape."""
        return self.index.identifier(getattr(loop.iter, "func", None)) in ("range", "unstack")

    def _verdict(self, test: ast.AST, frame: Frame) -> bool | None:
        return verdict(self.graph, test, self._constants(test, frame))

    def _constants(self, node: ast.AST, frame: Frame) -> dict[Key, Any]:
        found = {}
        for key in filter(frame.names.__contains__, map(self.index.key, walk(node))):
            meaning = frame.names[key]  # type: ignore[index]
            value = ... if callable(meaning) else self.constant(*meaning)
            found[key] = Thing(may_be_none=True) if value is ... else value
        return found  # type: ignore[return-value]

    def constant(self, node: ast.AST | None, frame: Frame) -> Any:
        return ... if node is None else known(self.graph, node, self._constants(node, frame))

    def _is_plain(self, node: ast.AST, frame: Frame) -> bool:
        """Whether an expression has nothing of the graph or of a helper in it."""
        index = self.index
        return not any(
            index.key(part) in frame.names
            or self._held(part, frame)
            or self._is_op(part)
            or index.callee(part)
            for part in walk(node)
            if isinstance(part, ast.expr)
        ) and not any(index.key(part) in self.graph.values for part in walk(node))

    def _is_op(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and bool(self.index.api(node))

    def _of_data(self, node: ast.AST) -> Nest:
        """A Python number, list or array."""
        data = known(self.graph, node)
        sizes: list[Size | None] = []
        while isinstance(data, (list, tuple)) and data:
            data, sizes = data[0], [*sizes, number(len(data))]
        if isinstance(data, (int, float)):
            return Shape(list(sizes), is_literal=True)
        if isinstance(node, (ast.List, ast.Tuple)):
            return [self._of_data(item) for item in node.elts]
        if drawn := self._of_array(origin(self.index, node)):
            return drawn
        owner = origin(self.index, getattr(origin(self.index, node), "value", node))
        is_flag = self.index.api(owner).endswith("flags.FLAGS") or names.method_name(owner) == "parse_args"
        return Shape([], is_literal=True) if is_flag else Shape(is_literal=True)

    def _of_array(self, node: ast.AST) -> Shape | None:
        match node:
            case ast.Call(ast.Attribute(inner, "astype")):
                return self._of_array(origin(self.index, inner))
            case ast.Call() if drawn := self._of_draw(node, Frame({})):
                return drawn
            case ast.Call(function, [inner]) if self.index.identifier(function) in ("sqrt", "log", "float"):
                return Shape([], is_literal=True) if first_of(self._of_data(inner)).rank == 0 else None
            case ast.Call(ast.Name("len" | "int" | "float")) | ast.Subscript(
                ast.Attribute(_, "shape"), ast.Constant()
            ):
                return Shape([], is_literal=True)
            case ast.BinOp(left, _, right):
                found = broadcast(first_of(self._of_data(left)), first_of(self._of_data(right)))
                return Shape(found.sizes, is_literal=True) if found.sizes is not None else None
        return None

    def _of_draw(self, call: ast.Call, frame: Frame) -> Shape | None:
        """The array that numpy draws or fills."""
        method, sizes = "" if self.index.api(call) else names.method_name(call), None
        if method in ("randn", "rand"):
            sizes = self._joined_sizes(call.args, frame)
        elif method in _SHAPE_PLACES and not any(isinstance(part, ast.Starred) for part in call.args):
            given = names.keyword(call, "size") or names.keyword(call, "shape")
            sizes = self.sizes(given or next(iter(call.args[_SHAPE_PLACES[method] :]), None), frame) or None
        return None if sizes is None else Shape(sizes, is_literal=True)

    def _joined_sizes(self, items: list[ast.expr], frame: Frame) -> list[Size | None] | None:
        parts = [
            self.sizes(i.value, frame) if isinstance(i, ast.Starred) else [self.size(i, frame)] for i in items
        ]
        return None if None in parts else [size for part in parts for size in part or ()]

    def array(self, node: ast.AST, frame: Frame) -> Shape:
        """The shape of what must be an array or a tensor, so that code may ask it."""
        found, (meant, own) = self.shape(node, frame), (node, frame)
        while isinstance(meaning := own.names.get(self.index.key(meant)), tuple):  # type: ignore[arg-type]
            meant, own = meaning
        if found.sizes is None and self._is_plain(meant, own):
            meant = names.receiver(meant) if names.method_name(meant) == "astype" else meant
            if isinstance(meant, ast.Subscript) and isinstance(meant.slice, ast.Slice):
                return Shape(
                    None,
                    lambda axis, n=meant.value: written(self.graph, n, f".shape[{axis}]") if axis else None,  # type: ignore[misc]
                )
            return Shape(None, lambda axis: written(self.graph, meant, f".shape[{axis}]"))
        return found

    def _picked(self, holder: ast.expr, position: ast.expr, frame: Frame) -> Nest:
        whole, place = self.nest(holder, frame), self.constant(position, frame)
        if isinstance(whole, list):
            fits = isinstance(place, slice) or (type(place) is int and -len(whole) <= place < len(whole))
            return whole[place] if fits else None
        if isinstance(whole, Many):
            if (value := self._held(holder, frame)) and value.kind is Kind.VARIABLE:
                return None
            return Many(whole.item) if isinstance(position, ast.Slice) else whole.item
        if whole is None:
            return None
        parts = position.elts if isinstance(position, ast.Tuple) else [position]
        if whole.sizes is None:
            keeps_last = len(parts) > 1 and ast.unparse(parts[-1]) == ":" or isinstance(position, ast.Slice)
            return whole.ending_in(whole.size(-1) if keeps_last and len(parts) > 1 else None)
        old = list(whole.sizes)
        sizes: list[Size | None] = []
        is_new = [names.is_none(part) or self.index.identifier(part) == "newaxis" for part in parts]
        for at, part in enumerate(parts):
            if isinstance(part, ast.Constant) and part.value is ...:
                count = len(old) - is_new[at + 1 :].count(False)
                sizes, old = sizes + old[:count], old[count:]
            elif is_new[at]:
                sizes.append(number(1))
            elif not old:
                return whole.resized(None)
            elif isinstance(part, ast.Slice):
                sizes.append(self._sliced(old.pop(0), part, frame))
            else:
                old.pop(0)
        return whole.resized(sizes + old)

    def _sliced(self, size: Size | None, part: ast.Slice, frame: Frame) -> Size | None:
        if not (part.lower or part.upper or part.step):
            return size
        bounds = self.constant(part, frame)
        if size and size.value is not None and isinstance(bounds, slice):
            return number(len(range(size.value)[bounds]))
        return None

    def size(self, node: ast.AST | None, frame: Frame) -> Size | None:
        """The value of an expression that gives a size."""
        if node is None:
            return None
        if isinstance(meaning := frame.names.get(self.index.key(node)), tuple):  # type: ignore[arg-type]
            return self.size(*meaning)
        if names.is_none(node):
            return OPEN
        if self._is_plain(node, frame):
            return OPEN if known(self.graph, node) is None else written(self.graph, node)
        if (value := self._held(node, frame)) and value.step and isinstance(value.node, ast.Assign):
            is_whole = value.node.targets[0] in value.step.writes
            return self.size(value.node.value, Frame(value.step.reads)) if is_whole else None
        match node:
            case ast.Call(ast.Name("int"), [inner]) | ast.Attribute(inner, "value"):
                return self.size(inner, frame)
            case ast.Call(ast.Name("len"), [inner]) | ast.Attribute(inner, "ndims" | "rank"):
                listed = self.sizes(inner, frame) if shape_read(inner) else None
                return None if listed is None else number(len(listed))
            case ast.Call(ast.Attribute(inner, "num_elements"), []) | ast.Call(
                ast.Attribute(_, "prod"), [inner]
            ):
                return folded(listed, "*") if (listed := self.sizes(inner, frame)) else None
            case ast.BinOp(left, op, right) if type(op) in _SIGNS:
                return combined(self.size(left, frame), _SIGNS[type(op)], self.size(right, frame))
            case ast.Subscript(whole, position) if type(axis := self.constant(position, frame)) is int:
                if tensor := shape_read(whole):
                    return self.shape(tensor, frame).size(axis)
                return Shape(self.sizes(whole, frame)).size(axis)
            case ast.Call() if type(result := self.constant(node, frame)) is int:
                return number(result)
        return None

    def sizes(self, node: ast.AST | None, frame: Frame) -> list[Size | None] | None:
        """The value of an expression that gives a shape."""
        if node is None:
            return None
        index, (meant, own) = self.index, self.meant(node, frame)
        if (value := self._held(meant, own)) and isinstance(value.node, ast.Assign):
            is_whole = index.key(value.node.targets[0]) == value.key
            return (
                self.sizes(value.node.value, Frame(value.step.reads if value.step else {}))
                if is_whole
                else None
            )
        match meant:
            case ast.List(items) | ast.Tuple(items):
                return self._joined_sizes(items, own)
            case ast.BinOp(left, ast.Add(), right):
                first, second = self.sizes(left, own), self.sizes(right, own)
                return None if first is None or second is None else first + second
            case ast.Subscript(whole, ast.Slice() as part) if isinstance(
                cut := self.constant(part, own), slice
            ):
                return None if (listed := self.sizes(whole, own)) is None else listed[cut]
            case ast.Call(ast.Attribute(inner, "as_list"), []) | ast.Call(
                ast.Name("list" | "tuple"), [inner]
            ):
                return self.sizes(inner, own)
            case ast.Call(_, [inner]) if index.api(meant) == "stack":
                return self.sizes(inner, own)
            case ast.Call(_, [inner]) if index.api(meant) == "shape":
                listed = self.shape(inner, own).sizes
                return listed and [None if size is OPEN else size for size in listed]
            case _ if tensor := shape_read(meant):
                return self.shape(tensor, own).sizes
        data = self.constant(meant, own)
        if isinstance(data, (list, tuple)) and self._is_plain(meant, own):
            return [
                OPEN
                if item is None
                else written(self.graph, meant, f"[{n}]")
                if type(item) is not int
                else number(item)
                for n, item in enumerate(data)
            ]
        return [self.size(meant, own)] if type(data) is int else None


def _item(whole: Nest, place: int | None = None) -> Nest:
    """One element of a list, or the last that a loop gets."""
    if isinstance(whole, Many):
        return whole.item
    return whole[place] if isinstance(whole, list) and place is not None and place < len(whole) else None


def listed_text(sizes: list[Size | None] | None, place: ast.AST) -> str | None:
    texts = ["None" if size is OPEN else size and size.text(place) for size in sizes or ()]
    return f"[{', '.join(map(str, texts))}]" if sizes is not None and all(texts) else None
