version: 1

tf.Module:
  support: modules.Module
  tested_in: tests/training/test_modules.py

tf.compat.v1.assign:
  signature: "ref, value, validate_shape: ignored = None, use_locking: ignored = None, name=None"
  stateful: true
  gradient: false
  support: variables.assign
  tested_in: tests/training/test_modules.py

tf.compat.v1.assign_add:
  signature: "ref, value, use_locking: ignored = None, name=None"
  stateful: true
  gradient: false
  support: variables.assign_add
  tested_in: tests/training/test_modules.py

tf.compat.v1.assign_sub:
  signature: "ref, value, use_locking: ignored = None, name=None"
  stateful: true
  gradient: false
  support: variables.assign_sub
  tested_in: tests/training/test_modules.py

tf.compat.v1.scatter_update:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_update
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_add:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_add
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_sub:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_sub
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_mul:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_mul
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_div:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_div
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_min:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_min
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_max:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_max
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_nd_update:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_nd_update
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_nd_add:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_nd_add
  tested_in: tests/convert/test_names.py

tf.compat.v1.scatter_nd_sub:
  signature: "ref, indices, updates, use_locking: ignored = False, name=None"
  stateful: true
  gradient: false
  support: variables.scatter_nd_sub
  tested_in: tests/convert/test_names.py

tf.compat.v1.count_up_to:
  unsupported: This is not ported. Add 1 to the variable, and raise OutOfRangeError at the limit yourself.

tf.VariableAggregation:
  support: plain.modules.VariableAggregation
  samples:
    - tf.Variable(real(2), aggregation=tf.VariableAggregation.MEAN).numpy()

tf.VariableSynchronization:
  support: plain.modules.VariableSynchronization
  samples:
    - tf.Variable(real(2), synchronization=tf.VariableSynchronization.AUTO).numpy()
