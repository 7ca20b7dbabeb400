# tf.contrib.layers, contrib.framework and slim.
version: 1

tf.contrib.layers.fully_connected:
  support: plain.v1.contrib.layers.fully_connected
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.one_hot_encoding:
  support: plain.v1.contrib.layers.one_hot_encoding
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.maxout:
  support: plain.v1.contrib.layers.maxout
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.embed_sequence:
  support: plain.v1.contrib.layers.embed_sequence
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.linear:
  support: plain.v1.contrib.layers.linear_layer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.conv2d:
  aliases: [tf.contrib.layers.convolution2d]
  support: plain.v1.contrib.layers.convolution2d
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.conv1d:
  aliases: [tf.contrib.layers.convolution1d]
  support: plain.v1.contrib.layers.convolution1d
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.conv3d:
  aliases: [tf.contrib.layers.convolution3d]
  support: plain.v1.contrib.layers.convolution3d
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.convolution:
  support: plain.v1.contrib.layers.slim_convolution
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.conv2d_transpose:
  aliases: [tf.contrib.layers.convolution2d_transpose]
  support: plain.v1.contrib.layers.convolution2d_transpose
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.conv3d_transpose:
  aliases: [tf.contrib.layers.convolution3d_transpose]
  support: plain.v1.contrib.layers.convolution3d_transpose
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.separable_conv2d:
  aliases: [tf.contrib.layers.separable_convolution2d]
  support: plain.v1.contrib.layers.separable_convolution2d
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.bias_add:
  support: plain.v1.contrib.layers.bias_layer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.max_pool2d:
  support: plain.v1.contrib.layers.slim_max_pool2d
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.max_pool3d:
  support: plain.v1.contrib.layers.slim_max_pool3d
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.avg_pool2d:
  support: plain.v1.contrib.layers.slim_avg_pool2d
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.avg_pool3d:
  support: plain.v1.contrib.layers.slim_avg_pool3d
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.dropout:
  support: plain.v1.contrib.layers.slim_dropout
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.flatten:
  support: plain.v1.contrib.layers.slim_flatten
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.softmax:
  support: plain.v1.contrib.layers.slim_softmax
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.unit_norm:
  support: plain.v1.contrib.layers.unit_norm_layer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.repeat:
  support: plain.v1.contrib.layers.repeat_layer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.stack:
  support: plain.v1.contrib.layers.stack_layers
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.batch_norm:
  support: plain.v1.contrib.normalization.batch_norm
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.layer_norm:
  support: plain.v1.contrib.normalization.layer_norm
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.instance_norm:
  support: plain.v1.contrib.normalization.instance_norm
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.group_norm:
  support: plain.v1.contrib.normalization.group_norm
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.xavier_initializer:
  aliases: [tf.contrib.layers.xavier_initializer_conv2d]
  support: plain.v1.contrib.weights.xavier_initializer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.variance_scaling_initializer:
  support: plain.v1.contrib.weights.variance_scaling_initializer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.l1_regularizer:
  support: plain.v1.contrib.weights.l1_regularizer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.l2_regularizer:
  support: plain.v1.contrib.weights.l2_regularizer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.l1_l2_regularizer:
  support: plain.v1.contrib.weights.l1_l2_regularizer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.sum_regularizer:
  support: plain.v1.contrib.weights.sum_regularizer
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.apply_regularization:
  support: plain.v1.contrib.weights.apply_regularization
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.optimize_loss:
  support: plain.v1.contrib.training.optimize_loss
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.arg_scope:
  aliases: [tf.contrib.framework.arg_scope]
  support: plain.v1.contrib.framework.arg_scope
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.add_arg_scope:
  aliases: [tf.contrib.framework.add_arg_scope]
  support: plain.v1.contrib.framework.add_arg_scope
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.has_arg_scope:
  aliases: [tf.contrib.framework.has_arg_scope]
  support: plain.v1.contrib.framework.has_arg_scope
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.current_arg_scope:
  aliases: [tf.contrib.framework.current_arg_scope]
  support: plain.v1.contrib.framework.current_arg_scope
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.model_variable:
  aliases: [tf.contrib.framework.model_variable]
  support: plain.v1.contrib.framework.model_variable
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.local_variable:
  aliases: [tf.contrib.framework.local_variable]
  support: plain.v1.contrib.framework.local_variable
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.add_model_variable:
  aliases: [tf.contrib.framework.add_model_variable]
  support: plain.v1.contrib.framework.add_model_variable
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.get_variables:
  aliases: [tf.contrib.framework.get_variables]
  support: plain.v1.contrib.framework.get_variables
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.get_model_variables:
  aliases: [tf.contrib.framework.get_model_variables]
  support: plain.v1.contrib.framework.get_model_variables
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.get_local_variables:
  aliases: [tf.contrib.framework.get_local_variables]
  support: plain.v1.contrib.framework.get_local_variables
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.get_trainable_variables:
  aliases: [tf.contrib.framework.get_trainable_variables]
  support: plain.v1.contrib.framework.get_trainable_variables
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.get_variables_by_suffix:
  aliases: [tf.contrib.framework.get_variables_by_suffix]
  support: plain.v1.contrib.framework.get_variables_by_suffix
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.get_variables_by_name:
  aliases: [tf.contrib.framework.get_variables_by_name]
  support: plain.v1.contrib.framework.get_variables_by_name
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.get_unique_variable:
  aliases: [tf.contrib.framework.get_unique_variable]
  support: plain.v1.contrib.framework.get_unique_variable
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.get_variables_to_restore:
  aliases: [tf.contrib.framework.get_variables_to_restore]
  support: plain.v1.contrib.framework.get_variables_to_restore
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.filter_variables:
  aliases: [tf.contrib.framework.filter_variables]
  support: plain.v1.contrib.framework.filter_variables
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.assign_from_checkpoint_fn:
  aliases: [tf.contrib.framework.assign_from_checkpoint_fn]
  support: plain.v1.contrib.framework.assign_from_checkpoint_fn
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.variable:
  aliases: [tf.contrib.framework.variable]
  support: plain.v1.contrib.framework.slim_variable
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.model_analyzer.analyze_vars:
  support: plain.v1.contrib.framework.analyze_vars
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.utils.collect_named_outputs:
  support: plain.v1.contrib.framework.collect_named_outputs
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.utils.convert_collection_to_dict:
  support: plain.v1.contrib.framework.convert_collection_to_dict
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.utils.last_dimension:
  support: plain.v1.contrib.framework.last_dimension
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.nets.*:
  unsupported: Copy the network's file from slim into the project, and convert it with the rest.

tf.contrib.layers.learning.train:
  aliases: [tf.contrib.layers.evaluation.*]
  unsupported: Run the op in a loop under tf.train.MonitoredTrainingSession, and convert again.

tf.contrib.layers.*:
  unsupported: This part of contrib.layers or slim is not ported. Write it with tf ops or tf.layers, and convert again.
