"""A TensorFlow 1 graph with random initial weights and dropout."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [None, 4])
y = tf.placeholder(tf.float32, [None, 1])
w1 = tf.Variable(tf.truncated_normal([4, 5], stddev=0.5))
w2 = tf.Variable(tf.random_normal([5, 1], stddev=0.5))
hidden = tf.tanh(tf.matmul(x, w1))
dropped = tf.nn.dropout(hidden, keep_prob=0.8)
output = tf.matmul(dropped, w2)
penalty = 0.01 * tf.reduce_sum(w1 ** 2)
loss = tf.reduce_mean(tf.square(output - y)) + penalty
train = tf.train.AdagradOptimizer(0.1).minimize(loss)

with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for step in range(4):
        batch = np.random.randn(8, 4)
        _, value = session.run([train, loss], {x: batch, y: batch[:, :1]})
        print(step, value)
