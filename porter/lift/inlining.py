"""Writes out a helper at its call, a loop round by round, or a function or class once more."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from porter.lift import moves, names
from porter.lift.effects import has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.index import Index, Key, defaults, is_load, parameters
from porter.lift.known import Thing, destructured, known, verdict
from porter.lift.model import Graph
from porter.lift.origins import reaching
from porter.lift.text import title, walk, wrapped

MOST_ROUNDS = 16
COPY = re.compile(r"(\w+?)Copy\d+|(\w+?)_copy\d+")  # the names that `duplicate` gives
_HARD = (ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal, ast.ClassDef, ast.Import)


def _tails(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    last = body[-1]
    if isinstance(last, ast.With):
        yield from _tails(last.body)
    elif isinstance(last, ast.If) and last.orelse:
        yield from (*_tails(last.body), *_tails(last.orelse))
    elif not isinstance(last, ast.Raise):
        yield last


def _add_else(index: Index, function: ast.FunctionDef) -> NoReturn:
    """Put what follows `if ...: return` in an `else`."""
    source = index.source_of[function]
    for branch in (node for node in index.all(ast.If) if index.function(node) is function):
        rest = index.block(branch)[index.block(branch).index(branch) + 1 :]
        if rest and not branch.orelse and isinstance(branch.body[-1], ast.Return):
            lines = moves.block("else:", [line for s in rest for line in source.statement(s)], source.unit)
            for statement in rest[1:]:
                source.remove(statement)
            source.rewrite(rest[0], lines, keep_comments=False)
            raise Restart
    raise Refusal(function, f"an early `return` in `{function.name}`, which builds a part of the graph")


def inline(index: Index, call: ast.Call) -> NoReturn:
    """Put the body of a helper in the place of a call."""
    function, statement = index.callee(call), index.statement(call)
    given = index.bind(call, function) if function else None
    inner = [node for part in function.body for node in walk(part)] if function else []
    if (
        not function
        or given is None
        or function.name == "__init__"
        or any(isinstance(n, _HARD) for n in inner)
    ):
        raise Refusal(
            call, f"{shown(call.func)}, which builds a part of the graph in a way that cannot be followed"
        )
    if index.is_inside(call, function) or any(
        index.identifier(d) != "staticmethod" for d in function.decorator_list
    ):
        raise Refusal(call, f"{shown(call.func)}, which is decorated or recursive")
    if not (isinstance(statement, (ast.Assign, ast.Expr)) and statement.value is call):
        moves.hoist(index, call, f"{function.name.strip('_')}_out")
    if isinstance(statement, ast.Assign) and len(statement.targets) > 1:
        moves.split(index, statement)
    returns = [n for n in inner if isinstance(n, ast.Return) and index.function(n) is function]
    tails = set(_tails(function.body))
    if not tails >= set(returns) or (isinstance(statement, ast.Assign) and tails != set(returns)):
        _add_else(index, function)
    source, home = index.source_of[call], index.source_of[function]
    lines, spelled, changes = _bound_parameters(index, call, function, defaults(function) | given)
    for node in inner:
        key = (function, node.name) if isinstance(node, ast.FunctionDef) else index.key(node)
        if isinstance(node, (ast.Name, ast.FunctionDef)) and key and key[0] is function:
            if key[1] not in spelled:
                spelled[key[1]] = index.fresh(key[1], index.function(call))
            changes[title(node) if isinstance(node, ast.FunctionDef) else node] = spelled[key[1]]
        elif isinstance(node, ast.Name) and key and not index.is_inside(key[0], function):
            changes |= _made_visible(index, node, call)
    hidden = {n.id for n in inner if isinstance(n, ast.Name) and n not in changes and index.is_local(n)}
    if hidden & set(re.findall(r"\w+", " ".join(spelled.values()))):
        clash = next(
            n
            for n in inner
            if isinstance(n, ast.Name)
            and n not in changes
            and n.id in hidden
            and re.search(rf"\b{n.id}\b", " ".join(spelled.values()))
        )
        moves.rename(index, index.key(clash), index.fresh(f"{clash.id}_each", function))  # type: ignore[arg-type]
    for node in returns:
        result = home.code(node.value, changes) if node.value else "None"
        if isinstance(statement, ast.Assign):
            changes[node] = f"{source.code(statement.targets[0])} = {moves.bare(result, node.value or node)}"
        else:
            changes[node] = "pass" if node.value is None or moves.is_simple(node.value) else result
    body = function.body[1:] if ast.get_docstring(function) else function.body
    source.rewrite(statement, lines + [line for part in body for line in home.statement(part, changes)])
    if index.calls[function] == [call] and index.is_only_called(function):
        remove_definition(index, function)
    raise Restart


def _bound_parameters(
    index: Index, call: ast.Call, function: ast.FunctionDef, given: dict[str, ast.expr]
) -> tuple[list[str], dict[str, str], dict[ast.AST, str]]:
    lines, spelled, changes = [], {}, {}
    if index.has_self(function):
        owner = call.func if function.name == "__call__" else names.receiver(call)
        if index.names_self(call) or isinstance(owner, ast.Call):
            owner = parameters(index.function(call))[0]  # type: ignore[arg-type, assignment]
        spelled[parameters(function)[0].arg] = index.code(owner)
    own = [p.arg for p in parameters(function)]
    if function.args.vararg:
        rest = call.args[len(own) - index.has_self(function) :]
        spelled[function.args.vararg.arg] = index.fresh(function.args.vararg.arg, index.function(call))
        lines.append(f"{spelled[function.args.vararg.arg]} = ({''.join(f'{index.code(v)}, ' for v in rest)})")
    for use in index.loads((function, function.args.kwarg.arg)) if function.args.kwarg else ():
        extra = [k for k in call.keywords if k.arg not in own]
        if getattr(parent := index.parents[use], "arg", "") is not None or any(
            has_effect(index, k) for k in extra
        ):
            raise Refusal(use, f"`**{index.identifier(use)}` in `{function.name}`")
        changes[parent] = ", ".join(map(index.code, extra))
    for name, value in sorted(given.items(), key=lambda item: (item[1].lineno, item[1].col_offset)):
        respelled: dict[ast.AST, str] = {}
        if not index.is_inside(value, call):
            if any(isinstance(part, ast.Call) and not index.api(part) for part in walk(value)):
                raise Refusal(value, "a default value that is computed")
            for part in (
                n
                for n in walk(value)
                if isinstance(n, ast.Name) and not index.is_inside(index.scope(n), value)
            ):
                respelled |= _made_visible(index, part, call)
        text, literal = index.source_of[value].code(value, respelled), moves.constant(value)
        is_set = isinstance(value, ast.Attribute) and any(
            index.is_inside(store, function) for store in index.stores(index.key(value))
        )
        if (
            len(index.stores((function, name))) == 1
            and (literal is not ... or _is_path(value))
            and not is_set
        ):
            is_atom = _is_path(value) or isinstance(value, (ast.Constant, ast.Tuple))
            spelled[name] = text if is_atom else repr(literal) if isinstance(literal, str) else f"({text})"
        else:
            spelled[name] = index.fresh(name, index.function(call))
            lines.append(f"{spelled[name]} = {moves.bare(text, value)}")
    return lines, spelled, changes


def _is_path(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        return _is_path(node.value)
    return moves.is_simple(node)


def _made_visible(index: Index, name: ast.Name, call: ast.Call) -> dict[ast.AST, str]:
    """The change that lets a helper's global be read where the helper is called."""
    key, there = index.key(name), index.lookup(index.function(call), name.id)
    twin = next(iter(index.uses.get(there, ())), None)  # type: ignore[arg-type]
    if there == key or (index.imported(name) and index.imported(twin) == index.imported(name)):
        return {}
    if index.imported(name) in ("tensorflow", "tensorflow.compat.v1"):
        return {name: index.tf(call)}
    source, home = index.source_of[call], index.source_of[name]
    if not index.imported(name) and key and (text := index.spell(key, index.function(call))):
        return {name: text}
    imports = [s for s in source.tree.body if isinstance(s, (ast.Import, ast.ImportFrom))]
    if there is None and key and isinstance(key[0], ast.Module) and imports:
        line = _import_line(index, name, imports, home.tree)
        if line and not index.stores(key)[1:]:
            source.insert(imports[-1], [line], after=True)
            raise Restart
    raise Refusal(name, f"`{name.id}`, which means something else where its function is called")


