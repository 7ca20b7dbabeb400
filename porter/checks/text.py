"""Reads and edits the text of a source file by the positions of its nodes."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from porter.checks.findings import Edit
from porter.sources.files import SourceFile


class Text:
    def __init__(self, file: SourceFile) -> None:
        self.text = file.text
        self.lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", file.text)
        self._starts = [0, *accumulate(map(len, self.lines))]
        self._newline = "\r\n" if "\r\n" in file.text else "\n"

    def _offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

    def span(self, node: Any) -> tuple[int, int]:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def of(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def replace(self, node: ast.AST, text: str) -> tuple[Edit, ...]:
        return (Edit(*self.span(node), text),)

    def append(self, node: ast.AST, text: str) -> tuple[Edit, ...]:
        end = self.span(node)[1]
        return (Edit(end, end, text),)

    def _indent(self, statement: Any) -> str | None:
        """None if the statement shares a line with another."""
        start, end = self.span(statement)
        before = self.text[self._starts[statement.lineno - 1] : start]
        after = self.text[end : self._starts[statement.end_lineno]].strip()
        return None if before.strip() or (after and not after.startswith("#")) else before

    def insert_before(self, statement: Any, code: str) -> tuple[Edit, ...]:
        indent, start = self._indent(statement), self._starts[statement.lineno - 1]
        return () if indent is None else (Edit(start, start, indent + code + self._newline),)

    def insert_after(self, statement: Any, code: str) -> tuple[Edit, ...]:
        last = statement.end_lineno
        indent, end = (
            self._indent(statement),
            self._starts[last - 1] + len(self.lines[last - 1].rstrip("\r\n")),
        )
        return () if indent is None else (Edit(end, end, self._newline + indent + code),)

    def enclose(self, statement: Any, header: str) -> tuple[Edit, ...]:
        indent = self._indent(statement)
        if indent is None or re.search("'''|\"\"\"", self.of(statement)):
            return ()
        deeper = "\t" if "\t" in indent else "    "
        lines = self.lines[statement.lineno - 1 : statement.end_lineno]
        text = indent + header + self._newline + "".join(deeper + line for line in lines)
        return (Edit(self._starts[statement.lineno - 1], self._starts[statement.end_lineno], text),)


def apply(text: str, edits: Iterable[Edit]) -> str:
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end), reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text
