"""Small edits that leave the graph as it is, and bring the source nearer to one thing per statement.

Each ends the attempt with `Restart`.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NoReturn

from porter.lift import names
from porter.lift.effects import has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.index import COMPREHENSIONS, Index, Key, defaults, is_load, line_of, paired, parameters
from porter.lift.text import indented


def constant(node: ast.AST | None, default: object = ...) -> object:
    """The value of an expression of literals, or `default`."""
    kinds = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.Tuple, ast.IfExp)
    if not isinstance(node, ast.expr):
        return default
    for part in ast.walk(node):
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
    return index.identifier(targets[0]).strip("_")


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
    if not is_unconditional(index, node):
        raise Refusal(node, f"{shown(node)} inside a comprehension, a lambda or a condition")
    source, statement = index.source_of[node], index.statement(node)
    for earlier in (part for part in ast.walk(statement) if isinstance(part, ast.Call)):
        if source.span(earlier)[1] <= source.span(node)[0] and has_effect(index, earlier):
            hoist(index, earlier, "values")
    name = index.fresh(wish, index.function(node))
    made = f"{source.tag(node)}{name} = {_bare(source.code(node), node)}"
    source.rewrite(statement, [made, source.tag(statement) + source.code(statement, {node: name})])
    raise Restart


def _bare(text: str, node: ast.AST) -> str:
    """Brackets around the statement may have held an expression's lines together."""
    is_closed = isinstance(node, (ast.List, ast.Dict, ast.ListComp)) or (
        isinstance(node, ast.Call) and is_simple(node.func)
    )
    return f"({text})" if "\n" in text and not is_closed else text


def split(index: Index, statement: ast.Assign) -> None:
    """Make one statement of each part of `a, b = x, y`, and of `a, b = [f() for _ in range(2)]`."""
    source, target, value = index.source_of[statement], statement.targets[0], statement.value
    if len(statement.targets) > 1:
        first = source.code(statement.targets[-1])
        if is_simple(statement.targets[-1]):
            others = [f"{source.code(other)} = {first}" for other in statement.targets[:-1]]
            source.rewrite(statement, [f"{first} = {_bare(source.code(value), value)}", *others])
            raise Restart
        raise Refusal(statement, "a chain of assignments")
    pairs = paired(target, value)
    match target, value:
        case ast.Tuple(parts), ast.ListComp(
            item, [ast.comprehension(ast.Name(count), ast.Call(ast.Name("range")), [])]
        ):
            if count not in map(index.identifier, ast.walk(item)):
                pairs = [(part, item) for part in parts]
    assigned = {ast.unparse(part) for part, _ in pairs}
    reads = {ast.unparse(node) for _, made in pairs for node in ast.walk(made) if is_load(node)}
    if (
        len(pairs) > 1
        and not assigned & reads
        and not any(isinstance(part, ast.Starred) for part, _ in pairs)
    ):
        source.rewrite(statement, [f"{source.code(t)} = {_bare(source.code(v), v)}" for t, v in pairs])
        raise Restart


def fold(index: Index, statement: ast.If) -> None:
    """Keep only the branch that a literal test takes, as one may after inlining."""
    verdict = _verdict(index, statement.test)
    if verdict is None:
        return
    source, body = index.source_of[statement], statement.body if verdict else statement.orelse
    if body and source.lines[body[0].lineno - 1].lstrip().startswith("elif"):
        source.rewrite(statement, [source.code(body[0]).removeprefix("el")])
    elif body:
        source.rewrite(statement, [line for inner in body for line in source.statement(inner)])
    else:
        remove(index, statement)
    raise Restart


