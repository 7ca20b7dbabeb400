"""Spells out what hides the function or the arguments of a call."""

from __future__ import annotations

import ast

from porter.lift import inlining, moves, names
from porter.lift.effects import has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.forms import additions
from porter.lift.index import COMPREHENSIONS, Index, Key
from porter.lift.known import known, known_int, known_text
from porter.lift.model import Graph
from porter.lift.origins import assigned, changes_in_place, origin, origins, reaching, returned
from porter.lift.sizes import moved
from porter.lift.text import walk
from porter.lift.variables import names_matter

LAYER_CLASSES = {
    "layers.Dense": "dense",
    "layers.Conv1D": "conv1d",
    "layers.Conv2D": "conv2d",
    "layers.Conv2DTranspose": "conv2d_transpose",
    "layers.Flatten": "flatten",
}
LAYER_CLASSES |= {f"keras.{name}": function for name, function in LAYER_CLASSES.items()}
REPEATERS = ("contrib.layers.repeat", "contrib.layers.stack")
_MOST_REPEATS = 16
_LOOPS = (ast.For, ast.While, *COMPREHENSIONS)


def spread_keywords(graph: Graph) -> None:
    """`f(**settings)` names each argument, if the dict is written out and is used for nothing else."""
    index = graph.index
    for item in (item for item in index.all(ast.keyword) if not item.arg):
        call, key = index.parents[item], index.key(item.value)
        if not (key and isinstance(item.value, ast.Name) and _may_build(index, call)):
            continue
        store = reaching(index, key, item.value)
        if (
            not store
            or isinstance(store, ast.arg)
            or not (entries := _entries(index, assigned(index, store)))
        ):
            continue
        statement = index.statement(store)
        uses = [use for use in index.loads(key) if reaching(index, key, use) in (store, None)]
        if index.parents[store] is not statement or len(getattr(statement, "targets", ())) != 1:
            continue
        if not all(_is_spread_after(index, use, statement) and reaching(index, key, use) for use in uses):
            continue
        for label, value in entries.items():
            if not all(_means_the_same(index, value, use) for use in uses):
                if isinstance(value, ast.Name) and len(index.stores(index.key(value))) == 1:
                    break
                moves.hoist(index, value, label)
        else:
            for use in uses:
                text = ", ".join(f"{label}={index.code(value)}" for label, value in entries.items())
                index.source_of[use].replace(index.parents[use], text)
            moves.remove(index, statement)
            raise Restart


def _may_build(index: Index, call: ast.AST) -> bool:
    function = index.callee(call)
    return any(map(index.api, walk(function))) if function else bool(index.api(call))


def _entries(index: Index, made: ast.expr | None) -> dict[str, ast.expr]:
    pairs: list[tuple[object, ast.expr]] = []
    match made:
        case ast.Dict(keys, values):
            pairs = list(zip(map(moves.constant, keys), values))
        case ast.Call(function, [], keywords) if index.imported(function) == "builtins.dict":
            pairs = [(item.arg, item.value) for item in keywords]
    found = {label: value for label, value in pairs if isinstance(label, str) and label.isidentifier()}
    return found if len(found) == len(pairs) else {}


def _is_spread_after(index: Index, use: ast.AST, statement: ast.stmt) -> bool:
    """Whether a use is `**name`, which runs only after the statement and in the same round of any loop."""
    block = index.block(statement)
    is_later = any(index.is_inside(use, later) for later in block[block.index(statement) + 1 :])
    return is_later and getattr(index.parents[use], "arg", "") is None


def _means_the_same(index: Index, value: ast.expr, place: ast.AST) -> bool:
    if isinstance(value, (ast.List, ast.Tuple)):
        return all(_means_the_same(index, part, place) for part in value.elts)
    if moves.constant(value) is not ...:
        return True
    is_followed = index.key(value) or index.imported(value)
    return bool(is_followed) and moved(index, value, place) == index.code(value)


def refuse_late_regularizers(graph: Graph) -> None:
    """TensorFlow calls a regularizer anew where its loss is used, so what that reads must not change."""
    index = graph.index
    for item in index.all(ast.keyword):
        if isinstance(item.value, ast.Lambda) and (item.arg or "").endswith("regularizer"):
            for node in walk(item.value.body):
                key = index.key(node)
                stores = index.stores(key) if key and not index.is_inside(key[0], item.value) else []
                if stores[1:] or any(_is_in_loop(index, store) for store in stores):
                    raise Refusal(node, f"a regularizer that reads {shown(node)}, which changes")


def _is_in_loop(index: Index, store: ast.AST) -> bool:
    function = index.function(store)
    return any(isinstance(a, _LOOPS) and index.function(a) is function for a in index.ancestors(store))


