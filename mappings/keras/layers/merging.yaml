version: 1

tf.keras.layers.Add:
  support: keras.layers.merging.Add
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Subtract:
  support: keras.layers.merging.Subtract
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Multiply:
  support: keras.layers.merging.Multiply
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Average:
  support: keras.layers.merging.Average
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Maximum:
  support: keras.layers.merging.Maximum
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Minimum:
  support: keras.layers.merging.Minimum
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Concatenate:
  support: keras.layers.merging.Concatenate
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Dot:
  support: keras.layers.merging.Dot
  tested_in: tests/keras/test_layers.py

tf.keras.layers.add:
  support: keras.layers.merging.merge_add
  tested_in: tests/keras/test_layers.py

tf.keras.layers.subtract:
  support: keras.layers.merging.merge_subtract
  tested_in: tests/keras/test_layers.py

tf.keras.layers.multiply:
  support: keras.layers.merging.merge_multiply
  tested_in: tests/keras/test_layers.py

tf.keras.layers.average:
  support: keras.layers.merging.merge_average
  tested_in: tests/keras/test_layers.py

tf.keras.layers.maximum:
  support: keras.layers.merging.merge_maximum
  tested_in: tests/keras/test_layers.py

tf.keras.layers.minimum:
  support: keras.layers.merging.merge_minimum
  tested_in: tests/keras/test_layers.py

tf.keras.layers.concatenate:
  support: keras.layers.merging.merge_concatenate
  tested_in: tests/keras/test_layers.py

tf.keras.layers.dot:
  support: keras.layers.merging.merge_dot
  tested_in: tests/keras/test_layers.py
