"""Short graph programs: those that are lifted, and near misses with what stands in their way."""

START = """\
import numpy as np
import tensorflow as tf

data = np.array([[1.0, 2.0], [3.0, -1.0]])
x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[0.5], [0.25]])
"""
TRAIN = """\
# the objective
loss = tf.reduce_mean(tf.matmul(x, w) ** 2)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
"""
SESSION = "sess = tf.Session()\nsess.run(tf.global_variables_initializer())\n"
STEP = "_, value = sess.run([train, loss], {x: data})\nprint(value)\n"
REGRESSION = START + TRAIN + SESSION + STEP


SHOW = "print(sess.run(y, {x: data}))\n"
OWNER = """\
class Net:
    def __init__(self, scale, sess=None):
        {keep}
        self.y = tf.matmul(x, w) * scale
        self.sess.run(tf.global_variables_initializer())

net = Net({given})
print(net.sess.run(net.y, {{x: data}}))
"""
CRITIC = """\
h = tf.matmul(x, w)
v = tf.Variable([[2.0]])
loss = tf.reduce_mean(tf.matmul(h, v) ** 2)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss, var_list={})
"""
FED_INSIDE = "sess.run(train, {x: data, h: [[1.0], [2.0]]})\nprint(sess.run([v, w]))\n"
CHOICES = TRAIN + "ops = {'slow': train, 'fast': tf.train.MomentumOptimizer(0.2, 0.9).minimize(loss)}\n"
KEPT = {
    "an update or nothing": TRAIN + SESSION + "def epoch(training):\n"
    "    op = train if training else tf.no_op()\n"
    "    return sess.run([loss, op], {x: data})[0]\n"
    "for i in range(2):\n"
    "    print(epoch(True), epoch(False))\n",
    "a list of fetches is added to": TRAIN + SESSION + "for i in range(3):\n"
    "    f = [loss]\n"
    "    if i % 2:\n"
    "        f += [train]\n"
    "    print(sess.run(f, {x: data})[0])\n",
    "fetches after a star": TRAIN
    + "parts = [loss, loss * 2]\n"
    + SESSION
    + "print(sess.run([train, *parts], {x: data})[1])\n",
    "the values of a dict are fetched": TRAIN
    + "d = {'a': loss, 'b': loss * 2}\n"
    + SESSION
    + "print(sess.run([train] + list(d.values()), {x: data})[1])\n"
    "for k, v in d.items():\n"
    "    print(k, sess.run(v, {x: data}))\n",
    "a placeholder's name as a key": TRAIN + "class M:\n"
    "    def __init__(self):\n"
    "        self.loss, self.train = loss, train\n"
    "    def step(self, session, d, forward_only):\n"
    "        input_feed = {}\n"
    "        input_feed[x.name] = d\n"
    "        if not forward_only:\n"
    "            output_feed = [self.train, self.loss]\n"
    "        else:\n"
    "            output_feed = [self.loss]\n"
    "        outputs = session.run(output_feed, input_feed)\n"
    "        if not forward_only:\n"
    "            return outputs[1]\n"
    "        return outputs[0]\n"
    "m = M()\n" + SESSION + "for i in range(2):\n"
    "    print(m.step(sess, data, False), m.step(sess, data, True))\n",
    "one variable's initializer": "with tf.Session():\n    w.initializer.run()\n    print(w.eval())\n",
    "methods that are named like a tensor's": "class M:\n"
    "    def __init__(self):\n"
    "        self.y = tf.square(x)\n"
    "    def eval(self, sess):\n"
    "        return self.y.eval({x: data}, sess)\n"
    "    def run(self, sess):\n"
    "        return sess.run(self.y, {x: data})\n"
    "m = M()\n" + SESSION + "print(m.eval(sess), m.run(sess))\n",
    "the area under a curve": "p = tf.sigmoid(tf.matmul(x, w))\n"
    "a, u = tf.metrics.auc([1, 0], p[:, 0], num_thresholds=20)\n" + SESSION + "for d in (data, data[::-1]):\n"
    "    sess.run(tf.local_variables_initializer())\n"
    "    print(sess.run(u, {x: d}), sess.run(u, {x: d * 0.3}), sess.run(a))\n",
    "a choice of fetches": TRAIN + SESSION + "for i in range(4):\n"
    "    fetches = [loss, train] if i % 2 else [loss]\n"
    "    print(sess.run(fetches, {x: data})[0])\n",
    "a fetch that is added in some runs": TRAIN + SESSION + "for i in range(4):\n"
    "    fetches = [loss]\n"
    "    if i % 2:\n"
    "        fetches.append(train)\n"
    "    print(sess.run(fetches, {x: data})[0])\n",
    "a branch picks the update": TRAIN
    + "t2 = tf.train.AdamOptimizer(0.1).minimize(loss)\n"
    + SESSION
    + "for i in range(4):\n"
    "    if i < 2:\n"
    "        op = train\n"
    "    else:\n"
    "        op = t2\n"
    "    _, l = sess.run([op, loss], {x: data})\n"
    "    print(l)\n",
    "a choice among the fetches": TRAIN
    + "t2 = tf.train.AdamOptimizer(0.1).minimize(loss)\n"
    + SESSION
    + "for i in range(4):\n"
    "    _, l = sess.run([train if i < 2 else t2, loss], {x: data})\n"
    "    print(l)\n",
    "one name for the nodes of several branches": TRAIN + SESSION + "for i in range(3):\n"
    "    y = loss\n"
    "    if i == 1:\n"
    "        y = loss * 3\n"
    "    elif i == 2:\n"
    "        y = loss * 5\n"
    "    print(sess.run(y, {x: data}))\n",
    "a list grows after its run": TRAIN + SESSION + "f = [loss]\n"
    "print(sess.run(f, {x: data})[0])\n"
    "f.append(train)\n"
    "print(sess.run(f, {x: data})[0])\n"
    "print(sess.run(loss, {x: data}))\n",
    "a loop takes over a name": TRAIN + "h = x * 2\n"
    "y = h + 1\n" + SESSION + "for h in (data, data * 2):\n"
    "    print(sess.run(y, {x: h}))\n",
    "a function makes the session": TRAIN + "def make_session():\n"
    "    config = tf.ConfigProto(allow_soft_placement=True)\n"
    "    config.gpu_options.allow_growth = True\n"
    "    return tf.Session(config=config)\n"
    "with make_session() as sess:\n"
    "    sess.run(tf.global_variables_initializer())\n"
    "    print(sess.run([train, loss], {x: data}))\n",
    "methods that are named like a Saver's": "import tempfile\n" + TRAIN + "class M:\n"
    "    def __init__(self):\n"
    "        self.saver = tf.train.Saver()\n"
    "    def save(self, sess, p):\n"
    "        self.saver.save(sess, p)\n"
    "    def restore(self, sess, p):\n"
    "        self.saver.restore(sess, p)\n"
    "m = M()\n" + SESSION + "p = tempfile.mkdtemp() + '/m'\n"
    "m.save(sess, p)\n" + STEP + "m.restore(sess, p)\n" + STEP,
    "all variables start again": TRAIN
    + "init = tf.group(tf.global_variables_initializer(), tf.local_variables_initializer())\n"
    "m, u = tf.metrics.mean(loss)\n"
    "for i in range(2):\n"
    "    with tf.Session() as sess:\n"
    "        sess.run([tf.global_variables_initializer(), tf.local_variables_initializer()])\n"
    "        print(sess.run([train, u], {x: data}))\n",
    "sizes in a named tuple": "import collections\n"
    "Sizes = collections.namedtuple('Sizes', 'widths')\n"
    "sizes = Sizes(widths=(3, 2))\n"
    "y = x\n"
    "for i, n in enumerate(sizes.widths):\n"
    "    y = tf.layers.dense(y, n, kernel_initializer=tf.ones_initializer(), name='l%d' % i)\n"
    "kept = [tf.reduce_sum(v) for v in tf.trainable_variables() if v.name.find('kernel') > 0]\n"
    + SESSION
    + "print(sess.run(kept))\n",
    "a loop filters all variables": TRAIN + "other = tf.train.AdamOptimizer().minimize(loss)\n"
    "v = tf.Variable(3.0, name='moving')\n" + SESSION + "for each in tf.global_variables():\n"
    "    if each.name in {'moving:0'}:\n"
    "        print(sess.run(each))\n",
    "a session among other blocks": "import io\nwith io.StringIO() as log, tf.Session() as sess:\n"
    "    print(sess.run(x * 2, {x: data}), log.tell())\n",
    "a session in a tuple": OWNER.format(keep="self.sess, self.scale = sess, scale", given="2, tf.Session()"),
    "a session by default": OWNER.format(keep="self.sess = sess or tf.Session()", given="2"),
    "a session that is given": OWNER.format(keep="self.sess = sess or tf.Session()", given="2, tf.Session()"),
    "a session unless one is given": OWNER.format(
        keep="if sess is None:\n            sess = tf.Session()\n        self.sess = sess", given="2"
    ),
    "a loop picks its update": CHOICES + "for mode in ('slow', 'fast'):\n    with tf.Session() as sess:\n"
    "        sess.run(tf.global_variables_initializer())\n        for _ in range(2):\n"
    "            print(sess.run([ops[mode], loss], {x: data}))\n",
    "a search in each round": "with tf.variable_scope('a'):\n    u = tf.Variable(1.0)\n"
    "with tf.variable_scope('b'):\n    v = tf.Variable(2.0)\n"
    "first, second = [tf.trainable_variables(s) for s in ('b', 'a')]\n"
    + SESSION
    + "print(sess.run(first), sess.run(second))\n",
    "a gradient that starts from another": "h = tf.matmul(x, w)\n"
    "y = tf.gradients(h, [w], grad_ys=-tf.gradients(h**3, h)[0])[0]\n" + SESSION + SHOW,
    "a feed that no gradient goes through": CRITIC.format("[v]") + SESSION + FED_INSIDE,
    "a constant is fed by way of a dict": "start = tf.zeros([2])\ng = dict(start=start, y=x + start)\n"
    + SESSION
    + "print(sess.run(g['y'], {x: data}), sess.run(g['y'], {x: data, g['start']: [1, 2]}))\n",
    "one function trains two graphs": "def build(rate):\n    tf.reset_default_graph()\n"
    "    v = tf.Variable(1.0)\n"
    "    return dict(v=v, step=tf.train.AdamOptimizer(rate).minimize(v * v))\n"
    "def fit(g):\n    with tf.Session() as sess:\n        sess.run(tf.global_variables_initializer())\n"
    "        sess.run(g['step'])\n        print(sess.run(g['v']))\n"
    "fit(build(0.1))\nfit(build(0.3))\n",
    "fetches are read before the update": TRAIN + SESSION + STEP + STEP,
    "a run needs only the feeds of its fetch": TRAIN
    + "size = tf.reduce_sum(w)\n"
    + SESSION
    + "print(size.eval(session=sess))",
    "feeds take the placeholder's dtype": "n = tf.placeholder(tf.int32)\n"
    + SESSION
    + "print(sess.run(n * 2, {n: 2.7}))",
    "numpy draws once": "np.random.seed(0)\ny = x * np.random.rand()\n"
    + SESSION
    + "print(sess.run(y, {x: data}), sess.run(y, {x: data}))",
    "draws keep their order": "np.random.seed(0)\ny = x * np.random.rand() + tf.Variable(np.random.rand())\n"
    + SESSION
    + "print(sess.run(y, {x: data}))",
    "a feed keeps its placeholder": "feed = {x: data}\nx = tf.tanh(x)\n"
    + SESSION
    + "print(sess.run(x, feed))",
    "feeding a second name feeds the node": "h = tf.matmul(x, w)\ny = h * 2\nalias = h\n"
    + SESSION
    + "print(sess.run(y, {x: data, alias: [[7.0]]}))",
    "a name for two variables": "y = tf.matmul(x, w)\nw = tf.Variable(3.0)\nloss = tf.reduce_sum(y * w)\n"
    "train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)\n" + SESSION + STEP + STEP,
    "a fetched variable is a copy": TRAIN + SESSION + "old = sess.run(w)\n" + STEP + "print(old)",
}

