"""Recurrent cells of each kind, with a state that is carried from batch to batch."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
cells = tf.nn.rnn_cell
rng = np.random.RandomState(2)
BATCH, STEPS, LAYERS = 3, 4, 2


def make_cell(keep):
    return cells.DropoutWrapper(cells.BasicLSTMCell(5, forget_bias=0.5), output_keep_prob=keep)


def build():
    words, lengths = tf.placeholder(tf.int32, [BATCH, STEPS]), tf.placeholder(tf.int32, [BATCH])
    keep = tf.placeholder(tf.float32, [])
    embedded = tf.nn.embedding_lookup(tf.get_variable("table", [7, 3]), words)
    stack = cells.MultiRNNCell([make_cell(keep) for _ in range(LAYERS)])
    first = stack.zero_state(BATCH, tf.float32)
    outputs, last = tf.nn.dynamic_rnn(stack, embedded, lengths, first)
    both, _ = tf.nn.bidirectional_dynamic_rnn(
        cells.GRUCell(2), cells.GRUCell(2), outputs, lengths, dtype=tf.float32
    )
    steps, _ = tf.nn.static_rnn(
        cells.BasicRNNCell(3), tf.unstack(tf.concat(both, 2), axis=1), dtype=tf.float32, scope="top"
    )
    loss = tf.reduce_mean((tf.layers.dense(steps[-1], 1) - 1) ** 2)
    train = tf.train.GradientDescentOptimizer(0.3).minimize(loss)
    return dict(words=words, lengths=lengths, keep=keep, first=first, last=last, loss=loss, train=train)


def run_epoch(sess, model, is_training):
    state = sess.run(model["first"])
    for words in batches:
        feed = {model["words"]: words, model["lengths"]: [4, 2, 3], model["keep"]: 1.0}
        for i, (c, h) in enumerate(model["first"]):
            feed[c] = state[i].c
            feed[h] = state[i].h
        if is_training:
            sess.run(model["train"], feed)
        loss, state = sess.run([model["loss"], model["last"]], feed)
        print("%.5f %.5f" % (loss, state[1].c.sum()))


batches = rng.randint(7, size=(2, BATCH, STEPS))
graph = build()
with tf.Session() as session:
    for variable in tf.trainable_variables():
        print(variable.name, variable.shape.as_list())
        variable.load(rng.uniform(-0.8, 0.8, variable.shape.as_list()), session)
    run_epoch(session, graph, True)
    run_epoch(session, graph, False)
