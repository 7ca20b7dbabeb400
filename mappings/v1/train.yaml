# tf.train: optimizers, decays, savers and monitored sessions.
version: 1

tf.compat.v1.train.GradientDescentOptimizer:
  support: v1.training.GradientDescentOptimizer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.MomentumOptimizer:
  support: v1.training.MomentumOptimizer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.AdamOptimizer:
  support: v1.training.AdamOptimizer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.RMSPropOptimizer:
  support: v1.training.RMSPropOptimizer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.AdagradOptimizer:
  support: v1.training.AdagradOptimizer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.AdadeltaOptimizer:
  support: v1.training.AdadeltaOptimizer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.FtrlOptimizer:
  support: v1.training.FtrlOptimizer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.ProximalGradientDescentOptimizer:
  support: v1.training.ProximalGradientDescentOptimizer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.ProximalAdagradOptimizer:
  support: v1.training.ProximalAdagradOptimizer
  tested_in: tests/graph/test_programs.py

tf.train.ExponentialMovingAverage:
  support: averages.ExponentialMovingAverage
  tested_in: tests/graph/test_eager.py

tf.compat.v1.train.ExponentialMovingAverage:
  support: v1.training.ExponentialMovingAverageV1
  tested_in: tests/graph/test_programs.py

tf.python.training.moving_averages.assign_moving_average:
  support: v1.training.assign_moving_average
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.Optimizer:
  support: plain.graph.optimizers.OptimizerV1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.exponential_decay:
  support: v1.decays.exponential_decay
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.inverse_time_decay:
  support: v1.decays.inverse_time_decay
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.natural_exp_decay:
  support: v1.decays.natural_exp_decay
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.polynomial_decay:
  support: v1.decays.polynomial_decay
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.cosine_decay:
  support: v1.decays.cosine_decay
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.cosine_decay_restarts:
  support: v1.decays.cosine_decay_restarts
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.piecewise_constant:
  aliases: [tf.compat.v1.train.piecewise_constant_decay]
  support: v1.decays.piecewise_constant
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.get_global_step:
  support: plain.graph.steps.get_global_step
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.create_global_step:
  support: plain.graph.steps.create_global_step
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.get_or_create_global_step:
  support: plain.graph.steps.get_or_create_global_step
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.global_step:
  support: plain.graph.steps.global_step
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.Saver:
  support: plain.graph.savers.Saver
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.SaverDef:
  support: plain.graph.savers.SaverDef
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.init_from_checkpoint:
  support: plain.graph.savers.init_from_checkpoint
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.Scaffold:
  support: plain.graph.monitors.Scaffold
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.ChiefSessionCreator:
  support: plain.graph.monitors.ChiefSessionCreator
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.MonitoredSession:
  support: plain.graph.monitors.MonitoredSession
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.SingularMonitoredSession:
  support: plain.graph.monitors.SingularMonitoredSession
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.MonitoredTrainingSession:
  support: plain.graph.monitors.MonitoredTrainingSession
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.Supervisor:
  support: plain.graph.monitors.Supervisor
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.SessionRunArgs:
  support: plain.graph.hooks.SessionRunArgs
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.SessionRunValues:
  support: plain.graph.hooks.SessionRunValues
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.SessionRunContext:
  support: plain.graph.hooks.SessionRunContext
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.SessionRunHook:
  support: plain.graph.hooks.SessionRunHook
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.SecondOrStepTimer:
  support: plain.graph.hooks.SecondOrStepTimer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.StopAtStepHook:
  support: plain.graph.hooks.StopAtStepHook
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.NanLossDuringTrainingError:
  support: plain.graph.hooks.NanLossDuringTrainingError
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.NanTensorHook:
  support: plain.graph.hooks.NanTensorHook
  tested_in: tests/graph/test_programs.py

tf.compat.v1.train.LoggingTensorHook:
  support: plain.graph.hooks.LoggingTensorHook
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.CheckpointSaverHook:
  support: plain.graph.hooks.CheckpointSaverHook
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.CheckpointSaverListener:
  support: plain.graph.hooks.CheckpointSaverListener
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.SummarySaverHook:
  support: plain.graph.hooks.SummarySaverHook
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.StepCounterHook:
  support: plain.graph.hooks.StepCounterHook
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.FinalOpsHook:
  support: plain.graph.hooks.FinalOpsHook
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.FeedFnHook:
  support: plain.graph.hooks.FeedFnHook
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.linear_cosine_decay:
  aliases: [tf.compat.v1.train.noisy_linear_cosine_decay]
  unsupported: This decay is not ported. Write its formula with tf.cos and the global step.

tf.compat.v1.train.AdagradDAOptimizer:
  unsupported: This update rule is not ported. Subclass tf.train.Optimizer, and write it in _apply_dense.

tf.compat.v1.train.Server:
  aliases: [tf.compat.v1.train.ClusterSpec, tf.compat.v1.train.replica_device_setter, tf.compat.v1.train.SyncReplicasOptimizer, tf.compat.v1.train.WorkerSessionCreator, tf.compat.v1.train.SessionManager]
  unsupported: Clusters of parameter servers are not ported. Train in one process, or use the target's distributed data parallel.
