"""Which files of a folder are converted, and how one failure stays apart from the rest."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import porter
from porter import porting

CODE = "import tensorflow as tf\nx = tf.ones(2)\n"


def listing(folder):
    paths = (path.relative_to(folder) for path in Path(folder).rglob("*") if not path.is_dir())
    return sorted(str(path) for path in paths if path.parts[0] != "port_support")


def test_environments_and_tools_folders_are_skipped(tree):
    skipped = (
        ".git/a.py",
        "env/pyvenv.cfg",
        "env/a.py",
        "conda/conda-meta/x",
        "conda/a.py",
        "__pycache__/a.pyc",
    )
    tree({f"src/{name}": CODE for name in ("a.py", "venv/mine.py", *skipped)} | {"src/._a.py": b"\0\5"})
    os.mkfifo("src/pipe.py")
    assert porter.convert("src", "torch", "out").complete
    assert listing("out") == ["._a.py", "a.py", "venv/mine.py"]


def test_links_lead_where_they_did_and_loops_do_no_harm(tree):
    tree({"src/a.py": CODE, "data/x.csv": "1"})
    links = {
        "loop": ".",
        "self.py": "self.py",
        "data": "../data",
        "gone": "nowhere",
        "own": Path("src/a.py").absolute(),
    }
    for name, target in links.items():
        os.symlink(target, f"src/{name}")
    for _ in range(2):
        assert porter.convert("src", "torch", "deep/out").complete
    assert Path("deep/out/data/x.csv").read_text() == "1"
    assert Path("deep/out/loop").samefile("deep/out") and Path("deep/out/own").samefile("deep/out/a.py")


def test_earlier_ports_inside_the_source_are_not_taken_along(tree):
    tree({"src/a.py": CODE + "tf.nest.flatten(x)\n", "src/data.bin": "1"})
    porter.convert("src/a.py", "torch")
    porter.convert("src", "torch", "src/first")
    for _ in range(2):
        porter.convert("src", "paddle", "src/second")
    assert listing("src/second") == ["a.py", "data.bin"]


def test_exclude_and_settings(tree, cli):
    settings = '[tool.porter]\nto = "paddle"\nexclude = ["logs/", "*.bin"]\nkeras = "2.10"\n'
    settings += 'mappings = ["own.yaml"]\n'
    row = "tf.twice:\n  signature: 'x: tensor'\n  returns: like(x)\n  native: x * 2\n"
    tree({"src/pyproject.toml": settings, "src/own.yaml": row, "src/a.py": CODE + "y = tf.twice(x)\n"})
    tree(dict.fromkeys(("src/logs/a.py", "src/deep/w.bin", "src/old/a.py", "src/deep/old/b.py"), CODE))
    result = cli("src", "--exclude", "/old")
    assert result.exit_code == 0 and "Keras 2.10" in result.stderr
    assert listing("src_paddle") == ["a.py", "deep/old/b.py", "own.yaml", "pyproject.toml"]
    assert "y = x * 2" in Path("src_paddle/a.py").read_text()
    assert porter.convert("src", "torch", keras="3").dialect.keras3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("excludes = []", "no setting `excludes`"),
        ("tf = 1.15", "in quotes"),
        ("exclude = 'a'", "a list"),
        ("=", "mend"),
    ],
)
def test_a_bad_setting_is_refused(line, message, tree):
    tree({"pyproject.toml": f"[tool.porter]\n{line}\n", "a.py": CODE})
    with pytest.raises(porter.PorterError, match=f"pyproject.toml: .*{message}"):
        porter.convert("a.py", "torch")


@pytest.mark.parametrize(("stage", "failed"), [("rewrite_file", ["b.py"]), ("analyse", ["a.py", "b.py"])])
def test_a_failure_inside_porter_costs_only_its_files(stage, failed, tree, cli, monkeypatch):
    tree({"src/a.py": CODE + "import b\n", "src/b.py": CODE, "src/c.py": CODE})
    real = getattr(porting, stage)

    def failing(first, files, *rest, **options):
        if any(file.path.name == "b.py" for file in (files if isinstance(files, list) else [files])):
            raise KeyError("oops")
        return real(first, files, *rest, **options)

    monkeypatch.setattr(porting, stage, failing)
    result = cli("src", "--to", "torch", "-o", "out")
    assert result.exit_code == 1 and "Traceback" not in result.stderr
    for name in ("a.py", "b.py", "c.py"):
        assert (f"src/{name}: porter failed on this file (KeyError: 'oops'" in result.stderr) == (
            name in failed
        )
        assert ("tf.ones" in Path("out", name).read_text()) == (name in failed)


def test_a_file_that_no_longer_parses_keeps_its_last_port(tree):
    tree({"src/a.py": CODE})
    porter.convert("src", "torch", "out")
    tree({"src/a.py": "def f(:\n"})
    assert porter.convert("src", "torch", "out").errors
    assert "torch.ones" in Path("out/a.py").read_text()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="workers are forked")
def test_workers_give_the_same_ports_and_survive_a_death(tree):
    tree({f"src/{name}.py": CODE + f"y = tf.no_such_{name}(x)\n" for name in "abcd"})
    script = """
import os
from porter import porting
real, porting.CHARACTERS_PER_WORKER = porting.rewrite_file, 1
porting.rewrite_file = lambda program, file: os._exit(9) if file.path.stem == "b" else real(program, file)
print(*porting.convert("src", "torch", "forked", jobs=2).errors)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("src/b.py: porter's process died") and done.stdout.count("src/") == 1
    seen = []
    porter.convert("src", "torch", "plain", progress=lambda *counts: seen.append(counts))
    assert seen == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert all(Path("forked", f"{n}.py").read_text() == Path("plain", f"{n}.py").read_text() for n in "acd")
