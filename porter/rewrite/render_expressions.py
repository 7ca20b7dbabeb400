"""Turns edited expressions into libcst nodes. The source's own nodes keep their text."""

from __future__ import annotations

import ast
from typing import Any

import libcst as cst

from porter.rewrite.edits import Edits
from porter.rewrite.slots import (
    Binds,
    fitted,
    get,
    operand_binds,
    operator_binds,
    parenthesised,
    put,
    slots,
    written_arguments,
)

_OPERATORS = {
    **{"Sub": "Subtract", "Mult": "Multiply", "Div": "Divide", "FloorDiv": "FloorDivide", "Mod": "Modulo"},
    **{"Pow": "Power", "MatMult": "MatrixMultiply", "LShift": "LeftShift", "RShift": "RightShift"},
    **{"USub": "Minus", "UAdd": "Plus", "Invert": "BitInvert", "Eq": "Equal", "NotEq": "NotEqual"},
    **{"Lt": "LessThan", "LtE": "LessThanEqual", "Gt": "GreaterThan", "GtE": "GreaterThanEqual"},
}
_TIGHT = cst.SimpleWhitespace("")
_INDENTED = cst.ParenthesizedWhitespace(indent=True, last_line=cst.SimpleWhitespace("    "))
_EQUALS = cst.AssignEqual(_TIGHT, _TIGHT)


def _operator(node: ast.AST) -> Any:
    name = type(node).__name__
    return getattr(cst, _OPERATORS.get(name, name))()


def _breaks(space: Any) -> bool:
    return isinstance(space, cst.ParenthesizedWhitespace)


