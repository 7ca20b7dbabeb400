version: 1

tf.where:
  aliases: [tf.compat.v1.where_v2]
  signature: "condition: free, x: operand = None, y: operand = None, name=None"
  returns: like(x)
  native:
    - when: x is None and y is None
      both: xp.nonzero(condition)
    - when: is_tensor(x) and is_tensor(y)
      both: xp.where(condition, x, y)
    - when: is_float(x) or is_float(y)
      torch: torch.where(condition, x, y)
    # Paddle gives a number its own dtype: float32, or int64.
    - when: is_tensor(x) and is_float32(x) and is_number(y) and is_float(y)
      paddle: paddle.where(condition, x, y)
    - when: is_number(x) and is_float(x) and is_float32(y)
      paddle: paddle.where(condition, x, y)
    - when: is_tensor(x) and is_number(y) and (is_float(x) or is_int32(x) or is_int64(x))
      paddle: paddle.where(condition, x, paddle.full_like(x, y))
    - when: is_number(x) and is_tensor(y) and (is_float(y) or is_int32(y) or is_int64(y))
      paddle: paddle.where(condition, paddle.full_like(y, x), y)
    - when: is_tensor(x) and is_int(x) and is_index(y) or is_index(x) and is_tensor(y) and is_int(y)
      torch: torch.where(condition, x, y)
  support: indexing.where
  samples:
    - tf.where(mask(3), real(2, 3), real(2, 3)), tf.where(mask(2, 3), real(2, 3), 0.1), tf.where(mask(3), 1, whole(2, 3))
    - tf.where(mask(2, 3)), tf.where(mask(3), 1.0, 0.0), tf.where(mask(3), 1, 0)
    - tf.where(mask(3), real(3, dtype="float64"), 0.1), tf.where(mask(2, 1), real(), real(3))
    - tf.where(mask(3), 0.1, real(2, 3)), tf.where(mask(3), real(3), 0), tf.where(mask(3), whole(3), -1), tf.where(mask(), real(), -9.0), tf.where(mask(2, 3), real(3), -90.0)

tf.compat.v1.where:
  aliases: [tf.compat.v1.select]
  signature: "condition: free, x: tensor = None, y: tensor = None, name=None"
  returns: like(x)
  native:
    - when: x is None and y is None
      both: xp.nonzero(condition)
  support: indexing.where_v1
  samples:
    - tf.where(mask(3), real(3, 3), real(3, 3))
    - tf.where(mask(2, 3), real(2, 3), real(2, 3)), tf.where(mask(4))

tf.gather:
  signature: "params: tensor, indices: index, validate_indices=None, axis=None, batch_dims=0, name=None"
  returns: like(params)
  native:
    # An index of rank 0 gives a view.
    - when: not needs_rows(params) and (is_int(indices) or is_tensor(indices) or is_array(indices)) and (axis is None or axis == 0) and batch_dims == 0 and (is_sequence(indices) or not outlives_update(params))
      both: params[indices]
    - when: not needs_rows(params) and (is_int(indices) or is_tensor(indices) or is_array(indices)) and (axis is None or axis == 0) and batch_dims == 0
      both: params[indices].clone()
    - when: (is_int(indices) or is_tensor(indices) or is_array(indices)) and axis == 1 and batch_dims == 0 and (is_sequence(indices) or not outlives_update(params))
      torch: params[:, indices]
    # Paddle's tensor index on a later axis is wrong if `params` is not contiguous.
    - when: is_index(indices) and axis == 1 and batch_dims == 0 and not outlives_update(params)
      paddle: params[:, indices]
    - when: not is_variable(params) and (is_int(indices) or is_tensor(indices) or is_array(indices)) and axis == -1 and batch_dims == 0 and not outlives_update(params)
      torch: params[..., indices]
  support: indexing.gather
  samples:
    - tf.gather(real(4, 2), index(4, 2, 3)), tf.gather(real(2, 3), 1), tf.gather(real(2, 3, 4), [2, 2], axis=-1)
    - tf.gather(real(2, 3, 4), index(3, 2, 5), batch_dims=1), tf.gather(real(2, 3, 4), index(4, 2, 2), axis=2, batch_dims=1)
    - tf.gather(tf.Variable(tf.eye(3)), [[2, 0]]), tf.gather(real(3, 2), index(3, 0))
    - tf.gather(real(2, 3, 4), index(3, 2, 2), axis=1), tf.gather(real(2, 3), 2, axis=1), tf.gather(real(3), index(3, 2), axis=-1)
    - |
      table = tf.Variable(tf.eye(3))
      row = tf.gather(table[1:], index(2))
      table.assign_add(tf.ones([3, 3]))
      row
    - tf.gather(real(3, 2), np.array([[2, 0], [2, 2]])), tf.gather(real(3, 2), np.int64(1)), tf.gather(real(2, 3), np.arange(2), axis=1)

