"""The packages that a port needs."""

from __future__ import annotations

from porter.bundle.trimming import Selection

_TARGETS = {"torch": "torch>=2.13", "paddle": "paddlepaddle>=3.3"}
_DISTRIBUTIONS = {"PIL": "Pillow", "google": "protobuf", "google_crc32c": "google-crc32c", "yaml": "PyYAML"}


def requirements_of(target: str, selection: Selection) -> list[str]:
    """List the targets, and whatever the shipped support code imports."""
    packages = {target, *selection.packages}
    return sorted(_TARGETS.get(name) or _DISTRIBUTIONS.get(name, name) for name in packages)
