version: 1

tf.keras.backend.floatx:
  aliases: [tf.keras.config.floatx]
  support: plain.keras.settings.floatx
  tested_in: tests/keras/test_functions.py

tf.keras.backend.epsilon:
  aliases: [tf.keras.config.epsilon]
  support: plain.keras.settings.epsilon
  tested_in: tests/keras/test_functions.py

tf.keras.backend.image_data_format:
  aliases: [tf.keras.config.image_data_format]
  support: plain.keras.settings.image_data_format
  tested_in: tests/keras/test_functions.py

tf.keras.backend.backend:
  aliases: [tf.keras.config.backend]
  support: plain.keras.settings.backend_name
  tested_in: tests/keras/test_functions.py

tf.keras.backend.image_dim_ordering:
  support: plain.keras.settings.image_dim_ordering
  tested_in: tests/contrib/test_programs.py

tf.keras.backend.learning_phase:
  support: plain.keras.settings.learning_phase
  tested_in: tests/keras/test_functions.py

tf.keras.backend.set_floatx:
  aliases: [tf.keras.config.set_floatx]
  support: plain.keras.settings.set_floatx
  stateful: true
  tested_in: tests/convert/test_names.py

tf.keras.backend.set_epsilon:
  aliases: [tf.keras.config.set_epsilon]
  support: plain.keras.settings.set_epsilon
  stateful: true
  tested_in: tests/convert/test_names.py

tf.keras.backend.set_image_data_format:
  aliases: [tf.keras.config.set_image_data_format]
  support: plain.keras.settings.set_image_data_format
  stateful: true
  tested_in: tests/convert/test_names.py

tf.keras.backend.set_learning_phase:
  support: plain.keras.settings.set_learning_phase
  stateful: true
  tested_in: tests/convert/test_names.py

tf.keras.backend.get_uid:
  support: plain.keras.settings.get_uid
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.reset_uids:
  support: plain.keras.settings.reset_uids
  stateful: true
  tested_in: tests/convert/test_names.py

tf.keras.backend.clear_session:
  aliases: [tf.keras.utils.clear_session]
  support: plain.keras.settings.clear_session
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.int_shape:
  support: plain.keras.backend.int_shape
  tested_in: tests/keras/test_functions.py

tf.keras.backend.ndim:
  aliases: [tf.keras.ops.ndim]
  signature: "x"
  native:
    - when: is_tensor(x)
      both: x.ndim
  support: plain.keras.backend.rank_of
  samples:
    - tf.keras.backend.ndim(real(2, 3))

tf.keras.backend.is_keras_tensor:
  support: plain.keras.backend.is_keras_tensor
  tested_in: tests/convert/test_names.py

tf.keras.backend.in_train_phase:
  support: plain.keras.backend.in_train_phase
  tested_in: tests/keras/test_functions.py

tf.keras.backend.in_test_phase:
  support: plain.keras.backend.in_test_phase
  tested_in: tests/keras/test_functions.py

tf.keras.backend.function:
  support: plain.keras.backend.graph_function
  tested_in: tests/keras/test_functions.py

tf.keras.backend.variable:
  support: keras.backend.keras_variable
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.zeros:
  support: keras.backend.zeros_variable
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.ones:
  support: keras.backend.ones_variable
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.eye:
  support: keras.backend.eye_variable
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.get_value:
  aliases: [tf.keras.backend.eval]
  support: keras.backend.get_value
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.set_value:
  support: keras.backend.set_value
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.batch_get_value:
  support: keras.backend.batch_get_value
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.batch_set_value:
  support: keras.backend.batch_set_value
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.moving_average_update:
  support: keras.backend.moving_average_update
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.constant:
  support: keras.backend.keras_constant
  tested_in: tests/keras/test_functions.py

tf.keras.backend.dtype:
  aliases: [tf.keras.ops.dtype]
  support: keras.backend.dtype_string
  tested_in: tests/keras/test_functions.py

tf.keras.backend.count_params:
  support: keras.backend.count_params
  tested_in: tests/keras/test_functions.py

tf.keras.backend.arange:
  support: keras.backend.keras_arange
  tested_in: tests/keras/test_functions.py

tf.keras.backend.var:
  signature: "x: tensor, axis: ints = None, keepdims=False"
  native:
    - when: is_float(x) and axis is None and not keepdims
      torch: torch.var(x, correction=0)
      paddle: paddle.var(x, unbiased=False)
    - when: is_float(x) and (is_index(axis) or is_sequence(axis))
      torch: torch.var(x, dim=axis, keepdim=keepdims, correction=0)
      paddle: paddle.var(x, axis=axis, keepdim=keepdims, unbiased=False)
  support: keras.backend.keras_var
  samples:
    - tf.keras.backend.var(real(2, 3)), tf.keras.backend.var(real(2, 3), -1, True)

