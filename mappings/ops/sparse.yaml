version: 1

tf.sparse.SparseTensor:
  aliases: [tf.SparseTensor]
  support: sparse_tensor.SparseTensor
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = a * real(3, 4) / positive(3, 4)
      s.indices, s.values, s.dense_shape
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.cast(a.with_values([1.5, 2.5, 3.5]), tf.int32)
      s.indices, s.values, s.dense_shape

tf.sparse.to_dense:
  aliases: [tf.compat.v1.sparse_tensor_to_dense]
  support: sparse.to_dense
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      tf.sparse.to_dense(a), tf.sparse.to_dense(a, default_value=-1)

tf.compat.v1.sparse_to_dense:
  support: sparse.sparse_to_dense
  samples:
    - tf.sparse_to_dense([[0, 1], [1, 2]], [2, 3], real(2), 0.5), tf.sparse_to_dense([3, 1], [4], 1, validate_indices=False)

tf.sparse.from_dense:
  support: sparse.from_dense
  samples:
    - |
      s = tf.sparse.from_dense(index(2, 3, 4))
      s.indices, s.values, s.dense_shape

tf.sparse.to_indicator:
  aliases: [tf.compat.v1.sparse_to_indicator]
  returns: boolean
  support: sparse.to_indicator
  samples:
    - tf.sparse.to_indicator(tf.SparseTensor([[0, 0], [0, 1], [1, 0]], [2, 0, 1], [2, 2]), 4)

tf.sparse.eye:
  support: sparse.sparse_eye
  samples:
    - |
      s = tf.sparse.eye(2, 3)
      s.indices, s.values, s.dense_shape

tf.sparse.reorder:
  aliases: [tf.compat.v1.sparse_reorder]
  support: sparse.sparse_reorder
  samples:
    - |
      s = tf.sparse.reorder(tf.SparseTensor([[1, 0], [0, 2]], real(2), [2, 3]))
      s.indices, s.values, s.dense_shape

tf.sparse.retain:
  aliases: [tf.compat.v1.sparse_retain]
  support: sparse.sparse_retain
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.sparse.retain(a, [True, False, True])
      s.indices, s.values, s.dense_shape

tf.sparse.transpose:
  aliases: [tf.compat.v1.sparse_transpose]
  support: sparse.sparse_transpose
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.sparse.transpose(a)
      s.indices, s.values, s.dense_shape

tf.sparse.reshape:
  aliases: [tf.compat.v1.sparse_reshape]
  support: sparse.sparse_reshape
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.sparse.reshape(a, [2, -1, 2])
      s.indices, s.values, s.dense_shape

tf.sparse.expand_dims:
  support: sparse.sparse_expand_dims
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.sparse.expand_dims(a, 1)
      s.indices, s.values, s.dense_shape

tf.sparse.reset_shape:
  aliases: [tf.compat.v1.sparse_reset_shape]
  support: sparse.sparse_reset_shape
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.sparse.reset_shape(a)
      s.indices, s.values, s.dense_shape

tf.sparse.slice:
  aliases: [tf.compat.v1.sparse_slice]
  support: sparse.sparse_slice
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.sparse.slice(a, [0, 1], [3, 5])
      s.indices, s.values, s.dense_shape

tf.sparse.softmax:
  aliases: [tf.compat.v1.sparse_softmax]
  support: sparse.sparse_softmax
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.sparse.softmax(a)
      s.indices, s.values, s.dense_shape

tf.sparse.split:
  aliases: [tf.compat.v1.sparse_split]
  renamed: {split_dim: axis}
  by_position: 0
  support: sparse.sparse_split
  samples:
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        s = tf.sparse.split(sp_input=a, num_split=3, axis=1)[1]
        s.indices, s.values, s.dense_shape
      gradient: TensorFlow has none

tf.sparse.concat:
  support: sparse.sparse_concat
  samples:
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        s = tf.sparse.concat(1, [a, tf.sparse.eye(2)], expand_nonconcat_dims=True)
        s.indices, s.values, s.dense_shape
      gradient: TensorFlow has none

tf.compat.v1.sparse.concat:
  aliases: [tf.compat.v1.sparse_concat]
  signature: "axis, sp_inputs, name=None, expand_nonconcat_dims=False"
  renamed: {expand_nonconcat_dim: expand_nonconcat_dims, concat_dim: axis}
  support: sparse.sparse_concat
  samples:
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        s = tf.sparse.concat(0, [a, a], "both")
        s.indices, s.values, s.dense_shape
      gradient: TensorFlow has none

tf.sparse.fill_empty_rows:
  aliases: [tf.compat.v1.sparse_fill_empty_rows]
  support: sparse.fill_empty_rows
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s, empty = tf.sparse.fill_empty_rows(a, 7.0)
      s.indices, s.values, empty

