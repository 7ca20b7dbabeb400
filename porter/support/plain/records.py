"""TFRecord files: a length, its checksum, the data and its checksum, over and over."""

from __future__ import annotations

import contextlib
import gzip
import io
import struct
import weakref
import zlib
from collections.abc import Iterator
from typing import IO, Any, Self

from .damage import BadFileError, crc32c, masked
from .files import as_bytes, file_errors, local_path

_CHUNK = 1 << 24


class TFRecordCompressionType:
    NONE = 0
    ZLIB = 1
    GZIP = 2


class TFRecordOptions:
    """Only the type and the level are used: the rest tune zlib without changing the records."""

    def __init__(
        self,
        compression_type: Any = None,
        flush_mode: Any = None,
        input_buffer_size: Any = None,
        output_buffer_size: Any = None,
        window_bits: Any = None,
        compression_level: int | None = None,
        compression_method: Any = None,
        mem_level: Any = None,
        compression_strategy: Any = None,
    ) -> None:
        self.compression_type = compression_type
        self.compression_level = compression_level


def _compression(options: Any) -> str:
    kind = getattr(options, "compression_type", options)
    name = (
        ("", "ZLIB", "GZIP")[kind]
        if isinstance(kind, int)
        else as_bytes("" if kind is None else kind).decode()
    )
    if name not in ("", "ZLIB", "GZIP"):
        raise ValueError(f'the compression type must be "", "ZLIB" or "GZIP", not {name!r}')
    return name


class _Inflater(io.RawIOBase):
    """A zlib stream as a file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._stream = file, zlib.decompressobj()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._stream.eof:
            packed = self._stream.unconsumed_tail or self._file.read(1 << 16)
            if data := self._stream.decompress(packed, len(buffer)):
                buffer[: len(data)] = data
                return len(data)
            if not packed:
                raise EOFError("the stream ends early")
        return 0


@contextlib.contextmanager
def open_compressed(path: Any, options: Any) -> Iterator[Any]:
    path, kind = local_path(path), _compression(options)
    with file_errors(), open(path, "rb") as file:
        try:
            if kind == "GZIP":
                yield gzip.GzipFile(fileobj=file)
            else:
                yield io.BufferedReader(_Inflater(file)) if kind else file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise BadFileError(
                path, f"it is not whole {kind} data ({error})", "check compression_type"
            ) from None


def _read_up_to(file: IO[bytes], size: int) -> bytes:
    """Read in steps, so that a false length takes no more memory than the file holds."""
    chunks = []
    while size and (chunk := file.read(min(size, _CHUNK))):
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def _checksum(data: bytes) -> bytes:
    return struct.pack("<I", masked(crc32c(data)))


def tf_record_iterator(path: Any, options: Any = None) -> Iterator[bytes]:
    cure = "check compression_type, or copy the file again from its source"
    with open_compressed(path, options) as file:
        number = 0
        while header := file.read(12):
            if header[8:] != _checksum(header[:8]):
                raise BadFileError(local_path(path), f"the length of record {number} is corrupt", cure)
            data = _read_up_to(file, int.from_bytes(header[:8], "little"))
            if file.read(4) != _checksum(data):
                raise BadFileError(local_path(path), f"record {number} is truncated or corrupt")
            yield data
            number += 1


def framed(record: bytes) -> bytes:
    length = struct.pack("<Q", len(record))
    return length + _checksum(length) + record + _checksum(record)


def _finish(file: IO[bytes], deflater: Any) -> None:
    with file:
        if deflater is not None:
            file.write(deflater.flush())


class TFRecordWriter:
    def __init__(self, path: Any, options: Any = None) -> None:
        kind, level = _compression(options), getattr(options, "compression_level", None)
        self._deflater: Any = None
        if kind:
            self._deflater = zlib.compressobj(
                -1 if level is None else level, wbits=31 if kind == "GZIP" else 15
            )
        with file_errors():
            self._file = open(local_path(path), "wb")  # noqa: SIM115
        self._finish = weakref.finalize(self, _finish, self._file, self._deflater)

    def write(self, record: Any) -> None:
        data = framed(as_bytes(record))
        self._file.write(data if self._deflater is None else self._deflater.compress(data))

    def flush(self) -> None:
        if self._deflater is not None:
            self._file.write(self._deflater.flush(zlib.Z_SYNC_FLUSH))
        self._file.flush()

    def close(self) -> None:
        self._finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()
