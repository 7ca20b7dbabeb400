version: 1

tf.keras.regularizers.Regularizer:
  support: keras.regularizers.Regularizer
  tested_in: tests/convert/test_names.py

tf.keras.regularizers.L1:
  aliases: [tf.keras.regularizers.l1]
  support: keras.regularizers.L1
  tested_in: tests/keras/test_weight_options.py

tf.keras.regularizers.L2:
  aliases: [tf.keras.regularizers.l2]
  support: keras.regularizers.L2
  tested_in: tests/keras/test_weight_options.py

tf.keras.regularizers.L1L2:
  support: keras.regularizers.L1L2
  tested_in: tests/keras/test_weight_options.py

tf.keras.regularizers.l1_l2:
  support: keras.regularizers.l1_l2
  tested_in: tests/keras/test_weight_options.py

tf.keras.regularizers.OrthogonalRegularizer:
  aliases: [tf.keras.regularizers.orthogonal_regularizer]
  support: keras.regularizers.OrthogonalRegularizer
  tested_in: tests/keras/test_weight_options.py

tf.keras.regularizers.get:
  support: keras.regularizers.get_regularizer
  tested_in: tests/keras/test_weight_options.py

tf.keras.regularizers.deserialize:
  support: keras.regularizers.deserialize_regularizer
  tested_in: tests/convert/test_names.py
