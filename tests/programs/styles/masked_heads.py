import numpy as np, tensorflow as tf
from tensorflow.keras import layers as L, Model, backend as K
r = np.random.RandomState(0)
class Att(L.Layer):
    def build(self, s):
        self.W = self.add_weight('W', (s[-1], 1), initializer='zeros'); super().build(s)
    def compute_mask(self, x, mask=None): return None
    def call(self, x, mask=None):
        e = K.squeeze(K.tanh(K.dot(x, self.W)), -1)
        if mask is not None: e -= 1e9 * (1 - K.cast(mask, K.floatx()))
        return K.sum(x * K.expand_dims(K.softmax(e)), axis=1)
tok = L.Input((None,), dtype='int32'); side = L.Input((3,))
h = L.Bidirectional(L.GRU(4, return_sequences=True))(L.Embedding(12, 5, mask_zero=True)(tok))
h = L.concatenate([Att()(h), tf.math.log1p(tf.abs(side)) * 2.0])
m = Model([tok, side], [L.Dense(3, activation='softmax', name='c')(h), L.Dense(1, name='r')(h)])
m.set_weights([r.randn(*w.shape) * .4 for w in m.get_weights()])
def focal(y, p): return -K.mean(K.sum(y * K.pow(1 - p, 2) * K.log(K.clip(p, K.epsilon(), 1)), -1))
m.compile(tf.keras.optimizers.Nadam(.01), {'c': focal, 'r': 'huber'}, loss_weights={'c': 1, 'r': .3}, metrics={'c': ['acc']})
X = r.randint(1, 12, (20, 6)) * (np.arange(6) < r.randint(2, 7, (20, 1))); S = r.randn(20, 3)
class Log(tf.keras.callbacks.Callback):
    def on_epoch_end(self, e, logs=None): print(e, *['%s %.5f' % kv for kv in sorted(logs.items())], '%.5f' % float(K.get_value(self.model.optimizer.lr)))
m.fit([X, S], [np.eye(3)[r.randint(3, size=20)], r.randn(20)], 8, 3, verbose=0, shuffle=False, validation_split=.2, callbacks=[Log(), tf.keras.callbacks.ReduceLROnPlateau(patience=0, min_delta=1, factor=.5)])
print(np.round(m.predict([X[:2], S[:2]], verbose=0)[0], 4))
