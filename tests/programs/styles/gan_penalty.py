import numpy as np, tensorflow as tf
from tensorflow import keras
r = np.random.RandomState(1)
G = keras.Sequential([keras.layers.Dense(2*2*3, use_bias=False, input_shape=(4,)), keras.layers.BatchNormalization(), keras.layers.LeakyReLU(), keras.layers.Reshape((2, 2, 3)), keras.layers.Conv2DTranspose(1, 3, 2, 'same', activation='tanh')])
D = keras.Sequential([keras.layers.Conv2D(3, 3, 2, 'same', input_shape=(4, 4, 1)), keras.layers.LeakyReLU(.2), keras.layers.Flatten(), keras.layers.Dense(1)])
for net in G, D:
    for v in net.trainable_variables: v.assign(r.randn(*v.shape) * .5)
bce = keras.losses.BinaryCrossentropy(from_logits=True); go, do = keras.optimizers.Adam(1e-2, .5), keras.optimizers.Adam(1e-2, .5)
@tf.function
def step(x, z, a):
    with tf.GradientTape() as gt, tf.GradientTape() as dt:
        f = G(z, training=True); ro, fo = D(x, training=True), D(f, training=True)
        mix = a * x + (1 - a) * f
        with tf.GradientTape() as t:
            t.watch(mix); o = D(mix)
        gp = tf.reduce_mean((tf.norm(tf.reshape(t.gradient(o, mix), [len(x), -1]), axis=1) - 1) ** 2)
        gl = bce(tf.ones_like(fo), fo); dl = bce(tf.ones_like(ro), ro) + bce(tf.zeros_like(fo), fo) + gp
    go.apply_gradients(zip(gt.gradient(gl, G.trainable_variables), G.trainable_variables))
    do.apply_gradients(zip(dt.gradient(dl, D.trainable_variables), D.trainable_variables))
    return gl, dl
for i in range(4):
    print('%.5f %.5f' % step(r.rand(6, 4, 4, 1).astype('f'), r.randn(6, 4).astype('f'), r.rand(6, 1, 1, 1).astype('f')))
print(np.round(G(np.ones((1, 4)))[0, :, 0, 0], 4))
D.trainable = False
gan = keras.Sequential([G, D]); gan.compile('sgd', bce)
print('%.5f' % gan.train_on_batch(r.randn(6, 4), np.ones(6)), len(gan.trainable_weights))
