"""LevelDB's sorted table, which holds a checkpoint's index."""

from __future__ import annotations

import os
import struct
from collections.abc import Iterable, Iterator
from typing import IO

from .damage import BadFileError, crc32c, masked

_MAGIC = struct.pack("<Q", 0xDB4775248B80FB57)
_FOOTER_SIZE = 48
_BLOCK_SIZE = 1 << 18


def varint(number: int) -> bytes:
    digits = [(number >> shift) & 0x7F for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([digit | 0x80 for digit in digits[:-1]] + digits[-1:])


def read_varints(data: bytes, place: int, count: int) -> tuple[list[int], int]:
    """Return `count` numbers and the place after them. Raises IndexError on malformed data."""
    numbers = []
    for _ in range(count):
        number = shift = 0
        while (byte := data[place]) & 0x80:
            number, shift, place = number | (byte & 0x7F) << shift, shift + 7, place + 1
            if shift > 63:
                raise IndexError("a varint is too long")
        numbers.append(number | byte << shift)
        place += 1
    return numbers, place


def _unsnap(data: bytes) -> bytes:
    """Undo Snappy, with which some releases of TensorFlow compressed the index."""
    (size,), place = read_varints(data, 0, 1)
    out = bytearray()
    while place < len(data):
        kind, length = data[place] & 3, (data[place] >> 2) + 1
        width = (max(length - 60, 0), 1, 2, 4)[kind]
        extra = int.from_bytes(data[place + 1 : place + 1 + width], "little")
        place += 1 + width
        if kind == 0:
            length = extra + 1 if width else length
            out += data[place : place + length]
            place += length
            continue
        if kind == 1:
            extra, length = extra | (length - 1) >> 3 << 8, ((length - 1) & 7) + 4
        if not 0 < extra <= len(out):
            raise IndexError("a copy starts outside the data")
        out += (out[len(out) - extra : len(out) - extra + length] * (length // extra + 1))[:length]
    if len(out) != size:
        raise IndexError("the data has the wrong length")
    return bytes(out)


def _block_items(file: IO[bytes], handle: bytes, file_size: int) -> Iterator[tuple[bytes, bytes]]:
    (offset, size), _ = read_varints(handle, 0, 2)
    if offset + size + 5 > file_size:
        raise IndexError("a block lies outside the file")
    file.seek(offset)
    data, (compression, checksum) = file.read(size), struct.unpack("<BI", file.read(5))
    if masked(crc32c(bytes([compression]), crc32c(data))) != checksum:
        raise BadFileError(file.name, f"the checksum of the block at byte {offset} does not match")
    data = _unsnap(data) if compression else data
    end = len(data) - 4 - 4 * int.from_bytes(data[-4:], "little")
    key, place = b"", 0
    while place < end:
        (shared, fresh, length), place = read_varints(data, place, 3)
        if shared > len(key) or place + fresh + length > end:
            raise IndexError("an entry lies outside its block")
        key = key[:shared] + data[place : place + fresh]
        place += fresh + length
        yield key, data[place - length : place]


def is_table(path: str) -> bool:
    if not os.path.isfile(path) or os.path.getsize(path) < _FOOTER_SIZE:
        return False
    with open(path, "rb") as file:
        file.seek(-len(_MAGIC), os.SEEK_END)
        return file.read() == _MAGIC


def read_table(path: str, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
    """The keys and values in order, from the block that holds `start`."""
    if not is_table(path):
        raise BadFileError(path, "it is truncated, or is not a checkpoint's index")
    with open(path, "rb") as file:
        size = file.seek(-_FOOTER_SIZE, os.SEEK_END)
        footer = file.read()
        try:
            for last_key, handle in _block_items(file, footer[read_varints(footer, 0, 2)[1] :], size):
                if last_key >= start:
                    yield from _block_items(file, handle, size)
        except IndexError as error:
            raise BadFileError(path, f"the index is corrupt ({error})") from None


def _write_block(file: IO[bytes], items: list[tuple[bytes, bytes]]) -> bytes:
    """Return the block's handle. No key shares a prefix, so a search may start at each."""
    data, starts = bytearray(), []
    for key, value in items:
        starts.append(len(data))
        data += b"\0" + varint(len(key)) + varint(len(value)) + key + value
    starts = starts or [0]
    data += struct.pack(f"<{len(starts) + 1}I", *starts, len(starts))
    handle = varint(file.tell()) + varint(len(data))
    data.append(0)  # not compressed
    file.write(data + struct.pack("<I", masked(crc32c(data))))
    return handle


def write_table(path: str, items: Iterable[tuple[bytes, bytes]]) -> None:
    ordered = sorted(items)
    with open(path, "wb") as file:
        index, block, size = [], [], 0
        for key, value in ordered:
            block.append((key, value))
            size += len(key) + len(value)
            if size >= _BLOCK_SIZE or key == ordered[-1][0]:
                index.append((key, _write_block(file, block)))
                block, size = [], 0
        handles = _write_block(file, []) + _write_block(file, index)
        file.write(handles.ljust(_FOOTER_SIZE - len(_MAGIC), b"\0") + _MAGIC)
