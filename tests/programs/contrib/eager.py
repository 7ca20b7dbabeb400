tfe = tf.contrib.eager

tf.enable_eager_execution()


class Net(tf.keras.Model):
    def __init__(self):
        super(Net, self).__init__()
        self.first = tf.layers.Dense(3, tf.tanh, kernel_initializer=tf.constant_initializer(real(2, 3)))
        self.norm = tf.layers.BatchNormalization(momentum=0.5)
        self.cell = tf.nn.rnn_cell.GRUCell(2, kernel_initializer=tf.constant_initializer(0.3))

    def call(self, x):
        hidden = self.norm(self.first(x), training=True)
        return tf.nn.dynamic_rnn(self.cell, hidden, [3, 1], dtype=tf.float32)[1]


net, optimizer = Net(), tf.train.GradientDescentOptimizer(0.5)
step = tfe.implicit_value_and_gradients(lambda x: tf.losses.mean_squared_error(tf.ones([2, 2]), net(x)))
for batch in tfe.Iterator(tf.data.Dataset.from_tensor_slices(real(6, 3, 2)).batch(2)):
    loss, pairs = step(batch)
    optimizer.apply_gradients(pairs)
    show("step", loss.numpy(), net.norm.moving_variance.numpy())
print(len(net.trainable_variables), len(net.variables), len(tfe.implicit_gradients(net)(batch)))
slopes = tfe.gradients_function(lambda a, b: a * a * b)(2.0, 3.0)
show("slopes", [slope.numpy() for slope in slopes], tfe.value_and_gradients_function(lambda a, b: a * b, ["b"])(2.0, 3.0)[1][0].numpy())


class Tracked(tfe.Network):
    def __init__(self):
        super(Tracked, self).__init__()
        self.last = self.track_layer(tf.layers.Dense(1, kernel_initializer=tf.ones_initializer()))

    def call(self, x):
        return self.last(x)


tracked, scale = Tracked(), tfe.Variable(2.0)
pairs = tfe.implicit_gradients(lambda: tracked(real(4, 2)) * scale)()
show("tracked %d" % len(tracked.variables), sum(np.sum(slope.numpy()) for slope, _ in pairs))