tf.sparse.map_values:
  support: sparse.map_values
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      s = tf.sparse.map_values(tf.multiply, a, 2.0)
      s.indices, s.values, s.dense_shape

tf.sparse.add:
  aliases: [tf.compat.v1.sparse_add]
  renamed: {thresh: threshold}
  support: sparse.sparse_add
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      b = tf.SparseTensor([[0, 2], [1, 1]], real(2), [3, 4])
      s = tf.sparse.add(a, b, threshold=0.5)
      s.indices, s.values, s.dense_shape
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      tf.sparse.add(a, real(3, 4)), tf.sparse.add(real(3, 4), a)

tf.sparse.maximum:
  aliases: [tf.compat.v1.sparse_maximum]
  support: sparse.sparse_maximum
  samples:
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        b = tf.SparseTensor([[0, 2], [1, 1]], real(2), [3, 4])
        s = tf.sparse.maximum(a, b)
        s.indices, s.values, s.dense_shape
      gradient: TensorFlow has none

tf.sparse.minimum:
  aliases: [tf.compat.v1.sparse_minimum]
  support: sparse.sparse_minimum
  samples:
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        b = tf.SparseTensor([[0, 2], [1, 1]], real(2), [3, 4])
        s = tf.sparse.minimum(a, b)
        s.indices, s.values, s.dense_shape
      gradient: TensorFlow has none

tf.sparse.reduce_sum:
  support: sparse.sparse_reduce_sum
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      tf.sparse.reduce_sum(a), tf.sparse.reduce_sum(a, 1), tf.sparse.reduce_sum(a, [0], keepdims=True)
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        s = tf.sparse.reduce_sum(a, 1, output_is_sparse=True)
        s.indices, s.values, s.dense_shape
      gradient: TensorFlow has none

tf.compat.v1.sparse.reduce_sum:
  aliases: [tf.compat.v1.sparse_reduce_sum]
  signature: "sp_input, axis=None, keepdims=None"
  renamed: {reduction_axes: axis, keep_dims: keepdims}
  support: sparse.sparse_reduce_sum
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      tf.sparse.reduce_sum(a, reduction_axes=1, keep_dims=True)

tf.sparse.reduce_max:
  support: sparse.sparse_reduce_max
  samples:
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        tf.sparse.reduce_max(a), tf.sparse.reduce_max(a, 1), tf.sparse.reduce_max(a, [0], keepdims=True)
      gradient: TensorFlow has none
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        s = tf.sparse.reduce_max(a, 1, output_is_sparse=True)
        s.indices, s.values, s.dense_shape
      gradient: TensorFlow has none

tf.compat.v1.sparse.reduce_max:
  aliases: [tf.compat.v1.sparse_reduce_max]
  signature: "sp_input, axis=None, keepdims=None"
  renamed: {reduction_axes: axis, keep_dims: keepdims}
  support: sparse.sparse_reduce_max
  samples:
    - code: |
        a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
        tf.sparse.reduce_max(a, reduction_axes=1, keep_dims=True)
      gradient: TensorFlow has none

tf.sparse.sparse_dense_matmul:
  aliases: [tf.compat.v1.sparse_tensor_dense_matmul, tf.compat.v1.sparse.matmul]
  support: sparse.sparse_dense_matmul
  samples:
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      tf.sparse.sparse_dense_matmul(a, real(4, 2)), tf.sparse.sparse_dense_matmul(a, real(2, 3), adjoint_a=True, adjoint_b=True)
    - |
      a = tf.SparseTensor([[0, 0], [0, 2], [2, 1]], real(3), [3, 4])
      tf.sparse.sparse_dense_matmul(real(2, 3), a)

tf.edit_distance:
  returns: float32
  support: sparse.edit_distance
  gradient: false
  samples:
    - |
      guess = tf.sparse.from_dense([[1, 2, 3], [0, 0, 0], [4, 0, 0]])
      truth = tf.sparse.from_dense([[2, 3, 3, 1], [5, 0, 0, 0], [0, 0, 0, 0]])
      tf.edit_distance(guess, truth), tf.edit_distance(guess, truth, normalize=False)

tf.sparse.cross:
  aliases: [tf.sparse.cross_hashed]
  unsupported: Crossed features are not ported. Combine the ids by arithmetic, such as a * size + b.

tf.sparse.bincount:
  aliases:
    [tf.sparse.mask,
     tf.compat.v1.sparse_mask,
     tf.sparse.sampled_addmm,
     tf.compat.v1.sparse.merge,
     tf.compat.v1.sparse_merge,
     tf.compat.v1.sparse.reduce_sum_sparse,
     tf.compat.v1.sparse_reduce_sum_sparse,
     tf.compat.v1.sparse.reduce_max_sparse,
     tf.compat.v1.sparse_reduce_max_sparse]
  unsupported: This sparse op is not ported. Compute on tf.sparse.to_dense of the input.
