"""What a port looks like: the user's text stays, and what is proved is spelled natively."""

import ast
import textwrap

import pytest

import porter
from tests import live

START = "import numpy as np\nimport tensorflow as tf\n"
DEVICE = '\nif torch.cuda.is_available():\n    torch.set_default_device("cuda")\n'


def port_of(body, target="torch"):
    return porter.convert_source(START + textwrap.dedent(body), target)


def body_of(body, target="torch"):
    """The port without its imports."""
    lines = port_of(body, target).code.replace(DEVICE, "").splitlines()
    return "\n".join(line for line in lines if not line.startswith(("import ", "from "))).strip("\n")


def same_text(actual, expected):
    assert actual == textwrap.dedent(expected).strip("\n")


def test_a_training_step_reads_as_the_targets_own():
    source = """
        W = tf.Variable(tf.zeros([784, 10]))

        def step(x, y):  # one batch
            with tf.GradientTape() as tape:
                p = tf.nn.softmax(tf.matmul(x, W))
                loss = -tf.reduce_mean(y * tf.math.log(p))
            grad = tape.gradient(loss, W)
            W.assign_sub(0.1 * grad)

        step(tf.ones([2, 784]), tf.ones([2, 10]))
    """
    expected = """
        W = nn.Parameter(torch.zeros([784, 10]))

        def step(x, y):  # one batch
            p = torch.softmax(x @ W, dim=-1)
            loss = -torch.mean(y * torch.log(p))
            grad = torch.autograd.grad(loss, W, allow_unused=True)[0]
            with torch.no_grad():
                W.sub_(0.1 * grad)

        step(torch.ones([2, 784]), torch.ones([2, 10]))
    """
    same_text(body_of(source), expected)


STEP = """
    params = [tf.Variable([1.0, 2.0])]
    opt = tf.keras.optimizers.Adam(0.1)
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(params[0] ** 2)
    grads = tape.gradient(loss, params)
    opt.apply_gradients(zip(grads, params))
"""


def test_the_usual_step_becomes_backward_and_step(target):
    clear = "zero_grad" if target == "torch" else "clear_grad"
    body = body_of(STEP, target)
    assert "opt = ps.Adam(0.1, params=params)\n" in body
    assert body.endswith(f"opt.{clear}()\nloss.backward()\nopt.step()")


@pytest.mark.parametrize(
    "more",
    [
        "print(grads[0])",
        "opt.apply_gradients(zip(params, params))",
        "params = params[:1]",
        "tf.gather(params[0], [0]), tf.keras.optimizers.Adagrad()",
    ],
)
def test_the_step_stays_if_more_depends_on_it(more):
    assert "backward" not in body_of(f"{STEP}    {more}\n")


def test_code_without_tensorflow_stays_byte_for_byte(target):
    code = "import numpy as np\n\ndef f( a,b ):\t# odd\n    a += b ;  return np.mean(a)[::-1]\nx = f'{1 !r}'"
    assert porter.convert_source(code, target).code == code


def test_unrelated_code_beside_tensorflow_stays(target):
    helper = "def plot( values,k ):\n    values += k\n    return np.mean( values )/k   # why not"
    assert helper in body_of(f"{helper}\nx = tf.ones(2)\n", target)


def test_every_comment_survives(target):
    source = """
        # above the import
        from tensorflow import nn  # beside the import
        w = tf.Variable(1.0)
        # above the tape
        with tf.GradientTape() as tape:  # beside the tape
            # first in the tape
            y = tf.multiply(w,  # inside a call
                            w)
            # last in the tape
        # above the update
        w.assign_sub(tape.gradient(y, w))  # beside the update
        # above the second
        w.assign(w * 2)  # beside the second
        # above the decorator
        @tf.function  # beside the decorator
        def f(x):
            return nn.relu(x)
        if w > 1:
            pass
        # above the elif
        elif tf.reduce_any(w > 0):  # beside the elif
            pass
    """
    comments = [line.partition("#")[2] for line in source.splitlines() if "#" in line]
    code = port_of(source, target).code
    assert [comment for comment in comments if code.count(f"#{comment}\n") != 1] == []


