version: 1

tf.distribute.MirroredStrategy:
  note: >-
    One process is one replica. For several, start the port with torchrun or paddle.distributed.launch.
  support: distribute.MirroredStrategy
  tested_in: tests/data_io/test_distribute.py

tf.distribute.Strategy:
  support: distribute.Strategy
  tested_in: tests/convert/test_names.py

tf.distribute.OneDeviceStrategy:
  support: distribute.OneDeviceStrategy
  tested_in: tests/data_io/test_distribute.py

tf.distribute.get_strategy:
  support: distribute.get_strategy
  tested_in: tests/data_io/test_distribute.py

tf.distribute.get_replica_context:
  support: distribute.get_replica_context
  tested_in: tests/data_io/test_distribute.py

tf.distribute.has_strategy:
  support: plain.data.strategies.has_strategy
  tested_in: tests/data_io/test_distribute.py

tf.distribute.in_cross_replica_context:
  support: plain.data.strategies.in_cross_replica_context
  tested_in: tests/data_io/test_distribute.py

tf.distribute.ReduceOp:
  support: plain.data.strategies.ReduceOp
  tested_in: tests/data_io/test_distribute.py

tf.distribute.InputContext:
  support: plain.data.strategies.InputContext
  tested_in: tests/convert/test_names.py

tf.distribute.NcclAllReduce:
  aliases: [tf.distribute.HierarchicalCopyAllReduce, tf.distribute.ReductionToOneDevice]
  support: plain.data.strategies.CrossDeviceOps
  tested_in: tests/data_io/test_distribute.py

tf.distribute.MultiWorkerMirroredStrategy:
  aliases: [tf.distribute.experimental.MultiWorkerMirroredStrategy]
  unsupported: >-
    TF_CONFIG is not read. Use MirroredStrategy, and give the machines to torchrun or
    paddle.distributed.launch.

tf.distribute.TPUStrategy:
  aliases: [tf.distribute.experimental.TPUStrategy, tf.distribute.cluster_resolver.TPUClusterResolver]
  unsupported: A port does not run on TPUs. Use MirroredStrategy.

tf.distribute.*:
  unsupported: >-
    Only mirrored and one-device strategies are ported. Use MirroredStrategy, or the target's own
    distributed package.
