"""TensorFlow's checkpoint format: a sorted index, and shards of raw tensors."""

from __future__ import annotations

import contextlib
import glob
import math
import os
import struct
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, Self

import numpy as np

from .damage import BadFileError, crc32c, masked
from .errors import NotFoundError
from .files import as_bytes, atomic_path, local_path
from .messages import message, parse_message, shape_message, tensor_values
from .sorted_tables import is_table, read_table, read_varints, varint, write_table
from .stored_dtypes import (
    DTYPE_NAMES,
    dtype_number,
    from_storage,
    name_of_array_dtype,
    storage_dtype,
    to_bfloat16_bits,
)

_CHUNK = 1 << 23


def _old_files(prefix: str) -> list[str]:
    """The files of a checkpoint from before TensorFlow 0.12, which have no separate index."""
    return [path for path in sorted(glob.glob(prefix)) or [prefix] if is_table(path)]


def is_checkpoint(prefix: Any) -> bool:
    prefix = local_path(prefix)
    return os.path.isfile(prefix + ".index") or (not prefix.endswith(".index") and bool(_old_files(prefix)))


def _slice_key(name: str, extents: Any) -> bytes:
    """Where one part of a partitioned variable is filed."""
    key = b"\0" + name.encode() + b"\0\1" + (bytes([1, len(extents)]) if extents else b"\0")
    for extent in extents:
        for number in (extent.start, extent.length if extent.HasField("length") else -1):
            width = max(number, ~number).bit_length() // 7 + 1
            key += ((number % (1 << 8 * width)) ^ ((1 << width) - 1) << 7 * width).to_bytes(width, "big")
    return key


def _lengths_checksum(lengths: list[int]) -> int:
    return crc32c(b"".join(struct.pack("<I" if size < 1 << 32 else "<Q", size) for size in lengths))


def _close_all(files: list[IO[bytes]]) -> None:
    for file in files:
        file.close()


class BundleReader:
    """Reads one tensor at a time. The shards stay open, so they may be deleted meanwhile."""

    def __init__(self, prefix: Any) -> None:
        self.prefix: str = local_path(prefix)
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.dtypes: dict[str, str] = {}
        self._entries: dict[bytes, Any] = {}
        self._parts: dict[
            str, list[tuple[Any, str]]
        ] = {}  # the slices of a tensor, and each one's index file
        self._shards: list[IO[bytes]] = []
        self.close = weakref.finalize(self, _close_all, self._shards)
        if not is_checkpoint(self.prefix):
            cure = "give the prefix that its .index and .data files share, such as model.ckpt-100"
            raise NotFoundError(None, None, f"{self.prefix}: no checkpoint is there; {cure}")
        if os.path.isfile(self.prefix + ".index"):
            self._read_index(self.prefix + ".index")
        else:
            self._read_old_indexes()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()

    def _read_index(self, path: str) -> None:
        table = dict(read_table(path))
        header = parse_message("BundleHeader", table.pop(b"", b""), path)
        if header.num_shards < 1 or header.endianness or header.version.min_consumer > 1:
            raise BadFileError(path, "its header is missing, big-endian or too new", "save it again")
        for number in range(header.num_shards):
            shard = f"{self.prefix}.data-{number:05}-of-{header.num_shards:05}"
            if not os.path.isfile(shard):
                raise NotFoundError(None, None, f"{shard}: this shard is missing; put it beside {path}")
            self._shards.append(open(shard, "rb"))  # noqa: SIM115
        for key, value in table.items():
            entry = self._entries[key] = parse_message("BundleEntry", value, path)
            if not key.startswith(b"\0"):
                name = key.decode(errors="replace")
                self._entries[name.encode()] = entry
                self._declare(name, entry.shape, entry.dtype, entry.slices, path)

    def _read_old_indexes(self) -> None:
        for path in _old_files(self.prefix):
            _, header = next(read_table(path), (b"", b""))
            for tensor in parse_message("SavedSlices", header, path).meta.tensor:
                self._declare(tensor.name, tensor.shape, tensor.type, tensor.slice, path)

    def _declare(self, name: str, shape: Any, dtype: int, slices: Any, path: str) -> None:
        self.shapes[name] = tuple(dim.size for dim in shape.dim)
        self.dtypes[name] = DTYPE_NAMES.get(dtype, f"dtype number {dtype}")
        self._parts.setdefault(name, []).extend((part.extent, path) for part in slices)
        if len(shape.dim) > 32 or any(not 0 <= dim.size < 1 << 48 for dim in shape.dim):
            raise BadFileError(path, f"{name} has the impossible shape {self.shapes[name]}")

    def is_readable(self, name: str) -> bool:
        """False for opaque state, such as a saved iterator."""
        return self.dtypes[name] in DTYPE_NAMES.values() and self.dtypes[name] != "variant"

    def read(self, name: str) -> np.ndarray:
        """The tensor, with its checksum verified. bfloat16 is widened to float32."""
        return from_storage(self.read_stored(name), self.dtypes[name])

    def read_stored(self, name: str) -> np.ndarray:
        if name not in self.shapes:
            raise NotFoundError(None, None, f"{self.prefix}: the checkpoint has no variable {name}")
        if not self.is_readable(name):
            raise BadFileError(
                self.prefix, f"{name} holds {self.dtypes[name]} data", "only TensorFlow reads that"
            )
        try:
            if self._parts[name] or not self._shards:
                return self._assemble(name)
            return self._read_entry(name, self._entries[name.encode()])
        except BadFileError:
            raise
        except (IndexError, KeyError, ValueError, OverflowError, struct.error) as error:
            raise BadFileError(self.prefix, f"the record of {name} is corrupt ({error})") from None

    def verify(self) -> None:
        """Check every tensor's checksum, so that a restore cannot fail halfway."""
        for name in filter(self.is_readable, self.shapes):
            self.read_stored(name)

    def _assemble(self, name: str) -> np.ndarray:
        shape, dtype = self.shapes[name], storage_dtype(self.dtypes[name])
        files = {path for _, path in self._parts[name]} | {shard.name for shard in self._shards}
        if math.prod(shape) > sum(map(os.path.getsize, files)):
            raise ValueError(f"shape {shape} is larger than the files")
        whole, filled = np.zeros(shape, dtype), 0
        for extents, path in self._parts[name]:
            key = _slice_key(name, extents)
            part = (
                self._read_entry(name, self._entries[key])
                if self._shards
                else self._read_old(name, key, path)
            )
            place: Any = [
                slice(e.start, e.start + e.length if e.HasField("length") else None) for e in extents
            ]
            whole[(*place, ...)] = part.reshape(whole[(*place, ...)].shape)
            filled += part.size
        if filled != whole.size:
            raise ValueError("some of its slices are missing")
        return whole

    def _read_old(self, name: str, key: bytes, path: str) -> np.ndarray:
        record = next((value for found, value in read_table(path, key) if found == key), b"")
        data = parse_message("SavedSlices", record, path).data.data
        data.dtype = dtype_number(self.dtypes[name])
        return tensor_values(data)

    def _read_entry(self, name: str, entry: Any) -> np.ndarray:
        shape, dtype = [dim.size for dim in entry.shape.dim], storage_dtype(self.dtypes[name])
        file = self._shards[entry.shard_id]
        if min(entry.offset, entry.size) < 0 or entry.offset + entry.size > os.fstat(file.fileno()).st_size:
            raise BadFileError(file.name, f"it is truncated: {name} lies past its end")
        if dtype.kind != "O" and math.prod(shape) * dtype.itemsize != entry.size:
            raise ValueError(f"shape {tuple(shape)} does not fit its {entry.size} bytes")
        raw = np.empty(entry.size, np.uint8)
        file.seek(entry.offset)
        file.readinto(raw)  # type: ignore[attr-defined]
        if dtype.kind == "O":
            array, checksum = _decode_strings(raw.tobytes(), math.prod(shape))
        else:
            array, checksum = raw.view(dtype), 0
            for start in range(0, entry.size, _CHUNK):
                checksum = crc32c(raw[start : start + _CHUNK].data, checksum)
        if masked(checksum) != entry.crc32c:
            raise BadFileError(file.name, f"the checksum of {name} does not match")
        return array.reshape(shape)


