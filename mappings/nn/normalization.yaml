version: 1

tf.nn.moments:
  signature: "x: tensor, axes: ints, shift=None, keepdims=False, name=None"
  returns: (floating(x), floating(x))
  native:
    - when: is_float32(x) and (is_index(axes) or is_sequence(axes))
      torch: (torch.mean(x, dim=axes, keepdim=keepdims), torch.var(x, dim=axes, keepdim=keepdims, correction=0))
      paddle: (paddle.mean(x, axis=axes, keepdim=keepdims), paddle.var(x, axis=axes, keepdim=keepdims, unbiased=False))
  support: normalization.moments
  samples:
    - tf.nn.moments(real(2, 3, 4), [0, 1])
    - tf.nn.moments(real(2, 3), -1, keepdims=True)

tf.compat.v1.nn.moments:
  signature: "x: tensor, axes: ints, shift=None, name=None, keepdims=None"
  renamed: {keep_dims: keepdims}
  returns: (floating(x), floating(x))
  native:
    - when: is_float32(x) and (is_index(axes) or is_sequence(axes))
      torch: (torch.mean(x, dim=axes, keepdim=keepdims), torch.var(x, dim=axes, keepdim=keepdims, correction=0))
      paddle: (paddle.mean(x, axis=axes, keepdim=keepdims), paddle.var(x, axis=axes, keepdim=keepdims, unbiased=False))
  support: normalization.moments
  samples:
    - tf.nn.moments(real(2, 3), [1], keep_dims=True)

tf.nn.weighted_moments:
  support: normalization.weighted_moments
  returns: (floating(x), floating(x))
  samples:
    - tf.nn.weighted_moments(real(4, 3), [0], positive(4, 1))

tf.compat.v1.nn.weighted_moments:
  signature: "x, axes, frequency_weights, name=None, keepdims=None"
  renamed: {keep_dims: keepdims}
  support: normalization.weighted_moments
  returns: (floating(x), floating(x))
  samples:
    - tf.nn.weighted_moments(real(4, 3), [1], positive(4, 3), keep_dims=True)

tf.nn.sufficient_statistics:
  renamed: {keep_dims: keepdims}
  support: normalization.sufficient_statistics
  samples:
    - tf.nn.sufficient_statistics(real(4, 3), [0], real(3))

tf.nn.normalize_moments:
  support: normalization.normalize_moments
  samples:
    - tf.nn.normalize_moments(positive(), real(3), positive(3), real(3))

tf.nn.batch_normalization:
  signature: "x: tensor, mean: tensor, variance: tensor, offset: tensor, scale: tensor, variance_epsilon: number, name=None"
  returns: floating(x)
  native:
    - when: is_tensor(x) and is_tensor(offset) and is_tensor(scale)
      both: (x - mean) * xp.rsqrt(variance + variance_epsilon) * scale + offset
  support: normalization.batch_normalization
  samples:
    - tf.nn.batch_normalization(real(4, 3), real(3), positive(3), real(3), real(3), 1e-3)
    - tf.nn.batch_normalization(real(4, 3), real(3), positive(3), None, None, 0.1)

tf.nn.batch_norm_with_global_normalization:
  renamed: {t: input, m: mean, v: variance}
  support: normalization.batch_norm_with_global_normalization
  returns: floating(input)
  samples:
    - tf.nn.batch_norm_with_global_normalization(real(1, 2, 2, 3), real(3), positive(3), real(3), real(3), 1e-3, True)

tf.compat.v1.nn.fused_batch_norm:
  signature: "x, scale, offset, mean=None, variance=None, epsilon=0.001, data_format='NHWC', is_training=True, name=None, exponential_avg_factor=1.0"
  support: normalization.fused_batch_norm
  samples:
    - tf.nn.fused_batch_norm(real(2, 2, 2, 3), real(3), real(3))
    - tf.nn.fused_batch_norm(real(2, 3, 2, 2), real(3), real(3), real(3), positive(3), 0.1, "NCHW", False)[0]
    - tf.nn.fused_batch_norm(real(2, 2, 2, 3), real(3), real(3), real(3), positive(3), exponential_avg_factor=0.1)

tf.nn.local_response_normalization:
  aliases: [tf.nn.lrn]
  support: normalization.local_response_normalization
  returns: floating(input)
  samples:
    - tf.nn.lrn(real(1, 2, 2, 7))
    - tf.nn.lrn(real(1, 2, 2, 7), 2, bias=2.0, alpha=0.1, beta=0.75)
