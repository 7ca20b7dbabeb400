# TensorFlow 1's recurrent cells, and the functions that run them.
version: 1

tf.compat.v1.nn.rnn_cell.RNNCell:
  support: plain.v1.cells.RNNCell
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.LayerRNNCell:
  support: plain.v1.cells.LayerRNNCell
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.LSTMStateTuple:
  support: plain.v1.cells.LSTMStateTuple
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.BasicRNNCell:
  support: plain.v1.cells.BasicRNNCell
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.BasicLSTMCell:
  support: plain.v1.cells.BasicLSTMCell
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.MultiRNNCell:
  support: plain.v1.cells.MultiRNNCell
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.LSTMBlockCell:
  support: plain.v1.cells.LSTMBlockCell
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.GRUCell:
  support: plain.v1.cells.GRUCellV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.LSTMCell:
  support: plain.v1.cells.LSTMCellV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell._Linear:
  support: plain.v1.cells.Linear as LinearV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.LayerNormBasicLSTMCell:
  support: plain.v1.contrib.cells.LayerNormBasicLSTMCell
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell._linear:
  support: plain.v1.cells.joined_linear
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell._like_rnncell:
  support: plain.v1.cells.is_cell
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell._concat:
  support: plain.v1.cells.batch_shape
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.DropoutWrapper:
  support: plain.v1.wrappers.DropoutWrapper
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.ResidualWrapper:
  support: plain.v1.wrappers.ResidualWrapper
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.DeviceWrapper:
  support: plain.v1.wrappers.DeviceWrapper
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.OutputProjectionWrapper:
  support: plain.v1.wrappers.OutputProjectionWrapper
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.InputProjectionWrapper:
  support: plain.v1.wrappers.InputProjectionWrapper
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.EmbeddingWrapper:
  support: plain.v1.wrappers.EmbeddingWrapper
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.HighwayWrapper:
  support: plain.v1.wrappers.HighwayWrapper
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.dynamic_rnn:
  support: plain.v1.recurrence.dynamic_rnn
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.bidirectional_dynamic_rnn:
  support: plain.v1.recurrence.bidirectional_dynamic_rnn
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.static_rnn:
  aliases: [tf.compat.v1.nn.rnn_cell.static_rnn, tf.compat.v1.nn.rnn]
  support: plain.v1.recurrence.static_rnn
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.static_bidirectional_rnn:
  aliases: [tf.compat.v1.nn.rnn_cell.static_bidirectional_rnn, tf.compat.v1.nn.bidirectional_rnn]
  support: plain.v1.recurrence.static_bidirectional_rnn
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.stack_bidirectional_dynamic_rnn:
  support: plain.v1.recurrence.stack_bidirectional_dynamic_rnn
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.rnn_cell.stack_bidirectional_rnn:
  support: plain.v1.recurrence.stack_bidirectional_rnn
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.nn.raw_rnn:
  aliases: [tf.compat.v1.nn.static_state_saving_rnn]
  unsupported: Write the loop with tf.while_loop, calling the cell in its body, and convert again.

tf.compat.v1.nn.rnn_cell.*:
  unsupported: This cell is not ported. Copy its source into the project as a subclass of RNNCell, and convert again.
