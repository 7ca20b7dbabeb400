"""The reports, the HTML page in a real browser included."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import porter
from porter.parity import processes
from porter.report.html import parity_page, write_conversion_page
from porter.report.listing import side_by_side
from porter.report.parity import as_json, as_junit, as_text, line_ranges
from tests.parity.forking import Forked

MARKUP = "</td></table><script>document.title = 'ran'</script><img src=x> & \x1b[31m"
SOURCE = f"""import tensorflow as tf
w = tf.Variable([1.0, 2.0])  # {MARKUP}
for step in range(4):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(w * w * 0.5)  # {"long " * 60} {"x" * 300}
    w.assign_sub(0.1 * tape.gradient(loss, w))
"""
PORT = f"""import torch
w = torch.tensor([1.0, 2.0], requires_grad=True)  # {MARKUP}

for step in range(4):
    loss = torch.sum(w * w * 0.5)
    loss.backward()
    with torch.no_grad():
        w -= 0.1 * w.grad
    w.grad = None
"""
# A second page frames the report at a laptop's size and measures it, since the report runs no script.
INSPECTOR = """<iframe src="report.html" width="1280" height="720" onload="
const page = this.contentDocument, box = (id) => page.getElementById(id)?.getBoundingClientRect();
const cells = [...page.querySelectorAll('td.blamed')].map((cell) => cell.getBoundingClientRect());
document.querySelector('pre').textContent = JSON.stringify({
  title: page.title, text: page.body.innerText, verdict: box('verdict'), cells,
  foreign: page.querySelectorAll('script, img, link, iframe').length,
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  curves: [...page.querySelectorAll('polyline')].map((curve) => curve.getBoundingClientRect().width),
})"></iframe><pre></pre>"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    (folder / "model.py").write_text(SOURCE)
    found = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(processes, "start", Forked)
        patch.chdir(folder)
        for name, port in {"match": PORT, "diverged": PORT.replace("0.5", "float('nan')")}.items():
            (folder / "port.py").write_text(port)
            found[name] = porter.parity("model.py", "torch", "port.py")
    return found


def test_the_terminal_report_starts_with_the_place(results):
    text = as_text(results["diverged"])
    assert text.startswith("model.py:5: DIVERGED (value): the value of `loss` differs")
    assert "port.py:5" in text and "Likely cause: One side has NaN" in text
    assert "Compared 9 tensors, 4 Python numbers, 4 gradients, 4 updated variables" in as_text(
        results["match"]
    )


def test_json_is_strict_and_names_the_first_divergence(results):
    data = json.loads(as_json(results["diverged"]), parse_constant=pytest.fail)
    first = data["first_divergence"]
    assert (data["version"], data["verdict"], first["path"], first["line"]) == (1, "diverged", "model.py", 5)
    assert json.loads(as_json(results["match"]))["first_divergence"] is None


def test_junit_has_a_failure_only_for_a_divergence(results):
    failures = {
        name: ElementTree.fromstring(as_junit(r)).findall(".//failure") for name, r in results.items()
    }
    assert not failures["match"]
    assert "model.py:5" in failures["diverged"][0].get("message")


def test_line_ranges():
    assert line_ranges([7, 1, 2, 3, 9, 10]) == "1-3, 7, 9-10"


def test_a_listing_keeps_every_line_and_joins_the_pairs():
    rows = side_by_side("a\n\nb\nc\n", "a\nx\ny\n\nB\nc", [(3, 5), (4, 2)])
    assert [row.source.text for row in rows if row.source] == ["a", "", "b", "c"]
    assert [row.port.number for row in rows if row.port] == [1, 2, 3, 4, 5, 6]
    assert any(row.source and row.port and (row.source.text, row.port.text) == ("b", "B") for row in rows)


def seen_in_browser(folder):
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if browser is None:
        pytest.skip("no Chromium on the PATH")
    (folder / "inspector.html").write_text(INSPECTOR)
    quiet = "--no-first-run --disable-background-networking --disable-component-update --disable-sync"
    flags = (
        f"--headless --disable-gpu --disable-quic {quiet} --allow-file-access-from-files --dump-dom".split()
    )
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [browser, *flags, f"--user-data-dir={folder / 'profile'}", (folder / "inspector.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=180, check=True).stdout
    return json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", page, re.S)[1]))


@pytest.mark.parametrize("verdict", ["match", "diverged"])
def test_the_page_in_a_browser(results, verdict, tmp_path):
    (tmp_path / "report.html").write_text(parity_page(results[verdict]), "utf-8")
    seen = seen_in_browser(tmp_path)
    assert seen["title"].startswith(verdict) and seen["text"].lower().startswith(verdict)
    assert seen["verdict"]["top"] < 40 and seen["verdict"]["bottom"] < 400
    assert seen["overflow"] == 0 and seen["foreign"] == 0
    assert MARKUP.partition("\x1b")[0] in seen["text"]
    if verdict == "match":
        assert len(seen["curves"]) == 3 and min(seen["curves"]) > 300 and not seen["cells"]
    else:
        source, port = seen["cells"]
        assert source["top"] == port["top"] and source["right"] <= port["left"]


def test_the_conversion_page_shows_marks_and_no_numbers(write):
    conversion = porter.convert(write("model.py", SOURCE + "tf.no_such_op(w)\n"), "torch")
    write_conversion_page(conversion, "page.html")
    page = Path("page.html").read_text("utf-8")
    assert 'href="#f1-7"' in page and 'id="f1-7"' in page and "tf.no_such_op" in page
    assert "<script" not in page and "<svg" not in page and "&lt;script&gt;" in page
