"""Splits a loop that builds layers in two: one makes the variables, and one computes with them."""

from __future__ import annotations

import ast

from porter.lift import moves, names
from porter.lift.effects import GROWERS, Effects, effects_of
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.forms import new_variables
from porter.lift.index import Index, Key, is_load
from porter.lift.model import PER_RUN, Shape
from porter.lift.simplifying import Simplifier, size_read


def written(index: Index, statement: ast.AST) -> dict[ast.AST, Key]:
    """The names that a statement binds or whose containers it changes, apart from a comprehension's own."""
    found = {}
    for node in ast.walk(statement):
        key, parent = index.key(node), index.parents[node]
        grows = isinstance(parent, ast.Attribute) and parent.attr in GROWERS and index.key(parent) is None
        is_stored_in = isinstance(parent, ast.Subscript) and parent.value is node and not is_load(parent)
        if key and not index.is_inside(key[0], statement) and (not is_load(node) or grows or is_stored_in):
            found[node] = key
    return found


def _keys(index: Index, node: ast.AST) -> set[Key]:
    return {key for part in ast.walk(node) if is_load(part) and (key := index.key(part))}


def split_loop(simplifier: Simplifier, loop: ast.For, found: Effects) -> None:
    index, graph = simplifier.index, simplifier.graph
    makes = any(index.api(call) in names.MAKERS | names.LAYERS for call in found.calls)
    if not makes or not any(value.kind in PER_RUN for value in found.values):
        return
    jumps = (ast.Break, ast.Continue, ast.Return)
    if loop.orelse or any(isinstance(node, jumps) for node in ast.walk(loop)):
        raise Refusal(loop, "a loop that builds layers, and may end early")
    source = index.source_of[loop]
    for block in (statement for statement in loop.body if isinstance(statement, ast.With)):
        if simplifier.scopes is None and all(
            index.api(item.context_expr) in ("name_scope", "device") or _is_plain_scope(index, item)
            for item in block.items
        ):
            source.rewrite(block, [line for inner in block.body for line in source.statement(inner)])
            raise Restart
    for statement in loop.body:
        if isinstance(statement, ast.Assign):
            moves.split(index, statement)
        moves.fold_choices(index, statement)
        for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
            if (
                index.api(call) in names.LAYERS | {"get_variable"}
                or index.callee(call)
                or index.api(call) == "Variable"
            ):
                simplifier.simplify_call(call, is_static=True, only_makes=_is_kept(index, call))
    _carry_sizes(simplifier, loop)
    computed = {key for key, value in graph.values.items() if value.kind in PER_RUN}
    made = {
        key
        for s in loop.body
        if new_variables(index, getattr(s, "value", s))
        for key in written(index, s).values()
    }
    later: list[ast.stmt] = []
    for statement in loop.body * 2:
        if _appends_one_of(index, statement, made):
            raise Refusal(statement, "a loop that both computes with its variables and collects them")
        if _keys(index, statement) & (computed | made) and statement not in later:
            later.append(statement)
            computed |= set(written(index, statement).values())
    later.sort(key=loop.body.index)
    first = [statement for statement in loop.body if statement not in later]
    _write(simplifier, loop, first, later)


def _is_plain_scope(index: Index, item: ast.withitem) -> bool:
    match item:
        case ast.withitem(ast.Call(_, [_], []) as call, None):
            return index.api(call) == "variable_scope"
    return False


def _appends_one_of(index: Index, statement: ast.stmt, keys: set[Key]) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(_, "append"), [item])):
            return (key := index.key(item)) is not None and key in keys
    return False


def _is_kept(index: Index, call: ast.Call) -> bool:
    return getattr(index.statement(call), "value", None) is call


