version: 1

tf.print:
  support: debugging.print_values
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.Assert:
  aliases: [tf.Assert]
  signature: "condition, data, summarize: ignored = None, name=None"
  support: debugging.assert_that
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_equal:
  aliases: [tf.assert_equal]
  signature: "x, y, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_equal
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_equal:
  aliases: [tf.compat.v1.assert_equal]
  signature: "x, y, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_equal
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_none_equal:
  signature: "x, y, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_none_equal
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_none_equal:
  aliases: [tf.compat.v1.assert_none_equal]
  signature: "x, y, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_none_equal
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_less:
  aliases: [tf.assert_less]
  signature: "x, y, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_less
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_less:
  aliases: [tf.compat.v1.assert_less]
  signature: "x, y, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_less
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_less_equal:
  signature: "x, y, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_less_equal
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_less_equal:
  aliases: [tf.compat.v1.assert_less_equal]
  signature: "x, y, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_less_equal
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_greater:
  aliases: [tf.assert_greater]
  signature: "x, y, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_greater
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_greater:
  aliases: [tf.compat.v1.assert_greater]
  signature: "x, y, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_greater
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_greater_equal:
  signature: "x, y, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_greater_equal
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_greater_equal:
  aliases: [tf.compat.v1.assert_greater_equal]
  signature: "x, y, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_greater_equal
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_near:
  signature: "x, y, rtol=None, atol=None, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_near
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_near:
  aliases: [tf.compat.v1.assert_near]
  signature: "x, y, rtol=None, atol=None, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_near
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_positive:
  signature: "x, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_positive
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_positive:
  aliases: [tf.compat.v1.assert_positive]
  signature: "x, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_positive
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_negative:
  signature: "x, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_negative
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_negative:
  aliases: [tf.compat.v1.assert_negative]
  signature: "x, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_negative
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_non_negative:
  signature: "x, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_non_negative
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_non_negative:
  aliases: [tf.compat.v1.assert_non_negative]
  signature: "x, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_non_negative
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_non_positive:
  signature: "x, message=None, summarize: ignored = None, name=None"
  support: debugging.assert_non_positive
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_non_positive:
  aliases: [tf.compat.v1.assert_non_positive]
  signature: "x, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: debugging.assert_non_positive
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_rank:
  aliases: [tf.assert_rank]
  support: plain.assertions.assert_rank
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_rank:
  aliases: [tf.compat.v1.assert_rank]
  signature: "x, rank, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: plain.assertions.assert_rank
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_rank_at_least:
  support: plain.assertions.assert_rank_at_least
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_rank_at_least:
  aliases: [tf.compat.v1.assert_rank_at_least]
  signature: "x, rank, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: plain.assertions.assert_rank_at_least
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_rank_in:
  support: plain.assertions.assert_rank_in
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.compat.v1.debugging.assert_rank_in:
  aliases: [tf.compat.v1.assert_rank_in]
  signature: "x, ranks, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: plain.assertions.assert_rank_in
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_scalar:
  aliases: [tf.compat.v1.assert_scalar]
  by_position: 1
  support: plain.assertions.assert_scalar
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_shapes:
  signature: "shapes, data: ignored = None, summarize: ignored = None, message=None, name=None"
  support: plain.assertions.assert_shapes
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_type:
  aliases: [tf.compat.v1.assert_type]
  support: debugging.assert_type
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.assert_integer:
  aliases: [tf.compat.v1.assert_integer]
  support: debugging.assert_integer
  stateful: true
  tested_in: tests/ops/test_debugging.py

tf.debugging.check_numerics:
  aliases:
    [tf.compat.v1.check_numerics,
     tf.debugging.assert_all_finite,
     tf.compat.v1.verify_tensor_all_finite]
  renamed: {x: tensor, t: tensor, msg: message}
  returns: view(tensor)
  support: debugging.check_numerics
  stateful: true
  samples:
    - tf.debugging.check_numerics(real(2, 3), "x"), tf.debugging.assert_all_finite(x=real(2, 3), message="x")

tf.debugging.enable_check_numerics:
  aliases: [tf.debugging.disable_check_numerics, tf.compat.v1.add_check_numerics_ops]
  unsupported: The targets cannot check every op. Call tf.debugging.check_numerics on the values to watch.
