"""One source file: its text, its syntax tree, and how to write a port of it back."""

from __future__ import annotations

import ast
import functools
import io
import tokenize
import warnings
from dataclasses import dataclass
from pathlib import Path

from porter.errors import PorterError


@dataclass(eq=False)
class SourceFile:
    path: Path
    text: str
    tree: ast.Module
    encoding: str = "utf-8"

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    def encode(self, code: str) -> bytes:
        """Store `code` the way this file was stored."""
        return code.encode(self.encoding)


def parse_source(text: str, path: Path, encoding: str = "utf-8") -> SourceFile:
    try:
        with warnings.catch_warnings(action="ignore"):
            return SourceFile(path, text, ast.parse(text), encoding)
    except SyntaxError as error:
        message = f"cannot parse: {error.msg}; mend the syntax and convert again"
        raise PorterError(message, path, error.lineno or 1, error.offset or 0) from None
    except ValueError as error:
        raise PorterError(f"cannot parse: {error}; is this a Python file?", path, 1) from None


def read_source(path: Path) -> SourceFile:
    data = path.read_bytes()
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        text = data.decode(encoding)
    except (SyntaxError, UnicodeDecodeError) as error:
        message = (
            f"cannot decode the text ({error}); save it as UTF-8, or name its encoding in a coding comment"
        )
        raise PorterError(message, path, 1) from None
    return parse_source(text, path, encoding)
