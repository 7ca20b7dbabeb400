version: 1

tf.math.reduce_sum:
  aliases: [tf.reduce_sum]
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  renamed: {reduction_indices: axis, keep_dims: keepdims}
  returns: like(input_tensor)
  native:
    - when: is_float(input_tensor) and axis is None and not keepdims
      torch: torch.sum(input_tensor)
      paddle: paddle.sum(input_tensor)
    - when: is_float(input_tensor) and (is_index(axis) or is_sequence(axis))
      torch: torch.sum(input_tensor, dim=axis, keepdim=keepdims)
      paddle: paddle.sum(input_tensor, axis=axis, keepdim=keepdims)
    - when: is_int32(input_tensor) and axis is None and not keepdims
      torch: torch.sum(input_tensor, dtype=torch.int32)
    - when: is_tensor(input_tensor) and (is_index(axis) or is_sequence(axis))
      torch: torch.sum(input_tensor, dim=axis, keepdim=keepdims, dtype=input_tensor.dtype)
    - when: is_int64(input_tensor) and axis is None and not keepdims
      both: xp.sum(input_tensor)
    - when: is_tensor(input_tensor) and axis is None and not keepdims
      torch: torch.sum(input_tensor, dtype=input_tensor.dtype)
    - when: is_int32(input_tensor) and axis is None and not keepdims
      paddle: paddle.sum(input_tensor, dtype=paddle.int32)
    - when: is_int32(input_tensor) and (is_index(axis) or is_sequence(axis))
      torch: torch.sum(input_tensor, dim=axis, keepdim=keepdims, dtype=torch.int32)
      paddle: paddle.sum(input_tensor, axis=axis, keepdim=keepdims, dtype=paddle.int32)
    - when: is_tensor(input_tensor) and axis is None and not keepdims
      paddle: paddle.sum(input_tensor, dtype=input_tensor.dtype)
    - when: is_tensor(input_tensor) and (is_index(axis) or is_sequence(axis))
      paddle: paddle.sum(input_tensor, axis=axis, keepdim=keepdims, dtype=input_tensor.dtype)
  support: reductions.reduce_sum
  samples:
    - tf.reduce_sum(real(2, 3)), tf.reduce_sum(real(2, 3, 4), axis=-1), tf.reduce_sum(real(2, 3, 4), [0, 2], keepdims=True)
    - tf.reduce_sum(whole(2, 3)), tf.reduce_sum(whole(2, 3), 1), tf.reduce_sum(whole(2, 3), [], True), tf.reduce_sum(real(2, 3), keepdims=True)
    - tf.compat.v1.reduce_sum(real(2, 3), reduction_indices=[1], keep_dims=True)
    - tf.reduce_sum([real(2, 3), real(2, 3)], tf.constant(0)), tf.reduce_sum(tf.zeros([0, 2]), 0)
    - tf.reduce_sum(whole(2, 3, dtype="int64")), tf.reduce_sum(-whole(2, 3), [0]), tf.reduce_sum(whole(2, 3, dtype="int64"), 0)
    - |
      x = tf.identity(real(2, 3))
      tf.reduce_sum(x), tf.reduce_sum(x, -1)

tf.math.reduce_mean:
  aliases: [tf.reduce_mean]
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  renamed: {reduction_indices: axis, keep_dims: keepdims}
  returns: like(input_tensor)
  native:
    - when: is_float(input_tensor) and axis is None and not keepdims
      torch: torch.mean(input_tensor)
      paddle: paddle.mean(input_tensor)
    - when: is_float(input_tensor) and (is_index(axis) or is_sequence(axis))
      torch: torch.mean(input_tensor, dim=axis, keepdim=keepdims)
      paddle: paddle.mean(input_tensor, axis=axis, keepdim=keepdims)
  support: reductions.reduce_mean
  samples:
    - tf.reduce_mean(real(2, 3)), tf.reduce_mean(real(2, 3, 4), axis=-1), tf.reduce_mean(real(2, 3, 4), [0, 2], keepdims=True)
    - tf.reduce_mean(whole(2, 3)), tf.reduce_mean(whole(2, 3), 1), tf.reduce_mean(whole(2, 3), [], True), tf.reduce_mean(real(2, 3), keepdims=True)
    - tf.reduce_mean(given([-1, -2, -4], "int32"))

