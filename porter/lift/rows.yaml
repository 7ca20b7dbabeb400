# Names that only the lifter writes. They are in the table while a lifted program is ported, and nowhere else.
version: 1

tf.lifted.Saver:
  support: lifted.saving.ParameterSaver
  tested_in: tests/lift/test_programs.py

tf.lifted.FirstValues:
  support: lifted.saving.FirstValues
  tested_in: tests/lift/test_programs.py

tf.lifted.FileWriter:
  support: plain.summary_writer.FileWriter
  tested_in: tests/lift/test_programs.py

tf.lifted.scalar:
  support: lifted.summaries.summarize_scalar
  tested_in: tests/lift/test_programs.py

tf.lifted.histogram:
  support: lifted.summaries.summarize_histogram
  tested_in: tests/lift/test_programs.py

tf.lifted.image:
  support: lifted.summaries.summarize_images
  tested_in: tests/lift/test_programs.py

tf.lifted.normalize_batch:
  support: lifted.layers.normalize_batch
  tested_in: tests/lift/test_programs.py

tf.lifted.normalize_layer:
  support: lifted.layers.normalize_layer
  tested_in: tests/lift/test_programs.py

tf.lifted.upsampling_conv2d:
  support: lifted.layers.upsampling_conv2d
  tested_in: tests/lift/test_programs.py

tf.lifted.aligned:
  support: lifted.layers.aligned
  tested_in: tests/lift/test_programs.py

tf.lifted.weighted_mean_loss:
  support: lifted.layers.weighted_mean_loss
  tested_in: tests/lift/test_programs.py

tf.lifted.LSTMState:
  support: lifted.cells.LSTMState
  tested_in: tests/lift/test_programs.py

tf.lifted.PlainCell:
  support: lifted.cells.PlainCell
  tested_in: tests/lift/test_programs.py

tf.lifted.GatedCell:
  support: lifted.cells.GatedCell
  tested_in: tests/lift/test_programs.py

tf.lifted.MemoryCell:
  support: lifted.cells.MemoryCell
  tested_in: tests/lift/test_programs.py

tf.lifted.CellStack:
  support: lifted.cells.CellStack
  tested_in: tests/lift/test_programs.py

tf.lifted.DropoutCell:
  support: lifted.cells.DropoutCell
  tested_in: tests/lift/test_programs.py

tf.lifted.run_steps:
  support: lifted.cells.run_steps
  tested_in: tests/lift/test_programs.py

tf.lifted.run_sequence:
  support: lifted.cells.run_sequence
  tested_in: tests/lift/test_programs.py

tf.lifted.run_both_ways:
  support: lifted.cells.run_both_ways
  tested_in: tests/lift/test_programs.py

tf.lifted.run_steps_both_ways:
  support: lifted.cells.run_steps_both_ways
  tested_in: tests/lift/test_programs.py

tf.lifted.Normal:
  support: lifted.distributions.NormalDistribution
  tested_in: tests/lift/test_programs.py

tf.lifted.Categorical:
  support: lifted.distributions.CategoricalDistribution
  tested_in: tests/lift/test_programs.py

tf.lifted.Bernoulli:
  support: lifted.distributions.BernoulliDistribution
  tested_in: tests/lift/test_programs.py

tf.lifted.Batches:
  support: lifted.inputs.Batches
  tested_in: tests/lift/test_programs.py

tf.lifted.fed_sparse:
  support: lifted.inputs.fed_sparse
  tested_in: tests/lift/test_programs.py

tf.lifted.glorot_uniform:
  signature: "shape"
  returns: float32
  stateful: true
  support: lifted.layers.glorot_values
  tested_in: tests/lift/test_programs.py

tf.lifted.first_value:
  signature: "values, shape, dtype=None"
  returns: typed(dtype, float32)
  support: lifted.layers.first_value
  tested_in: tests/lift/test_programs.py

tf.lifted.huber:
  support: lifted.layers.huber_of
  tested_in: tests/lift/test_programs.py

tf.lifted.flatten:
  signature: "x: tensor"
  returns: view(x)
  native:
    - torch: torch.flatten(x, 1)
      paddle: paddle.flatten(x, 1)
  tested_in: tests/lift/test_programs.py

tf.lifted.merge:
  signature: "summaries"
  returns: Any
  native: 'b"".join(summaries)'
  tested_in: tests/lift/test_programs.py

tf.lifted.Module:
  value:
    torch: nn.Module
    paddle: nn.Layer
  tested_in: tests/lift/test_lifting.py

tf.lifted.fed_state:
  support: lifted.cells.fed_state
  tested_in: tests/lift/test_programs.py

tf.lifted.to_arrays:
  support: lifted.inputs.to_arrays
  tested_in: tests/lift/test_programs.py

tf.lifted.approach:
  signature: "average, value, momentum"
  returns: "None"
  stateful: true
  gradient: false
  support: lifted.layers.update_average
  tested_in: tests/lift/test_programs.py
