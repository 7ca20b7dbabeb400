# tf.layers.
version: 1

tf.compat.v1.layers.Layer:
  support: plain.v1.layer.LayerV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.Dense:
  support: plain.v1.layers.DenseV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.Conv1D:
  aliases: [tf.compat.v1.layers.Convolution1D]
  support: plain.v1.layers.Conv1DV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.Conv2D:
  aliases: [tf.compat.v1.layers.Convolution2D]
  support: plain.v1.layers.Conv2DV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.Conv3D:
  aliases: [tf.compat.v1.layers.Convolution3D]
  support: plain.v1.layers.Conv3DV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.Conv2DTranspose:
  support: plain.v1.layers.Conv2DTransposeV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.Conv3DTranspose:
  support: plain.v1.layers.Conv3DTransposeV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.SeparableConv1D:
  support: plain.v1.layers.SeparableConv1DV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.SeparableConv2D:
  support: plain.v1.layers.SeparableConv2DV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.MaxPooling2D:
  aliases: [tf.compat.v1.layers.MaxPooling1D, tf.compat.v1.layers.MaxPooling3D]
  support: plain.v1.layers.MaxPoolingV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.AveragePooling2D:
  aliases: [tf.compat.v1.layers.AveragePooling1D, tf.compat.v1.layers.AveragePooling3D]
  support: plain.v1.layers.AveragePoolingV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.Dropout:
  support: plain.v1.layers.DropoutV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.Flatten:
  support: plain.v1.layers.FlattenV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.BatchNormalization:
  support: plain.v1.batch_norm.BatchNormalizationV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.dense:
  support: plain.v1.layers.dense
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.conv2d:
  aliases: [tf.compat.v1.layers.conv1d, tf.compat.v1.layers.conv3d]
  support: plain.v1.layers.conv_layer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.conv2d_transpose:
  aliases: [tf.compat.v1.layers.conv3d_transpose]
  support: plain.v1.layers.conv_transpose_layer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.separable_conv2d:
  aliases: [tf.compat.v1.layers.separable_conv1d]
  support: plain.v1.layers.separable_conv_layer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.max_pooling2d:
  aliases: [tf.compat.v1.layers.max_pooling1d, tf.compat.v1.layers.max_pooling3d]
  support: plain.v1.layers.max_pooling
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.average_pooling2d:
  aliases: [tf.compat.v1.layers.average_pooling1d, tf.compat.v1.layers.average_pooling3d]
  support: plain.v1.layers.average_pooling
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.dropout:
  support: plain.v1.layers.dropout_layer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.flatten:
  support: plain.v1.layers.flatten_layer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.batch_normalization:
  support: plain.v1.batch_norm.batch_norm_layer
  tested_in: tests/contrib/test_programs.py

tf.python.layers.utils.conv_output_length:
  support: plain.v1.contrib.framework.conv_output_length
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.layers.*:
  unsupported: Use the layer of the same name in tf.keras.layers, and convert again.
