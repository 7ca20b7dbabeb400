"""Programs whose Keras subclasses become, or hold, the target's own modules."""

PRELUDE = """\
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

rng = np.random.RandomState(0)
WIDTH = 6
"""

# A class, then its use. The near misses change one or the other.
NET = """\
class Net(keras.Model):
    def __init__(self, classes, **kwargs):
        super().__init__(**kwargs)
        self.out = layers.Dense(classes, activation="softmax")
        self.flatten = layers.Flatten()
        self.first = layers.Dense(WIDTH, activation="relu")
        self.third = layers.Dense(WIDTH, use_bias=False, kernel_initializer="he_uniform")
        self.second = layers.Dense(WIDTH, activation=tf.nn.tanh, name="second")
        self.norm = layers.LayerNormalization()
        self.drop = layers.Dropout(0.25)

    def call(self, x, training=False):
        x = self.first(self.flatten(x))
        x = self.drop(self.second(x), training=training)
        if training:
            x = x * 0.5
        return self.out(self.norm(x + self.third(x)))


images, labels = rng.randn(12, 3, 4), rng.randint(3, size=12)
model = Net(3, name="net")
"""
TRAINING = """\
optimizer = keras.optimizers.Adam(0.01)
loss_of = keras.losses.SparseCategoricalCrossentropy()
for batch, wanted in tf.data.Dataset.from_tensor_slices((images, labels)).batch(4):
    with tf.GradientTape() as tape:
        loss = loss_of(wanted, model(batch, training=True))
    grads = tape.gradient(loss, model.trainable_variables)
    optimizer.apply_gradients(zip(grads, model.trainable_variables))
    print(float(loss))
scores = model(images[:2])
print(scores.numpy(), model.first.kernel.numpy()[1], model.norm.beta.numpy())
"""

TRANSFORMER = """\
class Attention(layers.Layer):
    def __init__(self, d_model, heads):
        super(Attention, self).__init__()
        self.heads, self.d_model = heads, d_model
        self.depth = d_model // heads
        self.wq = layers.Dense(d_model)
        self.wk = layers.Dense(d_model, use_bias=False)
        self.wv = layers.Dense(d_model)
        self.dense = layers.Dense(d_model)

    def split(self, x, batch):
        return tf.transpose(tf.reshape(x, (batch, -1, self.heads, self.depth)), perm=[0, 2, 1, 3])

    def call(self, v, k, q, mask):
        batch = tf.shape(q)[0]
        q, k, v = self.split(self.wq(q), batch), self.split(self.wk(k), batch), self.split(self.wv(v), batch)
        weights = tf.nn.softmax(tf.matmul(q, k, transpose_b=True) + mask * -1e9, axis=-1)
        mixed = tf.transpose(tf.matmul(weights, v), perm=[0, 2, 1, 3])
        return self.dense(tf.reshape(mixed, (batch, -1, self.d_model)))


class Block(layers.Layer):
    def __init__(self, d_model, heads, dff, rate=0.1):
        super().__init__()
        self.attention = Attention(d_model, heads)
        self.ffn = keras.Sequential([layers.Dense(dff, activation="gelu"), layers.Dense(d_model)])
        self.norm1 = layers.LayerNormalization(epsilon=1e-6)
        self.norm2 = layers.LayerNormalization(epsilon=1e-6)
        self.drop = layers.Dropout(rate)

    def call(self, x, training=None, mask=None):
        x = self.norm1(x + self.drop(self.attention(x, x, x, mask), training=training))
        return self.norm2(x + self.drop(self.ffn(x)))


class Classifier(keras.Model):
    def __init__(self, vocab, d_model, depth):
        super().__init__()
        self.embed = layers.Embedding(vocab, d_model)
        self.blocks = [Block(d_model, 2, 3 * d_model) for _ in range(depth)]
        self.head = layers.Dense(2)

    def call(self, ids, training=None):
        mask = tf.cast(tf.equal(ids, 0), tf.float32)[:, tf.newaxis, tf.newaxis, :]
        x = self.embed(ids) * 20.0
        for block in self.blocks:
            x = block(x, training=training, mask=mask)
        return self.head(tf.reduce_mean(x, axis=1))


ids = rng.randint(9, size=(5, 4))
model = Classifier(9, WIDTH, 2)
optimizer = keras.optimizers.SGD(0.05, momentum=0.9)


@tf.function
def step(ids, training):
    with tf.GradientTape() as tape:
        logits = model(ids, training=training)
        loss = tf.reduce_mean(tf.square(logits - 1.0))
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_weights), model.trainable_weights))
    return loss


for epoch in range(3):
    print(float(step(ids, epoch < 2)))
"""