def name_optimizers(graph: Graph) -> None:
    """An optimizer's class that comes from a table or a helper is named, in a branch for each if need be."""
    index = graph.index
    for call in index.all(ast.Call):
        if index.imported(call.func) or index.callee(call) or isinstance(call.func, ast.Attribute):
            continue
        picked = origin(index, call.func)
        if helper := index.callee(picked):
            results = [origin(index, result) for result in returned(index, helper)]
            if results and all(_table(index, r) or _is_optimizer_class(index, r) for r in results):
                inlining.inline(index, picked)  # type: ignore[arg-type]
        elif isinstance(picked, ast.Subscript) and (table := _table(index, picked)):
            _pick_optimizer(graph, call, picked, table)


def _is_optimizer_class(index: Index, node: ast.AST) -> bool:
    return not isinstance(node, ast.Call) and names.is_optimizer(index.api(node))


def _table(index: Index, pick: ast.AST, of_optimizers: bool = True) -> dict[object, str]:
    """The names of the optimizers, or of any of TensorFlow's functions, that `table[key]` chooses from."""
    if not isinstance(pick, ast.Subscript) or not isinstance(made := origin(index, pick.value), ast.Dict):
        return {}
    key, labels = index.key(pick.value), list(map(moves.constant, made.keys))
    if ... in labels or (key and any(changes_in_place(index, key))):
        return {}
    prefix = "tensorflow." if index.v1 else "tensorflow.compat.v1."
    if not all(index.imported(value).startswith((prefix, "tensorflow.compat.v1.")) for value in made.values):
        return {}
    if of_optimizers and not all(_is_optimizer_class(index, value) for value in made.values):
        return {}
    spelled = (index.imported(value).removeprefix("tensorflow.") for value in made.values)
    return dict(zip(labels, (name.removeprefix("compat.v1.") for name in spelled)))


def _pick_optimizer(graph: Graph, call: ast.Call, pick: ast.Subscript, table: dict[object, str]) -> None:
    index, source = graph.index, graph.index.source_of[call]
    statement, tf, holder = index.statement(call), index.tf(call), index.key(call.func)
    if isinstance(label := known(graph, pick.slice), (str, int)) and label in table:
        source.replace(call.func, f"{tf}.{table[label]}")
    elif pick is not call.func and not _means_the_same(index, pick.slice, call):
        return
    elif not moves.is_simple(pick.slice):
        moves.hoist(index, pick.slice, "optimizer_name")
    elif not isinstance(statement, ast.Assign) or statement.value is not call:
        moves.hoist(index, call, "optimizer")
    else:
        chooser, lines = index.code(pick.slice), list[str]()
        for label, name in table.items():
            made = source.code(statement, {call.func: f"{tf}.{name}"})
            lines += moves.block(f"{'el' * bool(lines)}if {chooser} == {label!r}:", [made], source.unit)
        source.rewrite(statement, lines + moves.block("else:", [f"raise KeyError({chooser})"], source.unit))
    match index.statement(pick):
        case ast.Assign([target]) as picking if holder and index.uses[holder] == [target, call.func]:
            moves.remove(index, picking)
    raise Restart


def name_functions(graph: Graph) -> None:
    """Decide a choice among TensorFlow's functions, where the lifter must know which one is called."""
    index = graph.index
    for call in index.all(ast.Call):
        if index.imported(call.func) or index.callee(call):
            continue
        given = origins(index, call.func) or [call.func]
        if (
            isinstance(pick := given[0], ast.Subscript)
            and not given[1:]
            and (table := _table(index, pick, False))
        ):
            label = known(graph, pick.slice)
            if (
                isinstance(label, (str, int))
                and not names.is_optimizer(table.get(label, ""))
                and label in table
            ):
                moves.replace(index, pick, f"{index.tf(pick)}.{table[label]}")
        ways = [way for made in given for way in _ways(made)]
        is_named = all(index.api(way) and not isinstance(way, ast.Call) for way in ways)
        if is_named and not all(names.is_op(index, way) for way in ways):
            for made in given:
                moves.fold_choices(graph, index.statement(made), True) if isinstance(
                    made, ast.IfExp
                ) else None
                if isinstance(branch := index.parents[index.statement(made)], ast.If) and given[1:]:
                    moves.fold(graph, branch, True)


def _ways(node: ast.expr) -> list[ast.expr]:
    return [*_ways(node.body), *_ways(node.orelse)] if isinstance(node, ast.IfExp) else [node]


def write_out_layers(graph: Graph) -> None:
    """A layer object that is called at once, and slim's `repeat` and `stack`, become calls of layers."""
    index = graph.index
    for call in index.all(ast.Call):
        name, outer = index.api(call), index.parents[call]
        if name in REPEATERS:
            _write_out_repeats(graph, call)
        elif name in LAYER_CLASSES:
            match outer:
                case ast.Call(function, [inputs], []) if function is call and not has_effect(index, call):
                    _require_like_function(index, call)
                    given = ", ".join(map(index.code, (inputs, *call.args, *call.keywords)))
                    moves.replace(index, outer, f"{index.tf(call)}.layers.{LAYER_CLASSES[name]}({given})")
            raise Refusal(call, f"{shown(call.func)}, a layer object that is kept")


