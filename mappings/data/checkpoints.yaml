version: 1

tf.train.Checkpoint:
  aliases: [tf.contrib.eager.Checkpoint]
  support: checkpoints.Checkpoint
  tested_in: tests/data_io/test_checkpoints.py

tf.train.CheckpointManager:
  aliases: [tf.contrib.checkpoint.CheckpointManager]
  support: plain.checkpoints.checkpoint.CheckpointManager
  tested_in: tests/data_io/test_checkpoints.py

tf.train.CheckpointOptions:
  support: plain.checkpoints.checkpoint.CheckpointOptions
  tested_in: tests/convert/test_names.py

tf.train.load_checkpoint:
  aliases: [tf.contrib.framework.load_checkpoint]
  stateful: true
  support: checkpoints.load_checkpoint
  tested_in: tests/data_io/test_checkpoints.py

tf.compat.v1.train.NewCheckpointReader:
  aliases: [tf.python.pywrap_tensorflow.NewCheckpointReader, tf.python.training.py_checkpoint_reader.NewCheckpointReader]
  support: checkpoints.CheckpointReader
  tested_in: tests/contrib/test_programs.py

tf.train.latest_checkpoint:
  stateful: true
  support: plain.checkpoint_state.latest_checkpoint
  tested_in: tests/data_io/test_checkpoints.py

tf.train.get_checkpoint_state:
  stateful: true
  support: plain.checkpoint_state.get_checkpoint_state
  tested_in: tests/data_io/test_checkpoints.py

tf.train.list_variables:
  aliases: [tf.contrib.framework.list_variables]
  stateful: true
  support: plain.checkpoint_state.list_variables
  tested_in: tests/data_io/test_checkpoints.py

tf.train.load_variable:
  aliases: [tf.contrib.framework.load_variable]
  stateful: true
  support: plain.checkpoint_state.load_variable
  tested_in: tests/data_io/test_checkpoints.py

tf.train.checkpoints_iterator:
  stateful: true
  support: plain.checkpoint_state.checkpoints_iterator
  tested_in: tests/data_io/test_checkpoints.py

tf.compat.v1.train.checkpoint_exists:
  stateful: true
  support: plain.checkpoint_state.checkpoint_exists
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.remove_checkpoint:
  stateful: true
  support: plain.checkpoint_state.remove_checkpoint
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.train.update_checkpoint_state:
  stateful: true
  support: plain.checkpoint_state.update_checkpoint_state
  tested_in: tests/contrib/test_programs.py

tf.saved_model.save:
  aliases: [tf.saved_model.SaveOptions]
  unsupported: >-
    A SavedModel holds a TensorFlow graph, which a port has not. Save the variables with
    Checkpoint(model).write(path), and export for serving with torch.export or paddle.jit.save.

tf.saved_model.load:
  aliases: [tf.saved_model.LoadOptions, tf.compat.v1.saved_model.load_v2]
  unsupported: >-
    The code in a SavedModel is a TensorFlow graph, which a port cannot run. Build the model from its
    ported source, then Checkpoint(model).restore(path) reads the SavedModel's variables.

tf.saved_model.*:
  unsupported: >-
    Signatures and builders describe a TensorFlow graph, which a port has not. Save the variables in a
    checkpoint, and export for serving with torch.export or paddle.jit.save.
