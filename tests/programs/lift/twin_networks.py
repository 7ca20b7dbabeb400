"""A class that is made twice, with inheritance, a policy, and updates in a set order."""
import collections

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(1)
Outputs = collections.namedtuple("Outputs", "value entropy")


class Base(object):
    def __init__(self, scope):
        self.state = tf.placeholder(tf.float32, [None, 3], name="state")
        with tf.variable_scope(scope):
            self.build()
        self.weights = tf.trainable_variables(scope)

    def build(self):
        raise NotImplementedError

    def layer(self, x, size, name, activation=None):
        w = tf.get_variable(name, initializer=rng.randn(int(x.shape[1]), size).astype("float32"))
        if activation is None:
            return tf.matmul(x, w)
        return activation(tf.matmul(x, w))


class Net(Base):
    def __init__(self, scope):
        super(Net, self).__init__(scope)

    def build(self):
        hidden = self.layer(self.state, 4, "hidden", tf.tanh)
        self.logits = self.layer(hidden, 2, "logits")
        self.policy = tf.distributions.Categorical(logits=self.logits)
        self._outputs = Outputs(self.layer(hidden, 1, "value"), tf.reduce_mean(self.policy.entropy()))

    @property
    def outputs(self):
        return self._outputs


def report(sess, net, states):
    found = sess.run(net.outputs, {net.state: states})
    print("%.5f %.5f" % (found.value.sum(), found.entropy))


online, target = Net("online"), Net("target")
inputs = {"action": tf.placeholder(tf.int32, [None]), "reward": tf.placeholder(tf.float32, [None])}
gap = inputs["reward"] + 0.9 * tf.stop_gradient(target.outputs.value[:, 0]) - online.outputs.value[:, 0]
loss = tf.reduce_mean(gap**2 - online.policy.log_prob(inputs["action"]) * tf.stop_gradient(gap))
loss += tf.reduce_mean(tf.distributions.kl_divergence(online.policy, target.policy))
train = tf.train.AdamOptimizer(0.05).minimize(loss, var_list=online.weights)
with tf.control_dependencies([train]):
    follow = tf.group(*[t.assign(0.7 * t + 0.3 * o) for t, o in zip(target.weights, online.weights)])
mean, add = tf.metrics.mean(loss)
init = tf.global_variables_initializer()

states = rng.randn(5, 3)
feed = {inputs[name]: column for name, column in (("action", [0, 1, 1, 0, 1]), ("reward", rng.randn(5)))}
feed.update({online.state: states, target.state: states[::-1]})
sess = tf.Session()
for rounds in (2, 3):
    sess.run(init)
    sess.run(tf.local_variables_initializer())
    for _ in range(rounds):
        print("%.5f" % sess.run(add, feed))
        sess.run(follow, feed)
    print("%.5f" % sess.run(mean))
    report(sess, online, states)
    report(sess, target, states)
