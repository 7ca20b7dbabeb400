"""A class whose methods return nodes, with embeddings, clipping, and a session that is passed in."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def make_tower(sizes):
    weights, biases = [], []
    for m, n in zip(sizes, sizes[1:]):
        w = tf.Variable(rng.randn(m, n) * 0.5, dtype=tf.float32)
        weights.append(w)
        biases.append(tf.Variable(tf.zeros([n])))
    return weights, biases


class Factors:
    def __init__(self, users, items, size, decay):
        self.user = tf.placeholder(tf.int32, [None])
        self.item = tf.placeholder(tf.int32, [None])
        self.rating = tf.placeholder(tf.float32, [None])
        user_table = tf.get_variable("users", initializer=rng.randn(users, size).astype("float32"))
        item_table = tf.get_variable("items", initializer=rng.randn(items, size).astype("float32"))
        self.weights, self.biases = make_tower([size, 3, 1])
        pair = tf.nn.embedding_lookup(user_table, self.user) * tf.nn.embedding_lookup(item_table, self.item)
        self.score = self.tower(pair)
        self.loss = tf.reduce_mean(tf.square(self.score - self.rating)) + decay * tf.nn.l2_loss(pair)
        self.train_op = self.make_training(self.loss, [user_table, item_table] + self.weights)

    def tower(self, h):
        for w, b in zip(self.weights, self.biases):
            h = tf.nn.softplus(tf.matmul(h, w) + b)
        return tf.squeeze(h, 1)

    def make_training(self, loss, variables):
        grads, self.norm = tf.clip_by_global_norm(tf.gradients(loss, variables), 0.5)
        return tf.train.AdamOptimizer(0.05).apply_gradients(zip(grads, variables))

    def fit(self, sess, users, items, ratings):
        feed = {self.user: users, self.item: items, self.rating: ratings}
        loss, norm, _ = sess.run([self.loss, self.norm, self.train_op], feed)
        return loss, norm


def train(sess, model):
    for step in range(5):
        print("%.5f %.5f" % model.fit(sess, rng.randint(9, size=4), rng.randint(7, size=4), rng.rand(4)))
    print("%.5f" % sess.run(model.score, {model.user: [0], model.item: [1]})[0])


model = Factors(9, 7, 4, 0.01)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
train(sess, model)
