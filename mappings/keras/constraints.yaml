version: 1

tf.keras.constraints.Constraint:
  support: keras.constraints.Constraint
  tested_in: tests/convert/test_names.py

tf.keras.constraints.MaxNorm:
  aliases: [tf.keras.constraints.max_norm, tf.keras.constraints.maxnorm]
  support: keras.constraints.MaxNorm
  tested_in: tests/keras/test_weight_options.py

tf.keras.constraints.MinMaxNorm:
  aliases: [tf.keras.constraints.min_max_norm]
  support: keras.constraints.MinMaxNorm
  tested_in: tests/keras/test_weight_options.py

tf.keras.constraints.UnitNorm:
  aliases: [tf.keras.constraints.unit_norm, tf.keras.constraints.unitnorm]
  support: keras.constraints.UnitNorm
  tested_in: tests/keras/test_weight_options.py

tf.keras.constraints.NonNeg:
  aliases: [tf.keras.constraints.non_neg, tf.keras.constraints.nonneg]
  support: keras.constraints.NonNeg
  tested_in: tests/keras/test_weight_options.py

tf.keras.constraints.RadialConstraint:
  aliases: [tf.keras.constraints.radial_constraint]
  unsupported: It is not ported. Write it as a function of the kernel, and pass that as the constraint.

tf.keras.constraints.get:
  support: keras.constraints.get_constraint
  tested_in: tests/keras/test_weight_options.py

tf.keras.constraints.deserialize:
  support: keras.constraints.deserialize_constraint
  tested_in: tests/convert/test_names.py
