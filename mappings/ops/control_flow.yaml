version: 1

tf.cond:
  signature: "pred, true_fn, false_fn, name=None"
  support: plain.branches.cond
  samples:
    - |
      x = real(3)
      tf.cond(x[0] > 0, lambda: x * 2, lambda: -x), tf.cond(x[0] <= 0, lambda: [x * 2], lambda: [-x])

tf.compat.v1.cond:
  renamed: {fn1: true_fn, fn2: false_fn}
  support: plain.branches.cond_v1
  samples:
    - |
      x = real(3)
      tf.cond(x[0] > 0, fn1=lambda: [x * 2], fn2=lambda: [-x])

tf.case:
  support: plain.branches.case
  samples:
    - |
      x = real(3)
      tf.case([(x[0] > 9, lambda: x), (x[0] < 9, lambda: x * 2)], lambda: -x), tf.case([(x[0] > 9, lambda: x)], lambda: -x, True)

tf.switch_case:
  support: plain.branches.switch_case
  samples:
    - |
      x = real(3)
      tf.switch_case(tf.constant(1), [lambda: x, lambda: -x]), tf.switch_case(tf.constant(5), {0: lambda: x}, lambda: x * 3)

tf.while_loop:
  signature: "cond, body, loop_vars, shape_invariants=None, parallel_iterations: ignored = 10, back_prop=True, swap_memory: ignored = False, maximum_iterations=None, name=None"
  support: control_flow.while_loop
  samples:
    - "tf.while_loop(lambda i, x: i < 3, lambda i, x: (i + 1, x * x), (0, unit(2)))"
    - "tf.while_loop(lambda i: i < 9, lambda i: [i + 1], [0], parallel_iterations=1, maximum_iterations=2)"

tf.compat.v1.while_loop:
  signature: "cond, body, loop_vars, shape_invariants=None, parallel_iterations: ignored = 10, back_prop=True, swap_memory: ignored = False, name=None, maximum_iterations=None, return_same_structure=False"
  support: control_flow.while_loop_v1
  samples:
    - "tf.while_loop(lambda x: x < 9, lambda x: x * 2, [positive()], [tf.TensorShape([])])"

tf.map_fn:
  signature: "fn, elems, dtype=None, parallel_iterations: ignored = None, back_prop=True, swap_memory: ignored = False, infer_shape: ignored = True, name=None, fn_output_signature=None"
  returns: Tensors
  support: control_flow.map_fn
  samples:
    - "tf.map_fn(lambda row: row * row[0], real(2, 3))"
    - "tf.map_fn(lambda pair: tf.reduce_sum(pair[0] * pair[1]), (real(2, 3), real(2, 3)), fn_output_signature=tf.float32)"
    - "tf.map_fn(lambda row: (row, row > 0), real(2, 3), (tf.float32, tf.bool))"

tf.vectorized_map:
  signature: "fn, elems, fallback_to_while_loop: ignored = True, warn: ignored = True"
  returns: Tensors
  support: control_flow.vectorized_map
  samples:
    - "tf.vectorized_map(lambda pair: pair[0] * pair[1], (real(2, 3), real(1, 3)))"

tf.scan:
  signature: "fn, elems, initializer=None, parallel_iterations: ignored = 10, back_prop=True, swap_memory: ignored = False, infer_shape: ignored = True, reverse=False, name=None"
  returns: Tensors
  support: control_flow.scan
  samples:
    - "tf.scan(lambda total, x: total * x, real(4))"
    - "tf.scan(lambda state, x: (state[1], state[0] + x), real(4), (0.0, real()), reverse=True)"

tf.foldl:
  signature: "fn, elems, initializer=None, parallel_iterations: ignored = 10, back_prop=True, swap_memory: ignored = False, name=None"
  returns: Tensors
  support: control_flow.foldl
  samples:
    - "tf.foldl(lambda total, x: 2 * total + x, real(4)), tf.foldl(lambda total, x: total * x, real(3, 2), real(2))"

tf.foldr:
  signature: "fn, elems, initializer=None, parallel_iterations: ignored = 10, back_prop=True, swap_memory: ignored = False, name=None"
  returns: Tensors
  support: control_flow.foldr
  samples:
    - "tf.foldr(lambda total, x: 2 * total + x, real(4)), tf.foldr(lambda total, x: total * x, real(3, 2), real(2))"

tf.TensorArray:
  support: tensor_array.TensorArray
  samples:
    - |
      steps = tf.TensorArray(tf.float32, size=0, dynamic_size=True, clear_after_read=False)
      steps = steps.write(0, real(2)).write(2, real(2))
      steps.stack(), steps.size(), steps.read(2), steps.concat(), steps.gather([2, 0])
    - |
      rows = tf.TensorArray(tf.float32, 2).unstack(real(2, 3))
      parts = tf.TensorArray(tf.float32, 2, infer_shape=False).split(real(3), [1, 2])
      rows.read(1), parts.read(1), tf.TensorArray(tf.int32, 2).scatter([1, 0], whole(2, 3)).stack()

tf.py_function:
  returns: Tensors
  support: control_flow.py_function
  stateful: true
  samples:
    - "tf.py_function(lambda x, y: x * y, [real(2, 3), 2.0], tf.float32), tf.py_function(lambda x: x + 1, [whole(2, 3)], [tf.int32])"

tf.numpy_function:
  aliases: [tf.compat.v1.py_func]
  signature: "func=None, inp=None, Tout=None, stateful: ignored = True, name=None"
  returns: Tensors
  support: control_flow.numpy_function
  stateful: true
  gradient: false
  samples:
    - "tf.numpy_function(np.sinh, [real(2, 3)], tf.float32), tf.numpy_function(lambda x: (x, x.sum() > 0), [whole(2, 3)], [tf.int32, tf.bool])"
