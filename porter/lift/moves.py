"""Small edits that leave the graph as it is, and bring the source nearer to one thing per statement.

Each ends the attempt with `Restart`.
"""

from __future__ import annotations

import ast
import re
from typing import NoReturn

from porter.lift.effects import Effects, effects_of, has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.index import COMPREHENSIONS, SCOPES, Index, Key, is_load, line_of, paired, parameters
from porter.lift.known import verdict
from porter.lift.model import Graph
from porter.lift.text import indented, walk


def constant(node: ast.AST | None, default: object = ...) -> object:
    """The value of an expression of literals, or `default`."""
    kinds = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.Tuple, ast.IfExp)
    if isinstance(node, ast.Constant):
        return node.value
    if not isinstance(node, ast.expr):
        return default
    for part in walk(node):
        if isinstance(part, ast.Attribute) and part.attr in ("format", "startswith", "endswith", "split"):
            continue
        texts = (ast.JoinedStr, ast.FormattedValue, ast.Call, ast.Subscript)
        if isinstance(part, (ast.Pow, ast.Mult, ast.LShift)):
            return default
        if isinstance(part, ast.expr) and not isinstance(part, kinds + texts):
            return default
    try:
        return eval(compile(ast.parse(ast.unparse(node), mode="eval"), "", "eval"), {"__builtins__": {}})
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError):
        return default


def is_simple(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and is_simple(node.value))


def as_operand(node: ast.AST, text: str) -> str:
    is_atom = isinstance(
        node,
        (ast.Name, ast.Constant, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.Dict, ast.ListComp),
    )
    return text if is_atom else f"({text})"


def target_name(index: Index, statement: ast.AST) -> str:
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", statement)]
    first = next(iter(getattr(targets[0], "elts", ())), targets[0])
    return index.identifier(first).strip("_") if isinstance(first, ast.expr) else ""


def replace(index: Index, node: ast.AST, text: str) -> NoReturn:
    index.source_of[node].replace(node, text)
    raise Restart


def is_unconditional(index: Index, node: ast.AST) -> bool:
    """Whether a node is evaluated exactly once each time that its statement is."""
    statement = index.statement(node)
    for outer in index.ancestors(node):
        if outer is statement:
            return not isinstance(statement, (ast.While, ast.With))
        is_first = isinstance(outer, COMPREHENSIONS) and index.is_inside(node, outer.generators[0].iter)
        if isinstance(outer, (*COMPREHENSIONS, ast.Lambda, ast.IfExp, ast.BoolOp)) and not is_first:
            return False
    return False


def hoist(index: Index, node: ast.AST, wish: str) -> NoReturn:
    """Give a part of a statement a statement of its own, just before."""
    statement = index.statement(node)
    is_chained = index.source_of[node].lines[statement.lineno - 1].lstrip().startswith("elif")
    if is_chained or not (is_unconditional(index, node) or node in _header_arguments(statement)):
        raise Refusal(node, f"{shown(node)} inside a comprehension, a lambda or a condition")
    source, statement = index.source_of[node], index.statement(node)
    stored = {index.key(part) for part in effects_of(Graph(index), node).impure if not is_load(part)} - {None}
    for earlier in (part for part in walk(statement) if isinstance(part, ast.Call) or is_load(part)):
        if source.span(earlier)[1] <= source.span(node)[0] and _must_precede(index, earlier, stored):
            hoist(index, earlier, "values")
    name = name_before(index, statement, wish)
    made = f"{source.tag(node)}{name} = {bare(source.code(node), node)}"
    if hasattr(statement, "body"):
        source.insert(statement, [made])
        source.replace(node, name)
    else:
        source.rewrite(statement, [made, source.tag(statement) + source.code(statement, {node: name})])
    raise Restart


def _must_precede(index: Index, node: ast.AST, stored: set[Key | None]) -> bool:
    """Whether it matters that a node is evaluated before code which stores these names."""
    if not isinstance(node, ast.Call):
        return index.key(node) in stored
    found = effects_of(Graph(index), node) if stored else Effects()
    return has_effect(index, node) or not stored.isdisjoint(map(index.key, (*found.captured, *found.impure)))


