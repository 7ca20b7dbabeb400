version: 1

tf.constant:
  signature: "value, dtype: dtype = None, shape: shape = None, name=None"
  returns: typed(dtype, view(value))
  native:
    - when: is_number(value) and is_float(value) and dtype is None and is_sequence(shape)
      both: xp.full(shape, value)
  support: creation.constant
  gradient: false
  samples:
    - tf.constant(0.1, shape=[3])
    - tf.constant([[1.5, 2], [3, 4]])
    - tf.constant([1, 2, 3])
    - tf.constant(0.1, tf.float64, [2, 2])
    - tf.constant([1, 2, 3, 4], shape=(2, 2), dtype=tf.float32)
    - tf.constant(np.arange(3.0))
    - tf.constant([True, False])

tf.compat.v1.constant:
  signature: "value, dtype=None, shape=None, name=None, verify_shape: ignored = False"
  returns: typed(dtype, view(value))
  support: creation.constant_v1
  gradient: false
  samples:
    - tf.constant(0.1, shape=[3])
    - tf.constant([1, 2], tf.int64, [2, 1], "c")

tf.convert_to_tensor:
  returns: typed(dtype, view(value))
  support: creation.convert_to_tensor
  samples:
    - tf.convert_to_tensor([real(2, 3), real(2, 3)])
    - tf.convert_to_tensor([1, 2], dtype=tf.float32)
    - tf.convert_to_tensor([1, 2], dtype_hint=tf.float64), tf.convert_to_tensor([1.5], dtype_hint=tf.int32)

tf.compat.v1.convert_to_tensor:
  signature: "value, dtype=None, name=None, dtype_hint=None"
  renamed: {preferred_dtype: dtype_hint}
  returns: typed(dtype, view(value))
  support: creation.convert_to_tensor
  samples:
    - tf.convert_to_tensor([1, 2], None, "x", preferred_dtype=tf.int64)

tf.identity:
  aliases: [tf.guarantee_const]
  signature: "input, name=None"
  returns: like(input)
  native:
    - when: is_tensor(input)
      both: xp.clone(input)
  support: creation.identity
  samples:
    - tf.identity(real(2, 3), name="x")
    - tf.identity([1, 2])

tf.identity_n:
  support: creation.identity_n
  samples:
    - tf.identity_n([real(2, 3), whole(2, 3)])

tf.is_tensor:
  support: creation.is_tensor
  gradient: false
  samples:
    - tf.is_tensor(tf.ones(2)), tf.is_tensor(np.ones(2)), tf.is_tensor(tf.Variable(1.0)), tf.is_tensor(1)

tf.cast:
  aliases: [tf.dtypes.cast]
  signature: "x, dtype: dtype, name=None"
  returns: typed(dtype)
  native:
    - when: is_tensor(x)
      torch: x.to(dtype)
      paddle: x.astype(dtype)
    - when: is_index(x)
      torch: torch.tensor(x, dtype=dtype)
      paddle: paddle.to_tensor(x, dtype=dtype)
  support: creation.cast
  samples:
    - tf.cast(real(2, 3), tf.int32)
    - tf.cast(real(2, 3), dtype="float64")
    - tf.cast(mask(2, 3), tf.float32)
    - tf.cast(whole(2, 3), tf.bool)
    - tf.cast(3, tf.float32), tf.cast(0.1, tf.float64), tf.cast([1.7, -1.7], tf.int64)
    - tf.cast(tf.complex(real(2, 4), real(2, 4)), tf.float32)

tf.compat.v1.to_float:
  signature: "x: free, name=None"
  returns: float32
  native:
    - torch: x.to(torch.float32)
      paddle: x.astype(paddle.float32)
  samples:
    - tf.to_float(whole(2, 3))

tf.compat.v1.to_double:
  signature: "x: free, name=None"
  returns: float64
  native:
    - torch: x.to(torch.float64)
      paddle: x.astype(paddle.float64)
  samples:
    - tf.to_double(whole(2, 3))