tf.math.reduce_max:
  aliases: [tf.reduce_max]
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  renamed: {reduction_indices: axis, keep_dims: keepdims}
  returns: like(input_tensor)
  native:
    - when: (is_float(input_tensor) or is_tensor(input_tensor)) and axis is None and not keepdims
      torch: torch.amax(input_tensor)
    - when: (is_float(input_tensor) or is_tensor(input_tensor)) and (is_index(axis) or is_sequence(axis))
      torch: torch.amax(input_tensor, dim=axis, keepdim=keepdims)
    # Paddle's gradient takes time quadratic in the reduced size, and is wrong over several of five axes or more.
    - when: (is_float(input_tensor) and is_constant(input_tensor) or is_int32(input_tensor) or is_int64(input_tensor)) and (axis is None and not keepdims or is_index(axis) or is_sequence(axis))
      paddle: paddle.max(input_tensor, axis=axis, keepdim=keepdims)
  support: reductions.reduce_max
  samples:
    - tf.reduce_max(real(2, 3)), tf.reduce_max(real(2, 3, 4), axis=-1), tf.reduce_max(real(2, 3, 4), [0, 2], keepdims=True)
    - tf.reduce_max(whole(2, 3)), tf.reduce_max(whole(2, 3), 1), tf.reduce_max(whole(2, 3), [], True), tf.reduce_max(real(2, 3), keepdims=True)
    - tf.reduce_max(given([1, 3, 3, 1], "float32")), tf.reduce_max(tf.cast(index(9, 3), tf.uint8))
    - tf.reduce_max(tf.reshape(tf.sin(tf.range(32.0)), [2, 2, 2, 2, 2]), [0, 3]), tf.reduce_max(whole(2, 2, 2, 2, 2), [1, -1], True)

tf.math.reduce_min:
  aliases: [tf.reduce_min]
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  renamed: {reduction_indices: axis, keep_dims: keepdims}
  returns: like(input_tensor)
  native:
    - when: (is_float(input_tensor) or is_tensor(input_tensor)) and axis is None and not keepdims
      torch: torch.amin(input_tensor)
    - when: (is_float(input_tensor) or is_tensor(input_tensor)) and (is_index(axis) or is_sequence(axis))
      torch: torch.amin(input_tensor, dim=axis, keepdim=keepdims)
    # Paddle's gradient takes time quadratic in the reduced size, and is wrong over several of five axes or more.
    - when: (is_float(input_tensor) and is_constant(input_tensor) or is_int32(input_tensor) or is_int64(input_tensor)) and (axis is None and not keepdims or is_index(axis) or is_sequence(axis))
      paddle: paddle.min(input_tensor, axis=axis, keepdim=keepdims)
  support: reductions.reduce_min
  samples:
    - tf.reduce_min(real(2, 3)), tf.reduce_min(real(2, 3, 4), axis=-1), tf.reduce_min(real(2, 3, 4), [0, 2], keepdims=True)
    - tf.reduce_min(whole(2, 3)), tf.reduce_min(whole(2, 3), 1), tf.reduce_min(whole(2, 3), [], True), tf.reduce_min(real(2, 3), keepdims=True)
    - tf.reduce_min(given([1, 3, 3, 1], "float32")), tf.reduce_min(tf.cast(index(9, 3), tf.uint8))
    - tf.reduce_min(tf.reshape(tf.sin(tf.range(32.0)), [2, 2, 2, 2, 2]), [0, 3]), tf.reduce_min(whole(2, 2, 2, 2, 2), [1, -1], True)

tf.math.reduce_prod:
  aliases: [tf.reduce_prod]
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  renamed: {reduction_indices: axis, keep_dims: keepdims}
  returns: like(input_tensor)
  native:
    - when: is_float(input_tensor) and is_index(axis)
      torch: torch.prod(input_tensor, dim=axis, keepdim=keepdims)
    - when: is_float(input_tensor) and axis is None and not keepdims
      torch: torch.prod(input_tensor)
    - when: is_int32(input_tensor) and axis is None and not keepdims
      torch: torch.prod(input_tensor, dtype=torch.int32)
    # Paddle's gradient is NaN at a zero.
    - when: (is_float(input_tensor) and is_constant(input_tensor) or is_int32(input_tensor)) and (axis is None and not keepdims or is_index(axis))
      paddle: paddle.prod(input_tensor, axis=axis, keepdim=keepdims)
  support: reductions.reduce_prod
  samples:
    - tf.reduce_prod(real(2, 3)), tf.reduce_prod(real(2, 3, 4), axis=-1), tf.reduce_prod(real(2, 3, 4), [0, 2], keepdims=True)
    - tf.reduce_prod(whole(2, 3)), tf.reduce_prod(whole(2, 3), 1), tf.reduce_prod(whole(2, 3), [], True), tf.reduce_prod(real(2, 3), keepdims=True)
    - tf.reduce_prod(given([2, 0, 3], "float32"))
    - tf.reduce_prod(tf.constant([[2.0, 0.0], [3.0, 0.5]]), -1)