def _import_line(index: Index, name: ast.Name, imports: list[Any], home: ast.Module) -> str | None:
    if index.imported(name):
        for statement in (s for s in home.body if isinstance(s, (ast.Import, ast.ImportFrom))):
            for alias in (a for a in statement.names if (a.asname or a.name) == name.id):
                module = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
                return f"{module}import {ast.unparse(alias)}"
    path = index.source_of[name].path
    is_sibling = path.parent == index.source_of[imports[0]].path.parent and index.key(name)[0] is home  # type: ignore[index]
    is_absolute = not any(getattr(statement, "level", 0) for statement in imports)
    return f"from {path.stem} import {name.id}" if is_sibling and is_absolute else None


def remove_definition(index: Index, definition: ast.FunctionDef | ast.ClassDef) -> None:
    moves.remove(index, definition)
    for statement, alias in imports_of(index, definition):
        if len(statement.names) == 1:
            moves.remove(index, statement)
        else:
            index.source_of[alias].drop_item(alias)


def imports_of(
    index: Index, definition: ast.FunctionDef | ast.ClassDef
) -> list[tuple[ast.ImportFrom, ast.alias]]:
    key = (index.scope(definition), definition.name)
    found = ((statement, alias) for statement in index.all(ast.ImportFrom) for alias in statement.names)
    return [
        (s, alias) for s, alias in found if index.lookup(index.scope(s), alias.asname or alias.name) == key
    ]


