import numpy as np
import tensorflow as tf
rng = np.random.default_rng(1)
def init(*s): return tf.Variable(tf.cast(rng.normal(size=s) * 0.5, tf.float32))
theta = {'w1': init(1, 8), 'b1': init(8), 'w2': init(8, 1)}
def net(p, x): return tf.nn.swish(x @ p['w1'] + p['b1']) @ p['w2']
def mse(p, x, y): return tf.reduce_mean(tf.math.squared_difference(net(p, x), y))
def task():
    a = rng.uniform(.5, 2); x = rng.uniform(-2, 2, (2, 5, 1)).astype(np.float32)
    return x, a * np.sin(x)
opt = tf.keras.optimizers.RMSprop(0.01, momentum=0.5, centered=True)
for it in range(5):
    with tf.GradientTape() as outer:
        total = 0
        for _ in range(2):
            x, y = task(); fast = dict(theta)
            for k in range(2):
                with tf.GradientTape() as inner:
                    inner.watch(fast)
                    l = mse(fast, x[0], y[0])
                gs = inner.gradient(l, fast)
                fast = {n: fast[n] - 0.1 * gs[n] for n in fast}
            total += mse(fast, x[1], y[1]) / 2
    grads = outer.gradient(total, list(theta.values()))
    opt.apply_gradients(zip(grads, theta.values()))
    print(it, '{:.5f}'.format(total.numpy()), ' '.join(f'{float(tf.norm(g)):.5f}' for g in grads))
