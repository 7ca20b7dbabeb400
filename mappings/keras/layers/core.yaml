version: 1

tf.keras.layers.Dense:
  support: keras.layers.core.Dense
  tested_in: tests/keras/test_layers.py

tf.keras.layers.EinsumDense:
  aliases: [tf.keras.layers.experimental.EinsumDense]
  support: keras.layers.core.EinsumDense
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Embedding:
  support: keras.layers.core.Embedding
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Lambda:
  support: keras.layers.core.Lambda
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Masking:
  support: keras.layers.core.Masking
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ActivityRegularization:
  support: keras.layers.core.ActivityRegularization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Identity:
  support: keras.layers.core.Identity
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Activation:
  support: keras.layers.activation.Activation
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ReLU:
  support: keras.layers.activation.ReLU
  tested_in: tests/keras/test_layers.py

tf.keras.layers.LeakyReLU:
  support: keras.layers.activation.LeakyReLU
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ELU:
  support: keras.layers.activation.ELU
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ThresholdedReLU:
  support: keras.layers.activation.ThresholdedReLU
  tested_in: tests/keras/test_layers.py

tf.keras.layers.PReLU:
  support: keras.layers.activation.PReLU
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Softmax:
  support: keras.layers.activation.Softmax
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Dropout:
  support: keras.layers.noise.Dropout
  tested_in: tests/keras/test_layers.py

tf.keras.layers.AlphaDropout:
  support: keras.layers.noise.AlphaDropout
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GaussianDropout:
  support: keras.layers.noise.GaussianDropout
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GaussianNoise:
  support: keras.layers.noise.GaussianNoise
  tested_in: tests/keras/test_layers.py

tf.keras.layers.SpatialDropout1D:
  support: keras.layers.noise.SpatialDropout1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.SpatialDropout2D:
  support: keras.layers.noise.SpatialDropout2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.SpatialDropout3D:
  support: keras.layers.noise.SpatialDropout3D
  tested_in: tests/keras/test_layers.py