# Two objects, called in another order than they are made, and gradients that the program handles.
CRITICS = """\
class Critic(keras.Model):
    def __init__(self, features, name=None):
        super().__init__(name=name)
        self.body = keras.Sequential()
        self.body.add(layers.Dense(WIDTH, kernel_initializer=keras.initializers.RandomNormal(stddev=0.3)))
        self.body.add(layers.Activation("elu"))
        self.body.add(layers.Dense(WIDTH, "softplus"))
        self.drop = layers.Dropout(0.5)
        self.value = layers.Dense(1, bias_initializer="ones")

    def call(self, state, action, training=False):
        hidden = self.body(tf.concat([state, action], axis=-1))
        return self.value(self.drop(hidden, training))


def gradients(critic, state, action):
    with tf.GradientTape() as tape:
        wanted = tf.stop_gradient(other(state, action))
        loss = tf.reduce_mean(tf.square(critic(state, action, training=True) - wanted - 1.0))
    return loss, tape.gradient(loss, critic.trainable_variables)


critic, other = Critic(3), Critic(3)
state, action = tf.constant(rng.randn(5, 3), tf.float32), tf.ones([5, 2])
optimizer = keras.optimizers.RMSprop(0.01)
for step in range(3):
    loss, grads = gradients(critic, state, action)
    grads = [tf.clip_by_norm(g, 0.5) for g in grads]
    optimizer.apply_gradients(zip(grads, critic.trainable_variables))
    print(float(loss))
"""

# Lists of layers, each of which feeds the next.
MODULE = """\
class Field(tf.Module):
    def __init__(self, widths, depth, name=None):
        super().__init__(name=name)
        self.embed = layers.Embedding(7, 5)
        self.pool = layers.GlobalAveragePooling1D()
        self.wide = [layers.Dense(units, activation="tanh") for units in widths]
        self.deep = []
        for _ in range(depth):
            self.deep.append(layers.Dense(WIDTH, activation="elu"))
        self.drop = layers.Dropout(0.5)

    def __call__(self, ids, training=False):
        x = self.pool(self.embed(ids)) * 20.0
        for layer in self.wide:
            x = layer(x)
        for i in range(len(self.deep)):
            x = self.deep[i](x)
        return self.drop(x, training=training)


field = Field([4, 3], 2)
ids = rng.randint(7, size=(5, 3)).astype("float32")
optimizer = keras.optimizers.SGD(0.1)
for step in range(2):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(field(ids, training=True) - 1.0))
    grads = tape.gradient(loss, field.trainable_variables)
    optimizer.apply_gradients(zip(grads, field.trainable_variables))
    print(float(loss))
print(field(ids).numpy())
"""

# The model stays Keras's, around a plain module and beside a layer of the support code.
FITTED = """\
class Head(layers.Layer):
    def __init__(self, width):
        super().__init__()
        self.drop = layers.Dropout(0.3)
        self.hidden = layers.Dense(width, activation="swish")

    def call(self, x):
        return self.hidden(self.drop(x))


class Tagger(keras.Model):
    def __init__(self):
        super().__init__()
        self.conv = layers.Conv1D(4, 3, strides=2)
        self.flatten = layers.Flatten()
        self.drop = layers.Dropout(0.2)
        self.out = layers.Dense(1, activation="sigmoid")
        self.heads = []
        self.heads.append(Head(WIDTH))

    def call(self, x, training=None):
        return self.out(self.heads[0](self.drop(self.flatten(self.conv(x)), training=training)))


signals, labels = rng.randn(8, 7, 2), rng.randint(2, size=(8, 1))
model = Tagger()
model(signals[:1])
model.set_weights([rng.normal(size=w.shape) for w in model.get_weights()])
model.compile(keras.optimizers.SGD(0.1), "binary_crossentropy")
history = model.fit(signals, labels, batch_size=4, epochs=2, shuffle=False, verbose=0)
print(history.history["loss"], model.predict(signals[:2], verbose=0), model.get_weights()[2][3])
"""

PLAIN = {"tutorial": NET + TRAINING, "transformer": TRANSFORMER, "critics": CRITICS, "module": MODULE}
CASES = PLAIN | {"fitted": FITTED}
