"""What a piece of code reads and does, with all the functions that it may call."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from porter.lift import names
from porter.lift.holdings import holding, is_description
from porter.lift.index import Index, Key, is_load, parameters
from porter.lift.known import find
from porter.lift.model import Graph, Kind, Value
from porter.lift.origins import made_by, record_fields
from porter.lift.text import children

_PURE_FUNCTION = re.compile(
    r"builtins\.(len|range|zip|enumerate|int|float|bool|str|list|tuple|dict|sum|min|max|abs|sorted|reversed"
    r"|isinstance|round|all|any|pow|divmod|slice|map|set|callable|\w+Error|Exception|super)|math\.\w+"
    r"|functools\.(reduce|partial)|operator\.(add|mul)|itertools\.(chain|product|combinations)"
    r"|types\.SimpleNamespace|collections\.OrderedDict"
    r"|numpy\.(sqrt|prod|log|log2|exp|ceil|floor|array|asarray|float32|float64|int32|int64|zeros|ones|eye"
    r"|arange|linspace|sum|mean|std|square|power|reshape|sin|cos|tril|triu|abs|max|min|full|diag|transpose"
    r"|concatenate|stack|[hv]stack|tile|repeat|expand_dims|identity|outer|dot|where|cumsum|zeros_like"
    r"|ones_like|tanh|log1p|log10|maximum|minimum|meshgrid|linalg\.\w+)"
)
_PURE_METHODS = {
    *("get_shape", "as_list", "values", "items", "keys", "get", "astype", "reshape", "format", "startswith"),
    *("endswith", "lower", "split", "mean", "std", "sum", "min", "max", "transpose", "flatten", "ravel"),
    *("join", "replace", "upper", "copy", "tolist", "num_elements", "dot", "index"),
}
_OBJECT_MAKERS = re.compile(
    r"data\.Dataset\.\w+|TensorArray|while_loop|lifted\.(Normal|Categorical|Bernoulli|\w+Cell|CellStack)"
)
_TENSOR_ARRAY = {"write", "read", "stack", "unstack", "size", "concat", "gather"}
_NODE_MEMBERS = {"name", "op", "graph", "device", "initializer", "initial_value", "initialized_value"}
GROWERS = {"append", "extend", "insert"}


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
        read = (*self.reads.values(), *self.inner_reads.values())
        return list(dict.fromkeys(leaf for value in read for leaf in (value, *value.leaves())))


def effects_of(
    graph: Graph, node: ast.AST, skip: Collection[ast.AST] = (), done: Collection[ast.AST] = ()
) -> Effects:
    """`skip` and `done` are left out, and the former noted."""
    scanner = _Scanner(graph, skip, done, node)
    scanner.visit(node, node)
    return scanner.found


def has_effect(index: Index, node: ast.AST) -> bool:
    """Whether it may matter when, or how often, an expression is evaluated."""
    if isinstance(node, (ast.Name, ast.Lambda)):
        return False
    impure = effects_of(Graph(index), node).impure
    return any(not index.api(part) and not isinstance(part, ast.Attribute) for part in impure)


class _Scanner:
    def __init__(
        self, graph: Graph, skip: Collection[ast.AST], done: Collection[ast.AST], root: ast.AST
    ) -> None:
        self.index, self.graph, self.skip, self.done, self.root = graph.index, graph, skip, done, root
        self.found = Effects()
        self._callables: set[Key] = set()

    def visit(self, node: ast.AST, top: ast.AST) -> None:
        """`top` is the root, or the function that is being read."""
        if type(node) is ast.Constant or (node in self.done and node not in self.skip):
            return
        if node in self.skip:
            self.found.skipped.append(node)
        elif isinstance(node, (ast.Name, ast.Attribute)):
            self._name(node, top)
        elif node in self.graph.resolved:
            self._read(node, self.graph.resolved[node], top)
        elif not (isinstance(node, ast.Subscript) and self._item(node, top)):
            if (
                isinstance(node, ast.AugAssign)
                and top is self.root
                and (old := find(self.graph, node.target))
            ):
                self.found.reads[node.target] = old
            if isinstance(node, ast.Call):
                self._call(node, top)
            elif self._is_impure(node, top):
                self.found.impure.append(node)
            self._visit_all(children(node), top)

    def _read(self, node: ast.AST, value: Value, top: ast.AST) -> None:
        if is_description(self.index, node, value):
            self.found.captured.append(node)
        else:
            (self.found.reads if top is self.root else self.found.inner_reads)[node] = value.frozen()

    def _is_local(self, key: Key | None, top: ast.AST) -> bool:
        if key is None or isinstance(key[0], (ast.Module, ast.ClassDef)):
            return False
        return key[0] is top or (self.index.is_inside(key[0], top) and key[0] is not self.root)

    def _item(self, node: ast.Subscript | ast.Attribute, top: ast.AST) -> bool:
        """Read a known item of a container, and not the whole."""
        base: ast.AST = node
        while isinstance(base, (ast.Subscript, ast.Attribute)) and not self.index.key(base):
            base = base.value
        if not is_load(node) or self._is_local(self.index.key(base), top):
            return False
        if value := find(self.graph, node):
            self._read(node, value, top)
            if isinstance(node, ast.Subscript) and value.kind is Kind.VARIABLE:
                self.visit(node.slice, top)
        return value is not None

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
        origins = self.index.values_of(self.index.key(node.left))
        if origins and not any("shape" in ast.unparse(value) for value in origins):
            return False
        function = self.index.function(node)
        return any(
            other.attr in ("shape", "get_shape")
            and self.index.is_inside(other, function)
            and not self.index.api(other)
            and (origins or self.index.is_inside(other, node) or not self._is_gradient(node.left))
            for other in self.index.all(ast.Attribute)
        )

    def _is_gradient(self, node: ast.AST) -> bool:
        """Whether a name is the first of a pair that a loop takes apart, which no size is."""
        stores = self.index.stores(self.index.key(node))
        pairs = (self.index.parents[store] for store in stores)
        return bool(stores) and all(
            isinstance(pair, ast.Tuple) and pair.elts[0] is store and holding(self.graph, pair.elts[-1])
            for store, pair in zip(stores, pairs)
        )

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
        is_local = self._is_local(key, top)
        if not is_load(node):
            if top is not self.root and not is_local or key is None:
                self.found.impure.append(node)
        elif key and not is_local and (value := find(self.graph, node)):
            self._read(node, value, top)
        elif key in index.definitions:
            self._enter(index.definitions[key], node)
        elif isinstance(node, ast.Attribute):
            if key is None and self._item(node, top):
                return
            if node.attr in _NODE_MEMBERS and key is None and not self._is_variable_name(node):
                self.found.impure.append(node)
            if not is_local:
                self.found.captured.append(node)
            self.visit(node.value, top)
        elif not is_local:
            self.found.captured.append(node)

    def _is_variable_name(self, node: ast.Attribute) -> bool:
        owner = node.value
        if getattr(owner, "attr", "") == "op":
            owner = owner.value  # type: ignore[attr-defined]
        is_name = "name" in (node.attr, getattr(self.index.parents[node], "attr", ""))
        return is_name and node.attr in ("name", "op") and holding(self.graph, owner) == "tensor"

    def _enter(self, definition: ast.AST | None, use: ast.AST) -> None:
        if isinstance(definition, ast.ClassDef):
            if getattr(self.index.parents[use], "func", None) is not use:
                return
            self.found.impure.append(use)
            definition = self.index.definitions.get((definition, "__init__"))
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
        elif function := index.callee(call):
            self._enter(function, call)
            is_pure = True
        elif key := index.key(call.func):
            is_pure = bool(record_fields(index, call)) or self._is_object(call.func) or self._holds_pure(key)
        elif isinstance(call.func, ast.Lambda):
            is_pure = True  # its body is read with the call
        elif method in GROWERS:
            is_pure = self._is_own(names.receiver(call), top)
        elif method and self._is_object(names.receiver(call)):
            is_pure = True
        else:
            is_pure = method in _PURE_METHODS | names.TRAINING | names.ASSIGNS or bool(index.api(call.func))
            is_pure |= method in _TENSOR_ARRAY - {"write", "read"} and names.uses(index, "TensorArray")
            is_pure |= method in ("write", "read") and self._is_carried(names.receiver(call))
            is_pure &= not any(function.name == method for function in index.all(ast.FunctionDef))
        if not is_pure:
            self.found.impure.append(call)

    def _is_object(self, node: ast.AST) -> bool:
        """Whether an expression is a dataset, a distribution or the like, whose methods only compute."""
        if (value := find(self.graph, node)) and value.kind in (Kind.AVERAGES, Kind.CELL):
            return True
        makers = made_by(
            self.index, value.node.value if value and isinstance(value.node, ast.Assign) else node
        )
        return bool(makers) and all(map(_OBJECT_MAKERS.fullmatch, makers))

    def _is_carried(self, node: ast.AST) -> bool:
        """Whether a name is a parameter of a loop's body, in a program with tensor arrays."""
        key = self.index.key(node)
        if not (
            key
            and names.uses(self.index, "TensorArray")
            and isinstance(key[0], (ast.FunctionDef, ast.Lambda))
        ):
            return False
        body = key[0]
        uses = (
            [body] if isinstance(body, ast.Lambda) else self.index.loads((self.index.scope(body), body.name))
        )
        calls = (next(a for a in self.index.ancestors(use) if not isinstance(a, ast.keyword)) for use in uses)
        return bool(uses) and all(self.index.api(call) == "while_loop" for call in calls)

    def _holds_pure(self, key: Key) -> bool:
        """Read every function that a name may hold."""
        index = self.index
        if key in index.definitions or key in self._callables:
            return True
        self._callables.add(key)
        values, scope = index.values_of(key), key[0]
        is_parameter = isinstance(scope, ast.FunctionDef) and key[1] in [p.arg for p in parameters(scope)]
        if not values or (is_parameter and not index.is_only_called(scope)):  # type: ignore[arg-type]
            return False
        if len(index.stores(key)) > len(values) + is_parameter:
            return False
        return all(map(self._is_pure_function, values))

    def _is_pure_function(self, value: ast.expr) -> bool:
        index, held = self.index, self.index.key(value)
        if isinstance(value, ast.IfExp):
            return self._is_pure_function(value.body) and self._is_pure_function(value.orelse)
        if isinstance(value, ast.Lambda) or held in index.definitions:
            if not index.is_inside(value, self.root):
                self._enter(index.definitions[held] if held else value, value)
            return True
        if isinstance(value, ast.Call):
            return index.api(value).startswith("keras.regularizers.")
        if index.api(value):
            return names.is_op(index, value) and not names.is_random(index, value)
        return names.is_none(value) or bool(held and self._holds_pure(held))
