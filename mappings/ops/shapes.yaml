version: 1

tf.shape:
  signature: "input, out_type=None, name=None"
  by_position: 1
  returns: typed(out_type, int32)
  native:
    - when: is_tensor(input) and out_type is None and (is_variable(input) or is_float(input) or is_int(input))
      torch: torch.tensor(input.shape, dtype=torch.int32)
      paddle: paddle.to_tensor(input.shape, dtype=paddle.int32)
  support: shaping.shape
  gradient: false
  samples:
    - tf.shape(real(2, 3, 4)), tf.shape(1.0), tf.shape([[1, 2]], out_type=tf.int64)
    - tf.shape(real()), tf.shape(whole(0, 2))

tf.shape_n:
  support: shaping.shape_n
  gradient: false
  samples:
    - tf.shape_n([real(2, 3), real(2, 3, 4)])

tf.size:
  signature: "input, out_type=None, name=None"
  by_position: 1
  returns: typed(out_type, int32)
  native:
    - when: is_tensor(input) and out_type is None and (is_variable(input) or is_float(input) or is_int(input))
      torch: torch.tensor(input.numel(), dtype=torch.int32)
    - when: is_tensor(input) and out_type is None and (is_variable(input) or is_float(input) or is_int(input))
      paddle: paddle.numel(input).astype(paddle.int32)
  support: shaping.size
  gradient: false
  samples:
    - tf.size(real(2, 3, 4)), tf.size([1], out_type=tf.int64)

tf.rank:
  returns: int32
  support: shaping.rank
  gradient: false
  samples:
    - tf.rank(real(2, 3, 4))

tf.ensure_shape:
  returns: view(x)
  support: shaping.ensure_shape
  samples:
    - tf.ensure_shape(real(2, 3), [None, 3])

tf.broadcast_dynamic_shape:
  support: shaping.broadcast_dynamic_shape
  gradient: false
  samples:
    - tf.broadcast_dynamic_shape([2, 1], tf.constant([3]))

tf.broadcast_static_shape:
  support: plain.layouts.broadcast_static_shape
  samples:
    - str(tf.broadcast_static_shape(tf.TensorShape([None, 1]), tf.TensorShape([3])).as_list())

tf.broadcast_to:
  signature: "input: tensor, shape: shape, name=None"
  returns: view(input)
  native: xp.broadcast_to(input, shape)
  support: shaping.broadcast_to
  samples:
    - tf.broadcast_to(real(3), [2, 3]), tf.broadcast_to(1, (2,))

tf.reshape:
  signature: "tensor: tensor, shape: shape, name=None"
  returns: view(tensor)
  native: xp.reshape(tensor, shape)
  support: shaping.reshape
  samples:
    - tf.reshape(real(2, 3, 4), [-1, 4]), tf.reshape(real(2, 3), shape=(6,)), tf.reshape(real(1), [])
    - tf.reshape(real(2, 3), tf.shape(real(3, 2))), tf.reshape([1, 2], [2, 1])
    - tf.reshape(tf.zeros([0, 3]), [3, 0])

tf.transpose:
  signature: "a: tensor, perm: ints = None, conjugate=False, name=None"
  returns: view(a)
  native:
    - when: is_sequence(perm) and not conjugate
      torch: torch.permute(a, perm)
      paddle: paddle.transpose(a, perm)
    - when: perm is None and not conjugate
      paddle: a.T
  support: shaping.transpose
  samples:
    - tf.transpose(real(2, 3, 4)), tf.transpose(real(2, 3, 4), perm=[1, 0, 2]), tf.transpose(real(3))
    - tf.transpose(tf.complex(real(2, 4), real(2, 4)), conjugate=True)

tf.compat.v1.transpose:
  signature: "a: tensor, perm: ints = None, name=None, conjugate=False"
  returns: view(a)
  native:
    - when: is_sequence(perm) and not conjugate
      torch: torch.permute(a, perm)
      paddle: paddle.transpose(a, perm)
    - when: perm is None and not conjugate
      paddle: a.T
  support: shaping.transpose
  samples:
    - tf.transpose(real(2, 3, 4), [2, 0, 1], "t"), tf.transpose(real(2, 3))

