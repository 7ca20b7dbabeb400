version: 1

tf.math.add:
  aliases: [tf.add, tf.raw_ops.AddV2]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native: x + y
  support: binary_ops.add
  samples:
    - tf.add(real(2, 3), real(3))
    - tf.add(2, whole(2, 3)), tf.add(real(2, 3), [1, 2, 3]), tf.add(1, 2)

tf.math.subtract:
  aliases: [tf.subtract, tf.compat.v1.sub]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_narrow(x) or is_narrow(y)
      paddle: ps.binary_ops.subtract(x, y)
    - both: x - y
  support: binary_ops.subtract
  samples:
    - tf.subtract(real(2, 3), real(3))
    - tf.subtract(2, whole(2, 3)), tf.subtract(real(2, 3), [1, 2, 3]), tf.subtract(1, 2)
    - |
      x = tf.constant([1, 100], tf.int8)
      tf.math.subtract(x, [257, 130]), tf.math.subtract(3, x), x - x, x ** 2

tf.math.multiply:
  aliases: [tf.multiply, tf.compat.v1.mul]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_narrow(x) or is_narrow(y)
      paddle: ps.binary_ops.multiply(x, y)
    - both: x * y
  support: binary_ops.multiply
  samples:
    - tf.multiply(real(2, 3), real(3))
    - tf.multiply(2, whole(2, 3)), tf.multiply(real(2, 3), [1, 2, 3]), tf.multiply(1, 2)
    - |
      x = tf.constant([1, 100], tf.int8)
      tf.math.multiply(x, [257, 130]), tf.math.multiply(3, x), x * x, x ** 2

tf.math.divide:
  aliases: [tf.divide, tf.math.truediv, tf.truediv, tf.realdiv]
  signature: "x: operand, y: operand, name=None"
  returns: floating(x)
  native:
    - when: is_float(x) or is_float(y)
      both: x / y
  support: operators.divide
  samples:
    - tf.divide(real(2, 3), positive(3)), tf.divide(real(2, 3), 2)
    - tf.divide(whole(2, 3), given([2, 3, -4], "int32"))

tf.compat.v1.div:
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_float(x)
      both: x / y
    - when: is_int(x)
      torch: x // y
  support: elementwise.div
  samples:
    - tf.div(real(2, 3), positive(3))
    - tf.div(whole(2, 3), 2)

tf.math.floordiv:
  aliases: [tf.compat.v1.floordiv, tf.compat.v1.floor_div]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_int(x)
      torch: x // y
  support: elementwise.floordiv
  gradient: false
  samples:
    - tf.math.floordiv(whole(2, 3), -2)
    - tf.math.floordiv(real(2, 3), positive(3)), tf.math.floordiv(1.0, 0.1)

tf.math.floormod:
  aliases: [tf.math.mod, tf.compat.v1.floormod, tf.compat.v1.mod]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_narrow(x) or is_narrow(y)
      paddle: ps.binary_ops.floormod(x, y)
    - both: x % y
  support: binary_ops.floormod
  samples:
    - tf.math.mod(whole(2, 3), -3), tf.math.mod(real(2, 3), 0.7)
    - tf.math.mod(real(2, 3), positive(3))
    - |
      x = tf.constant([1, 100], tf.int8)
      tf.math.floormod(x, [257, 130]), tf.math.floormod(3, x), x % x, x ** 2

tf.truncatediv:
  signature: "x: tensor, y: tensor, name=None"
  returns: like(x)
  support: elementwise.truncatediv
  gradient: false
  samples:
    - tf.truncatediv(whole(2, 3), -2)

tf.truncatemod:
  signature: "x: tensor, y: tensor, name=None"
  returns: like(x)
  support: elementwise.truncatemod
  gradient: false
  samples:
    - tf.truncatemod(whole(2, 3), -3)

