version: 1

tf.math.equal:
  aliases: [tf.equal]
  signature: "x: operand, y: operand, name=None"
  returns: boolean
  native: x == y
  gradient: false
  support: binary_ops.equal
  samples:
    - tf.equal(whole(2, 3), whole(3)), tf.equal(given([1, 2, 3], "float32"), 2)

tf.math.not_equal:
  aliases: [tf.not_equal]
  signature: "x: operand, y: operand, name=None"
  returns: boolean
  native: x != y
  gradient: false
  support: binary_ops.not_equal
  samples:
    - tf.not_equal(whole(2, 3), whole(3)), tf.not_equal(given([1, 2, 3], "float32"), 2)

tf.math.less:
  aliases: [tf.less]
  signature: "x: operand, y: operand, name=None"
  returns: boolean
  native: x < y
  gradient: false
  support: binary_ops.less
  samples:
    - tf.less(whole(2, 3), whole(3)), tf.less(given([1, 2, 3], "float32"), 2)

tf.math.less_equal:
  aliases: [tf.less_equal]
  signature: "x: operand, y: operand, name=None"
  returns: boolean
  native: x <= y
  gradient: false
  support: binary_ops.less_equal
  samples:
    - tf.less_equal(whole(2, 3), whole(3)), tf.less_equal(given([1, 2, 3], "float32"), 2)

tf.math.greater:
  aliases: [tf.greater]
  signature: "x: operand, y: operand, name=None"
  returns: boolean
  native: x > y
  gradient: false
  support: binary_ops.greater
  samples:
    - tf.greater(whole(2, 3), whole(3)), tf.greater(given([1, 2, 3], "float32"), 2)

tf.math.greater_equal:
  aliases: [tf.greater_equal]
  signature: "x: operand, y: operand, name=None"
  returns: boolean
  native: x >= y
  gradient: false
  support: binary_ops.greater_equal
  samples:
    - tf.greater_equal(whole(2, 3), whole(3)), tf.greater_equal(given([1, 2, 3], "float32"), 2)

tf.math.logical_and:
  aliases: [tf.logical_and]
  signature: "x: tensor, y: tensor, name=None"
  returns: boolean
  native: x & y
  gradient: false
  support: binary_ops.logical_and
  samples:
    - tf.logical_and(mask(2, 3), mask(3)), tf.logical_and(True, mask(3))

tf.bitwise.bitwise_and:
  signature: "x: tensor, y: tensor, name=None"
  returns: like(x)
  native: x & y
  gradient: false
  support: binary_ops.logical_and as bitwise_and
  samples:
    - tf.bitwise.bitwise_and(whole(2, 3), 6)

tf.math.logical_or:
  aliases: [tf.logical_or]
  signature: "x: tensor, y: tensor, name=None"
  returns: boolean
  native: x | y
  gradient: false
  support: binary_ops.logical_or
  samples:
    - tf.logical_or(mask(2, 3), mask(3)), tf.logical_or(True, mask(3))

tf.bitwise.bitwise_or:
  signature: "x: tensor, y: tensor, name=None"
  returns: like(x)
  native: x | y
  gradient: false
  support: binary_ops.logical_or as bitwise_or
  samples:
    - tf.bitwise.bitwise_or(whole(2, 3), 6)

tf.math.logical_xor:
  aliases: [tf.compat.v1.logical_xor]
  signature: "x: tensor, y: tensor, name=None"
  returns: boolean
  native: x ^ y
  gradient: false
  support: binary_ops.logical_xor
  samples:
    - tf.math.logical_xor(mask(2, 3), mask(3)), tf.math.logical_xor(True, mask(3))

tf.bitwise.bitwise_xor:
  signature: "x: tensor, y: tensor, name=None"
  returns: like(x)
  native: x ^ y
  gradient: false
  support: binary_ops.logical_xor as bitwise_xor
  samples:
    - tf.bitwise.bitwise_xor(whole(2, 3), 6)

tf.math.logical_not:
  aliases: [tf.logical_not]
  signature: "x: tensor, name=None"
  returns: boolean
  native: ~x
  gradient: false
  samples:
    - tf.logical_not(mask(2, 3))

tf.bitwise.invert:
  signature: "x: tensor, name=None"
  returns: like(x)
  native: ~x
  gradient: false
  samples:
    - tf.bitwise.invert(whole(2, 3))

tf.bitwise.left_shift:
  signature: "x: tensor, y: tensor, name=None"
  returns: like(x)
  support: elementwise.left_shift
  gradient: false
  samples:
    - tf.bitwise.left_shift(whole(2, 3), [1, 2, 40])

tf.bitwise.right_shift:
  signature: "x: tensor, y: tensor, name=None"
  returns: like(x)
  support: elementwise.right_shift
  gradient: false
  samples:
    - tf.bitwise.right_shift(whole(2, 3), [1, 2, 40])

tf.math.is_nan:
  aliases: [tf.compat.v1.is_nan, tf.compat.v1.debugging.is_nan]
  signature: "x: tensor, name=None"
  returns: boolean
  native: xp.isnan(x)
  gradient: false
  samples:
    - tf.math.is_nan(given([np.nan, 1, -np.inf], "float32"))

tf.math.is_inf:
  aliases: [tf.compat.v1.is_inf, tf.compat.v1.debugging.is_inf]
  signature: "x: tensor, name=None"
  returns: boolean
  native: xp.isinf(x)
  gradient: false
  samples:
    - tf.math.is_inf(given([np.nan, 1, -np.inf], "float32"))

tf.math.is_finite:
  aliases: [tf.compat.v1.is_finite, tf.compat.v1.debugging.is_finite]
  signature: "x: tensor, name=None"
  returns: boolean
  native: xp.isfinite(x)
  gradient: false
  samples:
    - tf.math.is_finite(given([np.nan, 1, -np.inf], "float32"))
