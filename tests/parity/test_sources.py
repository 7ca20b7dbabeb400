"""Notebooks and Python 2 programs."""

from pathlib import Path

import nbformat

import porter
from porter.report.html import parity_page

CELLS = [
    "%matplotlib inline\nimport tensorflow as tf\nw = tf.Variable(tf.random.normal([3]))\n\n",
    "with tf.GradientTape() as tape:\n    loss = tf.reduce_sum(tf.exp(0.5 * w))\ndisplay(loss)",
    "w.assign_sub(tape.gradient(loss, w))\nprint(w.numpy())",
]


def test_a_notebook_matches_and_a_fault_is_placed_in_its_cell(write):
    cells = [nbformat.v4.new_markdown_cell("# Title"), *map(nbformat.v4.new_code_cell, CELLS)]
    source = write("lesson.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=cells)))
    result = porter.parity(source, "torch")
    assert result.passed and result.compared["updates"] == 1, result.summary

    port = Path(porter.convert(source, "torch").output)
    port.write_text(port.read_text().replace("0.5", "0.6"))
    result = porter.parity(source, "torch", port)
    assert (result.first_divergence.place, result.first_divergence.port_cell) == ("lesson.ipynb:cell 3:2", 3)
    assert parity_page(result).count('class="code blamed"') == 2


def test_python_2_runs_with_its_own_division(write):
    write("sizes.py", "WIDTH = 7 / 2")
    source = write(
        "old.py", "import sizes\nimport tensorflow as tf\nx = tf.ones([sizes.WIDTH])\nprint x.numpy(), 1 / 2"
    )
    result = porter.parity(source, "torch")
    assert result.passed and result.compared["prints"] == 1, result.summary
