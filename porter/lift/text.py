"""Edits source text, and remembers which original line each piece came from.

A piece of text carries its origin in it, as a tag at its start and after each line break.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from porter.lift.errors import Crowded, Refusal
from porter.sources import syntax

_TAG = re.compile("\0(\\d+)\1")
_GONE = "\2"
WIDTH = 100


def untagged(text: str) -> str:
    return _TAG.sub("", text)


def indented(lines: Iterable[str], indent: str) -> list[str]:
    return [indent + part if untagged(part).strip() else "" for line in lines for part in line.split("\n")]


def wrapped(head: str, items: list[str], tail: str, column: int) -> str:
    """`head`, the items and `tail` on one line, or filled into several if that is too long."""
    line = head + ", ".join(items) + tail
    if "\n" not in line and column + len(untagged(line)) <= WIDTH:
        return line
    rows = [""]
    for item in items:
        if rows[-1] and column + len(untagged(rows[-1] + item)) > WIDTH - 6:
            rows.append("")
        rows[-1] += f" {item}," if rows[-1] else f"{item},"
    return "\n".join([head, *indented(rows, "    "), tail])


def children(node: ast.AST) -> list[ast.AST]:
    """Remembered on the node, as a tree is walked many times and never changed."""
    if (found := node.__dict__.get("children")) is None:
        found = node.children = syntax.operands(node)  # type: ignore[attr-defined]
    return found


def walk(node: ast.AST) -> list[ast.AST]:
    """A node and all inside it, in the order of the source."""
    if "inside" not in node.__dict__:
        found, pending = [], [node]
        while pending:
            found.append(part := pending.pop())
            pending += children(part)[::-1]
        node.inside = found  # type: ignore[attr-defined]
    return node.inside  # type: ignore[attr-defined]


def _read(tree: ast.Module) -> tuple[list[ast.AST], dict[ast.AST, ast.AST]]:
    """The nodes of a new tree in the order of the source, and the parent of each."""
    nodes: list[ast.AST] = []
    parents: dict[ast.AST, ast.AST] = {}
    pending: list[ast.AST] = [tree]
    while pending:
        nodes.append(node := pending.pop())
        for child in reversed(children(node)):
            parents[child] = node
            pending.append(child)
    return nodes, parents


def title(definition: ast.FunctionDef | ast.ClassDef) -> ast.Name:
    """A stand-in for the name in a definition's header, which has no node of its own."""
    start = definition.col_offset + len("def " if isinstance(definition, ast.FunctionDef) else "class ")
    line, end = definition.lineno, start + len(definition.name.encode())
    return ast.Name(definition.name, lineno=line, col_offset=start, end_lineno=line, end_col_offset=end)


