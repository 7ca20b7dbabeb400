"""Runs one piece of TensorFlow code on real TensorFlow and on a port's support code or the reference."""

import importlib

import numpy as np
import pytest
import tensorflow

from porter import reference
from porter.support.plain.seeds import SEEDS
from porter.tables import load_table

DTYPES = {"float32", "float64", "int16", "int32", "int64", "uint8", "bool", "string"}


class Ported:
    """`tf`, with each name leading to the support definition that its row gives."""

    def __init__(self, target, name="tf"):
        self._target, self._name = target, name

    def __getattr__(self, member):
        name = f"{self._name}.{member}"
        if self._name == "tf" and member in DTYPES:
            return importlib.import_module(f"porter.support.{self._target}.dtypes").as_dtype(member)
        row = load_table().find(load_table().canonical(name, False), False)
        if row is None or row.support is None:
            return Ported(self._target, name)
        module = row.support.module
        module = module if module.startswith("plain.") else f"{self._target}.{module}"
        return getattr(importlib.import_module(f"porter.support.{module}"), row.support.name)


@pytest.fixture(params=["torch", "paddle", "reference"])
def side(request):
    return request.param


@pytest.fixture
def ours(side, monkeypatch):
    tensorflow.random.set_seed(None)
    monkeypatch.setitem(SEEDS, "global", None)
    return reference.namespace("tensorflow") if side == "reference" else Ported(side)


def plain(value):
    """Nested Python values, in which a tensor is its dtype, its shape and its items."""
    if hasattr(value, "dense_shape"):
        return ["sparse", plain(value.indices), plain(value.values), plain(value.dense_shape)]
    if hasattr(value, "element_spec"):
        return [plain(element) for element in value]
    if type(value).__name__ == "TensorSpec":
        dtype = str(getattr(value.dtype, "name", value.dtype)).rpartition(".")[2].lower()
        return [str(value.shape), dtype.replace("object", "string")]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return (tuple if isinstance(value, tuple) else list)(map(plain, value))
    if hasattr(value, "shape"):
        value = value.detach() if hasattr(value, "detach") else value
        array = value.numpy() if hasattr(value, "numpy") else value
        array = np.array(array, object if isinstance(array, bytes) else None)
        return [array.dtype.name, array.shape, array.tolist()]
    return value


@pytest.fixture
def same(ours):
    """Assert that an expression over `tf` gives exactly what it gives on TensorFlow."""

    def check(code, **names):
        def run(tf):
            return plain(
                eval(code, {"tf": tf, "D": tf.data.Dataset, "E": tf.data.experimental, "np": np, **names})
            )

        assert run(ours) == run(tensorflow)

    return check
