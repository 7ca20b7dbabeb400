"""Lays a source file and its port out side by side."""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Number, String

_STYLES = ((Comment, "c"), (String, "s"), (Keyword, "k"), (Number, "n"))
Tokens = list[tuple[str, str]]  # (style, text)


class Cell(NamedTuple):
    number: int
    tokens: Tokens

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.tokens)


class Row(NamedTuple):
    source: Cell | None
    port: Cell | None

    @property
    def changed(self) -> bool:
        return (self.source.text if self.source else "") != (self.port.text if self.port else "")


def _cells(text: str) -> list[Cell]:
    lines: list[Tokens] = [[]]
    for kind, token in PythonLexer(stripnl=False).get_tokens(re.sub(r"\r\n?", "\n", text)):
        style = next((name for family, name in _STYLES if kind in family), "")
        for place, piece in enumerate(token.split("\n")):
            if place:
                lines.append([])
            if piece:
                lines[-1].append((style, piece))
    return [Cell(number, tokens) for number, tokens in enumerate(lines[:-1], 1)]


def side_by_side(text: str, port_text: str, pairs: Iterable[tuple[int, int]]) -> list[Row]:
    """Put paired lines on one row, and between them the lines that read alike."""
    ours, theirs = _cells(text), _cells(port_text)
    starts = [(0, 0)]
    for line, port_line in sorted(pairs):
        if starts[-1][0] < line - 1 and starts[-1][1] < port_line - 1:
            starts.append((line - 1, port_line - 1))
    rows: list[Row] = []
    for (a, b), (next_a, next_b) in itertools.pairwise([*starts, (len(ours), len(theirs))]):
        first = 1 if a and a < len(ours) and b < len(theirs) else 0
        rows += [Row(ours[a], theirs[b])] if first else []
        left, right = ours[a + first : next_a], theirs[b + first : next_b]
        texts = [[cell.text.strip() for cell in cells] for cells in (left, right)]
        for _, i, next_i, j, next_j in difflib.SequenceMatcher(None, texts[0], texts[1]).get_opcodes():
            rows += itertools.starmap(Row, itertools.zip_longest(left[i:next_i], right[j:next_j]))
    return rows
