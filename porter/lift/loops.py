"""Splits a loop that builds layers in two: one makes the variables, and one computes with them."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from porter.lift import moves, names
from porter.lift.effects import GROWERS, Effects, effects_of
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.forms import new_variables
from porter.lift.index import Index, Key, is_load
from porter.lift.known import find
from porter.lift.model import PER_RUN
from porter.lift.nests import first_of
from porter.lift.shapes import Frame, shape_read
from porter.lift.sizes import Shape, Size
from porter.lift.text import walk

if TYPE_CHECKING:
    from porter.lift.simplifying import Simplifier


def size_read(node: ast.AST) -> ast.expr | None:
    """The tensor of `x.shape[1]`, in any of its spellings."""
    match node:
        case ast.Call(ast.Name("int"), [inner]) | ast.Attribute(inner, "value"):
            return size_read(inner)
        case ast.Subscript(shape, position) if isinstance(moves.constant(position), int):
            return shape_read(shape)
    return None


def written(index: Index, statement: ast.AST) -> dict[ast.AST, Key]:
    """The names that a statement binds or whose containers it changes, apart from a comprehension's own."""
    found = {}
    for node in walk(statement):
        key, parent = index.key(node), index.parents.get(node)
        grows = isinstance(parent, ast.Attribute) and parent.attr in GROWERS and index.key(parent) is None
        is_stored_in = isinstance(parent, ast.Subscript) and parent.value is node and not is_load(parent)
        if key and not index.is_inside(key[0], statement) and (not is_load(node) or grows or is_stored_in):
            found[node] = key
    return found


def _keys(index: Index, node: ast.AST) -> set[Key]:
    return {key for part in walk(node) if is_load(part) and (key := index.key(part))}


def split_loop(simplifier: Simplifier, loop: ast.For, found: Effects) -> None:
    index, graph = simplifier.index, simplifier.graph
    makes = any(index.api(call) in names.MAKERS | names.LAYERS for call in found.calls)
    if not makes or not any(value.kind in PER_RUN for value in found.values):
        return
    jumps = (ast.Break, ast.Continue, ast.Return)
    if loop.orelse or any(isinstance(node, jumps) for node in walk(loop)):
        raise Refusal(loop, "a loop that builds layers, and may end early")
    source = index.source_of[loop]
    for block in (statement for statement in loop.body if isinstance(statement, ast.With)):
        if all(
            index.api(item.context_expr) in ("name_scope", "device") or _is_plain_scope(index, item)
            for item in block.items
        ):
            source.rewrite(block, [line for inner in block.body for line in source.statement(inner)])
            raise Restart
    for statement in loop.body:
        if isinstance(statement, ast.Assign):
            moves.split(index, statement)
        moves.fold_choices(graph, statement)
        for call in (node for node in walk(statement) if isinstance(node, ast.Call)):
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
    index, source, shapes = simplifier.index, simplifier.index.source_of[loop], simplifier.shapes
    reads = [node for node in walk(loop) if size_read(node) and not size_read(index.parents[node])]
    reads = [n for n in reads if (value := find(simplifier.graph, size_read(n))) and value.kind in PER_RUN]
    if not reads:
        return
    tensor = size_read(reads[0])
    key, start = index.key(tensor), shapes.shape(tensor, Frame())
    assert key and tensor
    unknown = Refusal(tensor, f"the size of {shown(tensor)}, which shapes a variable but is not known")
    if not (first := (size := start.size(-1)) and size.text(loop)):
        raise unknown
    width = index.fresh(f"{key[1]}_size", index.function(loop))
    frame = Frame(
        None, {key: lambda: Shape([None] * (start.rank or 0) or None).ending_in(Size(None, lambda _: width))}
    )
    for statement in loop.body:
        for node in (node for node in reads if index.is_inside(node, statement)):
            if not (text := (size := shapes.size(node, frame)) and size.text(statement)):
                raise unknown
            source.replace(node, text)
        frame = shapes.after(statement, frame)
    end = first_of(shapes.nest(tensor, frame))
    if not (last := (size := end.size(-1)) and size.text(loop.body[-1])) or end.rank != start.rank:
        raise unknown
    source.insert(loop, [f"{source.tag(loop)}{width} = {first}"])
    source.insert(loop.body[-1], [f"{width} = {last}"], after=True)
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
        index.api(c) in names.MAKERS for s in later for c in effects_of(simplifier.graph, s).calls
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
