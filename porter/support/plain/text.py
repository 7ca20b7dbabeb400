"""tf.strings, on the host. Numbers come back as arrays."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .errors import InvalidArgumentError
from .fingerprints import fingerprint64
from .strings import StringTensor

_PATTERN_PARTS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\$", re.DOTALL)


def as_bytes(bytes_or_text: Any, encoding: str = "utf-8") -> bytes:
    if not isinstance(bytes_or_text, (str, bytes, bytearray)):
        raise TypeError(f"expected text or bytes, not {bytes_or_text!r}")
    return bytes_or_text.encode(encoding) if isinstance(bytes_or_text, str) else bytes(bytes_or_text)


def as_text(bytes_or_text: Any, encoding: str = "utf-8") -> str:
    return as_bytes(bytes_or_text, encoding).decode(encoding)


def as_str_any(value: Any, encoding: str = "utf-8") -> str:
    return value.decode(encoding) if isinstance(value, bytes) else str(value)


def _items(value: Any) -> np.ndarray:
    return np.asarray(StringTensor(value))


def _one(value: Any) -> bytes:
    return _items(value).item()


def _each(function: Callable[..., Any], *arrays: np.ndarray) -> np.ndarray:
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), object)


def _recased(input: Any, encoding: str, case: str) -> StringTensor:
    if encoding:
        return StringTensor(_each(lambda item: getattr(item.decode(encoding), case)(), _items(input)))
    return StringTensor(_each(getattr(bytes, case), _items(input)))


def lower(input: Any, encoding: str = "") -> StringTensor:
    return _recased(input, encoding, "lower")


def upper(input: Any, encoding: str = "") -> StringTensor:
    return _recased(input, encoding, "upper")


def strip(input: Any) -> StringTensor:
    return StringTensor(_each(bytes.strip, _items(input)))


def join(inputs: Any, separator: str = "") -> StringTensor:
    return StringTensor(_each(lambda *parts: _one(separator).join(parts), *map(_items, inputs)))


def reduce_join(
    inputs: Any, axis: Any = None, keepdims: bool | None = False, separator: str = ""
) -> StringTensor:
    items = _items(inputs)
    for place in reversed(range(items.ndim)) if axis is None else np.ravel(axis).tolist():
        joined = np.empty(
            (*items.shape[: place % items.ndim], 1, *items.shape[place % items.ndim + 1 :]), object
        )
        joined.flat[:] = [
            _one(separator).join(row) for row in np.moveaxis(items, place, -1).reshape(joined.size, -1)
        ]
        items = joined
    return StringTensor(items if keepdims else items.squeeze(None if axis is None else tuple(np.ravel(axis))))


def _units(item: bytes, unit: str) -> Any:
    return item if unit == "BYTE" else item.decode()


def substr(input: Any, pos: Any, len: Any, unit: str = "BYTE") -> StringTensor:
    def cut(item: bytes, start: int, count: int) -> Any:
        whole = _units(item, unit)
        if abs(start) > whole.__len__():
            raise InvalidArgumentError(f"position {start} is outside {item!r}")
        return whole[start:] if count < 0 else whole[start:][:count]

    bounds = (np.array(part.tolist() if hasattr(part, "tolist") else part) for part in (pos, len))
    return StringTensor(_each(cut, _items(input), *bounds))


def _compiled(pattern: Any) -> re.Pattern[str]:
    """RE2's classes are ASCII, and its `$` does not match before a last newline."""
    text = _one(pattern).decode()
    if re.search(r"\[:\^?[a-z]+:\]|(?<!\\)\\[pPQC]", text):
        raise NotImplementedError(f"Python's re lacks a feature of the pattern {text!r}: spell the class out")
    ends = {"\\z": "\\Z"} if re.search(r"\(\?[a-z]*m", text) else {"\\z": "\\Z", "$": "\\Z"}
    return re.compile(_PATTERN_PARTS.sub(lambda part: ends.get(part[0], part[0]), text), re.ASCII)


def regex_replace(input: Any, pattern: Any, rewrite: Any, replace_global: bool = True) -> StringTensor:
    compiled, template = _compiled(pattern), re.sub(r"\\(\\|0)", _python_escape, _one(rewrite).decode())

    def replaced(item: bytes) -> bytes:
        last_end = -1

        def expand(match: re.Match[str]) -> str:
            # RE2 skips an empty match that touches the one before it.
            nonlocal last_end
            touches, last_end = match.end() == last_end, match.end()
            return "" if touches else match.expand(template)

        text = compiled.sub(expand, item.decode(errors="surrogateescape"), 0 if replace_global else 1)
        return text.encode(errors="surrogateescape")

    return StringTensor(_each(replaced, _items(input)))


def _python_escape(escape: re.Match[str]) -> str:
    return r"\g<0>" if escape[1] == "0" else escape[0]


def _single(input: Any, name: str) -> bytes:
    if np.ndim(input):
        raise NotImplementedError(f"{name} of several strings is ragged, which is not ported: split each one")
    return _one(input)


def split_string(input: Any, sep: Any = None, maxsplit: int = -1) -> StringTensor:
    return StringTensor(_single(input, "split").split(None if sep is None else _one(sep) or None, maxsplit))


def unicode_split(input: Any, input_encoding: str) -> StringTensor:
    text = _single(input, "unicode_split").decode(input_encoding, "replace")
    return StringTensor([character.encode(input_encoding) for character in text])


def sparse_tokens(source: Any, sep: Any, skip_empty: bool) -> tuple[np.ndarray, StringTensor, list[int]]:
    """Each byte of `sep` is a delimiter. With none, every byte is a token."""
    delimiters = re.escape(_one(sep))
    rows = [
        re.split(b"[%s]" % delimiters, item) if delimiters and item else re.findall(b"(?s).", item)
        for item in _items(source)
    ]
    rows = [[token for token in row if token or not skip_empty] for row in rows]
    indices = np.array(
        [(row, place) for row, tokens in enumerate(rows) for place in range(len(tokens))], np.int64
    )
    values = StringTensor([token for row in rows for token in row])
    return indices.reshape(-1, 2), values, [len(rows), max(map(len, rows), default=0)]


def lengths(input: Any, unit: str) -> np.ndarray:
    return _each(lambda item: len(_units(item, unit)), _items(input)).astype(np.int32)


def full_matches(input: Any, pattern: Any) -> np.ndarray:
    compiled = _compiled(pattern)
    return _each(lambda item: bool(compiled.fullmatch(item.decode(errors="replace"))), _items(input)).astype(
        bool
    )


def numbers(input: Any, dtype: Any) -> np.ndarray:
    try:
        return _each(float if np.dtype(dtype).kind == "f" else int, _items(input)).astype(dtype)
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None


def hash_buckets(input: Any, num_buckets: int) -> np.ndarray:
    return _each(lambda item: fingerprint64(item) % int(num_buckets), _items(input)).astype(np.int64)


def formatted(
    values: np.ndarray, precision: int, scientific: bool, shortest: bool, width: int, fill: str
) -> StringTensor:
    if values.dtype.kind == "b":
        return StringTensor(np.where(values, "true", "false"))
    kind = {"f": "e" if scientific else "g" if shortest else "f", "O": "s"}.get(values.dtype.kind, "d")
    form = f"%{fill}{width if width >= 0 else ''}{f'.{precision}' if precision >= 0 else ''}{kind}".encode()
    return StringTensor(_each(lambda item: form % item, np.asarray(values)))
