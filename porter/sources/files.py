"""One source file: its text, its syntax tree, and how to write a port of it back."""

from __future__ import annotations

import ast
import difflib
import functools
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from porter.errors import PorterError
from porter.sources import python2, syntax
from porter.sources.storage import decode, with_line_ends_of, with_newlines

if TYPE_CHECKING:
    from porter.sources.notebooks import Notebook

SUFFIXES = (".py", ".ipynb")
MAX_CODE_BYTES = 4 * 2**20
MAX_NOTEBOOK_BYTES = 128 * 2**20
MAX_DEPTH = 1000  # of the syntax tree; each term of a sum adds a level


@dataclass(eq=False)
class SourceFile:
    path: Path
    text: str  # Python 3 with plain newlines, whatever is stored
    tree: ast.Module
    nodes: list[ast.AST]  # as `ast.walk` gives them
    stored: str  # the text as the user saved it; for a notebook, that of its code cells
    encoding: str = "utf-8"
    notebook: Notebook | None = None
    python2: bool = False

    @functools.cached_property
    def imports(self) -> list[ast.AST]:
        return [node for node in self.nodes if type(node) in (ast.Import, ast.ImportFrom)]

    @functools.cached_property
    def classic_division(self) -> bool:
        """Whether `/` rounds integers down."""
        return self.python2 and not python2.imports_true_division(self.text)

    def locate(self, line: int) -> tuple[int, int]:
        """Return where the user sees a line of `text`: the cell, which is 0 in a script, and the line."""
        line = self._stored_lines.get(line, line)
        if not self.notebook:
            return 0, line
        from porter.sources.notebooks import place_in

        return place_in(self.stored, line)

    @functools.cached_property
    def _stored_lines(self) -> dict[int, int]:
        """Making Python 3 of a file may add lines."""
        old, new = with_newlines(self.stored).split("\n"), self.text.split("\n")
        if len(old) == len(new):
            return {}
        return {
            line + 1: min(start + line - first, max(start, end - 1)) + 1
            for _, start, end, first, last in difflib.SequenceMatcher(None, old, new).get_opcodes()
            for line in range(first, last)
        }

    def shown(self, code: str) -> str:
        """Return `text`, or a rewrite of it, as a reader should see it."""
        if not self.notebook:
            return with_line_ends_of(self.stored, code)
        from porter.sources.magics import unmasked

        return re.sub(r'(?m)^"porter: cell (\d+)"$', r"# %% cell \1", unmasked(code, self.notebook.magics))

    def encode(self, code: str, requirements: Sequence[str] = ()) -> bytes:
        """Store `code` the way this file was stored. A notebook installs `requirements` for TensorFlow."""
        if not self.notebook:
            return self.shown(code).encode(self.encoding, "backslashreplace")
        if code == self.stored and not self.notebook.asks_for_tensorflow:
            return self.path.read_bytes()
        return self.notebook.encode(code, list(requirements))

    def runnable_tree(self) -> ast.Module:
        """A new tree that does what the file did, with the lines of `text`. Magics do nothing in it."""
        tree = _parse(self.text, self.path)
        futures = [s for s in tree.body if isinstance(s, ast.ImportFrom) and s.module == "__future__"]
        if self.notebook:  # where any cell may start with one
            tree.body = [statement for statement in tree.body if statement not in futures]
        return python2.with_classic_division(tree) if self.classic_division else tree

    def as_python2(self) -> SourceFile:
        """Read the file again as Python 2, if it can be that."""
        if self.python2 or python2.has_python3_syntax(self.nodes):
            return self
        try:
            text = python2.upgraded(self.text) or self.text
            tree = _parse(text, self.path)
        except SyntaxError:
            return self
        return replace(self, text=text, tree=tree, nodes=_nodes_of(tree, self.path), python2=True)


def _too_deep(path: Path, line: int = 1) -> PorterError:
    message = f"nested too deeply (porter takes {MAX_DEPTH} levels, and Python 200 brackets)"
    return PorterError(f"{message}; split the expression into statements", path, line)


def _parse(text: str, path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (RecursionError, MemoryError):
        raise _too_deep(path) from None
    except SyntaxError as error:
        if error.msg.startswith("too many"):
            raise _too_deep(path, error.lineno or 1) from None
        raise
    except ValueError as error:
        raise PorterError(f"cannot parse: {error}; is this a Python file?", path, 1) from None


def _nodes_of(tree: ast.Module, path: Path) -> list[ast.AST]:
    nodes: list[ast.AST] = []
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        nodes += level
        if not (level := [child for node in level if node._fields for child in syntax.children(node)]):
            return nodes
    raise _too_deep(path, max(getattr(node, "lineno", 1) for node in level))


def parse_source(stored: str, path: Path, encoding: str = "utf-8") -> SourceFile:
    if len(stored) > MAX_CODE_BYTES:
        raise _too_large(path, MAX_CODE_BYTES)
    text = with_newlines(stored)
    try:
        tree = _parse(text, path)
    except SyntaxError as error:
        return _parse_python2(stored, path, encoding, error)
    file = SourceFile(path, text, tree, _nodes_of(tree, path), stored, encoding)
    return file.as_python2() if python2.has_python2_names(text, file.nodes) else file


def _parse_python2(stored: str, path: Path, encoding: str, error: SyntaxError) -> SourceFile:
    """Parse what Python 3 refused with `error`."""
    try:
        if "\0" not in stored and (text := python2.upgraded(with_newlines(stored))):
            tree = _parse(text, path)
            nodes = _nodes_of(tree, path)
            is_old = not python2.has_python3_syntax(nodes)
            return SourceFile(path, text, tree, nodes, stored, encoding, python2=is_old)
    except SyntaxError:
        pass
    except RecursionError:
        raise _too_deep(path) from None
    message = f"cannot parse: {error.msg}; mend the syntax and convert again"
    raise PorterError(message, path, error.lineno or 1, error.offset or 0)


def _too_large(path: Path, limit: int) -> PorterError:
    cure = "split it, move its data to a file of its own, or leave it out with --exclude"
    return PorterError(f"larger than the {limit // 2**20} MB that porter takes; {cure}", path, 1)


def read_source(path: Path) -> SourceFile:
    """Read a script or a notebook."""
    limit = MAX_NOTEBOOK_BYTES if path.suffix == ".ipynb" else MAX_CODE_BYTES
    try:
        with path.open("rb") as stream:
            data = stream.read(min(limit, path.stat().st_size or limit) + 1)
    except OSError as error:
        raise PorterError(f"cannot read it ({error.strerror}); check its permissions", path) from None
    if len(data) > limit:
        raise _too_large(path, limit)
    if path.suffix != ".ipynb":
        text, encoding = decode(data, path)
        return parse_source(text, path, encoding)
    from porter.sources.notebooks import read_notebook

    try:
        notebook = read_notebook(data, path)
    except (RecursionError, MemoryError):
        raise _too_deep(path) from None
    file = parse_source(notebook.text, path)
    file.notebook = notebook
    if notebook.ran_on:  # which says more than a stray cell does
        file.python2 = notebook.ran_on == "2" and not python2.has_python3_syntax(file.nodes)
    return file
