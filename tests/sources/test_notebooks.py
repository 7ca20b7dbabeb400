"""Notebooks: one program in many cells."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import porter
from porter.sources.dialect import detect_dialect
from porter.sources.files import read_source
from porter.sources.magics import without_tensorflow
from tests import live

START = "import tensorflow as tf"


def saved(tmp_path, *cells, **metadata):
    stale = {"outputs": [new_output("stream", text="old")], "execution_count": 3}
    cells = [new_code_cell(cell, **stale) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), tmp_path / "book.ipynb")
    return tmp_path / "book.ipynb"


def ported(path, target="torch"):
    conversion = porter.convert(path, target, force=True)
    book = nbformat.read(conversion.output, 4)
    nbformat.validate(book)
    return conversion, book


def sources(path):
    return [cell.source for cell in ported(path)[1].cells]


def test_names_carry_across_cells(tmp_path, target):
    cells = (
        START,
        "w = tf.Variable([1.0, 2.0])",
        "w.assign_add([1.0, 1.0])",
        "w.assign_sub([0.5, 0.5])",
        "print(w.numpy())",
    )
    conversion, book = ported(saved(tmp_path, *cells), target)
    live.install_support(target, conversion.files[0].needs)
    scope = {}
    assert live.printed(lambda: [exec(cell.source, scope) for cell in book.cells]) == "[1.5 2.5]\n"
    assert ["add" in book.cells[2].source, "sub" in book.cells[2].source] == [True, False]


def test_markdown_and_metadata_stay_and_outputs_go(tmp_path):
    text = new_markdown_cell("# 标题\n`tf.ones`", metadata={"tags": ["a"]})
    path = saved(tmp_path, text, START, "x  =  1 \n\n", "tf.ones([2])", colab={"name": "mine"})
    _, book = ported(path)
    assert book.cells[0] == text and book.metadata == {"colab": {"name": "mine"}}
    assert [cell.id for cell in book.cells] == [cell.id for cell in nbformat.read(path, 4).cells]
    assert [cell.source for cell in book.cells[2:]] == ["x  =  1 \n\n", "torch.ones([2])"]
    assert all(cell.outputs == [] and cell.execution_count is None for cell in book.cells[1:])


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\nx = tf.ones([2])",
        "!python train.py \\\n  --size 2 \\\n  --fast\nx = tf.ones([2])\n!ls \\\n -l",
        "files = !ls *.png\nx = tf.ones([2])",
        "for i in range(2):\n    !echo {i} it's\n    x = tf.ones([2])",
        "%%time\nx = tf.ones([2])",
        "%time x = tf.ones([2])\n%timeit -n 3 tf.ones([2])",
        "len?\nx = tf.ones([2])",
        'text = """\n%d items\n!"""\ny = (7\n     % len(tf.ones([2])))\n%pwd',
    ],
)
def test_magics_stay_around_ported_code(cell, tmp_path):
    assert sources(saved(tmp_path, START, cell))[1] == cell.replace("tf.", "torch.")


def test_a_cell_that_is_not_python_stays_and_is_marked_if_it_matters(tmp_path):
    cells = ("%%bash\nls -l", "some words here", "%%writefile m.py\nimport tensorflow as tf")
    conversion, book = ported(saved(tmp_path, START, *cells, "tf.ones([2])"))
    assert [cell.source for cell in book.cells[1:]] == [*cells, "torch.ones([2])"]
    assert [mark.cell for mark in conversion.todos] == [4]


def test_a_mark_names_its_cell(tmp_path):
    path = saved(tmp_path, new_markdown_cell("Intro"), START, "!ls \\\n -l\nx = tf.no_such_op(1)")
    conversion, book = ported(path)
    assert str(conversion.todos[0]).startswith(f"{path}:cell 3:3:5: todo: ")
    assert "# TODO(porter)" in book.cells[2].source


def test_the_port_does_not_ask_for_tensorflow(tmp_path):
    colab = "try:\n  %tensorflow_version 1.x\nexcept Exception:\n  pass"
    path = saved(
        tmp_path,
        colab,
        "!pip install -q tensorflow-gpu tqdm",
        "%pip install keras",
        START,
        "print(tf.ones([2]))",
    )
    assert detect_dialect(path).v1
    cells = sources(path)
    assert cells[0].startswith("try:\n  pass\nexcept") and cells[2] == ""
    assert cells[1].startswith("!pip install -q tqdm ") and cells[1].endswith("'torch>=2.13'")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('!pip3 install "tensorflow>=2" -U && ls', "!pip3 install -U 'torch>=2' && ls"),
        ("!python -m pip install tensorflow_hub==0.7", "!python -m pip install 'torch>=2'"),
        ("!conda install -c conda-forge keras", "%pip install 'torch>=2'"),
        ("!conda install -y keras scipy", "!conda install -y scipy && pip install 'torch>=2'"),
        ("!pip install tensorboard  keras-tuner", "!pip install tensorboard  keras-tuner"),
        ("!git clone tensorflow", "!git clone tensorflow"),
    ],
)
def test_install_lines(line, expected):
    assert without_tensorflow(line, ["torch>=2"]) == expected


def test_an_installed_version_tells_the_dialect(tmp_path):
    assert detect_dialect(saved(tmp_path, "!pip install tensorflow==2.3.1", START)).keras == (2, 3)


def test_a_python2_notebook_gets_a_python3_kernel(tmp_path):
    kernel = {"name": "python2", "display_name": "Python 2"}
    path = saved(
        tmp_path, "%pwd\nn = 7 / 2", kernelspec=kernel, language_info={"name": "python", "version": "2.7.9"}
    )
    _, book = ported(path)
    assert (book.cells[0].source, book.metadata.kernelspec.name) == ("%pwd\nn = 7 // 2", "python3")
    assert sources(saved(tmp_path, "%pwd\nprint 1", "x = 1")) == ["%pwd\nprint(1)", "x = 1"]


def test_one_old_cell_does_not_change_a_python3_notebooks_division(tmp_path):
    path = saved(tmp_path, "print 1", "n = 7 / 2", language_info={"name": "python", "version": "3.8.1"})
    assert sources(path) == ["print(1)", "n = 7 / 2"]


def test_a_notebook_without_tensorflow_stays_byte_for_byte(tmp_path):
    path = saved(tmp_path, "print(1)")
    assert ported(path)[0].output.read_bytes() == path.read_bytes()


def test_version_3_is_read(tmp_path):
    cell = {
        "cell_type": "code",
        "input": [f"{START}\n", "tf.ones([2])"],
        "language": "python",
        "metadata": {},
        "outputs": [],
    }
    content = {
        "nbformat": 3,
        "nbformat_minor": 0,
        "metadata": {},
        "worksheets": [{"cells": [cell], "metadata": {}}],
    }
    (tmp_path / "old.ipynb").write_text(json.dumps(content), "utf-8-sig")
    assert sources(tmp_path / "old.ipynb")[0].endswith("torch.ones([2])")


def test_a_notebook_runs_on_the_reference(tmp_path):
    path = saved(
        tmp_path,
        "%matplotlib inline",
        f"from __future__ import division\n{START}",
        "%time print(int(tf.add(1, 2)))",
    )
    assert live.printed(lambda: live.execute_on_reference(read_source(path).runnable_tree())) == "3\n"


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"nbformat": 9}', '{"nbformat": 4, "metadata": {}, "cells": [{}]}']
)
def test_a_damaged_notebook_is_refused(text, tmp_path):
    (tmp_path / "bad.ipynb").write_text(text)
    with pytest.raises(porter.PorterError, match="bad.ipynb:1: not a valid notebook"):
        porter.convert(tmp_path / "bad.ipynb", "torch")
