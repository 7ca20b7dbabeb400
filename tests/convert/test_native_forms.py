"""A native form is used where it is proved exact, not in the near misses, and the numbers agree."""

import functools

import pytest

import porter
from tests import live
from tests.convert.cases import PRELUDE

# At this tie TensorFlow gives x the whole gradient, and the targets' maximum gives it half.
TIE = "x, y = tf.Variable([1.0, 2.0]), tf.constant([1.0, 3.0])\n"
TAPED = """
with tf.GradientTape() as tape:
    z = {}
show(tape.gradient(z, x))
"""
STEP = """
def step():
    with tf.GradientTape() as tape:
        z = {}
    return tape.gradient(z, x)
show(step(), step())
"""
CELL = """
class Cell:
    h = 1.0
    def run(self):
        {}
        {}
        return z
cell = Cell()
"""
CUSTOM = "@tf.custom_gradient\ndef f(a):\n    return {}\n"
LOOKUP = """
table = tf.Variable([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
optimizer = {}
for ids in ([0, 0, 1], [2, 2]):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.nn.embedding_lookup(table, tf.constant(ids)) ** 2)
    gradient = tape.gradient(loss, table)
    {}
    optimizer.apply_gradients([(gradient, table)])
show(table)
"""
ADAM = "tf.keras.optimizers.Adam(0.1)"
LOGITS = """
z = tf.Variable(rng.randn(2, 3, 3).astype("float32") * 90)
labels = tf.constant([[0, 2, 1], [1, 1, 0]])
"""

