"""Gradients become the target's own calls where that is exact, and stay in the support code where not."""

import pytest

from tests.convert.cases import PRELUDE
from tests.convert.forms import check_form

START = (
    PRELUDE
    + """
class Net(tf.Module):
    def __init__(self):
        self.table = tf.Variable(rng.randn(4, 2).astype("float32"))
        self.w = tf.Variable([1.0, -2.0])
    def __call__(self, x):
        return tf.reduce_sum(tf.tanh(x * self.w) * self.table)
net = Net()
x = tf.constant([0.5, 0.25])
"""
)


def training(step, optimizer="Adam(0.1)", loss="net(x) ** 2", before=""):
    body = "".join(f"    {line}\n" for line in step.strip().splitlines())
    return f"""{START}{before}
opt = tf.keras.optimizers.{optimizer}
for _ in range(3):
    with tf.GradientTape() as tape:
        loss = {loss}
{body}show(net.w, net.table)
"""


TAKE = "grads = tape.gradient(loss, net.trainable_variables)\n"
DENSE = "grads = [tf.convert_to_tensor(g) for g in tape.gradient(loss, net.trainable_variables)]\n"
CLIP = "grads, norm = tf.clip_by_global_norm(grads, 0.5)\n"
APPLY = "opt.apply_gradients(zip(grads, net.trainable_variables))\n"
GATHERED = {"loss": "tf.reduce_sum(tf.gather(net.table, [1, 1, 3]) ** 2 * net.w)", "optimizer": "SGD(0.1)"}
TWO_TAPES = f"""{START}
for _ in range(2):
    with tf.GradientTape() as first, tf.GradientTape() as second:
        y = net(x)
        a, b = y * y, tf.exp(y)
    da = first.gradient(a, net.w)
    BETWEEN
    db = second.gradient(b, net.table)
    net.w.assign_sub(0.1 * da)
    show(da, db)
"""

# Each case: a program, what its port must hold, and what it must not.
CASES = {
    "named_list": (
        training("""
# which to train
weights = net.trainable_variables
grads = tape.gradient(loss, weights)
opt.apply_gradients(grads_and_vars=zip(grads, weights))"""),
        ["opt.step()", "# which to train"],
        ["weights"],
    ),
    "clipped": (training(TAKE + CLIP + APPLY, "SGD(0.1)"), ["global_clipnorm=0.5", "opt.step()"], ["grads"]),
    "norm_is_read": (
        training(TAKE + CLIP + APPLY + "show(norm)"),
        ["ps.clip_by_global_norm"],
        ["ps.gradient"],
    ),
    "clipped_twice": (training(TAKE + CLIP + APPLY, "SGD(0.1, clipvalue=0.1)"), ["apply_gradients"], []),
    "made_dense": (training(DENSE + CLIP + APPLY, **GATHERED), ["opt.step()"], ["convert_to_tensor"]),
    "rows_are_clipped": (training(TAKE + CLIP + APPLY, **GATHERED), ["ps.gradient"], ["opt.step()"]),
    "list_is_extended": (training(TAKE + "show(*(list(grads) + [x]))\n" + APPLY), [], ["ps.gradient"]),
    "integer_among_the_trainable": (
        training(TAKE + "show(grads[1])", before="net.count = tf.Variable(0)"),
        ["ps.gradient"],
        [],
    ),
    "fixed_variable_is_added": (
        training(
            "show(len(tape.gradient(loss, sources)))",
            before="sources = list(net.trainable_variables)\nsources.append(tf.Variable(1.0, False))",
        ),
        ["ps.gradient"],
        [],
    ),
    "inside_an_update": (
        training("net.w.assign_sub(0.1 * tape.gradient(loss, net.w))", loss="net.w * net.w"),
        ["no_grad"],
        ["ps.gradient"],
    ),
    "two_tapes": (TWO_TAPES.replace("BETWEEN", "pass"), ["retain_graph=True"], ["Tape"]),
    "update_between_two_tapes": (TWO_TAPES.replace("BETWEEN", "net.w.assign_add([1.0, 1.0])"), ["Tape"], []),
}


@pytest.mark.parametrize("name", CASES)
def test_form(name, target):
    check_form(*CASES[name], target)
