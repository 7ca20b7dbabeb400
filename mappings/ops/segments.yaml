version: 1

tf.math.unsorted_segment_sum:
  aliases: [tf.compat.v1.unsorted_segment_sum]
  returns: like(data)
  support: segments.unsorted_segment_sum
  samples:
    - tf.math.unsorted_segment_sum(real(5, 2), [2, 0, -1, 2, 1], 3)
    - tf.math.unsorted_segment_sum([[1.0, 2.0]], [[2, 0]], 4)

tf.math.segment_sum:
  aliases: [tf.compat.v1.segment_sum]
  returns: like(data)
  support: segments.segment_sum
  samples:
    - tf.math.segment_sum(real(4, 2), [0, 0, 2, 2]), tf.math.segment_sum(whole(3), [0, 0, 1])

tf.math.unsorted_segment_mean:
  aliases: [tf.compat.v1.unsorted_segment_mean]
  returns: like(data)
  support: segments.unsorted_segment_mean
  samples:
    - tf.math.unsorted_segment_mean(real(5, 2), [2, 0, -1, 2, 1], 3)
    - tf.math.unsorted_segment_mean([[1.0, 2.0]], [[2, 0]], 4)

tf.math.segment_mean:
  aliases: [tf.compat.v1.segment_mean]
  returns: like(data)
  support: segments.segment_mean
  samples:
    - tf.math.segment_mean(real(4, 2), [0, 0, 2, 2]), tf.math.segment_mean(whole(3), [0, 0, 1])

tf.math.unsorted_segment_sqrt_n:
  aliases: [tf.compat.v1.unsorted_segment_sqrt_n]
  returns: like(data)
  support: segments.unsorted_segment_sqrt_n
  samples:
    - tf.math.unsorted_segment_sqrt_n(real(5, 2), [2, 0, -1, 2, 1], 3)
    - tf.math.unsorted_segment_sqrt_n([[1.0, 2.0]], [[2, 0]], 4)

tf.math.unsorted_segment_prod:
  aliases: [tf.compat.v1.unsorted_segment_prod]
  returns: like(data)
  support: segments.unsorted_segment_prod
  samples:
    - tf.math.unsorted_segment_prod(real(5, 2), [2, 0, -1, 2, 1], 3)
    - tf.math.unsorted_segment_prod([[1.0, 2.0]], [[2, 0]], 4)
    - tf.math.unsorted_segment_prod(given([2, 2, 0, 3, 0, 0], "float32"), [0, 0, 1, 1, 2, 2], 3), tf.math.unsorted_segment_prod(whole(3), [0, 0, 2], 3)

tf.math.segment_prod:
  aliases: [tf.compat.v1.segment_prod]
  returns: like(data)
  support: segments.segment_prod
  samples:
    - tf.math.segment_prod(real(4, 2), [0, 0, 2, 2]), tf.math.segment_prod(whole(3), [0, 0, 1])

tf.math.unsorted_segment_max:
  aliases: [tf.compat.v1.unsorted_segment_max]
  returns: like(data)
  support: segments.unsorted_segment_max
  samples:
    - tf.math.unsorted_segment_max(real(5, 2), [2, 0, -1, 2, 1], 3)
    - tf.math.unsorted_segment_max([[1.0, 2.0]], [[2, 0]], 4)
    - tf.math.unsorted_segment_max(given([2, 2, 0, 3, 0, 0], "float32"), [0, 0, 1, 1, 2, 2], 3), tf.math.unsorted_segment_max(whole(3), [0, 0, 2], 3)

tf.math.segment_max:
  aliases: [tf.compat.v1.segment_max]
  returns: like(data)
  support: segments.segment_max
  samples:
    - tf.math.segment_max(real(4, 2), [0, 0, 2, 2]), tf.math.segment_max(whole(3), [0, 0, 1])

tf.math.unsorted_segment_min:
  aliases: [tf.compat.v1.unsorted_segment_min]
  returns: like(data)
  support: segments.unsorted_segment_min
  samples:
    - tf.math.unsorted_segment_min(real(5, 2), [2, 0, -1, 2, 1], 3)
    - tf.math.unsorted_segment_min([[1.0, 2.0]], [[2, 0]], 4)
    - tf.math.unsorted_segment_min(given([2, 2, 0, 3, 0, 0], "float32"), [0, 0, 1, 1, 2, 2], 3), tf.math.unsorted_segment_min(whole(3), [0, 0, 2], 3)

tf.math.segment_min:
  aliases: [tf.compat.v1.segment_min]
  returns: like(data)
  support: segments.segment_min
  samples:
    - tf.math.segment_min(real(4, 2), [0, 0, 2, 2]), tf.math.segment_min(whole(3), [0, 0, 1])

tf.sparse.segment_sum:
  signature: "data, indices, segment_ids, num_segments=None, name=None, sparse_gradient: ignored = False"
  returns: like(data)
  support: segments.sparse_segment_sum
  samples:
    - tf.sparse.segment_sum(real(4, 2), [3, 0, 0], [0, 0, 2]), tf.sparse.segment_sum(real(3), [1, 2], [0, 0], 2)

tf.compat.v1.sparse.segment_sum:
  aliases: [tf.compat.v1.sparse_segment_sum]
  signature: "data, indices, segment_ids, name=None, num_segments=None, sparse_gradient: ignored = False"
  returns: like(data)
  support: segments.sparse_segment_sum
  samples:
    - tf.sparse.segment_sum(real(3), [1, 2], [0, 0], "rows", 2)

tf.sparse.segment_mean:
  signature: "data, indices, segment_ids, num_segments=None, name=None, sparse_gradient: ignored = False"
  returns: like(data)
  support: segments.sparse_segment_mean
  samples:
    - tf.sparse.segment_mean(real(4, 2), [3, 0, 0], [0, 0, 2]), tf.sparse.segment_mean(real(3), [1, 2], [0, 0], 2)