def _require_like_function(index: Index, call: ast.Call) -> None:
    """A layer object makes its name unique. One of Keras also ignores scopes and collections."""
    keywords, is_keras = [item.arg or "**" for item in call.keywords], index.api(call).startswith("keras.")
    if index.api(call).endswith("Flatten"):
        return
    if (is_keras or "name" in keywords) and names_matter(index):
        raise Refusal(call, "a layer object whose name matters")
    scopes = (other for other in index.all(ast.Call) if index.api(other) == "variable_scope")
    has_settings = any(scope.keywords or scope.args[1:] for scope in scopes) or call.args[4:]
    if is_keras and (has_settings or any(k.endswith("regularizer") or k == "trainable" for k in keywords)):
        raise Refusal(
            call, "a Keras layer with a regularizer or `trainable`, or beside a scope with settings"
        )


def _write_out_repeats(graph: Graph, call: ast.Call) -> None:
    index, statement, source = graph.index, graph.index.statement(call), graph.index.source_of[call]
    scope = known_text(graph, names.keyword(call, "scope") or ast.Constant(None))
    rest: list[ast.AST] = [item for item in call.keywords if item.arg != "scope"]
    rounds: list[list[str]] = []
    match index.api(call).rpartition(".")[2], call.args:
        case "repeat", [_, count, layer, *more]:
            rounds, rest = [[]] * min(known_int(graph, count) or 0, _MOST_REPEATS + 1), [*more, *rest]
        case "stack", [_, layer, ast.List(items)]:
            listed = [getattr(item, "elts", [item]) for item in items]
            if all(hasattr(item, "elts") or known_int(graph, item) for item in items):
                rounds = [list(map(index.code, parts)) for parts in listed]
    if not (scope and 0 < len(rounds) <= _MOST_REPEATS) or any(
        has_effect(index, n) for n in (*call.args[1:], *rest)
    ):
        raise Refusal(call, f"the arguments of {shown(call.func)}")
    if not isinstance(statement, ast.Assign) or statement.value is not call:
        moves.hoist(index, call, names.identifier_for(scope))
    if not moves.is_simple(call.args[0]):
        moves.hoist(index, call.args[0], "inputs")
    name, inputs = index.fresh(names.identifier_for(scope), index.function(call)), index.code(call.args[0])
    lines: list[str] = []
    for number, own in enumerate(rounds, 1):
        given = [name if lines else inputs, *own, *map(index.code, rest), f'scope="{scope}_{number}"']
        lines.append(f"{name} = {index.code(layer)}({', '.join(given)})")
    opened = moves.block(f'with {index.tf(call)}.variable_scope("{scope}"):', lines, source.unit)
    source.rewrite(statement, [*opened, source.code(statement, {call: name})])
    raise Restart


def write_out_pops(graph: Graph) -> None:
    """`skips.pop()` takes the last item and shortens the list, where that has one name and holds nodes."""
    index = graph.index
    for call in index.all(ast.Call):
        if names.method_name(call) != "pop" or call.args or not moves.is_unconditional(index, call):
            continue
        holder, statement, function = names.receiver(call), index.statement(call), index.function(call)
        key = index.key(holder)
        if not (key and key[0] is function and any(map(index.api, walk(index.parents[statement])))):
            continue
        values = index.values_of(key)
        is_own = all(isinstance(v, ast.List) or ast.unparse(v) == f"{key[1]}[:-1]" for v in values)
        if not (is_own and len(values) == len(index.stores(key)) and _holds_nodes(index, key)):
            continue
        if sum(index.key(node) == key for node in walk(statement)) > 1 or hasattr(statement, "body"):
            continue
        source, name = index.source_of[call], index.code(holder)
        source.rewrite(statement, [source.code(statement, {call: f"{name}[-1]"}), f"{name} = {name}[:-1]"])
        raise Restart


def _holds_nodes(index: Index, key: Key) -> bool:
    """Whether a list is only grown and picked from, and may be given what the graph computes."""
    for use in index.loads(key):
        parent = index.parents[use]
        is_plain = isinstance(parent, ast.Subscript) or (
            getattr(parent, "attr", "") in ("append", "pop") and isinstance(index.parents[parent], ast.Call)
        )
        if not is_plain or index.scope(use) is not key[0] or isinstance(index.statement(use), ast.Return):
            return False
    added = (origins(index, item) or [item] for item in additions(index, key).values())
    return any(index.api(made) or index.callee(made) for given in added for made in given)
