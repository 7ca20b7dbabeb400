"""Moves the imports that a port gains to where isort would have them, if the file's own are in that order."""

from __future__ import annotations

import ast
import itertools
import re
import sys

from porter.rewrite.context import Rewrite

_IMPORT = re.compile(r"(?:import|from)\s+(?=[\w.])(\.*)([\w.]*)")
Key = tuple[int, bool, str]  # an import's section, whether it has `from`, and its module


def _key(rewrite: Rewrite, line: str) -> Key:
    dots, module = _IMPORT.match(line).groups()  # type: ignore[union-attr]
    root = module.partition(".")[0]
    if dots:
        section = 4
    elif root in sys.stdlib_module_names:
        section = int(root != "__future__")
    else:
        is_own = root == rewrite.program.support_package.partition(".")[0]
        section = 3 if is_own or rewrite.facts.project.find_module(root, rewrite.file.path) else 2
    return section, line.startswith("from"), module.lower()


def _is_import(line: str) -> bool:
    """Whether a line is one whole import, and nothing else."""
    return bool(_IMPORT.match(line)) and not re.search(r"[;\\]", line) and line.count("(") == line.count(")")


def _block(lines: list[str], inside: int) -> range:
    """The run of imports and blank lines around a line."""
    start = end = inside
    while start and (_is_import(lines[start - 1]) or not lines[start - 1]):
        start -= 1
    while end + 1 < len(lines) and (_is_import(lines[end + 1]) or not lines[end + 1]):
        end += 1
    filled = [number for number in range(start, end + 1) if lines[number]]
    return range(filled[0], filled[-1] + 1)


def in_order(rewrite: Rewrite, code: str, origins: dict[int, int]) -> tuple[str, dict[int, int]]:
    """Return the code and its source map."""
    added = {text for prelude in rewrite.edits.preludes.values() for text in prelude if _is_import(text)}
    lines = code.split("\n")
    first = next((number for number, line in enumerate(lines) if line in added), None)
    if first is None or rewrite.file.notebook or _is_in_a_string(rewrite, lines[first]):
        return code, origins
    block = _block(lines, first)
    keys = {number: _key(rewrite, lines[number]) for number in block if lines[number]}
    own = [number for number in keys if lines[number] not in added]
    for earlier, later in itertools.pairwise(own):
        is_apart = any(not lines[number] for number in range(earlier, later))
        if keys[earlier] > keys[later] or (keys[earlier][0] != keys[later][0] and not is_apart):
            return code, origins
    order: list[int | None] = list(range(block.start))
    for _, section in itertools.groupby(sorted(keys, key=keys.__getitem__), lambda number: keys[number][0]):
        order += [*section, None]
    order[-1:] = range(block.stop, len(lines))
    moved = {
        new: origins[old + 1] for new, old in enumerate(order, 1) if old is not None and old + 1 in origins
    }
    return "\n".join("" if old is None else lines[old] for old in order), moved


def _is_in_a_string(rewrite: Rewrite, line: str) -> bool:
    """Whether the source has this line too, and so it may not be the one that was added."""
    return line in rewrite.file.text and any(
        isinstance(node, ast.Constant) and line in str(node.value) for node in rewrite.file.nodes
    )