tf.expand_dims:
  signature: "input: tensor, axis: ints, name=None"
  renamed: {dim: axis}
  returns: view(input)
  native:
    - when: is_index(axis)
      both: xp.unsqueeze(input, axis)
  support: shaping.expand_dims
  samples:
    - tf.expand_dims(real(2, 3), 1), tf.expand_dims(real(2, 3), axis=-1), tf.expand_dims(3, [0])

tf.squeeze:
  signature: "input: tensor, axis: ints = None, name=None"
  renamed: {squeeze_dims: axis}
  returns: view(input)
  native:
    - when: axis is None
      both: xp.squeeze(input)
    - when: is_index(axis) or is_sequence(axis)
      both: xp.squeeze(input, axis)
  support: shaping.squeeze
  samples:
    - tf.squeeze(real(1, 2, 1)), tf.squeeze(real(1, 2, 1), -1), tf.squeeze(real(1, 2, 1), [0, 2]), tf.squeeze(real(1, 2), [])

tf.concat:
  aliases: [tf.compat.v1.concat_v2]
  signature: "values: tensors, axis: ints, name=None"
  renamed: {concat_dim: axis}
  returns: like(values)
  native:
    - when: is_index(axis) and (is_sequence(values) or not is_tensor(values))
      torch: torch.cat(values, dim=axis)
      paddle: paddle.concat(values, axis=axis)
  support: shaping.concat
  samples:
    - tf.concat([real(2, 3), real(2, 1)], axis=-1), tf.concat((whole(2, 3), [[1, 2, 3]]), 0)
    - tf.concat([tf.shape(real(2, 3)), [1]], 0), tf.concat(real(2, 3), 0), tf.concat([real(0, 3), real(2, 3)], 0)

tf.stack:
  aliases: [tf.compat.v1.pack]
  signature: "values: tensors, axis: ints = 0, name=None"
  returns: like(values)
  native:
    - when: axis == 0 and (is_sequence(values) or not is_tensor(values))
      both: xp.stack(values)
    - when: is_index(axis) and (is_sequence(values) or not is_tensor(values))
      torch: torch.stack(values, dim=axis)
      paddle: paddle.stack(values, axis=axis)
  support: shaping.stack
  samples:
    - tf.stack([real(2, 3), real(2, 3)]), tf.stack([real(2, 3), real(2, 3)], axis=-1)
    - tf.stack([tf.shape(real(2, 3))[0], 4]), tf.stack([[1, 2], [3, 4]], 1)

tf.parallel_stack:
  signature: "values, name=None"
  returns: like(values)
  support: shaping.stack
  samples:
    - code: tf.function(tf.parallel_stack)([real(2), real(2)])
      gradient: TensorFlow has none

tf.unstack:
  aliases: [tf.compat.v1.unpack]
  signature: "value: tensor, num=None, axis: ints = 0, name=None"
  returns: list[view(value)]
  native:
    - when: num is None
      torch: list(torch.unbind(value, dim=axis))
      paddle: paddle.unbind(value, axis=axis)
  support: shaping.unstack
  samples:
    - tf.unstack(real(2, 3)), tf.unstack(real(2, 3), 3, 1)
    - tf.unstack(real(2, 3, 4), axis=-1)[1]

tf.split:
  signature: "value: tensor, num_or_size_splits: ints, axis: ints = 0, num=None, name=None"
  renamed: {split_dim: axis, num_split: num_or_size_splits}
  returns: list[view(value)]
  native:
    - when: is_index(num_or_size_splits) and is_index(axis)
      torch: list(torch.chunk(value, num_or_size_splits, dim=axis))
    - when: is_literal(num_or_size_splits) and is_sequence(num_or_size_splits) and -1 not in num_or_size_splits and is_index(axis)
      torch: list(torch.split(value, num_or_size_splits, dim=axis))
    - when: is_index(axis)
      paddle: paddle.split(value, num_or_size_splits, axis=axis)
  support: shaping.split
  samples:
    - tf.split(real(6), 2), tf.split(real(2, 6), 3, axis=1)[1]
    - tf.split(real(6), [1, 5]), tf.split(real(2, 6), [1, -1, 2], -1), tf.split(real(4), tf.constant([1, 3]))

tf.tile:
  aliases: [tf.compat.v1.manip.tile]
  signature: "input: tensor, multiples: shape, name=None"
  returns: like(input)
  native: xp.tile(input, multiples)
  support: shaping.tile
  samples:
    - tf.tile(real(2, 3), [2, 1]), tf.tile(mask(2), tf.constant([2]))

