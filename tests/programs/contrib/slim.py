import tensorflow.contrib.slim as slim
from tensorflow.contrib import layers
from tensorflow.contrib.layers.python.layers import utils

x = tf.placeholder(tf.float32, [None, 6, 6, 4])
training = tf.placeholder_with_default(True, [])
feed = {x: real(3, 6, 6, 4)}


@slim.add_arg_scope
def shifted(inputs, by=0.0):
    return inputs + by


with slim.arg_scope([slim.conv2d, slim.fully_connected], weights_regularizer=slim.l2_regularizer(0.1), outputs_collections="ends"):
    with slim.arg_scope([slim.conv2d], kernel_size=3, normalizer_fn=slim.batch_norm, normalizer_params={"decay": 0.5, "scale": True}) as kept:
        net = slim.repeat(x, 2, slim.conv2d, 2, scope="block")
    with slim.arg_scope([slim.max_pool2d], padding="SAME", outputs_collections="ends"):
        net = slim.max_pool2d(slim.repeat(net, 1, slim.conv2d, 3, [2, 2], stride=2), 2)
    flat = slim.stack(slim.flatten(net), slim.fully_connected, [5, 4], variables_collections={"biases": ["mine"]})
with slim.arg_scope(kept), tf.contrib.framework.arg_scope([shifted], by=2.0):
    again = shifted(slim.conv2d(x, 2, scope="block/block_1", reuse=True, normalizer_params={"updates_collections": "other", "scale": True}))
cube = tf.reshape(x, [-1, 3, 2, 6, 4])
outputs = [
    ("net", flat),
    ("again", again),
    ("linear", layers.linear(flat, 2, biases_initializer=None, weights_regularizer=layers.l1_l2_regularizer(0.1, 0.2))),
    ("conv1d", layers.conv1d(x[:, 0], 2, 3, rate=2)),
    ("conv3d", slim.avg_pool3d(slim.conv3d_transpose(slim.conv3d(cube, 1, 2), 1, 2), 2) + slim.max_pool3d(cube, 2)),
    ("up", slim.conv2d_transpose(x, 2, 3, 2, activation_fn=tf.tanh)),
    ("separable", slim.separable_conv2d(x, 3, 3, 2)),
    ("depthwise", slim.avg_pool2d(slim.separable_conv2d(x, None, 3, stride=2), 2)),
    ("bias", slim.bias_add(flat, regularizer=layers.l1_regularizer(0.3))),
    ("norm 2d", layers.batch_norm(flat, 0.5, is_training=training)),
    ("norm 3d", layers.batch_norm(x[:, 0], 0.5, scale=True)),
    ("norm now", layers.batch_norm(x, 0.5, scale=True, updates_collections=None, is_training=training)),
    ("norm frozen", layers.batch_norm(x, 0.5, trainable=False)),
    ("layer", layers.layer_norm(x) + layers.layer_norm(x, begin_norm_axis=-1, begin_params_axis=2)),
    ("instance", layers.instance_norm(x) + layers.group_norm(x, 2)),
    ("small", slim.softmax(slim.dropout(flat, is_training=False)) + slim.unit_norm(flat, 1)),
    ("maxout", tf.reshape(layers.maxout(x, 2), [-1, 72])),
    ("hot", slim.one_hot_encoding([1, 0], 4, 0.9) * slim.model_variable("own", [4])),
    ("applied", layers.apply_regularization(layers.l2_regularizer(0.5), slim.get_variables_by_name("own"))),
    ("penalty", tf.add_n(slim.losses.get_regularization_losses())),
]
sess = report(outputs, feed)
print(list(utils.convert_collection_to_dict("ends")))
names(tf.get_collection("mine") + slim.get_model_variables("block", "gamma") + slim.get_variables_by_suffix("own"))
names(slim.get_variables_to_restore(["Stack", "Repeat"], ["Stack/fully_connected_1"]) + [slim.get_unique_variable("own")])
names(tf.contrib.framework.filter_variables(slim.get_trainable_variables(), ["Norm"], ["block", "beta"]))
slim.model_analyzer.analyze_vars(slim.get_variables("Stack"), print_info=True)
sess.run(tf.get_collection(tf.GraphKeys.UPDATE_OPS), feed)
show("moving", *sess.run(slim.get_variables_by_name("moving_variance")))
for initializer in (layers.xavier_initializer(), layers.xavier_initializer(False), layers.variance_scaling_initializer()):
    drawn = sess.run(initializer([5, 5, 8, 400]))
    print("%.1f %.1f" % (drawn.std() * 4, np.abs(drawn).max() * 2))

for method in ("slim", "training", "optimize", "scipy"):
    tf.reset_default_graph()
    embedded = layers.embed_sequence([0, 2, 2, 1], 3, 2)
    error = slim.fully_connected(slim.batch_norm(embedded, 0.5) if method != "scipy" else embedded, 1, None) - real(4, 1)
    loss = tf.reduce_mean(tf.square(error))
    if method == "slim":
        step = slim.learning.create_train_op(loss, tf.train.MomentumOptimizer(0.1, 0.9), clip_gradient_norm=0.3, gradient_multipliers={"fully_connected/biases": 0.1})
    elif method == "training":
        step = tf.contrib.training.create_train_op(loss, tf.train.AdagradOptimizer(0.1))
    elif method == "optimize":
        step = layers.optimize_loss(loss, slim.get_or_create_global_step(), 0.1, "Momentum", clip_gradients=0.5, learning_rate_decay_fn=lambda rate, count: rate * 0.5)
    else:
        total = loss + 0.1 * tf.add_n([tf.nn.l2_loss(variable) for variable in tf.trainable_variables()])
        bounds = {tf.trainable_variables()[-1]: (0.5, 1.0)}
        sess, seen = started(), []
        tf.contrib.opt.ScipyOptimizerInterface(total, var_to_bounds=bounds, options={"maxiter": 200}).minimize(sess, fetches=[total], loss_callback=seen.append)
        print("%.3f %.3f" % (seen[0], sess.run(total)))
        break
    names(tf.global_variables())
    sess = started()
    show(method, [sess.run(step) for _ in range(3)], *sess.run(slim.get_variables("BatchNorm/moving") + [tf.train.get_global_step()]))
