"""Where each child of an `ast` node sits in the libcst node for the same code.

Rules work on the `ast`, which is quick and small; libcst keeps the comments and the spacing.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, TypeAlias

import libcst as cst

Path: TypeAlias = tuple[str | int, ...]


class Binds(IntEnum):
    """How tightly an expression holds together."""

    ANY, TEST, CONDITIONAL, OR, AND, NOT, COMPARE, BIT_OR, XOR, BIT_AND = range(10)
    SHIFT, SUM, PRODUCT, SIGN, POWER, AWAIT, ATOM = range(10, 17)


Slot: TypeAlias = tuple[ast.AST | None, Path, Binds]

_OPERATORS = {
    **dict.fromkeys(("Add", "Sub", "Subtract"), Binds.SUM),
    **dict.fromkeys(("Mult", "Multiply", "Div", "Divide", "FloorDiv", "FloorDivide"), Binds.PRODUCT),
    **dict.fromkeys(("Mod", "Modulo", "MatMult", "MatrixMultiply"), Binds.PRODUCT),
    **dict.fromkeys(("LShift", "LeftShift", "RShift", "RightShift"), Binds.SHIFT),
    **{"Pow": Binds.POWER, "Power": Binds.POWER, "BitOr": Binds.BIT_OR, "BitXor": Binds.XOR},
    **{"BitAnd": Binds.BIT_AND, "Or": Binds.OR, "And": Binds.AND, "Not": Binds.NOT},
}
_EXPRESSIONS: dict[Any, Binds] = {
    **{
        cst.Comparison: Binds.COMPARE,
        cst.IfExp: Binds.CONDITIONAL,
        cst.Lambda: Binds.TEST,
        cst.Await: Binds.AWAIT,
    },
    **dict.fromkeys((cst.Tuple, cst.GeneratorExp, cst.Yield, cst.NamedExpr), Binds.ANY),
    cst.Integer: Binds.AWAIT,  # `1.clone()` would not parse
}


def operator_binds(operator: object) -> Binds:
    return _OPERATORS.get(type(operator).__name__, Binds.SIGN)


def operand_binds(operator: ast.operator) -> tuple[Binds, Binds]:
    """What the left and the right operand need."""
    own = operator_binds(operator)
    return (Binds.AWAIT, Binds.SIGN) if own is Binds.POWER else (own, Binds(own + 1))


def fitted(node: Any, needed: Binds) -> Any:
    """Put `node` in parentheses if it would otherwise fall apart."""
    if not getattr(node, "lpar", True):
        operator = getattr(node, "operator", None)
        own = operator_binds(operator) if operator else _EXPRESSIONS.get(type(node), Binds.ATOM)
        return parenthesised(node) if own < needed else node
    return node


def parenthesised(node: Any) -> Any:
    return node.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])


def get(node: Any, path: Path) -> Any:
    for step in path:
        node = node[step] if isinstance(step, int) else getattr(node, step)
    return node


def put(node: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    step, inner = path[0], put(get(node, path[:1]), path[1:], value)
    if isinstance(step, int):
        return (*node[:step], inner, *node[step + 1 :])
    return node.with_changes(**{step: inner})


def written_arguments(node: ast.Call | ast.ClassDef) -> list[ast.expr | ast.keyword]:
    first = node.args if isinstance(node, ast.Call) else node.bases
    return sorted((*first, *node.keywords), key=lambda argument: (argument.lineno, argument.col_offset))


def _unstarred(node: ast.AST) -> ast.AST:
    return node.value if isinstance(node, (ast.Starred, ast.keyword)) else node


def slots(node: ast.AST, twin: Any) -> Iterator[Slot]:
    """Yield each child expression of an expression, or of a statement's own line, with its place."""
    test, atom, anything = Binds.TEST, Binds.ATOM, Binds.ANY
    match node:
        case ast.Call():
            yield node.func, ("func",), atom
            alone = (
                anything if len(twin.args) == 1 and isinstance(twin.args[0].value, cst.GeneratorExp) else test
            )
            yield from (
                (_unstarred(a), ("args", i, "value"), alone) for i, a in enumerate(written_arguments(node))
            )
        case ast.Attribute():
            yield node.value, ("value",), atom
        case ast.BinOp():
            yield from zip((node.left, node.right), (("left",), ("right",)), operand_binds(node.op))
        case ast.Subscript():
            yield node.value, ("value",), atom
            several = len(twin.slice) > 1 or isinstance(twin.slice[0].comma, cst.Comma)
            several |= getattr(twin.slice[0].slice, "star", None) is not None
            for i, part in enumerate(node.slice.elts if several else [node.slice]):  # type: ignore[attr-defined]
                if isinstance(part, ast.Slice):
                    yield from ((getattr(part, f), ("slice", i, "slice", f), test) for f in part._fields)
                else:
                    yield _unstarred(part), ("slice", i, "slice", "value"), test
        case ast.List() | ast.Tuple() | ast.Set():
            for i, part in enumerate(node.elts):
                yield (
                    _unstarred(part),
                    ("elements", i, "value"),
                    Binds.BIT_OR if part is not _unstarred(part) else test,
                )
        case ast.UnaryOp():
            yield node.operand, ("expression",), operator_binds(node.op)
        case ast.BoolOp():
            last = len(node.values) - 1
            for i, part in enumerate(node.values):
                yield part, ("left",) * (last - i) + ("right",) * bool(i), Binds(operator_binds(node.op) + 1)
        case ast.Compare():
            yield node.left, ("left",), Binds.BIT_OR
            yield from (
                (c, ("comparisons", i, "comparator"), Binds.BIT_OR) for i, c in enumerate(node.comparators)
            )
        case ast.IfExp():
            yield from ((node.body, ("body",), Binds.OR), (node.test, ("test",), Binds.OR))
            yield node.orelse, ("orelse",), test
        case ast.Dict():
            for i, (key, value) in enumerate(zip(node.keys, node.values)):
                yield from ((key, ("elements", i, "key"), test), (value, ("elements", i, "value"), test))
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
            yield from ((getattr(node, f), (f,), test) for f in node._fields[:-1])
            for depth, generator in enumerate(node.generators):
                loop: Path = ("for_in", *["inner_for_in"] * depth)
                if isinstance(generator.target, ast.Name):
                    yield generator.target, (*loop, "target"), Binds.ANY
                yield generator.iter, (*loop, "iter"), Binds.OR
                yield from ((c, (*loop, "ifs", i, "test"), Binds.OR) for i, c in enumerate(generator.ifs))
        case ast.JoinedStr():
            yield from _formatted(node, twin, ())
        case ast.Lambda():
            yield from _parameters(node.args)
            yield node.body, ("body",), test
        case ast.Await():
            yield node.value, ("expression",), atom
        case ast.YieldFrom():
            yield node.value, ("value", "item"), test
        case ast.Yield() | ast.NamedExpr() | ast.Expr() | ast.Return():
            yield node.value, ("value",), anything
        case ast.stmt() | ast.ExceptHandler():
            yield from _statement_slots(node, twin)