def duplicate(index: Index, call: ast.Call) -> NoReturn:
    """Give one call a copy of its function, or of its class and the bases of that."""
    first = index.definitions.get(index.key(call.func))  # type: ignore[arg-type]
    if first is None or first.decorator_list or index.is_inside(call, first):
        raise Refusal(call, f"{shown(call.func)}, which is used for several parts of the graph")
    line = index.lineage(first) if isinstance(first, ast.ClassDef) else [first]
    copies: dict[Key, str] = {}
    for definition in line:
        stem = original_name(definition.name)
        stem += "Copy" if isinstance(definition, ast.ClassDef) else "_copy"
        taken = {name for _, name in index.definitions}
        copies[index.scope(definition), definition.name] = next(
            f"{stem}{n}" for n in range(2, 999) if f"{stem}{n}" not in taken
        )
    for definition, name in zip(line, copies.values()):
        source = index.source_of[definition]
        changes = {
            n: copies[key]
            for n in walk(definition)
            if isinstance(n, ast.Name) and (key := index.key(n)) in copies
        }  # type: ignore[index]
        gap = [""] * (2 if isinstance(index.parents[definition], ast.Module) else 1)
        text = source.tag(definition) + source.code(definition, changes | {title(definition): name})  # type: ignore[operator]
        source.insert(definition, [*gap, text], after=True)
        for _, alias in imports_of(index, definition):
            index.source_of[alias].replace(alias, f"{index.code(alias)}, {name}")
    owner = f"{index.code(call.func.value)}." if isinstance(call.func, ast.Attribute) else ""
    moves.replace(index, call.func, owner + next(iter(copies.values())))


def original_name(name: str) -> str:
    return next(filter(None, found.groups())) if (found := COPY.fullmatch(name)) else name


def remove_idle_methods(index: Index) -> None:
    """Of a class and its copies, each keeps the methods that its own object needs."""
    copied = {original_name(owner.name) for owner in index.all(ast.ClassDef) if COPY.fullmatch(owner.name)}
    methods = [
        f for f in index.all(ast.FunctionDef) if (o := index.class_of(f)) and original_name(o.name) in copied
    ]
    used = {method.name for method in methods if index.calls[method] or not index.is_only_called(method)}
    for method in methods:
        if (
            method.name in used
            and not index.calls[method]
            and index.is_only_called(method)
            and not method.name.startswith("__")
        ):
            moves.remove(index, method)
    if any(source.is_edited for source in index.sources):
        raise Restart


