version: 1

tf.nn.max_pool:
  aliases: [tf.nn.max_pool1d, tf.nn.max_pool2d, tf.nn.max_pool3d, tf.compat.v1.nn.max_pool_v2]
  renamed: {value: input}
  support: pooling.max_pool
  returns: like(input)
  samples:
    - tf.nn.max_pool(-positive(2, 6, 5, 2), 3, 2, "SAME")
    - tf.nn.max_pool2d(real(1, 5, 5, 2), [1, 2, 2, 1], [1, 2, 2, 1], "VALID")
    - tf.nn.max_pool(real(1, 4, 4, 1), 3, 1, [[0, 0], [2, 2], [1, 0], [0, 0]])
    - tf.nn.max_pool(tf.nn.relu(real(1, 4, 4, 2)) + 0 * real(1, 4, 4, 2), 2, 1, "SAME")
    - tf.nn.max_pool1d(real(2, 7, 2), 3, 1, "SAME")
    - tf.nn.max_pool3d(real(1, 3, 4, 3, 2), 2, 2, "SAME")
    - tf.nn.max_pool(tf.identity(whole(1, 3, 3, 1)), 2, 2, "SAME")

tf.nn.avg_pool:
  aliases: [tf.nn.avg_pool1d, tf.nn.avg_pool2d, tf.nn.avg_pool3d, tf.compat.v1.nn.avg_pool_v2]
  renamed: {value: input}
  support: pooling.avg_pool
  returns: floating(input)
  samples:
    - tf.nn.avg_pool(real(2, 6, 5, 2), 3, 2, "SAME")
    - tf.nn.avg_pool2d(real(1, 5, 5, 2), 3, 1, "SAME")
    - tf.nn.avg_pool1d(real(2, 7, 2), 2, 2, "VALID")
    - tf.nn.avg_pool3d(real(1, 2, 4, 3, 2), 3, 1, "SAME")

tf.nn.pool:
  support: pooling.pool
  returns: like(input)
  samples:
    - tf.nn.pool(real(1, 6, 5, 2), [2, 2], "AVG", [2, 2], "SAME")
    - tf.nn.pool(real(1, 6, 5, 2), [2, 2], "MAX", dilations=[2, 1])

tf.compat.v1.nn.pool:
  signature: "input, window_shape, pooling_type, padding, dilations=None, strides=None, name=None, data_format=None"
  renamed: {dilation_rate: dilations}
  support: pooling.pool
  returns: like(input)
  samples:
    - tf.nn.pool(real(1, 7, 2), [2], "AVG", "VALID", [2])

tf.nn.max_pool_with_argmax:
  support: pooling.max_pool_with_argmax
  returns: (like(input), Tensor)
  samples:
    - tf.nn.max_pool_with_argmax(real(2, 5, 4, 2), 2, 2, "SAME")
    - tf.nn.max_pool_with_argmax(real(2, 4, 4, 2), 3, 1, "VALID", include_batch_in_index=True)

tf.compat.v1.nn.max_pool_with_argmax:
  signature: "input, ksize, strides, padding, data_format='NHWC', output_dtype=None, name=None, include_batch_in_index=False"
  renamed: {Targmax: output_dtype}
  by_position: 7
  support: pooling.max_pool_with_argmax
  returns: (like(input), Tensor)
  samples:
    - tf.nn.max_pool_with_argmax(real(1, 4, 4, 1), [1, 2, 2, 1], [1, 2, 2, 1], "SAME", Targmax=tf.int64)

tf.nn.fractional_max_pool:
  aliases: [tf.nn.fractional_avg_pool]
  unsupported: The pooling regions come from TensorFlow's own random stream. Use the target's fractional_max_pool2d.

tf.nn.depth_to_space:
  support: blocks.depth_to_space
  returns: view(input)
  samples:
    - tf.nn.depth_to_space(real(2, 2, 3, 8), 2)

tf.compat.v1.nn.depth_to_space:
  aliases: [tf.compat.v1.depth_to_space]
  signature: "input, block_size, name=None, data_format='NHWC'"
  support: blocks.depth_to_space
  returns: view(input)
  samples:
    - tf.depth_to_space(real(1, 2, 2, 9), 3, "up")

tf.nn.space_to_depth:
  support: blocks.space_to_depth
  returns: view(input)
  samples:
    - tf.nn.space_to_depth(real(2, 4, 6, 2), 2)

tf.compat.v1.nn.space_to_depth:
  aliases: [tf.compat.v1.space_to_depth]
  signature: "input, block_size, name=None, data_format='NHWC'"
  support: blocks.space_to_depth
  returns: view(input)
  samples:
    - tf.space_to_depth(whole(1, 4, 4, 1), 2, "down")
