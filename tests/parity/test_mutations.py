"""Faults planted in true ports must all be caught and blamed on their lines, and true ports must pass.

A fault is planted by converting a copy of the source with one change, so it lands in the port however
the converter spells that line. The faulty port is then checked against the true source as an edited one.
"""

import shutil
from pathlib import Path

import pytest

import porter
from porter.tables import TARGETS

PROGRAMS = Path(__file__).parent.parent / "programs" / "parity"

# (text, its replacement, the kind of divergence, a word of the likely cause)
FAULTS = {
    "attention.py": [
        ("EPSILON = 1e-3", "EPSILON = 1e-5", "value", "EPSILON"),
        ("rate = 0.1", "rate = 0.11", "update", "rate"),
        ("stddev=0.5", "stddev=0.4", None, ""),
        ("-0.5, 0.5", "0.0, 1.0", None, ""),
        ("truncated_normal([4, 3]", "normal([4, 3]", "distribution", ""),
        ("tf.ones([4])", "tf.zeros([4])", "value", ""),
        ("reduce_mean(x, axis=-1", "reduce_mean(x, axis=1", "value", "Axis"),
        ("variance + EPSILON", "variance + 1e-5", "value", "Epsilon"),
        ("tf.square(x - mean)", "tf.abs(x - mean)", "value", ""),
        ("transpose_b=True", "transpose_b=False", "value", ""),
        ("matmul(query, key", "matmul(key, query", "value", "Layout"),
        ("/ 2.0", "/ 4.0", "value", "Scale"),
        ("scores, axis=-1", "scores, axis=1", "value", "Axis"),
        ("query = x @ w_query", "query = tf.stop_gradient(x) @ w_query", "gradient", "detached"),
        ("key = x @ w_key", "key = tf.stop_gradient(x @ w_key)", "gradient", "detached"),
        ("x + share @ x", "x + tf.stop_gradient(share) @ x", "gradient", "detached"),
        ("return x + share", "return tf.stop_gradient(x) + share", "gradient", "detached"),
        ("x + 0.1 * tf.random", "x + 0.2 * tf.random", "value", ""),
        ("hidden, 0.25", "hidden, 0.26", "distribution", ""),
        ("reduce_mean(dropped", "reduce_sum(dropped", "value", "Scale"),
        ("0.9 * average + 0.1", "0.1 * average + 0.9", "update", ""),
        ("pooled, 0.2)", "pooled, 0.01)", "value", ""),
        ("chances + 1e-7", "chances + 1e-2", "value", "Epsilon"),
        ("tf.stop_gradient(w_key) - w_query", "w_key - w_query", "gradient", "missing detach"),
        ("fit + penalty", "fit + tf.stop_gradient(penalty)", "gradient", "detached"),
        ("rate * gradient", "2 * rate * gradient", "update", "Learning rate"),
        ("assign_sub(rate", "assign_add(rate", "update", ""),
        ("weight.assign_sub(rate * gradient)", "pass", "update", "skipped"),
        ("gain.assign(0.99 * gain)", "pass", "update", "skipped"),
    ],
    "convnet.py": [
        ("learning_rate=0.01", "learning_rate=0.011", "update", "Learning rate"),
        ("epsilon=1e-7", "epsilon=1e-3", "update", "Epsilon"),
        ("beta_1=0.9", "beta_1=0.8", "update", "beta_1"),
        ('padding="SAME"', "padding=[[0, 0], [1, 1], [1, 1], [0, 0]]", "value", "Padding"),
        ("tf.reshape(pooled,", "tf.reshape(tf.transpose(pooled, [0, 3, 1, 2]),", "value", "Layout"),
        ("flat @ dense", "flat @ tf.stop_gradient(dense)", "gradient", "detached"),
        ("optimizer.apply_gradients(zip(gradients, [kernel, dense]))", "pass", "update", "skipped"),
        ("(epoch, loss,", "(epoch, 2 * loss,", "output", ""),
    ],
    "fit.py": [
        ("(inputs) + 1.0", "(inputs) + 0.5", "value", ""),
        ("opening * self.value", "tf.stop_gradient(opening) * self.value", "gradient", "detached"),
        ("epsilon=1e-3", "epsilon=1e-5", "value", "Epsilon"),
        ("Dropout(0.3)", "Dropout(0.2)", "distribution", ""),
        ("Dense(8)", 'Dense(8, kernel_initializer="he_uniform")', "distribution", ""),
        ("Adam(0.01)", "Adam(0.02)", "update", "Learning rate"),
    ],
    "graph.py": [
        ("tf.tanh(", "tf.sigmoid(", "value", ""),
        ("0.01 * tf", "0.02 * tf", "value", "Scale"),
        ("tf.matmul(dropped,", "tf.matmul(tf.stop_gradient(dropped),", "gradient", "detached"),
        ("Optimizer(0.1)", "Optimizer(0.2)", "update", "Learning rate"),
    ],
}
CASES = [(program, *fault) for program, faults in FAULTS.items() for fault in faults]


