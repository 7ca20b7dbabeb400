"""A mistake shared by a port and the reference would pass parity, so they share only bookkeeping."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "porter"
FRAMEWORKS = ("torch", "paddle", "tensorflow", "keras", "tf_keras")
SUPPORT = ("porter.support.common", "porter.support.torch", "porter.support.paddle")


def imports_of(folder):
    for path in sorted((PACKAGE / folder).rglob("*.py")):
        package = path.relative_to(PACKAGE.parent).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) - node.level + 1] if node.level else ()
                yield from (
                    (path.name, ".".join(filter(None, (*base, node.module, a.name)))) for a in node.names
                )


def within(name, packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize(
    ("folder", "forbidden", "allowed"),
    [
        ("support", ("porter", "tensorflow", "keras", "tf_keras"), ("porter.support",)),
        ("support/plain", (*SUPPORT, *FRAMEWORKS), ()),
        ("support/common", FRAMEWORKS, ()),
        ("support/torch", ("paddle",), ()),
        ("support/paddle", ("torch",), ()),
        ("reference", (*SUPPORT, *FRAMEWORKS, "porter.rewrite", "porter.analysis"), ()),
        ("sources", ("porter.analysis", "porter.rewrite", "porter.report", *FRAMEWORKS), ()),
        ("analysis", ("porter.rewrite", "porter.report", "porter.reference", *SUPPORT, *FRAMEWORKS), ()),
        ("rewrite", ("porter.report", "porter.reference", *SUPPORT, *FRAMEWORKS), ()),
    ],
)
def test_imports(folder, forbidden, allowed):
    found = list(imports_of(folder))
    assert found
    assert [entry for entry in found if within(entry[1], forbidden) and not within(entry[1], allowed)] == []


def test_convert_and_check_run_nothing_and_import_no_framework(tmp_path):
    source = tmp_path / "main.py"
    source.write_text(
        "import tensorflow as tf\nopen('ran', 'w')\nx = tf.keras.layers.Dense(2)(tf.ones([1, 2]))\n"
    )
    script = f"""
import sys, porter
porter.convert("main.py", "torch")
porter.check("main.py")
print(*[name for name in {FRAMEWORKS} if name in sys.modules])
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == ""
    assert not (tmp_path / "ran").exists()
