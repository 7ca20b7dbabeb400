"""Files that cannot be trusted: the error that they raise, and the checksum that finds them."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from .errors import DataLossError


class BadFileError(DataLossError, ValueError):
    """A file is truncated, corrupt, or not of the kind that its name says."""

    def __init__(self, path: Any, cause: str, cure: str = "copy the file again from its source") -> None:
        super().__init__(None, None, f"{path}: {cause}; {cure}")
        self.path, self.cause, self.cure = path, cause, cure


@functools.cache
def _crc_function() -> Callable[[int, Any], int]:
    try:
        import google_crc32c
    except ImportError:
        return _slow_crc
    return lambda crc, data: google_crc32c.extend(crc, bytes(data))


@functools.cache
def _crc_table() -> list[int]:
    table = list(range(256))
    for _ in range(8):
        table = [(value >> 1) ^ (0x82F63B78 * (value & 1)) for value in table]
    return table


def _slow_crc(crc: int, data: Any) -> int:
    """About 10 MB a second, so that small files need no extra package."""
    table, crc = _crc_table(), crc ^ 0xFFFFFFFF
    for byte in data:
        crc = table[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return crc ^ 0xFFFFFFFF


def crc32c(data: Any, crc: int = 0) -> int:
    """Extend `crc` by a bytes-like object."""
    return _crc_function()(crc, data)


def masked(crc: int) -> int:
    """The form in which TensorFlow stores a checksum."""
    return (((crc >> 15) | (crc << 17)) + 0xA282EAD8) & 0xFFFFFFFF


def missing_package(package: str, purpose: str) -> ImportError:
    return ImportError(f"{purpose} needs the package {package}: pip install {package}")
