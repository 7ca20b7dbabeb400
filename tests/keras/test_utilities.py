"""Preprocessing, progress, TensorBoard and mixed precision."""

import importlib

import numpy as np
import pytest

from porter.support.plain.keras.progress import Progbar
from tests.keras.program_runs import SIDES, assert_matches_keras, on_keras, on_side

FIT = """
import keras, numpy as np
keras.mixed_precision.set_global_policy(POLICY)
try:
    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(3, kernel_initializer="ones")])
    model.add(keras.layers.Dense(1, kernel_initializer="ones", dtype="float32"))
    model.compile(keras.optimizers.SGD(0.01), "mse")
    x, y = np.full((4, 2), 0.5), np.zeros((4, 1))
    listeners = [keras.callbacks.TensorBoard(LOGS, histogram_freq=1)] if LOGS else []
    run = model.fit(x, y, epochs=EPOCHS, verbose=VERBOSE, validation_data=(x, y), callbacks=listeners)
    first = model.layers[0]
    print(first.compute_dtype, first.dtype, type(model.optimizer).__name__, *run.history["loss"])
finally:
    keras.mixed_precision.set_global_policy("float32")
"""


def fitted(run, *args, policy="float32", logs=None, verbose=0, epochs=2):
    return run(*args, POLICY=policy, LOGS=logs, VERBOSE=verbose, EPOCHS=epochs)


@pytest.mark.parametrize("side", SIDES)
def test_preprocessing(side):
    assert_matches_keras("utilities", 2, side)


@pytest.mark.parametrize(("policy", "version"), [("mixed_float16", 2), ("mixed_bfloat16", 2)])
def test_mixed_precision_skips_and_takes_the_steps_that_keras_does(policy, version):
    wanted = fitted(on_keras, FIT, version, policy=policy, epochs=6).split()
    found = fitted(on_side, "torch", FIT, version, policy=policy, epochs=6).split()
    assert found[:2] == wanted[:2] and ("LossScale" in found[2]) == ("LossScale" in wanted[2])
    assert float(found[-1]) < float(found[3])
    np.testing.assert_allclose(np.array(found[3:], float), np.array(wanted[3:], float), rtol=0.03)


def test_fit_shows_each_epoch_and_logs_it_for_tensorboard(tmp_path):
    lines = fitted(on_side, "torch", FIT, 2, logs=str(tmp_path), verbose=2).splitlines()
    assert lines[0] == "Epoch 1/2" and lines[1].startswith("1/1 - ") and "loss: 9.0000 - val_loss" in lines[1]
    tf = importlib.import_module("tensorflow")
    logged = {
        (file.parent.name, value.tag, event.step): value.simple_value
        for file in tmp_path.glob("*/events*")
        for event in tf.compat.v1.train.summary_iterator(str(file))
        for value in event.summary.value
    }
    assert logged["train", "epoch_loss", 0] == 9
    assert ("validation", "epoch_loss", 1) in logged and ("train", "dense/kernel/histogram", 1) in logged


def test_the_progress_bar_averages_all_but_stateful_values(capsys):
    bar = Progbar(4, width=4, stateful_metrics=["rate"])
    bar.add(1, [("loss", 4.0), ("rate", 4.0)])
    bar.add(3, [("loss", 0.0), ("rate", 2.0)])
    shown = capsys.readouterr().out
    assert shown.startswith("4/4 [====]") and shown.endswith("loss: 1.0000 - rate: 2.0000\n")
