version: 1

tf.keras.optimizers.Optimizer:
  aliases: [tf.keras.optimizers.experimental.Optimizer, tf.keras.optimizers.legacy.Optimizer]
  support: optimizers.base.Optimizer
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.SGD:
  aliases: [tf.keras.optimizers.experimental.SGD]
  support: optimizers.keras.SGD
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Adam:
  aliases: [tf.keras.optimizers.experimental.Adam]
  support: optimizers.keras.Adam
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.AdamW:
  aliases: [tf.keras.optimizers.experimental.AdamW]
  support: optimizers.keras.AdamW
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.RMSprop:
  aliases: [tf.keras.optimizers.experimental.RMSprop]
  support: optimizers.keras.RMSprop
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Adagrad:
  aliases: [tf.keras.optimizers.experimental.Adagrad]
  support: optimizers.keras.Adagrad
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Adadelta:
  aliases: [tf.keras.optimizers.experimental.Adadelta]
  support: optimizers.keras.Adadelta
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Adamax:
  aliases: [tf.keras.optimizers.experimental.Adamax]
  support: optimizers.keras.Adamax
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Nadam:
  aliases: [tf.keras.optimizers.experimental.Nadam]
  support: optimizers.keras.Nadam
  note: Keras 2's Nadam takes other first steps inside tf.function than eagerly. If yours ran in one, outside fit, set `traced = True` on it.
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Ftrl:
  aliases: [tf.keras.optimizers.experimental.Ftrl]
  support: optimizers.keras.Ftrl
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Lion:
  aliases: [tf.keras.optimizers.experimental.Lion]
  support: optimizers.keras.Lion
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Lamb:
  support: optimizers.keras.Lamb
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Adafactor:
  aliases: [tf.keras.optimizers.experimental.Adafactor]
  support: optimizers.keras.Adafactor
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.legacy.SGD:
  support: optimizers.legacy.LegacySGD
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.legacy.Adam:
  support: optimizers.legacy.LegacyAdam
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.legacy.RMSprop:
  support: optimizers.legacy.LegacyRMSprop
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.legacy.Adagrad:
  support: optimizers.legacy.LegacyAdagrad
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.legacy.Adadelta:
  support: optimizers.legacy.LegacyAdadelta
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.legacy.Adamax:
  support: optimizers.legacy.LegacyAdamax
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.legacy.Nadam:
  support: optimizers.legacy.LegacyNadam
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.legacy.Ftrl:
  support: optimizers.legacy.LegacyFtrl
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.get:
  aliases: [tf.keras.optimizers.deserialize]
  support: optimizers.lookup.get_optimizer
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.Muon:
  aliases: [tf.keras.optimizers.ScheduleFreeAdamW, tf.keras.optimizers.MultiOptimizer]
  unsupported: This optimizer is not ported. Use the target's own, or subclass Optimizer with an update_step.

tf.keras.optimizers.schedules.LearningRateSchedule:
  support: plain.training.schedule.LearningRateSchedule
  tested_in: tests/convert/test_names.py

tf.keras.optimizers.schedules.ExponentialDecay:
  support: optimizers.schedules.ExponentialDecay
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.schedules.InverseTimeDecay:
  support: optimizers.schedules.InverseTimeDecay
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.schedules.PiecewiseConstantDecay:
  support: optimizers.schedules.PiecewiseConstantDecay
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.schedules.PolynomialDecay:
  support: optimizers.schedules.PolynomialDecay
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.schedules.CosineDecay:
  aliases: [tf.keras.experimental.CosineDecay]
  support: optimizers.schedules.CosineDecay
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.schedules.CosineDecayRestarts:
  aliases: [tf.keras.experimental.CosineDecayRestarts]
  support: optimizers.schedules.CosineDecayRestarts
  tested_in: tests/training/test_optimizers.py

tf.keras.optimizers.schedules.deserialize:
  support: optimizers.schedules.deserialize_schedule
  tested_in: tests/training/test_optimizers.py
