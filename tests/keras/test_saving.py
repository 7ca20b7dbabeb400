"""A port and the reference read what Keras wrote, and what they wrote themselves."""

import functools
import importlib

import numpy as np
import pytest

from porter.support.plain.damage import BadFileError
from tests.keras.program_runs import (
    SIDES,
    as_keras,
    assert_same_output,
    on_keras,
    on_reference,
    on_side,
    program,
)

PROGRAM = program("saved")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    @functools.cache
    def by(version):
        folder = str(tmp_path_factory.mktemp("keras"))
        return folder, on_keras(PROGRAM, version, FOLDER=folder, WRITING=True)

    return by


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("version", [2, 3])
def test_reads_the_files_of_keras(written, version, side):
    folder, expected = written(version)
    assert_same_output(on_side(side, PROGRAM, version, FOLDER=folder, WRITING=False), expected)


@pytest.mark.parametrize(("version", "side"), [(2, "torch"), (3, "paddle")])
def test_reads_its_own_files(written, version, side, tmp_path):
    expected = written(version)[1]
    assert_same_output(on_side(side, PROGRAM, version, FOLDER=str(tmp_path), WRITING=True), expected)
    assert_same_output(on_reference(PROGRAM, version, FOLDER=str(tmp_path), WRITING=False), expected)


def stack(*widths):
    model, core = (
        importlib.import_module(f"porter.support.torch.keras.{name}") for name in ("model", "layers.core")
    )
    return model.Sequential(
        [model.Input((2,)), *(core.Dense(width, name=f"d{n}") for n, width in enumerate(widths))]
    )


@pytest.mark.parametrize("name", ["w.h5", "w.weights.h5"])
@pytest.mark.parametrize(
    ("widths", "complaint"),
    [((3, 5), r"has shape \(3, 4\)"), ((3,), "d1|dense_1"), ((3, 4, 1), "d2|dense_2")],
)
def test_a_file_that_does_not_fit_changes_nothing(name, widths, complaint, tmp_path):
    with as_keras(2):
        stack(3, 4).save_weights(tmp_path / name)
        model = stack(*widths)
        before = model.get_weights()
        with pytest.raises(BadFileError, match=f"{name}.*({complaint})"):
            model.load_weights(tmp_path / name)
    assert all(np.array_equal(*pair) for pair in zip(before, model.get_weights()))


def test_loads_by_name_and_skips_what_does_not_fit(tmp_path):
    with as_keras(2):
        saved, model = stack(3, 4), stack(3, 5, 1)
        saved.save_weights(tmp_path / "w.h5")
        with pytest.warns(UserWarning, match="skipped"):
            model.load_weights(tmp_path / "w.h5", by_name=True, skip_mismatch=True)
    assert np.array_equal(model.get_weights()[0], saved.get_weights()[0])


@pytest.mark.parametrize(("version", "name"), [(2, "m.h5"), (3, "m.keras")])
def test_refuses_a_lambda_saved_as_bytecode(version, name, tmp_path):
    code = "import keras\nkeras.Sequential([keras.Input((1,)), keras.layers.Lambda(lambda x: x)]).save(PATH)"
    on_keras(code, version, PATH=str(tmp_path / name))
    with pytest.raises(BadFileError, match="bytecode.*load_weights"):
        on_reference("import keras\nkeras.models.load_model(PATH)", version, PATH=str(tmp_path / name))


def test_saves_to_a_folder_with_a_lambda_and_ops(tmp_path):
    code = """
import keras, numpy as np, tensorflow as tf
x = keras.Input((3,))
model = keras.Model(x, tf.tanh(keras.layers.Lambda(lambda v: v * 3)(keras.layers.Dense(2)(x[:, 1:]))))
model.save(PATH)
data = np.ones((1, 3))
print(np.array_equal(keras.models.load_model(PATH)(data).numpy(), model(data).numpy()))
"""
    assert on_side("torch", code, 2, PATH=str(tmp_path / "saved")) == "True\n"