tf.repeat:
  signature: "input: tensor, repeats, axis: ints = None, name=None"
  returns: like(input)
  native:
    - when: is_index(repeats) and is_index(axis)
      torch: torch.repeat_interleave(input, repeats, dim=axis)
    - when: is_index(repeats) and axis is None and (is_float(input) or is_int(input))
      torch: torch.repeat_interleave(input, repeats)
    - when: is_index(repeats) and (axis is None or is_index(axis)) and (is_float(input) or is_int32(input) or is_int64(input)) and is_first_order(input)
      paddle: paddle.repeat_interleave(input, repeats, axis=axis)
  support: shaping.repeat
  samples:
    - tf.repeat(real(2, 3), 2, axis=1), tf.repeat(real(2, 3), 2)
    - tf.repeat(real(2, 3), [0, 2], 0), tf.repeat(mask(2), [2]), tf.repeat(1.5, 3)

tf.pad:
  returns: view(tensor)
  support: shaping.pad
  samples:
    - tf.pad(real(1, 2, 2, 1), [[0, 0], [1, 1], [1, 1], [0, 0]]), tf.pad(real(2, 3), [[1, 0], [0, 2]]), tf.pad(whole(2, 3), [[0, 0], [1, 1]], constant_values=7)
    - tf.pad(real(2, 3), [[1, 1], [2, 0]], "REFLECT"), tf.pad(real(2, 3), tf.constant([[2, 1], [0, 3]]), mode="symmetric")

tf.compat.v1.pad:
  signature: 'tensor, paddings, mode="CONSTANT", name=None, constant_values=0'
  returns: view(tensor)
  support: shaping.pad
  samples:
    - tf.pad(real(2, 3), [[1, 0], [0, 2]], "CONSTANT", "p", 0.5)

tf.reverse:
  aliases: [tf.compat.v1.reverse_v2, tf.compat.v1.manip.reverse]
  signature: "tensor: tensor, axis: ints, name=None"
  returns: like(tensor)
  native:
    - when: (is_float(tensor) or is_int32(tensor) or is_int64(tensor) or is_bool(tensor)) and is_literal(axis) and is_sequence(axis) and axis[0] is not True and axis[0] is not False
      both: xp.flip(tensor, axis)
  support: shaping.reverse
  samples:
    - tf.reverse(real(2, 3, 4), [0, -1]), tf.reverse(real(2, 3), tf.constant([1]))

tf.reverse_sequence:
  renamed: {seq_dim: seq_axis, batch_dim: batch_axis}
  returns: like(input)
  support: shaping.reverse_sequence
  samples:
    - tf.reverse_sequence(real(2, 3, 4), [2, 3], 1, 0), tf.reverse_sequence(real(2, 3, 4), [1, 2, 0, 2], seq_axis=0, batch_axis=2)

tf.roll:
  aliases: [tf.compat.v1.manip.roll]
  signature: "input: tensor, shift, axis, name=None"
  returns: like(input)
  native:
    - when: is_tensor(input) and is_float(input) and is_index(shift) and is_index(axis)
      both: xp.roll(input, shift, axis)
  support: shaping.roll
  samples:
    - tf.roll(real(2, 3), 1, 1), tf.roll(real(2, 3, 4), [1, -2], [0, 2])
    - tf.roll(real(2, 3), -4, -1)

tf.space_to_batch_nd:
  aliases: [tf.compat.v1.manip.space_to_batch_nd, tf.space_to_batch, tf.nn.space_to_batch]
  returns: like(input)
  support: shaping.space_to_batch
  samples:
    - tf.space_to_batch(real(2, 3, 4, 2), [2, 3], [[1, 0], [1, 1]])

tf.batch_to_space:
  aliases: [tf.compat.v1.batch_to_space_nd, tf.compat.v1.manip.batch_to_space_nd]
  returns: like(input)
  support: shaping.batch_to_space
  samples:
    - tf.batch_to_space(real(12, 2, 2, 2), [2, 3], [[1, 0], [0, 2]]), tf.batch_to_space(real(4, 1, 1, 2), 2, [[0, 0], [0, 0]])

tf.compat.v1.space_to_batch:
  aliases: [tf.compat.v1.nn.space_to_batch, tf.compat.v1.batch_to_space]
  unsupported: Use space_to_batch_nd or batch_to_space_nd, with a size for each axis.
