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

IMAGE = "image = tf.reshape(tf.tile(x, [1, 16]), [-1, 4, 4, 2])\nslim = tf.contrib.slim\n"
SEEDED = (
    "loss = tf.reduce_mean(y * y)\ntrain = tf.train.GradientDescentOptimizer(0.1).minimize(loss)\n"
    + SESSION
    + RS
    + "for v in tf.trainable_variables():\n    v.load(rs.normal(0, 0.3, v.shape.as_list()), sess)\n"
    + "    print(v.name)\n"
    + STEP * 2
)
BUILDER = """\
class Net:
    def __init__(self, inputs):
        self.out = inputs

    def dense(self, units):
        self.out = tf.layers.dense(self.out, units)
        return self

    def squash(self):
        self.out = tf.tanh(self.out)
        return self

"""
LAYERS = {
    "a chain of methods": BUILDER + "y = Net(x).dense(3).squash().dense(2).squash().out\n",
    "a chain that is named": BUILDER + "net = Net(x).dense(3).squash()\ny = net.dense(2).out\n",
    "an attribute that is read before a method changes it": "class Net:\n    def __init__(self):\n"
    "        self.out = x\n    def grow(self):\n        self.out = tf.layers.dense(self.out, 2)\n"
    "        return self.out\nnet = Net()\ny = net.out + net.grow()\n",
    "a list that grows by addition": "u = tf.get_variable('u', [2, 2])\nh, outputs = x, []\n"
    "for row in tf.unstack(image[:, 0], axis=1):\n    h = tf.tanh(h @ u + row)\n    outputs += [h]\n"
    "y = tf.layers.dense(tf.stack(outputs, 1), 2)\n",
    "sizes that a helper works out": "import math\ndef part(n, by=2):\n"
    "    return int(math.ceil(float(n) / by))\n"
    "y = tf.layers.dense(tf.reshape(image, [-1, part(3), part(15, 4)]), 2)\n",
    "a helper that hands its tensor on": "def inner(h):\n    return h * h\n"
    "def outer(h):\n    return inner(h) + 1\nh = x @ w\ny = outer(h)\n",
    "a size from a helper that has an effect": "sizes = [4, 2]\ndef size():\n    return sizes.pop()\n"
    "h = tf.reshape(x, [-1, size()])\ny = tf.layers.dense(h, 2)\n",
    "a dtype that has a name": "real = tf.float32\n"
    "y = x * tf.get_variable('u', [2], real) + tf.get_variable('t', [2], 'float')\n",
    "dilations": "h = tf.layers.conv2d(image, 3, 2, padding='same', dilation_rate=2)\n"
    "y = tf.layers.conv1d(slim.conv2d(h, 2, [2, 2], rate=3)[:, 0], 2, 2, dilation_rate=2)\n",
    "channels that come last": "h = tf.layers.conv2d(image, 3, 2, data_format='channels_last')\n"
    "y = tf.layers.max_pooling2d(h, 2, 1, data_format='channels_last')\n",
    "layer objects that are called at once": "y = tf.layers.Dense(2, 'tanh')(tf.layers.Dense(3)(x))\n",
    "repeated layers": "h = slim.repeat(image, 2, slim.conv2d, 3, [3, 3], scope='conv')\n"
    "y = slim.stack(slim.flatten(h), slim.fully_connected, [3, 4], scope='fc')\n",
    "smoothed labels": "h = tf.layers.dense(x, 3)\nlabels = tf.one_hot([0, 1], 3)\n"
    "y = tf.losses.softmax_cross_entropy(labels, h, label_smoothing=0.2)\n"
    "y += tf.losses.sigmoid_cross_entropy(labels, h, label_smoothing=0.3)\n",
    "a regularizer that is applied": "y = tf.layers.dense(x, 2)\n"
    "y += slim.apply_regularization(slim.l2_regularizer(0.1), tf.trainable_variables())\n"
    "y += tf.losses.get_regularization_loss()\n",
    "functions from a table": "kinds = {'relu': tf.nn.relu, 'tanh': tf.tanh}\ny = kinds['tanh'](x @ w)\n",
    "a choice of cells": "kind = 'gru'\nif kind == 'rnn':\n    make = tf.nn.rnn_cell.BasicRNNCell\n"
    "else:\n    make = tf.nn.rnn_cell.GRUCell\n"
    "y, _ = tf.nn.dynamic_rnn(make(3), image[:, 0], dtype=tf.float32)\n",
    "activations that are made on the spot": "from functools import partial\n"
    "h = tf.layers.dense(x, 3, activation=lambda z: tf.maximum(0.2 * z, z))\n"
    "y = tf.layers.dense(h, 3, activation=partial(tf.nn.leaky_relu, alpha=0.1))\n",
    "a setting that a dict gets": "settings, y = {'sizes': [3, 2]}, x\n"
    "for n in settings.get('sizes', [1]):\n    y = tf.layers.dense(y, n)\n",
    "settings in a namespace": "settings, y = tf.contrib.training.HParams(sizes='3,2'), x\n"
    "for n in map(int, settings.sizes.split(',')):\n    y = tf.layers.dense(y, n)\n",
    "skips that are popped": "skips = []\ny = x\nfor n in (3, 4):\n    y = tf.layers.dense(y, n)\n"
    "    skips.append(y)\nfor n in (4, 3):\n    y = tf.layers.dense(tf.concat([y, skips.pop()], 1), n)\n",
    "the size after a scan": "h = tf.scan(lambda a, b: a * b, tf.transpose(image[:, 0], [1, 0, 2]), x)\n"
    "y = tf.layers.dense(h[-1], 2)\n",
    "wrapped cells from a helper": "rnn = tf.nn.rnn_cell\n"
    "def make():\n    return rnn.DropoutWrapper(rnn.LSTMCell(3), output_keep_prob=1.0)\n"
    "y, _ = tf.nn.dynamic_rnn(rnn.MultiRNNCell([make() for _ in range(2)]), image[:, 0], dtype=tf.float32)\n",
    "settings in JSON": "import json\ny = x\nfor n in json.loads('[2, 3]'):\n    y = tf.layers.dense(y, n)\n",
    "sizes after more ops": "k = tf.get_variable('k', [2, 2, 2, 8])\n"
    "h = tf.depth_to_space(tf.nn.convolution(image, k, 'SAME', dilation_rate=[2, 2]), 2)\n"
    "h = tf.space_to_depth(tf.map_fn(lambda row: row[:4], h), 4)\n"
    "y = tf.layers.dense(tf.layers.flatten(h), 2)\n",
}
KEPT |= {name: IMAGE + code + SEEDED for name, code in LAYERS.items()}
KEPT["Keras layers that are called at once"] = (
    IMAGE
    + f"h = tf.keras.layers.Conv2D(2, 3, activation='relu', {ONES})(image)\n"
    + f"y = tf.keras.layers.Dense(2, name='top', {ONES})(tf.keras.layers.Flatten()(h))\n"
    + "loss = tf.reduce_mean(y)\n"
    + LATER
)
KEPT["the spread of contrib's initializers"] = (
    IMAGE + "he, xavier = slim.variance_scaling_initializer(), slim.xavier_initializer(uniform=False)\n"
    "u = tf.get_variable('u', [200, 1000], initializer=he)\n"
    "v = tf.get_variable('v', [200, 1000], initializer=xavier)\n"
    + SESSION
    + "print([abs(a.std() / b - 1) < 0.01 for a, b in zip(sess.run([u, v]), [0.1003, 0.04094])])\n"
)