def fold_choices(index: Index, statement: ast.stmt) -> None:
    for node in ast.walk(statement):
        match node:
            case ast.IfExp(test, first, second) if (verdict := _verdict(index, test)) is not None:
                chosen = first if verdict else second
            case ast.BoolOp(ast.Or(), [first, second]) if (verdict := _verdict(index, first)) is not None:
                chosen = first if verdict else second
            case _:
                continue
        text = index.code(chosen)
        replace(
            index, node, text if isinstance(index.parents[node], ast.Assign) else as_operand(chosen, text)
        )


def _verdict(index: Index, test: ast.expr) -> bool | None:
    def is_function(node: ast.AST) -> bool:
        return is_simple(node) and (names.is_op(index, node) or index.key(node) in index.definitions)

    match test:
        case ast.Compare(
            left, [ast.Is() | ast.Eq() | ast.IsNot() | ast.NotEq() as test_of], [ast.Constant(None)]
        ):
            if is_function(left):
                return isinstance(test_of, (ast.IsNot, ast.NotEq))
    value = True if is_function(test) else constant(test)
    return None if value is ... else bool(value)


def remove(index: Index, statement: ast.stmt) -> None:
    block = next(
        b for _, b in ast.iter_fields(index.parents[statement]) if isinstance(b, list) and statement in b
    )
    if len(block) == 1:
        index.source_of[statement].rewrite(statement, ["pass"])
    else:
        index.source_of[statement].remove(statement)


def rename(index: Index, key: Key, text: str, start: ast.stmt | None = None) -> NoReturn:
    """Rename a local everywhere, or from the statement that binds it anew."""
    for use in index.uses[key]:
        if start and isinstance(use, ast.Attribute) or index.function(use) is not key[0] and start:
            raise Refusal(start, f"`{key[1]}`, which names two things")
        is_later = not start or (
            not is_load(use) if index.is_inside(use, start) else line_of(use) > start.lineno
        )
        if is_later:
            index.source_of[use].replace(use, text)
    raise Restart


def promote(index: Index, use: ast.AST, key: Key) -> NoReturn:
    """Make a method's local reachable from other methods, as an attribute."""
    method, name = key
    assert isinstance(method, ast.FunctionDef)
    owner, source = index.class_of(method), index.source_of[method]
    if owner is None or not index.has_self(method) or key in index.definitions:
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


