"""keras.backend, as Keras 2 has it."""

import numpy as np
import tensorflow as tf
from keras import backend as K

rng = np.random.RandomState(5)
a, b, c, image = (
    tf.constant(rng.randn(*shape), tf.float32) for shape in ((2, 3), (2, 3, 4), (2, 4, 3), (1, 4, 4, 2))
)
kernel, ids = tf.constant(rng.randn(2, 2, 2, 3), tf.float32), tf.constant([2, 0])


def show(*values):
    for value in values:
        array = np.asarray(K.eval(value))
        print(array.dtype, array.shape, *("%.5f" % v for v in array.ravel()))


show(
    K.mean(a), K.mean(a > 0, axis=1, keepdims=True), K.var(a, 0), K.std(b, [1, 2]), K.any(a), K.all(a > 0, 1)
)
show(K.sum(a, axis=1), K.max(a, 0), K.min(a), K.prod(a, 1), K.cumsum(a), K.argmax(a), K.argmin(a, 0))
show(
    K.sqrt(a),
    K.clip(a, -0.5, 0.5),
    K.clip(a, 0.0, None),
    K.pow(a, 2),
    K.maximum(a, 0.1),
    K.round(a),
    K.sign(a),
)
show(
    K.dot(a, K.transpose(a)),
    K.dot(b, c),
    K.dot(c, K.transpose(a)),
    K.batch_dot(b, c),
    K.batch_dot(a, a),
    K.batch_dot(a, b, 1),
)
show(
    K.batch_dot(b, a, axes=(1, 1)),
    K.batch_dot(image, image, axes=[3, 3]),
    K.concatenate([a, a]),
    K.expand_dims(a),
)
show(
    K.permute_dimensions(b, (2, 0, 1)),
    K.repeat_elements(a, 2, 1),
    K.repeat(a, 2),
    K.tile(a, [1, 2]),
    K.reverse(a, 1),
)
show(
    K.flatten(a),
    K.batch_flatten(b),
    K.arange(3),
    K.arange(1, 7, 2, "float32"),
    K.one_hot(ids, 3),
    K.gather(a, [1]),
)
show(
    K.temporal_padding(b, (1, 0)),
    K.spatial_2d_padding(image),
    K.switch(a > 0, a, 2 * a),
    K.switch(K.sum(a) > 0, a, -a),
)
show(
    K.bias_add(a, a[0]),
    K.bias_add(b, a[0], "channels_first"),
    K.batch_normalization(a, a[0], a[1] ** 2, a[0], a[1]),
)
show(
    K.conv2d(image, kernel, (2, 2), "same"),
    K.conv1d(image[0], kernel[0], padding="causal"),
    K.depthwise_conv2d(image, kernel),
)
show(
    K.pool2d(image, (2, 2)),
    K.pool2d(image, (2, 2), (2, 2), pool_mode="avg"),
    K.l2_normalize(a, axis=1),
    K.dropout(a, 0.0),
)
show(
    K.relu(a),
    K.relu(a, 0.1, 1.0, 0.2),
    K.elu(a),
    K.softmax(a),
    K.sigmoid(a),
    K.hard_sigmoid(a),
    K.tanh(a),
    K.softplus(a),
)
show(
    K.categorical_crossentropy(K.one_hot(ids, 3), a, True),
    K.sparse_categorical_crossentropy(ids, K.softmax(a)),
)
show(
    K.binary_crossentropy(K.cast(a > 0, K.floatx()), K.sigmoid(a)),
    K.constant([1, 2]),
    K.cast_to_floatx(ids),
    K.eye(2),
)
show(
    K.in_train_phase(a, -a),
    K.in_train_phase(a, -a, True),
    K.in_test_phase(a, -a),
    K.zeros((2,)),
    K.ones((1, 2)),
)
weight = K.variable([1, 2], name="weight")
K.set_value(weight, [3, 4])
K.moving_average_update(weight, [1.0, 1.0], 0.75)
K.batch_set_value([(weight, K.batch_get_value([weight])[0] * 2)])
show(weight)
print(
    K.int_shape(b),
    K.ndim(b),
    K.dtype(ids),
    K.count_params(b),
    K.epsilon(),
    K.image_data_format(),
    K.backend(),
)
print(K.get_uid("own"), K.get_uid("own"), K.learning_phase())
size = (40000,)
for drawn in (
    K.random_normal(size, 2, 3),
    K.truncated_normal(size, 1),
    K.random_uniform(size, 1, 3),
    K.random_bernoulli(size, 0.1),
):
    print(round(float(K.mean(drawn))), round(float(K.std(drawn))))