def _statement_slots(node: ast.AST, twin: Any) -> Iterator[Slot]:
    test, anything = Binds.TEST, Binds.ANY
    for i, decorator in enumerate(getattr(node, "decorator_list", ())):
        yield decorator, ("decorators", i, "decorator"), test
    match node:
        case ast.Assign():
            yield from ((t, ("targets", i, "target"), anything) for i, t in enumerate(node.targets))
            yield node.value, ("value",), anything
        case ast.AugAssign() | ast.AnnAssign():
            yield from ((node.target, ("target",), anything), (node.value, ("value",), anything))
            yield getattr(node, "annotation", None), ("annotation", "annotation"), test
        case ast.If() | ast.While() | ast.Assert():
            yield from ((node.test, ("test",), test), (getattr(node, "msg", None), ("msg",), test))
        case ast.For() | ast.AsyncFor():
            if isinstance(node.target, ast.Name):
                yield node.target, ("target",), anything
            yield node.iter, ("iter",), anything
        case ast.With() | ast.AsyncWith():
            yield from ((item.context_expr, ("items", i, "item"), test) for i, item in enumerate(node.items))
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            yield from _parameters(node.args)
            yield node.returns, ("returns", "annotation"), test
        case ast.ClassDef():
            yield from ((_unstarred(b), ("bases", i, "value"), test) for i, b in enumerate(node.bases))
            yield from ((k.value, ("keywords", i, "value"), test) for i, k in enumerate(node.keywords))
        case ast.Raise():
            yield from ((node.exc, ("exc",), test), (node.cause, ("cause", "item"), test))
        case ast.ExceptHandler():
            yield node.type, ("type",), test
        case ast.Match():
            yield node.subject, ("subject",), anything
            yield from ((case.guard, ("cases", i, "guard"), test) for i, case in enumerate(node.cases))
        case ast.Delete() if len(node.targets) == 1:
            yield node.targets[0], ("target",), anything


def _parameters(node: ast.arguments) -> Iterator[Slot]:
    groups = (("posonly_params", node.posonlyargs), ("params", node.args), ("kwonly_params", node.kwonlyargs))
    places: list[tuple[ast.arg, Path]] = [
        (a, ("params", f, i)) for f, group in groups for i, a in enumerate(group)
    ]
    required = len(node.posonlyargs) + len(node.args) - len(node.defaults)
    for (_, path), default in zip(places[required:], (*node.defaults, *node.kw_defaults)):
        yield default, (*path, "default"), Binds.TEST
    places += [(a, ("params", f)) for f, a in (("star_arg", node.vararg), ("star_kwarg", node.kwarg)) if a]
    yield from ((a.annotation, (*path, "annotation", "annotation"), Binds.TEST) for a, path in places)


def _formatted(node: ast.JoinedStr, twin: Any, start: Path) -> Iterator[Slot]:
    fields = (part for part in node.values if isinstance(part, ast.FormattedValue))
    for field, path in zip(fields, _fields(twin, start)):
        yield field.value, (*path, "expression"), Binds.CONDITIONAL
        if isinstance(field.format_spec, ast.JoinedStr):
            spec = get(twin, (*path[len(start) :], "format_spec"))
            yield from _formatted(field.format_spec, spec, (*path, "format_spec"))


def _fields(twin: Any, path: Path) -> Iterator[Path]:
    if isinstance(twin, cst.ConcatenatedString):
        yield from _fields(twin.left, (*path, "left"))
        yield from _fields(twin.right, (*path, "right"))
    elif isinstance(twin, cst.FormattedString):
        yield from _fields(twin.parts, (*path, "parts"))
    elif isinstance(twin, (list, tuple)):
        yield from (
            (*path, i) for i, part in enumerate(twin) if isinstance(part, cst.FormattedStringExpression)
        )
