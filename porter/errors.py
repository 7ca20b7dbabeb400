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


def internal_failure(error: Exception, path: Path) -> PorterError:
    """Describe a fault of porter's own, met on the file at `path`."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    where = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    cause = f"{type(error).__name__}: {str(error)[:200]}{where}"
    return PorterError(f"porter failed on this file ({cause}); please report it, and port it by hand", path)