def _tails(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    last = body[-1]
    if isinstance(last, ast.With):
        yield from _tails(last.body)
    elif isinstance(last, ast.If) and last.orelse:
        yield from (*_tails(last.body), *_tails(last.orelse))
    else:
        yield last


def inline(index: Index, call: ast.Call) -> NoReturn:
    """Put the body of a helper in the place of a call."""
    function, statement = index.callee(call), index.statement(call)
    given = index.bind(call, function) if function else None
    inner = [node for part in function.body for node in ast.walk(part)] if function else []
    hard = (ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal, ast.FunctionDef, ast.ClassDef, ast.Import)
    if (
        function is None
        or given is None
        or function.name == "__init__"
        or any(isinstance(n, hard) for n in inner)
    ):
        raise Refusal(
            call, f"{shown(call.func)}, which builds a part of the graph in a way that cannot be followed"
        )
    is_odd = (
        function.decorator_list and index.has_self(function) or function.args.vararg or function.args.kwarg
    )
    if (
        is_odd
        or index.is_inside(call, function)
        or len(function.decorator_list) > index.has_self(function) + 1
    ):
        raise Refusal(call, f"{shown(call.func)}, which is decorated, recursive or takes `*args`")
    if any(index.identifier(decorator) != "staticmethod" for decorator in function.decorator_list):
        raise Refusal(call, f"{shown(call.func)}, which is decorated")
    is_whole = isinstance(statement, (ast.Assign, ast.Expr)) and statement.value is call
    if not is_whole or len(getattr(statement, "targets", ())) > 1:
        hoist(index, call, f"{function.name.strip('_')}_out")
    returns, tails = [n for n in inner if isinstance(n, ast.Return)], list(_tails(function.body))
    if (returns or isinstance(statement, ast.Assign)) and set(returns) != set(tails):
        raise Refusal(function, f"an early `return` in `{function.name}`, which builds a part of the graph")
    source, home = index.source_of[call], index.source_of[function]
    lines, spelled = _bound_parameters(index, call, function, defaults(function) | given)
    changes: dict[ast.AST, str] = {}
    for node in inner:
        if isinstance(node, ast.Name) and (key := index.key(node)):
            if key[0] is function:
                if node.id not in spelled:
                    spelled[node.id] = index.fresh(node.id, index.function(call))
                changes[node] = spelled[node.id]
            elif not index.is_inside(key[0], function):
                _require_visible(index, node, call)
    hidden = {n.id for n in inner if isinstance(n, ast.Name) and n not in changes and index.is_local(n)}
    if hidden & set(re.findall(r"\w+", " ".join(spelled.values()))):
        raise Refusal(function, f"a name in `{function.name}` that would hide another")
    for node in returns:
        result = home.code(node.value, changes) if node.value else "None"
        if isinstance(statement, ast.Assign):
            changes[node] = f"{source.code(statement.targets[0])} = {_bare(result, node.value or node)}"
        else:
            changes[node] = "pass" if node.value is None or is_simple(node.value) else result
    body = function.body[1:] if ast.get_docstring(function) else function.body
    source.rewrite(statement, lines + [line for part in body for line in home.statement(part, changes)])
    _remove_if_unused(index, function, call)
    raise Restart


def _bound_parameters(
    index: Index, call: ast.Call, function: ast.FunctionDef, given: dict[str, ast.expr]
) -> tuple[list[str], dict[str, str]]:
    lines, spelled = [], {}
    if index.has_self(function):
        spelled[parameters(function)[0].arg] = index.code(names.receiver(call))
    for name, value in sorted(given.items(), key=lambda item: (item[1].lineno, item[1].col_offset)):
        if not index.is_inside(value, call):
            if any(isinstance(part, ast.Call) and not index.api(part) for part in ast.walk(value)):
                raise Refusal(value, "a default value that is computed")
            for part in ast.walk(value):
                if isinstance(part, ast.Name):
                    _require_visible(index, part, call)
        text, literal = index.code(value), constant(value)
        is_attribute_set = isinstance(value, ast.Attribute) and any(
            index.is_inside(store, function) for store in index.stores(index.key(value) or (value, ""))
        )
        if (
            len(index.stores((function, name))) == 1
            and (literal is not ... or is_simple(value))
            and not is_attribute_set
        ):
            is_atom = is_simple(value) or isinstance(value, ast.Constant)
            spelled[name] = text if is_atom else repr(literal) if isinstance(literal, str) else f"({text})"
        else:
            spelled[name] = index.fresh(name, index.function(call))
            lines.append(f"{spelled[name]} = {_bare(text, value)}")
    return lines, spelled


def _require_visible(index: Index, name: ast.Name, call: ast.Call) -> None:
    there = index.lookup(index.function(call), name.id)
    if there != index.key(name):
        twin = next(iter(index.uses.get(there, ())), None)  # type: ignore[arg-type]
        if twin is None or not index.imported(name) or index.imported(twin) != index.imported(name):
            raise Refusal(name, f"`{name.id}`, which means something else where its function is called")


def _remove_if_unused(index: Index, function: ast.FunctionDef, call: ast.Call) -> None:
    if index.calls[function] != [call] or not index.is_only_called(function):
        return
    remove(index, function)
    for statement in index.all(ast.ImportFrom):
        for alias in statement.names:
            if index.lookup(index.scope(statement), alias.asname or alias.name) == (
                index.scope(function),
                function.name,
            ):
                if len(statement.names) == 1:
                    remove(index, statement)
                else:
                    index.source_of[alias].drop_item(alias)


def block(header: str, body: list[str], unit: str) -> list[str]:
    return [header, *indented(body or ["pass"], unit)]
