version: 1

tf.keras.ops.sqrt:
  signature: "x: tensor"
  returns: Tensor
  native:
    - when: is_float(x)
      both: xp.sqrt(x)
    - both: xp.sqrt(ps.keras.ops.as_float(x))
  tested_in: tests/keras/test_functions.py

tf.keras.ops.exp:
  signature: "x: tensor"
  returns: Tensor
  native:
    - when: is_float(x)
      both: xp.exp(x)
    - both: xp.exp(ps.keras.ops.as_float(x))
  tested_in: tests/keras/test_functions.py

tf.keras.ops.log:
  signature: "x: tensor"
  returns: Tensor
  native:
    - when: is_float(x)
      both: xp.log(x)
    - both: xp.log(ps.keras.ops.as_float(x))
  tested_in: tests/keras/test_functions.py

tf.keras.ops.sin:
  signature: "x: tensor"
  returns: Tensor
  native:
    - when: is_float(x)
      both: xp.sin(x)
    - both: xp.sin(ps.keras.ops.as_float(x))
  tested_in: tests/keras/test_functions.py

tf.keras.ops.cos:
  signature: "x: tensor"
  returns: Tensor
  native:
    - when: is_float(x)
      both: xp.cos(x)
    - both: xp.cos(ps.keras.ops.as_float(x))
  tested_in: tests/keras/test_functions.py

