"""The packages that a port needs."""

from __future__ import annotations

import re
from collections.abc import Sequence

from porter.bundle.manifest import PortRecord
from porter.bundle.trimming import Selection

_TARGETS = {"torch": "torch>=2.13", "paddle": "paddlepaddle>=3.3"}
_DISTRIBUTIONS = {"PIL": "Pillow", "google": "protobuf", "google_crc32c": "google-crc32c", "yaml": "PyYAML"}
# Support code imports these inside the functions that read or write a kind of file. Every model has such
# methods, so the library is needed only by a port that mentions one.
_WEIGHTS = r"save|restore|checkpoint|ckpt|load_(model|weights|variable)|list_variables|warm_?start"
_RECORDS = rf"{_WEIGHTS}|summar|writer|tensorboard|record|example|feature\(|estimator|supervisor|monitored"
_MENTIONS = {
    "h5py": rf"{_WEIGHTS}|\.h5|\.hdf5|\.keras",
    "google": _RECORDS,
    "google_crc32c": _RECORDS,
    "PIL": r"image|img|jpe?g|png|gif|bmp|flow_from",
}


def optional_libraries(code: str) -> list[str]:
    code = re.sub(r"(?m)^\s*#.*|\.summary\(\)", "", code).lower()
    return [name for name, pattern in _MENTIONS.items() if re.search(pattern, code)]


def requirements_of(ports: Sequence[PortRecord], selection: Selection) -> list[str]:
    """List the ports' targets, numpy if one imports it, and what their support code will import."""
    unused = _MENTIONS.keys() - selection.loaded - {name for port in ports for name in port.optional}
    packages = {port.target for port in ports} | {"numpy" for port in ports if port.numpy}
    packages |= selection.packages - unused
    return sorted((_TARGETS.get(name) or _DISTRIBUTIONS.get(name, name) for name in packages), key=str.lower)
