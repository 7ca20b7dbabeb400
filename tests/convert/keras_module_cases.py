"""Programs whose Keras models become plain modules."""

PRELUDE = """\
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

rng = np.random.RandomState(0)
WIDTH = 6
"""

SEQUENTIAL = """\
images = rng.randn(12, 3, 4)
labels = rng.randint(3, size=12)
model = keras.Sequential([
    keras.Input(shape=(3, 4)),
    layers.Flatten(),
    layers.Dense(2 * WIDTH, activation="relu"),
    layers.Dropout(0.25),
    layers.LayerNormalization(),
    layers.Dense(WIDTH, activation=tf.nn.gelu, name="hidden"),
    layers.Dense(3),
])
optimizer = keras.optimizers.Adam(0.01)
loss_of = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
for step in range(3):
    with tf.GradientTape() as tape:
        logits = model(images, training=True)
        loss = loss_of(labels, logits)
    grads = tape.gradient(loss, model.trainable_variables)
    optimizer.apply_gradients(zip(grads, model.trainable_variables))
    print(float(loss))
scores = model(images[:2])
print(scores.numpy())
"""

FUNCTIONAL = """\
def build_critic(features):
    inputs = keras.Input(shape=(features,))
    h = layers.Dense(WIDTH, activation="tanh")(inputs)
    # a residual block
    r = layers.Dense(WIDTH, activation="swish")(layers.LayerNormalization(epsilon=1e-5)(h))
    h = layers.Add()([h, r])
    both = layers.Concatenate()([h, inputs])
    policy = layers.Dense(2, activation="softmax")(both)
    value = layers.Dense(1)(layers.Activation("elu")(both))
    return keras.Model(inputs, [policy, value])


critic = build_critic(4)
optimizer = keras.optimizers.RMSprop(0.01, clipnorm=0.5)
states = rng.randint(5, size=(8, 4))


@tf.function
def train(x):
    with tf.GradientTape() as tape:
        policy, value = critic(x)
        loss = tf.reduce_mean(tf.square(value - 1.0)) - tf.reduce_mean(policy[:, 0])
    optimizer.apply_gradients(zip(tape.gradient(loss, critic.trainable_weights), critic.trainable_weights))
    return loss


for batch in tf.data.Dataset.from_tensor_slices(states).batch(4):
    print(float(train(batch)))
"""

ADDED = """\
def make_net():
    net = keras.Sequential()
    net.add(layers.Dense(WIDTH, input_shape=(5, 2)))
    net.add(layers.ReLU())
    net.add(layers.Dense(2, activation="sigmoid"))
    return net


net = make_net()
optimizer = keras.optimizers.SGD(0.1, momentum=0.9)
x = tf.constant(rng.randn(4, 5, 2), tf.float32)
for step in range(2):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(net(x) ** 2)
    optimizer.apply_gradients(zip(tape.gradient(loss, net.trainable_variables), net.trainable_variables))
    print(float(loss))
"""

CASES = {"sequential": SEQUENTIAL, "functional": FUNCTIONAL, "added": ADDED}
