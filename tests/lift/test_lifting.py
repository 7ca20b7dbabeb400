"""What a lifted port looks like, what it keeps, and what stays deferred."""

import pytest

import porter
from porter.lift import programs
from tests import live

START = """\
import numpy as np
import tensorflow as tf

data = np.array([[1.0, 2.0], [3.0, -1.0]])
x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[0.5], [0.25]])
"""
TRAIN = """\
# the objective
loss = tf.reduce_mean(tf.matmul(x, w) ** 2)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
"""
SESSION = "sess = tf.Session()\nsess.run(tf.global_variables_initializer())\n"
STEP = "_, value = sess.run([train, loss], {x: data})\nprint(value)\n"
REGRESSION = START + TRAIN + SESSION + STEP


def test_a_train_op_becomes_the_usual_step():
    code = porter.convert_source(REGRESSION, "torch").code
    assert "    # the objective\n    loss = " in code
    assert "    optimizer.zero_grad()\n    loss.backward()\n    optimizer.step()\n" in code
    assert "value = train_step(x=data)\n" in code
    assert "sess" not in code and "placeholder" not in code


def test_the_source_map_follows_a_moved_statement():
    port = porter.convert_source(REGRESSION, "torch")
    line = next(n for n, text in enumerate(port.code.split("\n"), 1) if "loss = " in text)
    assert REGRESSION.split("\n")[port.source_map[line] - 1].startswith("loss = ")


def test_lifting_can_be_switched_off():
    port = porter.convert_source(REGRESSION, "torch", lift=False)
    assert not port.lifted and "ps.Session()" in port.code and not port.marks


def test_a_failure_of_the_lifter_leaves_the_deferred_form(monkeypatch):
    monkeypatch.setattr(programs, "lift", lambda *_: 1 / 0)
    port = porter.convert_source(REGRESSION, "torch")
    assert port.code == porter.convert_source(REGRESSION, "torch", lift=False).code
    assert "ZeroDivisionError" in port.marks[0].message


def test_one_run_draws_once(target):
    code = START + "noise = tf.random_normal([50])\ndouble = noise + noise\n" + SESSION
    code += "a, b = sess.run([noise, double])\nprint(np.allclose(2 * a, b), np.allclose(a, sess.run(noise)))"
    assert porter.convert_source(code, target).lifted
    assert live.port_output(code, target) == "True False\n"


KEPT = {
    "fetches are read before the update": TRAIN + SESSION + STEP + STEP,
    "a run needs only the feeds of its fetch": TRAIN
    + "size = tf.reduce_sum(w)\n"
    + SESSION
    + "print(size.eval(session=sess))",
    "feeds take the placeholder's dtype": "n = tf.placeholder(tf.int32)\n"
    + SESSION
    + "print(sess.run(n * 2, {n: 2.7}))",
    "numpy draws once": "np.random.seed(0)\ny = x * np.random.rand()\n"
    + SESSION
    + "print(sess.run(y, {x: data}), sess.run(y, {x: data}))",
    "draws keep their order": "np.random.seed(0)\ny = x * np.random.rand() + tf.Variable(np.random.rand())\n"
    + SESSION
    + "print(sess.run(y, {x: data}))",
    "a feed keeps its placeholder": "feed = {x: data}\nx = tf.tanh(x)\n"
    + SESSION
    + "print(sess.run(x, feed))",
    "feeding a second name feeds the node": "h = tf.matmul(x, w)\ny = h * 2\nalias = h\n"
    + SESSION
    + "print(sess.run(y, {x: data, alias: [[7.0]]}))",
    "a name for two variables": "y = tf.matmul(x, w)\nw = tf.Variable(3.0)\nloss = tf.reduce_sum(y * w)\n"
    "train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)\n" + SESSION + STEP + STEP,
    "a fetched variable is a copy": TRAIN + SESSION + "old = sess.run(w)\n" + STEP + "print(old)",
}


@pytest.mark.parametrize("case", KEPT)
def test_lifting_keeps(case):
    code = START + KEPT[case]
    assert porter.convert_source(code, "torch").lifted
    live.assert_same_output(live.port_output(code, "torch"), live.port_output(code, "torch", lift=False))


SHOW = "print(sess.run(y, {x: data}))\n"
REFUSED = {
    "changes after the graph has read it": "scale = 2.0\ny = x * scale\nscale = 3.0\n" + SESSION + SHOW,
    "changes what the graph has read": "y = x * data\nview = data[0]\nview[0] = 9\n" + SESSION + SHOW,
    "which one run would use up": "sizes = map(float, '12')\ny = tf.add_n([x * n for n in sizes])\n"
    + SESSION
    + SHOW,
    "looks at a part of the graph": "y = x * 2\n" + SESSION + "print(y.name)\n",
    "an initializer that runs twice": TRAIN + SESSION + "sess.run(tf.global_variables_initializer())\n",
    "in this place": TRAIN
    + SESSION
    + "for _ in range(2):\n    sess.run(tf.global_variables_initializer())\n",
    "a second session": TRAIN + SESSION + SESSION,
    "`tf.train.Saver`": TRAIN + "saver = tf.train.Saver()\n" + SESSION,
    "several updates": TRAIN
    + "reset = w.assign(w * 0)\n"
    + SESSION
    + "sess.run([train, reset], {x: data})\n",
    "fed in some runs only": "h = tf.matmul(x, w)\ny = h * 2\n"
    + SESSION
    + "feed = {x: data}\nif data[0, 0]:\n    feed[h] = [[1.0]]\nsess.run(y, feed)\n",
    "may leave out a part": "class Net:\n    def __init__(self, plain):\n        self.y = x * 2\n"
    "        if plain:\n            return\n        self.y += 1\n"
    "net = Net(True)\n" + SESSION + "sess.run(net.y, {x: data})\n",
    "compares nodes": "y = tf.cast(x == x, tf.float32)\n" + SESSION + SHOW,
    "both starts a variable": "noise = tf.random_normal([2])\nv = tf.Variable(noise)\ny = x + noise\n"
    + SESSION
    + SHOW,
    "made more than once": "class Net:\n    def __init__(self):\n        self.v = tf.Variable(1.0)\n"
    "a = Net()\nb = Net()\n" + SESSION,
}


@pytest.mark.parametrize("reason", REFUSED)
def test_the_deferred_form_stays(reason):
    code = START + REFUSED[reason]
    port = porter.convert_source(code, "torch")
    assert [(mark.level, reason in mark.message) for mark in port.marks] == [("note", True)], port.marks
    assert port.code == porter.convert_source(code, "torch", lift=False).code


def test_a_class_in_another_file(tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "net.py").write_text(
        "import tensorflow as tf\n\n\nclass Net:\n    def __init__(self, scale):\n"
        "        self.x = tf.placeholder(tf.float32)\n        self.y = self.x * scale\n"
    )
    (project / "main.py").write_text(
        "import tensorflow as tf\nfrom net import Net\n\nnet = Net(3)\n"
        "print(tf.Session().run(net.y, {net.x: 2}))\n"
    )
    main, net = porter.convert(project, "torch", write=False).files
    assert "print(net.evaluate_y(x=2))" in main.code and "y = x * self.scale" in net.code
