"""keras.ops, keras.random and keras.Variable, which only Keras 3 has."""

import numpy as np
import keras
from keras import ops

rng = np.random.RandomState(6)
a, b, image = (ops.array(rng.randn(*shape), "float32") for shape in ((2, 3), (2, 3, 4), (1, 4, 4, 2)))
whole, ids = ops.array([[1, 2, 3], [4, 0, 6]]), ops.convert_to_tensor([2, -1])


def show(*values):
    for value in values:
        array = ops.convert_to_numpy(value)
        print(array.dtype, array.shape, *("%.5f" % v for v in array.ravel()))


show(
    ops.sqrt(whole),
    ops.exp(a),
    ops.log(2),
    ops.sin(whole),
    ops.cos(a),
    ops.abs(a),
    ops.square(a),
    ops.arccos(a / 9),
)
show(
    ops.add(a, whole),
    ops.subtract(1, whole),
    ops.multiply(whole, 0.5),
    ops.divide(whole, 2),
    ops.mod(whole, 4),
    ops.power(a, 2),
)
show(
    ops.floor_divide(whole, 2),
    ops.divide_no_nan(a, whole),
    ops.maximum(whole, 1.5),
    ops.minimum(a, 0),
    ops.clip(a, 0, 1),
)
show(
    ops.equal(whole, 2.0),
    ops.not_equal(whole, 0),
    ops.less(a, whole),
    ops.greater_equal(a, 0),
    ops.logical_and(whole, a > 0),
)
show(
    ops.logical_or(a > 0, a < -1),
    ops.logical_not(whole),
    ops.logical_xor(a > 0, whole),
    ops.less_equal(a, whole),
    ops.greater(a, 0),
    ops.where(whole, a, 0),
    ops.where(a > 0, 1, 0),
    ops.where(whole),
)
show(
    ops.sum(a > 0),
    ops.sum(a, 1, True),
    ops.mean(whole, 0),
    ops.std(a),
    ops.var(whole, 1),
    ops.max(a, axis=1),
    ops.any(whole),
)
show(
    ops.argmax(a),
    ops.argmin(a, -1, True),
    ops.argsort(a),
    ops.cumsum(whole),
    ops.cumprod(a, 1),
    ops.sort(a),
    *ops.top_k(a, 2),
)
show(
    ops.matmul(a, b),
    ops.matmul(a, a[0]),
    ops.dot(a, b),
    ops.outer(a[0], ids),
    ops.tensordot(a, b),
    ops.einsum("ij,ijk->k", a, b),
)
show(
    ops.concatenate([a, whole]),
    ops.stack([a, a], -1),
    *ops.split(b, [1, 3], -1),
    *ops.split(a, 2),
    ops.expand_dims(a, (0, -1)),
)
show(
    ops.reshape(a, -1),
    ops.ravel(a),
    ops.transpose(b),
    ops.transpose(b, (0, 2, 1)),
    ops.swapaxes(b, 0, -1),
    ops.squeeze(image, axis=0),
)
show(
    ops.tile(a, 2),
    ops.tile(a, (2, 1, 1)),
    ops.repeat(a, 2, axis=0),
    ops.flip(a),
    ops.roll(a, 1),
    ops.pad(a, [[1, 0], [0, 2]]),
)
show(
    ops.take(a, ids),
    ops.take(a, ids, axis=1),
    ops.take_along_axis(a, ids[:, None], 1),
    ops.tril(a),
    ops.triu(a, 1),
)
show(
    ops.zeros((2,)),
    ops.ones(2, "int32"),
    ops.full((2,), 3),
    ops.full_like(whole, 7),
    ops.arange(1, 4),
    ops.eye(2, 3, 1),
)
show(
    ops.one_hot([0, 2], 3),
    ops.softmax(a),
    ops.softmax(a, None),
    ops.gelu(a),
    ops.relu(a),
    ops.sigmoid(a),
    ops.hard_sigmoid(a),
)
show(
    ops.norm(a),
    ops.linalg.norm(a, 1, 0),
    ops.normalize(a),
    ops.normalize(a, 0, 1),
    ops.cast(a, "int32"),
    ops.ones_like(a),
)
show(
    ops.max_pool(image, 2),
    ops.average_pool(image, 3, 2, "same"),
    ops.conv(image, ops.reshape(b, (2, 2, 2, 3))),
)
show(ops.image.resize(image, (3, 5)), ops.sparse_categorical_crossentropy([0, 1], a, from_logits=True))
print(ops.shape(b), ops.ndim(b), ops.dtype(whole), keras.config.backend())

size, stream = (40000,), keras.random.SeedGenerator(1)
for drawn in (
    keras.random.normal(size, 2, 3),
    keras.random.uniform(size, 1, 3),
    keras.random.randint(size, 0, 9),
):
    print(round(float(ops.mean(drawn))), round(float(ops.std(drawn))))
for seed in (7, stream):
    show(ops.all(keras.random.normal((3,), seed=seed) == keras.random.normal((3,), seed=seed)))
show(
    ops.sort(keras.random.shuffle(whole, axis=1)),
    keras.random.categorical([[0.0, 90.0]], 2),
    keras.random.dropout(a, 0.0),
)

holder = keras.layers.Layer()
holder.gain = keras.Variable("ones", (2,), name="gain")
show(*holder.trainable_weights)