def test_line_breaks_in_a_call_stay():
    source = """
        x = tf.ones([2, 2])
        y = tf.concat(
            [x, x],
            axis=1,
        )
    """
    assert "torch.cat(\n    [x, x],\n    dim=1,\n)" in body_of(source)


def test_statements_on_one_line(target):
    code = "import tensorflow as tf; import os\nw = tf.Variable(1.0); w.assign_add(w); n = 2\nif n: w.assign(w * n)\n"
    assert live.port_output(code + "m = 1; print(float(w), os.sep)", target) == "4.0 /\n"


def test_the_source_map_follows_statements():
    port = port_of(
        "w = tf.Variable(1.0)\nwith tf.GradientTape() as t:\n    y = w * w\ng = t.gradient(y, w)\n"
    )
    lines, original = port.code.splitlines(), port.original.splitlines()
    pairs = {
        lines[ported - 1].split()[0]: original[source - 1].split()[0]
        for ported, source in port.source_map.items()
    }
    assert [pairs[name] for name in "wyg"] == list("wyg")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("y = tf.no_such_op(x)", "no row for tf.no_such_op"),
        ("y = tf.reduce_sun(x)", "it knows tf.reduce_sum"),
        ("y = tf.reduce_sum(x, colour=1)", "no argument `colour`"),
        ("y = tf.load_op_library('zero.so')", "not ported"),
        ("y = tfa.activations.mish(x)", "tensorflow_addons"),
        ("y = vars(tf.nn).copy() | tf.nn()", "used as a value"),
        ("y = x.graph.version()", "`graph` is not ported"),
    ],
)
def test_what_cannot_be_ported_is_marked_and_raises_when_reached(line, said, target):
    port = port_of(
        f"import tensorflow_addons as tfa\nx = tf.ones(2)\ndef f():\n    {line}\nz = tf.exp(x)\n", target
    )
    assert {(mark.line, said in mark.message) for mark in port.todos} == {(6, True)}
    assert f"    # TODO(porter): {port.todos[0].message}\n" in port.code
    assert not any(
        isinstance(node, ast.Name) and node.id in ("tf", "tfa") for node in ast.walk(ast.parse(port.code))
    )
    module = live.execute_port(port, target)
    assert float(module["z"][0]) == pytest.approx(2.718282)
    with pytest.raises(NotImplementedError):
        module["f"]()


def test_a_file_with_unported_bases_decorators_and_defaults_still_imports(target):
    source = """
        import tensorflow_probability as tfp
        class Prior(tfp.distributions.Normal):
            pass
        @tfp.experimental.jit(3)
        def f(kind=tfp.Kind):
            return 1
    """
    module = live.execute_port(port_of(source, target), target)
    for name in ("Prior", "f"):
        with pytest.raises(NotImplementedError):
            module[name]()


@pytest.mark.parametrize(
    ("body", "after"),
    [
        ("return x + np.random.rand()", ""),
        ("global calls; calls += 1", ""),
        ("return x * rate", "rate = rate / 2"),
    ],
)
def test_python_that_tracing_ran_once_is_marked(body, after):
    source = f"rate = calls = 1\n@tf.function\ndef f(x):\n    {body}\nfor _ in range(3):\n    f(tf.ones(1))\n    {after}\n"
    assert [(mark.line, mark.name) for mark in port_of(source).todos] == [(6, "tf.function")]
    assert not port_of(source.replace("@tf.function\n", "")).todos


def test_settings_without_effect_are_removed(target):
    same_text(body_of("tf.config.run_functions_eagerly(True)\nx = 1\n", target), "x = 1")


def test_a_sum_outside_a_tape_keeps_no_graph_alive(target):
    module = live.execute_port(port_of("w = tf.Variable(1.0)\ntotal = 0\ntotal += w * w\n", target), target)
    assert not module["total"].requires_grad


def test_updated_variables_stay_leaves(target):
    source = """
        w = tf.Variable([1.0, 2.0])
        for p in (w,):
            p.assign_sub(w * 0.5)
            p[0].assign(7.0)
        w.assign_add([1, 1])
    """
    w = live.execute_port(port_of(source, target), target)["w"]
    assert (w.is_leaf, w.requires_grad, w.tolist()) == (True, True, [8.0, 2.0])