tf.compat.v1.to_int32:
  signature: "x: free, name=None"
  returns: int32
  native:
    - torch: x.to(torch.int32)
      paddle: x.astype(paddle.int32)
  samples:
    - tf.to_int32(real(2, 3))

tf.compat.v1.to_int64:
  signature: "x: free, name=None"
  returns: int64
  native:
    - torch: x.to(torch.int64)
      paddle: x.astype(paddle.int64)
  samples:
    - tf.to_int64(real(2, 3))

tf.compat.v1.to_complex64:
  signature: "x: free, name=None"
  returns: complex64
  native:
    - torch: x.to(torch.complex64)
      paddle: x.astype(paddle.complex64)
  samples:
    - tf.to_complex64(real(2, 3))

tf.compat.v1.to_complex128:
  signature: "x: free, name=None"
  returns: complex128
  native:
    - torch: x.to(torch.complex128)
      paddle: x.astype(paddle.complex128)
  samples:
    - tf.to_complex128(real(2, 3))

tf.dtypes.saturate_cast:
  aliases: [tf.saturate_cast]
  returns: typed(dtype)
  support: creation.saturate_cast
  samples:
    - tf.saturate_cast(given([-9.0, 3.7, 300.0], "float32"), tf.uint8), tf.saturate_cast(given([-300, 5, 300], "int32"), tf.int8)

tf.bitcast:
  returns: typed(type)
  support: creation.bitcast
  gradient: false
  samples:
    - tf.bitcast(given([1.5, 2], "float32"), tf.int32), tf.bitcast(whole(2), tf.uint8), tf.bitcast(whole(3, 2), tf.int64)

tf.zeros:
  signature: "shape: shape, dtype: dtype = None, name=None, layout: ignored = None"
  returns: typed(dtype, float32)
  native:
    - both: xp.zeros(shape, dtype=dtype)
  support: creation.zeros
  gradient: false
  samples:
    - tf.zeros([2, 3]), tf.zeros(3), tf.zeros(())
    - tf.zeros(shape=(2, 1), dtype=tf.int32)
    - tf.zeros(tf.shape(real(2, 3)), tf.bool)

tf.zeros_like:
  signature: "input: free, dtype: dtype = None, name=None, layout: ignored = None, optimize: ignored = True"
  renamed: {tensor: input}
  by_position: 3
  returns: typed(dtype, like(input))
  native: xp.zeros_like(input, dtype=dtype)
  support: creation.zeros_like
  gradient: false
  samples:
    - tf.zeros_like(real(2, 3))
    - tf.zeros_like(whole(2, 3), dtype=tf.float32), tf.zeros_like([1, 2])

tf.ones:
  signature: "shape: shape, dtype: dtype = None, name=None, layout: ignored = None"
  returns: typed(dtype, float32)
  native:
    - both: xp.ones(shape, dtype=dtype)
  support: creation.ones
  gradient: false
  samples:
    - tf.ones([2, 3]), tf.ones(3), tf.ones(())
    - tf.ones(shape=(2, 1), dtype=tf.int32)
    - tf.ones(tf.shape(real(2, 3)), tf.bool)

tf.ones_like:
  signature: "input: free, dtype: dtype = None, name=None, layout: ignored = None, optimize: ignored = True"
  renamed: {tensor: input}
  by_position: 3
  returns: typed(dtype, like(input))
  native: xp.ones_like(input, dtype=dtype)
  support: creation.ones_like
  gradient: false
  samples:
    - tf.ones_like(real(2, 3))
    - tf.ones_like(whole(2, 3), dtype=tf.float32), tf.ones_like([1, 2])

tf.fill:
  signature: "dims: shape, value, name=None, layout: ignored = None"
  returns: like(value)
  native:
    - when: is_index(value)
      both: xp.full(dims, value, dtype=xp.int32)
    - when: is_number(value) and is_float(value)
      both: xp.full(dims, value)
    - when: is_tensor(value) and (is_float(value) or is_int(value))
      both: xp.broadcast_to(value, dims).clone()
  support: creation.fill
  samples:
    - tf.fill([2, 3], 7), tf.fill((2,), 0.5), tf.fill([1], True)
    - tf.fill([2, 2], real())
    - |
      count, rate, flag = 2 + 1, 1 / 4, 2 > 1
      tf.fill([2], count), tf.fill([2], rate), tf.fill([2], flag)

