# TensorFlow's internal modules, whose ops have the signatures of TensorFlow 1.
version: 1

prefixes:
  tf.python.ops.array_ops: tf.compat.v1
  tf.python.ops.check_ops: tf.compat.v1
  tf.python.ops.clip_ops: tf.compat.v1
  tf.python.ops.control_flow_ops: tf.compat.v1
  tf.python.ops.functional_ops: tf.compat.v1
  tf.python.ops.linalg_ops: tf.compat.v1
  tf.python.ops.math_ops: tf.compat.v1
  tf.python.ops.sparse_ops: tf.compat.v1
  tf.python.ops.special_math_ops: tf.compat.v1
  tf.python.ops.tensor_array_ops: tf.compat.v1
  tf.python.framework.constant_op: tf.compat.v1
  tf.python.framework.sparse_tensor: tf.compat.v1
