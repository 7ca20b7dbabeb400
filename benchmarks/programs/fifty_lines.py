import numpy as np
import tensorflow as tf

rng = np.random.default_rng(0)
centres = rng.normal(size=(3, 8)).astype("float32")
labels = rng.integers(3, size=300)
points = centres[labels] + rng.normal(size=(300, 8)).astype("float32")

W1 = tf.Variable(tf.random.normal([8, 16], stddev=0.1))
b1 = tf.Variable(tf.zeros([16]))
W2 = tf.Variable(tf.random.normal([16, 3], stddev=0.1))
b2 = tf.Variable(tf.zeros([3]))
weights = [W1, b1, W2, b2]


def forward(x):
    hidden = tf.nn.relu(tf.matmul(x, W1) + b1)
    return tf.nn.softmax(tf.matmul(hidden, W2) + b2)


def cross_entropy(predicted, y):
    wanted = tf.one_hot(y, 3)
    clipped = tf.clip_by_value(predicted, 1e-9, 1.0)
    return -tf.reduce_mean(tf.reduce_sum(wanted * tf.math.log(clipped), axis=1))


def accuracy(predicted, y):
    hits = tf.equal(tf.argmax(predicted, axis=1), y)
    return tf.reduce_mean(tf.cast(hits, tf.float32))


def step(x, y, rate):
    with tf.GradientTape() as tape:
        loss = cross_entropy(forward(x), y)
    for weight, gradient in zip(weights, tape.gradient(loss, weights)):
        weight.assign_sub(rate * gradient)
    return loss


for epoch in range(5):
    order = rng.permutation(len(points))
    losses = []
    for start in range(0, len(points), 30):
        batch = order[start : start + 30]
        losses.append(step(points[batch], labels[batch], 0.1).numpy())
    # The whole set is small enough for one pass.
    score = accuracy(forward(points), labels)
    print(f"epoch {epoch}: loss {np.mean(losses):.3f}, accuracy {score.numpy():.3f}")

print("done")
