version: 1

einops.layers.tensorflow.Rearrange:
  aliases: [einops.layers.keras.Rearrange]
  support: keras.layers.patterns.Rearrange
  tested_in: tests/convert/test_corpus_cases.py

einops.layers.tensorflow.Reduce:
  aliases: [einops.layers.keras.Reduce]
  support: keras.layers.patterns.Reduce
  tested_in: tests/convert/test_corpus_cases.py

einops.layers.tensorflow.*:
  aliases: [einops.layers.keras.*]
  unsupported: Write this layer with EinsumDense, or use the one of the same name in einops.layers.torch.

tf.keras.utils.plot_model:
  support: plain.keras.drawing.plot_model
  stateful: true
  tested_in: tests/convert/test_corpus_cases.py

tf.keras.utils.model_to_dot:
  support: plain.keras.drawing.model_to_dot
  tested_in: tests/convert/test_corpus_cases.py

tf.keras.utils.multi_gpu_model:
  support: plain.keras.towers.multi_gpu_model
  note: The port runs the whole batch on one device. For several GPUs, use a MirroredStrategy.
  tested_in: tests/convert/test_corpus_cases.py

tf.keras.backend.resize_images:
  support: keras.backend_extras.keras_resize_images
  samples:
    - tf.keras.backend.resize_images(real(1, 2, 3, 2), 2, 3, "channels_last")
    - tf.keras.backend.resize_images(real(1, 2, 3, 2), 2, 2, "channels_first", interpolation="bilinear")

tf.keras.backend.ctc_batch_cost:
  support: keras.backend_extras.ctc_batch_cost
  samples:
    - tf.keras.backend.ctc_batch_cost([[0.0, 2.0], [1.0, 0.0]], unit(2, 5, 4), [[5], [4]], [[2], [1]])
