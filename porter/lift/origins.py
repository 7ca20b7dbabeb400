"""Where the value of a name comes from, and whether anything changes it in place."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.lift.index import Index, Key, is_load, paired, remembered

_CHANGERS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "update", "setdefault", "popitem"),
    *("sort", "reverse", "fill", "put", "resize", "itemset", "partition"),
}
_CHANGING_FUNCTIONS = {"shuffle", "copyto", "fill_diagonal", "put", "place", "putmask", "at"}


def reaching(index: Index, key: Key, place: ast.AST) -> ast.AST | None:
    """The one store of a name that code at `place` sees, if that is certain."""
    stores = index.stores(key)
    if len(stores) == 1:
        return stores[0]
    if isinstance(key[0], ast.ClassDef) or any(index.function(store) is not key[0] for store in stores):
        return None
    node: ast.AST = index.statement(place)
    if index.function(node) is not key[0]:
        return None
    while node is not key[0]:
        if isinstance(node, ast.stmt):
            block = index.block(node)
            for earlier in reversed(block[: block.index(node)]):
                if inside := [store for store in stores if index.is_inside(store, earlier)]:
                    return inside[-1] if _always_runs(index, inside[-1], earlier) else None
        node = index.parents[node]
        if isinstance(node, ast.While) or (
            isinstance(node, ast.For) and not index.is_inside(place, node.iter)
        ):
            if inside := [store for store in stores if index.is_inside(store, node)]:
                return inside[0] if inside[1:] == [] and index.statement(inside[0]) is node else None
        elif inside := [s for s in stores if isinstance(node, ast.With) and index.statement(s) is node]:
            return inside[0]
    return next((store for store in stores if isinstance(store, ast.arg)), None)


def _always_runs(index: Index, store: ast.AST, outer: ast.stmt) -> bool:
    node: ast.AST = index.statement(store)
    if not isinstance(node, (ast.Assign, ast.AugAssign)):
        return False
    while node is not outer and isinstance(index.parents[node], ast.With):
        node = index.parents[node]
    return node is outer


def assigned(index: Index, store: ast.AST) -> ast.expr | None:
    """The expression that a plain assignment gives a target."""
    statement = index.statement(store)
    if not isinstance(statement, ast.Assign):
        return None
    pairs = (pair for target in statement.targets for pair in paired(target, statement.value))
    return next((value for target, value in pairs if target is store), None)


@remembered
def origins(index: Index, node: ast.AST) -> list[ast.expr] | None:
    """All the expressions whose value a name may hold where it is read, or None if some are unknown."""
    if (key := index.key(node)) is None or index.imported(node):
        return None
    if isinstance(key[0], ast.ClassDef) and not _is_plain_attribute(index, node, key):
        return None
    found: list[ast.expr] = []
    for store in [only] if (only := reaching(index, key, node)) else index.stores(key):
        given = index.arguments_for(key) if isinstance(store, ast.arg) else [assigned(index, store)]
        if not given or not all(given):
            return None
        found += given  # type: ignore[arg-type]
    return found or None


def origin(index: Index, node: ast.AST) -> ast.AST:
    """The expression that a name stands for, through any number of names, or else the last of those."""
    for _ in range(20):
        if len(found := origins(index, node) or []) != 1:
            break
        node = found[0]
    return node


def _is_plain_attribute(index: Index, node: ast.AST, key: Key) -> bool:
    """Whether every store of an attribute is seen as one, and its holder is of that class for certain."""
    if any(other.attr == key[1] for other in unowned_stores(index)) or not _is_plain_class(index, key[0]):  # type: ignore[arg-type]
        return False
    holder = index.key(getattr(node, "value", None))
    values = index.values_of(holder) if holder in index.instances else []
    return all(index.key(v) in index.instances or v in index.makers(key[0]) for v in values)  # type: ignore[arg-type]


@remembered
def _is_plain_class(index: Index, owner: ast.ClassDef) -> bool:
    if any(node.attr in ("__dict__", "__setattr__") for node in index.all(ast.Attribute)):
        return False
    made = {index.definitions[index.key(call.func)] for call in index.makers(index.lineage(owner)[-1])}
    return len(made) < 2


def unowned_stores(index: Index) -> list[ast.Attribute]:
    """Stores of attributes of objects whose class is not known."""
    if "unowned" not in index.facts:
        index.facts["unowned"] = [n for n in index.all(ast.Attribute) if not is_load(n) and not index.key(n)]
    return index.facts["unowned"]


@remembered
def aliases(index: Index, key: Key) -> set[Key]:
    """The names that may hold the same array or list, or a view of it."""

    def base(node: ast.AST) -> Key | None:
        while True:
            match node:
                case ast.Subscript(holder) | ast.Call(
                    ast.Attribute(holder, "reshape" | "ravel" | "view" | "get")
                ):
                    node = holder
                case _:
                    return index.key(node)

    if "links" not in index.facts:
        pairs = [*index.flows, *((loop.iter, index.key(loop.target)) for loop in index.all(ast.For))]
        index.facts["links"] = [(first, item) for value, item in pairs if item and (first := base(value))]
    family, links = {key}, index.facts["links"]
    for steps in ([(b, a) for a, b in links], links):
        while more := {b for a, b in steps if a in family} - family:
            family |= more
    return family


def changes_in_place(index: Index, key: Key) -> Iterator[ast.AST]:
    """The uses, under any name, that may change the object which `key` holds."""
    return (
        node for alias in aliases(index, key) for node in index.uses.get(alias, ()) if _changes(index, node)
    )


def _changes(index: Index, node: ast.AST) -> bool:
    parent = index.parents[node]
    while isinstance(parent, ast.Subscript) and parent.value is node and is_load(parent):
        node, parent = parent, index.parents[parent]
    match parent:
        case ast.Subscript(holder) | ast.AugAssign(holder):
            return holder is node
        case ast.Attribute(_, name):
            return name in _CHANGERS
        case ast.Call(function, [first, *_]):
            return first is node and index.identifier(function) in _CHANGING_FUNCTIONS
        case ast.keyword(name):
            return name == "out"
    return False


@remembered
def returned(index: Index, function: ast.FunctionDef | ast.Lambda) -> list[ast.expr]:
    if isinstance(function, ast.Lambda):
        return [function.body]
    found = [node for node in index.all(ast.Return) if index.function(node) is function]
    return [node.value or ast.Constant(None) for node in found]


def made_by(index: Index, node: ast.AST, seen: set[ast.AST] | None = None) -> set[str]:
    """The TensorFlow functions whose results an expression may be, or be a method's result of.

    Anything else adds "".
    """
    seen = set() if seen is None else seen
    if node in seen:
        return set()
    seen.add(node)
    if isinstance(node, ast.Call) and index.api(node):
        return {index.api(node)}
    if function := index.callee(node):
        given: list[ast.expr] | None = returned(index, function)
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        given = [node.func.value]
    else:
        given = origins(index, node)
    return set().union(*(made_by(index, value, seen) for value in given)) if given else {""}


@remembered
def record_fields(index: Index, call: ast.AST) -> list[str] | None:
    """The fields of the named tuple that a call makes."""
    if not isinstance(call, ast.Call):
        return None
    if index.api(call) == "lifted.LSTMState":
        return ["c", "h"]
    match origin(index, call.func):
        case ast.Call(maker, [_, listed], []) if index.imported(maker) == "collections.namedtuple":
            try:
                fields = ast.literal_eval(listed)
            except ValueError:
                return None
            return fields.replace(",", " ").split() if isinstance(fields, str) else list(fields)
    return None
