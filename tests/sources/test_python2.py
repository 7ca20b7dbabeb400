"""Python 2 becomes Python 3 that computes the same."""

from pathlib import Path

import pytest

import porter
from porter.sources.files import parse_source
from tests import live

OLD = """
import numpy as np
import tensorflow as tf

def share(total, parts):
    return total / parts

sizes = {"a": 7}
half = np.array([5, 9])
alias = half
half /= 2
count = 9
count /= 2
for name, size in sizes.iteritems():
    print name, size / 2, size / 2.0, share(size, 2), share(7.0, 2), -size / 2
print alias.tolist(), count, [i for i in xrange(5 / 2)], 1 <> 2, 010, `3L`
print (tf.constant([7, -7]) / 2).numpy().tolist()
print (tf.constant([7.0]) / np.array([2.0], "float32")).numpy().tolist()
try:
    raise ValueError, "old"
except ValueError, error:
    print error
"""
PRINTED = "a 3 3.5 3 3.5 -4\n[2, 4] 4 [0, 1] True 8 3\n[3, -4]\n[3.5]\nold\n"


def test_the_port_computes_what_python2_did(target):
    assert live.port_output(OLD, target) == PRINTED


def test_the_reference_computes_what_python2_did():
    tree = parse_source(OLD, Path("old.py")).runnable_tree()
    assert live.printed(lambda: live.execute_on_reference(tree)) == PRINTED


def test_a_graph_divides_as_python2_did(target):
    code = """
import tensorflow as tf
def share(total, parts): return total / parts
n, x = tf.placeholder(tf.int32, [1]), tf.placeholder(tf.float32, [1])
values = tf.Session().run([n / 2, share(x, 2), share(n, 2)], {n: [7], x: [7]})
print [float(v[0]) for v in values], share(7, 2)
"""
    assert live.port_output(code, target) == "[3.0, 3.5, 3.0] 3\n"


def test_proved_divisions_stay_operators():
    port = porter.convert_source("n = 7\nprint n / 2, n / 2.0\n", "torch")
    assert port.code == "n = 7\nprint(n // 2, n / 2.0)\n"
    assert [mark.name for mark in port.marks] == ["Python 2"]


@pytest.mark.parametrize(
    "code",
    [
        "from __future__ import division\nprint 7 / 2\n",
        "from __future__ import (print_function,\n    division)\nfor i in xrange(2): print(7 / 2)\n",
        "from six.moves import xrange\nfor i in xrange(2): print(7 / 2)\n",
        "xrange = range\nfor i in xrange(2): print(7 / 2)\n",
        "print(f'{1}', 7 / 2, lambda d: d.iteritems())\n",
        "print(7 / 2)\n",
    ],
)
def test_true_division_stays(code):
    assert "7 / 2" in porter.convert_source(code, "torch").code


def test_tabs_mixed_with_spaces_count_eight_columns():
    code = 'if 1:\n        x = """a\n\tb"""\n\tprint repr(x)\n'
    assert live.port_output(code, "torch") == "'a\\n\\tb'\n"


def test_what_a_python2_script_imports_is_python2_too(tmp_path):
    (source := tmp_path / "old").mkdir()
    (source / "main.py").write_text("import sizes\nprint sizes.HALF\n")
    (source / "sizes.py").write_text("HALF = 7 / 2\n")
    (source / "other.py").write_text("HALF = 7 / 2\n")
    output = porter.convert(source, "torch").output
    assert [(output / name).read_text() for name in ("sizes.py", "other.py")] == [
        "HALF = 7 // 2\n",
        "HALF = 7 / 2\n",
    ]


def test_a_mark_names_the_stored_line_when_an_import_is_added():
    port = porter.convert_source(
        "import tensorflow as tf\nprint reduce(max, [1])\ntf.no_such_op(1)\n", "torch"
    )
    assert "from functools import reduce" in port.code
    assert [mark.line for mark in port.todos] == [3]
