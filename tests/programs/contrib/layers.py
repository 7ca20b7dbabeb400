x = tf.placeholder(tf.float32, [None, 6, 5, 2])
line = tf.placeholder(tf.float32, [None, None, 3])
cube = tf.constant(real(2, 3, 4, 3, 2))
training = tf.placeholder_with_default(True, [])
feed = {x: real(3, 6, 5, 2), line: real(3, 7, 3)}
flat = tf.layers.flatten(x)


class Scale(tf.layers.Layer):
    def build(self, input_shape):
        self.factor = self.add_variable("factor", [input_shape[-1].value])
        self.built = True

    def call(self, inputs):
        return inputs * self.factor


def tower(inputs):
    with tf.variable_scope("tower", reuse=tf.AUTO_REUSE):
        return tf.layers.dense(tf.layers.dense(inputs, 3, tf.nn.relu), 2, "tanh")


shared = tf.layers.Dense(2, use_bias=False, activity_regularizer=tf.nn.l2_loss)
outputs = [
    ("dense", tf.layers.dense(flat, 4, tf.tanh, kernel_regularizer=tf.nn.l2_loss, bias_initializer="ones")),
    ("deep", tf.layers.dense(line, 2, name="deep", bias_regularizer=tf.keras.regularizers.l1(0.5))),
    ("again", tf.layers.dense(line * 2, 2, name="deep", reuse=True, bias_regularizer=tf.nn.l2_loss)),
    ("first reused", tf.layers.dense(flat, 4, reuse=True)),
    ("towers", tower(flat) + tower(-flat)),
    ("object", shared(flat) * shared.apply(flat + 1)),
    ("own", Scale()(line)),
    ("conv1d", tf.layers.conv1d(line, 2, 3, padding="causal", dilation_rate=2)),
    ("conv2d", tf.layers.conv2d(x, 3, [3, 2], 2, "SAME", activation=tf.nn.elu)),
    ("class", tf.layers.Conv2D(2, 2, dilation_rate=2)(x)),
    ("conv3d", tf.layers.conv3d(cube, 2, 2)),
    ("up", tf.layers.conv2d_transpose(x, 2, 3, 2, "same")),
    ("up valid", tf.layers.conv2d_transpose(x, 1, (2, 4), (3, 2))),
    ("up 3d", tf.layers.conv3d_transpose(cube, 1, 2, 2)),
    ("separable", tf.layers.separable_conv2d(x, 3, 3, 2, "same", depth_multiplier=2)),
    ("separable 1d", tf.layers.separable_conv1d(line, 2, 2)),
    ("max", tf.layers.max_pooling2d(x, 3, 2, "same", name="pool") + tf.layers.MaxPooling2D(2, 2, "same")(x)),
    ("mean", tf.layers.average_pooling1d(line, 3, 2, "same") + tf.layers.AveragePooling1D(2, 2, "same")(line)),
    ("no dropout", tf.layers.dropout(flat, 0.5) + tf.layers.Dropout(0.5)(flat, training=tf.logical_not(training))),
    ("flatten", tf.layers.Flatten()(x) + tf.layers.flatten(x, data_format="channels_first")),
    ("norm", tf.layers.batch_normalization(x, momentum=0.5, training=training)),
    ("norm 2d", tf.layers.batch_normalization(flat, momentum=0.5, center=False, training=True)),
    ("norm unfused", tf.layers.batch_normalization(x, 2, 0.5, training=True)),
    ("norm 5d", tf.layers.BatchNormalization(momentum=0.5, scale=False)(cube, training=True)),
    ("norm frozen", tf.layers.batch_normalization(x, momentum=0.5, training=True, trainable=False)),
    ("norm idle", tf.layers.batch_normalization(line)),
    ("penalty", tf.losses.get_regularization_loss()),
]
sess = report(outputs, feed)
names(tf.trainable_variables("batch") + shared.weights)
moving = [variable for variable in tf.global_variables() if "moving" in variable.name]
for mode in (True, False):
    feed[training] = mode
    sess.run(tf.get_collection(tf.GraphKeys.UPDATE_OPS), feed)
    show("moving", *sess.run(moving + [outputs[20][1]], feed))
dropped = sess.run(tf.layers.dropout(tf.ones([4000]), 0.25, training=training))
print(abs(np.mean(dropped == 0) - 0.25) < 0.05, "%.3f" % dropped.max())
