"""Takes chance out of a Keras program and of its port, so that their outputs can be compared."""

import importlib

import numpy as np

PINNED = ("Dense", "Embedding", "Conv1D")


def pattern(shape):
    """The initial value of every weight of this shape, in Keras's layout."""
    return np.random.RandomState(list(shape)).uniform(-0.6, 0.6, tuple(shape)).astype("float32")


def marked(x, rate, training):
    """Stands for dropout: it shows whether the layer was on, and its rate."""
    return x * (1 + rate) if training else x


def pin_keras(monkeypatch, keras):
    add_weight = keras.layers.Layer.add_weight

    def pinned(layer, *args, **kwargs):
        if type(layer).__name__ in PINNED:
            kwargs["initializer"] = lambda shape, dtype=None: pattern(tuple(shape))
        return add_weight(layer, *args, **kwargs)

    monkeypatch.setattr(keras.layers.Layer, "add_weight", pinned)
    monkeypatch.setattr(
        keras.layers.Dropout, "call", lambda self, x, training=None: marked(x, self.rate, training)
    )


def pin_port(monkeypatch, target):
    xp = importlib.import_module(target)
    support = importlib.import_module(f"porter.support.{target}.keras.layer").Layer
    dropout = importlib.import_module(f"porter.support.{target}.keras.layers.noise").Dropout
    add_weight = support.add_weight

    def fill(weight, transposed=False):
        value = pattern(tuple(weight.shape)[::-1]).T if transposed else pattern(tuple(weight.shape))
        with xp.no_grad():
            weight.copy_(xp.tensor(value.copy()))
        weight.has_pattern = True
        return weight

    def unless_pinned(start):
        return lambda weight, *args, **kwargs: (
            hasattr(weight, "has_pattern") or start(weight, *args, **kwargs)
        )

    def pinned(layer, *args, **kwargs):
        weight = add_weight(layer, *args, **kwargs)
        return fill(weight) if type(layer).__name__ in PINNED else weight

    def filling(make):
        def init(module, *args, **kwargs):
            make(module, *args, **kwargs)
            for weight in module.parameters():
                fill(weight, target == "torch" and isinstance(module, xp.nn.Linear))

        return init

    monkeypatch.setattr(support, "add_weight", pinned)
    monkeypatch.setattr(dropout, "forward", lambda self, x, training=None: marked(x, self.rate, training))
    monkeypatch.setattr(xp.nn.Dropout, "forward", lambda self, x: marked(x, self.p, self.training))
    for kind in (xp.nn.Linear, xp.nn.Embedding):
        monkeypatch.setattr(kind, "__init__", filling(kind.__init__))
    for name in ("xavier_uniform_", "kaiming_uniform_", "uniform_", "normal_", "zeros_", "ones_"):
        monkeypatch.setattr(xp.nn.init, name, unless_pinned(getattr(xp.nn.init, name)))