tf.math.reduce_all:
  aliases: [tf.reduce_all]
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  renamed: {reduction_indices: axis, keep_dims: keepdims}
  returns: boolean
  native:
    - when: axis is None and not keepdims
      torch: torch.all(input_tensor)
      paddle: paddle.all(input_tensor)
    - when: is_index(axis) or is_sequence(axis)
      torch: torch.all(input_tensor, dim=axis, keepdim=keepdims)
      paddle: paddle.all(input_tensor, axis=axis, keepdim=keepdims)
  support: reductions.reduce_all
  gradient: false
  samples:
    - tf.reduce_all(mask(2, 3)), tf.reduce_all(mask(2, 3), 1), tf.reduce_all(mask(2, 3), (0,), True), tf.reduce_all(mask(2), [])

tf.math.reduce_any:
  aliases: [tf.reduce_any]
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  renamed: {reduction_indices: axis, keep_dims: keepdims}
  returns: boolean
  native:
    - when: axis is None and not keepdims
      torch: torch.any(input_tensor)
      paddle: paddle.any(input_tensor)
    - when: is_index(axis) or is_sequence(axis)
      torch: torch.any(input_tensor, dim=axis, keepdim=keepdims)
      paddle: paddle.any(input_tensor, axis=axis, keepdim=keepdims)
  support: reductions.reduce_any
  gradient: false
  samples:
    - tf.reduce_any(mask(2, 3)), tf.reduce_any(mask(2, 3), 1), tf.reduce_any(mask(2, 3), (0,), True), tf.reduce_any(mask(2), [])

tf.math.reduce_logsumexp:
  aliases: [tf.reduce_logsumexp]
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  renamed: {reduction_indices: axis, keep_dims: keepdims}
  returns: floating(input_tensor)
  native:
    - when: is_index(axis) or is_sequence(axis)
      torch: torch.logsumexp(input_tensor, dim=axis, keepdim=keepdims)
  support: reductions.reduce_logsumexp
  samples:
    - tf.reduce_logsumexp(real(2, 3)), tf.reduce_logsumexp(real(2, 3, 4), axis=-1), tf.reduce_logsumexp(real(2, 3, 4), [0, 2], keepdims=True)
    - tf.reduce_logsumexp([[-np.inf, -np.inf], [900.0, 1.0]], 1)

tf.math.reduce_variance:
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  returns: Tensor
  native:
    - when: is_float(input_tensor) and axis is None and not keepdims
      torch: torch.var(input_tensor, correction=0)
      paddle: paddle.var(input_tensor, unbiased=False)
    - when: is_float(input_tensor) and (is_index(axis) or is_sequence(axis))
      torch: torch.var(input_tensor, dim=axis, keepdim=keepdims, correction=0)
      paddle: paddle.var(input_tensor, axis=axis, keepdim=keepdims, unbiased=False)
  support: reductions.reduce_variance
  samples:
    - tf.math.reduce_variance(real(2, 3)), tf.math.reduce_variance(real(2, 3, 4), axis=-1), tf.math.reduce_variance(real(2, 3, 4), [0, 2], keepdims=True)

tf.math.reduce_std:
  signature: "input_tensor: tensor, axis: ints = None, keepdims=False, name=None"
  returns: Tensor
  native:
    - when: is_float(input_tensor) and axis is None and not keepdims
      torch: torch.std(input_tensor, correction=0)
      paddle: paddle.std(input_tensor, unbiased=False)
    - when: is_float(input_tensor) and (is_index(axis) or is_sequence(axis))
      torch: torch.std(input_tensor, dim=axis, keepdim=keepdims, correction=0)
      paddle: paddle.std(input_tensor, axis=axis, keepdim=keepdims, unbiased=False)
  support: reductions.reduce_std
  samples:
    - tf.math.reduce_std(real(2, 3)), tf.math.reduce_std(real(2, 3, 4), axis=-1), tf.math.reduce_std(real(2, 3, 4), [0, 2], keepdims=True)