tf.keras.backend.std:
  signature: "x: tensor, axis: ints = None, keepdims=False"
  native:
    - when: is_float(x) and axis is None and not keepdims
      torch: torch.std(x, correction=0)
      paddle: paddle.std(x, unbiased=False)
    - when: is_float(x) and (is_index(axis) or is_sequence(axis))
      torch: torch.std(x, dim=axis, keepdim=keepdims, correction=0)
      paddle: paddle.std(x, axis=axis, keepdim=keepdims, unbiased=False)
  support: keras.backend.keras_std
  samples:
    - tf.keras.backend.std(real(2, 3)), tf.keras.backend.std(real(2, 3), -1, True)

tf.keras.backend.switch:
  support: keras.backend.keras_switch
  tested_in: tests/keras/test_functions.py

tf.keras.backend.concatenate:
  signature: "tensors: tensors, axis: ints = -1"
  returns: like(tensors)
  native:
    - when: is_index(axis) and (is_sequence(tensors) or not is_tensor(tensors))
      torch: torch.cat(tensors, dim=axis)
      paddle: paddle.concat(tensors, axis=axis)
  support: keras.backend.concatenate_tensors
  samples:
    - tf.keras.backend.concatenate([real(2, 3), real(2, 1)]), tf.keras.backend.concatenate([real(2, 3), real(1, 3)], 0)