tf.keras.ops.add:
  signature: "x1, x2"
  returns: Tensor
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 + x2
    - both: ps.keras.ops.promoting(x1, "+", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.subtract:
  signature: "x1, x2"
  returns: Tensor
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 - x2
    - both: ps.keras.ops.promoting(x1, "-", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.multiply:
  signature: "x1, x2"
  returns: Tensor
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 * x2
    - both: ps.keras.ops.promoting(x1, "*", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.divide:
  aliases: [tf.keras.ops.true_divide]
  signature: "x1, x2"
  returns: Tensor
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 / x2
    - both: ps.keras.ops.promoting(x1, "/", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.floor_divide:
  signature: "x1, x2"
  returns: Tensor
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 // x2
    - both: ps.keras.ops.promoting(x1, "//", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.mod:
  signature: "x1, x2"
  returns: Tensor
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 % x2
    - both: ps.keras.ops.promoting(x1, "%", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.equal:
  signature: "x1, x2"
  returns: boolean
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 == x2
    - both: ps.keras.ops.promoting(x1, "==", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.not_equal:
  signature: "x1, x2"
  returns: boolean
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 != x2
    - both: ps.keras.ops.promoting(x1, "!=", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.less:
  signature: "x1, x2"
  returns: boolean
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 < x2
    - both: ps.keras.ops.promoting(x1, "<", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.less_equal:
  signature: "x1, x2"
  returns: boolean
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 <= x2
    - both: ps.keras.ops.promoting(x1, "<=", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.greater:
  signature: "x1, x2"
  returns: boolean
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 > x2
    - both: ps.keras.ops.promoting(x1, ">", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.greater_equal:
  signature: "x1, x2"
  returns: boolean
  native:
    - when: is_tensor(x1) and is_float(x1) and is_number(x2)
      both: x1 >= x2
    - both: ps.keras.ops.promoting(x1, ">=", x2)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.logical_and:
  signature: "x1, x2"
  returns: boolean
  native: ps.keras.ops.ops_logical(x1, "&", x2)
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.ops.logical_or:
  signature: "x1, x2"
  returns: boolean
  native: ps.keras.ops.ops_logical(x1, "|", x2)
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.ops.logical_xor:
  signature: "x1, x2"
  returns: boolean
  native: ps.keras.ops.ops_logical(x1, "^", x2)
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.ops.logical_not:
  signature: "x: tensor"
  returns: boolean
  native: xp.logical_not(x)
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.ops.sum:
  signature: "x: tensor, axis: ints = None, keepdims=False"
  native:
    - when: is_float(x) and axis is None and not keepdims
      both: xp.sum(x)
    - when: is_float(x) and (is_index(axis) or is_sequence(axis))
      torch: torch.sum(x, dim=axis, keepdim=keepdims)
      paddle: paddle.sum(x, axis=axis, keepdim=keepdims)
  support: keras.ops.ops_sum
  tested_in: tests/keras/test_functions.py

tf.keras.ops.mean:
  signature: "x: tensor, axis: ints = None, keepdims=False"
  native:
    - when: is_float(x) and axis is None and not keepdims
      both: xp.mean(x)
    - when: is_float(x) and (is_index(axis) or is_sequence(axis))
      torch: torch.mean(x, dim=axis, keepdim=keepdims)
      paddle: paddle.mean(x, axis=axis, keepdim=keepdims)
  support: keras.ops.ops_mean
  tested_in: tests/keras/test_functions.py

tf.keras.ops.clip:
  signature: "x, x_min, x_max"
  returns: like(x)
  native: ps.elementwise.clip_by_value(x, x_min, x_max)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.image.resize:
  signature: "images, size, interpolation='bilinear', antialias=False"
  returns: Tensor
  native: ps.resize.resize(images, size, interpolation, antialias=antialias)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.power:
  signature: "x1, x2"
  native:
    - when: is_tensor(x1) and is_float(x1) and x2 in (2, 3)
      both: x1 ** x2
  support: keras.ops.ops_power
  samples:
    - keras.ops.power(real(2, 3), 2), keras.ops.power(positive(2, 3), 0.3)

tf.keras.ops.maximum:
  support: keras.ops.ops_maximum
  tested_in: tests/keras/test_functions.py

tf.keras.ops.minimum:
  support: keras.ops.ops_minimum
  tested_in: tests/keras/test_functions.py

tf.keras.ops.divide_no_nan:
  support: keras.ops.ops_divide_no_nan
  tested_in: tests/keras/test_functions.py

tf.keras.ops.where:
  support: keras.ops.ops_where
  tested_in: tests/keras/test_functions.py

tf.keras.ops.matmul:
  signature: "x1: free, x2: free"
  native:
    - when: is_float32(x1) and is_float32(x2)
      torch: x1 @ x2
  support: keras.ops.ops_matmul
  samples:
    - keras.ops.matmul(real(2, 3, 4), real(4, 2)), keras.ops.matmul(real(2, 4), real(4)), keras.ops.matmul(whole(2, 4), real(4, 2))

tf.keras.ops.dot:
  support: keras.ops.ops_dot
  tested_in: tests/keras/test_functions.py

tf.keras.ops.outer:
  support: keras.ops.ops_outer
  tested_in: tests/keras/test_functions.py

tf.keras.ops.tensordot:
  support: keras.ops.ops_tensordot
  tested_in: tests/keras/test_functions.py

tf.keras.ops.std:
  support: keras.ops.ops_std
  tested_in: tests/keras/test_functions.py

tf.keras.ops.var:
  support: keras.ops.ops_var
  tested_in: tests/keras/test_functions.py

tf.keras.ops.cumsum:
  support: keras.ops.ops_cumsum
  tested_in: tests/keras/test_functions.py

tf.keras.ops.cumprod:
  support: keras.ops.ops_cumprod
  tested_in: tests/keras/test_functions.py

tf.keras.ops.concatenate:
  signature: "xs, axis: ints = 0"
  native:
    - when: holds_float32(xs) and is_index(axis)
      torch: torch.cat(xs, dim=axis)
      paddle: paddle.concat(xs, axis=axis)
  support: keras.ops.ops_concatenate
  samples:
    - keras.ops.concatenate([real(2, 3), real(2, 1)], -1), keras.ops.concatenate([real(2, 3), whole(1, 3)])

tf.keras.ops.stack:
  signature: "x, axis: ints = 0"
  native:
    - when: holds_float32(x) and is_index(axis)
      torch: torch.stack(x, dim=axis)
      paddle: paddle.stack(x, axis=axis)
  support: keras.ops.ops_stack
  samples:
    - keras.ops.stack([real(2, 3), real(2, 3)], -1), keras.ops.stack([real(3), whole(3)])

tf.keras.ops.split:
  support: keras.ops.ops_split
  tested_in: tests/keras/test_functions.py

tf.keras.ops.zeros:
  support: keras.ops.ops_zeros
  tested_in: tests/keras/test_functions.py

tf.keras.ops.ones:
  support: keras.ops.ops_ones
  tested_in: tests/keras/test_functions.py

tf.keras.ops.full:
  support: keras.ops.ops_full
  tested_in: tests/keras/test_functions.py

tf.keras.ops.full_like:
  support: keras.ops.ops_full_like
  tested_in: tests/keras/test_functions.py

tf.keras.ops.arange:
  support: keras.ops.ops_arange
  tested_in: tests/keras/test_functions.py

tf.keras.ops.eye:
  support: keras.ops.ops_eye
  tested_in: tests/keras/test_functions.py

tf.keras.ops.one_hot:
  support: keras.ops.ops_one_hot
  tested_in: tests/keras/test_functions.py

tf.keras.ops.norm:
  support: keras.ops.ops_norm
  tested_in: tests/keras/test_functions.py

tf.keras.ops.normalize:
  support: keras.ops.ops_normalize
  tested_in: tests/keras/test_functions.py

tf.keras.ops.max_pool:
  support: keras.ops.ops_max_pool
  tested_in: tests/keras/test_functions.py

tf.keras.ops.average_pool:
  support: keras.ops.ops_average_pool
  tested_in: tests/keras/test_functions.py

tf.keras.ops.convert_to_numpy:
  support: keras.ops.convert_to_numpy
  tested_in: tests/keras/test_functions.py

tf.keras.ops.shape:
  support: keras.ops.static_sizes
  tested_in: tests/keras/test_functions.py

tf.keras.ops.array:
  aliases: [tf.keras.ops.convert_to_tensor]
  support: keras.ops.ops_array
  tested_in: tests/keras/test_functions.py

tf.keras.ops.argmax:
  support: keras.ops.ops_argmax
  returns: int32
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.ops.argmin:
  support: keras.ops.ops_argmin
  returns: int32
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.ops.argsort:
  support: keras.ops.ops_argsort
  returns: int32
  gradient: false
  tested_in: tests/keras/test_functions.py

tf.keras.ops.expand_dims:
  signature: "x: tensor, axis: ints"
  native:
    - when: is_index(axis)
      both: xp.unsqueeze(x, axis)
  support: keras.ops.ops_expand_dims
  returns: view(x)
  samples:
    - keras.ops.expand_dims(real(2, 3), -1), keras.ops.expand_dims(real(2, 3), (0, 2))

tf.keras.ops.reshape:
  signature: "x: tensor, newshape: shape"
  native:
    - torch: torch.reshape(x, newshape)
  support: keras.ops.ops_reshape
  returns: view(x)
  samples:
    - keras.ops.reshape(real(2, 3), (3, -1)), keras.ops.reshape(real(2, 3), -1)

tf.keras.ops.transpose:
  signature: "x: tensor, axes: ints = None"
  native:
    - when: is_sequence(axes)
      torch: torch.permute(x, axes)
  support: keras.ops.ops_transpose
  returns: view(x)
  samples:
    - keras.ops.transpose(real(2, 3, 4), (0, -1, 1)), keras.ops.transpose(real(2, 3))

tf.keras.ops.swapaxes:
  signature: "x: tensor, axis1: ints, axis2: ints"
  native:
    - torch: torch.transpose(x, axis1, axis2)
  support: keras.ops.ops_swapaxes
  returns: view(x)
  samples:
    - keras.ops.swapaxes(real(2, 3, 4), 0, -1)

tf.keras.ops.tile:
  support: keras.ops.ops_tile
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.flip:
  support: keras.ops.ops_flip
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.roll:
  support: keras.ops.ops_roll
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.pad:
  support: keras.ops.ops_pad
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.take:
  support: keras.ops.ops_take
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.tril:
  support: keras.ops.ops_tril
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.triu:
  support: keras.ops.ops_triu
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.softmax:
  support: keras.ops.ops_softmax
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.gelu:
  support: keras.ops.ops_gelu
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.ops.take_along_axis:
  support: keras.ops.take_along_axis
  returns: like(x)
  tested_in: tests/keras/test_functions.py

tf.keras.random.SeedGenerator:
  support: plain.keras.seeding.SeedGenerator
  tested_in: tests/keras/test_functions.py

tf.keras.random.normal:
  support: keras.random.seeded_normal
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.random.truncated_normal:
  support: keras.random.seeded_truncated_normal
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.random.uniform:
  support: keras.random.seeded_uniform
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.random.randint:
  support: keras.random.seeded_randint
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.random.categorical:
  support: keras.random.seeded_categorical
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.random.dropout:
  support: keras.random.seeded_dropout
  stateful: true
  tested_in: tests/keras/test_functions.py

tf.keras.random.shuffle:
  support: keras.random.seeded_shuffle
  stateful: true
  tested_in: tests/keras/test_functions.py