# Each has a source, a piece of a native form, and the targets whose port must hold that piece.
BOTH, TORCH, NEITHER = ("torch", "paddle"), ("torch",), ()
CASES = {
    "outside_the_tape": (TIE + "show(tf.maximum(x, y))" + TAPED.format("x * y"), "{}.maximum", BOTH),
    "function_called_outside": (
        TIE + "def top():\n    return tf.maximum(x, y)\nshow(top())" + TAPED.format("x * y"),
        "{}.maximum",
        BOTH,
    ),
    "function_called_inside_too": (
        TIE + "def top():\n    return tf.maximum(x, y)\nshow(top())" + TAPED.format("top()"),
        "{}.maximum",
        NEITHER,
    ),
    "function_handed_over": (
        TIE + "import functools\ndef top(a):\n    return tf.maximum(x, y) * a\nshow(top(1))\n"
        "later = functools.partial(top, 2)" + TAPED.format("later()"),
        "{}.maximum",
        NEITHER,
    ),
    "lazy_generator": (
        TIE + "tops = (tf.maximum(x, y) for _ in range(1))" + TAPED.format("next(tops)"),
        "{}.maximum",
        NEITHER,
    ),
    "tape_entered_later": (
        TIE + "tape = tf.GradientTape()\nwith tape:\n    z = tf.maximum(x, y)\nshow(tape.gradient(z, x))",
        "{}.maximum",
        NEITHER,
    ),
    "tape_in_a_context_manager": (
        TIE + "import contextlib\n@contextlib.contextmanager\ndef taping():\n"
        "    with tf.GradientTape() as inner:\n        yield inner\n"
        "with taping() as tape:\n    z = tf.maximum(x, y)\nshow(tape.gradient(z, x))",
        "{}.maximum",
        NEITHER,
    ),
    "second_order": (
        "x = tf.Variable([[1.0, 2.0]])\nwith tf.GradientTape() as outer:\n"
        "    with tf.GradientTape() as inner:\n"
        "        z = tf.math.l2_normalize(x, 1)[0, 0]\n    slope = inner.gradient(z, x)\n"
        "show(outer.gradient(slope, x))",
        "F.normalize",
        TORCH,
    ),
    "dense_optimizer": (LOOKUP.format(ADAM, "pass"), "table[", BOTH),
    "dense_momentum": (LOOKUP.format("tf.keras.optimizers.SGD(0.1, 0.9)", "pass"), "table[", BOTH),
    "dense_rmsprop": (
        LOOKUP.format("tf.keras.optimizers.RMSprop(0.1, momentum=0.5)", "pass"),
        "table[",
        BOTH,
    ),
    "dense_decay": (LOOKUP.format("tf.keras.optimizers.AdamW(0.1, 0.5)", "pass"), "table[", BOTH),
    "dense_legacy": (LOOKUP.format("tf.keras.optimizers.legacy.Adam(0.1)", "pass"), "table[", BOTH),
    "clipped_data": (LOOKUP.format(ADAM, "show(tf.clip_by_norm(loss, 1.0))"), "table[", BOTH),
    "lazy_optimizer": (LOOKUP.format("tf.keras.optimizers.legacy.SGD(0.1, 0.9)", "pass"), "table[", NEITHER),
    "clipping_optimizer": (LOOKUP.format("tf.keras.optimizers.SGD(clipnorm=1.0)", "pass"), "table[", NEITHER),
    "clipped_rows": (LOOKUP.format(ADAM, "show(tf.linalg.global_norm([gradient]))"), "table[", NEITHER),
    "rows_read": (LOOKUP.format(ADAM, "show(gradient.values)"), "table[", NEITHER),
    "row_kept_over_an_update": (
        TIE + "def step(i):\n    old = tf.gather(x, i)\n    x.assign_add(y)\n    return old * 2\n"
        "show(step(tf.constant(1)))" + TAPED.format("x * y"),
        ".clone()",
        BOTH,
    ),
    "row_spent_at_once": (
        TIE + "def twice(i):\n    old = tf.gather(x, i)\n    return old * 2\n"
        "show(twice(tf.constant(1)))" + TAPED.format("x * y"),
        ".clone()",
        NEITHER,
    ),
    "extreme_beside_a_mask": (
        TIE + "show(tf.boolean_mask(y, y > 9), tf.reduce_max(y))",
        "ps.reduce_max",
        NEITHER,
    ),
    "extreme_of_a_mask": (
        TIE + "picked = tf.boolean_mask(y, y > 9) * 2\nprint(float(tf.reduce_max(picked)))",
        "ps.reduce_max",
        BOTH,
    ),
    "global_from_a_variable": (
        TIE + "goal = x * 3\ngoals = [x * k for k in (1, 2)]\n" + STEP.format("x * goal * goals[1]"),
        "GradientTape",
        NEITHER,
    ),
    "global_list_that_grows": (
        TIE + "goals = [y * k for k in (1, 2)]\ngoals.append(x * 3)\n" + STEP.format("x * goals[2]"),
        "GradientTape",
        BOTH,
    ),
    "attribute_set_then_read": (
        TIE + CELL.format("self.h = x * x", "z = self.h * x") + STEP.format("cell.run()"),
        "GradientTape",
        NEITHER,
    ),
    "attribute_read_then_set": (
        TIE + CELL.format("z = self.h * x", "self.h = x * x") + STEP.format("cell.run()"),
        "GradientTape",
        BOTH,
    ),
    "updates_in_a_loop_over_gradients": (
        TIE + "with tf.GradientTape() as tape:\n    z = x * x\n"
        "for v, g in zip([x], tape.gradient(z, [x])):\n    v.assign_sub(g)\nshow(x)",
        "GradientTape",
        NEITHER,
    ),
    "custom_gradient": (
        TIE + CUSTOM.format("a * a, lambda up: up * 5") + TAPED.format("f(x)"),
        "nn.Parameter",
        BOTH,
    ),
    "custom_gradient_of_variables": (
        TIE + CUSTOM.format("a * x, lambda up, variables: (up, [up * 5])") + TAPED.format("f(y)"),
        "nn.Parameter",
        NEITHER,
    ),
    "dtypes_of_results": (
        "spec = (tf.TensorSpec([2], tf.int32), tf.TensorSpec([2]))\n"
        "for a, b in tf.data.Dataset.from_generator(lambda: [([1, 2], [3, 4])], output_signature=spec):\n"
        "    show(tf.reduce_mean(b), tf.reduce_mean(tf.one_hot(a, 3)), tf.reduce_mean(tf.range(0, 2, 0.5)))\n"
        "    show(tf.reduce_mean(tf.TensorArray(tf.float32, 1).write(0, b).stack()))\n"
        "show(tf.reduce_mean(tf.scan(lambda total, item: total + item, tf.ones(3), tf.constant(1.0))))\n"
        "show(tf.reduce_mean(tf.image.resize(np.ones((2, 2, 1), 'uint8'), [3, 3])))",
        "ps.reduce_mean",
        NEITHER,
    ),
    "dtypes_of_integer_results": (
        "for a in tf.data.Dataset.from_generator(lambda: [[1, 2]], tf.int32):\n"
        "    show(tf.reduce_mean(a), tf.reduce_mean(tf.one_hot(a, 3, 5, 0)), tf.reduce_mean(tf.range(4)))\n"
        "    show(tf.reduce_mean(tf.TensorArray(tf.int32, 1).write(0, a).stack()))\n"
        "show(tf.reduce_mean(tf.image.resize(np.ones((2, 2, 1), 'int32'), [3, 3], 'nearest')))",
        "{}.mean",
        NEITHER,
    ),
    "cast_of_an_array": (
        "a = np.array([-1.7, 0.0, 2.5])\n"
        "show(tf.cast(a, tf.int32), tf.cast(a, tf.bool), tf.cast(a > 0, 'float32'))",
        "ps.cast",
        NEITHER,
    ),
    "slice_of_a_shape": (
        "a = tf.ones([2, 3, 1])\nshow(tf.reshape(a, tf.shape(a)[:-1]), tf.zeros(tf.shape(a)[1:]))",
        "ps.int_list",
        NEITHER,
    ),
    "next_of_an_iterator": (
        "rows = iter(tf.data.Dataset.from_tensor_slices((np.ones((2, 3), 'f'), [1, 2])))\n"
        "a, b = rows.get_next()\nshow(tf.exp(a), b, tf.exp(rows.get_next_as_optional().get_value()[0]))",
        "{}.stack",
        NEITHER,
    ),
    "size": (TIE + "print(int(tf.size(x)) + 1, type(int(tf.size(y))))", "int32", NEITHER),
    "mean_cross_entropy": (
        LOGITS + "with tf.GradientTape() as tape:\n"
        "    mean = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, z))\n"
        "row = z[0, 0]\nshow(mean, tape.gradient(mean, z))\n"
        "show(tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(logits=row, labels=2)))",
        "F.cross_entropy",
        TORCH,
    ),
    "padding": (
        TIE + "n = 2\nimage = tf.reshape(tf.range(4.0), [1, 2, 2, 1])\n"
        "show(tf.pad(image, [[0, 0], [1, 0], [0, n], [0, 0]]), tf.pad(image[0], [[1, 0], [0, 0], [0, 1]]))\n"
        "show(tf.pad(tf.range(2), [[1, 2]], constant_values=-1), tf.pad(image[None], [[0, 1]] * 5))\n"
        "show(tf.pad(image[None], [[0, 0], [1, 0], [0, 1], [0, 0], [2, 0]], 'constant', 0.1))"
        + TAPED.format("tf.pad(x, [[1, 0]]) * [1.0, 2.0, 3.0]"),
        "F.pad",
        BOTH,
    ),
}


@functools.cache
def expected(name):
    return live.printed(lambda: live.execute(PRELUDE + CASES[name][0]))


@pytest.mark.parametrize("name", CASES)
def test_form(name, target):
    source, piece, targets = CASES[name]
    port = porter.convert_source(PRELUDE + source, target)
    assert (piece.format(target) in port.code) == (target in targets), port.code
    live.assert_same_output(live.printed(lambda: live.execute_port(port, target)), expected(name))
