version: 1

tf.argsort:
  signature: "values: tensor, axis: ints = -1, direction='ASCENDING', stable: ignored = False, name=None"
  returns: int32
  native:
    - when: direction == 'ASCENDING' and is_index(axis) and (is_float(values) or is_int32(values) or is_int64(values))
      torch: torch.argsort(values, dim=axis, stable=True).int()
      paddle: paddle.argsort(values, axis=axis, stable=True).astype(paddle.int32)
    - when: direction == 'DESCENDING' and is_index(axis) and (is_float(values) or is_int32(values) or is_int64(values))
      torch: torch.argsort(values, dim=axis, descending=True, stable=True).int()
      paddle: paddle.argsort(values, axis=axis, descending=True, stable=True).astype(paddle.int32)
  support: sorting.argsort
  gradient: false
  samples:
    - tf.argsort(real(2, 3)), tf.argsort(index(3, 6, 2), 0, "DESCENDING", True)

tf.sort:
  signature: "values: tensor, axis: ints = -1, direction='ASCENDING', name=None"
  returns: like(values)
  native:
    - when: direction == 'ASCENDING' and is_index(axis) and is_tensor(values)
      torch: torch.sort(values, dim=axis, stable=True).values
    - when: direction == 'DESCENDING' and is_index(axis) and is_tensor(values)
      torch: torch.sort(values, dim=axis, descending=True, stable=True).values
    - when: direction == 'ASCENDING' and is_index(axis) and is_tensor(values) and is_first_order(values)
      paddle: paddle.sort(values, axis=axis, stable=True)
    - when: direction == 'DESCENDING' and is_index(axis) and is_tensor(values) and is_first_order(values)
      paddle: paddle.sort(values, axis=axis, descending=True, stable=True)
  support: sorting.sort
  samples:
    - tf.sort(real(2, 3)), tf.sort(real(2, 3, 4), 1, "DESCENDING")
    - tf.sort(whole(2, 3))
    - tf.sort(given([2, 1, 2, 1], "float32")), tf.sort(given([2, 1, 2, 1], "float32"), direction="DESCENDING")

tf.math.top_k:
  aliases: [tf.nn.top_k]
  support: sorting.top_k
  samples:
    - tf.math.top_k(real(2, 3), k=2), tf.math.top_k(real(2, 3)).values
    - tf.math.top_k(given([1, 3, 3, 0, 3], "float32"), 2), tf.math.top_k([1, 2], index_type=tf.int64)

tf.searchsorted:
  returns: typed(out_type, int32)
  support: sorting.searchsorted
  gradient: false
  samples:
    - tf.searchsorted([1.0, 2.0, 2.0], [2.0, 0.0, 5.0]), tf.searchsorted([[1, 3], [0, 2]], index(4, 2, 3), "right", tf.int64)

tf.raw_ops.Bucketize:
  returns: int32
  support: sorting.bucketize
  gradient: false
  samples:
    - tf.raw_ops.Bucketize(input=real(2, 3), boundaries=[-1.0, 0.0, 0.5])

tf.unique:
  support: sorting.unique
  gradient: false
  samples:
    - tf.unique(given([4, 1, 4, 2, 1], "int32"))

tf.unique_with_counts:
  support: sorting.unique_with_counts
  gradient: false
  samples:
    - tf.unique_with_counts(whole(9), tf.int64)

tf.compat.v1.setdiff1d:
  support: sorting.setdiff1d
  gradient: false
  samples:
    - tf.setdiff1d(whole(9), [0, 1, 2])

tf.math.is_non_decreasing:
  aliases: [tf.compat.v1.is_non_decreasing, tf.compat.v1.debugging.is_non_decreasing]
  returns: boolean
  support: sorting.is_non_decreasing
  gradient: false
  samples:
    - tf.math.is_non_decreasing([1, 2, 2]), tf.math.is_non_decreasing([[1, 2], [3, 4]]), tf.math.is_non_decreasing([2, 1])

tf.math.is_strictly_increasing:
  aliases: [tf.compat.v1.is_strictly_increasing, tf.compat.v1.debugging.is_strictly_increasing]
  returns: boolean
  support: sorting.is_strictly_increasing
  gradient: false
  samples:
    - tf.math.is_strictly_increasing([1, 2, 2]), tf.math.is_strictly_increasing([[1, 2], [3, 4]]), tf.math.is_strictly_increasing([2, 1])

tf.math.invert_permutation:
  aliases: [tf.compat.v1.invert_permutation]
  returns: like(x)
  support: segments.invert_permutation
  gradient: false
  samples:
    - tf.math.invert_permutation([2, 0, 1])

tf.math.bincount:
  aliases: [tf.compat.v1.bincount]
  signature: "arr: free, weights=None, minlength=None, maxlength=None, dtype=None, name=None, axis=None, binary_output=False"
  native:
    - when: is_tensor(arr) and (minlength is None or is_index(minlength))
      torch: torch.bincount(arr.flatten(), minlength=minlength).int()
      paddle: paddle.bincount(arr.flatten(), minlength=minlength).astype(paddle.int32)
  support: segments.bincount
  gradient: false
  samples:
    - tf.math.bincount(index(4, 9)), tf.math.bincount(index(6, 9), maxlength=3, dtype=tf.int64)
    - tf.math.bincount([1, 1, 3], [0.5, 1.0, 2.0], 6), tf.math.bincount(index(3, 2, 5), axis=-1, binary_output=True)
    - tf.math.bincount(index(3, 2, 4), minlength=5)

tf.math.confusion_matrix:
  returns: typed(dtype, int32)
  support: segments.confusion_matrix
  gradient: false
  samples:
    - tf.math.confusion_matrix(index(3, 8), index(3, 8)), tf.math.confusion_matrix([0, 1], [1, 1], 3, [0.5, 2.0], tf.float32)

tf.compat.v1.math.confusion_matrix:
  aliases: [tf.compat.v1.confusion_matrix]
  signature: "labels, predictions, num_classes=None, dtype=None, name=None, weights=None"
  returns: typed(dtype, int32)
  support: segments.confusion_matrix
  gradient: false
  samples:
    - tf.confusion_matrix(index(3, 8), index(3, 8), 4, tf.int64)

tf.histogram_fixed_width:
  returns: typed(dtype, int32)
  support: segments.histogram_fixed_width
  gradient: false
  samples:
    - tf.histogram_fixed_width(real(20), [-1.0, 1.0], 4)

tf.histogram_fixed_width_bins:
  returns: int32
  support: segments.histogram_fixed_width_bins
  gradient: false
  samples:
    - tf.histogram_fixed_width_bins(real(2, 5), [-1.0, 1.0], nbins=4)
