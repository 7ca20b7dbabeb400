"""Code that chooses what to fetch. Each run must have one fetch, so it is written once for each choice."""

from __future__ import annotations

import ast

from porter.lift import moves, names
from porter.lift.effects import Effects, effects_of, has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.index import Index, Key, is_load, line_of
from porter.lift.known import find
from porter.lift.model import Graph, Kind, Value
from porter.lift.origins import reaching
from porter.lift.text import walk

_MOST_LINES = 30  # that are written twice


def split_choice(graph: Graph, statement: ast.stmt, found: Effects) -> None:
    """Write `op = a if test else b` as a branch, where a side is no tensor."""
    index, source = graph.index, graph.index.source_of[statement]
    has_update = any(leaf.kind is Kind.UPDATE for value in found.values for leaf in value.leaves())
    match statement:
        case ast.Assign([ast.Name(name)], ast.IfExp(test, first, second)) if (
            has_update or isinstance(first, (ast.List, ast.Tuple, ast.Dict))
        ) and not effects_of(graph, test).values:
            one, other = ([f"{name} = {moves.bare(index.code(side), side)}"] for side in (first, second))
            header = f"if {moves.bare(index.code(test), test)}:"
            source.rewrite(
                statement, moves.block(header, one, source.unit) + moves.block("else:", other, source.unit)
            )
            raise Restart


def split_fetch(graph: Graph, call: ast.Call, fetch: ast.expr) -> None:
    """Write `run([a if test else b, c])` as two runs."""
    source = graph.index.source_of[call]
    for item in getattr(fetch, "elts", ()):
        if isinstance(item, ast.IfExp) and not has_effect(graph.index, item.test):
            sides = effects_of(graph, item).values
            if any(v.kind is Kind.UPDATE for v in sides) and not effects_of(graph, item.test).values:
                first, second = (
                    source.code(call, {item: moves.as_operand(side, source.code(side))})
                    for side in (item.body, item.orelse)
                )
                test = moves.as_operand(item.test, source.code(item.test))
                moves.replace(graph.index, call, f"({first} if {test} else {second})")


