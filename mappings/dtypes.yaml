version: 1

tf.float16:
  aliases: [tf.dtypes.float16, tf.half, tf.dtypes.half]
  value: xp.float16
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.float16)"]

tf.bfloat16:
  aliases: [tf.dtypes.bfloat16]
  value: xp.bfloat16
  returns: DType
  samples:
    - code: tf.cast(tf.cast(positive(3), tf.bfloat16), tf.float32)
      gradient: it is rounded to eight bits

tf.float32:
  aliases: [tf.dtypes.float32]
  value: xp.float32
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.float32)"]

tf.float64:
  aliases: [tf.dtypes.float64, tf.double, tf.dtypes.double]
  value: xp.float64
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.float64)"]

tf.complex64:
  aliases: [tf.dtypes.complex64]
  value: xp.complex64
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.complex64)"]

tf.complex128:
  aliases: [tf.dtypes.complex128]
  value: xp.complex128
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.complex128)"]

tf.int8:
  aliases: [tf.dtypes.int8]
  value: xp.int8
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.int8)"]

tf.int16:
  aliases: [tf.dtypes.int16]
  value: xp.int16
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.int16)"]

tf.int32:
  aliases: [tf.dtypes.int32]
  value: xp.int32
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.int32)"]

tf.int64:
  aliases: [tf.dtypes.int64]
  value: xp.int64
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.int64)"]

tf.uint8:
  aliases: [tf.dtypes.uint8]
  value: xp.uint8
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.uint8)"]

tf.bool:
  aliases: [tf.dtypes.bool]
  value: xp.bool
  returns: DType
  samples: ["tf.cast(index(9, 3), tf.bool)"]

tf.uint16:
  aliases: [tf.uint32, tf.uint64, tf.dtypes.uint16, tf.dtypes.uint32, tf.dtypes.uint64]
  unsupported: the targets have next to no arithmetic on wide unsigned integers; use int32 or int64

tf.string:
  aliases: [tf.dtypes.string]
  value: ps.dtypes.string
  returns: DType
  samples: ['tf.constant(["a", "bc"], tf.string)']

tf.dtypes.DType:
  aliases: [tf.DType]
  value: xp.dtype
  samples: ["isinstance(tf.ones(1).dtype, tf.DType)"]

tf.dtypes.as_dtype:
  aliases: [tf.as_dtype]
  support: dtypes.as_dtype
  samples: ['tf.zeros([2], tf.as_dtype("int64")), tf.as_dtype(np.float64).name']
