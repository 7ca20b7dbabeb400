"""Readers, which take file names from a queue and give one record in each run."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..records import tf_record_iterator
from .nodes import Node, part_of
from .queues import FIFOQueue
from .state import LOCAL, current_backend
from .statics import declared


class WholeFileReader:
    def __init__(self, name: str | None = None) -> None:
        self._backend = current_backend()

    def _records(self, path: str) -> Iterator[tuple[str, bytes]]:
        yield path, Path(path).read_bytes()

    def _next(self, queue: FIFOQueue) -> list[Any]:
        resources = LOCAL.session.resources
        while (found := next(resources.get(self, iter(())), None)) is None:
            resources[self] = self._records(os.fsdecode(self._backend.to_numpy(queue._get(None, False)[0])))
        return [self._backend.tensor(part, "string") for part in found]

    def read(self, queue: FIFOQueue, name: str | None = None) -> tuple[Node, Node]:
        node, text = Node(self._backend, self._next, (queue,), kind="read"), self._backend.as_dtype("string")
        return part_of(node, 0, declared((), text)), part_of(node, 1, declared((), text))


class TextLineReader(WholeFileReader):
    def __init__(self, skip_header_lines: int | None = None, name: str | None = None) -> None:
        super().__init__()
        self._skipped = skip_header_lines or 0

    def _records(self, path: str) -> Iterator[tuple[str, bytes]]:
        with open(path, "rb") as file:
            for number, line in itertools.islice(enumerate(file, 1), self._skipped, None):
                yield f"{path}:{number}", line.rstrip(b"\r\n")


class FixedLengthRecordReader(WholeFileReader):
    def __init__(
        self,
        record_bytes: int,
        header_bytes: int | None = None,
        footer_bytes: int | None = None,
        hop_bytes: int | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._layout = record_bytes, header_bytes or 0, footer_bytes or 0, hop_bytes or record_bytes

    def _records(self, path: str) -> Iterator[tuple[str, bytes]]:
        (size, header, footer, hop), data = self._layout, Path(path).read_bytes()
        for number, start in enumerate(range(header, len(data) - footer - size + 1, hop)):
            yield f"{path}:{number}", data[start : start + size]


class TFRecordReader(WholeFileReader):
    def __init__(self, name: str | None = None, options: Any = None) -> None:
        super().__init__()
        self._options = options

    def _records(self, path: str) -> Iterator[tuple[str, bytes]]:
        offset = 0
        for record in tf_record_iterator(path, self._options):
            yield f"{path}:{offset}", record
            offset += len(record) + 16  # its length and two checksums
