"""Writes out a helper at its call, or a function or class once more."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from porter.lift import moves, names
from porter.lift.effects import has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.index import Index, Key, defaults, parameters
from porter.lift.known import known
from porter.lift.model import Graph
from porter.lift.text import title, walk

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
    for item in (item for item in call.keywords if not item.arg and is_path(item.value)):
        if isinstance(settings := known(Graph(index), item.value), dict):
            moves.replace(
                index, item, ", ".join(f"{key}={index.code(item.value)}[{key!r}]" for key in settings)
            )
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
        if len(index.stores((function, name))) == 1 and (literal is not ... or is_path(value)) and not is_set:
            is_atom = is_path(value) or isinstance(value, (ast.Constant, ast.Tuple))
            spelled[name] = text if is_atom else repr(literal) if isinstance(literal, str) else f"({text})"
        else:
            spelled[name] = moves.name_before(index, index.statement(call), name)
            lines.append(f"{spelled[name]} = {moves.bare(text, value)}")
    return lines, spelled, changes


def is_path(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        return is_path(node.value)
    return moves.is_simple(node)


def _made_visible(index: Index, name: ast.Name, call: ast.Call) -> dict[ast.AST, str]:
    """The change that lets a helper's global be read where the helper is called."""
    key, there = index.key(name), index.lookup(index.function(call), name.id)
    twin = next(iter(index.uses.get(there, ())), None)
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
    first = index.definitions.get(index.key(call.func))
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
    for definition, name in zip(line, copies.values()):  # type: ignore[assignment]
        source = index.source_of[definition]
        changes = {
            n: copies[key]
            for n in walk(definition)
            if isinstance(n, ast.Name) and (key := index.key(n)) in copies
        }
        gap = [""] * (2 if isinstance(index.parents[definition], ast.Module) else 1)
        text = source.tag(definition) + source.code(definition, changes | {title(definition): name})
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
