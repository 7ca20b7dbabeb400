"""The output, options and bad input of `porter check`, `porter ops` and `porter probe`."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import porter
from porter.cli import main
from porter.report.op_pages import gradient_page
from porter.tables import load_table
from tests import live

ROOT = Path(__file__).parent.parent.parent
FAULTS = ROOT / "tests/programs/faults"
CASES = [line.split("\t") for line in (FAULTS / "cases.tsv").read_text().splitlines()[1:]]
REBOUND = (FAULTS / "leaf_rebound/main.py").read_text()


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.mark.parametrize("name, options, blame", [case[:3] for case in CASES])
def test_known_faults_are_blamed_on_their_line(name, options, blame):
    result = run("check", FAULTS / name, "--format", "json", *options.split())
    blamed = {f"{Path(f['path']).name}:{f['line']}" for f in json.loads(result.stdout)["findings"]}
    assert blamed <= set(blame.split()) and bool(blamed) == bool(blame) == bool(result.exit_code)


@pytest.mark.parametrize("name", [c[0] for c in CASES if c[2] and not c[0].startswith(("tf_", "fluid_"))])
def test_a_known_fault_trains_after_the_fix(name, tmp_path, monkeypatch):
    shutil.copytree(FAULTS / name, tmp_path, dirs_exist_ok=True)
    assert run("check", tmp_path, "--fix").exit_code == 0
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "helpers", None)
    del sys.modules["helpers"]
    numbers = [*map(float, live.printed(lambda: live.execute((tmp_path / "main.py").read_text())).split())]
    falls = len(numbers) > 1 and all(later < earlier for earlier, later in zip(numbers, numbers[1:]))
    assert falls or numbers == [pytest.approx(8, abs=1e-3)]


def test_a_fluid_power_names_its_op_source_and_cure(tmp_path):
    shutil.copytree(FAULTS / "fluid_power_2018", tmp_path, dirs_exist_ok=True)
    (tmp_path / "requirements.txt").write_text("paddlepaddle==1.4.1\n")
    text = run("check", tmp_path).stdout
    assert all(part in text for part in ("`**`", "not measured", "GradOpMaker", "layers.square", "minimize"))
    assert not porter.check(tmp_path, fix=True).findings
    assert 'fluid.layers.square(self.weights["query"])' in (tmp_path / "main.py").read_text()


def test_a_graph_is_followed_across_files(tmp_path):
    head = "import tensorflow.compat.v1 as tf\n"
    (tmp_path / "net.py").write_text(head + "def net(x):\n    return tf.erf(x * tf.get_variable('w', [1]))\n")
    (tmp_path / "main.py").write_text(
        head + "from net import net\nx = tf.placeholder(tf.float32, [1])\n"
        "tf.train.AdamOptimizer().minimize(tf.gradients(net(x), x)[0] ** 2)\n"
    )
    (finding,) = porter.check(tmp_path).findings
    assert (finding.path.name, finding.line, finding.level) == ("net.py", 3, "warning")
    assert (finding.trail[-1].path.name, finding.trail[-1].line) == ("main.py", 4)


@pytest.mark.parametrize(
    "comment, count", [("ignore", 0), ("ignore[graph-cut, leaf-rebound]", 0), ("ignore[graph-cut]", 1)]
)
def test_a_comment_silences_a_rule(comment, count, tmp_path):
    (tmp_path / "main.py").write_text(REBOUND.replace("w.grad\n", f"w.grad  # porter: {comment}\n"))
    assert len(porter.check(tmp_path).findings) == count


def test_a_fix_keeps_the_encoding_line_ends_and_mode(tmp_path):
    path = tmp_path / "main.py"
    text = "# coding: latin-1\n" + REBOUND.replace("w = w -", "é = 1; w = w -")
    path.write_bytes(text.replace("\n", "\r\n").encode("latin-1"))
    path.chmod(0o750)
    porter.check(path, fix=True)
    assert path.read_bytes() == text.replace("; w =", "; w.data =").replace("\n", "\r\n").encode("latin-1")
    assert path.stat().st_mode & 0o777 == 0o750


def test_sarif_has_the_rule_the_place_and_the_path():
    (report,) = json.loads(run("check", FAULTS / "sgd_slice_assign", "--format", "sarif").stdout)["runs"]
    (result,) = report["results"]
    assert result["ruleId"] in {rule["id"] for rule in report["tool"]["driver"]["rules"]}
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 3
    assert "backward" in str(result["codeFlows"][0]["threadFlows"][0]["locations"][-1])


def test_the_pre_commit_hook_fails_on_a_fault(monkeypatch):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    monkeypatch.chdir(FAULTS / "leaf_rebound")
    assert run(*hook["entry"].split()[1:]).exit_code == 1


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["check", "no/such/folder"], "no such file"),
        (["check", FAULTS, "--to", "paddle==new"], "paddle==2.6"),
        (["ops", "tf.nn.gleu"], "did you mean tf.nn."),
        (["probe", "--to", "torch", "--python", "no/such/python"], "give a Python interpreter"),
    ],
)
def test_bad_input_is_explained(arguments, words):
    result = run(*arguments)
    assert result.exit_code == 2 and words in result.stderr


@pytest.mark.parametrize("name", ["tf.nn.gelu", "nn.gelu", "tensorflow.compat.v2.nn.gelu"])
def test_ops_shows_forms_and_gradients(name, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    text = run("ops", name, "--to", "paddle").stdout
    assert "F.gelu" in text and "second: raises; mended" in text and "torch" not in text


def test_ops_lists_a_namespace():
    lines = run("ops", "tf.linalg").stdout.splitlines()
    assert any(line.startswith("tf.linalg.inv ") and "native" in line for line in lines)


def test_the_gradient_page_is_current():
    page = (ROOT / "docs/gradient-table.md").read_text()
    assert page == gradient_page(load_table()), "run: porter ops --write-docs docs"
