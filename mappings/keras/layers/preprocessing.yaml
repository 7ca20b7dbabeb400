version: 1

tf.keras.layers.Rescaling:
  aliases: [tf.keras.layers.experimental.preprocessing.Rescaling]
  support: keras.layers.preprocessing.Rescaling
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Normalization:
  aliases: [tf.keras.layers.experimental.preprocessing.Normalization]
  support: keras.layers.preprocessing.Normalization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.CategoryEncoding:
  aliases: [tf.keras.layers.experimental.preprocessing.CategoryEncoding]
  support: keras.layers.preprocessing.CategoryEncoding
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Discretization:
  aliases: [tf.keras.layers.experimental.preprocessing.Discretization]
  support: keras.layers.preprocessing.Discretization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.IntegerLookup:
  aliases: [tf.keras.layers.experimental.preprocessing.IntegerLookup]
  support: keras.layers.preprocessing.IntegerLookup
  tested_in: tests/keras/test_layers.py

tf.keras.layers.StringLookup:
  aliases: [tf.keras.layers.experimental.preprocessing.StringLookup]
  support: keras.layers.preprocessing.StringLookup
  tested_in: tests/keras/test_layers.py

tf.keras.layers.TextVectorization:
  aliases: [tf.keras.layers.experimental.preprocessing.TextVectorization]
  support: keras.layers.preprocessing.TextVectorization
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Resizing:
  aliases: [tf.keras.layers.experimental.preprocessing.Resizing]
  support: keras.layers.images.Resizing
  tested_in: tests/keras/test_layers.py

tf.keras.layers.CenterCrop:
  aliases: [tf.keras.layers.experimental.preprocessing.CenterCrop]
  support: keras.layers.images.CenterCrop
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomCrop:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomCrop]
  support: keras.layers.images.RandomCrop
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomFlip:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomFlip]
  support: keras.layers.images.RandomFlip
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomBrightness:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomBrightness]
  support: keras.layers.images.RandomBrightness
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomContrast:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomContrast]
  support: keras.layers.images.RandomContrast
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomHeight:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomHeight]
  support: keras.layers.images.RandomHeight
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomWidth:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomWidth]
  support: keras.layers.images.RandomWidth
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomRotation:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomRotation]
  support: keras.layers.images.RandomRotation
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomTranslation:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomTranslation]
  support: keras.layers.images.RandomTranslation
  tested_in: tests/keras/test_layers.py

tf.keras.layers.RandomZoom:
  aliases: [tf.keras.layers.experimental.preprocessing.RandomZoom]
  support: keras.layers.images.RandomZoom
  tested_in: tests/keras/test_layers.py
