# tf.train's optimizers in eager code, where they need no graph.
version: 1

tf.train.GradientDescentOptimizer:
  support: optimizers.v1.GradientDescentOptimizer as GradientDescentV1
  tested_in: tests/training/test_optimizers.py

tf.train.MomentumOptimizer:
  support: optimizers.v1.MomentumOptimizer as MomentumV1
  tested_in: tests/training/test_optimizers.py

tf.train.AdamOptimizer:
  support: optimizers.v1.AdamOptimizer as AdamV1
  tested_in: tests/training/test_optimizers.py

tf.train.RMSPropOptimizer:
  support: optimizers.v1.RMSPropOptimizer as RMSPropV1
  tested_in: tests/training/test_optimizers.py

tf.train.AdagradOptimizer:
  support: optimizers.v1.AdagradOptimizer as AdagradV1
  tested_in: tests/training/test_optimizers.py

tf.train.AdadeltaOptimizer:
  support: optimizers.v1.AdadeltaOptimizer as AdadeltaV1
  tested_in: tests/training/test_optimizers.py

tf.train.FtrlOptimizer:
  support: optimizers.v1.FtrlOptimizer as FtrlV1
  tested_in: tests/training/test_optimizers.py

tf.train.ProximalGradientDescentOptimizer:
  support: optimizers.v1.ProximalGradientDescentOptimizer as ProximalGradientDescentV1
  tested_in: tests/training/test_optimizers.py

tf.train.ProximalAdagradOptimizer:
  support: optimizers.v1.ProximalAdagradOptimizer as ProximalAdagradV1
  tested_in: tests/training/test_optimizers.py