class ExpressionRenderer:
    def __init__(self, edits: Edits) -> None:
        self.edits = edits
        self.twins: dict[ast.AST, Any] = {}
        self._expanding: set[ast.AST] = set()
        self._quote = '"'

    def pair(self, node: ast.AST, twin: Any) -> None:
        """Note the libcst twin of `node` and of every expression on its own lines."""
        pending = [(node, twin)]
        while pending:
            node, twin = pending.pop()
            self.twins[node] = twin
            pending += [(child, get(twin, path)) for child, path, _ in slots(node, twin) if child]

    def children(self, node: ast.AST) -> Any:
        """Render a source node with the edits inside it."""
        twin = result = self.twins[node]
        quote = self._quote
        if isinstance(node, ast.JoinedStr):  # before Python 3.12, a field cannot reuse its string's quotes
            last = twin
            while isinstance(last, cst.ConcatenatedString):
                last = last.left if isinstance(last.left, cst.FormattedString) else last.right
            self._quote = "'" if getattr(last, "end", '"')[0] == '"' else '"'
        for child, path, needed in slots(node, twin):
            if child and (rendered := self.render(child)) is not self.twins[child]:
                if path[-1] == "target" and isinstance(rendered, cst.Tuple):
                    rendered = rendered.with_changes(lpar=(), rpar=())
                result = put(result, path, fitted(rendered, needed))
        self._quote = quote
        return result

    def render(self, node: ast.AST) -> Any:
        if node in self.edits.expressions and node not in self._expanding:
            self._expanding.add(node)
            twin = self.twins.get(node)
            made = self.part(self.edits.expressions[node], Binds.ANY)
            self._expanding.remove(node)
            return (
                made.with_changes(lpar=twin.lpar, rpar=twin.rpar)
                if twin and twin.lpar and not made.lpar
                else made
            )
        return self.children(node) if node in self.twins else self._build(node)

    def part(self, node: Any, needed: Binds, bracketed: bool = False) -> Any:
        """Render a child of a new node. Line breaks that brackets used to allow need brackets again."""
        made = self.render(node)
        if node in self.twins and not made.lpar and not bracketed and _breaks_outside_brackets(node):
            return parenthesised(made)
        if bracketed and node in self._expanding and len(made.lpar) == 1 and _needless_parentheses(made):
            made = made.with_changes(lpar=(), rpar=())
        return fitted(made, needed)

    def _build(self, node: ast.AST) -> Any:
        match node:
            case ast.Name():
                return cst.Name(node.id)
            case ast.Constant(str(text)):
                body = repr(text)[1:-1]
                return cst.SimpleString(
                    repr(text) if self._quote in body else self._quote + body + self._quote
                )
            case ast.Constant():
                return cst.parse_expression(ast.unparse(node))
            case ast.Attribute():
                return cst.Attribute(self.part(node.value, Binds.ATOM), cst.Name(node.attr))
            case ast.Call():
                return self._call(node)
            case ast.BinOp():
                left, right = operand_binds(node.op)
                return cst.BinaryOperation(
                    self.part(node.left, left), _operator(node.op), self.part(node.right, right)
                )
            case ast.UnaryOp():
                return cst.UnaryOperation(
                    _operator(node.op), self.part(node.operand, operator_binds(node.op))
                )
            case ast.BoolOp():
                made, *rest = (self.part(value, Binds(operator_binds(node.op) + 1)) for value in node.values)
                for value in rest:
                    made = cst.BooleanOperation(made, _operator(node.op), value)
                return made
            case ast.Compare():
                sides = [self.part(side, Binds.BIT_OR) for side in (node.left, *node.comparators)]
                return cst.Comparison(
                    sides[0], [cst.ComparisonTarget(_operator(o), s) for o, s in zip(node.ops, sides[1:])]
                )
            case ast.IfExp():
                return cst.IfExp(*(self.part(part, Binds.OR) for part in (node.test, node.body, node.orelse)))
            case ast.List() if node in self.edits.rows:
                opening, commas, closing = self._in_rows(node)
                elements = [self._element(e).with_changes(comma=c) for e, c in zip(node.elts, commas)]
                return cst.List(elements, cst.LeftSquareBracket(opening), cst.RightSquareBracket(closing))
            case ast.List() | ast.Tuple():
                return (cst.List if isinstance(node, ast.List) else cst.Tuple)(
                    [self._element(element) for element in node.elts]
                )
            case ast.Subscript():
                parts = (
                    node.slice.elts if isinstance(node.slice, ast.Tuple) and node.slice.elts else [node.slice]
                )
                return cst.Subscript(self.part(node.value, Binds.ATOM), [self._index(part) for part in parts])
            case ast.Lambda():
                required = [None] * (len(node.args.args) - len(node.args.defaults))
                names = [
                    cst.Param(cst.Name(a.arg), equal=_EQUALS, default=self.render(d))
                    if d
                    else cst.Param(cst.Name(a.arg))
                    for a, d in zip(node.args.args, [*required, *node.args.defaults])
                ]
                return cst.Lambda(cst.Parameters(names), self.part(node.body, Binds.TEST))
        return cst.parse_expression(ast.unparse(node))

    def _element(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Starred):
            return cst.StarredElement(self.part(node.value, Binds.BIT_OR, True))
        return cst.Element(self.part(node, Binds.TEST, True))

    def _index(self, node: ast.expr) -> cst.SubscriptElement:
        if isinstance(node, ast.Starred):
            return cst.SubscriptElement(cst.Index(self.part(node.value, Binds.BIT_OR, True), star="*"))
        if isinstance(node, ast.Slice):
            lower, upper, step = (
                self.part(part, Binds.TEST, True) if part else None
                for part in (node.lower, node.upper, node.step)
            )
            return cst.SubscriptElement(cst.Slice(lower, upper, step))
        return cst.SubscriptElement(cst.Index(self.part(node, Binds.TEST, True)))

    def _call(self, node: ast.Call) -> cst.Call:
        given: list[tuple[ast.expr, str, str | None]] = [
            (a.value, "*", None) if isinstance(a, ast.Starred) else (a, "", None) for a in node.args
        ]
        given += [(k.value, "" if k.arg else "**", k.arg) for k in node.keywords]
        args = []
        for value, star, keyword in given:
            alone = len(given) == 1 and not star and not keyword and isinstance(value, ast.GeneratorExp)
            made = self.part(value, Binds.ANY if alone else Binds.TEST, True)
            named = {"keyword": cst.Name(keyword), "equal": _EQUALS} if keyword else {}
            args.append(cst.Arg(made, star=star, **named))  # type: ignore[arg-type]
        made = cst.Call(self.part(node.func, Binds.ATOM), args)
        if node in self.edits.rows:
            opening, commas, closing = self._in_rows(node)
            args = [arg.with_changes(comma=comma) for arg, comma in zip(args, commas)]
            args[-1] = args[-1].with_changes(whitespace_after_arg=closing)
            return made.with_changes(args=args, whitespace_before_args=opening)
        if node in self.edits.spread:
            return _spread(made)
        original = self.edits.layouts.get(node)
        if original in self.twins and original.lineno != original.end_lineno and args:
            return self._laid_out(made, [value for value, _, _ in given], original)
        return made

    def _in_rows(self, node: ast.AST) -> tuple[Any, list[Any], Any]:
        """The space after the opening bracket, each item's comma, and the space before the closing one."""
        original, lengths = self.edits.rows[node]
        opening: Any
        closing: Any
        if original is None:
            opening, closing = _INDENTED, cst.ParenthesizedWhitespace(indent=True)
            ends = [*[cst.Comma(whitespace_after=opening)] * (len(lengths) - 1), cst.Comma()]
        else:
            twin = self.twins[original]
            left, right = (
                (twin.lbracket, twin.rbracket)
                if isinstance(twin, cst.List)
                else (twin.lpar[-1], twin.rpar[0])
            )
            opening, closing = left.whitespace_after, right.whitespace_before
            ends = [element.comma for element in twin.elements]
        between = cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))
        return (
            opening,
            [c for n, end in zip(lengths, ends) if n for c in (*[between] * (n - 1), end)],
            closing,
        )

    def _laid_out(self, made: cst.Call, values: list[ast.expr], original: ast.Call) -> cst.Call:
        """Break the lines of a new call where those of the original were broken."""
        twin: cst.Call = self.twins[original]
        if not twin.args:
            return made
        after = [
            a.comma.whitespace_after if isinstance(a.comma, cst.Comma) else a.whitespace_after_arg
            for a in twin.args
        ]
        written = [
            a.value if isinstance(a, (ast.keyword, ast.Starred)) else a for a in written_arguments(original)
        ]
        before = dict(zip(written, (twin.whitespace_before_args, *after)))
        spaces: list[Any] = [
            next((before.pop(n) for n in ast.walk(value) if n in before), None) for value in values
        ]
        args = list(made.args)
        for place, space in enumerate(spaces[1:]):
            if _breaks(space):
                args[place] = args[place].with_changes(comma=cst.Comma(whitespace_after=space))
        if _breaks(after[-1]):
            args[-1] = args[-1].with_changes(
                comma=twin.args[-1].comma, whitespace_after_arg=twin.args[-1].whitespace_after_arg
            )
        opening = twin.whitespace_before_args
        return made.with_changes(args=args, whitespace_before_args=opening if _breaks(opening) else _TIGHT)


def _spread(made: cst.Call) -> cst.Call:
    inner = _INDENTED
    spaces = [*[inner] * (len(made.args) - 1), cst.ParenthesizedWhitespace(indent=True)]
    args = [arg.with_changes(comma=cst.Comma(whitespace_after=s)) for arg, s in zip(made.args, spaces)]
    return made.with_changes(args=args, whitespace_before_args=inner)


def _needless_parentheses(node: Any) -> bool:
    plain = not _breaks(node.lpar[0].whitespace_after) and not _breaks(node.rpar[0].whitespace_before)
    return plain and not isinstance(node, (cst.Tuple, cst.GeneratorExp, cst.Yield, cst.NamedExpr))


def _breaks_outside_brackets(node: Any) -> bool:
    if node.lineno == node.end_lineno:
        return False
    if isinstance(node, ast.Call):
        return _breaks_outside_brackets(node.func)
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        broken = isinstance(node, ast.Attribute) and node.value.end_lineno != node.end_lineno
        return broken or _breaks_outside_brackets(node.value)
    return not isinstance(node, (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp))
