"""Programs that build their graph in roundabout ways, and near misses with what stands in their way."""

from tests.lift.cases import LATER, SESSION, SHOW, STEP

LOSS = "loss = tf.reduce_mean(tf.matmul(x, w) ** 2)\n"
ONES = "kernel_initializer=tf.ones_initializer()"
RS = "rs = np.random.RandomState(0)\n"
TABLE = "kinds = {'adam': tf.train.AdamOptimizer, 'sgd': tf.train.GradientDescentOptimizer}\n"
STEPS = SESSION + STEP + STEP
PENALIZED = "loss = tf.reduce_sum(h) + tf.losses.get_regularization_loss()\n" + LATER

KEPT = {
    "arguments from a dict": f"h = x\nsettings = dict(inputs=h, units=1 + len(data), {ONES})\nh = x * 5\n"
    "y = tf.layers.dense(**settings) + tf.reduce_sum(h)\n" + SESSION + SHOW,
    "a lambda as regularizer": f"h = tf.layers.dense(x, 2, {ONES},\n"
    "    kernel_regularizer=lambda v: 0.1 * tf.reduce_sum(v * v))\n" + PENALIZED,
    "an initializer from a factory": RS + "def scaled(std):\n"
    "    def first(shape, dtype=None, partition_info=None):\n"
    "        return tf.constant(std * rs.randn(*shape).astype(np.float32))\n"
    "    return first\n"
    "y = tf.matmul(x, tf.get_variable('v', [2, 3], initializer=scaled(0.5)))\n" + SESSION + SHOW,
    "assignments that draw once": RS + "v = tf.Variable([1.0, 2.0])\ny = tf.matmul(x * v, w)\n"
    "seeds = [tf.assign(u, rs.normal(size=u.shape.as_list())) for u in tf.trainable_variables()]\n"
    + SESSION
    + ("sess.run(seeds)\n" + SHOW) * 2,
    "a variable with no name is not shared": "h = tf.reduce_mean(x, 0)\n"
    "ema = tf.train.ExponentialMovingAverage(0.5)\nupdate = ema.apply([h])\n"
    "y = ema.average(h) + tf.get_variable('v', [2], initializer=tf.ones_initializer())\n"
    + SESSION
    + "sess.run(update, {x: data})\n"
    + SHOW,
    "the shape of a drawn array": RS + "sizes = [2]\nfirst = 0.5 * rs.randn(*sizes, 3)\n"
    "v = tf.get_variable('v', first.shape, initializer=tf.constant_initializer(first))\n"
    "h = tf.reshape(tf.matmul(x, v), [-1, 1, 3])\n"
    "y = h * rs.randn(*h.get_shape().as_list()[1:])\n" + SESSION + SHOW,
    "an initializer with a feed": "y = tf.matmul(x, w)\nsess = tf.Session()\n"
    "sess.run(tf.variables_initializer(tf.global_variables()), feed_dict={x: data})\n" + SHOW,
    "an optimizer from a helper's table": TABLE
    + "def kind(name):\n    return kinds[name]\n"
    + LOSS
    + "train = kind('adam')(0.1).minimize(loss)\n"
    + STEPS,
    "an optimizer from a helper's branches": "def kind(name):\n    if name == 'sgd':\n"
    "        return tf.train.GradientDescentOptimizer\n    return tf.train.AdamOptimizer\n"
    + LOSS
    + "train = kind('adam')(0.1).minimize(loss)\n"
    + STEPS,
    "an optimizer that data chooses": TABLE
    + LOSS
    + "train = kinds['sgd' if data[0, 0] else 'adam'](0.1).minimize(loss)\n"
    + STEPS,
}

REFUSED = {
    "`**=` in": "settings = {'units': 1}\nsettings['units'] = 2\ny = tf.layers.dense(x, **settings)\n"
    + SESSION
    + SHOW,
    "a regularizer that reads `scale`": "h = x\nfor scale in (0.1, 0.2):\n"
    "    h = tf.layers.dense(h, 2, kernel_regularizer=lambda v: scale * tf.reduce_sum(v))\n" + PENALIZED,
    "which may be of any kind": "def chosen(is_flat):\n    if is_flat:\n        return np.ones([2])\n"
    "    return lambda shape, dtype, partition_info: tf.ones(shape)\n"
    "y = x * tf.get_variable('v', [2], initializer=chosen(False))\n" + SESSION + SHOW,
    "an initializer that is fed": "first = tf.constant(1.0)\ny = x * tf.Variable(first)\nsess = tf.Session()\n"
    "sess.run(tf.global_variables_initializer(), {first: 2.0})\n" + SHOW,
    "`x`, which is needed before anything runs": "y = tf.Variable(tf.reduce_sum(x))\nsess = tf.Session()\n"
    "sess.run(tf.global_variables_initializer(), {x: data})\n" + SHOW,
    "the optimizer `": TABLE
    + "kinds['adam'] = kinds['sgd']\n"
    + LOSS
    + "train = kinds['adam'](0.1).minimize(loss)\n"
    + STEPS,
}
