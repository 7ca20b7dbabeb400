"""Programs that fail, hang or write files, and arguments that make no sense."""

import json
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import porter
from porter.cli import main
from porter.parity import processes, scratch

SOURCE = """
import tensorflow as tf
x = tf.constant([1.0, 2.0])
{}
y = x * 2
"""
PORT = """
import torch
x = torch.tensor([1.0, 2.0])
{}
y = x * 2
"""


@pytest.fixture
def check(write):
    def check(source="pass", port="pass", **options):
        return porter.parity(
            write("model.py", SOURCE.format(source)), "torch", write("port.py", PORT.format(port)), **options
        )

    return check


def cli(*arguments):
    return CliRunner().invoke(main, ["parity", *arguments, "--to", "torch"])


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except FileNotFoundError:
        return False


def test_a_crash_of_the_original_gives_no_verdict(check):
    result = check(source="1 / 0")
    assert (result.verdict, result.exit_status) == ("inconclusive", 3)
    assert result.summary.startswith("The original crashed at model.py:3: ZeroDivisionError")


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import ctypes; ctypes.string_at(0)", "SIGSEGV"),
        ("raise SystemExit(4)", "exit status 4"),
        ("import tensorflow", "tensorflow"),
    ],
)
def test_a_crash_of_the_port_is_a_divergence(check, statement, said):
    first = check(port=statement).first_divergence
    assert (first.kind, first.port_path, first.port_line) == ("crash", "port.py", 3)
    assert said in first.detail


def test_a_port_that_exits_early_diverges(check):
    result = check(port="raise SystemExit")
    assert (result.first_divergence.kind, result.first_divergence.line) == ("flow", 4)
    assert any(note.startswith("The port exited at port.py:3") for note in result.notes)


def test_a_port_that_goes_on_where_the_original_exits_diverges(check):
    result = check(source="raise SystemExit")
    assert (result.first_divergence.kind, result.first_divergence.port_line) == ("flow", 4)
    assert (result.original.how, result.original.line) == ("exited", 3)


@pytest.mark.parametrize("side", ["source", "port"])
def test_a_hang_is_placed_and_leaves_no_process(check, side, tmp_path, monkeypatch):
    hanging = tmp_path / "hanging"  # time runs out once it exists, however slow the machine
    clock = SimpleNamespace(sleep=time.sleep, monotonic=lambda: 1e9 * hanging.exists())
    monkeypatch.setattr(processes, "time", clock)
    spawn = "import os, subprocess, time; print(os.getpid(), subprocess.Popen(['sleep', '600']).pid)"
    result = check(**{side: f"{spawn}\nopen({str(hanging)!r}, 'w'); time.sleep(600)"})
    ending = result.port if side == "port" else result.original
    assert (result.verdict, ending.how, ending.line) == ("inconclusive", "timeout", 4)
    pids = ending.output.splitlines()[-1].split()
    assert len(pids) == 2 and not any(map(is_running, pids))


def test_a_missing_api_is_named_and_the_reports_are_still_written(write):
    write("model.py", SOURCE.format("tf.no_such_op(x)"))
    write("port.py", PORT.format("pass"))
    done = cli("model.py", "--port", "port.py", "--json", "out/r.json", "--report", "out/r.html")
    assert done.exit_code == 3
    assert "model.py:3: the reference has no tf.no_such_op" in done.stderr
    assert json.loads(Path("out/r.json").read_text())["verdict"] == "inconclusive"
    assert "tf.no_such_op" in Path("out/r.html").read_text()


@pytest.mark.parametrize(
    ("source", "port"),
    [
        ("import tensorflow as tf\na = tf.ones(2)", "import torch\nb = torch.ones(2)"),
        ("import tensorflow as tf\nprint(1.5)\ndef f():\n    return tf.ones(2)", "print(1.5)"),
    ],
)
def test_having_compared_no_tensor_is_no_pass(write, source, port):
    assert porter.parity(write("a.py", source), "torch", write("b.py", port)).exit_status == 3


def test_lines_that_never_ran_are_listed(check):
    result = check(source="if len(x) > 5:\n    z = tf.exp(x)")
    assert result.passed and result.files[0].never_ran == [4]


@pytest.mark.parametrize("largest_copy", [0, 1 << 20], ids=["linked", "copied"])
def test_each_side_reads_the_users_files_and_changes_none(check, write, tmp_path, monkeypatch, largest_copy):
    monkeypatch.setattr(scratch, "LARGEST_COPY", largest_copy)
    files = [write("data/n.txt", "3"), write("../beside/n.txt", "4"), str(tmp_path / "absolute.txt")]
    Path(files[2]).write_text("5")
    made = ["made.txt", "../beside/made.txt", str(tmp_path / "made.txt")]
    statement = (
        f"import os; x = x * sum(int(open(name).read()) for name in {files}); "
        f"assert not any(map(os.path.exists, {made})); "
        f"[open(name, 'a').write('0') for name in {files + made}]; os.remove({files[0]!r})"
    )
    result = check(statement, statement)
    assert result.passed, result.summary
    assert [Path(name).read_text() for name in files] == ["3", "4", "5"]
    assert not any(map(os.path.exists, made))


def test_endless_training_stops_at_the_budget_with_a_trace_of_fixed_size(write, monkeypatch):
    program = """
        import tensorflow as tf
        w = tf.Variable(1.0)
        while True:
            for _ in range(200):
                loss = tf.square(w)
            w.assign_sub(0.01 * loss)
    """
    result = porter.parity(write("endless.py", program), "torch", steps=3)
    assert result.passed and result.original.how == result.port.how == "stopped"
    assert result.compared["values"] <= 4 * 40 + 1


def test_a_folder_needs_an_entry_and_takes_arguments(write):
    write("net/util.py", "import tensorflow as tf\ndef scaled(n):\n    return tf.ones(2) * n")
    write("net/train.py", "import sys, util\ny = util.scaled(float(sys.argv[2]))")
    assert "name it with --entry, such as train.py, util.py" in cli("net").stderr
    done = CliRunner().invoke(
        main, ["parity", "net", "--to", "torch", "--entry", "train.py", "--", "--n", "3"]
    )
    assert done.exit_code == 0 and "Compared 2 tensors" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["absent.py"], "absent.py: no such file"),
        (["broken.py"], "broken.py:1:"),
        (["model.py", "--port", "absent.py"], "absent.py: no such port"),
        (["model.py", "--entry", "model.py"], "--entry is for a folder"),
        ([".", "--entry", "absent.py"], "--entry absent.py is not a file"),
        (["model.py", "--steps", "0"], "--steps"),
        (["model.py", "--rtol", "nan"], "--rtol"),
        (["model.py", "--python", sys.executable], "add --reference tensorflow"),
        (["model.py", "--reference", "tensorflow", "--python", "absent"], "absent: not a program"),
        (["model.py", "--json", "model.py"], "would replace this program"),
        (["model.py", "--emit-test", "broken.py"], "porter did not write it"),
    ],
)
def test_bad_arguments_are_explained(write, arguments, said):
    write("model.py", SOURCE.format("pass"))
    write("broken.py", "def (")
    done = cli(*arguments)
    assert done.exit_code == 2 and said in done.stderr
