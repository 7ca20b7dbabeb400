"""Converting again keeps both the user's edits and the source's changes."""

from pathlib import Path

import nbformat
import pytest

import porter

SOURCE = "import tensorflow as tf\n\na = tf.ones([1])\nb = 2\nc = 3\nd = tf.ones([4])\n"


def change(name, old, new):
    data = Path(name).read_bytes()
    assert old.encode() in data
    Path(name).write_bytes(data.replace(old.encode(), new.encode()))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_edits_survive_several_conversions(end, tree):
    tree({"a.py": SOURCE.replace("\n", end)})
    porter.convert("a.py", "torch")
    change("a_torch.py", "ones([1])", "ones([1])  # mine")
    for old, new in (("ones([4])", "zeros([4])"), ("zeros([4])", "zeros([5])"), ("zeros([5])", "zeros([5])")):
        change("a.py", old, new)
        conversion = porter.convert("a.py", "torch", merge=True)
        assert conversion.complete and conversion.merged == [Path("a_torch.py")]
        expected = f"a = torch.ones([1])  # mine\nb = 2\nc = 3\nd = torch.{new}\n".replace("\n", end)
        assert Path("a_torch.py").read_bytes().endswith(expected.encode())
    with pytest.raises(porter.PorterError, match="--merge"):
        porter.convert("a.py", "torch")


def test_a_conflict_keeps_both_sides(tree, cli):
    tree({"a.py": SOURCE})
    porter.convert("a.py", "torch")
    change("a_torch.py", "ones([4])", "ones([6])")
    change("a.py", "ones([4])", "ones([5])")
    result = cli("a.py", "--to", "torch", "--merge")
    assert result.exit_code == 1 and "a_torch.py: your edits conflict" in result.stderr
    sides = "<<<<<<< your edits\nd = torch.ones([6])\n=======\nd = torch.ones([5])\n>>>>>>> new conversion\n"
    assert Path("a_torch.py").read_text().endswith(sides)


def test_edited_support_and_data_stay_and_support_that_an_edit_may_call_too(tree):
    tree({"src/a.py": SOURCE + "e = tf.nest.flatten([a])\n", "src/settings.ini": "a"})
    porter.convert("src", "torch", "out")
    change("out/a.py", "b = 2", "b = ps.flatten([2])")
    change("out/port_support/plain/nest.py", "import annotations", "import annotations  # mine")
    tree({"src/a.py": SOURCE + "e = tf.nest.is_nested([a])\n", "out/settings.ini": "mine"})
    assert porter.convert("src", "torch", "out", merge=True).complete
    support = Path("out/port_support/plain/nest.py").read_text()
    assert all(part in support for part in ("# mine", "def flatten", "def is_nested"))
    assert Path("out/settings.ini").read_text() == "mine"
    tree({"src/settings.ini": "changed"})
    with pytest.raises(porter.PorterError, match="settings.ini.*cannot be merged"):
        porter.convert("src", "torch", "out", merge=True)


@pytest.mark.parametrize(("edited", "conflicts"), [(1, False), (2, True)])
def test_notebooks_merge_by_cells(edited, conflicts, tree):
    cells = [
        nbformat.v4.new_code_cell(code)
        for code in ("import tensorflow as tf", "tf.ones([1])", "tf.ones([4])")
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "a.ipynb")
    porter.convert("a.ipynb", "torch")
    book = nbformat.read("a_torch.ipynb", 4)
    book.cells[edited].source += "  # mine"
    book.cells[0].execution_count = 1
    book.cells.insert(1, nbformat.v4.new_markdown_cell("My note"))
    nbformat.write(book, "a_torch.ipynb")
    change("a.ipynb", "ones([4])", "ones([5])")
    assert bool(porter.convert("a.ipynb", "torch", merge=True).conflicts) == conflicts
    merged = nbformat.read("a_torch.ipynb", 4)
    nbformat.validate(merged)
    assert len(merged.cells) == 4 and merged.cells[:2] == book.cells[:2]
    assert "# mine" in merged.cells[edited + 1].source and "torch.ones([5])" in merged.cells[3].source