tf.math.reduce_euclidean_norm:
  returns: like(input_tensor)
  support: reductions.reduce_euclidean_norm
  samples:
    - tf.math.reduce_euclidean_norm(real(2, 3)), tf.math.reduce_euclidean_norm(real(2, 3, 4), axis=-1), tf.math.reduce_euclidean_norm(real(2, 3, 4), [0, 2], keepdims=True)

tf.math.count_nonzero:
  aliases: [tf.compat.v1.count_nonzero]
  signature: "input: tensor, axis: ints = None, keepdims=None, dtype=None, name=None"
  renamed: {input_tensor: input, reduction_indices: axis, keep_dims: keepdims}
  returns: typed(dtype, int64)
  native:
    - when: is_tensor(input) and (axis is None or is_index(axis)) and keepdims is None and dtype is None
      torch: torch.count_nonzero(input, dim=axis)
      paddle: paddle.count_nonzero(input, axis=axis)
  support: reductions.count_nonzero
  gradient: false
  samples:
    - tf.math.count_nonzero(whole(2, 3)), tf.math.count_nonzero(mask(2, 3), 1, True, tf.float32)
    - tf.math.count_nonzero(mask(2, 3), -1), tf.math.count_nonzero(given([0, np.nan, 0.5], "float32"))

tf.math.l2_normalize:
  aliases: [tf.linalg.l2_normalize, tf.nn.l2_normalize]
  signature: "x: tensor, axis: ints = None, epsilon=1e-12, name=None"
  renamed: {dim: axis}
  returns: floating(x)
  native:
    - when: is_float(x) and is_index(axis) and epsilon == 1e-12
      torch: F.normalize(x, dim=axis, eps=1e-6)
    - when: is_float32(x) and is_index(axis) and epsilon == 1e-12 and is_first_order(x)
      paddle: F.normalize(x, axis=axis, epsilon=1e-6)
  support: reductions.l2_normalize
  samples:
    - tf.math.l2_normalize(real(2, 3)), tf.math.l2_normalize(real(2, 3, 4), [0, 1]), tf.math.l2_normalize(real(2, 3), dim=1, epsilon=9.0)
    - tf.math.l2_normalize([1e-8, 0.0])
    - tf.math.l2_normalize(real(2, 3, 4), -2), tf.math.l2_normalize(given([[0, 0], [1e-8, 0]], "float32"), 1)

tf.math.argmax:
  aliases: [tf.argmax]
  signature: "input: tensor, axis: ints = None, output_type: dtype = None, name=None"
  returns: typed(output_type, int64)
  native:
    - when: is_bool(input) and output_type is None
      both: ps.reductions.argmax(input, axis)
    - when: axis is None and output_type is None
      torch: torch.argmax(input, dim=0)
      paddle: paddle.argmax(input, axis=0)
    - when: is_index(axis) and output_type is None
      torch: torch.argmax(input, dim=axis)
      paddle: paddle.argmax(input, axis=axis)
    - when: is_index(axis) and is_int(output_type)
      torch: torch.argmax(input, dim=axis).to(output_type)
      paddle: paddle.argmax(input, axis=axis).astype(output_type)
  support: reductions.argmax
  gradient: false
  samples:
    - tf.argmax(real(2, 3)), tf.argmax(index(2, 3, 5), 1), tf.argmax(real(2, 3, 4), axis=-1, output_type=tf.int32)
    - tf.argmax(real(2, 3) > 0, 1)

tf.compat.v1.math.argmax:
  aliases: [tf.compat.v1.argmax, tf.compat.v1.arg_max]
  signature: "input: tensor, axis: ints = None, name=None, output_type: dtype = None"
  renamed: {dimension: axis}
  by_position: 2
  returns: typed(output_type, int64)
  native:
    - when: is_bool(input) and output_type is None
      both: ps.reductions.argmax(input, axis)
    - when: axis is None and output_type is None
      torch: torch.argmax(input, dim=0)
      paddle: paddle.argmax(input, axis=0)
    - when: is_index(axis) and output_type is None
      torch: torch.argmax(input, dim=axis)
      paddle: paddle.argmax(input, axis=axis)
    - when: is_index(axis) and is_int(output_type)
      torch: torch.argmax(input, dim=axis).to(output_type)
      paddle: paddle.argmax(input, axis=axis).astype(output_type)
  support: reductions.argmax
  gradient: false
  samples:
    - tf.argmax(real(2, 3), 1, name="best"), tf.argmax(real(2, 3), dimension=0, output_type=tf.int32), tf.argmax(real(2, 3)), tf.argmax(real(2, 3) > 0, 1)