tf.compat.v1.sparse.segment_mean:
  aliases: [tf.compat.v1.sparse_segment_mean]
  signature: "data, indices, segment_ids, name=None, num_segments=None, sparse_gradient: ignored = False"
  returns: like(data)
  support: segments.sparse_segment_mean
  samples:
    - tf.sparse.segment_mean(real(3), [1, 2], [0, 0], "rows", 2)

tf.sparse.segment_sqrt_n:
  signature: "data, indices, segment_ids, num_segments=None, name=None, sparse_gradient: ignored = False"
  returns: like(data)
  support: segments.sparse_segment_sqrt_n
  samples:
    - tf.sparse.segment_sqrt_n(real(4, 2), [3, 0, 0], [0, 0, 2]), tf.sparse.segment_sqrt_n(real(3), [1, 2], [0, 0], 2)

tf.compat.v1.sparse.segment_sqrt_n:
  aliases: [tf.compat.v1.sparse_segment_sqrt_n]
  signature: "data, indices, segment_ids, name=None, num_segments=None, sparse_gradient: ignored = False"
  returns: like(data)
  support: segments.sparse_segment_sqrt_n
  samples:
    - tf.sparse.segment_sqrt_n(real(3), [1, 2], [0, 0], "rows", 2)

tf.scatter_nd:
  aliases: [tf.compat.v1.manip.scatter_nd]
  signature: "indices: free, updates: tensor, shape: shape, *, name=None"
  returns: like(updates)
  native:
    - when: is_tensor(indices) and is_tensor(updates) and (is_float(updates) or is_int(updates))
      torch: updates.new_zeros(shape).index_put(indices.unbind(-1), updates, accumulate=True)
    - when: (is_int(indices) or is_tensor(indices)) and is_tensor(updates) and is_float(updates) and is_first_order(updates) and not may_be_empty(indices)
      paddle: paddle.scatter_nd(indices, updates, shape)
  support: segments.scatter_nd
  samples:
    - tf.scatter_nd([[1], [3], [1]], real(3, 2), [4, 2])
    - tf.scatter_nd(index(2, 2, 3, 2), whole(2, 3), (2, 2))
    - tf.scatter_nd(index(2, 5, 1), real(5, 2), [3, 2]), tf.scatter_nd(tf.where(real(2, 2) > 9), real(0), [2, 2])

tf.tensor_scatter_nd_add:
  aliases: [tf.compat.v1.tensor_scatter_add]
  signature: "tensor: tensor, indices: free, updates: tensor, *, name=None"
  returns: like(tensor)
  native:
    - when: is_tensor(indices) and is_tensor(tensor) and (is_float(tensor) or is_int(tensor))
      torch: tensor.index_put(indices.unbind(-1), updates, accumulate=True)
    - when: (is_int(indices) or is_tensor(indices)) and is_tensor(tensor) and is_float(tensor) and is_first_order(tensor) and is_first_order(updates) and not may_be_empty(indices)
      paddle: paddle.scatter_nd_add(tensor, indices, updates)
  support: segments.tensor_scatter_nd_add
  samples:
    - tf.tensor_scatter_nd_add(real(2, 3), [[0, 1], [1, 2], [0, 1]], real(3))
    - tf.tensor_scatter_nd_add(whole(2, 3), [[1]], [[1, 2, 3]])
    - tf.tensor_scatter_nd_add(real(2, 3), index(2, 2, 3, 1), real(2, 3, 3))

tf.tensor_scatter_nd_sub:
  aliases: [tf.compat.v1.tensor_scatter_sub]
  signature: "tensor: tensor, indices, updates: tensor, *, name=None"
  returns: like(tensor)
  support: segments.tensor_scatter_nd_sub
  samples:
    - tf.tensor_scatter_nd_sub(real(2, 3), [[0, 1], [1, 2], [0, 1]], real(3))
    - tf.tensor_scatter_nd_sub(whole(2, 3), [[1]], [[1, 2, 3]])

tf.tensor_scatter_nd_update:
  aliases: [tf.compat.v1.tensor_scatter_update]
  signature: "tensor: tensor, indices, updates: tensor, name=None"
  returns: like(tensor)
  support: segments.tensor_scatter_nd_update
  samples:
    - tf.tensor_scatter_nd_update(real(2, 3), [[0, 1], [1, 2], [0, 1]], real(3))
    - tf.tensor_scatter_nd_update(whole(2, 3), [[1]], [[1, 2, 3]])
    - tf.tensor_scatter_nd_update(mask(3), [[1]], [True])

tf.tensor_scatter_nd_max:
  signature: "tensor: tensor, indices, updates: tensor, *, name=None"
  returns: like(tensor)
  support: segments.tensor_scatter_nd_max
  samples:
    - tf.tensor_scatter_nd_max(real(2, 3), [[0, 1], [1, 2], [0, 1]], real(3))
    - tf.tensor_scatter_nd_max(whole(2, 3), [[1]], [[1, 2, 3]])

tf.tensor_scatter_nd_min:
  signature: "tensor: tensor, indices, updates: tensor, *, name=None"
  returns: like(tensor)
  support: segments.tensor_scatter_nd_min
  samples:
    - tf.tensor_scatter_nd_min(real(2, 3), [[0, 1], [1, 2], [0, 1]], real(3))
    - tf.tensor_scatter_nd_min(whole(2, 3), [[1]], [[1, 2, 3]])

tf.dynamic_stitch:
  support: segments.dynamic_stitch
  samples:
    - tf.dynamic_stitch([[0, 2], 1, [2]], [real(2, 3), real(3), real(1, 3)])
