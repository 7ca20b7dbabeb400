"""`porter convert` on the command line."""

import json
from pathlib import Path

import pytest

CODE = "import tensorflow as tf\nx = tf.ones([2])\n"
MARKED = CODE + "y = tf.no_such_op(x)\n"


def test_a_whole_port_exits_0_and_keeps_stdout_empty(tree, cli, target):
    tree({"a.py": CODE})
    result = cli("a.py", "--to", target)
    assert (result.exit_code, result.stdout) == (0, "")
    assert f"Wrote a_{target}.py" in result.stderr and f"{target}.ones" in Path(f"a_{target}.py").read_text()


def test_a_mark_exits_1_and_the_report_ranks_by_files(tree, cli):
    tree({"src/a.py": MARKED + "tf.aaa(1), tf.aaa(2), tf.aaa(3)\n", "src/b.py": MARKED, "src/c.py": CODE})
    result = cli("src", "--to", "torch", "--json", "-")
    assert result.exit_code == 1 and "src/b.py:3:5: todo: " in result.stderr
    assert "1 of 3 files" in result.stderr and "    2  tf.no_such_op\n    1  tf.aaa\n" in result.stderr
    report = json.loads(result.stdout)
    assert (report["version"], report["complete"], report["marked"]) == (1, False, 5)
    assert list(report["blockers"].items())[0] == ("tf.no_such_op", ["src/a.py", "src/b.py"])


def test_diff_writes_nothing_without_an_output(tree, cli):
    tree({"a.py": CODE})
    assert "-x = tf.ones([2])\n" in cli("a.py", "--to", "torch", "--diff").stdout
    assert list(Path().iterdir()) == [Path("a.py")]
    assert "+x = torch.ones([2])\n" in cli("a.py", "--to", "torch", "--diff", "-o", "new/b.py").stdout
    assert Path("new/b.py").is_file()


def test_a_file_that_does_not_parse_exits_2_alone_and_1_in_a_folder(tree, cli):
    tree({"src/bad.py": "x = 1\ndef f(:\n", "src/good.py": CODE})
    for source, status in {"src/bad.py": 2, "src": 1}.items():
        result = cli(source, "--to", "torch")
        assert result.exit_code == status and result.stderr.startswith("src/bad.py:2:7: cannot parse")
    assert "torch.ones" in Path("src_torch/good.py").read_text()


def test_reports_replace_only_earlier_reports(tree, cli):
    tree({"src/a.py": CODE, "src/settings.json": "{}"})
    for _ in range(2):
        assert cli("src", "--to", "torch", "--json", "src/r.json", "--report", "src/r.html").exit_code == 0
    for name in ("src/a.py", "src/settings.json"):
        assert cli("src", "--to", "torch", "--json", name).exit_code == 2
    assert Path("src/settings.json").read_text() == "{}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.py", "no target; give --to"),
        ("a.py --to jax", "'jax' is not one of"),
        ("b.py --to torch", "b.py: no such file"),
        ("docs --to torch", "holds no Python file"),
        ("a.py --to torch -o docs", "must name a file"),
        ("a.py --to torch -o b.ipynb", "the ending .py"),
        ("a.py --to torch -o a.py/b.py", "a.py"),
        ("a.py --to torch --tf 3", "--tf 3 is not a known version"),
        ("a.py --to torch --support-package a-b", "not a module name"),
        ("a.py --to torch --force --merge", "give only one"),
        ("a.py --to torch --mappings none.yaml", "none.yaml: cannot read the table"),
    ],
)
def test_bad_usage_exits_2(arguments, message, tree, cli):
    tree({"a.py": CODE, "docs/a.txt": ""})
    result = cli(*arguments.split())
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("tf.mine: {nativ: x}", "own.yaml:2: row tf.mine: unknown key `nativ`; did you mean `native`"),
        ("tf.mine: {native: x}", "own.yaml:2: row tf.mine: `native` needs a `signature`"),
        ("tf.mine: {signature: x, native: y + 1}", "own.yaml:2: row tf.mine: `both` uses `y`"),
        (
            "tf.mine: {signature: x, native: x +}",
            "own.yaml:2: row tf.mine: `both` is not a Python expression",
        ),
        ("tf.mine: {support: nowhere.nothing}", "own.yaml:2: row tf.mine: "),
        ("tf.mine: a: b", "own.yaml:2: not valid YAML"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, message, tree, cli):
    tree({"a.py": CODE + "tf.mine(x)\n", "own.yaml": f"# mine\n{row}\n"})
    result = cli("a.py", "--to", "torch", "--mappings", "own.yaml")
    assert result.exit_code == 2 and result.stderr.startswith(message)
    assert not Path("a_torch.py").exists()