def name_before(index: Index, statement: ast.stmt, wish: str) -> str:
    """A name for a part of a statement. It is unlike those that the statement binds, which parity goes by."""
    targets = (node for target in getattr(statement, "targets", ()) for node in walk(target))
    is_alike = wish in {re.sub(r"(_\d+)+$", "", index.identifier(node).lstrip("_")) for node in targets}
    return index.fresh(f"{wish}_in" if is_alike else wish, index.function(statement))


def _header_arguments(statement: ast.stmt) -> list[ast.AST]:
    items = statement.items[:1] if isinstance(statement, ast.With) else []
    return [node for item in items for node in walk(item.context_expr) if node is not item.context_expr]


def bare(text: str, node: ast.AST) -> str:
    """Brackets around the statement may have held an expression's lines together."""
    is_closed = isinstance(node, (ast.List, ast.Dict, ast.ListComp)) or (
        isinstance(node, ast.Call) and is_simple(node.func)
    )
    return f"({text})" if "\n" in text and not is_closed else text


def split(index: Index, statement: ast.Assign) -> None:
    """Make one statement of each part of `a, b = x, y`, and of `a, b = [f() for _ in range(2)]`."""
    source, target, value = index.source_of[statement], statement.targets[0], statement.value
    if len(statement.targets) > 1:
        first = source.code(statement.targets[0])
        if is_simple(statement.targets[0]):
            others = [f"{source.code(other)} = {first}" for other in statement.targets[1:]]
            source.rewrite(statement, [f"{first} = {bare(source.code(value), value)}", *others])
            raise Restart
        raise Refusal(statement, "a chain of assignments")
    pairs = paired(target, value)
    match target, value:
        case ast.Tuple(parts), ast.ListComp(item, [_]) | ast.GeneratorExp(item, [_]) if _repeats(
            index, value
        ):
            pairs = [(part, item) for part in parts]
        case ast.Tuple(parts), ast.List(items) if len(parts) == len(items):
            pairs = list(zip(parts, items))
    if len(pairs) < 2:
        return
    assigned = {ast.unparse(part) for part, _ in pairs}
    reads = {ast.unparse(node) for _, made in pairs for node in walk(made) if is_load(node)}
    if not assigned & reads and not any(isinstance(part, ast.Starred) for part, _ in pairs):
        source.rewrite(statement, [f"{source.code(t)} = {bare(source.code(v), v)}" for t, v in pairs])
        raise Restart


def _repeats(index: Index, node: ast.expr) -> bool:
    match node.generators:  # type: ignore[attr-defined]
        case [ast.comprehension(ast.Name(count), ast.Call(ast.Name("range")), [])]:
            return count not in map(index.identifier, walk(node.elt))  # type: ignore[attr-defined]
    return False


def fold(graph: Graph, statement: ast.If, is_needed: bool = False) -> None:
    """Keep only the branch that is taken. Unless that `is_needed`, the program's own switches stay."""
    if (choice := _verdict(graph, statement.test, is_needed)) is None:
        return
    index = graph.index
    source, body = index.source_of[statement], statement.body if choice else statement.orelse
    is_chained = source.lines[statement.lineno - 1].lstrip().startswith("elif")
    lines = [line for inner in body for line in source.statement(inner)]
    if body and source.lines[body[0].lineno - 1].lstrip().startswith("elif"):
        text = source.code(body[0])
        source.rewrite(statement, [text if is_chained else text.removeprefix("el")])
    elif is_chained:
        source.rewrite(statement, block("else:", lines, source.unit) if body else [])
    elif body:
        source.rewrite(statement, lines)
    else:
        remove(index, statement)
    raise Restart


def fold_choices(graph: Graph, statement: ast.stmt, is_needed: bool = False) -> None:
    index = graph.index
    for node in walk(statement):
        match node:
            case ast.IfExp(test, first, second) if (choice := _verdict(graph, test, is_needed)) is not None:
                chosen = first if choice else second
            case ast.BoolOp(ast.Or(), [first, second]) if (
                choice := _verdict(graph, first, is_needed)
            ) is not None:
                chosen = first if choice else second
            case _:
                continue
        text, is_bare = (
            index.code(chosen),
            isinstance(index.parents[node], (ast.Assign, ast.keyword, ast.Call)),
        )
        replace(index, node, bare(text, chosen) if is_bare else as_operand(chosen, text))


