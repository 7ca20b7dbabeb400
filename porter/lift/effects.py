"""What a piece of code reads and does, with all the functions that it may call."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from porter.lift import names
from porter.lift.index import Index, Key, is_load, parameters
from porter.lift.model import Graph, Kind, Value

_PURE_FUNCTION = re.compile(
    r"builtins\.(len|range|zip|enumerate|int|float|bool|str|list|tuple|dict|sum|min|max|abs|sorted|reversed"
    r"|isinstance|round|all|any|pow|divmod|slice|map|ValueError|NotImplementedError|TypeError)|math\.\w+"
    r"|numpy\.(sqrt|prod|log|log2|exp|ceil|floor|array|asarray|float32|float64|int32|int64|zeros|ones|eye"
    r"|arange|linspace|sum|mean|std|square|power|reshape|sin|cos|tril|triu|abs|max|min|full|diag|transpose)"
)
_PURE_METHODS = {
    *("get_shape", "as_list", "values", "items", "keys", "get", "astype", "reshape", "format", "startswith"),
    *("endswith", "lower", "split", "mean", "std", "sum", "min", "max", "transpose", "flatten", "ravel"),
}
GROWERS = {"append", "extend", "insert"}
_NODE_MEMBERS = {"name", "op", "graph", "device", "initializer", "initial_value", "initialized_value"}


@dataclass
class Effects:
    reads: dict[ast.AST, Value] = field(default_factory=dict)  # graph values, in the code itself
    inner_reads: dict[ast.AST, Value] = field(default_factory=dict)  # and in the functions that it calls
    captured: list[ast.AST] = field(default_factory=list)  # Python values from outside
    calls: list[ast.Call] = field(default_factory=list)
    impure: list[ast.AST] = field(default_factory=list)  # what may not run again, or later
    functions: list[ast.AST] = field(default_factory=list)
    skipped: list[ast.AST] = field(default_factory=list)

    @property
    def values(self) -> list[Value]:
        return list(dict.fromkeys([*self.reads.values(), *self.inner_reads.values()]))


def effects_of(index: Index, graph: Graph, node: ast.AST, skip: Collection[ast.AST] = ()) -> Effects:
    scanner = _Scanner(index, graph, skip, node)
    scanner.visit(node, node)
    return scanner.found


def has_effect(index: Index, node: ast.AST) -> bool:
    """Whether it may matter when, or how often, an expression is evaluated."""
    return any(not index.api(part) for part in effects_of(index, Graph(), node).impure)


def is_description(index: Index, use: ast.AST, value: Value) -> bool:
    """Whether a use of variables only asks for a shape or a count, which never change."""
    parent = index.parents[use]
    if value.kind is not Kind.VARIABLE:
        return value.kind is Kind.ITERATOR and getattr(parent, "attr", "") == "element_spec"
    if value.form != "tensor" and isinstance(parent, ast.Subscript) and parent.value is use:
        parent = index.parents[parent]
    is_count = isinstance(parent, ast.Call) and index.imported(parent.func) == "builtins.len"
    return is_count or getattr(parent, "attr", "") in ("shape", "get_shape", "dtype")


class _Scanner:
    def __init__(self, index: Index, graph: Graph, skip: Collection[ast.AST], root: ast.AST) -> None:
        self.index, self.graph, self.skip, self.root = index, graph, skip, root
        self.found = Effects()
        self._callables: set[Key] = set()

    def visit(self, node: ast.AST, top: ast.AST) -> None:
        """`top` is the root, or the function that is being read."""
        if node in self.skip:
            self.found.skipped.append(node)
        elif isinstance(node, (ast.Name, ast.Attribute)):
            self._name(node, top)
        else:
            if (
                isinstance(node, ast.AugAssign)
                and top is self.root
                and (key := self.index.key(node.target))
                and key in self.graph.values
            ):
                self.found.reads[node.target] = self.graph.values[key]
            if isinstance(node, ast.Call):
                self._call(node, top)
            elif self._is_impure(node, top):
                self.found.impure.append(node)
            self._visit_all(ast.iter_child_nodes(node), top)

    def _is_impure(self, node: ast.AST, top: ast.AST) -> bool:
        if isinstance(node, ast.Subscript):
            return not is_load(node) and not self._is_own(node.value, top)
        if isinstance(node, ast.Compare):
            return self._asks_for_unknown_size(node)
        return isinstance(node, (ast.Global, ast.Nonlocal, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.Try))

    def _visit_all(self, nodes: Iterable[ast.AST], top: ast.AST) -> None:
        for node in nodes:
            self.visit(node, top)

    def _asks_for_unknown_size(self, node: ast.Compare) -> bool:
        """A size that is None in the graph is a number in eager code."""
        if not any(map(names.is_none, node.comparators)):
            return False
        key = self.index.key(node.left)
        origins = self.index.values_of(key) if key else []
        if origins and not any("shape" in ast.unparse(value) for value in origins):
            return False
        return "shape" in ast.unparse(self.index.function(node))

    def _is_own(self, container: ast.AST, top: ast.AST) -> bool:
        """Whether a container belongs to the root's own statement, or was made by the running helper."""
        key = self.index.key(container)
        if top is self.root or key is None:
            return key is not None
        made = self.index.values_of(key)
        is_new = bool(made) and all(isinstance(value, (ast.List, ast.Dict, ast.ListComp)) for value in made)
        return key[0] is top and is_new and not any(isinstance(n, ast.arg) for n in self.index.stores(key))

    def _name(self, node: ast.Name | ast.Attribute, top: ast.AST) -> None:
        index, key = self.index, self.index.key(node)
        if index.imported(node):
            if index.api(node).startswith("flags."):
                self.found.captured.append(node)
            return
        is_local = key is not None and index.is_inside(key[0], top) and key[0] is not self.root
        is_local |= key is not None and key[0] is top and not isinstance(top, ast.Module)
        if not is_load(node):
            if top is not self.root and not is_local or key is None:
                self.found.impure.append(node)
        elif key in self.graph.values and is_description(index, node, self.graph.values[key]):
            self.found.captured.append(node)
        elif key in self.graph.values and not is_local:
            (self.found.reads if top is self.root else self.found.inner_reads)[node] = self.graph.values[key]
        elif key in index.definitions:
            self._enter(index.definitions[key], node)
        elif isinstance(node, ast.Attribute):
            if node.attr in _NODE_MEMBERS and key is None:
                self.found.impure.append(node)
            if not is_local:
                self.found.captured.append(node)
            self.visit(node.value, top)
        elif not is_local:
            self.found.captured.append(node)

    def _enter(self, definition: ast.AST, use: ast.AST) -> None:
        if isinstance(definition, ast.ClassDef):
            self.found.impure.append(use)
            definition = self.index.definitions.get((definition, "__init__"))  # type: ignore[assignment]
        if definition is None or definition in self.found.functions:
            return
        assert isinstance(definition, (ast.FunctionDef, ast.Lambda))
        self.found.functions.append(definition)
        decorators = getattr(definition, "decorator_list", ())
        self.found.impure += [
            d for d in decorators if self.index.identifier(d) not in ("staticmethod", "property")
        ]
        body = definition.body if isinstance(definition.body, list) else [definition.body]
        self._visit_all([*definition.args.defaults, *body], definition)

    def _call(self, call: ast.Call, top: ast.AST) -> None:
        index, method = self.index, names.method_name(call)
        self.found.calls.append(call)
        if index.api(call):
            is_pure = not names.is_harmless(index, call)
        elif name := index.imported(call.func):
            is_pure = bool(_PURE_FUNCTION.fullmatch(name))
        elif key := index.key(call.func):
            is_pure = self._is_pure_callable(key)
        elif method in GROWERS:
            is_pure = self._is_own(names.receiver(call), top)
        else:
            is_pure = method in _PURE_METHODS | names.TRAINING | names.ASSIGNS or bool(index.api(call.func))
            is_pure &= not any(function.name == method for function in index.all(ast.FunctionDef))
        if not is_pure:
            self.found.impure.append(call)

    def _is_pure_callable(self, key: Key) -> bool:
        """Read every function that a name may hold."""
        index = self.index
        if key in index.definitions or key in self._callables:
            return True
        self._callables.add(key)
        values, scope = index.values_of(key), key[0]
        is_parameter = isinstance(scope, ast.FunctionDef) and key[1] in [p.arg for p in parameters(scope)]
        if not values or (is_parameter and not index.is_only_called(scope)):  # type: ignore[arg-type]
            return False
        for value in values:
            held = index.key(value)
            if isinstance(value, ast.Lambda) or held in index.definitions:
                if not index.is_inside(value, self.root):
                    self._enter(index.definitions[held] if held else value, value)
            elif index.api(value) and not isinstance(value, ast.Call):
                if not names.is_op(index, value) or names.is_random(index, value):
                    return False
            elif not (names.is_none(value) or (held and self._is_pure_callable(held))):
                return False
        return True
