"""The same few operations on each framework that a sample runs on."""

import enum
import importlib
from collections.abc import Mapping

import numpy as np

from porter.reference import namespace


def leaves(value):
    if isinstance(value, Mapping):
        return [leaf for key in sorted(value) for leaf in leaves(value[key])]
    if isinstance(value, (list, tuple)) or type(value).__name__ in ("TensorShape", "Size"):
        return [leaf for item in value for leaf in leaves(item)]
    if type(value).__name__ == "SparseTensor":
        return [value.indices, value.values, value.dense_shape]
    return [value]


class TensorFlowSide:
    """Real TensorFlow, or the reference, which has the same API."""

    def __init__(self, tf):
        self.tf = tf

    def tensor(self, array):
        return self.tf.constant(array)

    def array(self, value):
        if isinstance(value, self.tf.IndexedSlices):
            value = self.tf.convert_to_tensor(value)
        if isinstance(value, self.tf.DType):
            return value.name
        if isinstance(value, enum.Enum):
            return value.value
        return np.asarray(value.numpy()) if hasattr(value, "numpy") else value

    def is_float(self, value):
        return isinstance(value, (self.tf.Tensor, self.tf.Variable)) and value.dtype.is_floating

    def loss(self, outputs, weights):
        terms = [self.tf.cast(y, "float64") * w for y, w in zip(outputs, weights)]
        return sum(self.tf.reduce_sum(term + 0.25 * term * term) for term in terms)

    def gradients(self, function, arrays, weigh):
        inputs = [self.tensor(array) for array in arrays]
        floats = [x for x in inputs if self.is_float(x)]
        with self.tf.GradientTape() as tape:
            tape.watch(floats)
            outputs = [y for y in leaves(function(*inputs)) if self.is_float(y)]
            loss = self.loss(outputs, weigh(outputs))
        found = tape.gradient(loss, floats) if outputs and floats else [None] * len(floats)
        return [np.zeros(x.shape) if g is None else self.array(g) for x, g in zip(floats, found)]


class TargetSide:
    def __init__(self, target):
        self.xp = importlib.import_module(target)
        self.tensors = importlib.import_module(f"porter.support.{target}.tensors")

    def tensor(self, array):
        return self.tensors.tensor(array)

    def array(self, value):
        if isinstance(value, self.xp.dtype):
            return str(value).rpartition(".")[2]
        if isinstance(value, enum.Enum):
            return value.value
        if isinstance(value, self.xp.Tensor) or hasattr(value, "numpy"):
            return np.asarray(self.tensors.numpy(value))
        return value

    def is_float(self, value):
        return isinstance(value, self.xp.Tensor) and value.is_floating_point()

    def gradients(self, function, arrays, weigh):
        inputs = [self.tensor(array) for array in arrays]
        floats = [x.requires_grad_() for x in inputs if self.is_float(x)]
        outputs = [y for y in leaves(function(*inputs)) if self.is_float(y)]
        terms = [self.tensors.tensor(y, "float64") * self.tensor(w) for y, w in zip(outputs, weigh(outputs))]
        loss = sum((term + 0.25 * term * term).sum() for term in terms)
        found = [None] * len(floats)
        if floats and getattr(loss, "requires_grad", False):
            found = self.xp.autograd.grad([loss], floats, allow_unused=True)
        return [np.zeros(tuple(x.shape)) if g is None else self.array(g) for x, g in zip(floats, found)]


def reference_side():
    return TensorFlowSide(namespace("tensorflow"))