tf.math.pow:
  aliases: [tf.pow]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_index(y)
      both: x ** y
    - when: is_literal(y) and (y == 2 or y == 3 or y == 0.5)
      both: x ** y
    - when: is_number(y)
      torch: x ** y
    - when: is_number(x)
      torch: x ** y
    # Paddle rounds an exponent to float32.
    - when: is_number(y) and is_tensor(x) and is_float32(x)
      paddle: x ** y
    - when: x > 0 and is_tensor(y) and is_float(y)
      paddle: x ** y
    - when: is_tensor(x) and is_tensor(y) and is_float(x) and is_constant(y)
      torch: x ** y
    - when: is_tensor(x) and is_tensor(y) and is_float(x) and is_constant(x) and is_constant(y)
      paddle: x ** y
  support: elementwise.power
  samples:
    - tf.pow(real(2, 3), 2), tf.pow(positive(3), 0.5), tf.pow(whole(2, 3), 3)
    - tf.pow(positive(2, 3), real(3)), tf.pow(2.0, real(2, 3))
    - tf.pow(positive(3, dtype="float64"), 0.1)
    - tf.pow(given([-2, 0, 2], "float32"), given([2, 2, 3], "float32"))
    - tf.pow(positive(3), 0.75), tf.pow(0.1, real(3, dtype="float64")), tf.pow(positive(3), tf.constant([0.0, 1.5, -2.0])), tf.pow(tf.constant([[0.0], [-2.0]]), tf.constant([0.0, 3.0, -1.0]))

tf.math.square:
  aliases: [tf.square]
  signature: "x: tensor, name=None"
  returns: like(x)
  native:
    - torch: torch.square(x)
      paddle: x ** 2
  samples:
    - tf.square(real(2, 3)), tf.square(whole(2, 3)), tf.square(3.0)

tf.math.squared_difference:
  aliases: [tf.compat.v1.squared_difference]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_float(x) or is_float(y)
      both: (x - y) ** 2
  support: elementwise.squared_difference
  samples:
    - tf.math.squared_difference(real(2, 3), real(3))

tf.math.negative:
  aliases: [tf.negative, tf.compat.v1.neg]
  signature: "x: tensor, name=None"
  returns: like(x)
  native: -x
  samples:
    - tf.negative(real(2, 3))

tf.math.abs:
  aliases: [tf.abs]
  signature: "x: tensor, name=None"
  returns: real(x)
  native: xp.abs(x)
  samples:
    - tf.abs(real(2, 3)), tf.abs(whole(2, 3))
    - tf.abs(tf.complex(real(2, 4), real(2, 4)))

tf.math.sign:
  aliases: [tf.sign]
  signature: "x: tensor, name=None"
  returns: like(x)
  native:
    - when: not may_be_complex(x)
      both: xp.sign(x)
  support: elementwise.sign
  samples:
    - tf.sign(given([-2, 0, 3], "float32")), tf.sign(whole(2, 3))
    - tf.sign(tf.complex(real(3), real(3))), tf.sign([1 + 1j, 0j])

tf.math.floor:
  aliases: [tf.floor]
  signature: "x: tensor, name=None"
  returns: like(x)
  native: xp.floor(x)
  gradient: false
  samples:
    - tf.floor(given([-1.5, -0.5, 0.5, 1.2, 2.5], "float32"))

tf.math.ceil:
  aliases: [tf.compat.v1.ceil]
  signature: "x: tensor, name=None"
  returns: like(x)
  native: xp.ceil(x)
  gradient: false
  samples:
    - tf.math.ceil(given([-1.5, -0.5, 0.5, 1.2, 2.5], "float32"))

tf.math.round:
  aliases: [tf.round, tf.math.rint, tf.compat.v1.rint]
  signature: "x: tensor, name=None"
  returns: like(x)
  native: xp.round(x)
  gradient: false
  samples:
    - tf.round(given([-1.5, -0.5, 0.5, 1.2, 2.5], "float32"))

