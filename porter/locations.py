"""Where porter's own data lives: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_DATA = PACKAGE if (PACKAGE / "mappings").is_dir() else PACKAGE.parent

MAPPINGS = _DATA / "mappings"
TEMPLATES = _DATA / "templates"
SUPPORT = PACKAGE / "support"