def _carry_sizes(simplifier: Simplifier, loop: ast.For) -> None:
    """Keep the width of the tensor that goes round the loop in a number, for the variables' shapes."""
    index, source = simplifier.index, simplifier.index.source_of[loop]
    reads = [
        (node, read)
        for node in ast.walk(loop)
        if (read := size_read(node)) and not size_read(index.parents[node])
    ]
    reads = [
        (node, read) for node, read in reads if (value := simplifier.value(read[0])) and value.kind in PER_RUN
    ]
    if not reads:
        return
    tensor = reads[0][1][0]
    key, start = index.key(tensor), simplifier.value(tensor).shape  # type: ignore[union-attr]
    assert key
    size = start and start.size(-1)
    if not (start and size and simplifier.holds_here(size, start.scope, loop)):
        raise Refusal(tensor, f"the size of {shown(tensor)}, which shapes a variable but is not known")
    width, function = index.fresh(f"{key[1]}_size", index.function(loop)), index.function(loop)
    shapes: dict[Key, Shape | None] = {key: Shape(function, start.rank, {-1: width})}
    for statement in loop.body:
        for node, (measured, axis) in reads:
            if index.is_inside(node, statement):
                known = shapes.get(index.key(measured))  # type: ignore[arg-type]
                if not (known and (text := known.size(axis))):
                    raise Refusal(node, f"{shown(node)}, which shapes a variable but is not known")
                source.replace(node, text)
        for node, target in written(index, statement).items():
            is_whole = isinstance(statement, ast.Assign) and node in statement.targets
            shapes[target] = simplifier.forms.shape(statement.value, shapes) if is_whole else None  # type: ignore[attr-defined]
    end = shapes[key]
    changed = [key for key in written(index, loop).values() if key[1] in (end and end.size(-1) or "")]
    if (
        not (end and end.size(-1))
        or end.rank != start.rank
        or any(len(index.stores(k)) > 1 for k in changed if k[1] == end.size(-1))
    ):
        raise Refusal(tensor, f"the size of {shown(tensor)}, which shapes a variable but is not known")
    source.insert(loop, [f"{source.tag(loop)}{width} = {size}"])
    source.insert(loop.body[-1], [f"{width} = {end.size(-1)}"], after=True)
    raise Restart


def _write(simplifier: Simplifier, loop: ast.For, first: list[ast.stmt], later: list[ast.stmt]) -> None:
    index, source, function = (
        simplifier.index,
        simplifier.index.source_of[loop],
        simplifier.index.function(loop),
    )
    needed = {key for statement in later for key in _keys(index, statement)}
    bound = [(s, key) for s in first for key in written(index, s).values()]
    passed = {key: s for s, key in bound if key in needed}
    for key, statement in passed.items():
        is_early = all(statement.lineno < s.lineno for s in later if key in _keys(index, s))
        if (
            key[0] is not function
            or not is_early
            or sum(k == key for _, k in bound) > 1
            or not isinstance(statement, ast.Assign)
        ):
            raise Refusal(statement, f"`{key[1]}`, which both halves of a loop that builds layers need")
    if not passed or any(
        index.api(c) in names.MAKERS for s in later for c in effects_of(index, simplifier.graph, s).calls
    ):
        raise Refusal(loop, "a loop whose variables depend on what it computes")
    lists = {key: index.fresh(f"{key[1]}_list", function) for key in passed}
    body = [line for statement in first for line in source.statement(statement)]
    body += [f"{source.tag(loop)}{lists[key]}.append({key[1]})" for key in passed]
    targets, iterables = [key[1] for key in passed], list(lists.values())
    if needed & set(written(index, loop.target).values()):
        targets.insert(
            0,
            source.code(loop.target)
            if isinstance(loop.target, ast.Name)
            else f"({source.code(loop.target)})",
        )
        iterables.insert(0, source.code(loop.iter))
    together = iterables[0] if len(iterables) == 1 else f"zip({', '.join(iterables)})"
    header = f"for {', '.join(targets)} in {together}:"
    lines = [f"{name} = []" for name in lists.values()]
    lines += moves.block(f"for {source.code(loop.target)} in {source.code(loop.iter)}:", body, source.unit)
    lines += moves.block(
        source.tag(loop) + header, [line for s in later for line in source.statement(s)], source.unit
    )
    source.rewrite(loop, lines)
    raise Restart
