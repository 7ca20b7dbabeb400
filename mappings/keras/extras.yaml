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