def _verdict(graph: Graph, test: ast.expr, is_needed: bool) -> bool | None:
    index = graph.index

    def is_switch(node: ast.AST) -> bool:
        key = index.key(node)
        is_graph = key in graph.values or key in index.definitions or bool(index.imported(node))
        return bool(key) and not is_graph and key not in index.instances

    return verdict(graph, test) if is_needed or not any(map(is_switch, walk(test))) else None


def remove(index: Index, statement: ast.stmt) -> None:
    if len(index.block(statement)) == 1:
        index.source_of[statement].rewrite(statement, ["pass"])
    else:
        index.source_of[statement].remove(statement)


def rename(index: Index, key: Key, text: str, start: ast.stmt | None = None) -> NoReturn:
    """Rename a local everywhere, or from the statement that binds it anew."""
    for use in index.uses[key]:
        if start and (isinstance(use, ast.Attribute) or index.function(use) is not key[0]):
            raise Refusal(start, f"`{key[1]}`, which names two things")
        outer = (
            loop
            for loop in index.ancestors(start or key[0])
            if isinstance(loop, (ast.For, ast.While, ast.If))
        )
        if start and any(
            not index.is_inside(use, o) and line_of(use) > start.lineno
            for o in outer
            if "__name__" not in ast.unparse(getattr(o, "test", start))
        ):
            raise Refusal(start, f"`{key[1]}`, which names one of two things")
        is_later = not start or (
            not is_load(use) if index.is_inside(use, start) else line_of(use) > start.lineno
        )
        if is_later:
            index.source_of[use].replace(use, text)
    raise Restart


def promote(index: Index, use: ast.AST, key: Key) -> NoReturn:
    """Make a method's local reachable from other methods, as an attribute."""
    method, name = key
    if not isinstance(method, ast.FunctionDef):
        raise Refusal(use, f"`{name}`, which the graph's functions could not reach")
    owner, source = index.class_of(method), index.source_of[method]
    if owner is None or not index.has_self(method) or key in index.definitions or not index.stores(key):
        raise Refusal(use, f"the local `{name}`, which the graph's functions could not reach")
    this, stores = parameters(method)[0].arg, index.stores(key)
    twins = [(value, target) for value, target in index.flows if key in (index.key(value), target)]
    for value, target in twins if len(stores) == 1 else ():
        other = index.key(value) if target == key else target
        is_here = index.function(value) is method and index.statement(value) in method.body
        if other and other[0] is owner and len(index.stores(other)) == 1 and is_here and is_load(use):
            if not isinstance(stores[0], ast.arg) and target == key:
                remove(index, index.statement(value))
                for load in index.loads(key):
                    source.replace(load, f"{this}.{other[1]}")
                raise Restart
            if index.statement(value).lineno < index.statement(use).lineno:
                replace(index, use, f"{this}.{other[1]}")
    attribute = f"{this}.{index.fresh(name, owner)}"
    if not any(isinstance(store, ast.arg) for store in stores):
        rename(index, key, attribute)
    first = next(
        s for s in method.body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))
    )
    source.insert(first, [f"{source.tag(method)}{attribute} = {name}"])
    for other_use in index.uses[key]:
        if not isinstance(other_use, ast.arg) and (len(stores) > 1 or other_use is use):
            source.replace(other_use, attribute)
    raise Restart


def with_keywords(index: Index, call: ast.Call, *keywords: str) -> str:
    """The text of a call with more arguments."""
    head = index.code(call)[:-1].rstrip().removesuffix(",")
    return f"{head}{'' if head.endswith('(') else ', '}{', '.join(keywords)})"


def applied(index: Index, function: ast.AST | None, name: str) -> str | None:
    """The body of a lambda of one parameter, or a partial call, applied to a name."""
    match function:
        case ast.Lambda(ast.arguments([], [parameter], None, [], _, None), body):
            if not any(isinstance(node, SCOPES) for node in walk(body)):
                uses = dict.fromkeys(index.loads(index.key(parameter)), name)
                return bare(index.source_of[body].code(body, uses), body)
        case ast.Call(maker, [inner], keywords) if index.imported(maker) == "functools.partial":
            return f"{as_operand(inner, index.code(inner))}({', '.join([name, *map(index.code, keywords)])})"
    return None


def block(header: str, body: list[str], unit: str) -> list[str]:
    return [header, *indented(body or ["pass"], unit)]
