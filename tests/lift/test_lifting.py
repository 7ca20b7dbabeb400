"""What a lifted port looks like, what it keeps, and what stays deferred."""

import pytest

import porter
from porter.lift import programs
from porter.support.plain.graph.state import reset_state
from tests import live
from tests.lift import building_cases, cases
from tests.lift.cases import REGRESSION, SESSION, START, STEP, TRAIN

KEPT = cases.KEPT | building_cases.KEPT
REFUSED = [*cases.REFUSED.items(), *building_cases.REFUSED.items()]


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


@pytest.mark.parametrize("case", KEPT)
def test_lifting_keeps(case):
    code = START + KEPT[case]
    assert porter.convert_source(code, "torch").lifted
    live.assert_same_output(live.port_output(code, "torch"), live.port_output(code, "torch", lift=False))


@pytest.mark.parametrize(("reason", "body"), REFUSED, ids=[reason for reason, _ in REFUSED])
def test_the_deferred_form_stays(reason, body):
    code = START + body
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


HOLDER = """\
class Net:
    def __init__(self):
        self.v = {made}
        self.y = x * {read}

    def {method}(self, sess):
        return sess.run(self.y, {{x: data}})

net = Net()
"""


@pytest.mark.parametrize(
    ("made", "read", "method", "keys"),
    [
        ("tf.Variable(2.0)", "self.v", "predict", 1),
        ("[tf.Variable(2.0), tf.Variable(3.0)]", "self.v[1]", "predict", 2),
        ("tf.Variable(2.0)", "self.v", "eval", None),
    ],
)
def test_a_class_with_variables_is_a_module_unless_a_name_clashes(made, read, method, keys, target):
    code = START + HOLDER.format(made=made, read=read, method=method) + SESSION + f"net.{method}(sess)\n"
    net = live.execute_port(porter.convert_source(code, target), target)["net"]
    assert (len(net.state_dict()) if hasattr(net, "state_dict") else None) == keys


def test_lifted_and_deferred_ports_read_each_other_s_checkpoints(tmp_path):
    start = START + TRAIN.replace("GradientDescent", "Adam") + "saver = tf.train.Saver()\n" + SESSION
    saving = start + STEP + f"saver.save(sess, {str(tmp_path / 'model')!r})\n" + STEP + STEP
    restoring = start + f"saver.restore(sess, {str(tmp_path / 'model')!r})\n" + STEP + STEP
    assert porter.convert_source(saving, "torch").lifted and porter.convert_source(restoring, "torch").lifted
    for lift in (True, False):
        expected = live.port_output(saving, "torch", lift=lift).partition("\n")[2]
        reset_state()
        live.assert_same_output(live.port_output(restoring, "torch", lift=not lift), expected)
        reset_state()
