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

tf.keras.layers.Add:
  support: keras.layers.merging.Add
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Subtract:
  support: keras.layers.merging.Subtract
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Multiply:
  support: keras.layers.merging.Multiply
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Average:
  support: keras.layers.merging.Average
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Maximum:
  support: keras.layers.merging.Maximum
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Minimum:
  support: keras.layers.merging.Minimum
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Concatenate:
  support: keras.layers.merging.Concatenate
  tested_in: tests/keras/test_layers.py

tf.keras.layers.Dot:
  support: keras.layers.merging.Dot
  tested_in: tests/keras/test_layers.py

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

tf.keras.layers.add:
  support: keras.layers.merging.merge_add
  tested_in: tests/keras/test_layers.py

tf.keras.layers.subtract:
  support: keras.layers.merging.merge_subtract
  tested_in: tests/keras/test_layers.py

tf.keras.layers.multiply:
  support: keras.layers.merging.merge_multiply
  tested_in: tests/keras/test_layers.py

tf.keras.layers.average:
  support: keras.layers.merging.merge_average
  tested_in: tests/keras/test_layers.py

tf.keras.layers.maximum:
  support: keras.layers.merging.merge_maximum
  tested_in: tests/keras/test_layers.py

tf.keras.layers.minimum:
  support: keras.layers.merging.merge_minimum
  tested_in: tests/keras/test_layers.py

tf.keras.layers.concatenate:
  support: keras.layers.merging.merge_concatenate
  tested_in: tests/keras/test_layers.py

tf.keras.layers.dot:
  support: keras.layers.merging.merge_dot
  tested_in: tests/keras/test_layers.py

tf.keras.layers.LocallyConnected1D:
  unsupported: Neither target has convolutions with unshared weights. Write it as an einsum over image patches.

tf.keras.layers.LocallyConnected2D:
  unsupported: Neither target has convolutions with unshared weights. Write it as an einsum over image patches.

tf.keras.layers.DenseFeatures:
  unsupported: Feature columns are not ported. Encode each feature with a preprocessing layer, and concatenate.

tf.keras.layers.Hashing:
  aliases: [tf.keras.layers.experimental.preprocessing.Hashing]
  unsupported: The hashing layers are not ported. Hash the values in the input pipeline, or use StringLookup.

tf.keras.layers.HashedCrossing:
  aliases: [tf.keras.layers.experimental.preprocessing.HashedCrossing]
  unsupported: The hashing layers are not ported. Hash the values in the input pipeline, or use StringLookup.

tf.keras.layers.experimental.SyncBatchNormalization:
  unsupported: Statistics are not shared between processes. On one device use BatchNormalization; on several, the target's SyncBatchNorm.

tf.keras.layers.AdaptiveAveragePooling1D:
  aliases:
    [tf.keras.layers.AdaptiveAveragePooling2D, tf.keras.layers.AdaptiveAveragePooling3D,
     tf.keras.layers.AdaptiveMaxPooling1D, tf.keras.layers.AdaptiveMaxPooling2D,
     tf.keras.layers.AdaptiveMaxPooling3D]
  unsupported: Keras places these windows in its own way. Use a pooling layer of a fixed size, or the target's adaptive pooling.

tf.keras.layers.AugMix:
  aliases:
    [tf.keras.layers.AutoContrast, tf.keras.layers.CutMix, tf.keras.layers.Equalization,
     tf.keras.layers.MixUp, tf.keras.layers.RandAugment, tf.keras.layers.RandomColorDegeneration,
     tf.keras.layers.RandomColorJitter, tf.keras.layers.RandomElasticTransform,
     tf.keras.layers.RandomErasing, tf.keras.layers.RandomGaussianBlur, tf.keras.layers.RandomGrayscale,
     tf.keras.layers.RandomHue, tf.keras.layers.RandomInvert, tf.keras.layers.RandomPerspective,
     tf.keras.layers.RandomPosterization, tf.keras.layers.RandomSaturation, tf.keras.layers.RandomSharpness,
     tf.keras.layers.RandomShear, tf.keras.layers.Solarization]
  unsupported: This augmentation is not ported. Use torchvision.transforms or paddle.vision.transforms.

tf.keras.layers.MelSpectrogram:
  aliases: [tf.keras.layers.STFTSpectrogram]
  unsupported: The audio layers are not ported. Build them from tf.signal, which is.

tf.keras.layers.TFSMLayer:
  aliases: [tf.keras.layers.JaxLayer, tf.keras.layers.FlaxLayer, tf.keras.layers.TorchModuleWrapper]
  unsupported: It runs a model of another framework. Port that model, and use it as a layer.
