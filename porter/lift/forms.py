"""Whether an expression is one tensor or a container, whether those are new variables, and their sizes."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable

from porter.lift import names
from porter.lift.index import Index, Key, defaults, paired
from porter.lift.model import Form, Graph, Kind, Shape

_ELEMENTWISE = {"math.add", "math.subtract", "math.multiply", "math.maximum", "math.minimum", "math.divide"}
_LAST_OF_WEIGHTS = {"linalg.matmul", "nn.xw_plus_b", "nn.conv2d", "nn.conv1d"}
_MOST_DEPTH = 12


def _agreed(forms: Iterable[Form]) -> Form:
    found = set(forms)
    return found.pop() if len(found) == 1 else None


def returned(index: Index, function: ast.FunctionDef) -> list[ast.expr]:
    found = [n for n in ast.walk(function) if isinstance(n, ast.Return) and index.function(n) is function]
    return [node.value or ast.Constant(None) for node in found]


def is_empty(node: ast.AST) -> bool:
    return isinstance(node, (ast.List, ast.Dict)) and not any(True for _ in _items(node))


def _items(node: ast.List | ast.Tuple | ast.Dict) -> list[ast.expr]:
    return node.values if isinstance(node, ast.Dict) else node.elts


def additions(index: Index, key: Key) -> dict[ast.AST, ast.expr]:
    """What is appended to a container or stored in it, by the use of its name that does so."""
    found: dict[ast.AST, ast.expr] = {}
    for use in index.loads(key):
        match index.statement(use):
            case ast.Expr(ast.Call(ast.Attribute(holder, "append"), [item])) if holder is use:
                found[use] = item
            case ast.Assign([ast.Subscript(holder)], item) if holder is use:
                found[use] = item
    return found


def _container(node: ast.AST, item_form: Callable[[ast.expr], Form]) -> Form:
    if isinstance(node, ast.Tuple):
        forms = tuple(map(item_form, node.elts))
        return forms if all(forms) else None
    if isinstance(node, (ast.List, ast.Dict)):
        items = _items(node)
    elif isinstance(node, (ast.ListComp, ast.DictComp)):
        items = [node.elt if isinstance(node, ast.ListComp) else node.value]
    else:
        return None
    if _agreed(map(item_form, items)) != "tensor":
        return None
    return "list" if isinstance(node, (ast.List, ast.ListComp)) else "dict"


def new_variables(index: Index, node: ast.AST, depth: int = 0) -> Form:
    """The form of an expression that holds variables which nothing else holds, and only those."""

    def inner(part: ast.AST) -> Form:
        return new_variables(index, part, depth + 1)

    if depth > _MOST_DEPTH:
        return None
    if isinstance(node, ast.Call):
        if index.api(node) == "Variable":
            return "tensor"
        function = index.callee(node)
        return _agreed(map(inner, returned(index, function))) if function else None
    if not (isinstance(node, ast.Name) and depth and (key := index.key(node))):
        return _container(node, inner)
    stores, values, added = index.stores(key), index.values_of(key), additions(index, key)
    is_private = key[0] is index.function(node) and set(index.loads(key)) == {node, *added}
    if not is_private or len(stores) != len(values) or any(isinstance(s, ast.arg) for s in stores):
        return None
    if values and all(map(is_empty, values)) and _agreed(map(inner, added.values())) == "tensor":
        return _agreed("list" if isinstance(value, ast.List) else "dict" for value in values)
    loops = (ast.For, ast.While, ast.ListComp, ast.DictComp)
    around = [{a for a in index.ancestors(n) if isinstance(a, loops)} for n in (node, *stores)]
    return None if added or any(loop != around[0] for loop in around) else _agreed(map(inner, values))


class Forms:
    def __init__(self, index: Index, graph: Graph) -> None:
        self.index, self.graph = index, graph

    def held_variables(self, node: ast.AST) -> Form:
        """The form of an expression that only picks from variables that exist."""
        index, key = self.index, self.index.key(node)
        if value := self.graph.values.get(key):  # type: ignore[arg-type]
            return value.form if value.kind is Kind.VARIABLE else None
        if isinstance(node, ast.Name) and key and len(stores := index.stores(key)) == 1:
            loop = index.parents[stores[0]]
            is_loop = isinstance(loop, (ast.For, ast.comprehension))
            return "tensor" if is_loop and self.held_variables(loop.iter) == "list" else None  # type: ignore[attr-defined]
        match node:
            case ast.Subscript(holder, position) if self.held_variables(holder) in ("list", "dict"):
                return "list" if isinstance(position, ast.Slice) else "tensor"
            case ast.BinOp(left, ast.Add(), right):
                return "list" if self.held_variables(left) == self.held_variables(right) == "list" else None
            case ast.Call(ast.Name("list"), [ast.Call(ast.Attribute(holder, "values"), [])]):
                return "list" if self.held_variables(holder) == "dict" else None
            case ast.List(items) | ast.Tuple(items) if items:
                return "list" if all(self.held_variables(item) == "tensor" for item in items) else None
            case ast.Starred(ast.Call(ast.Attribute(holder, "values"), [])):
                return "tensor" if self.held_variables(holder) == "dict" else None
            case ast.Starred(holder):
                return "tensor" if self.held_variables(holder) == "list" else None
        return None

    def form(self, node: ast.AST, depth: int = 0) -> Form:
        """The form of a computed value."""
        index, key = self.index, self.index.key(node)

        def inner(part: ast.AST) -> Form:
            return self.form(part, depth + 1)

        if value := self.graph.values.get(key):  # type: ignore[arg-type]
            return value.form
        if depth > _MOST_DEPTH:
            return None
        if key:
            own = [v for v in index.values_of(key) if key not in map(index.key, ast.walk(v)) or inner(v)]
            return _agreed(map(inner, own)) if own and depth < 6 else None
        match node:
            case ast.BinOp(left, ast.Add() | ast.Mult(), right):
                sides = {inner(left), inner(right)}
                return "tensor" if "tensor" in sides else "list" if sides == {"list"} else None
            case ast.BinOp() | ast.UnaryOp() | ast.Compare():
                return "tensor"
            case ast.Subscript(holder, position):
                whole = inner(holder)
                if whole == "list" and isinstance(position, ast.Slice):
                    return "list"
                return "tensor" if whole in ("tensor", "list", "dict") else None
            case ast.Call():
                if function := index.callee(node):
                    return _agreed(map(inner, returned(index, function)))
                name = index.api(node) or index.api(node.func)
                if name in ("gradients", "split", "unstack"):
                    return "list"
                if name == "clip_by_global_norm":
                    return "list", "tensor"
                if name in ("nn.moments", "math.top_k"):
                    return "tensor", "tensor"
                return "tensor" if name and names.gives_one_tensor(name) else None
        return _container(node, inner)

    def target_forms(self, target: ast.expr, form: Form) -> list[tuple[ast.expr, Form]]:
        if not isinstance(target, (ast.Tuple, ast.List)):
            return [(target, form)]
        fits = isinstance(form, tuple) and len(form) == len(target.elts)
        parts = form if fits else ["tensor" if form == "list" else None] * len(target.elts)
        return [pair for item, part in zip(target.elts, parts) for pair in self.target_forms(item, part)]

    def listed_shape(self, node: ast.AST | None) -> Shape | None:
        match node:
            case ast.Attribute(ast.Name() as array, "shape") if (
                self.index.key(array) not in self.graph.values
            ):
                return Shape(self.index.function(node), whole=ast.unparse(node))
        if not isinstance(node, (ast.List, ast.Tuple)) or any(isinstance(n, ast.Starred) for n in node.elts):
            return None
        sizes = {}
        for axis, size in enumerate(node.elts):
            plain = not any(
                isinstance(n, ast.Call) or self.index.key(n) in self.graph.values for n in ast.walk(size)
            )
            if plain and (text := ast.unparse(size)) not in ("None", "-1"):
                sizes[axis - len(node.elts)] = f"({text})" if isinstance(size, ast.BinOp) else text
        return Shape(self.index.function(node), len(node.elts), sizes)

    def shape(
        self, node: ast.AST, bound: dict[Key, Shape | None] | None = None, depth: int = 0
    ) -> Shape | None:
        """What is proved of an expression's shape."""
        index, key = self.index, self.index.key(node)

        def inner(part: ast.AST) -> Shape | None:
            return self.shape(part, bound, depth + 1)

        if bound and key in bound:
            return bound[key]
        if value := self.graph.values.get(key):  # type: ignore[arg-type]
            return value.shape
        if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
            return Shape(node, 0)
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.MatMult):
            return _broadcast(inner(node.left), inner(node.right))
        if not isinstance(node, ast.Call) or not node.args or depth > _MOST_DEPTH:
            return None
        name, first = index.api(node), node.args[0]
        if names.SAME_SHAPE.fullmatch(name) or name == "Variable":
            return inner(first)
        if name in _ELEMENTWISE and len(node.args) == 2:
            return _broadcast(inner(first), inner(node.args[1]))
        if name in ("zeros", "ones", "random.normal", "random.truncated_normal", "random.uniform"):
            return self.listed_shape(first)
        if isinstance(node.func, ast.Call) and "nitializer" in index.api(node.func):
            return self.listed_shape(first)
        if name == "reshape" and len(node.args) == 2:
            return self.listed_shape(node.args[1])
        if name in ("nn.max_pool", "nn.max_pool2d", "nn.avg_pool", "nn.avg_pool2d") and _is_plain(node):
            return _last_only(inner(first), 4)
        if name in _LAST_OF_WEIGHTS and len(node.args) > 1 and _is_plain(node):
            return self._product(node, name, inner(first), inner(node.args[1]))
        return self._through_helper(node, inner, depth)

    def _product(self, call: ast.Call, name: str, left: Shape | None, right: Shape | None) -> Shape | None:
        if name == "linalg.matmul" and len(call.args) > 2:
            return None
        if not (right and right.size(-1)) and self.held_variables(call.args[1]) == "tensor":
            right = Shape(self.index.function(call), whole=f"{ast.unparse(call.args[1])}.shape")
        if name != "linalg.matmul":
            return _last_only(right, {"nn.conv2d": 4, "nn.conv1d": 3}.get(name, 2))
        return _last_only(right, left.rank if left and right and right.rank == 2 else None)

    def _through_helper(
        self, call: ast.Call, inner: Callable[[ast.AST], Shape | None], depth: int
    ) -> Shape | None:
        function = self.index.callee(call)
        if function is None or (given := self.index.bind(call, function)) is None:
            return None
        local: dict[Key, Shape | None] = {
            (function, n): inner(v) for n, v in (defaults(function) | given).items()
        }
        for statement in function.body:
            match statement:
                case ast.Return(result) if result:
                    found = self.shape(result, local, depth + 1)
                    return None if found and found.scope is function else found
                case ast.Assign([target], value):
                    for part, made in paired(target, value):
                        if not isinstance(part, ast.Name):
                            return None
                        local[function, part.id] = self.shape(made, local, depth + 1)
                case ast.Expr(ast.Constant()):
                    pass
                case _:
                    return None
        return None


def _is_plain(call: ast.Call) -> bool:
    return (
        all(keyword.arg in ("name", "strides", "padding", "ksize") for keyword in call.keywords)
        and len(call.args) < 5
    )


def _last_only(shape: Shape | None, rank: int | None) -> Shape | None:
    size = shape and shape.size(-1)
    return Shape(shape.scope, rank, {-1: size}) if shape and size else None


def _broadcast(left: Shape | None, right: Shape | None) -> Shape | None:
    if left is None or right is None:
        return None
    if left.rank == 0 or right.rank == 0 or left == right:
        return right if left.rank == 0 else left
    size, other = left.size(-1), right.size(-1)
    rank = max(left.rank, right.rank) if left.rank and right.rank else None
    if size == "1":
        return _last_only(right, rank)
    return _last_only(left, rank) if other == "1" or (size == other and left.scope is right.scope) else None
