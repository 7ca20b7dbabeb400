"""A project's own settings: `[tool.porter]` in pyproject.toml."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from porter.errors import PorterError

_KEYS = {"to": str, "tf": str, "keras": str, "support-package": str, "exclude": list, "mappings": list}


@dataclass
class Settings:
    to: str | None = None
    tf: str | None = None
    keras: str | None = None
    support_package: str | None = None
    exclude: list[str] = field(default_factory=list)
    mappings: list[Path] = field(default_factory=list)


def read_settings(source: Path) -> Settings:
    """Read the nearest pyproject.toml at or above `source`."""
    folders = (source.resolve(), *source.resolve().parents)
    path = next(filter(Path.is_file, (folder / "pyproject.toml" for folder in folders)), None)
    if path is None or "porter" not in (text := path.read_text("utf-8-sig", "replace")):
        return Settings()
    import tomllib

    try:
        table = dict(tomllib.loads(text).get("tool", {}).get("porter", {}))
    except (ValueError, TypeError, AttributeError) as error:
        raise PorterError(f"cannot read [tool.porter] ({error}); mend the TOML", path) from None
    for key, value in table.items():
        if key not in _KEYS:
            raise PorterError(f"[tool.porter] has no setting `{key}`; use {', '.join(_KEYS)}", path)
        if not isinstance(value, _KEYS[key]) or not all(isinstance(part, str) for part in value):
            wanted = "a list of strings" if _KEYS[key] is list else "a string, in quotes"
            raise PorterError(f"`{key}` in [tool.porter] must be {wanted}", path)
    table["mappings"] = [path.parent / name for name in table.get("mappings", ())]
    return Settings(**{key.replace("-", "_"): value for key, value in table.items()})
