"""The error that porter raises for input it cannot use."""

from __future__ import annotations

from pathlib import Path


class PorterError(Exception):
    """Bad usage or input. The text names the file, the cause and the cure."""

    def __init__(self, message: str, path: Path | str | None = None, line: int = 0, column: int = 0) -> None:
        super().__init__(message, path, line, column)
        self.message, self.path, self.line, self.column = message, path, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part)
        return f"{place}: {self.message}" if place else self.message
