version: 1

tf.nn.conv2d:
  support: convolution.convolution as conv2d
  returns: floating(input)
  samples:
    - tf.nn.conv2d(real(2, 8, 7, 3), real(3, 3, 3, 2), 2, "SAME")
    - tf.nn.conv2d(real(1, 6, 6, 2), real(2, 4, 2, 3), [1, 1, 1, 1], "SAME")
    - code: tf.nn.conv2d(real(1, 7, 7, 2), real(3, 3, 2, 2), 1, "SAME", dilations=2)
      gradient: TensorFlow has none for dilation on the CPU.
    - tf.nn.conv2d(real(1, 5, 5, 2), real(2, 2, 2, 2), [1, 2], [[0, 0], [1, 2], [0, 1], [0, 0]])
    - tf.nn.conv2d(real(2, 1, 4, 4, 2), real(2, 2, 2, 3), 1, "VALID")
    - code: tf.nn.conv2d(real(1, 4, 4, 4), real(3, 3, 2, 6), 1, "SAME")
      gradient: TensorFlow has none for groups on the CPU.

tf.nn.conv1d:
  support: convolution.conv1d
  returns: floating(input)
  samples:
    - tf.nn.conv1d(real(2, 8, 3), real(3, 3, 2), stride=2, padding="SAME")
    - code: tf.nn.conv1d(real(2, 8, 3), real(2, 3, 2), [1, 1, 1], "VALID", dilations=3)
      gradient: TensorFlow has none for dilation on the CPU.

tf.nn.conv3d:
  support: convolution.convolution as conv3d
  returns: floating(input)
  samples:
    - tf.nn.conv3d(real(1, 4, 5, 4, 2), real(2, 3, 3, 2, 2), [1, 1, 2, 2, 1], "SAME")

tf.nn.convolution:
  support: convolution.convolution
  returns: floating(input)
  samples:
    - tf.nn.convolution(real(1, 7, 2), real(3, 2, 2), padding="SAME", dilations=2)

tf.compat.v1.nn.conv2d:
  signature: "input, filters, strides, padding, use_cudnn_on_gpu: ignored = True, data_format='NHWC', dilations=None, name=None"
  renamed: {filter: filters}
  support: convolution.convolution as conv2d
  returns: floating(input)
  samples:
    - tf.nn.conv2d(real(1, 6, 6, 2), filter=real(3, 3, 2, 2), strides=[1, 2, 2, 1], padding="SAME")
    - code: tf.nn.conv2d(real(1, 6, 6, 2), real(3, 3, 2, 2), [1, 1, 1, 1], "VALID", True, "NHWC", [1, 2, 1, 1])
      gradient: TensorFlow has none for dilation on the CPU.

tf.compat.v1.nn.conv1d:
  signature: "input, filters, stride, padding, use_cudnn_on_gpu: ignored = None, data_format=None, name=None, dilations=None"
  renamed: {value: input}
  by_position: 7
  support: convolution.conv1d
  returns: floating(input)
  samples:
    - tf.nn.conv1d(value=real(2, 8, 3), filters=real(3, 3, 2), stride=2, padding="SAME", use_cudnn_on_gpu=True)

tf.compat.v1.nn.conv3d:
  renamed: {filter: filters}
  support: convolution.convolution as conv3d
  returns: floating(input)
  samples:
    - tf.nn.conv3d(real(1, 3, 3, 3, 2), filter=real(2, 2, 2, 2, 1), strides=[1, 1, 1, 1, 1], padding="VALID")

tf.compat.v1.nn.convolution:
  signature: "input, filters, padding, strides=None, dilations=None, name=None, data_format=None"
  renamed: {filter: filters, dilation_rate: dilations}
  support: convolution.convolution
  returns: floating(input)
  samples:
    - tf.nn.convolution(real(1, 7, 2), real(3, 2, 2), "SAME", [2])
    - tf.nn.convolution(real(1, 7, 2), real(3, 2, 2), "VALID", dilation_rate=[2])

tf.nn.atrous_conv2d:
  support: convolution.atrous_conv2d
  returns: floating(value)
  samples:
    - tf.nn.atrous_conv2d(real(1, 7, 6, 2), real(3, 2, 2, 2), 3, "SAME")

tf.nn.atrous_conv2d_transpose:
  support: convolution.atrous_conv2d_transpose
  returns: floating(value)
  samples:
    - tf.nn.atrous_conv2d_transpose(real(1, 5, 5, 2), real(3, 3, 3, 2), [1, 5, 5, 3], 2, "SAME")

tf.nn.conv2d_transpose:
  support: convolution.conv_transpose as conv2d_transpose
  returns: floating(input)
  samples:
    - tf.nn.conv2d_transpose(real(1, 4, 4, 2), real(3, 3, 3, 2), [1, 8, 7, 3], 2)
    - tf.nn.conv2d_transpose(real(1, 4, 4, 2), real(2, 2, 3, 2), [1, 12, 12, 3], 3, "SAME")
    - tf.nn.conv2d_transpose(real(2, 3, 3, 2), real(3, 3, 1, 2), [2, 8, 7, 1], [1, 2, 2, 1], "VALID")

tf.nn.conv1d_transpose:
  support: convolution.conv_transpose as conv1d_transpose
  returns: floating(input)
  samples:
    - tf.nn.conv1d_transpose(real(2, 4, 2), real(3, 3, 2), [2, 8, 3], 2)

