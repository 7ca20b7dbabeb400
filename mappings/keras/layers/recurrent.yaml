version: 1

tf.keras.layers.SimpleRNNCell:
  support: keras.layers.cells.SimpleRNNCell
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GRUCell:
  support: keras.layers.cells.GRUCell
  tested_in: tests/keras/test_layers.py

tf.keras.layers.LSTMCell:
  support: keras.layers.cells.LSTMCell
  tested_in: tests/keras/test_layers.py

tf.keras.layers.StackedRNNCells:
  support: keras.layers.cells.StackedRNNCells
  tested_in: tests/keras/test_layers.py

tf.keras.layers.AbstractRNNCell:
  support: keras.layers.cells.AbstractRNNCell
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RNN:
  support: keras.layers.recurrent.RNN
  tested_in: tests/keras/test_layers.py

tf.keras.layers.SimpleRNN:
  support: keras.layers.recurrent.SimpleRNN
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GRU:
  support: keras.layers.recurrent.GRU
  tested_in: tests/keras/test_layers.py

tf.keras.layers.LSTM:
  support: keras.layers.recurrent.LSTM
  tested_in: tests/keras/test_layers.py

tf.keras.layers.CuDNNGRU:
  support: keras.layers.recurrent.CuDNNGRU
  tested_in: tests/keras/test_layers.py

tf.keras.layers.CuDNNLSTM:
  support: keras.layers.recurrent.CuDNNLSTM
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ConvLSTM1D:
  support: keras.layers.recurrent.ConvLSTM1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ConvLSTM2D:
  support: keras.layers.recurrent.ConvLSTM2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.ConvLSTM3D:
  support: keras.layers.recurrent.ConvLSTM3D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Wrapper:
  support: keras.layers.wrappers.Wrapper
  tested_in: tests/keras/test_layers.py

tf.keras.layers.TimeDistributed:
  support: keras.layers.wrappers.TimeDistributed
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Bidirectional:
  support: keras.layers.wrappers.Bidirectional
  tested_in: tests/keras/test_layers.py