tf.eye:
  aliases: [tf.linalg.eye]
  signature: "num_rows: number, num_columns=None, batch_shape=None, dtype: dtype = None, name=None"
  returns: typed(dtype, float32)
  native:
    - when: dtype is None or is_float(dtype)
      both: xp.eye(num_rows, dtype=dtype)
  support: creation.eye
  gradient: false
  samples:
    - tf.eye(3), tf.eye(2, dtype=tf.float64)
    - tf.eye(2, 3, [2], tf.bool)

tf.range:
  signature: "start, limit=None, delta=1, dtype: dtype = None, name=None"
  returns: typed(dtype, Tensor)
  native:
    - when: is_index(start) and dtype is None
      both: xp.arange(start, dtype=xp.int32)
    - when: is_index(start) and (is_float(dtype) or is_int(dtype))
      both: xp.arange(start, dtype=dtype)
    - when: is_index(start) and is_index(limit) and dtype is None
      both: xp.arange(start, limit, dtype=xp.int32)
    - when: is_index(start) and is_index(limit) and (is_float(dtype) or is_int(dtype))
      both: xp.arange(start, limit, dtype=dtype)
    - when: is_index(start) and is_index(limit) and is_index(delta) and dtype is None
      both: xp.arange(start, limit, delta, dtype=xp.int32)
    - when: is_index(start) and is_index(limit) and is_index(delta) and (is_float(dtype) or is_int(dtype))
      both: xp.arange(start, limit, delta, dtype=dtype)
  support: creation.arange
  gradient: false
  samples:
    - tf.range(4), tf.range(1, 4), tf.range(7, 1, -2)
    - tf.range(4, dtype=tf.float32), tf.range(1, 4, dtype=tf.int64), tf.range(0, 7, 2, tf.float64)
    - tf.range(0, 1, 0.1), tf.range(0.0, 0.3, 0.1), tf.range(3.0)
    - tf.range(tf.constant(3, tf.int64)), tf.range(tf.shape(real(3))[0])

tf.linspace:
  aliases: [tf.compat.v1.lin_space]
  signature: "start, stop, num, name=None, axis=0"
  returns: floating(start)
  native:
    - when: is_number(start) and is_float(start) and is_number(stop) and is_index(num) and axis == 0
      both: xp.linspace(start, stop, num)
  support: creation.linspace
  samples:
    - tf.linspace(-1.0, 2.0, 5), tf.linspace(0, 1, 3), tf.linspace(1.0, 2.0, 1)
    - tf.linspace(real(2), real(3, 1), 4, axis=-1)

tf.meshgrid:
  signature: "*args: tensors, indexing='xy', name=None"
  returns: list[like(args)]
  native:
    - torch: list(torch.meshgrid(*args, indexing=indexing))
    # Paddle crashes in the gradient if a grid is unused.
    - when: is_constant(args) and (is_float(args) or is_int32(args))
      paddle: paddle.meshgrid(*args, indexing=indexing)
  support: creation.meshgrid
  samples:
    - tf.meshgrid(real(2), real(3), real(4))
    - tf.meshgrid([1, 2], [3, 4, 5], indexing="ij")
    - tf.meshgrid(tf.range(2), tf.range(3), tf.range(4)), tf.meshgrid(tf.ones(2), tf.linspace(0.0, 1.0, 3), indexing="ij")

