version: 1

tf.keras.layers.Flatten:
  support: keras.layers.reshaping.Flatten
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Reshape:
  support: keras.layers.reshaping.Reshape
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Permute:
  support: keras.layers.reshaping.Permute
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RepeatVector:
  support: keras.layers.reshaping.RepeatVector
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ZeroPadding1D:
  support: keras.layers.reshaping.ZeroPadding1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ZeroPadding2D:
  support: keras.layers.reshaping.ZeroPadding2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ZeroPadding3D:
  support: keras.layers.reshaping.ZeroPadding3D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Cropping1D:
  support: keras.layers.reshaping.Cropping1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Cropping2D:
  support: keras.layers.reshaping.Cropping2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Cropping3D:
  support: keras.layers.reshaping.Cropping3D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.UpSampling1D:
  support: keras.layers.reshaping.UpSampling1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.UpSampling2D:
  support: keras.layers.reshaping.UpSampling2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.UpSampling3D:
  support: keras.layers.reshaping.UpSampling3D
  tested_in: tests/keras/test_layers.py
