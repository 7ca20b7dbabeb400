"""The trimmed port_support is whole, clean and small."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import porter
from porter.bundle.catalog import catalog_for
from porter.bundle.trimming import Selection
from porter.tables import SupportName, load_table

PROGRAMS = Path(__file__).parent.parent / "programs"
LARGE = ("graph", "v1", "keras")
LINEAR_REGRESSION = """import tensorflow as tf

x = tf.constant([1.0, 2.0, 3.0])
y = tf.constant([3.0, 5.0, 7.0])
w, b = tf.Variable(0.0), tf.Variable(0.0)
for _ in range(500):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    dw, db = tape.gradient(loss, [w, b])
    w.assign_sub(0.1 * dw)
    b.assign_sub(0.1 * db)
print(f"{w.numpy():.2f} {b.numpy():.2f}")
"""


def lint(folder, *options):
    command = [
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--no-cache",
        "--output-format",
        "concise",
    ]
    done = subprocess.run([*command, *options, folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def needs_of(row, target):
    """The support that a row names, outright or inside its forms."""
    codes = [form.code.get(target) for form in row.native] + [row.value.get(target)]
    names = {ast.unparse(n) for code in codes if code for n in ast.walk(code) if isinstance(n, ast.Attribute)}
    names = {name for name in names if name.startswith("ps.") and name.replace(".", "").isidentifier()}
    return {row.support, *(SupportName.parse(name[3:]) for name in names)} - {None}


def test_each_rows_support_is_whole_on_its_own(target, tmp_path):
    catalog = catalog_for(target)
    rows = load_table().rows()
    needs = {
        need for row in rows for need in needs_of(row, target) if need == row.support or catalog.find(need)
    }
    assert len(needs) > 500
    seen, batches = set(), {}
    for need in sorted(needs):
        # A class brings hundreds of definitions, nearly all shared with the classes beside it.
        is_large = need.name[0].isupper() or need.module.removeprefix("plain.").startswith(LARGE)
        batches.setdefault(need.module if is_large else need, []).append(need)
    for need, batch in batches.items():
        selection = Selection()
        selection.add(target, batch)
        for name, module in selection.modules.items():
            if (key := (name, frozenset(selection.names[name]))) in seen:
                continue
            seen.add(key)
            (tmp_path / f"{name}.{len(seen)}.py").write_text(selection.module_text(module), "utf-8")
            for imported in filter(None, map(module.imports.get, key[1])):
                if imported.local and not imported.for_types:
                    submodule = f"{imported.module}.{imported.name}".lstrip(".")
                    shipped = selection.names.get(imported.module, ())
                    assert submodule in selection.modules or imported.name in shipped, f"{need}: {submodule}"
    lint(tmp_path, "--select", "F")


def test_no_two_rows_export_one_name(target):
    catalog, homes = catalog_for(target), {}
    for need in {need for row in load_table().rows() for need in needs_of(row, target)}:
        if found := catalog.find(need):
            homes.setdefault(need.exported, set()).add(f"{found.module.name}.{found.name}")
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}


def test_real_ports_are_lint_clean_and_stand_alone(target, tree, run_alone):
    tree({"linear.py": LINEAR_REGRESSION})
    programs = [Path("linear.py"), PROGRAMS / "parity/fit.py", PROGRAMS / "parity/graph.py"]
    for path in programs:
        lint(path, "--select", "E4,E7,E9,F")
        assert porter.convert(path, target, f"out/{path.stem}/main.py").complete
    lint("out", "--select", "E4,E7,E9,F")
    script = f"""
import runpy
for name in {[path.stem for path in programs]}:
    sys.path[0] = name
    runpy.run_path(name + "/main.py", run_name="__main__")
    print("ran", name)
    for module in [module for module in sys.modules if module.startswith("port_support")]:
        del sys.modules[module]
"""
    printed = run_alone(script, "out")
    assert printed.startswith("2.00 1.00\nran linear\n") and printed.endswith("ran graph\n")


def test_a_port_of_source_that_passes_ruffs_defaults_passes_them(target, tree):
    imports = (
        "import os\n\nimport numpy as np\nimport tensorflow as tf\nfrom scipy import special\n\nimport util\n"
    )
    body = (
        "\nlayer = tf.keras.layers.LSTM(2)\nprint(os, special, util, tf.nn.relu(layer(np.ones((1, 2, 3)))))\n"
    )
    tree({"app/main.py": imports + body, "app/util.py": ""})
    port = porter.convert("app", target, "out").files[0]
    for folder in ("app", "out"):
        command = [sys.executable, "-m", "ruff", "check", "--no-cache", "--output-format", "concise"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    line = port.code.split("\n").index("import util") + 1
    assert port.source_map[line] == 7 and port.source_map[max(port.source_map)] == 10


def test_a_linear_regression_gets_tens_of_lines(target, tree):
    tree({"linear.py": LINEAR_REGRESSION + "def show(value):\n    print(value.numpy())\n"})
    porter.convert("linear.py", target)
    assert sum(len(path.read_text().splitlines()) for path in Path("port_support").rglob("*.py")) < 100


def test_a_library_for_files_is_required_only_by_a_port_that_uses_them(tree):
    code = "import tensorflow as tf\nmodel = tf.keras.Sequential([tf.keras.layers.Dense(1)])\n"
    tree({"plain.py": code + "model.summary()\n", "saving.py": code + "model.save_weights('w.h5')\n"})
    assert porter.convert("plain.py", "torch", write=False).requirements == ["numpy", "torch>=2.13"]
    assert "h5py" in porter.convert("saving.py", "torch", write=False).requirements


@pytest.mark.parametrize(
    "line", ["import  os", "import\tos", "from . import a", "from os import (\n    sep)"]
)
def test_imports_in_any_spelling_keep_their_text(line):
    port = porter.convert_source(f"{line}\nimport tensorflow as tf\nprint(tf.ones(2))\n", "torch")
    assert f"{line}\n" in port.code and "\nimport torch\n" in f"\n{port.code}"
    compile(port.code, "main.py", "exec")
