version: 1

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
