"""Hides the statements that no edit touches from libcst, whose parser and printer are slow."""

from __future__ import annotations

import ast
import re

from porter.rewrite.edits import Edits
from porter.sources import syntax
from porter.sources.files import SourceFile

_STAND_IN = "_porter_folded_"


def folded(file: SourceFile, edits: Edits) -> tuple[str, list[str]]:
    """Return the text with a name in place of each such statement, and the statements' own text."""
    if _STAND_IN in file.text:
        return file.text, []
    data = file.text.encode(errors="surrogatepass")
    starts = [0, 0, *(found.end() for found in re.finditer(b"\n", data))]
    # A statement that is drawn into a replacement may be indented anew.
    replacements = [*edits.statements.values(), *edits.before.values()]
    moved = {node for statements in replacements for new in statements for node in _statements_in(new)}
    # libcst takes the width of new indentation from the first block.
    moved.update([statement for statement in file.tree.body if hasattr(statement, "body")][:1])
    parts: list[bytes] = []
    hidden: list[str] = []
    done, pending = 0, list(reversed(file.tree.body))
    while pending:
        node = pending.pop()
        if node in edits.statements or node in edits.absorbed:
            continue
        if node in edits.touched or node in moved:
            pending += reversed(_inner_statements(node))
            continue
        decorators = getattr(node, "decorator_list", None)
        line = starts[decorators[0].lineno if decorators else node.lineno]
        start, end = line + node.col_offset, starts[node.end_lineno or 0] + (node.end_col_offset or 0)
        opening = b"@" if decorators else b""
        if data[line:start].strip() or data.startswith(b"elif", start) or not data.startswith(opening, start):
            continue
        if data[end : end + 80].lstrip(b" \t").startswith(b";"):
            continue  # the renderer splits a line of several statements, and needs each of them
        parts += (data[done:start], f"{_STAND_IN}{len(hidden)}".encode())
        hidden.append(data[start:end].decode(errors="surrogatepass"))
        done = end
    return b"".join((*parts, data[done:])).decode(errors="surrogatepass"), hidden


def unfolded(code: str, hidden: list[str]) -> str:
    return re.sub(rf"{_STAND_IN}(\d+)", lambda found: hidden[int(found[1])], code) if hidden else code


def _inner_statements(node: ast.AST) -> list[ast.stmt]:
    found: list[ast.stmt] = []
    for child in syntax.children(node):
        if isinstance(child, ast.stmt):
            found.append(child)
        elif isinstance(child, (ast.ExceptHandler, ast.match_case)):
            found += child.body
    return found


def _statements_in(node: ast.stmt) -> list[ast.stmt]:
    found = [node]
    for statement in found:  # grows
        found += _inner_statements(statement)
    return found
