"""Eager code with random weights, noise, dropout and a hand-written update. It prints nothing."""
import numpy as np
import tensorflow as tf

EPSILON = 1e-3
rate = 0.1
inputs = tf.constant(np.random.randn(6, 4, 4), tf.float32)
labels = tf.constant(np.random.default_rng().integers(0, 3, 6), tf.int32)
w_query = tf.Variable(tf.random.normal([4, 4], stddev=0.5))
w_key = tf.Variable(tf.random.uniform([4, 4], -0.5, 0.5))
w_out = tf.Variable(tf.random.truncated_normal([4, 3], stddev=0.3))
gain = tf.Variable(tf.ones([4]))
average = tf.Variable(tf.zeros([4]), trainable=False)
weights = [w_query, w_key, w_out, gain]


def normalise(x):
    mean = tf.reduce_mean(x, axis=-1, keepdims=True)
    variance = tf.reduce_mean(tf.square(x - mean), axis=-1, keepdims=True)
    return gain * (x - mean) * tf.math.rsqrt(variance + EPSILON)


def attend(x):
    query = x @ w_query
    key = x @ w_key
    scores = tf.matmul(query, key, transpose_b=True) / 2.0
    share = tf.nn.softmax(scores, axis=-1)
    return x + share @ x


def loss_of(x):
    noisy = x + 0.1 * tf.random.normal([6, 4, 4])
    hidden = attend(normalise(noisy))
    dropped = tf.nn.dropout(hidden, 0.25)
    pooled = tf.reduce_mean(dropped, axis=1)
    average.assign(0.9 * average + 0.1 * tf.reduce_mean(pooled, axis=0))
    logits = tf.nn.leaky_relu(pooled, 0.2) @ w_out
    chances = tf.nn.softmax(logits)
    fit = -tf.reduce_mean(tf.one_hot(labels, 3) * tf.math.log(chances + 1e-7))
    anchor = tf.stop_gradient(w_key) - w_query
    penalty = 0.05 * tf.reduce_sum(tf.square(anchor))
    return fit + penalty


for step in range(4):
    with tf.GradientTape() as tape:
        loss = loss_of(inputs)
    gradients = tape.gradient(loss, weights)
    for weight, gradient in zip(weights, gradients):
        weight.assign_sub(rate * gradient)
    gain.assign(0.99 * gain)
