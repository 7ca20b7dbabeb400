"""Layers made in a loop, inside main, with a graph object and a penalty that is summed up."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def main():
    data = rng.randn(30, 5)
    labels = (data[:, 0] > 0).astype(int)
    graph = tf.Graph()
    with graph.as_default():
        x = tf.placeholder(tf.float32, [None, 5])
        y = tf.placeholder(tf.int32, [None])
        h, penalty = x, 0.0
        for i, size in enumerate([6, 4]):
            with tf.variable_scope("layer%d" % i):
                fan_in = h.get_shape().as_list()[1]
                w = tf.get_variable("w", [fan_in, size], initializer=tf.constant_initializer(rng.randn(fan_in, size)))
                b = tf.get_variable("b", [size], initializer=tf.zeros_initializer())
                h = tf.tanh(tf.matmul(h, w) + b)
                penalty += tf.nn.l2_loss(w) / (i + 1)
        out = tf.Variable(rng.randn(4, 2), dtype=tf.float32)
        logits = tf.matmul(h, out)
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=y, logits=logits)) + 0.01 * penalty
        train = tf.train.AdamOptimizer(0.05).minimize(loss)
    with tf.Session(graph=graph) as session:
        tf.global_variables_initializer().run()
        for i in range(5):
            result = session.run({"loss": loss, "train": train}, {x: data, y: labels})
            print("%.5f" % result["loss"])
        print("%.5f" % out.eval().sum())


if __name__ == "__main__":
    main()