tf.math.argmin:
  aliases: [tf.argmin]
  signature: "input: tensor, axis: ints = None, output_type: dtype = None, name=None"
  returns: typed(output_type, int64)
  native:
    - when: is_bool(input) and output_type is None
      both: ps.reductions.argmin(input, axis)
    - when: axis is None and output_type is None
      torch: torch.argmin(input, dim=0)
      paddle: paddle.argmin(input, axis=0)
    - when: is_index(axis) and output_type is None
      torch: torch.argmin(input, dim=axis)
      paddle: paddle.argmin(input, axis=axis)
    - when: is_index(axis) and is_int(output_type)
      torch: torch.argmin(input, dim=axis).to(output_type)
      paddle: paddle.argmin(input, axis=axis).astype(output_type)
  support: reductions.argmin
  gradient: false
  samples:
    - tf.argmin(real(2, 3)), tf.argmin(index(2, 3, 5), 1), tf.argmin(real(2, 3, 4), axis=-1, output_type=tf.int32)
    - tf.argmin(real(2, 3) > 0, 1)

tf.compat.v1.math.argmin:
  aliases: [tf.compat.v1.argmin, tf.compat.v1.arg_min]
  signature: "input: tensor, axis: ints = None, name=None, output_type: dtype = None"
  renamed: {dimension: axis}
  by_position: 2
  returns: typed(output_type, int64)
  native:
    - when: is_bool(input) and output_type is None
      both: ps.reductions.argmin(input, axis)
    - when: axis is None and output_type is None
      torch: torch.argmin(input, dim=0)
      paddle: paddle.argmin(input, axis=0)
    - when: is_index(axis) and output_type is None
      torch: torch.argmin(input, dim=axis)
      paddle: paddle.argmin(input, axis=axis)
    - when: is_index(axis) and is_int(output_type)
      torch: torch.argmin(input, dim=axis).to(output_type)
      paddle: paddle.argmin(input, axis=axis).astype(output_type)
  support: reductions.argmin
  gradient: false
  samples:
    - tf.argmin(real(2, 3), 1, name="best"), tf.argmin(real(2, 3), dimension=0, output_type=tf.int32), tf.argmin(real(2, 3)), tf.argmin(real(2, 3) > 0, 1)

tf.math.cumsum:
  aliases: [tf.cumsum]
  signature: "x: tensor, axis: ints = 0, exclusive=False, reverse=False, name=None"
  returns: like(x)
  native:
    - when: is_float(x) and not exclusive and not reverse
      torch: torch.cumsum(x, dim=axis)
      paddle: paddle.cumsum(x, axis=axis)
    - when: is_int32(x) and not exclusive and not reverse
      torch: torch.cumsum(x, dim=axis, dtype=torch.int32)
      paddle: paddle.cumsum(x, axis=axis, dtype=paddle.int32)
  support: reductions.cumsum
  samples:
    - tf.cumsum(real(2, 3)), tf.cumsum(real(2, 3), 1, True), tf.cumsum(real(2, 3), axis=-1, exclusive=True, reverse=True)
    - tf.cumsum(whole(2, 3), 1)

tf.math.cumprod:
  aliases: [tf.compat.v1.cumprod]
  returns: like(x)
  support: reductions.cumprod
  samples:
    - tf.math.cumprod(real(2, 3)), tf.math.cumprod(real(2, 3), 1, True), tf.math.cumprod(real(2, 3), axis=-1, exclusive=True, reverse=True)
    - tf.math.cumprod(whole(2, 3), 1)

tf.math.cumulative_logsumexp:
  returns: floating(x)
  support: reductions.cumulative_logsumexp
  samples:
    - tf.math.cumulative_logsumexp(real(2, 3)), tf.math.cumulative_logsumexp(real(2, 3), 1, reverse=True)
    - code: tf.math.cumulative_logsumexp(real(2, 3), 1, True)
      gradient: the first total is infinite