def _decode_strings(data: bytes, count: int) -> tuple[np.ndarray, int]:
    lengths, place = read_varints(data, 0, count)
    checksum = crc32c(data[place:], _lengths_checksum(lengths))
    strings, place = [], place + 4
    for length in lengths:
        strings.append(data[place : place + length])
        place += length
    return np.array(strings, object), checksum


def _write_tensor(file: IO[bytes], array: np.ndarray) -> int:
    """Return the checksum."""
    checksum, chunks = 0, _chunks(array)
    if array.dtype.kind in "OSU":
        strings = [as_bytes(item) for item in array.flat]
        checksum = _lengths_checksum([len(item) for item in strings])
        file.write(b"".join(varint(len(item)) for item in strings))
        chunks = iter([struct.pack("<I", masked(checksum)), *strings])
    for chunk in chunks:
        file.write(chunk)
        checksum = crc32c(chunk, checksum)
    return checksum


def _chunks(array: np.ndarray) -> Iterator[bytes]:
    raw = np.ravel(array).view(np.uint8)
    for start in range(0, raw.size, _CHUNK):
        yield raw[start : start + _CHUNK].tobytes()


def write_bundle(
    prefix: Any, tensors: Iterable[tuple[str, Any]], dtypes: Mapping[str, str] | None = None
) -> None:
    """Write a checkpoint, index last. `dtypes` may say that a float32 array stands for bfloat16."""
    prefix = local_path(prefix)
    entries = {b"": message("BundleHeader", num_shards=1, version={"producer": 1})}
    with contextlib.ExitStack() as stack:
        index = stack.enter_context(atomic_path(prefix + ".index"))
        with open(stack.enter_context(atomic_path(prefix + ".data-00000-of-00001")), "wb") as file:
            for name, value in tensors:
                array = np.asarray(value, object if isinstance(value, bytes) else None)
                dtype, offset = name_of_array_dtype(array), file.tell()
                if dtypes and dtypes.get(name) == "bfloat16":
                    array, dtype = to_bfloat16_bits(array.astype(np.float32)), "bfloat16"
                if name.encode() in entries:
                    raise ValueError(f"{prefix}: two variables have the name {name!r}")
                checksum = masked(_write_tensor(file, array))
                entries[name.encode()] = message(
                    "BundleEntry",
                    dtype=dtype_number(dtype),
                    shape=shape_message(array.shape),
                    offset=offset,
                    size=file.tell() - offset,
                    crc32c=checksum,
                )
        write_table(index, ((key, entry.SerializeToString()) for key, entry in entries.items()))
