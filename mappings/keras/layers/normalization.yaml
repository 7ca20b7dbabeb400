version: 1

tf.keras.layers.BatchNormalization:
  support: keras.layers.normalization.BatchNormalization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.LayerNormalization:
  support: keras.layers.normalization.LayerNormalization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GroupNormalization:
  support: keras.layers.normalization.GroupNormalization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RMSNormalization:
  support: keras.layers.normalization.RMSNormalization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.UnitNormalization:
  support: keras.layers.normalization.UnitNormalization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.SpectralNormalization:
  support: keras.layers.normalization.SpectralNormalization
  tested_in: tests/keras/test_layers.py