tf.compat.v1.gather:
  signature: "params: tensor, indices: index, validate_indices=None, name=None, axis=None, batch_dims=0"
  returns: like(params)
  native:
    - when: is_tensor(params) and not needs_rows(params) and (is_int(indices) or is_tensor(indices) or is_array(indices)) and (axis is None or axis == 0) and batch_dims == 0 and not outlives_update(params)
      both: params[indices]
    - when: is_tensor(params) and not needs_rows(params) and (is_int(indices) or is_tensor(indices) or is_array(indices)) and (axis is None or axis == 0) and batch_dims == 0
      both: params[indices].clone()
  support: indexing.gather
  samples:
    - tf.gather(real(2, 3), [1, 1], None, "g", 1), tf.gather(real(3), index(3, 4))
    - |
      table = tf.Variable(tf.eye(3))
      row = tf.gather(table[1:], index(2))
      table.assign_add(tf.ones([3, 3]))
      row

tf.compat.v1.batch_gather:
  returns: like(params)
  support: indexing.batch_gather
  samples:
    - tf.batch_gather(real(2, 3, 4), index(3, 2, 2))

tf.gather_nd:
  signature: "params: tensor, indices: free, batch_dims=0, name=None"
  returns: like(params)
  native:
    - when: is_tensor(params) and is_tensor(indices) and batch_dims == 0 and not outlives_update(params)
      torch: params[indices.unbind(-1)]
    - when: is_tensor(params) and (is_float(params) or is_int(params)) and (is_int(indices) or is_tensor(indices)) and batch_dims == 0 and is_first_order(params)
      paddle: paddle.gather_nd(params, indices)
  support: indexing.gather_nd
  samples:
    - tf.gather_nd(real(2, 3, 4), index(2, 5, 2)), tf.gather_nd(real(2, 3, 4), [[1], [0]])
    - tf.gather_nd(real(2, 3, 4), index(3, 2, 5, 2), batch_dims=1)
    - tf.gather_nd(real(2, 3), index(2, 4, 2)), tf.gather_nd(whole(2, 3), index(2, 2, 3, 1)), tf.gather_nd(real(2, 3), index(2, 0, 2))

tf.compat.v1.gather_nd:
  aliases: [tf.compat.v1.manip.gather_nd]
  signature: "params, indices, name=None, batch_dims=0"
  returns: like(params)
  support: indexing.gather_nd
  samples:
    - tf.gather_nd(real(2, 3), [[1], [0]], "g", 1)

tf.boolean_mask:
  signature: "tensor: tensor, mask: free, axis=None, name=None"
  returns: like(tensor)
  native:
    - when: is_bool(mask) and axis is None
      torch: tensor[mask]
    - when: is_tensor(mask) and axis is None
      torch: tensor[mask.bool()]
    - when: is_bool(mask) and axis is None and is_first_order(tensor)
      paddle: tensor[mask]
    - when: is_tensor(mask) and axis is None and is_first_order(tensor)
      paddle: tensor[mask.astype(paddle.bool)]
  support: indexing.boolean_mask
  samples:
    - tf.boolean_mask(real(2, 3, 4), mask(2, 3)), tf.boolean_mask(real(2, 3, 4), mask(3), axis=1)
    - tf.boolean_mask(real(2, 3), [False, False]), tf.boolean_mask(real(3), [1, 0, 1])
    - tf.boolean_mask(real(2, 3), tf.one_hot(index(3, 2), 3))

tf.compat.v1.boolean_mask:
  signature: "tensor, mask, name=None, axis=None"
  returns: like(tensor)
  support: indexing.boolean_mask
  samples:
    - tf.boolean_mask(real(2, 3), [True, False, True], "m", 1)

tf.slice:
  returns: view(input_)
  support: indexing.slice_box
  samples:
    - tf.slice(real(2, 3, 4), [1, 0, 1], [1, -1, 2])

tf.strided_slice:
  returns: view(input_)
  support: indexing.strided_slice
  samples:
    - tf.strided_slice(real(2, 3, 4), [0, 2], [2, 0], [1, -1]), tf.strided_slice(real(2, 3), [0, 0], [2, -1])
    - tf.strided_slice(real(2, 3, 4), [1, 0, 0, 1], [2, 0, 0, 0], [1, 1, 1, 2], 0, 8, 2, 4, 1)

tf.dynamic_partition:
  returns: list[like(data)]
  support: indexing.dynamic_partition
  samples:
    - tf.dynamic_partition(real(5, 2), [0, 2, 0, 2, 2], 3)

tf.unravel_index:
  returns: like(indices)
  support: indexing.unravel_index
  gradient: false
  samples:
    - tf.unravel_index(index(6, 4), [2, 3])

tf.ragged.*:
  aliases: [tf.RaggedTensor, tf.RaggedTensor.*, tf.RaggedTensorSpec]
  unsupported: The targets have no ragged tensors. Pad to one length and keep a mask, or use a list.

tf.sets.*:
  unsupported: Set operations are not ported. Use numpy.intersect1d and its kin on each row.
