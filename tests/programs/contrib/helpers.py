import os

import pandas as pd
from tensorflow.contrib.layers.python.layers import utils as layer_utils
from tensorflow.contrib.learn.python.learn.datasets.mnist import DataSet
from tensorflow.contrib.rnn.python.ops import core_rnn_cell
from tensorflow.python.layers import utils
from tensorflow.python.ops import rnn_cell_impl

slim = tf.contrib.slim
layers = tf.contrib.layers

# Layers as objects.
line, image, volume = (tf.constant(real(2, *[4] * rank, 2)) for rank in (1, 2, 3))
outputs = [
    layers.convolution(line, 3, 2, stride=2),
    layers.convolution(volume, 2, 3, padding="VALID"),
    tf.layers.Conv1D(3, 2, padding="same")(line),
    tf.layers.Conv3D(2, 2, strides=2)(volume),
    tf.layers.Conv2DTranspose(2, 3, 2, "same")(image),
    tf.layers.Conv3DTranspose(1, 2, 2)(volume),
    tf.layers.SeparableConv1D(3, 2, depth_multiplier=2)(line),
    tf.layers.SeparableConv2D(3, 3, padding="same")(image),
]
with tf.variable_scope("function"):
    outputs.append(core_rnn_cell._linear([line[:, 0], line[:, 1]], 3, True))
with tf.variable_scope("object"):
    outputs.append(core_rnn_cell._Linear([line[:, 0]], 2, True)([line[:, 1]]))
cell = tf.nn.rnn_cell.BasicLSTMCell(2)
outputs.append(cell(line[:, 0], tf.nn.rnn_cell.LSTMStateTuple(line[:, 1], line[:, 2]))[1].c)
outputs.append(layers.sum_regularizer([layers.l1_regularizer(0.1), None, layers.l2_regularizer(0.2)])(line))
outputs.append(rnn_cell_impl._concat(2, tf.TensorShape([3, 4])))
show("outputs", *started().run(outputs))
print(rnn_cell_impl._concat(2, 3, static=True), utils.conv_output_length(9, 3, "valid", 2, 2), utils.conv_output_length(9, 3, "same", 2))
print(layer_utils.last_dimension(image.get_shape(), min_rank=4))
print(layer_utils.collect_named_outputs("ends", "first", line) is line, tf.get_collection("ends")[0].aliases)

# Argument scopes, and slim's variables.
tf.reset_default_graph()
with slim.arg_scope([slim.fully_connected], activation_fn=None):
    print(slim.has_arg_scope(slim.fully_connected), slim.has_arg_scope(show), list(tf.contrib.framework.current_arg_scope().values()))
count, weight = slim.local_variable(2.0, name="count"), tf.get_variable("weight", [2, 2])
other = tf.get_variable("other", [3])
slim.add_model_variable(weight)
print([v.op.name for v in slim.get_local_variables()], [v.op.name for v in tf.model_variables()])
sess = started()
path = tf.train.Saver([weight]).save(sess, os.path.join(".", "weights"))
sess.run([weight.assign(tf.zeros([2, 2])), other.assign(tf.ones([3]))])
slim.assign_from_checkpoint_fn(path, [weight, other], ignore_missing_vars=True)(sess)
show("restored", *sess.run([weight, other, count]))
flat = tf.Variable(tf.zeros([4]))
slim.assign_from_checkpoint_fn(path, {"weight": flat}, reshape_variables=True)(sess)
show("reshaped", sess.run(flat))

# Changed gradients.
optimizer = tf.train.GradientDescentOptimizer(0.5)
pairs = optimizer.compute_gradients(tf.reduce_sum(weight**2) + tf.reduce_sum(other**2), [weight, other])
clipped = tf.contrib.training.clip_gradient_norms(pairs, 0.3)
scaled = tf.contrib.training.multiply_gradients(pairs, {other: 0.1})
show("gradients", *sess.run([gradient for gradient, _ in clipped + scaled]))
show("one shard", *sess.run(tf.contrib.tpu.CrossShardOptimizer(optimizer).compute_gradients(weight**2, [weight]))[0])
print(tf.contrib.tpu.InputPipelineConfig.PER_HOST_V2)

# Inputs.
frame, targets = pd.DataFrame({"a": real(5), "b": np.arange(5)}), pd.Series(real(5))
features, labels = tf.estimator.inputs.pandas_input_fn(frame, targets, batch_size=3, shuffle=False)()
rows = tf.data.Dataset.range(5)
whole = rows.apply(tf.contrib.data.batch_and_drop_remainder(2))
padded = rows.map(tf.range).apply(tf.contrib.data.padded_batch_and_drop_remainder(2, [None]))
nexts = [data.make_one_shot_iterator().get_next() for data in (whole, padded)]
with tf.train.MonitoredSession() as monitored:
    while not monitored.should_stop():
        show("rows", *monitored.run([features["a"], features["b"], labels] + nexts))
digits = DataSet(rng.randint(0, 255, (5, 2, 2, 1)), np.arange(5))
show("digits", *digits.next_batch(3, shuffle=False), *digits.next_batch(3, shuffle=False))
vocabulary = tf.contrib.learn.preprocessing.CategoricalVocabulary()
for word in next(tf.contrib.learn.preprocessing.tokenizer(["a b-c, a it's B"])):
    vocabulary.add(word)
vocabulary.trim(0)
vocabulary.freeze()
print(len(vocabulary), vocabulary.get("a"), vocabulary.get("new"), vocabulary.reverse(2))