tf.nn.conv3d_transpose:
  support: convolution.conv_transpose as conv3d_transpose
  returns: floating(input)
  samples:
    - tf.nn.conv3d_transpose(real(1, 2, 2, 2, 2), real(3, 2, 3, 1, 2), [1, 4, 4, 3, 1], 2)

tf.nn.conv_transpose:
  support: convolution.conv_transpose
  returns: floating(input)
  samples:
    - tf.nn.conv_transpose(real(1, 3, 3, 2), real(4, 4, 2, 2), [1, 6, 6, 2], 2)

tf.compat.v1.nn.conv2d_transpose:
  aliases: [tf.compat.v1.nn.deconv2d]
  signature: "input, filters, output_shape, strides, padding='SAME', data_format='NHWC', name=None, dilations=None"
  renamed: {value: input, filter: filters}
  by_position: 7
  support: convolution.conv_transpose as conv2d_transpose
  returns: floating(input)
  samples:
    - tf.nn.conv2d_transpose(value=real(1, 3, 3, 2), filter=real(5, 5, 1, 2), output_shape=[1, 6, 6, 1], strides=[1, 2, 2, 1])

tf.compat.v1.nn.conv3d_transpose:
  signature: "input, filters, output_shape, strides, padding='SAME', data_format='NDHWC', name=None, dilations=None"
  renamed: {value: input, filter: filters}
  by_position: 7
  support: convolution.conv_transpose as conv3d_transpose
  returns: floating(input)
  samples:
    - tf.nn.conv3d_transpose(real(1, 2, 2, 2, 1), real(2, 2, 2, 1, 1), [1, 3, 3, 3, 1], [1, 1, 1, 1, 1], "VALID")

tf.nn.depthwise_conv2d:
  support: convolution.depthwise_conv as depthwise_conv2d
  returns: floating(input)
  samples:
    - tf.nn.depthwise_conv2d(real(1, 6, 6, 3), real(3, 3, 3, 2), [1, 2, 2, 1], "SAME")
    - tf.nn.depthwise_conv2d(real(1, 6, 6, 2), real(2, 2, 2, 1), [1, 1, 1, 1], "SAME", dilations=[2, 2])

tf.compat.v1.nn.depthwise_conv2d:
  signature: "input, filter, strides, padding, dilations=None, name=None, data_format=None"
  renamed: {rate: dilations}
  support: convolution.depthwise_conv as depthwise_conv2d
  returns: floating(input)
  samples:
    - tf.nn.depthwise_conv2d(real(1, 6, 6, 2), real(2, 2, 2, 2), [1, 1, 1, 1], "VALID", [2, 2])

tf.compat.v1.nn.depthwise_conv2d_native:
  support: convolution.depthwise_conv as depthwise_conv2d
  returns: floating(input)
  samples:
    - tf.nn.depthwise_conv2d_native(real(1, 4, 4, 2), real(2, 2, 2, 2), [1, 1, 1, 1], "SAME")

tf.nn.separable_conv2d:
  support: convolution.separable_conv as separable_conv2d
  returns: floating(input)
  samples:
    - tf.nn.separable_conv2d(real(1, 6, 6, 2), real(3, 3, 2, 2), real(1, 1, 4, 3), [1, 2, 2, 1], "SAME")

tf.compat.v1.nn.separable_conv2d:
  signature: "input, depthwise_filter, pointwise_filter, strides, padding, dilations=None, name=None, data_format=None"
  renamed: {rate: dilations}
  support: convolution.separable_conv as separable_conv2d
  returns: floating(input)
  samples:
    - tf.nn.separable_conv2d(real(1, 6, 6, 2), real(2, 2, 2, 1), real(1, 1, 2, 3), [1, 1, 1, 1], "SAME", rate=[2, 2])

tf.nn.dilation2d:
  support: convolution.dilation2d
  returns: like(input)
  samples:
    - tf.nn.dilation2d(real(1, 6, 5, 2), real(2, 3, 2), [1, 2, 1, 1], "SAME", "NHWC", [1, 1, 2, 1])

tf.compat.v1.nn.dilation2d:
  signature: "input, filters, strides, dilations, padding, name=None"
  renamed: {filter: filters, rates: dilations}
  support: convolution.dilation2d
  returns: like(input)
  samples:
    - tf.nn.dilation2d(real(1, 5, 5, 1), real(2, 2, 1), [1, 1, 1, 1], [1, 2, 2, 1], "VALID")

tf.nn.erosion2d:
  support: convolution.erosion2d
  returns: like(value)
  samples:
    - tf.nn.erosion2d(real(1, 6, 5, 2), real(2, 3, 2), [1, 1, 1, 1], "SAME", "NHWC", [1, 1, 1, 1])

tf.compat.v1.nn.erosion2d:
  signature: "value, filters, strides, dilations, padding, name=None"
  renamed: {kernel: filters, rates: dilations}
  support: convolution.erosion2d
  returns: like(value)
  samples:
    - tf.nn.erosion2d(real(1, 5, 5, 1), real(2, 2, 1), [1, 1, 1, 1], [1, 2, 2, 1], "VALID")

tf.compat.v1.nn.conv2d_backprop_input:
  aliases: [tf.nn.depthwise_conv2d_backprop_input, tf.nn.depthwise_conv2d_backprop_filter, tf.compat.v1.nn.conv2d_backprop_filter]
  unsupported: Gradient kernels are not ported. Differentiate the convolution, or use conv2d_transpose.

tf.nn.with_space_to_batch:
  unsupported: Pass the dilation to the convolution or the pool itself.
