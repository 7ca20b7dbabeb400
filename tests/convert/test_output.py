"""What a conversion writes, and what it never overwrites."""

import json
import os
from pathlib import Path

import pytest

import porter
from porter.bundle import installing

NATIVE = "import tensorflow as tf\nx = tf.ones(2)\n"
ONE_HOT = "import tensorflow as tf\nprint(tf.one_hot([1], 2, on_value=3.0, axis=0))\n"
NEST = "import tensorflow as tf\nprint(tf.nest.flatten({'a': [1, 2]}))\n"


def contents(folder="."):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def refused(message, *args, **options):
    before = contents()
    with pytest.raises(porter.PorterError, match=message):
        porter.convert(*args, **options)
    assert contents() == before


def test_no_spelling_of_the_source_is_overwritten(tree):
    tree({"src/a.py": NATIVE, "src/lib/b.py": NATIVE})
    os.symlink("src/a.py", "soft.py")
    os.link("src/a.py", "hard.py")
    os.symlink("src", "alias")
    for output in ("src/a.py", "src/lib/../a.py", "soft.py", "hard.py", "alias/a.py"):
        refused("is the source", "src/a.py", "torch", output, force=True)
    for output, message in {
        "alias": "is the source",
        ".": "holds the source",
        "src/lib": "part of the source",
    }.items():
        refused(message, "src", "torch", output, force=True)


def test_a_link_in_the_output_cannot_lead_into_the_source(tree):
    tree({"src/a.py": NATIVE, "src/lib/b.py": NATIVE, "out/.keep": ""})
    os.symlink("../src/a.py", "out/a.py")
    os.symlink("../src/lib", "out/lib")
    refused("leads into the source", "src", "torch", "out", force=True)
    os.unlink("out/lib")
    porter.convert("src", "torch", "out", force=True)
    assert Path("src/a.py").read_text() == NATIVE != Path("out/a.py").read_text()


def test_the_support_package_does_not_replace_the_users(tree):
    tree({"src/a.py": NEST, "src/utils/__init__.py": "X = 1\n"})
    refused("in the way", "src", "torch", support_package="utils")
    refused("where utils would go", "src/utils/__init__.py", "torch", "src/b.py", support_package="utils")


@pytest.mark.parametrize("edited", ["a.py", "port_support/plain/nest.py", "data.csv"])
def test_an_edit_is_overwritten_only_by_force(edited, tree):
    tree({"src/a.py": NEST, "src/data.csv": "1"})
    porter.convert("src", "torch", "out")
    written = contents("out")
    tree({f"out/{edited}": "# mine\n"})
    refused(f"{edited}: holds changes", "src", "torch", "out")
    porter.convert("src", "torch", "out", force=True)
    assert contents("out") == written


def test_a_strangers_file_is_not_overwritten(tree):
    tree({"a.py": NATIVE, "a_torch.py": "# by hand\n"})
    refused("holds changes", "a.py", "torch")
    refused("cannot be merged", "a.py", "torch", merge=True)


def test_an_unedited_port_follows_its_source_and_drops_unused_support(tree):
    tree({"a.py": NEST})
    porter.convert("a.py", "torch")
    tree({"a.py": NATIVE, "a_torch.py": Path("a_torch.py").read_text().replace("\n", "\r\n")})
    porter.convert("a.py", "torch")
    assert "torch.ones" in Path("a_torch.py").read_text()
    assert not list(Path("port_support").rglob("*.py"))


def test_ports_in_one_folder_share_their_support(tree, run_alone):
    tree({"a.py": NEST, "b.py": ONE_HOT})
    porter.convert("a.py", "torch")
    porter.convert("a.py", "paddle")
    assert "paddlepaddle>=3.3" not in porter.convert("b.py", "torch").requirements
    for target, names in {"torch": ("flatten", "one_hot"), "paddle": ("flatten",)}.items():
        assert all(name in Path(f"port_support/{target}/__init__.py").read_text() for name in names)
    assert {"torch>=2.13", "paddlepaddle>=3.3"} < set(
        Path("port_support/requirements.txt").read_text().split()
    )
    assert run_alone("import a_paddle", ".") == "[1, 2]\n"


def test_ports_that_follow_other_versions_do_not_share_silently(tree):
    code = "import tensorflow as tf\nlayer = tf.keras.layers.GRU(2)\n"
    tree({"src/a.py": code, "src/b.py": code, "src/c.py": code + "tf.placeholder(tf.float32)\n"})
    porter.convert("src/a.py", "torch", "out/a.py", keras="2.10")
    refused("a.py beside it was ported with --keras 2.10", "src/b.py", "torch", "out/b.py", keras="3")
    assert porter.convert("src", "torch").blockers == {"mixed versions": [Path("src/c.py")]}


def test_a_script_runs_from_its_subfolder(tree, run_alone):
    tree({"src/tools/deep/a.py": NEST, "src/main.py": "import tools.deep.a\n"})
    porter.convert("src", "paddle", "out")
    assert run_alone("import a", "out/tools/deep") == run_alone("import main", "out") == "[1, 2]\n"


@pytest.mark.parametrize(("source", "output"), [("repo", "out"), ("repo/app", "out/app")])
def test_the_support_can_live_in_the_users_package(source, output, tree, run_alone):
    tree({"repo/app/__init__.py": "", "repo/app/a.py": NEST})
    porter.convert(source, "paddle", output, support_package="app.support")
    assert run_alone("import app.a", "out") == "[1, 2]\n"
    assert not list(Path("out").rglob("port_support*"))


@pytest.mark.parametrize("survivors", range(9))
def test_an_interrupted_run_leaves_whole_files_and_can_be_repeated(survivors, tree, monkeypatch):
    tree({"src/a.py": NATIVE, "src/b.py": NATIVE, "src/data.csv": "1"})
    porter.convert("src", "torch", "out")
    old = contents("out")
    tree({"src/a.py": NEST, "src/b.py": NEST, "src/data.csv": "22"})
    replace, left = os.replace, iter(range(survivors))

    def interrupted(*paths):
        if next(left, None) is None:
            raise KeyboardInterrupt
        replace(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", interrupted)
        porter.convert("src", "torch", "out")
    halfway = contents("out")
    porter.convert("src", "torch", "out")
    new = contents("out")
    json.loads(halfway.pop("out/port_support/manifest.json"))
    del halfway["out/port_support/merge-bases.gz"]
    assert all(data in (old.get(name), new[name]) for name, data in halfway.items())


def test_a_read_only_source_gives_a_port_that_can_be_edited(tree):
    tree({"src/a.py": NATIVE, "src/data.csv": "1"})
    for path, mode in {"src/a.py": 0o555, "src/data.csv": 0o444, "src": 0o555}.items():
        os.chmod(path, mode)
    porter.convert("src", "torch", "out")
    os.chmod("src", 0o755)
    assert [os.stat(path).st_mode & 0o700 for path in ("out/a.py", "out/data.csv")] == [0o700, 0o600]


def test_converting_again_writes_nothing(tree, monkeypatch):
    tree({"src/a.py": NEST, "src/data.csv": "1"})
    porter.convert("src", "torch", "out")
    for name in ("copy_atomically", "write_atomically"):
        monkeypatch.setattr(installing, name, lambda *args: pytest.fail(f"wrote {args}"))
    assert porter.convert("src", "torch", "out").complete


@pytest.mark.parametrize(("text", "message"), [("{", "is damaged"), ('{"version": 99}', "upgrade")])
def test_a_bad_manifest_is_refused(text, message, tree):
    tree({"a.py": NATIVE, "port_support/manifest.json": text})
    refused(message, "a.py", "torch")
