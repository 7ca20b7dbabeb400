"""Whether an expression is one tensor or a container, and whether those are new variables."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable

from porter.lift import names
from porter.lift.effects import effects_of
from porter.lift.holdings import form_of, holding
from porter.lift.index import Index, Key
from porter.lift.known import find
from porter.lift.model import PER_RUN, Form, Graph, Kind
from porter.lift.origins import returned
from porter.lift.text import walk

_MOST_DEPTH = 12
_BYTES = ("lifted.scalar", "lifted.histogram", "lifted.image", "lifted.merge")


def _agreed(forms: Iterable[Form]) -> Form:
    found = set(forms)
    return found.pop() if len(found) == 1 else None


def is_empty(node: ast.AST) -> bool:
    return isinstance(node, (ast.List, ast.Dict)) and not _items(node)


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
    def __init__(self, graph: Graph) -> None:
        self.index, self.graph = graph.index, graph

    def held_variables(self, node: ast.AST) -> Form:
        """The form of an expression that only picks from variables that exist."""
        form = form_of(holding(self.graph, node))
        if form and not find(self.graph, node):
            return None if any(v.kind in PER_RUN for v in effects_of(self.graph, node).values) else form
        return form if form and find(self.graph, node).kind not in PER_RUN else None  # type: ignore[union-attr]

    def form(self, node: ast.AST, depth: int = 0) -> Form:
        """The form of a computed value."""
        index, key = self.index, self.index.key(node)

        def inner(part: ast.AST) -> Form:
            return self.form(part, depth + 1)

        if value := find(self.graph, node):
            is_flat = value.kind is Kind.GROUP and all(
                i.form == "tensor" for i in (value.items or {}).values()
            )
            return {"list": "list", "dict": "dict"}.get(value.container) if is_flat else value.form
        if depth > _MOST_DEPTH:
            return None
        if key:
            own = [v for v in index.values_of(key) if key not in map(index.key, walk(v)) or inner(v)]
            return _agreed(map(inner, own)) if own and depth < 6 else None
        match node:
            case ast.BinOp(left, ast.Add() | ast.Mult(), right):
                sides = {inner(left), inner(right)}
                return "tensor" if "tensor" in sides else "list" if sides == {"list"} else None
            case ast.BinOp() | ast.UnaryOp() | ast.Compare():
                return "tensor"
            case ast.IfExp(_, first, second):
                return _agreed(map(inner, (first, second)))
            case ast.Attribute(_, "c" | "h" | "values" | "indices"):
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
                if name in _BYTES:
                    return "bytes"
                if name == "lifted.normalize_batch":
                    return "tensor", "tensor", "tensor"
                if name in ("lifted.run_sequence", "lifted.run_steps"):
                    return "tensor" if name.endswith("sequence") else "list", None
                if names.method_name(node) in ("log_prob", "prob", "entropy", "sample", "average"):
                    return "tensor"
                if index.imported(node.func) == "builtins.sum":
                    return "tensor"
                if name in ("gradients", "split", "unstack"):
                    return "list"
                if name == "clip_by_global_norm":
                    return "list", "tensor"
                if name in ("nn.moments", "math.top_k", "lifted.aligned"):
                    return "tensor", "tensor"
                return "tensor" if name and names.gives_one_tensor(name) else None
        return _container(node, inner)

    def target_forms(self, target: ast.expr, form: Form) -> list[tuple[ast.expr, Form]]:
        if not isinstance(target, (ast.Tuple, ast.List)):
            return [(target, form)]
        fits = isinstance(form, tuple) and len(form) == len(target.elts)
        parts = form if fits else ["tensor" if form == "list" else None] * len(target.elts)
        return [pair for item, part in zip(target.elts, parts) for pair in self.target_forms(item, part)]
