"""Makes the edits of a lifting that has been proved: runs become calls, and the graph's statements move."""

from __future__ import annotations

import ast
from collections import defaultdict

from porter.lift import moves
from porter.lift.entries import Call
from porter.lift.errors import Refusal
from porter.lift.index import Index
from porter.lift.model import Graph
from porter.lift.tapes import tape_helper
from porter.lift.text import wrapped
from porter.lift.writing import Writer, as_arrays


def edit(writer: Writer, calls: list[Call], carriers: list[ast.AST]) -> None:
    index, graph = writer.index, writer.graph
    for change in graph.edits:
        change()
    for node in sorted(carriers, key=lambda node: index.source_of[node].span(node)):
        index.source_of[node].drop_item(node)
    for function in graph.taped_helpers:
        tape_helper(index, function)
    functions: dict[ast.AST, list[list[str]]] = defaultdict(list)
    for stage in (stage for stage in writer.stages if not stage.is_inline):
        functions[stage.home].append(writer.stage(stage))
    for entry in writer.entries:
        functions[entry.home].append(writer.entry(entry))
    for call in sorted(calls, key=lambda call: -len(list(index.ancestors(call.run.call)))):
        _rewrite_run(writer, call)
    gone = _emptied(index, graph, {_anchor(index, graph, home) for home in functions})
    for statement in gone:
        index.source_of[statement].remove(statement)
    for home, definitions in functions.items():
        _place(index, _anchor(index, graph, home), home, definitions)
    for block in graph.unwrapped:
        if not any(outer in gone for outer in (block, *index.ancestors(block))):
            index.source_of[block].unwrap(block, block.body)


def _rewrite_run(writer: Writer, call: Call) -> None:
    index, run = writer.index, call.run
    source, value = index.source_of[run.call], writer.planner.value
    if not call.entries:
        text = _read_in_place(writer, run.fetch)
        source.replace(run.call, f"int({text})" if index.api(run.call) else text)
        return
    reached = {
        fetch: writer.reach(e.home, e.name, index.scope(fetch), fetch) for fetch, e in call.entries.items()
    }
    own = call.entries.get(run.fetch)
    for fetch in () if own else reached:
        index.source_of[fetch].replace(fetch, reached[fetch])
    for key in (key for keys in (*run.feeds, run.extras) for key in keys):
        index.source_of[key].replace(key, f'"{writer.local(value(key).key)}"')  # type: ignore[union-attr]
    if isinstance(run.feed, ast.Dict):
        pairs = [(value(key), item) for key, item in zip(run.feed.keys, run.feed.values)]  # type: ignore[arg-type]
        kept = [(fed, item) for fed, item in pairs if not own or own.takes_more or fed in own.parameters]
        arguments = [f"{writer.local(fed.key)}={source.code(item)}" for fed, item in kept]  # type: ignore[union-attr]
    else:
        arguments = [f"**{source.code(run.feed)}"] if run.feed else []
    head = (reached[run.fetch] if own else source.code(run.fetch)) + "("
    source.replace(run.call, wrapped(head, arguments, ")", run.call.col_offset))
    if call.targets:
        source.replace(index.parents[run.call].targets[0], ", ".join(map(source.code, call.targets)))  # type: ignore[attr-defined]


def _read_in_place(writer: Writer, fetch: ast.expr) -> str:
    if isinstance(fetch, (ast.List, ast.Tuple)) and not any(
        isinstance(item, ast.Starred) for item in fetch.elts
    ):
        items = ", ".join(_read_in_place(writer, item) for item in fetch.elts)
        return f"[{items}]" if isinstance(fetch, ast.List) else f"({items},)"
    form = writer.planner.stored_form(fetch)
    return as_arrays(
        moves.as_operand(fetch, writer.index.code(fetch)),
        form,
        "" if isinstance(form, str) else writer.index.tf(fetch),
    )


def _emptied(index: Index, graph: Graph, anchors: set[ast.stmt]) -> set[ast.stmt]:
    """The statements to remove, with the methods and blocks that nothing is left of."""
    gone, holders = set(graph.removed), [*graph.unwrapped, *graph.followed]
    for _ in holders:
        for holder in holders:
            body = holder.body  # type: ignore[attr-defined]
            is_empty = all(
                s in gone or (s is body[0] and isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))
                for s in body
            )
            if (
                not is_empty
                or holder in gone
                or any(index.is_inside(anchor, holder) and anchor is not holder for anchor in anchors)
            ):
                continue
            caller = graph.followed.get(holder)
            if caller is None:
                gone.add(holder)  # type: ignore[arg-type]
            elif (
                isinstance(caller, ast.Expr)
                and index.class_of(holder)
                and not any(isinstance(n, ast.Call) for n in ast.walk(caller.value) if n is not caller.value)
            ):
                gone |= {holder, caller}  # type: ignore[arg-type]
    gone = {statement for statement in gone if not gone & set(index.ancestors(statement))}
    for parent in {index.parents[statement] for statement in gone} - {*graph.unwrapped}:
        body = parent.body  # type: ignore[attr-defined]
        if gone >= set(body) and not anchors & set(body):
            gone.remove(body[-1])
            index.source_of[parent].rewrite(body[-1], ["pass"], keep_comments=False)
    return gone


def _anchor(index: Index, graph: Graph, home: ast.AST) -> ast.stmt:
    """The method after which, or the statement before which, the new functions stand."""
    if isinstance(home, ast.ClassDef):
        builders = [method for method in home.body if method in graph.functions]
        return (builders or home.body)[-1]
    if home not in graph.first_runs:
        raise Refusal(
            home if hasattr(home, "lineno") else None,
            "a graph that is built in one function and run by another",
        )
    statement = graph.first_runs[home]
    while index.parents[statement] is not home and index.parents[statement].body[0] is statement:  # type: ignore[attr-defined]
        statement = index.parents[statement]  # type: ignore[assignment]
    return statement


def _place(index: Index, anchor: ast.stmt, home: ast.AST, definitions: list[list[str]]) -> None:
    is_top = isinstance(home, ast.Module) and not any(
        isinstance(outer, ast.If) for outer in index.ancestors(anchor)
    )
    gap = [""] * (2 if is_top else 1)
    lines = [line for definition in definitions for line in (*gap, *definition)]
    if isinstance(home, ast.ClassDef):
        index.source_of[home].insert(anchor, lines, after=True)
    else:
        index.source_of[home].insert(anchor, lines + gap)