@dataclass
class Item:
    """What one round of a loop gets."""

    text: str
    value: Any
    parts: list[Item] | None = None
    is_plain: bool = True  # whether the text may stand several times


def _tuple(parts: list[Item]) -> Item:
    text = f"({', '.join(part.text for part in parts)},)"
    return Item(text, tuple(part.value for part in parts), parts, all(part.is_plain for part in parts))


def _is_data(value: Any) -> bool:
    return (
        all(map(_is_data, value))
        if isinstance(value, (list, tuple))
        else not isinstance(value, (Thing, dict))
    )


def items_of(graph: Graph, node: ast.expr) -> list[Item] | None:
    index = graph.index
    name = index.imported(getattr(node, "func", None)).removeprefix("builtins.")
    if isinstance(node, (ast.List, ast.Tuple)) and not any(isinstance(n, ast.Starred) for n in node.elts):
        return [_literal_item(graph, part) for part in node.elts]
    if isinstance(node, ast.Call) and name in ("zip", "enumerate", "reversed", "list"):
        start = known(
            graph, node.args[1] if node.args[1:] else names.keyword(node, "start") or ast.Constant(0)
        )
        columns = [items_of(graph, part) for part in (node.args if name == "zip" else node.args[:1])]
        if not columns or any(column is None for column in columns):
            return None
        first = columns[0] or []
        if name == "enumerate":
            return (
                [_tuple([Item(str(n), n), item]) for n, item in enumerate(first, start)]
                if type(start) is int
                else None
            )
        return (
            [_tuple(list(row)) for row in zip(*columns)]
            if name == "zip"
            else first[:: -1 if name == "reversed" else 1]
        )  # type: ignore[arg-type]
    whole, method = (
        known(graph, names.receiver(node) if names.method_name(node) else node),
        names.method_name(node),
    )
    if isinstance(whole, dict) and (holder := names.receiver(node) if method else node) and _is_path(holder):
        keys = [Item(repr(key), key) for key in whole]
        values = [Item(f"{index.code(holder)}[{key!r}]", value) for key, value in whole.items()]
        return {"values": values, "items": [_tuple(list(pair)) for pair in zip(keys, values)]}.get(
            method, keys
        )
    if not isinstance(whole := known(graph, node), (list, tuple)):
        return None
    places = list(range(len(whole)))
    if (
        isinstance(node, ast.Subscript)
        and isinstance(cut := known(graph, node.slice), slice)
        and _is_path(node.value)
    ):
        node, places = node.value, list(range(len(known(graph, node.value))))[cut]
    if _is_path(node):
        return [_picked(f"{index.code(node)}[{place}]", value) for place, value in zip(places, whole)]
    return [_picked(repr(value), value) for value in whole] if _is_data(whole) else None


def _picked(text: str, value: Any) -> Item:
    is_literal = isinstance(value, (list, tuple)) and text.startswith(("(", "["))
    parts = (
        [_picked(repr(v) if is_literal else f"{text}[{n}]", v) for n, v in enumerate(value)]
        if isinstance(value, (list, tuple))
        else None
    )
    return Item(text, value, parts)


def _literal_item(graph: Graph, node: ast.expr) -> Item:
    if isinstance(node, ast.Tuple):
        return _tuple([_literal_item(graph, part) for part in node.elts])
    value, is_plain = known(graph, node), _is_path(node) or moves.constant(node) is not ...
    text = moves.as_operand(node, graph.index.code(node))
    return Item(text, Thing(may_be_none=True) if value is ... else value, None, is_plain)


def _bindings(target: ast.expr, item: Item) -> list[tuple[ast.expr, Item]]:
    parts = getattr(target, "elts", None)
    if parts is None or item.parts is None or len(parts) != len(item.parts):
        return [(target, item)]
    return [pair for part, inner in zip(parts, item.parts) for pair in _bindings(part, inner)]