class Source:
    def __init__(self, path: Path, text: str, origins: list[int] | None = None) -> None:
        text = text if text.endswith("\n") else text + "\n"
        self.path, self.text, self.tree = path, text, ast.parse(text)
        self.lines = text.split("\n")
        self.origins = origins or list(range(1, len(self.lines) + 1))
        self._starts = [0]
        for line in self.lines:
            self._starts.append(self._starts[-1] + len(line) + 1)
        self._edits: dict[tuple[int, int], str] = {}
        self.nodes, self.parents = _read(self.tree)
        blocks = (n for n in self.nodes if isinstance(n, (ast.FunctionDef, ast.For, ast.With)))
        self.unit = next((self.indent(n.body[0])[len(self.indent(n)) :] for n in blocks), "") or "    "

    def tag(self, node: ast.AST) -> str:
        return f"\0{self.origins[node.lineno - 1]}\1"  # type: ignore[attr-defined]

    def indent(self, node: ast.AST) -> str:
        line = self.lines[node.lineno - 1]  # type: ignore[attr-defined]
        return line[: len(line) - len(line.lstrip())]

    def span(self, node: ast.AST) -> tuple[int, int]:
        first, last = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)  # type: ignore[attr-defined]
        return self._offset(*first), self._offset(*last)

    def _offset(self, line: int, column: int) -> int:
        text = self.lines[line - 1]
        return self._starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))

    def _copy(self, start: int, end: int) -> str:
        first, *rest = self.text[start:end].split("\n")
        line = self.text.count("\n", 0, start) + 1
        return first + "".join(f"\n\0{self.origins[line + n]}\1{part}" for n, part in enumerate(rest))

    def _render(self, start: int, end: int, edits: Mapping[tuple[int, int], str]) -> str:
        parts, at = [], start
        for (first, last), new in sorted(
            edits.items(), key=lambda e: (e[0][0], e[0][0] != e[0][1], -e[0][1])
        ):
            if at <= first and last <= end:  # an edit hides those inside it
                parts += [self._copy(at, first), new]
                at = last
        return "".join([*parts, self._copy(at, end)])

    def _placed(self, node: ast.AST, text: str) -> str:
        return text.replace("\n", "\n" + self.indent(node))

    def code(self, node: ast.AST, changes: Mapping[ast.AST, str] | None = None) -> str:
        """The text of a node with the edits so far and `changes`, as if its line were not indented."""
        start, end = self.span(node)
        edits = self._edits | {self.span(n): self._placed(n, new) for n, new in (changes or {}).items()}
        if isinstance(node, ast.stmt):
            comment = self.text[end : self._starts[node.end_lineno or 0] - 1]
            end += len(comment) if comment.lstrip().startswith("#") else 0
        text = self._render(start, end, edits)
        if "\n" not in text:
            return text
        self._require_movable(node)
        return re.sub(f"\n((?:\0\\d+\1)?)[ \t]{{0,{len(self.indent(node))}}}", r"\n\1", text)

    def _require_movable(self, node: ast.AST) -> None:
        for part in walk(node):
            is_quoted = _is_long_string(part) and re.search("\"{3}|'{3}", self.text[slice(*self.span(part))])
            if is_quoted and not isinstance(self.parents[part], ast.Expr):
                raise Refusal(part, "a string of several lines in code that has to move")

    def _first_line(self, statement: ast.stmt) -> int:
        """The line at which the comments above a statement start."""
        line = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        while line > 1 and self.lines[line - 2].startswith(self.indent(statement) + "#"):
            line -= 1
        return line

    def comments(self, statement: ast.stmt) -> list[str]:
        """The lines above a statement that belong to it. A definition's decorators are among them."""
        return [line.strip() for line in self.lines[self._first_line(statement) - 1 : statement.lineno - 1]]

    def statement(self, statement: ast.stmt, changes: Mapping[ast.AST, str] | None = None) -> list[str]:
        return [*self.comments(statement), self.tag(statement) + self.code(statement, changes)]

    def replace(self, node: ast.AST, text: str) -> None:
        self._edits[self.span(node)] = self._placed(node, text)

    def drop_item(self, node: ast.AST) -> None:
        """Remove an argument or a parameter, with its comma."""
        start, end = self.span(node)
        if after := re.match(r"\s*,\s*", self.text[end:]):
            self._edits[start, end + after.end()] = ""
        else:
            start = len(self.text[:start].rstrip().removesuffix(","))
            start = max([start, *(last for _, last in self._edits if start <= last <= end)])
            self._edits[start, end] = ""

    def _whole_lines(self, statement: ast.stmt) -> tuple[int, int]:
        start, end = self.span(statement)
        first, last = self._starts[statement.lineno - 1], self._starts[statement.end_lineno or 0] - 1
        if self.text[first:start].strip() or self.text[end:last].strip()[:1] not in ("", "#"):
            raise Crowded(statement)
        return first, last

    def rewrite(self, statement: ast.stmt, lines: list[str], keep_comments: bool = True) -> None:
        """Put `lines` in the place of a statement."""
        first, last = self._whole_lines(statement)
        first = first if keep_comments else self._starts[self._first_line(statement) - 1]
        text = "\n".join(indented(lines, self.indent(statement)))
        self._edits[first, last] = self.tag(statement) + text if lines else _GONE

    def remove(self, statement: ast.stmt) -> None:
        self.rewrite(statement, [], keep_comments=False)

    def insert(self, statement: ast.stmt, lines: list[str], after: bool = False) -> None:
        text = "\n".join(indented(lines, self.indent(statement)))
        at = (
            self._starts[statement.end_lineno or 0]
            if after
            else self._starts[self._first_line(statement) - 1]
        )
        self._edits[at, at] = (
            f"{self._edits.get((at, at), '')}{self.tag(statement)}{text}\n{self._tag_at(at)}"
        )

    def _tag_at(self, offset: int) -> str:
        return f"\0{self.origins[self._starts.index(offset)]}\1"

    def unwrap(self, block: ast.With | ast.If, body: list[ast.stmt]) -> None:
        """Put one body of a block in its place. All edits inside it must have been made."""
        header = body[0].lineno - 1
        while not self.lines[header - 1].strip() or self.lines[header - 1].lstrip().startswith("#"):
            header -= 1
        start, end = self._starts[header], self._whole_lines(body[-1])[1]
        self._whole_lines(body[0])
        self._require_movable(block)
        text = f"\0{self.origins[header]}\1" + self._render(start, end, self._edits)
        extra = len(self.indent(body[0])) - len(self.indent(block))
        text = re.sub(f"(?m)^((?:\0\\d+\1)*)[ \t]{{0,{extra}}}", r"\1", text)
        first, last = self._whole_lines(block)
        self._edits = {s: new for s, new in self._edits.items() if not (start <= s[0] and s[1] <= last)}
        self._edits[first, last] = _GONE + "\n" + text

    @property
    def is_edited(self) -> bool:
        return bool(self._edits)

    def forget_edits(self) -> None:
        self._edits.clear()

    def spread(self, statement: ast.stmt) -> None:
        """Give a line of its own to each statement of the block that holds `statement`."""
        parent = self.parents[statement]
        block = next(b for _, b in ast.iter_fields(parent) if isinstance(b, list) and statement in b)
        indent, start = self.indent(block[0]), self.span(block[0])[0]
        if (head := self.text[self._starts[block[0].lineno - 1] : start]).strip():
            indent += self.unit
            self._edits[start - len(head) + len(head.rstrip()), start] = f"\n{self.tag(block[0])}{indent}"
        for first, second in zip(block, [*block[1:], None]):
            end = self.span(first)[1]
            if second and second.lineno == first.end_lineno:
                self._edits[end, self.span(second)[0]] = f"\n{self.tag(second)}{indent}"
            elif rest := re.match(r"[ \t]*;", self.text[end:]):
                self._edits[end, end + rest.end()] = ""
        if not self._edits:
            raise Refusal(statement, "a statement that cannot be given a line of its own")

    def edited(self) -> Source:
        if not self._edits:
            return self
        lines: list[str] = []
        origins: list[int] = []
        blanks = longest = 0
        for line in self._render(0, len(self.text), self._edits).split("\n"):
            tags = _TAG.findall(re.match("(?:[ \t]|\0\\d+\1)*", line)[0])  # type: ignore[index]
            plain = untagged(line)
            if plain.strip() == _GONE:
                blanks = 0  # of the gaps around what is gone, the wider one stays
                longest = 2 if lines and lines[-1].endswith(":") else longest
                continue
            if not plain.strip():
                blanks += 1
                if blanks <= longest or blanks > 2:
                    continue
                longest = blanks
            else:
                blanks = longest = 0
            lines.append(plain if plain.strip() else "")
            origins.append(int(tags[-1]) if tags else origins[-1] if origins else 1)
        while lines and not lines[-1]:
            lines.pop()
        return Source(self.path, "\n".join([*lines, ""]), [*origins[: len(lines)], self.origins[-1]])


def _is_long_string(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str) and "\n" in node.value
    return is_text and node.lineno != node.end_lineno  # type: ignore[attr-defined]
