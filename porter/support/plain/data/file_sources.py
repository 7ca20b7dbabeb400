"""Datasets that stream files. Each function takes the class of dataset to make."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ..errors import InvalidArgumentError
from ..files import local_path, local_paths
from ..iterables import UNKNOWN
from ..records import open_compressed, tf_record_iterator
from ..shapes import TensorSpec
from .dataset import AUTOTUNE, BaseDataset, default_cycle_length
from .streams import despite_errors, interleaved

D = TypeVar("D", bound=BaseDataset)


def from_files(
    kind: type[D],
    filenames: Any,
    read: Callable[[str], Iterator[Any]],
    parallel: Any = None,
    spec: Any = None,
) -> D:
    """Each file's records in turn, or `parallel` files in rotation. With no `spec`, they are bytes."""
    paths = filenames if isinstance(filenames, BaseDataset) else local_paths(filenames)
    width = (
        1 if parallel is None else default_cycle_length(AUTOTUNE) if parallel == AUTOTUNE else int(parallel)
    )

    def items(guard: Callable[[Iterator[Any]], Iterator[Any]] = iter) -> Iterator[Any]:
        records = interleaved((guard(read(local_path(path))) for path in paths), width, 1)
        return records if spec else map(kind.host.tensor, records)

    dataset = kind(items, UNKNOWN, lambda: spec or TensorSpec((), kind.host.dtype("string")))
    dataset._lenient = lambda report: items(lambda records: despite_errors(records, report))
    return dataset


def tfrecord_dataset(
    kind: type[D],
    filenames: Any,
    compression_type: Any = None,
    buffer_size: Any = None,
    num_parallel_reads: Any = None,
    name: str | None = None,
) -> D:
    return from_files(
        kind, filenames, lambda path: tf_record_iterator(path, compression_type), num_parallel_reads
    )


def text_line_dataset(
    kind: type[D],
    filenames: Any,
    compression_type: Any = None,
    buffer_size: Any = None,
    num_parallel_reads: Any = None,
    name: str | None = None,
) -> D:
    def lines(path: str) -> Iterator[bytes]:
        with open_compressed(path, compression_type) as file:
            yield from (line.removesuffix(b"\n").replace(b"\r", b"") for line in file)

    return from_files(kind, filenames, lines, num_parallel_reads)


def fixed_length_dataset(
    kind: type[D],
    filenames: Any,
    record_bytes: Any,
    header_bytes: Any = None,
    footer_bytes: Any = None,
    buffer_size: Any = None,
    compression_type: Any = None,
    num_parallel_reads: Any = None,
    name: str | None = None,
) -> D:
    size, header, footer = int(record_bytes), int(header_bytes or 0), int(footer_bytes or 0)

    def records(path: str) -> Iterator[bytes]:
        with open_compressed(path, compression_type) as file:
            file.read(header)
            ahead = file.read(footer)
            while len(data := ahead + file.read(size)) == size + footer:
                ahead = data[size:]
                yield data[:size]
        if len(data) != footer:
            raise InvalidArgumentError(f"{path}: its body is not a whole number of records of {size} bytes")

    return from_files(kind, filenames, records, num_parallel_reads)
