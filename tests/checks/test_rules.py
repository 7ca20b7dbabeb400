"""Each rule on many spellings of its fault, and on near misses."""

import re
from pathlib import Path

import pytest

import porter
from tests import live

_PARTS = re.split(r"^==== (.*)\n", Path(__file__).with_name("cases.txt").read_text(), flags=re.M)[1:]
SECTIONS = dict(zip(_PARTS[::2], _PARTS[1::2]))
CASES = [title for title in SECTIONS if ":" in title]


def written(title, folder):
    prelude, *options = title.partition(":")[0].split()
    path = folder / "main.py"
    path.write_text(SECTIONS[f"prelude {prelude}"] + SECTIONS[title])
    return path, [option for option in options if option != "trains"]


@pytest.mark.parametrize("title", CASES)
def test_exactly_the_marked_lines_are_blamed(title, tmp_path):
    path, targets = written(title, tmp_path)
    lines = enumerate(path.read_text().splitlines(), 1)
    marked = {(number, line.partition("# <- ")[2]) for number, line in lines if "# <- " in line}
    assert {(finding.line, finding.rule) for finding in porter.check(path, targets).findings} == marked


def fits(path):
    return float(live.execute(path.read_text())["w"].detach().sum()) == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize("title", [title for title in CASES if "trains:" in title])
def test_a_faulty_program_trains_only_after_the_fix(title, tmp_path):
    path, _ = written(title, tmp_path)
    is_faulty, before = "# <- " in SECTIONS[title], path.read_text()
    if is_faulty:
        try:
            trained = fits(path)
        except (RuntimeError, TypeError, ValueError, AttributeError):
            trained = False
        assert not trained
    result = porter.check(path, fix=True)
    assert not result.findings and (path.read_text() != before) == is_faulty
    assert fits(path)
