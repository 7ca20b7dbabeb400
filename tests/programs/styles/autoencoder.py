import numpy as np, tensorflow as tf
rs = np.random.RandomState(0)
class Dense(tf.Module):
    def __init__(self, n_out, act=None, name=None):
        super().__init__(name=name); self.n_out, self.act, self.w = n_out, act, None
    @tf.Module.with_name_scope
    def __call__(self, x):
        if self.w is None:
            self.w = tf.Variable(rs.randn(x.shape[-1], self.n_out).astype(np.float32) * .3, name='w')
            self.b = tf.Variable(tf.zeros(self.n_out), name='b')
        y = tf.nn.bias_add(tf.matmul(x, self.w), self.b)
        return y if self.act is None else self.act(y)
class VAE(tf.Module):
    def __init__(self):
        self.enc = [Dense(8, tf.nn.softplus), Dense(4)]
        self.dec = (Dense(8, tf.nn.elu), Dense(6))
    def __call__(self, x, eps):
        for l in self.enc: x = l(x)
        mu, lv = x[:, :2], x[:, 2:]
        z = mu + tf.exp(.5 * lv) * eps
        for l in self.dec: z = l(z)
        return z, -.5 * tf.reduce_sum(1 + lv - mu**2 - tf.exp(lv), -1)
data = (rs.rand(40, 6) > .5).astype('float32')
ds = tf.data.Dataset.from_tensor_slices(data).batch(16).enumerate()
m = VAE(); opt = tf.optimizers.Adam(tf.optimizers.schedules.CosineDecay(.02, 20)); step = tf.Variable(0, dtype=tf.int64)
ema = None
hist = {'loss': []}
for ep in range(3):
    for i, xb in ds:
        with tf.GradientTape() as t:
            logits, kl = m(xb, rs.randn(len(xb), 2))
            rec = tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(xb, logits), 1)
            beta = tf.minimum(1., tf.cast(step, tf.float32) / 5)
            loss = tf.reduce_mean(rec + beta * kl)
        g = t.gradient(loss, m.trainable_variables)
        g = [tf.clip_by_value(x, -1, 1) for x in g]
        opt.apply_gradients(zip(g, m.trainable_variables)); step.assign_add(1)
        ema = [tf.identity(v) for v in m.trainable_variables] if ema is None else [.9 * e + .1 * v for e, v in zip(ema, m.trainable_variables)]
        hist['loss'].append(loss)
        if i % 2 == 0: print("ep %d it %d %.5f" % (ep, i, loss))
print('%.5f %.5f' % (np.mean(hist['loss']), max(hist['loss'])))
for v, e in zip(m.trainable_variables, ema): print(v.name, v.shape, '%.5f' % tf.norm(v - e))
tf.print("done", step, output_stream=__import__('sys').stdout)
