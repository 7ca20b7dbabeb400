import math
import numpy as np
import tensorflow as tf
X = np.linspace(0, 5, 12)[:, None]; Y = np.sin(X) + 0.1 * np.cos(7 * X)
log_l, log_s, log_n = (tf.Variable(v, dtype=tf.float64) for v in (0.0, 0.0, -1.0))
def kern(a, b):
    d = tf.expand_dims(a, 1) - b
    return tf.exp(2 * log_s) * tf.exp(-0.5 * tf.reduce_sum(d * d, -1) / tf.exp(log_l) ** 2)
def nll():
    K = kern(X, X) + tf.exp(log_n) * tf.eye(len(X), dtype=tf.float64)
    L = tf.linalg.cholesky(K); a = tf.linalg.cholesky_solve(L, Y)
    return 0.5 * tf.squeeze(tf.transpose(Y) @ a) + tf.reduce_sum(tf.math.log(tf.linalg.diag_part(L))) + len(X) / 2 * math.log(2 * math.pi)
vs = [log_l, log_s, log_n]
vel = [tf.Variable(tf.zeros_like(v), trainable=False) for v in vs]
best = np.inf
for i in range(12):
    with tf.GradientTape() as tape: loss = nll()
    for v, m, g in zip(vs, vel, tape.gradient(loss, vs)):
        m.assign(0.8 * m - 0.02 * g); v.assign_add(m)
    if loss < best: best, keep = loss, [v.numpy() for v in vs]
    if not i % 4: print("%d %.6f" % (i, loss), *("%.6f" % v for v in vs))
print("%.6f" % best, ["%.5f" % k for k in keep])
ev = tf.linalg.eigvalsh(kern(X, X)); print("%.5f %d" % (ev[-1], tf.math.count_nonzero(ev > 1e-3)))
z = tf.signal.rfft(tf.cast(Y[:, 0], tf.float32)); print(" ".join("%.4f" % v for v in tf.abs(z)))
x = tf.constant(2.0)
while x < 50: x *= x
print(x.numpy(), bool(tf.reduce_all(tf.equal(tf.math.mod(tf.range(4), 2), [0, 1, 0, 1]))))