LATER = "train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)\n" + SESSION + STEP + STEP
KEPT |= {
    "a value that changes later": "scale = 2.0\ny = x * scale\nscale = 3.0\n" + SESSION + SHOW,
    "an initializer that runs twice": TRAIN.replace("GradientDescent", "Adam")
    + SESSION
    + STEP
    + STEP
    + "sess.run(tf.global_variables_initializer())\n"
    + STEP
    + STEP,
    "a second session": TRAIN + SESSION + STEP + SESSION + STEP,
    "a second graph": TRAIN + SESSION + STEP + "tf.reset_default_graph()\nx = tf.placeholder(tf.float32)\n"
    "w = tf.Variable(2.0)\nloss = tf.reduce_sum(x * w) ** 2\n" + LATER,
    "a swap reads the old values": "a, b = tf.Variable(1.0), tf.Variable(2.0)\n"
    "swap = tf.group(a.assign(b + 0), b.assign(a + 0))\n"
    + SESSION
    + "swap.run(session=sess)\nprint(sess.run([a, b]))",
    "a read after an update": "bump = w.assign_add(w)\nbefore = w * 1\n"
    "with tf.control_dependencies([bump]):\n"
    "    after = w * 1\n" + SESSION + "print(*sess.run([before, after]), sess.run(before), sess.run(bump))",
    "two optimizers see one state": "v = tf.Variable(1.0)\nloss = tf.reduce_mean(tf.matmul(x, w) * v) ** 2\n"
    "train = [tf.train.AdamOptimizer(0.1).minimize(loss, var_list=[p]) for p in (w, v)]\n"
    + SESSION
    + STEP
    + STEP,
    "updates in a loop": "v = tf.Variable([[1.0], [2.0]])\n"
    "loss = tf.reduce_sum(tf.matmul(x, w * v) ** 2)\ntrain = []\n"
    "for p, g in zip([w, v], tf.gradients(loss, [w, v])):\n    train.append(tf.assign_sub(p, 0.01 * g))\n"
    + SESSION
    + STEP
    + STEP,
    "accumulated gradients": "loss = tf.reduce_sum(tf.matmul(x, w) ** 2)\ntvars = tf.trainable_variables()\n"
    "opt = tf.train.AdamOptimizer(0.1)\n"
    "sums = [tf.Variable(tf.zeros_like(v.initialized_value()), trainable=False) for v in tvars]\n"
    "pairs = opt.compute_gradients(loss, tvars)\n"
    "add = [sums[i].assign_add(gv[0]) for i, gv in enumerate(pairs)]\n"
    "clear = [s.assign(tf.zeros_like(s)) for s in sums]\n"
    "train = opt.apply_gradients([(sums[i], gv[1]) for i, gv in enumerate(pairs)])\n"
    + SESSION
    + "for _ in range(2):\n    sess.run(clear)\n"
    "    sess.run(add, {x: data})\n    sess.run(train)\nprint(sess.run(w))",
    "fed gradients": "loss = tf.reduce_sum(tf.matmul(x, w) ** 2)\ntvars = tf.trainable_variables()\n"
    "holders = [tf.placeholder(tf.float32) for _ in tvars]\ngrads = tf.gradients(loss, tvars)\n"
    "train = tf.train.AdamOptimizer(0.1).apply_gradients(zip(holders, tvars))\n"
    + SESSION
    + "found = sess.run(grads, {x: data})\n"
    "sess.run(train, dict(zip(holders, found)))\nprint(sess.run(tvars))",
    "names of gradients": "loss = tf.reduce_sum(tf.matmul(x, w) ** 2)\n"
    "pairs = tf.train.AdamOptimizer(0.1).compute_gradients(loss)\n"
    + SESSION
    + "for (_, v), g in zip(pairs, sess.run([g for g, _ in pairs], {x: data})):\n    print(v.name, g)",
    "fetched pairs": "loss = tf.reduce_sum(tf.matmul(x, w) ** 2)\n"
    "pairs = tf.train.AdamOptimizer(0.1).compute_gradients(loss)\n"
    + SESSION
    + "for g, v in sess.run(pairs, {x: data}):\n    print(g, v)",
    "feeds by name": "with tf.name_scope('in'):\n"
    "    k = tf.placeholder(tf.float32, name='k')\ntf.add(x, k, name='sum')\n"
    + SESSION
    + "print(sess.run(sess.graph.get_tensor_by_name('sum:0'), {x: data, 'in/k:0': 2}))\n"
    "print(sess.run('sum:0', {x: data, k: 1}))",
    "nodes as arguments": TRAIN + "def fit(sess, inputs, op, cost):\n    for _ in range(2):\n"
    "        print(sess.run([op, cost], {inputs: data})[1])\n"
    + SESSION
    + "fit(sess, x, train, loss)\nfit(sess, x, tf.no_op(), loss)",
    "an optional fetch": TRAIN + "def epoch(op=None):\n    fetches = {'loss': loss}\n    if op is not None:\n"
    "        fetches['op'] = op\n    return sess.run(fetches, {x: data})['loss']\n"
    + SESSION
    + "print(epoch(train), epoch(), epoch())",
    "a choice of fetches": TRAIN
    + SESSION
    + "for n in range(3):\n    print(sess.run([loss, train] if n % 2 else [loss], {x: data})[0])",
    "a fetch that reads a counter": SESSION
    + "def show(n):\n    print(sess.run(x[n] * n, {x: data}))\nshow(0)\nshow(1)",
    "a default that is a tensor": "shift = tf.placeholder_with_default(tf.ones([2]), [2])\ny = x + shift\n"
    + SESSION
    + SHOW
    + "feed = {x: data}\nif data[0, 0]:\n    feed[shift] = [3, 4]\nprint(sess.run(y, feed))",
    "a sparse feed": "s = tf.sparse_placeholder(tf.float32)\ny = tf.sparse_tensor_dense_matmul(s, w)\n"
    + SESSION
    + "print(sess.run(y, {s: tf.SparseTensorValue([[0, 1]], [3.0], [1, 2])}))",
    "a class that is made twice": "class Layer:\n    def __init__(self, start):\n"
    "        self.v = tf.Variable(start)\n"
    "    def __call__(self, h):\n        return tf.tanh(h * self.v)\n"
    "layers = [Layer(0.5), Layer(2.0)]\nh = tf.matmul(x, w)\n"
    "for layer in layers:\n    h = layer(h)\nloss = tf.reduce_sum(h)\n" + LATER,
    "models in a dict": "class Net:\n    def __init__(self, opt):\n        self.v = tf.Variable(1.0)\n"
    "        self.loss = tf.reduce_sum(x * self.v) ** 2\n        self.train = opt.minimize(self.loss)\n"
    "nets = {'a': Net(tf.train.AdamOptimizer(0.1)), 'b': Net(tf.train.AdagradOptimizer(0.1))}\n"
    + SESSION
    + "for name, net in nets.items():\n    sess.run(net.train, {x: data})\n"
    "    print(name, sess.run(net.loss, {x: data}))",
    "an early return": "class Net:\n    def __init__(self, plain):\n        self.y = x * 2\n"
    "        if plain:\n            return\n        self.y += 1\nnet = Net(True)\n"
    + SESSION
    + "print(sess.run(net.y, {x: data}))",
    "a scan": "def step(h, row):\n    return tf.tanh(h + row * w[:, 0])\n"
    "loss = tf.reduce_sum(tf.scan(step, x, tf.zeros([2])))\n" + LATER,
    "a tensor array": "def body(i, rows):\n    return i + 1, rows.write(i, x[i] * w[:, 0])\n"
    "_, rows = tf.while_loop(lambda i, _: i < 2, body, [0, tf.TensorArray(tf.float32, 2)])\n"
    "loss = tf.reduce_sum(rows.stack() ** 2)\n" + LATER,
    "slim": "slim = tf.contrib.slim\n"
    "with slim.arg_scope([slim.fully_connected], weights_initializer=tf.constant_initializer(0.3),\n"
    "        weights_regularizer=slim.l2_regularizer(0.1)):\n"
    "    h = slim.fully_connected(x, 3, normalizer_fn=slim.batch_norm)\n"
    "    h = slim.fully_connected(slim.layer_norm(h + x[:, :1] * [1, 2, 3]), 1, activation_fn=None)\n"
    "loss = tf.reduce_sum(h**2) + tf.losses.get_regularization_loss()\n"
    + LATER
    + "print([v.name for v in tf.trainable_variables()])",
    "other convolutions": "one = tf.constant_initializer(0.2)\n"
    "h = tf.layers.conv1d(x[:, :, None], 4, 2, padding='same', kernel_initializer=one)\n"
    "h = tf.reshape(tf.layers.max_pooling1d(h, 2, 1), [-1, 2, 2, 1])\n"
    "h = tf.layers.conv2d_transpose(h, 2, 3, strides=2, kernel_initializer=one)\n"
    "loss = tf.reduce_sum(tf.layers.dense(tf.layers.flatten(h), 1, kernel_initializer=one))\n" + LATER,
    "weighted losses": "p = tf.sigmoid(tf.matmul(x, w))\n"
    "loss = tf.losses.log_loss([[1.0], [0.0]], p, [[0.0], [2.0]])\n"
    "loss += tf.losses.hinge_loss([[1.0], [0.0]], p, reduction=tf.losses.Reduction.SUM)\n" + LATER,
    "a normal and a Bernoulli distribution": "h = tf.matmul(x, w)\nd = tf.distributions.Normal(h, 2.0)\n"
    "b = tf.distributions.Bernoulli(logits=h)\n"
    "loss = tf.reduce_sum(d.prob(1.0) + d.entropy() + b.log_prob(1) + b.entropy())\n" + LATER,
    "an average of a tensor": "m = tf.reduce_mean(x, 0)\n"
    "ema = tf.train.ExponentialMovingAverage(0.5)\nop = ema.apply([m])\n"
    + SESSION
    + "sess.run(op, {x: data})\nprint(sess.run(ema.average(m)))",
    "a static shape": "h = tf.concat([x, x], 1)\nprint(h.get_shape().as_list())\n"
    + SESSION
    + "print(sess.run(h, {x: data}))",
    "two datasets": "a = tf.data.Dataset.from_tensor_slices(data.astype('f')).batch(1)\n"
    "b = a.map(lambda r: r * 2)\n"
    "it = tf.data.Iterator.from_structure(a.output_types, a.output_shapes)\n"
    "y = tf.layers.dense(it.get_next(), 1, kernel_initializer=tf.ones_initializer())\n"
    "starts = [it.make_initializer(a), it.make_initializer(b)]\n"
    + SESSION
    + "for start in starts:\n    sess.run(start)\n    print(sess.run(y))",
    "a template": "def f(h):\n    return h * tf.get_variable('v', initializer=2.0)\n"
    "shared = tf.make_template('f', f)\n"
    "loss = tf.reduce_sum(shared(shared(x)))\n" + LATER,
    "weights in nested dicts": "def make():\n    found = dict()\n"
    "    found['a'] = {'u': tf.Variable(2.0), 'v': tf.Variable(3.0)}\n"
    "    return found\np = make()\nloss = tf.reduce_sum(x * p['a']['u'] ** p['a']['v'])\n" + LATER,
    "an initializer of the program's own": "def start(shape, dtype=None, partition_info=None):\n"
    "    return np.ones(shape) / 3\n"
    "loss = tf.reduce_sum(tf.layers.dense(x, 2, kernel_initializer=start) ** 2)\n" + LATER,
    "inner steps": "fast = {'w': w}\nfor _ in range(2):\n"
    "    inner = tf.reduce_mean(tf.matmul(x, fast['w']) ** 2)\n"
    "    grads = dict(zip(fast, tf.gradients(inner, list(fast.values()))))\n"
    "    fast = {k: fast[k] - 0.05 * grads[k] for k in fast}\nloss = tf.reduce_sum(fast['w'] ** 2)\n" + LATER,
    "a helper that lists variables": "def count():\n    return len(tf.trainable_variables())\n"
    "before = count()\n"
    "v = tf.Variable(1.0)\nprint(before, count())\n" + SESSION,
    "a loop over fetches": TRAIN
    + SESSION
    + "for op in (loss, train, loss):\n    print(sess.run(op, {x: data}))",
    "an assertion": "with tf.control_dependencies([tf.assert_positive(x)]):\n    y = tf.identity(x)\n"
    + SESSION
    + "try:\n    sess.run(y, {x: data})\nexcept tf.errors.InvalidArgumentError:\n    print('refused')",
    "batch statistics in a branch": "on = tf.placeholder(tf.bool)\nm, _ = tf.nn.moments(x, [0])\n"
    "ema = tf.train.ExponentialMovingAverage(decay=0.5)\ndef updated():\n    op = ema.apply([m])\n"
    "    with tf.control_dependencies([op]):\n        return tf.identity(m)\n"
    "y = x - tf.cond(on, updated, lambda: ema.average(m))\n"
    + SESSION
    + "for mode in (True, False, True, False):\n    print(sess.run(y, {x: data, on: mode}))",
    "precision and recall": "_, p = tf.metrics.precision([1, 0], x[:, 0] > 0)\n"
    "_, r = tf.metrics.recall([1, 1], x[:, 1] > 0)\n"
    + SESSION
    + "sess.run(tf.local_variables_initializer())\nprint(sess.run([p, r], {x: data}))",
    "a pair of placeholders as one key": "c, h = tf.placeholder(tf.float32), tf.placeholder(tf.float32)\n"
    "state = tf.nn.rnn_cell.LSTMStateTuple(c, h)\ny = state.c - state.h\n"
    + SESSION
    + "print(sess.run(y, {state: data}))",
    "a loop that grows a tensor": "y = tf.while_loop(lambda h: tf.shape(h)[0] < 5,\n"
    "    lambda h: [tf.concat([h, x], 0)], [x], shape_invariants=[tf.TensorShape([None, 2])])\n"
    + SESSION
    + SHOW,
    "an iterator that starts with the variables": "rows = tf.data.Dataset.from_tensor_slices(x).batch(1)\n"
    "it = rows.make_initializable_iterator()\ny = tf.matmul(it.get_next(), w)\nsess = tf.Session()\n"
    "sess.run([it.initializer, tf.global_variables_initializer()], {x: data})\n"
    "print(sess.run(y), sess.run(y))",
    "a numpy function": "y = tf.py_func(lambda a: a * 2, [x], tf.float32)\n" + SESSION + SHOW,
    "variables in a dict": "p = {}\nfor k in 'ab':\n    p[k] = tf.Variable(2.0, name=k)\n"
    "loss = tf.reduce_sum(x * p['a'] * p['b'])\n"
    "grads = dict(zip(p, tf.gradients(loss, list(p.values()))))\n"
    + LATER
    + "print(sess.run(grads, {x: data}), sess.run(p))",
}

