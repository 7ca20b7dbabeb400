"""The packages that a port needs."""

from __future__ import annotations

from collections.abc import Sequence

from porter.bundle.manifest import PortRecord
from porter.bundle.trimming import Selection

_TARGETS = {"torch": "torch>=2.13", "paddle": "paddlepaddle>=3.3"}
_DISTRIBUTIONS = {"PIL": "Pillow", "google": "protobuf", "google_crc32c": "google-crc32c", "yaml": "PyYAML"}


def requirements_of(ports: Sequence[PortRecord], selection: Selection) -> list[str]:
    """List the ports' targets, numpy if one imports it, and whatever their support code imports."""
    packages = (
        {port.target for port in ports} | {"numpy" for port in ports if port.numpy} | selection.packages
    )
    return sorted((_TARGETS.get(name) or _DISTRIBUTIONS.get(name, name) for name in packages), key=str.lower)