REFUSED = {
    "`print(net.squash() is net)`": BUILDER
    + "net = Net(x).dense(2)\nprint(net.squash() is net)\ny = net.out\n"
    + SESSION
    + SHOW,
    "channels are not known to come last": IMAGE
    + "y = tf.layers.conv2d(image, 3, 2, data_format='channels_first')\n"
    + SEEDED,
    "a dilated convolution": IMAGE + "y = slim.conv2d(image, 3, 2, stride=2, rate=2)\n" + SEEDED,
    "a layer object that is kept": "layer = tf.layers.Dense(2)\ny = layer(layer(x))\n" + SEEDED,
    "a Keras layer with a regularizer": "h = tf.keras.layers.Dense(2, kernel_regularizer=tf.nn.l2_loss)(x)\n"
    + PENALIZED,
    "makes variables in a loop": "settings, y = tf.contrib.training.HParams(depth=1), x\n"
    "settings.parse('depth=2')\nfor _ in range(settings.depth):\n    y = tf.layers.dense(y, 2)\n"
    + SEEDED.replace("    print(v.name)\n", ""),
    "`skips.pop()`": "skips = []\nsame = skips\nskips.append(tf.tanh(x))\ny = x + skips.pop()\n"
    + SESSION
    + SHOW,
    "a layer object whose name matters": "y = tf.layers.Dense(2, name='top')(x)\n" + SEEDED,
    "the arguments of `tf.contrib.slim.repeat`": IMAGE
    + "y = slim.repeat(image, int(data[0, 1]), slim.conv2d, 3, [3, 3], scope='conv')\n"
    + SEEDED,
    "a smoothing of labels": "y = tf.losses.sigmoid_cross_entropy(x, x * 2, label_smoothing=data[1, 1])\n"
    + SESSION
    + SHOW,
    "`**=` in": "settings = {'units': 1}\nsettings['units'] = 2\ny = tf.layers.dense(x, **settings)\n"
    + SESSION
    + SHOW,
    "a regularizer that reads `scale`": "h = x\nfor scale in (0.1, 0.2):\n"
    "    h = tf.layers.dense(h, 2, kernel_regularizer=lambda v: scale * tf.reduce_sum(v))\n" + PENALIZED,
    "which may be of any kind": "def chosen(is_flat):\n    if is_flat:\n        return np.ones([2])\n"
    "    return lambda shape, dtype, partition_info: tf.ones(shape)\n"
    "y = x * tf.get_variable('v', [2], initializer=chosen(False))\n" + SESSION + SHOW,
    "an initializer that is fed": "first = tf.constant(1.0)\ny = x * tf.Variable(first)\n"
    "sess = tf.Session()\nsess.run(tf.global_variables_initializer(), {first: 2.0})\n" + SHOW,
    "`x`, which is needed before anything runs": "y = tf.Variable(tf.reduce_sum(x))\nsess = tf.Session()\n"
    "sess.run(tf.global_variables_initializer(), {x: data})\n" + SHOW,
    "the optimizer `": TABLE
    + "kinds['adam'] = kinds['sgd']\n"
    + LOSS
    + "train = kinds['adam'](0.1).minimize(loss)\n"
    + STEPS,
}