def extend_anew(index: Index, statement: ast.stmt, fetches: set[ast.expr]) -> None:
    """Write `fetches.append(op)` as an assignment, if the list has no other name."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as holder, "append"), [item])) | ast.AugAssign(
            ast.Name(name) as holder, ast.Add(), ast.List([item])
        ):
            key = index.key(holder)
            is_own = all(isinstance(value, (ast.List, ast.BinOp)) for value in index.values_of(key))
            stores = [s for s in index.stores(key) if not isinstance(index.parents[s], ast.AugAssign)]
            is_own &= len(index.values_of(key)) == len(stores) and index.is_local(holder)
            if is_own and all(
                use in fetches
                or isinstance(parent := index.parents[use], ast.BinOp)
                or names.method_name(index.parents[parent]) == "append"
                and isinstance(parent, ast.Attribute)
                for use in index.loads(key)
            ):
                index.source_of[statement].rewrite(statement, [f"{name} = {name} + [{index.code(item)}]"])
                raise Restart


def name_apart(graph: Graph, statement: ast.stmt) -> None:
    """A name that running code binds to a part of the graph must mean that part alone."""
    index = graph.index
    targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
    for store in (node for target in targets if target for node in walk(target)):
        key = index.key(store)
        if key is None or store not in index.stores(key) or len(index.stores(key)) == 1:
            continue
        if isinstance(store, ast.Attribute) and key not in graph.values or _is_straight(index, key):
            continue
        if isinstance(store, ast.Name) and index.is_local(store) and isinstance(statement, ast.Assign):
            _rename(index, key, store)
        raise Refusal(store, f"{shown(store)}, which names one of two things")


def _is_straight(index: Index, key: Key) -> bool:
    """Whether one block adds to a name, before anything else reads it."""
    steps = [index.statement(store) for store in index.stores(key)]
    return (
        any(isinstance(step, ast.AugAssign) for step in steps)
        and all(isinstance(step, (ast.Assign, ast.AugAssign)) for step in steps)
        and all(step in index.block(steps[0]) for step in steps)
        and all(
            index.statement(use) in steps
            or (index.function(use) is key[0] and line_of(use) > max(map(line_of, steps)))
            for use in index.loads(key)
        )
    )


def _rename(index: Index, key: Key, store: ast.Name) -> None:
    """Return if some code may read either this value or another."""
    function, source = index.function(store), index.source_of[store]
    outer = [a for a in index.ancestors(store) if index.is_inside(a, function) and a is not function]
    loops = [a for a in outer if isinstance(a, (ast.For, ast.While))]
    start = line_of(loops[-1] if loops else index.statement(store))
    grown = [s for s in index.stores(key) if isinstance(index.parents[s], ast.AugAssign)]
    uses = [
        use
        for use in (*index.loads(key), *grown)
        if index.function(use) is not function or line_of(use) >= start
    ]
    unsure = [use for use in uses if reaching(index, key, use) is None]
    if not unsure and not any(reaching(index, key, use) is store for use in grown):
        name = index.fresh(key[1], function)
        for node in (store, *(use for use in uses if reaching(index, key, use) is store)):
            source.replace(node, name)
        raise Restart
    branches = [a for s in index.stores(key) for a in index.ancestors(s) if isinstance(a, ast.If)]
    for branch in (a for a in branches if index.function(a) is function):
        later = index.block(branch)[index.block(branch).index(branch) + 1 :]
        while later and not any(index.is_inside(use, later[-1]) for use in unsure):
            later.pop()
        if later and (later[-1].end_lineno or 0) - later[0].lineno < _MOST_LINES:
            _continue_in_both(index, branch, later)


def _continue_in_both(index: Index, branch: ast.If, later: list[ast.stmt]) -> None:
    source = index.source_of[branch]
    if any(isinstance(node, (ast.FunctionDef, ast.ClassDef)) for part in later for node in walk(part)):
        return
    tail = [line for statement in later for line in source.statement(statement)]

    def lines(node: ast.If, word: str) -> list[str]:
        body, rest = (
            [line for s in part for line in source.statement(s)] for part in (node.body, node.orelse)
        )
        head = moves.block(
            f"{word} {moves.bare(source.code(node.test), node.test)}:", body + tail, source.unit
        )
        if node.orelse and source.lines[node.orelse[0].lineno - 1].lstrip().startswith("elif"):
            return head + lines(node.orelse[0], "elif")  # type: ignore[arg-type]
        return head + moves.block("else:", rest + tail, source.unit)

    source.rewrite(branch, lines(branch, "if"))
    for statement in later:
        source.remove(statement)
    raise Restart


def rebind_in_loop(graph: Graph, loop: ast.For) -> None:
    """A loop that runs the graph may take over a node's name, if no round reads what another left there."""
    index = graph.index
    for store in (node for node in walk(loop) if isinstance(node, ast.Name) and not is_load(node)):
        key = index.key(store)
        if not key or key not in graph.values or graph.values[key].kind is Kind.HIDDEN:
            continue
        if graph.is_accounted(store):
            continue
        uses = [u for u in index.loads(key) if index.is_inside(u, loop) and not index.is_inside(u, loop.iter)]
        if not all((found := reaching(index, key, use)) and index.is_inside(found, loop) for use in uses):
            raise Refusal(store, f"{shown(store)}, which names one of two things")
        name = index.fresh(key[1], key[0])
        for use in uses:
            index.source_of[use].replace(use, name)
        moves.rename(index, key, name, loop)


def fetched_groups(graph: Graph, parts: list[ast.AST]) -> set[Value]:
    """The containers of which some fetches or feed keys would mean something else if they grew."""
    found = set()
    for node in (node for part in parts for node in walk(part)):
        if (value := find(graph, node)) and value.kind is Kind.GROUP:
            parent = graph.index.parents[node]
            position = moves.constant(parent.slice) if isinstance(parent, ast.Subscript) else None
            if not (isinstance(position, str) or (isinstance(position, int) and position >= 0)):
                found.add(value)
    return found


def spell_items(graph: Graph, fetch: ast.expr) -> None:
    """Write out `*nodes` and `list(nodes.values())` in a fetch, item by item."""
    index = graph.index
    for node in walk(fetch):
        match node:
            case ast.Starred(inner) if isinstance(index.parents[node], ast.List):
                pattern = "{}"
            case ast.Call(ast.Name("list"), [inner], []):
                pattern = "[{}]"
            case _:
                continue
        is_dict = names.method_name(inner) == "values"
        holder = names.receiver(inner) if is_dict else inner  # type: ignore[arg-type]
        group = find(graph, holder) if moves.is_simple(holder) else None
        if group and group.kind is Kind.GROUP and group.items and (group.container == "dict") == is_dict:
            labels = group.items if is_dict else range(len(group.items))
            if is_dict or group.container in ("list", "tuple"):
                items = ", ".join(f"{index.code(holder)}[{label!r}]" for label in labels)
                moves.replace(index, node, pattern.format(items))
