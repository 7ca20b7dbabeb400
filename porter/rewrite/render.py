"""Applies a file's edits with libcst, and maps each line of the port to its line in the source."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import Any

import libcst as cst

from porter.analysis.scopes import parameters
from porter.errors import PorterError
from porter.rewrite.code import is_source
from porter.rewrite.edits import Edits
from porter.rewrite.folding import folded, unfolded
from porter.rewrite.render_expressions import ExpressionRenderer
from porter.rewrite.slots import Binds, Path, get, put
from porter.sources.files import SourceFile


def render(file: SourceFile, edits: Edits) -> tuple[str, dict[int, int]]:
    text, hidden = folded(file, edits)
    try:
        module = cst.parse_module(text)
    except cst.ParserSyntaxError as error:
        message = "libcst cannot parse this, though Python can; simplify the line and convert again"
        line = unfolded("\n".join(text.split("\n")[: error.editor_line]), hidden).count("\n") + 1
        raise PorterError(message, file.path, line, error.editor_column) from None
    renderer = _Renderer(file, edits)
    body, leftover = renderer.block(file.tree.body, module.body)
    code = unfolded(module.with_changes(body=body, footer=[*leftover, *module.footer]).code, hidden)
    lines: dict[int, int] = {}
    for made, origin in zip(_statements(ast.parse(code).body), renderer.origins):
        if origin is not None:
            last, source_last = _last_own_line(made), _last_own_line(origin)
            for step in range(last - made.lineno + 1):
                lost = edits.lost_lines.get(origin, 0) if step else 0
                lines[made.lineno + step] = min(origin.lineno + step + lost, source_last)
    return code, lines


def _blocks(node: Any) -> Iterator[list[ast.stmt]]:
    yield getattr(node, "body", [])
    yield from (part.body for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())))
    yield from (getattr(node, "orelse", []), getattr(node, "finalbody", []))


def _statements(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield statement
        for block in _blocks(statement):
            yield from _statements(block)


def _last_own_line(node: Any) -> int:
    return max(node.lineno, node.body[0].lineno - 1) if getattr(node, "body", None) else node.end_lineno


def _small_statements(lines: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Yield each statement with the line that holds it."""
    for line in lines:
        small = line.body if isinstance(line, cst.SimpleStatementLine) else [line]
        yield from ((statement, line) for statement in small)


def _comment(text: str) -> cst.EmptyLine:
    return cst.EmptyLine(comment=cst.Comment(text))


def _comments(node: Any) -> list[str]:
    found, pending = [], [node]
    while pending:
        node = pending.pop()
        if isinstance(node, cst.Comment):
            found.append(node.value)
        elif not isinstance(node, cst.IndentedBlock):
            pending += reversed(node.children)
    return found


def _kept_suite(node: ast.stmt, line: Any, replacement: list[ast.stmt]) -> Any:
    """The block of a compound statement that stands in for the whole statement, if one does."""
    if isinstance(node, (ast.With, ast.Try, ast.If)) and replacement == node.body:
        return line.body
    if isinstance(node, ast.If) and replacement and replacement == node.orelse:
        return line.orelse.body
    if isinstance(node, ast.Try) and node.handlers and replacement == node.handlers[0].body:
        return line.handlers[0].body
    return None