tf.math.maximum:
  aliases: [tf.maximum]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_number(y) and not is_number(x)
      torch: torch.clamp(x, min=y)
    - when: is_number(y) and is_float(x)
      paddle: paddle.clip(x, min=y, max=math.inf)
    - when: is_index(y) and is_tensor(x) and (is_int32(x) or is_int64(x))
      paddle: paddle.maximum(x, paddle.full_like(x, y))
    - when: is_tensor(x) and is_tensor(y) and is_constant(x) and is_constant(y)
      torch: torch.maximum(x, y)
    - when: is_tensor(x) and is_tensor(y) and is_constant(x) and is_constant(y) and (is_float(x) or is_int32(x) or is_int64(x))
      paddle: paddle.maximum(x, y)
    # At a tie the whole gradient goes to x. The targets' maximum gives half to each side.
    - when: is_tensor(x)
      torch: torch.clamp(x, min=y)
    - when: x == 0 and is_tensor(y)
      torch: torch.relu(y)
    - when: is_number(x) and is_tensor(y) and is_float(y) and is_constant(y)
      torch: torch.clamp(y, min=x)
      paddle: paddle.clip(y, min=x, max=math.inf)
    - when: is_number(x) and is_tensor(y) and is_float(y)
      torch: torch.where(y <= x, x, y)
      paddle: paddle.where(y <= x, paddle.full_like(y, x), y)
  support: elementwise.maximum
  samples:
    - tf.maximum(tf.range(4), tf.constant([3, 0, 2, 5]))
    - tf.maximum(given([1, 2, 3], "float32"), given([3, 2, 1], "float32")), tf.maximum(2, given([1, 2, 3], "float32"))
    - tf.maximum(given([1, 2, 3], "float32"), 2.0), tf.maximum(whole(2, 3), 0)
    - tf.maximum(real(dtype="float64"), 0.1), tf.maximum(real(3, dtype="float64"), 1e-300), tf.maximum(3, 4), tf.maximum(tf.cast(index(9, 3), tf.uint8), 4)
    - tf.maximum(given([np.nan, 1, np.inf], "float32"), tf.zeros(3)) > 0
    - tf.maximum(0, given([-1, 0, 3], "float32")), tf.maximum(0.5, tf.linspace(0.0, 1.0, 3)), tf.maximum(real(), real(2, 3)), tf.maximum(real(3), np.float32(0.5))
    - tf.maximum(tf.constant([[np.nan], [1.0]]), tf.constant([0.0, np.nan])), tf.maximum(0.1, real(4, dtype="float64"))

tf.math.minimum:
  aliases: [tf.minimum]
  signature: "x: operand, y: operand, name=None"
  returns: like(x)
  native:
    - when: is_number(y) and not is_number(x)
      torch: torch.clamp(x, max=y)
    - when: is_number(y) and is_float(x)
      paddle: paddle.clip(x, min=-math.inf, max=y)
    - when: is_index(y) and is_tensor(x) and (is_int32(x) or is_int64(x))
      paddle: paddle.minimum(x, paddle.full_like(x, y))
    - when: is_tensor(x) and is_tensor(y) and is_constant(x) and is_constant(y)
      torch: torch.minimum(x, y)
    - when: is_tensor(x) and is_tensor(y) and is_constant(x) and is_constant(y) and (is_float(x) or is_int32(x) or is_int64(x))
      paddle: paddle.minimum(x, y)
    - when: is_tensor(x)
      torch: torch.clamp(x, max=y)
    - when: is_number(x) and is_tensor(y) and is_float(y) and is_constant(y)
      torch: torch.clamp(y, max=x)
      paddle: paddle.clip(y, min=-math.inf, max=x)
    - when: is_number(x) and is_tensor(y) and is_float(y)
      torch: torch.where(y >= x, x, y)
      paddle: paddle.where(y >= x, paddle.full_like(y, x), y)
  support: elementwise.minimum
  samples:
    - tf.minimum(tf.range(4), tf.constant([3, 0, 2, 5]))
    - tf.minimum(given([1, 2, 3], "float32"), given([3, 2, 1], "float32")), tf.minimum(2, given([1, 2, 3], "float32"))
    - tf.minimum(given([1, 2, 3], "float32"), 2.0), tf.minimum(whole(2, 3), 0)
    - tf.minimum(0.5, tf.linspace(0.0, 1.0, 3)), tf.minimum(real(2, 1), real(3)), tf.minimum(tf.constant([[np.nan], [1.0]]), tf.constant([0.0, np.nan]))

