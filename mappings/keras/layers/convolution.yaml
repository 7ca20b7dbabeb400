version: 1

tf.keras.layers.Conv1D:
  aliases: [tf.keras.layers.Convolution1D]
  support: keras.layers.convolution.Conv1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Conv2D:
  aliases: [tf.keras.layers.Convolution2D]
  support: keras.layers.convolution.Conv2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Conv3D:
  aliases: [tf.keras.layers.Convolution3D]
  support: keras.layers.convolution.Conv3D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Conv1DTranspose:
  aliases: [tf.keras.layers.Convolution1DTranspose]
  support: keras.layers.convolution.Conv1DTranspose
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Conv2DTranspose:
  aliases: [tf.keras.layers.Convolution2DTranspose, tf.keras.layers.Deconv2D, tf.keras.layers.Deconvolution2D]
  support: keras.layers.convolution.Conv2DTranspose
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Conv3DTranspose:
  aliases: [tf.keras.layers.Convolution3DTranspose, tf.keras.layers.Deconv3D, tf.keras.layers.Deconvolution3D]
  support: keras.layers.convolution.Conv3DTranspose
  tested_in: tests/keras/test_layers.py

tf.keras.layers.DepthwiseConv1D:
  support: keras.layers.convolution.DepthwiseConv1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.DepthwiseConv2D:
  support: keras.layers.convolution.DepthwiseConv2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.SeparableConv1D:
  aliases: [tf.keras.layers.SeparableConvolution1D]
  support: keras.layers.convolution.SeparableConv1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.SeparableConv2D:
  aliases: [tf.keras.layers.SeparableConvolution2D]
  support: keras.layers.convolution.SeparableConv2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.MaxPooling1D:
  aliases: [tf.keras.layers.MaxPool1D]
  support: keras.layers.pooling.MaxPooling1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.MaxPooling2D:
  aliases: [tf.keras.layers.MaxPool2D]
  support: keras.layers.pooling.MaxPooling2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.MaxPooling3D:
  aliases: [tf.keras.layers.MaxPool3D]
  support: keras.layers.pooling.MaxPooling3D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.AveragePooling1D:
  aliases: [tf.keras.layers.AvgPool1D]
  support: keras.layers.pooling.AveragePooling1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.AveragePooling2D:
  aliases: [tf.keras.layers.AvgPool2D]
  support: keras.layers.pooling.AveragePooling2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.AveragePooling3D:
  aliases: [tf.keras.layers.AvgPool3D]
  support: keras.layers.pooling.AveragePooling3D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GlobalMaxPooling1D:
  aliases: [tf.keras.layers.GlobalMaxPool1D]
  support: keras.layers.pooling.GlobalMaxPooling1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GlobalMaxPooling2D:
  aliases: [tf.keras.layers.GlobalMaxPool2D]
  support: keras.layers.pooling.GlobalMaxPooling2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GlobalMaxPooling3D:
  aliases: [tf.keras.layers.GlobalMaxPool3D]
  support: keras.layers.pooling.GlobalMaxPooling3D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GlobalAveragePooling1D:
  aliases: [tf.keras.layers.GlobalAvgPool1D]
  support: keras.layers.pooling.GlobalAveragePooling1D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GlobalAveragePooling2D:
  aliases: [tf.keras.layers.GlobalAvgPool2D]
  support: keras.layers.pooling.GlobalAveragePooling2D
  tested_in: tests/keras/test_layers.py

tf.keras.layers.GlobalAveragePooling3D:
  aliases: [tf.keras.layers.GlobalAvgPool3D]
  support: keras.layers.pooling.GlobalAveragePooling3D
  tested_in: tests/keras/test_layers.py
