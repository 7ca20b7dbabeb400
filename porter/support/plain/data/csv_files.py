"""Comma-separated values."""

from __future__ import annotations

import collections
import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import InvalidArgumentError
from ..files import glob_files
from ..records import open_compressed
from ..shapes import TensorSpec
from .file_sources import D, from_files
from .host import Host, Tensor


def _split(lines: Iterable[str], delimiter: str, quotes: bool) -> Iterator[list[str]]:
    try:
        quoting = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
        for fields in csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True):  # type: ignore[arg-type]
            yield fields or [""]
    except csv.Error as error:
        raise InvalidArgumentError(f"bad CSV data: {error}") from None


def _file_rows(path: str, compression: Any, delimiter: str, quotes: bool) -> Iterator[list[str]]:
    """Text is read as Latin-1 throughout, which gives every byte back unchanged."""
    with open_compressed(path, compression) as file:
        yield from _split(io.TextIOWrapper(file, "latin-1", newline=""), delimiter, quotes)


def _default(host: Host, default: Any) -> np.ndarray:
    """A vector of a column's dtype, which is empty if the column is required."""
    is_dtype = isinstance(default, (np.dtype, type(host.dtype("float32"))))
    return np.ravel(host.array(host.tensor(np.zeros(0), default) if is_dtype else host.tensor(default)))


def _value(field: str, default: np.ndarray, na_value: str) -> Any:
    if field in ("", na_value):
        if not default.size:
            raise InvalidArgumentError("a required CSV field is empty")
        return default[0]
    if default.dtype.kind == "O":
        return field.encode("latin-1")
    try:
        return default.dtype.type(float(field) if default.dtype.kind == "f" else int(field))
    except (ValueError, OverflowError):
        raise InvalidArgumentError(f"the CSV field {field!r} is not a valid {default.dtype}") from None


def _values(fields: list[str], defaults: list[np.ndarray], na_value: str, columns: Any) -> list[Any]:
    if columns is not None:
        fields = [fields[place] for place in columns if place < len(fields)]
    if len(fields) != len(defaults):
        raise InvalidArgumentError(f"expected {len(defaults)} CSV fields, but a record has {len(fields)}")
    return [_value(field, default, na_value) for field, default in zip(fields, defaults)]


def decode_csv(
    host: Host,
    records: Any,
    record_defaults: Sequence[Any],
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    select_cols: Sequence[int] | None = None,
) -> list[Tensor]:
    lines, defaults = host.array(host.tensor(records)), [_default(host, one) for one in record_defaults]
    split = (next(_split([line.decode("latin-1")], field_delim, use_quote_delim)) for line in lines.flat)
    rows = [_values(fields, defaults, na_value, select_cols) for fields in split]
    return [
        host.tensor(np.array([row[place] for row in rows], default.dtype).reshape(lines.shape))
        for place, default in enumerate(defaults)
    ]


def csv_dataset(
    kind: type[D],
    filenames: Any,
    record_defaults: Sequence[Any],
    compression_type: Any = None,
    buffer_size: Any = None,
    header: bool = False,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    select_cols: Sequence[int] | None = None,
    exclude_cols: Sequence[int] | None = None,
) -> D:
    host = kind.host
    defaults = [_default(host, one) for one in record_defaults]

    def element(fields: list[str]) -> tuple[Tensor, ...]:
        if exclude_cols is not None:
            fields = [field for place, field in enumerate(fields) if place not in exclude_cols]
        values = _values(fields, defaults, na_value, select_cols)
        return tuple(host.tensor(np.array(value, default.dtype)) for value, default in zip(values, defaults))

    def elements(path: str) -> Iterator[Any]:
        rows = _file_rows(path, compression_type, field_delim, use_quote_delim)
        return map(element, itertools.islice(rows, int(header), None))

    specs = tuple(TensorSpec((), host.tensor(default).dtype) for default in defaults)
    return from_files(kind, filenames, elements, spec=specs)


def _inferred_default(fields: Iterable[str], na_value: str) -> np.ndarray:
    """Zero of the narrowest type that holds the fields."""
    present = [field for field in fields if field not in ("", na_value)]
    for dtype, parse in ((np.int32, int), (np.int64, int), (np.float32, float), (np.float64, float)):
        try:
            with np.errstate(over="raise"):
                np.array([parse(field) for field in present], dtype)
        except (ValueError, OverflowError, FloatingPointError):
            continue
        if present:
            return np.zeros(1, dtype)
    return np.array([b""], object)


def make_csv_dataset(
    kind: type[D],
    file_pattern: Any,
    batch_size: int,
    column_names: Sequence[str] | None = None,
    column_defaults: Sequence[Any] | None = None,
    label_name: str | None = None,
    select_columns: Sequence[Any] | None = None,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    header: bool = True,
    num_epochs: int | None = None,
    shuffle: bool = True,
    shuffle_buffer_size: int = 10000,
    shuffle_seed: int | None = None,
    prefetch_buffer_size: Any = None,
    num_parallel_reads: Any = None,
    sloppy: bool = False,
    num_rows_for_inference: int | None = 100,
    compression_type: Any = None,
    ignore_errors: bool = False,
    encoding: str = "utf-8",
) -> D:
    if not (paths := sorted(glob_files(file_pattern))):
        raise ValueError(f"no files match {file_pattern}")

    def rows(path: str, start: int) -> Iterator[list[str]]:
        return itertools.islice(_file_rows(path, compression_type, field_delim, use_quote_delim), start, None)

    if column_names is None and not header:
        raise ValueError("give `column_names` for a file with no header")
    names = list(
        column_names or (name.encode("latin-1").decode(encoding) for name in next(rows(paths[0], 0)))
    )
    places = sorted(c if isinstance(c, int) else names.index(c) for c in select_columns or range(len(names)))
    if column_defaults is None:
        every_row = itertools.chain.from_iterable(rows(path, int(header)) for path in paths)
        sample = list(itertools.islice(every_row, num_rows_for_inference))
        column_defaults = [_inferred_default((row[place] for row in sample), na_value) for place in places]
    if label_name is not None and label_name not in (names[place] for place in places):
        raise ValueError(f"the label {label_name!r} is not one of the columns")

    def one_file(path: Any) -> D:
        layout = (header, field_delim, use_quote_delim, na_value, places if select_columns else None)
        dataset = csv_dataset(kind, path, column_defaults, compression_type, None, *layout)
        return dataset.ignore_errors() if ignore_errors else dataset

    def named(*columns: Tensor) -> Any:
        features = collections.OrderedDict(zip((names[place] for place in places), columns))
        return features if label_name is None else (features, features.pop(label_name))

    files = kind.from_tensor_slices(paths)
    dataset = (files.shuffle(len(paths), shuffle_seed) if shuffle else files).interleave(
        one_file, num_parallel_reads or 1
    )
    dataset = dataset.shuffle(shuffle_buffer_size, shuffle_seed) if shuffle else dataset
    return (
        dataset.repeat(num_epochs)
        .batch(batch_size, num_epochs is None)
        .map(named)
        .prefetch(prefetch_buffer_size)
    )
