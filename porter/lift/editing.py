"""Makes the edits of a lifting that has been proved: runs become calls, and the graph's statements move."""

from __future__ import annotations

import ast
from collections import defaultdict

from porter.lift import moves, names
from porter.lift.entries import Call
from porter.lift.errors import Refusal
from porter.lift.index import Index
from porter.lift.model import Built, Graph, Kind, Value
from porter.lift.tapes import tape_helper
from porter.lift.text import walk, wrapped
from porter.lift.updates import assignment, assignment_code
from porter.lift.writing import Writer, as_arrays


def edit(
    writer: Writer, calls: list[Call], carriers: list[ast.AST], fields: dict[ast.expr, list[ast.Attribute]]
) -> None:
    index, graph = writer.index, writer.graph
    for change in graph.edits:
        change()
    for node in sorted(dict.fromkeys(carriers), key=lambda node: index.source_of[node].span(node)):
        index.source_of[node].drop_item(node)
    for node, value in (pair for call in calls for pair in call.keys.items()):
        _name_key(writer, node, value, fields)
    for function in graph.taped_helpers:
        tape_helper(index, function)
    functions: dict[tuple[ast.AST, ast.stmt], list[list[str]]] = defaultdict(list)
    for stage in (stage for stage in writer.stages if not stage.is_inline):
        functions[stage.home, _anchor(index, graph, stage.home, stage.steps[0].built)].append(
            writer.stage(stage)
        )
    for entry in writer.entries:
        functions[entry.home, _anchor(index, graph, entry.home, entry.built)].append(writer.entry(entry))
    for call in sorted(calls, key=lambda call: -len(list(index.ancestors(call.run.call)))):
        _rewrite_run(writer, call)
    gone = _emptied(index, graph, {anchor for _, anchor in functions})
    for statement in gone:
        index.source_of[statement].remove(statement)
    for (home, anchor), definitions in functions.items():
        _place(index, anchor, home, definitions)
    for block in graph.unwrapped:
        if not any(outer in gone for outer in (block, *index.ancestors(block))):
            index.source_of[block].unwrap(block, block.body)


def _key_names(writer: Writer, value: Value) -> str:
    if value.kind is not Kind.GROUP:
        return f'"{writer.local(value)}"'
    items = {
        k: _key_names(writer, v) for k, v in (value.items or {}).items() if v.kind in (Kind.FED, Kind.GROUP)
    }
    if value.container in ("list", "tuple"):
        if len(items) < len(value.items or {}):
            raise Refusal(value.node, f"`{value.label}`, a list of feed keys that are not all placeholders")
        return f"[{', '.join(items.values())}]"
    return "{" + ", ".join(f"{key!r}: {item}" for key, item in items.items()) + "}"


def _name_key(
    writer: Writer, node: ast.AST, value: Value, fields: dict[ast.expr, list[ast.Attribute]]
) -> None:
    """A feed key becomes the name of a parameter, and a container of keys a container of names."""
    source, parent = writer.index.source_of[node], writer.index.parents[node]
    is_same = all(
        label == writer.local(item) for label, item in (value.items or {}).items() if item.kind is Kind.FED
    )
    if (
        value.container == "dict"
        and is_same
        and getattr(parent, "value", None) is node
        and isinstance(parent, ast.Subscript)
    ):
        source.replace(parent, source.code(parent.slice))
    else:
        source.replace(node, _key_names(writer, value))
    for field in fields.get(node, ()):  # type: ignore[call-overload]
        source.replace(field, f'{source.code(field.value)}["{field.attr}"]')


def _rewrite_run(writer: Writer, call: Call) -> None:
    index, run = writer.index, call.run
    source = index.source_of[run.call]
    if not call.entries and assignment(index, own := getattr(run.fetch, "elt", run.fetch)):
        lines = [assignment_code(index, own, source.code)]
        for loop in getattr(run.fetch, "generators", ()):
            for test in reversed(loop.ifs):
                lines = moves.block(f"if {source.code(test)}:", lines, source.unit)
            lines = moves.block(
                f"for {source.code(loop.target)} in {source.code(loop.iter)}:", lines, source.unit
            )
        source.replace(run.call, "\n".join(lines))
        return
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
    arguments = [f"{name}={name}" for name in own.passed] if own else []
    if isinstance(run.given, ast.Dict) and all(key in call.keys for key in run.given.keys):
        pairs = [(call.keys[key], item) for key, item in zip(run.given.keys, run.given.values)]  # type: ignore[index]
        kept = [(fed, item) for fed, item in pairs if not own or own.takes_more or fed in own.parameters]
        arguments += [f"{writer.local(fed)}={source.code(item)}" for fed, item in kept]
    elif run.given:
        is_optional = any(map(names.is_none, index.values_of(index.key(run.given))))
        arguments.append(
            f"**({source.code(run.given)} or {{}})"
            if is_optional
            else f"**{moves.as_operand(run.given, source.code(run.given))}"
        )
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
    text = moves.as_operand(fetch, writer.index.code(fetch))
    return as_arrays(text, writer.planner.stored_form(fetch), lambda: writer.index.tf(fetch))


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
                and not any(isinstance(n, ast.Call) for n in walk(caller.value) if n is not caller.value)
            ):
                gone |= {holder, caller}  # type: ignore[arg-type]
    gone = {statement for statement in gone if not gone & set(index.ancestors(statement))}
    for statement in sorted(gone, key=lambda statement: statement.lineno):
        body = index.block(statement)
        if (
            statement is body[-1]
            and gone >= set(body)
            and not anchors & set(body)
            and index.parents[statement] not in graph.unwrapped
        ):
            gone.remove(statement)
            index.source_of[statement].rewrite(statement, ["pass"], keep_comments=False)
    return gone


def _anchor(index: Index, graph: Graph, home: ast.AST, built: Built) -> ast.stmt:
    """The method after which, or the statement before which, the new functions stand."""
    if isinstance(home, ast.ClassDef):
        builders = [method for method in home.body if method in graph.functions]
        return (builders or home.body)[-1]
    runs = [statement for (function, _), statement in graph.first_runs.items() if function is home]
    if not runs:
        raise Refusal(
            home if hasattr(home, "lineno") else None,
            "a graph that is built in one function and run by another",
        )
    made = min(
        (step.order for step in graph.steps if step.built is built and step.function is home), default=0
    )
    statement = graph.first_runs.get((home, built)) or next(
        (s for s in runs if graph.orders[s] > made), runs[0]
    )
    statement = min([statement, *(s for s in runs if graph.orders[s] > made)], key=graph.orders.__getitem__)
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
