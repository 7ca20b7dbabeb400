"""Code that the targets would run as it is, and give other numbers for."""

import pytest

import porter
from tests import live
from tests.convert.cases import PRELUDE
from tests.convert.forms import check_form

HIDDEN = (
    PRELUDE
    + """
def hidden(values, dtype):
    return tf.constant(values, dtype=getattr(np, dtype))
big, two = hidden([16777217, 3], "int32"), hidden([2, 2], "int32")
"""
)
UPDATED = (
    PRELUDE
    + """
w = tf.Variable([1.0, 2.0])
def rows(values):
    kept = []
    KEEP
    return kept
kept = rows(w) + rows(OTHER)
w.assign([5.0, 6.0])
show(*kept)
"""
)
KEEPERS = {
    "loop": "for row in values: kept.append(row)",
    "unpacking": "a, b = values; kept += [a, b]",
    "extend": "kept.extend(values)",
    "maximum": "kept.append(max(values))",
}
DISTRIBUTED = (
    PRELUDE
    + """
class Centred(tf.keras.layers.Layer):
    def build(self, shape):
        self.calls = self.add_weight(name="calls", shape=(), initializer="zeros", trainable=False)
    def call(self, x):
        self.calls.assign_add(1.0)
        return x - tf.reduce_mean(x, axis=0) + 1.0
inner = Centred()
layer = tf.keras.layers.TimeDistributed(inner)
x = rng.randn(3, 4, 2).astype("float32")
"""
)
IN_A_GRAPH = """
import numpy as np
import tensorflow.compat.v1 as tf
tf.disable_eager_execution()
x = tf.placeholder(tf.float32, [None, 2])
norm = tf.keras.layers.BatchNormalization()
y = norm(x)
made = [norm.moving_mean * 2, -norm.moving_mean, norm.weights[2][1:], norm.gamma + 1.0]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    norm.set_weights([np.array([3.0, 4.0], "float32")] * 4)
    print(*np.concatenate(sess.run(made)))
"""


@pytest.mark.parametrize("quotient", ["big / two", "big / 2", "33554435 / two", "(big + 1) / len(two)"])
def test_integers_of_unknown_dtype_divide_to_float64(quotient, target):
    check_form(f"{HIDDEN}show({quotient})", ["ps.divide"], [], target)


@pytest.mark.parametrize("quotient", ["x / 2.0", "x / tf.ones(2)", "0.5 * x * tf.abs(x / 2)"])
def test_a_division_beside_floats_stays(quotient, target):
    check_form(f"{HIDDEN}x = hidden([1, 3], 'float32')\nshow({quotient})", [], ["ps.divide"], target)


@pytest.mark.parametrize("other", ["np.ones(2, 'float32')", "tf.ones(2)"])
@pytest.mark.parametrize("keeper", KEEPERS)
def test_rows_of_what_may_be_a_variable_keep_their_values(keeper, other, target):
    check_form(UPDATED.replace("KEEP", KEEPERS[keeper]).replace("OTHER", other), [], [], target)


def test_a_list_of_variables_keeps_the_variables(target):
    code = UPDATED.replace("KEEP", KEEPERS["loop"]).replace("OTHER", "[w]")
    check_form(code, ["ps.value_of"], [], target)


def test_rows_of_a_variable_in_an_unknown_object_keep_their_values(target):
    code = "w = tf.Variable([1.0, 2.0])\na, b = tf.train.Checkpoint(pair=w).pair\nw.assign(-w)\nshow(a, b)"
    check_form(PRELUDE + code, [], [], target)


def test_a_variable_in_a_loops_pattern_is_marked():
    code = "import tensorflow as tf\nfor a, b in [tf.Variable([1.0, 2.0])]:\n    print(a, b)\n"
    (todo,) = porter.convert_source(code, "torch").todos
    assert "later updates" in todo.message


def test_operators_on_keras_weights_are_part_of_a_graph(target):
    live.assert_same_output(live.port_output(IN_A_GRAPH, target), "6.0 8.0 -3.0 -4.0 4.0 4.0 5.0")


@pytest.mark.parametrize("mask", ["None", "tf.constant(rng.rand(3, 4) > 0.5)"])
def test_a_users_layer_is_distributed_step_by_step(mask, target):
    code = f"{DISTRIBUTED}show(layer(x, mask={mask}), inner.calls)"
    check_form(code, [], ["(porter)"], target)
    expected = live.printed(lambda: live.execute(code))
    live.assert_same_output(live.printed(lambda: live.execute_on_reference(code)), expected)


@pytest.mark.parametrize(("first", "level"), [("Flatten()", "note"), ("Masking()", "todo")])
def test_a_users_layer_that_is_distributed_in_a_graph_is_marked(first, level):
    code = f"{DISTRIBUTED}tf.keras.Sequential([tf.keras.layers.{first}, layer]).predict(x)"
    marks = porter.convert_source(code, "torch").marks
    assert [mark.level for mark in marks if mark.name.endswith("TimeDistributed")] == [level]
    built_in = porter.convert_source(code.replace("(inner)", "(tf.keras.layers.Dense(1))"), "torch").marks
    assert not [mark for mark in built_in if mark.name.endswith("TimeDistributed")]