class _Renderer:
    def __init__(self, file: SourceFile, edits: Edits) -> None:
        self.edits, self.expressions = edits, ExpressionRenderer(edits)
        self.source_lines = file.text.split("\n")
        self.origins: list[ast.stmt | None] = []  # one for each statement of the port, in order
        self.lines: dict[ast.AST, Any] = {}  # each source statement as a line of its own

    def block(self, body: Sequence[ast.stmt], lines: Sequence[Any]) -> tuple[list[Any], list[cst.EmptyLine]]:
        """Render a block. Also return the comments of removed statements that no later one took."""
        groups: list[tuple[Any, list[ast.stmt]]] = []
        for statement, (_, line) in zip(body, _small_statements(lines)):
            if not groups or groups[-1][0] is not line:
                groups.append((line, []))
            groups[-1][1].append(statement)
        for line, statements in groups:
            if any(statement in self.edits.touched for statement in statements):
                self._split(line, statements)
        made: list[Any] = []
        leftover: list[cst.EmptyLine] = []
        for line, statements in groups:
            if statements[0] not in self.lines:
                self.origins += _statements(statements)
                leftover = _extend(made, leftover, [line], [])
                continue
            for statement in (s for s in statements if s not in self.edits.absorbed):
                prelude = self._prelude(statement)
                own, following = self._statement(statement)
                if prelude and (isinstance(statement, (ast.Import, ast.ImportFrom)) or not own):
                    # New imports take the old one's place, under its comments.
                    above = own[0].leading_lines if own else following
                    prelude[0] = prelude[0].with_changes(leading_lines=above)
                    own, following = [line.with_changes(leading_lines=()) for line in own[:1]] + own[1:], []
                elif prelude and not own[0].leading_lines:
                    own[0] = own[0].with_changes(leading_lines=[cst.EmptyLine()])
                leftover = _extend(made, leftover, prelude + own, following)
        return made, leftover

    def _prelude(self, node: ast.stmt) -> list[Any]:
        made = []
        for text in self.edits.preludes.get(node, ()):
            self.origins += [None for _ in _statements(ast.parse(text).body)]
            line = cst.parse_statement(text.lstrip())
            made.append(line.with_changes(leading_lines=[cst.EmptyLine()]) if text.startswith("\n") else line)
        return made

    def _split(self, line: Any, statements: list[ast.stmt]) -> None:
        """Give each of `a; b` a line of its own, so that either can be replaced."""
        for place, statement in enumerate(statements):
            own = line
            if len(statements) > 1:
                own = cst.SimpleStatementLine(
                    [line.body[place].with_changes(semicolon=cst.MaybeSentinel.DEFAULT)],
                    line.leading_lines if place == 0 else (),
                    line.trailing_whitespace if statement is statements[-1] else cst.TrailingWhitespace(),
                )
            self.lines[statement] = own
            self.expressions.pair(statement, own.body[0] if isinstance(own, cst.SimpleStatementLine) else own)

    def _statement(self, node: ast.stmt) -> tuple[list[Any], list[cst.EmptyLine]]:
        """Return the lines that stand for a source statement, and the comments that follow them."""
        line = self.lines[node]
        made = [new for extra in self.edits.before.get(node, ()) for new in self._new(extra, None)]
        inserted = len(made)
        following: list[cst.EmptyLine] = []
        replacement = self.edits.statements.get(node, [node])
        if (suite := _kept_suite(node, line, replacement)) is not None:
            inner, following = self._suite(replacement, suite, unwrap=True)
            made += inner
        else:
            made += [new for part in replacement for new in self._new(part, node)]
        trailing = getattr(line, "trailing_whitespace", None)
        leading = [*line.leading_lines, *map(_comment, self.edits.comments.get(node, ()))]
        if trailing and len(made) > inserted and node not in _statements(replacement):
            made[-1] = _with_trailing(made[-1], trailing)
        leading += map(_comment, self._lost_comments(node, line, made))
        if not made:
            return [], leading
        return [made[0].with_changes(leading_lines=[*leading, *made[0].leading_lines]), *made[1:]], following

    def _lost_comments(self, node: ast.stmt, line: Any, made: list[Any]) -> list[str]:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        if not any("#" in text for text in self.source_lines[first - 1 : _last_own_line(node)]):
            return []
        old = _comments(line.with_changes(leading_lines=()))
        if isinstance(getattr(line, "body", None), cst.IndentedBlock):
            old += _comments(line.body.header)
        text = cst.Module(made).code if old else ""
        return [comment for comment in old if comment not in text]

    def _new(self, node: ast.stmt, origin: ast.stmt | None) -> list[Any]:
        """Render one statement of a replacement."""
        if node is origin:
            return [self._edited(node).with_changes(leading_lines=())]
        if is_source(node):  # a later statement, drawn into this one's block
            return self._statement(node)[0]
        self.origins.append(origin)
        render = self.expressions.part
        match node:
            case ast.Expr():
                small: Any = cst.Expr(render(node.value, Binds.ANY))
            case ast.Assign():
                targets = [cst.AssignTarget(render(target, Binds.ANY)) for target in node.targets]
                small = cst.Assign(targets, render(node.value, Binds.ANY))
            case ast.With() | ast.If():
                body = cst.IndentedBlock([line for inner in node.body for line in self._new(inner, origin)])
                if isinstance(node, ast.If):
                    return [cst.If(render(node.test, Binds.TEST), body)]
                return [
                    cst.With(
                        [cst.WithItem(render(item.context_expr, Binds.TEST)) for item in node.items], body
                    )
                ]
            case ast.Return(ast.expr() as value):
                small = cst.Return(render(value, Binds.ANY))
            case ast.For() | ast.ClassDef() | ast.FunctionDef():
                return [self._new_compound(node, origin)]
            case _:
                return [cst.parse_statement(ast.unparse(node))]
        return [cst.SimpleStatementLine([small])]

    def _new_compound(self, node: ast.For | ast.ClassDef | ast.FunctionDef, origin: ast.stmt | None) -> Any:
        render = self.expressions.part
        lines = [line for inner in node.body for line in self._new(inner, origin)]
        if isinstance(node, ast.For):
            target, items = render(node.target, Binds.ANY), render(node.iter, Binds.ANY)
            return cst.For(target, items, cst.IndentedBlock(lines))
        if isinstance(node, ast.FunctionDef):
            parameters = cst.Parameters([cst.Param(cst.Name(a.arg)) for a in node.args.args])
            return cst.FunctionDef(cst.Name(node.name), parameters, cst.IndentedBlock(lines))
        blank = [cst.EmptyLine(indent=False)]
        lines[1:] = [line.with_changes(leading_lines=blank) for line in lines[1:]]
        bases = [cst.Arg(render(base, Binds.TEST)) for base in node.bases]
        return cst.ClassDef(cst.Name(node.name), cst.IndentedBlock(lines, footer=blank), bases)

    def _edited(self, node: ast.stmt) -> Any:
        """Render a statement that stays, with the edits inside it."""
        self.origins.append(node)
        line, made = self.lines[node], self.expressions.children(node)
        if isinstance(node, (ast.Import, ast.ImportFrom)) and not self.edits.dropped.isdisjoint(node.names):
            names = [twin for alias, twin in zip(node.names, made.names) if alias not in self.edits.dropped]
            made = made.with_changes(names=[*names[:-1], names[-1].with_changes(comma=made.names[-1].comma)])
        if isinstance(line, cst.SimpleStatementLine):
            return line.with_changes(body=[made])
        if node in self.edits.names:
            made = made.with_changes(name=cst.Name(self.edits.names[node]))
        if isinstance(node, ast.FunctionDef):
            made = _without_parameters(
                made, {a.arg for a in parameters(node.args) if a in self.edits.dropped}
            )
        if decorators := getattr(node, "decorator_list", None):
            made = made.with_changes(
                decorators=[t for d, t in zip(decorators, made.decorators) if d not in self.edits.dropped]
            )
        for part, path in _suites(node, made):
            if isinstance(part, ast.ExceptHandler):
                self.expressions.pair(part, get(made, path))
                made = put(made, path, self.expressions.children(part))
            elif isinstance(part, ast.If):  # an elif: nothing can stand before it, except comments
                self._split(get(made, path), [part])
                notes = [*get(made, path).leading_lines, *map(_comment, self.edits.comments.get(part, ()))]
                made = put(made, path, self._edited(part).with_changes(leading_lines=notes))
            else:
                made = put(made, path, self._suite(part, get(made, path))[0][0])
        return made

    def _suite(
        self, body: list[ast.stmt], suite: Any, unwrap: bool = False
    ) -> tuple[list[Any], list[cst.EmptyLine]]:
        """Render an indented block, or with `unwrap` just the lines in it."""
        inline = isinstance(suite, cst.SimpleStatementSuite)
        lines = [cst.SimpleStatementLine(suite.body, (), suite.trailing_whitespace)] if inline else suite.body
        made, leftover = self.block(body, lines)
        leftover += [] if inline else suite.footer
        if unwrap:
            return made, leftover
        if not made:
            self.origins.append(None)
            made, leftover = [cst.SimpleStatementLine([cst.Pass()], leftover)], []
        if not inline:
            return [suite.with_changes(body=made, footer=leftover)], []
        if len(made) == len(body) and all(
            isinstance(n, cst.SimpleStatementLine) and not n.leading_lines for n in made
        ):
            return [suite.with_changes(body=[small for line in made for small in line.body])], []
        return [cst.IndentedBlock(made, footer=leftover)], []