tf.one_hot:
  signature: "indices: free, depth: ints, on_value=None, off_value=None, axis=None, dtype: dtype = None, name=None"
  returns: typed(dtype, Tensor)
  native:
    # The targets' one_hot refuses an index that is out of range.
    - when: on_value is None and off_value is None and axis is None and dtype is None and is_index(depth)
      torch: (indices[..., None] == torch.arange(depth)).float()
    - when: on_value is None and off_value is None and axis is None and dtype is not None and is_index(depth)
      torch: (indices[..., None] == torch.arange(depth)).to(dtype)
    - when: is_number(on_value) and is_float(on_value) and is_number(off_value) and is_float(off_value) and axis is None and dtype is None and is_index(depth)
      torch: torch.where(indices[..., None] == torch.arange(depth), on_value, off_value)
      paddle: paddle.where(indices.astype(paddle.int64)[..., None] == paddle.arange(depth), on_value, off_value)
    - when: is_int64(indices) and on_value is None and off_value is None and axis is None and dtype is None and is_index(depth)
      paddle: (indices[..., None] == paddle.arange(depth)).astype(paddle.float32)
    - when: on_value is None and off_value is None and axis is None and dtype is None and is_index(depth)
      paddle: (indices.astype(paddle.int64)[..., None] == paddle.arange(depth)).astype(paddle.float32)
    - when: on_value is None and off_value is None and axis is None and dtype is not None and is_index(depth)
      paddle: (indices.astype(paddle.int64)[..., None] == paddle.arange(depth)).astype(dtype)
  support: creation.one_hot
  gradient: false
  samples:
    - tf.one_hot(given([0, 2, -1, 3], "int32"), 3)
    - tf.one_hot(index(3, 2, 2), 3, 5, -1, axis=0)
    - tf.one_hot(index(3, 2), depth=3, on_value=0.9, dtype=tf.float64)
    - tf.one_hot(index(4, 2, 2, dtype="int64"), 3), tf.one_hot(index(3, 2), 3, dtype=tf.int32), tf.one_hot(index(3, 2), 3, 0.9, 0.05), tf.one_hot(1, 3)

tf.sequence_mask:
  signature: "lengths: free, maxlen: ints = None, dtype: dtype = None, name=None"
  returns: typed(dtype, boolean)
  native:
    # TensorFlow truncates lengths that are floats.
    - when: is_int(lengths) and is_index(maxlen) and dtype is None
      torch: torch.arange(maxlen) < lengths[..., None]
      paddle: F.sequence_mask(lengths, maxlen, paddle.bool)
    - when: is_int(lengths) and is_index(maxlen) and dtype is not None
      torch: (torch.arange(maxlen) < lengths[..., None]).to(dtype)
    - when: is_int(lengths) and is_index(maxlen) and (is_float(dtype) or is_int32(dtype) or is_int64(dtype))
      paddle: F.sequence_mask(lengths, maxlen, dtype)
    - when: is_index(maxlen) and dtype is None
      torch: torch.arange(maxlen) < lengths.long()[..., None]
      paddle: F.sequence_mask(lengths.astype(paddle.int64), maxlen, paddle.bool)
    - when: is_index(maxlen) and (is_float(dtype) or is_int32(dtype) or is_int64(dtype))
      torch: (torch.arange(maxlen) < lengths.long()[..., None]).to(dtype)
      paddle: F.sequence_mask(lengths.astype(paddle.int64), maxlen, dtype)
    - when: is_tensor(lengths) and is_int(lengths) and not may_be_empty(lengths) and maxlen is None and dtype is None
      torch: torch.arange(lengths.max()) < lengths[..., None]
      paddle: F.sequence_mask(lengths, dtype=paddle.bool)
    - when: is_tensor(lengths) and is_int(lengths) and not may_be_empty(lengths) and maxlen is None and dtype is not None
      torch: (torch.arange(lengths.max()) < lengths[..., None]).to(dtype)
      paddle: F.sequence_mask(lengths).astype(dtype)
  support: creation.sequence_mask
  gradient: false
  samples:
    - tf.sequence_mask(index(4, 2, 3))
    - tf.sequence_mask([1, 3], 4, dtype=tf.float32)
    - tf.sequence_mask(whole(2, 3), 3), tf.sequence_mask(index(4), 3, tf.int32)
    - tf.sequence_mask(positive(4), 3), tf.sequence_mask(positive(4), 3, tf.float32)
    - tf.sequence_mask(index(4, 3), dtype=tf.float64)