def planted(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new), text[: text.index(old)].count("\n") + 1


def port_of(text, target, folder):
    (folder / "changed.py").write_text(text)
    (file,) = porter.convert(folder / "changed.py", target, folder / "port" / "main.py").files
    assert not file.todos
    return file


def test_there_are_enough_faults():
    assert len(CASES) >= 40


@pytest.mark.parametrize("number", range(len(CASES)), ids=[f"{case[0]}: {case[1]}" for case in CASES])
def test_a_fault_is_blamed_on_its_line(number, tmp_path):
    program, old, new, kind, cause = CASES[number]
    target = TARGETS[number % 2]
    text, line = planted((PROGRAMS / program).read_text(), old, new)
    port = port_of(text, target, tmp_path)

    first = porter.parity(PROGRAMS / program, target, port.output, steps=3, seed=number).first_divergence

    assert first is not None
    assert (first.line, first.kind) == (line, kind or first.kind), first
    assert cause in first.cause, first
    if new != "pass":  # a statement that is gone has no line of its own in the port
        assert port.source_map[first.port_line] == line, first


@pytest.mark.parametrize("program", FAULTS)
def test_a_true_port_raises_no_alarm(program, target, tmp_path):
    """Five seeds a program. Seed 0 aligns by the source map, the others by name as for an edited port."""
    port = port_of((PROGRAMS / program).read_text(), target, tmp_path).output
    for seed in (0, 1, 2) if target == "torch" else (0, 3, 4):
        result = porter.parity(PROGRAMS / program, target, port if seed else None, seed=seed)
        assert result.passed, (seed, result.summary, result.first_divergence)
        assert all(result.compared[kind] for kind in ("values", "gradients", "updates", "draws"))
        assert not result.notes


def test_a_hand_written_port_matches(target):
    result = porter.parity(PROGRAMS / "by_hand.py", target, PROGRAMS / f"by_hand_{target}.py")
    assert result.passed, result.first_divergence
    assert result.compared["gradients"] == result.compared["updates"] == 16
    assert result.compared["prints"] == 4


@pytest.mark.parametrize(
    ("target", "old", "new", "source_line", "kind", "cause"),
    [
        ("torch", "optimizer.zero_grad()", "pass", 27, "update", "not cleared"),
        ("torch", "lr=0.1", "lr=0.01", 22, "update", "Learning rate"),
        ("torch", "nn.init.zeros_(layer.bias)", "pass", 12, "distribution", "Initialiser"),
        ("torch", "x.mean(dim", "x.detach().mean(dim", 17, "gradient", "detached"),
        ("paddle", "optimizer.step()", "pass", 27, "update", "skipped"),
        ("paddle", "F.relu(x)", "F.relu6(4 * x)", 16, "value", ""),
    ],
)
def test_a_fault_in_a_hand_written_port(target, old, new, source_line, kind, cause, tmp_path):
    text, _ = planted((PROGRAMS / f"by_hand_{target}.py").read_text(), old, new)
    (tmp_path / "port.py").write_text(text)
    source = shutil.copy(PROGRAMS / "by_hand.py", tmp_path)
    first = porter.parity(source, target, tmp_path / "port.py").first_divergence
    assert first is not None
    assert (first.line, first.kind) == (source_line, kind), first
    assert cause in first.cause
