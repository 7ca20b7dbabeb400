"""The installable packages that make up TensorFlow and Keras."""

from __future__ import annotations

import re

_NAME = re.compile(r"\s*(?:[\w-]+::)?([A-Za-z][\w.-]*)\s*(\[[\w,\s-]*\])?\s*($|[<>=!~@;#(]|\s\d|--)")
_TENSORFLOW = re.compile(
    r"(intel-)?tensorflow(-[\w-]+)?|tf-(keras|nightly|slim|estimator)(-[\w-]+)?"
    r"|keras(-(applications|preprocessing|nightly|gpu|base))?"
)


def package_of(requirement: str) -> str:
    """The normalised name in a pip or conda requirement, or "" if this is none."""
    found = _NAME.match(requirement)
    return re.sub(r"[_.]", "-", found[1].lower()) if found else ""


def is_tensorflow(requirement: str) -> bool:
    return bool(_TENSORFLOW.fullmatch(package_of(requirement)))
