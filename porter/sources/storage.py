"""How a text file is stored: its encoding and its line ends."""

from __future__ import annotations

import codecs
import difflib
import io
import re
import tokenize
from collections import Counter
from pathlib import Path

from porter.errors import PorterError

_LINE_END = re.compile(r"\r\n?|\n")
_WIDE = {
    **dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    **dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
}


def decode(data: bytes, path: Path) -> tuple[str, str]:
    """Return the text, and the encoding that its port is stored in."""
    wide = next((name for mark, name in _WIDE.items() if data.startswith(mark)), None)
    # Masked, so that a comment in the declared encoding may come before the declaration.
    head = b"\n".join(data.splitlines()[:2]).removeprefix(codecs.BOM_UTF8)
    head = re.sub(rb"[\x80-\xff]", b"?", head)
    try:
        declared, _ = tokenize.detect_encoding(io.BytesIO(head).readline)
    except SyntaxError as error:
        message = f"cannot decode the text ({error}); name a real encoding in the coding comment"
        raise PorterError(message, path, 1) from None
    encoding = wide or ("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else declared)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        cure = "save it as UTF-8, or name its encoding in a first line such as `# coding: gbk`"
        message = f"cannot decode the text: byte 0x{error.object[error.start]:02x} is not {encoding}; {cure}"
        raise PorterError(message, path, error.object.count(b"\n", 0, error.start) + 1) from None
    except (LookupError, UnicodeError):
        raise PorterError(f"{encoding} is not a text encoding; mend the coding comment", path, 1) from None
    return text, "utf-8" if wide else encoding  # Python cannot run UTF-16


def with_newlines(text: str) -> str:
    return _LINE_END.sub("\n", text) if "\r" in text else text


def with_line_ends_of(stored: str, code: str) -> str:
    """Give each line of `code` the end that it has in `stored`, and a new line the commonest one."""
    if "\r" not in stored:
        return code
    ends = _LINE_END.findall(stored)
    counts = Counter(ends).most_common()
    if len(counts) == 1:
        return code.replace("\n", ends[0])
    *lines, last = code.split("\n")
    chosen = [counts[0][0]] * len(lines)
    for old, new, size in difflib.SequenceMatcher(
        None, _LINE_END.split(stored)[:-1], lines
    ).get_matching_blocks():
        chosen[new : new + size] = ends[old : old + size]
    return "".join(line + end for line, end in zip(lines, chosen)) + last
