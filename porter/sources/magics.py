"""IPython's additions to Python. Each is masked by a statement that the rewrite leaves alone."""

from __future__ import annotations

import io
import re
import shlex
import tokenize

from porter.sources.packages import is_tensorflow

_LINE = re.compile(
    r"(?P<indent>\s*)(?:(?P<timer>%time(?:it)?\s+(?:-[nrp]\s*\d+\s+|-[oqtc]\s+)*)(?P<timed>[^%!\s].*)"
    r"|(?P<names>[\w.]+(?:\s*,\s*[\w.]+)*)\s*=\s*[%!].*"
    r"|[%!?].*|[\w.*]+\?\??\s*|(?:pip|conda)\s+(?:un)?install\s.*)"
)
_MASK = re.compile(r'^([ \t]*)(?:if "porter: magic (\d+)":[ ]?(.*)|.*"porter: magic (\d+)".*)$', re.M)
_INSTALL = re.compile(r"(.*?\b(?:pip[\d.]*|conda|mamba)\s+(?:-\S+\s+)*install\s)([^&;|#]*)(.*)", re.S)
_TAKES_VALUE = {"-i", "-f", "-c", "--index-url", "--extra-index-url", "--find-links", "--channel"}
_OTHER_LANGUAGES = re.compile(
    r"\s*%%(bash|sh|shell|script|sx|system|cmd|!|writefile|file|html|HTML|javascript|js|latex|markdown|svg"
    r"|perl|ruby|python[23]?|pypy|R|sql|bigquery|cython)(?!\w)"
)


def is_other_language(cell: str) -> bool:
    return bool(_OTHER_LANGUAGES.match(cell))


def masked(cell: str, magics: list[str]) -> str:
    """Return the cell as Python, line for line. Its magics are appended to `magics`."""
    lines = cell.split("\n")
    place = 0
    while place < len(lines):
        found = _LINE.fullmatch(lines[place])
        if found and _starts_statement(lines[:place]):
            mask = f'"porter: magic {len(magics)}"'
            if found["timer"]:
                magics.append(found["timer"])
                lines[place] = f"{found['indent']}if {mask}: {found['timed']}"
            else:
                first = place
                while lines[place].endswith("\\") and place + 1 < len(lines):
                    place += 1
                magics.append("\n".join(lines[first : place + 1]).lstrip())
                statement = f"{found['names']} = str({mask}).split()" if found["names"] else mask
                continued = ["# porter: continued"] * (place - first)
                lines[first : place + 1] = [found["indent"] + statement, *continued]
        place += 1
    return "\n".join(lines)


def _starts_statement(before: list[str]) -> bool:
    """Whether the next line is outside any bracket or string."""
    text = "".join(f"{line.lstrip()}\n" for line in before)
    try:
        for _ in tokenize.generate_tokens(io.StringIO(text).readline):
            pass
    except (tokenize.TokenError, SyntaxError):
        return False
    return True


def unmasked(code: str, magics: list[str]) -> str:
    def restore(found: re.Match[str]) -> str:
        indent, timer, timed, whole = found.groups()
        if timer is None:
            return indent + (magics[int(whole)] or ("pass" if indent else "# porter: continued"))
        return indent + (magics[int(timer)] + timed if timed else "if True:")  # a timer takes only one line

    return re.sub(r"(?m)^[ \t]*# porter: continued(\n|\Z)", "", _MASK.sub(restore, code))


def asks_for_tensorflow(magic: str) -> bool:
    return without_tensorflow(magic, []) != magic


def without_tensorflow(magic: str, requirements: list[str]) -> str:
    """Make a magic install `requirements` in place of TensorFlow. Return "" if nothing is left of it."""
    if magic.startswith("%tensorflow_version"):
        return ""
    if not (found := _INSTALL.fullmatch(magic)):
        return magic
    words = re.findall(r""""[^"]*"|'[^']*'|[^\s\\]+""", found[2])
    kept = [word for word in words if not is_tensorflow(word.strip("\"'"))]
    if kept == words:
        return magic
    start, wanted = found[1], [shlex.quote(requirement) for requirement in requirements]
    others = [
        w for w, before in zip(kept, ["", *kept]) if not w.startswith("-") and before not in _TAKES_VALUE
    ]
    if "pip" not in start:  # the targets are installed with pip
        lines = [f"{start}{' '.join(kept)} {found[3]}".rstrip()] if others else []
        pip = ["pip install", *wanted] if wanted else []
        return " && ".join([*lines, " ".join(pip)] if lines and pip else lines) or (
            "%" + " ".join(pip) if pip else ""
        )
    return f"{start}{' '.join(kept + wanted)} {found[3]}".rstrip() if others or wanted else ""
