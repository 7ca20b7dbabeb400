"""Static shapes with unknown sizes."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


def tell(label, tensor):
    print(label, tensor.get_shape().as_list(), tensor.dtype == tf.float32)


images = tf.placeholder(tf.float32, [None, 12, 12, 3])
free = tf.placeholder(tf.float32, [None, None, None, 3])
words = tf.placeholder(tf.int32, [None, None])
lengths = tf.placeholder(tf.int32, [None])
kernel = tf.Variable(tf.zeros([3, 3, 3, 5]))
table = tf.Variable(tf.zeros([2, 7]))
keep = tf.placeholder(tf.float32)

conv = tf.nn.conv2d(images, kernel, [1, 2, 2, 1], "VALID")
tell("conv", conv)
tell("free conv", tf.nn.conv2d(free, kernel, [1, 2, 2, 1], "SAME"))
tell("pool", tf.nn.max_pool(conv, [1, 2, 2, 1], [1, 2, 2, 1], "SAME"))
tell("strided", images[::4])
tell("flat", tf.reshape(conv, [-1, 125]))
tell("dynamic", tf.reshape(conv, [tf.shape(conv)[0], 25, 5]))
tell("dropout", tf.nn.dropout(conv, keep))
tell("lookup", tf.nn.embedding_lookup(table, words))
tell("mask", tf.sequence_mask(lengths))
tell("masked", tf.boolean_mask(table, table[:, 0] > 0))
tell("where", tf.where(table > 0))
tell("unique", tf.unique(tf.cast(table[0], tf.int32))[0])
tell("broadcast", images + tf.zeros([8, 12, 12, 3]))
tell("product", tf.matmul(tf.cast(words, tf.float32), tf.zeros([9, 4])))
tell("zeros", tf.zeros([tf.shape(words)[0], 6]))
tell("argmax", tf.argmax(images, 3))
tell("shape", tf.shape(images))
tell("inverse", tf.cholesky(tf.placeholder(tf.float32, [4, 4])))
tell("gradient", tf.gradients(conv, kernel)[0])
parts = tf.unstack(images, axis=3) + tf.split(conv, 5, 3)
print(len(parts), parts[0].shape.as_list(), parts[-1].shape.as_list())
mean, variance = tf.nn.moments(conv, [0, 1, 2])
tell("variance", variance)
tell("top", tf.nn.top_k(conv, 2).indices)
print(keep.shape.ndims, conv.shape[1].value, conv.shape[0].value, int(conv.shape[-1]), len(conv.shape))
free.set_shape([4, None, 8, None])
tell("set", free)
show("constant", tf.get_static_value(tf.shape(kernel)))