REFUSED = {
    "not on the same variables": "v = tf.Variable(1.0)\n"
    + TRAIN
    + SESSION
    + STEP
    + "sess.run(w.initializer)\n",
    "`op`, which names one of two things": TRAIN
    + "t2 = tf.train.AdamOptimizer(0.1).minimize(loss)\n"
    + SESSION
    + "op = train\n"
    "for i in range(4):\n"
    "    print(sess.run([op, loss], {x: data})[1])\n"
    "    op = t2\n",
    "`y`, which names one of two things": TRAIN + SESSION + "for i in range(3):\n"
    "    y = loss * 2\n"
    "    if i == 1:\n"
    "        y += 1\n"
    "    print(sess.run(y, {x: data}))\n",
    "`f[0] = t2`, which changes what is fetched": TRAIN
    + "t2 = tf.train.AdamOptimizer(0.1).minimize(loss)\n"
    + SESSION
    + "for i in range(2):\n"
    "    f = [train]\n"
    "    print(sess.run([f[0], loss], {x: data})[1])\n"
    "    f[0] = t2\n"
    "    print(sess.run([f[0], loss], {x: data})[1])\n",
    "the curve or the thresholds": "a, u = tf.metrics.auc([1, 0], x[0], curve='PR')\n" + SESSION,
    "variables, which holds an optimizer's state": TRAIN + "other = tf.train.AdamOptimizer().minimize(loss)\n"
    "v = tf.Variable(3.0, name='moving')\n" + SESSION + "for each in tf.global_variables():\n"
    "    if each.name in {'Variable/Adam_1:0'}:\n"
    "        print(sess.run(each))\n",
    "in a program that looks names up": "import collections\n"
    "Sizes = collections.namedtuple('Sizes', 'widths')\n"
    "sizes = Sizes(widths=[3, 2])\n"
    "sizes.widths.append(4)\n"
    "y = x\n"
    "for i, n in enumerate(sizes.widths):\n"
    "    y = tf.layers.dense(y, n, kernel_initializer=tf.ones_initializer(), name='l%d' % i)\n"
    "saver = tf.train.Saver()\n"
    "kept = [tf.reduce_sum(v) for v in tf.trainable_variables() if v.name.find('kernel') > 0]\n"
    + SESSION
    + "print(sess.run(kept))\n",
    "a session that may be one of two": OWNER.format(
        keep="self.sess = sess if data[0, 0] else tf.Session()", given="2, tf.Session()"
    ),
    "although a gradient may go through it": CRITIC.format("[v, w]") + SESSION + FED_INSIDE,
    "an update that has no value": CHOICES
    + SESSION
    + "for mode in np.array(['slow', 'fast']):\n    sess.run(ops[mode], {x: data})\n",
    "a search by a name that is not known": "found = [tf.trainable_variables(str(s)) for s in data[0]]\n"
    + SESSION,
    "`grad_ys` that is not one tensor": "y = tf.gradients([x * 2, x * 3], x, [x, None])[0]\n"
    + SESSION
    + SHOW,
    "changes after the graph has read it": "scale = 2.0\ndef scaled(h):\n"
    "    return h * scale\ny = scaled(x)\nscale = 3.0\n" + SESSION + SHOW,
    "changes what the graph has read": "y = x * data\nview = data[0]\nview[0] = 9\n" + SESSION + SHOW,
    "which one run would use up": "sizes = map(float, '12')\ny = tf.add_n([x * n for n in sizes])\n"
    + SESSION
    + SHOW,
    "looks at a part of the graph": "y = x * 2\n" + SESSION + "print(y.name)\n",
    "fed in some runs only": "h = tf.matmul(x, w)\ny = h * 2\n"
    + SESSION
    + "feed = {x: data}\nif data[0, 0]:\n    feed[h] = [[1.0]]\nsess.run(y, feed)\n",
    "a gradient may go through it": "h = tf.matmul(x, w)\ng = tf.gradients(tf.reduce_sum(h * h), w)\n"
    + SESSION
    + "sess.run(g, {x: data, h: [[1.0], [2.0]]})\n",
    "may leave out a part": "class Net:\n    def __init__(self, plain):\n        self.y = x * 2\n"
    "        if plain:\n            return\n        self.y += 1\n"
    "net = Net(data[0, 0] > 0)\n" + SESSION + "sess.run(net.y, {x: data})\n",
    "compares nodes": "y = tf.cast(x == x, tf.float32)\n" + SESSION + SHOW,
    "both starts a variable": "noise = tf.random_normal([2])\nv = tf.Variable(noise)\ny = x + noise\n"
    + SESSION
    + SHOW,
    "a random variable": "v = tf.Variable(tf.random_normal([2]))\n" + SESSION + "sess.run(v)\n" + SESSION,
    "while the first is open": SESSION
    + "other = tf.Session()\nother.run(tf.global_variables_initializer())\n",
    "after an update of its variables": "loss = tf.reduce_sum(tf.matmul(x, w) ** 2)\n"
    "with tf.control_dependencies([w.assign(w * 2)]):\n    train = tf.train.AdamOptimizer().minimize(loss)\n"
    + SESSION
    + STEP,
    "whose order TensorFlow leaves open": "v = [tf.Variable([[1.0], [2.0]])]\nbump = w.assign_add(w)\n"
    "copy = [t.assign(2 * s) for t, s in zip(v, [w])]\n" + SESSION + "sess.run([bump, copy])\n",
    "the same run uses elsewhere": "n = tf.Variable(0.0, trainable=False)\ndef count():\n"
    "    with tf.control_dependencies([n.assign_add(1.0)]):\n        return x * 2\n"
    "y = tf.cond(x[0, 0] > 0, count, lambda: x) + n\n" + SESSION + SHOW,
    "`n.assign_add` in this place": "n = tf.Variable(0.0, trainable=False)\ndef count():\n"
    "    n.assign_add(1.0)\n    return x * 2\n"
    "y = tf.cond(x[0, 0] > 0, count, lambda: x)\n" + SESSION + SHOW,
    "an optimizer's state too": TRAIN.replace("GradientDescent", "Adam")
    + SESSION
    + "print(len(tf.global_variables()))\n",
    "in a program with a Saver": "v = tf.Variable(1.0, name=str(data[0, 0]))\nsaver = tf.train.Saver()\n"
    + SESSION,
    "a summary whose name is not known": "tf.summary.scalar(str(data[0, 0]), x[0, 0])\n" + SESSION,
    "not known to be the last": "y = tf.layers.batch_normalization(tf.reshape(x, [-1, 2, 1]), 1)\n"
    + SESSION
    + SHOW,
    "whose state is not a tuple": "cell = tf.nn.rnn_cell.BasicLSTMCell(2, state_is_tuple=False)\n" + SESSION,
    "an iterator starts again": "y = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()\n"
    + "with tf.Session() as a:\n    a.run(y)\nwith tf.Session() as b:\n    b.run(y)\n",
    "an initializer that runs twice": "sess = tf.Session()\nsess.run(w.assign([[1.0], [2.0]]))\n"
    "sess.run(tf.global_variables_initializer())\n",
    "`print(w)`": SESSION + "print(w)\n",
}