def unroll(graph: Graph, loop: ast.For) -> None:
    """Write a loop's body once for each round. Return if the rounds are not known."""
    index, source, function = graph.index, graph.index.source_of[loop], graph.index.function(loop)
    items, inner = items_of(graph, loop.iter), [node for part in loop.body for node in walk(part)]
    jumps = (n for n in inner if isinstance(n, (ast.Break, ast.Continue)))
    is_cut = any(
        next(a for a in index.ancestors(n) if isinstance(a, (ast.For, ast.While))) is loop for n in jumps
    )
    if items is None or len(items) > MOST_ROUNDS or loop.orelse or is_cut:
        return
    stored = {
        key for node in inner if isinstance(node, ast.Name) and not is_load(node) and (key := index.key(node))
    }
    stored |= {(function, node.name) for node in inner if isinstance(node, ast.FunctionDef)}
    own = {key for key in stored if key[0] is function and _is_private(index, key, loop)}
    lines: list[str] = []
    for count, item in enumerate(items):
        spelled = {
            key: index.fresh(f"{key[1]}_{count}", function)
            for key in sorted(own, key=lambda k: k[1])
            if key[1] != "_"
        }
        for target, part in _bindings(loop.target, item):
            key = index.key(target)
            is_stable = not any(re.search(rf"\b{name}\b", part.text) for _, name in stored)
            if key and part.is_plain and key not in stored and is_stable and _is_private(index, key, loop):
                spelled[key] = part.text
            else:
                lines.append(f"{source.tag(loop)}{source.code(target)} = {part.text}")
        changes: dict[ast.AST, str] = {
            n: spelled[index.key(n)] for n in inner if isinstance(n, ast.Name) and index.key(n) in spelled
        }  # type: ignore[index]
        changes |= {
            title(n): spelled[function, n.name]
            for n in inner
            if isinstance(n, ast.FunctionDef) and (function, n.name) in spelled
        }
        changes |= {
            n: f"({text})"
            for n, text in changes.items()
            if text[0] in "-0123456789" and isinstance(index.parents.get(n), ast.Attribute)
        }
        lines += [line for statement in loop.body for line in source.statement(statement, changes)]
    if lines:
        source.rewrite(loop, lines)
    else:
        moves.remove(index, loop)
    raise Restart


def _is_private(index: Index, key: Key, loop: ast.For) -> bool:
    """Whether each round gives a name its own value, which nothing else sees."""

    def is_from_inside(use: ast.AST) -> bool:
        store = reaching(index, key, use)
        return bool(store) and index.is_inside(store, loop) and store.lineno <= use.lineno  # type: ignore[union-attr, attr-defined]

    for use in index.loads(key):
        if index.is_inside(use, loop) and not index.is_inside(use, loop.iter):
            if key not in index.definitions and not is_from_inside(use):
                return False
        elif not _is_from_outside(index, key, use, loop):
            return False
    grown = (
        s
        for s in index.stores(key)
        if index.is_inside(s, loop) and isinstance(index.parents[s], ast.AugAssign)
    )
    return not any(grown)


def _is_from_outside(index: Index, key: Key, use: ast.AST, loop: ast.For) -> bool:
    store = reaching(index, key, use)
    return bool(store) and not index.is_inside(store, loop)


def unroll_comprehension(graph: Graph, node: ast.ListComp | ast.GeneratorExp | ast.DictComp) -> None:
    index, source, loop = graph.index, graph.index.source_of[node], node.generators[0]
    items = items_of(graph, loop.iter) if len(node.generators) == 1 else None
    if items is None or len(items) > 4 * MOST_ROUNDS:
        return
    texts = []
    for item in items:
        choices = [verdict(graph, test, destructured(index, loop.target, item.value)) for test in loop.ifs]
        pairs = _bindings(loop.target, item)
        if None in choices or not all(index.key(target) and part.is_plain for target, part in pairs):
            return
        changes = {use: part.text for target, part in pairs for use in index.loads(index.key(target))}
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        texts += [": ".join(source.code(part, changes) for part in parts)] if all(choices) else []
    head, tail = "{}" if isinstance(node, ast.DictComp) else "[]"
    text, parent = wrapped(head, texts, tail, index.statement(node).col_offset + 12), index.parents[node]
    is_sole = isinstance(node, ast.GeneratorExp) and source.span(parent)[1] == source.span(node)[1]
    moves.replace(index, node, f"({text})" if is_sole and isinstance(parent, ast.Call) else text)