tf.keras.backend.cast_to_floatx:
  support: keras.backend.cast_to_floatx
  returns: same(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.any:
  aliases: [tf.keras.ops.any]
  support: keras.backend.keras_any
  returns: boolean
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.backend.all:
  aliases: [tf.keras.ops.all]
  support: keras.backend.keras_all
  returns: boolean
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.backend.one_hot:
  support: keras.backend.keras_one_hot
  returns: float32
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.backend.batch_dot:
  support: keras.backend.batch_dot
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.repeat_elements:
  signature: "x: tensor, rep, axis: ints"
  native:
    - when: is_index(rep) and is_index(axis)
      torch: torch.repeat_interleave(x, rep, dim=axis)
  support: keras.backend.repeat_elements
  returns: like(x)
  samples:
    - tf.keras.backend.repeat_elements(real(2, 3), 2, 1)

tf.keras.backend.repeat:
  support: keras.backend.repeat_rows
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.tile:
  signature: "x: tensor, n: shape"
  native: xp.tile(x, n)
  support: keras.backend.keras_tile
  returns: like(x)
  samples:
    - tf.keras.backend.tile(real(2, 3), [2, 1]), tf.keras.backend.tile(real(3), 2)

tf.keras.backend.reverse:
  support: keras.backend.keras_reverse
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.temporal_padding:
  support: keras.backend.temporal_padding
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.spatial_2d_padding:
  support: keras.backend.spatial_2d_padding
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.bias_add:
  signature: "x: tensor, bias: tensor, data_format=None"
  native:
    - when: data_format == "channels_last" or (data_format is None and has_usual_settings(x))
      both: x + bias
  support: keras.backend.keras_bias_add
  returns: like(x)
  samples:
    - tf.keras.backend.bias_add(real(2, 3, 4), real(4)), tf.keras.backend.bias_add(real(2, 3, 4), real(3), "channels_first")

tf.keras.backend.batch_normalization:
  support: keras.backend.keras_batch_normalization
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.conv2d:
  aliases: [tf.keras.backend.conv1d, tf.keras.backend.conv3d, tf.keras.ops.conv]
  support: keras.backend.keras_conv
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.depthwise_conv2d:
  aliases: [tf.keras.ops.depthwise_conv]
  support: keras.backend.keras_depthwise_conv
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.pool2d:
  aliases: [tf.keras.backend.pool3d]
  support: keras.backend.keras_pool
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.batch_flatten:
  support: keras.backend.batch_flatten
  returns: view(x)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.random_normal:
  signature: "shape: shape, mean=0.0, stddev=1.0, dtype=None, seed=None"
  native:
    - when: seed is None and dtype is None and has_usual_settings(shape) and mean == 0 and stddev == 1
      both: xp.randn(shape)
    - when: seed is None and dtype is None and has_usual_settings(shape) and mean == 0 and is_number(stddev)
      both: xp.randn(shape) * stddev
  support: keras.backend.keras_random_normal
  stateful: true
  samples:
    - code: tf.keras.backend.random_normal((100, 50)), tf.keras.backend.random_normal((100, 50), 0.0, 3.0)
      compare: distribution

tf.keras.backend.truncated_normal:
  support: keras.backend.keras_truncated_normal
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.random_uniform:
  support: keras.backend.keras_random_uniform
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.random_bernoulli:
  aliases: [tf.keras.backend.random_binomial]
  support: keras.backend.random_bernoulli
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.mean:
  signature: "x: tensor, axis: ints = None, keepdims=False"
  native:
    - when: is_float(x) and axis is None and not keepdims
      both: xp.mean(x)
    - when: is_float(x) and (is_index(axis) or is_sequence(axis))
      torch: torch.mean(x, dim=axis, keepdim=keepdims)
      paddle: paddle.mean(x, axis=axis, keepdim=keepdims)
  support: keras.backend.keras_mean
  tested_in: tests/keras/test_functions.py

tf.keras.backend.argmax:
  signature: "x: tensor, axis: ints = -1"
  returns: int64
  native:
    - when: is_float(x)
      torch: torch.argmax(x, dim=axis)
      paddle: paddle.argmax(x, axis=axis)
  support: keras.backend.keras_argmax
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.backend.argmin:
  signature: "x: tensor, axis: ints = -1"
  returns: int64
  native:
    - when: is_float(x)
      torch: torch.argmin(x, dim=axis)
      paddle: paddle.argmin(x, axis=axis)
  support: keras.backend.keras_argmin
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.backend.sqrt:
  signature: "x: tensor"
  returns: floating(x)
  native:
    - torch: torch.sqrt(torch.clamp(x, min=0))
  support: keras.backend.clipped_sqrt
  tested_in: tests/keras/test_functions.py

tf.keras.backend.clip:
  signature: "x: tensor, min_value, max_value"
  native:
    - when: is_float(x) and is_dense(x) and is_number(min_value) and (max_value is None or min_value <= max_value)
      torch: torch.clamp(x, min_value, max_value)
      paddle: paddle.clip(x, min_value, max_value)
  support: keras.backend.keras_clip
  returns: like(x)
  samples:
    - tf.keras.backend.clip(real(2, 3), tf.keras.backend.epsilon(), 1 - tf.keras.backend.epsilon())
    - tf.keras.backend.clip(real(2, 3), 0.5, None), tf.keras.backend.clip(real(2, 3), 0.5, -0.5)

tf.keras.backend.dot:
  signature: "x: tensor, y: tensor"
  native:
    - when: is_matrix(y)
      both: x @ y
  support: keras.backend.keras_dot
  returns: like(x)
  samples:
    - tf.keras.backend.dot(real(2, 3, 4), real(2, 4, 5))
    - tf.keras.backend.dot(real(2, 3, 4), tf.keras.layers.Layer().add_weight(name="w", shape=(4, 2), initializer="ones"))

tf.keras.backend.expand_dims:
  signature: "x: tensor, axis: ints = -1"
  returns: view(x)
  native:
    - when: is_index(axis)
      both: xp.unsqueeze(x, axis)
  support: keras.backend.keras_expand_dims
  tested_in: tests/keras/test_functions.py

tf.keras.backend.flatten:
  signature: "x: tensor"
  returns: view(x)
  native: xp.reshape(x, [-1])
  support: keras.backend.keras_flatten
  tested_in: tests/keras/test_functions.py

tf.keras.backend.permute_dimensions:
  signature: "x: tensor, pattern: ints"
  returns: view(x)
  native:
    - torch: torch.permute(x, pattern)
  support: keras.backend.permute_dimensions
  tested_in: tests/keras/test_functions.py

tf.keras.backend.dropout:
  signature: "x, level, noise_shape=None, seed=None"
  returns: like(x)
  native: ps.dropout.dropout(x, level, noise_shape, seed)
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.backend.categorical_crossentropy:
  aliases: [tf.keras.ops.categorical_crossentropy]
  signature: "target, output, from_logits=False, axis=-1"
  returns: floating(output)
  native: ps.losses.crossentropy.categorical_crossentropy(target, output, from_logits=from_logits, axis=axis)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.sparse_categorical_crossentropy:
  aliases: [tf.keras.ops.sparse_categorical_crossentropy]
  signature: "target, output, from_logits=False, axis=-1"
  returns: floating(output)
  native: ps.losses.crossentropy.sparse_categorical_crossentropy(target, output, from_logits=from_logits, axis=axis)
  tested_in: tests/keras/test_functions.py

tf.keras.backend.binary_crossentropy:
  aliases: [tf.keras.ops.binary_crossentropy]
  support: losses.crossentropy.elementwise_crossentropy
  returns: floating(output)
  tested_in: tests/keras/test_functions.py
