from tensorflow.contrib import legacy_seq2seq, rnn, seq2seq
from tensorflow.python.ops.rnn_cell_impl import LayerRNNCell

x = tf.placeholder(tf.float32, [None, None, 3])
lengths = tf.placeholder(tf.int32, [None])
keep = tf.placeholder_with_default(1.0, [])
fixed = tf.placeholder(tf.float32, [None, 4, 3])
labels = tf.constant(rng.randint(0, 3, (3, 4)), tf.int32)
feed = {x: real(3, 5, 3), lengths: [4, 0, 2], fixed: real(3, 4, 3)}
steps = tf.unstack(fixed, axis=1)
outputs = []


class Bare(rnn.RNNCell):
    def __init__(self, size):
        self.size = size

    @property
    def state_size(self):
        return self.size

    @property
    def output_size(self):
        return self.size

    def __call__(self, inputs, state, scope=None):
        with tf.variable_scope(scope or "bare"):
            new = tf.tanh(tf.matmul(inputs, tf.get_variable("w", [3, self.size])) + state)
        return new, new


class Layered(LayerRNNCell):
    state_size = output_size = 2

    def call(self, inputs, state):
        new = tf.layers.dense(tf.concat([inputs, state], 1), 2, tf.sigmoid, name="mix")
        return new, new


def note(label, result):
    for place, leaf in enumerate(tf.nest.flatten(result)):
        outputs.append(("%s %d" % (label, place), leaf))


cells = [
    rnn.BasicRNNCell(2),
    rnn.GRUCell(2, tf.nn.relu),
    rnn.BasicLSTMCell(2, 0.5, state_is_tuple=False),
    tf.nn.rnn_cell.LSTMCell(3, True, 0.3, num_proj=2, proj_clip=0.1),
    rnn.LSTMBlockCell(2, use_peephole=True),
    rnn.MultiRNNCell([rnn.ResidualWrapper(rnn.GRUCell(3)), rnn.DropoutWrapper(rnn.LSTMCell(2), keep, keep, keep)]),
    rnn.OutputProjectionWrapper(rnn.InputProjectionWrapper(rnn.GRUCell(2), 2), 4),
    rnn.HighwayWrapper(rnn.DeviceWrapper(rnn.BasicRNNCell(3), "/cpu:0"), False),
    rnn.DropoutWrapper(rnn.GRUCell(2), keep, keep, keep, True, 3, tf.float32),
    Bare(2),
    Layered(),
    rnn.LayerNormBasicLSTMCell(4, dropout_keep_prob=keep),
    rnn.LayerNormBasicLSTMCell(2, layer_norm=False),
]
for number, cell in enumerate(cells):
    note("cell %d" % number, tf.nn.dynamic_rnn(cell, x, lengths, dtype=tf.float32, scope="c%d" % number))
major = tf.transpose(x, [1, 0, 2])
stacked = rnn.MultiRNNCell([rnn.BasicLSTMCell(2), rnn.BasicLSTMCell(2)])
start = stacked.zero_state(tf.shape(x)[0], tf.float32)
timed, final = tf.nn.dynamic_rnn(stacked, major, initial_state=start, time_major=True)
note("time major", (timed, final[-1].h))
note("both", tf.nn.bidirectional_dynamic_rnn(rnn.GRUCell(2), rnn.GRUCell(2), x, lengths, dtype=tf.float32))
note("stack", rnn.stack_bidirectional_dynamic_rnn([rnn.GRUCell(1)], [rnn.GRUCell(2)], x, dtype=tf.float32))
unrolled, state = rnn.static_rnn(Bare(3), steps, dtype=tf.float32, sequence_length=lengths, scope="static")
note("static", (tf.stack(unrolled), state))
both = rnn.static_bidirectional_rnn(rnn.LSTMCell(1), Layered(), steps, dtype=tf.float32, sequence_length=lengths, scope="two")
note("static both", (tf.stack(both[0]), both[1:]))
note("stack static", rnn.stack_bidirectional_rnn([Bare(1)], [Bare(2)], steps, dtype=tf.float32, scope="s")[0][1])
ids = tf.unstack(labels[:, :, None], axis=1)
note("embedded", rnn.static_rnn(rnn.EmbeddingWrapper(rnn.GRUCell(2), 3, 2), ids, dtype=tf.float32, scope="e")[1])
decoded, _ = legacy_seq2seq.rnn_decoder(steps, state, rnn.GRUCell(3), lambda before, time: before * time)
weights = tf.constant(np.abs(real(3, 4)) * (real(3, 4) > -0.5))
columns = (decoded, tf.unstack(labels, axis=1), tf.unstack(weights, axis=1))
note("legacy", (legacy_seq2seq.sequence_loss_by_example(*columns), legacy_seq2seq.sequence_loss(*columns)))
for flags in [(True, True), (True, False), (False, True), (False, False), (False, False, True, True)]:
    outputs.append(("loss", tf.reduce_sum(tf.square(seq2seq.sequence_loss(tf.stack(decoded, 1), labels, weights, *flags)))))
names(tf.global_variables())
total = tf.add_n([tf.reduce_mean(tf.square(output)) for _, output in outputs])
slopes = [tf.convert_to_tensor(slope) for slope in tf.gradients(total, tf.trainable_variables())]
sess = started()
for (label, output), value in zip(outputs, sess.run([output for _, output in outputs], feed)):
    show("%s %s" % (label, output.shape.as_list()[-1:]), value)
show("gradients", np.concatenate([np.ravel(slope) for slope in sess.run(slopes, feed)]))
feed[start] = sess.run(final, feed)
show("continued", sess.run(timed, feed))
noisy = rnn.DropoutWrapper(rnn.BasicRNNCell(50), output_keep_prob=0.5, variational_recurrent=True, dtype=tf.float32)
masked = tf.nn.dynamic_rnn(noisy, x, dtype=tf.float32, scope="noisy")[0]
gone = started().run(masked, {x: real(3, 5, 3)}) == 0
print((gone == gone[0, 0]).all(), 5 < gone[0, 0].sum() < 45)
