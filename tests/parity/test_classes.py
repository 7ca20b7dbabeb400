"""Parity follows a functional model's statements into its class, and a Sequential's into native layers."""

import pytest

import porter
from tests.keras.class_cases import CLASSES, HOSTED, PRELUDE

TRAINED = CLASSES["branches"].replace("fill(model)\n", "")
PROGRAMS = {"class": TRAINED, "added": HOSTED["convolution"].replace("fill(model)\n", "")}
STEP = "model.compile('sgd', 'mse')\n    model.train_on_batch(rng.rand(4, 2), [rng.rand(4, 3)] * 2)"
PROGRAMS["stacked"] = CLASSES["loops_that_stack_layers"].replace("fill(model)", STEP)
FAULTS = [
    ("class", "* 0.5", "* 0.6", "both = "),
    ("class", "F.relu(", "torch.tanh(", "Dense(5"),
    ("class", "ps.BatchNormalization()", "ps.BatchNormalization(epsilon=0.1)", "BatchNormalization"),
]


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_port_matches(name, tmp_path):
    (source := tmp_path / "main.py").write_text(PRELUDE + PROGRAMS[name])
    result = porter.parity(source, to="torch")
    assert result.verdict == "match", result.summary
    assert result.compared["gradients"] >= 6


@pytest.mark.parametrize(("name", "right", "wrong", "blamed"), FAULTS)
def test_a_planted_fault_is_blamed_on_its_line(tmp_path, name, right, wrong, blamed):
    source, port = tmp_path / "main.py", tmp_path / "port" / "main.py"
    source.write_text(PRELUDE + PROGRAMS[name])
    porter.convert(source, "torch", port)
    assert right in port.read_text()
    port.write_text(port.read_text().replace(right, wrong))
    found = porter.parity(source, to="torch", port=port).first_divergence
    assert blamed in source.read_text().split("\n")[found.line - 1], found
