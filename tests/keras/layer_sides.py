"""Real Keras, the two targets and the reference, behind one small interface."""

import importlib
from types import SimpleNamespace

import numpy as np

from porter.support.plain import dialect
from porter.support.plain.keras.settings import clear_session

PORTED = ("torch", "paddle", "reference")


def use_version(monkeypatch, version):
    monkeypatch.setattr(dialect, "KERAS", {2: (2, 22), 3: (3, 16)}[version])
    clear_session()


def _with_own_layers(layers, base, method):
    """Add a custom cell, with two states of different sizes, and a layer whose samples affect each other."""

    class OwnCell(base):
        state_size, output_size = (3, 2), 3

        def build(self, input_shape):
            self.a = self.add_weight(name="a", shape=(input_shape[-1], 3))
            self.b = self.add_weight(name="b", shape=(3, 2))
            self.built = True

        def step(self, inputs, states, constants=None):
            output = inputs @ self.a + states[0] * states[1][:, :1] * 0.5
            output = output if constants is None else output * constants[0]
            return output, [output, output @ self.b]

    class OwnLayer(base):
        def step(self, inputs):
            return inputs * 2 - inputs[:1]

        def compute_output_shape(self, input_shape):
            return input_shape

    own = {kind.__name__: type(kind.__name__, (kind,), {method: kind.step}) for kind in (OwnCell, OwnLayer)}
    return {**layers, **own}


def real_side(version):
    import tensorflow as tf

    keras = importlib.import_module("tf_keras" if version == 2 else "keras")
    layers = dict(vars(keras.layers))
    layers |= {f"merge_{name}": value for name, value in layers.items()}

    def gradients(function, sources):
        with tf.GradientTape() as tape:
            sources = [
                source.value if isinstance(source, tf.Module) or hasattr(source, "path") else source
                for source in sources
            ]
            tape.watch(sources)
            total = function()
        if total is None:
            return []
        return [
            None if each is None else tf.convert_to_tensor(each) for each in tape.gradient(total, sources)
        ]

    return SimpleNamespace(
        layers=_with_own_layers(layers, keras.layers.Layer, "call"),
        tensor=tf.constant,
        numpy=lambda x: np.asarray(x),
        total=tf.reduce_sum,
        gradients=gradients,
        module=lambda name: getattr(keras, name),
    )


def ported_side(name):
    root = "porter.reference" if name == "reference" else f"porter.support.{name}"

    def load(module):
        return importlib.import_module(f"{root}.{module}")

    layers = {**vars(load("keras.layers.merging")), **load("keras.layers.table").LAYER_CLASSES}
    if name == "reference":
        tape_class, tensor, total = (
            load("tapes").GradientTape,
            load("core").tensor,
            load("core").primitives.reduce_sum,
        )
    else:
        tape_class, tensor, total = load("tape").GradientTape, load("tensors").tensor, lambda x: x.sum()
    base = load("keras.layer").Layer

    def gradients(function, sources):
        with tape_class() as tape:
            tape.watch(sources)
            result = function()
        if result is None:
            return []
        found = tape.gradient(result, sources)
        return [None if each is None else tensor(each) for each in found]

    return SimpleNamespace(
        layers=_with_own_layers(layers, base, base._host.forward_name),
        tensor=tensor,
        numpy=lambda x: np.asarray(base._host.numpy(x)),
        total=total,
        gradients=gradients,
        module=lambda name: load(f"keras.{name}"),
        tape=tape_class,
    )


def assert_same(found, wanted, where, tolerance=2e-5):
    """Compare nests of arrays and plain values. Floats are compared relative to the largest one."""
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys(), where
        for key in wanted:
            assert_same(found[key], wanted[key], f"{where}, {key}", tolerance)
    elif isinstance(wanted, (list, tuple)):
        assert isinstance(found, (list, tuple)) and len(found) == len(wanted), f"{where}: {found} != {wanted}"
        for place, pair in enumerate(zip(found, wanted)):
            assert_same(*pair, f"{where}[{place}]", tolerance)
    elif isinstance(wanted, np.ndarray):
        assert found is not None and (found.shape, found.dtype) == (wanted.shape, wanted.dtype), where
        if wanted.dtype.kind == "f":
            allowed = tolerance * max(1, np.abs(wanted).max(initial=0))
            np.testing.assert_allclose(found, wanted, rtol=0, atol=allowed, err_msg=where)
        else:
            np.testing.assert_array_equal(found, wanted, err_msg=where)
    else:
        assert not isinstance(found, np.ndarray) and found == wanted, f"{where}: {found} != {wanted}"