def _without_parameters(function: cst.FunctionDef, names: set[str]) -> cst.FunctionDef:
    """Only ordinary parameters and **kwargs can go."""
    if not names:
        return function
    given = function.params
    kept = [parameter for parameter in given.params if parameter.name.value not in names]
    rest = given.star_kwarg if given.star_kwarg and given.star_kwarg.name.value not in names else None
    if not (rest or given.kwonly_params or isinstance(given.star_arg, cst.Param)):
        last = given.star_kwarg or given.params[-1]
        kept[-1] = kept[-1].with_changes(comma=last.comma, whitespace_after_param=last.whitespace_after_param)
    return function.with_changes(params=given.with_changes(params=kept, star_kwarg=rest))


def _suites(node: Any, twin: Any) -> Iterator[tuple[Any, Path]]:
    """Yield the parts of a compound statement in order, with their places."""
    if hasattr(node, "body"):
        yield node.body, ("body",)
    for place, handler in enumerate(getattr(node, "handlers", ())):
        yield from ((handler, ("handlers", place)), (handler.body, ("handlers", place, "body")))
    yield from (
        (case.body, ("cases", place, "body")) for place, case in enumerate(getattr(node, "cases", ()))
    )
    if isinstance(getattr(twin, "orelse", None), cst.If):
        yield node.orelse[0], ("orelse",)
    elif getattr(node, "orelse", None):
        yield node.orelse, ("orelse", "body")
    if getattr(node, "finalbody", None):
        yield node.finalbody, ("finalbody", "body")


def _with_trailing(line: Any, trailing: cst.TrailingWhitespace) -> Any:
    if isinstance(line, cst.SimpleStatementLine):
        return line.with_changes(trailing_whitespace=trailing)
    return put(line, ("body", "body", 0), _with_trailing(line.body.body[0], trailing))


def _extend(made: list[Any], waiting: list[Any], lines: list[Any], following: list[Any]) -> list[Any]:
    """Append `lines`, which take the comments left `waiting` by removed statements. Return what waits now."""
    own = lines[0].leading_lines if lines else following
    if own and own[0].comment is None:  # the blank lines of both would pile up
        while waiting and waiting[-1].comment is None:
            waiting = waiting[:-1]
    if not lines:
        return [*waiting, *following]
    made += [lines[0].with_changes(leading_lines=[*waiting, *own]) if waiting else lines[0], *lines[1:]]
    return following
