"""Flags and logging, against the absl library that TensorFlow uses for them."""

import logging

import pytest
from absl import flags as absl

from porter.support.plain import flags, logs

DEFINITIONS = [
    ("string", "name", "a"),
    ("integer", "steps", 3),
    ("float", "rate", 1),
    ("boolean", "train", True),
    ("boolean", "normalize", False),
    ("list", "sizes", "1, 2"),
    ("multi_integer", "seed", 7),
]


@pytest.fixture
def ours(monkeypatch):
    monkeypatch.setattr(flags, "FLAGS", flags.FlagValues())
    for kind, name, default in DEFINITIONS:
        getattr(flags, f"DEFINE_{kind}")(name, default, "")
    return flags.FLAGS


@pytest.mark.parametrize(
    "line",
    [
        "",
        "--name b --steps=0x10 -rate=1e-3 file --notrain --normalize",
        "--train=false --sizes=4,5 --seed 1 --seed=2 --other=1 -- --steps=9",
        "--train false --sizes=",
    ],
)
def test_flags_parse_as_absl_does(ours, line):
    theirs = absl.FlagValues()
    for kind, name, default in DEFINITIONS:
        getattr(absl, f"DEFINE_{kind}")(name, default, "", flag_values=theirs)
    argv = ["main.py", *line.split()]
    assert ours(argv, known_only=True) == theirs(argv, known_only=True)
    assert repr(ours.flag_values_dict()) == repr(theirs.flag_values_dict())


def test_flags_are_parsed_on_first_use(ours, monkeypatch):
    monkeypatch.setattr("sys.argv", ["main.py", "--steps", "8"])
    assert ours.steps == 8
    ours.steps = 9
    assert ours.steps == 9


@pytest.mark.parametrize(
    ("argv", "message"), [(["--steps=x"], "--steps=x"), ([], "--data must have a value")]
)
def test_run_reports_a_bad_flag(ours, argv, message):
    flags.DEFINE_string("data", None)
    flags.mark_flag_as_required("data")
    with pytest.raises(SystemExit, match=message):
        flags.run_app(print, ["main.py", *argv])


def test_run_exits_with_what_main_returns(ours):
    with pytest.raises(SystemExit) as exit_info:
        flags.run_app(len, ["main.py", "--steps=1", "file"])
    assert exit_info.value.code == 2


def test_logging_counts_calls_per_line(caplog, monkeypatch):
    monkeypatch.setattr(logs.get_logger(), "propagate", True)
    with caplog.at_level(logging.INFO, "tensorflow"):
        for step in range(4):
            logs.log_every_n(logs.INFO, "every %d", 3, step)
            logs.log_first_n(logs.INFO, "first %d", 1, step)
            logs.log_debug("hidden")
    assert caplog.messages == ["every 0", "first 0", "every 3"]
