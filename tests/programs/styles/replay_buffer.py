import collections, random
import numpy as np
import tensorflow as tf
random.seed(0); np.random.seed(0)
T = collections.namedtuple('T', ['s', 'a', 'r', 's2', 'done'])
class Q:
    def __init__(self):
        self.ws = [tf.Variable(np.random.randn(3, 6) * .4, dtype=tf.float32), tf.Variable(np.random.randn(6, 2) * .4, dtype=tf.float32)]
    def __call__(self, s):
        s = tf.convert_to_tensor(s, dtype=tf.float32)
        return tf.matmul(tf.nn.relu(tf.matmul(s, self.ws[0])), self.ws[1])
q, target = Q(), Q()
def sync(tau):
    for a, b in zip(target.ws, q.ws):
        a.assign(tau * b + (1 - tau) * a)
sync(1.0)
buf = collections.deque(maxlen=50); huber = tf.keras.losses.Huber(); opt = tf.keras.optimizers.Adam(learning_rate=1e-2, clipnorm=1.0)
@tf.function
def learn(s, a, r, s2, d):
    y = r + 0.9 * (1 - d) * tf.reduce_max(target(s2), axis=1)
    with tf.GradientTape() as tape:
        qa = tf.gather_nd(q(s), tf.stack([tf.range(tf.shape(a)[0]), a], axis=1))
        loss = huber(y, qa)
    opt.apply_gradients(zip(tape.gradient(loss, q.ws), q.ws))
    return loss
s = np.random.randn(3)
for t in range(30):
    a = int(tf.argmax(q(s[None])[0])) if random.random() > .3 else random.randrange(2)
    s2 = np.roll(s, 1) * .9 + (a - .5); buf.append(T(s, a, -abs(s2.sum()), s2, t % 7 == 0)); s = s2
    if len(buf) >= 8 and t % 3 == 0:
        b = T(*zip(*random.sample(list(buf), 8)))
        loss = learn(np.array(b.s, 'float32'), np.array(b.a, 'int32'), np.float32(b.r), np.array(b.s2, 'float32'), np.array(b.done, dtype=np.float32))
        sync(.1); print(t, a, round(float(loss), 4), np.round(q([s]).numpy(), 3))