tf.clip_by_value:
  signature: "t: tensor, clip_value_min, clip_value_max, name=None"
  returns: like(t)
  native:
    - when: is_float(t) and is_dense(t) and is_number(clip_value_min) and is_number(clip_value_max)
      torch: torch.clamp(t, clip_value_min, clip_value_max)
      paddle: paddle.clip(t, clip_value_min, clip_value_max)
    - when: is_tensor(t) and is_int(t) and is_index(clip_value_min) and is_index(clip_value_max)
      torch: torch.clamp(t, clip_value_min, clip_value_max)
    - when: is_tensor(t) and (is_int32(t) or is_int64(t)) and is_index(clip_value_min) and is_index(clip_value_max)
      paddle: paddle.clip(t, clip_value_min, clip_value_max)
  support: elementwise.clip_by_value
  samples:
    - tf.clip_by_value(given([1, 2, 3], "float32"), 1.0, 2.5)
    - tf.clip_by_value(real(2, 3), -positive(3), positive(3)), tf.clip_by_value(whole(2, 3), -1, 2)

tf.math.scalar_mul:
  aliases: [tf.scalar_mul]
  returns: like(x)
  support: elementwise.scalar_mul
  samples:
    - tf.scalar_mul(2, real(2, 3))

tf.math.divide_no_nan:
  aliases: [tf.compat.v1.div_no_nan]
  signature: "x: tensor, y: tensor, name=None"
  returns: floating(x)
  support: elementwise.divide_no_nan
  samples:
    - tf.math.divide_no_nan(real(2, 3), given([0, 2, -1], "float32"))

tf.math.multiply_no_nan:
  signature: "x: tensor, y: tensor, name=None"
  returns: floating(x)
  support: elementwise.multiply_no_nan
  samples:
    - tf.math.multiply_no_nan(real(2, 3), given([0, 2, -1], "float32"))

tf.math.reciprocal_no_nan:
  returns: floating(x)
  support: elementwise.reciprocal_no_nan
  samples:
    - tf.math.reciprocal_no_nan(given([0, 2, -1], "float32"))

tf.math.xdivy:
  signature: "x: tensor, y: tensor, name=None"
  returns: floating(x)
  support: elementwise.xdivy
  samples:
    - tf.math.xdivy(real(2, 3), positive(3))
    - tf.math.xdivy([0.0, 2.0], [0.0, 3.0])

tf.math.xlogy:
  signature: "x: tensor, y: tensor, name=None"
  returns: floating(x)
  support: elementwise.xlogy
  samples:
    - tf.math.xlogy(real(2, 3), positive(3))
    - tf.math.xlogy([0.0, 2.0], [0.0, 3.0])

tf.math.xlog1py:
  signature: "x: tensor, y: tensor, name=None"
  returns: floating(x)
  support: elementwise.xlog1py
  samples:
    - tf.math.xlog1py(real(2, 3), positive(3))
    - tf.math.xlog1py([0.0, 2.0], [0.0, 3.0])

tf.math.nextafter:
  signature: "x1: tensor, x2: tensor, name=None"
  returns: floating(x1)
  support: elementwise.nextafter
  samples:
    - tf.math.nextafter(real(2, 3), 9.0)

tf.math.add_n:
  aliases: [tf.add_n]
  signature: "inputs: tensors, name=None"
  returns: like(inputs)
  native:
    - when: is_float(inputs) and is_dense(inputs) and not is_tensor(inputs) and is_first_order(inputs)
      paddle: paddle.add_n(inputs)
    - when: is_dense(inputs) and not is_tensor(inputs)
      both: sum(inputs)
    - when: is_float(inputs) and is_dense(inputs) and not is_tensor(inputs)
      torch: torch.stack(inputs).sum(0)
  support: elementwise.add_n
  samples:
    - tf.add_n([real(2, 3), real(2, 3), real(2, 3)]), tf.add_n([real(2, 3)])
    - tf.add_n([whole(2), whole(2)])
    - |
      sum = tf.add_n([real(2), real(2)])
      sum

tf.math.accumulate_n:
  aliases: [tf.compat.v1.accumulate_n]
  signature: "inputs, shape: ignored = None, tensor_dtype: ignored = None, name=None"
  returns: Tensor
  support: elementwise.add_n
  samples:
    - tf.math.accumulate_n([real(2, 3), real(2, 3)], shape=[2, 3])

tf.math.polyval:
  returns: like(x)
  support: elementwise.polyval
  samples:
    - tf.math.polyval([2.0, real(3), 1.0], real(2, 3))
