version: 1

tf.keras.layers.Attention:
  support: keras.layers.attention.Attention
  tested_in: tests/keras/test_layers.py

tf.keras.layers.AdditiveAttention:
  support: keras.layers.attention.AdditiveAttention
  tested_in: tests/keras/test_layers.py

tf.keras.layers.MultiHeadAttention:
  support: keras.layers.attention.MultiHeadAttention
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GroupQueryAttention:
  support: keras.layers.attention.GroupQueryAttention
  tested_in: tests/keras/test_layers.py
