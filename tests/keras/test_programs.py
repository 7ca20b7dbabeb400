"""Whole programs print the same on the reference and as ports as on both versions of Keras."""

import pytest

import porter
from tests.keras.program_runs import SIDES, assert_matches_keras


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("name", ["layers", "functional", "fitting", "steps"])
def test_program(name, version, side):
    assert_matches_keras(name, version, side)


TRACED = """
import numpy as np
from tensorflow import keras
class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.beta, self.steps, self.unread = 0.1, 0, 0
    def call(self, x):
        self.steps += 1
        self.unread += 1
        return x * self.beta * self.steps + np.random.rand()
class Anneal(keras.callbacks.Callback):
    def on_epoch_end(self, epoch, logs=None):
        self.model.beta = 0.2
model = Net()
model.compile(loss="mse"{})
model.fit(np.ones(1), np.ones(1), callbacks=[Anneal()])
"""


@pytest.mark.parametrize(("options", "lines"), [("", [9, 11, 14]), (", run_eagerly=True", [])])
def test_python_that_fit_would_freeze_is_marked(options, lines):
    assert sorted(mark.line for mark in porter.convert_source(TRACED.format(options), "torch").todos) == lines


@pytest.mark.parametrize(("flag", "lines"), [("", [3]), (", training=True", [])])
def test_a_phase_that_a_functional_model_would_fix_is_marked(flag, lines):
    code = f"import keras\nx = keras.Input((2,))\ny = keras.backend.in_train_phase(x * 2, x{flag})\n"
    assert [mark.line for mark in porter.convert_source(code, "torch", keras="2").todos] == lines
