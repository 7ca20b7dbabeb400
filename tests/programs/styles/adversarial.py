import numpy as np
import tensorflow as tf
r = np.random.RandomState(5)
k = tf.constant(r.randn(3, 3, 1, 4) * .5, tf.float32); w = tf.constant(r.randn(4, 3), tf.float32)
@tf.custom_gradient
def ste(x):
    def grad(dy): return dy * tf.cast(tf.abs(x) <= 1, dy.dtype)
    return tf.sign(x), grad
def model(x):
    h = tf.nn.conv2d(tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]], 'REFLECT'), k, 2, 'VALID')
    return tf.reduce_mean(ste(h) + tf.nn.relu6(h), (1, 2)) @ w
x0 = tf.constant(r.rand(2, 6, 6, 1), dtype='float32'); y = [0, 2]
x = x0
for i in range(4):
    with tf.GradientTape() as g:
        g.watch(x)
        l = tf.keras.losses.sparse_categorical_crossentropy(y, model(x), from_logits=True) - 0.01 * tf.image.total_variation(x)
    x += 0.05 * tf.sign(g.gradient(l, x))
    x = tf.clip_by_value(x, x0 - .1, x0 + .1)
    print(i, *['%.5f' % v for v in l], '%.5f' % tf.reduce_max(tf.abs(x - x0)))
acc = tf.keras.metrics.SparseCategoricalAccuracy(); acc(y, model(x)); print('%.3f' % acc.result())
ta = tf.TensorArray(tf.float32, size=0, dynamic_size=True)
for i in tf.range(3): ta = ta.write(i, tf.reduce_sum(x[:, i]))
print(ta.stack().numpy().round(3), tf.scan(lambda a, b: a * .5 + b, ta.stack())[-1].numpy().round(3))
print(tf.cond(tf.reduce_sum(x) > 0, lambda: 1.0, lambda: 2.0), tf.map_fn(tf.reduce_max, x).shape)
