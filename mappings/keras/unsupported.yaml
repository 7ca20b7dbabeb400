version: 1

tf.keras.applications.*:
  unsupported: >-
    Keras's pretrained networks are not ported. Take the network from torchvision.models or
    paddle.vision.models; it expects channels first, and its weights differ from Keras's.

tf.keras.utils.has_arg:
  unsupported: >-
    It is internal to Keras. Use `name in inspect.signature(function).parameters`.

tf.keras.utils.object_list_uid:
  unsupported: >-
    It is internal to Keras. Join the id() of each object.

tf.keras.utils.FeatureSpace:
  unsupported: >-
    It is not ported. Apply the preprocessing layers one by one.

tf.keras.utils.audio_dataset_from_directory:
  unsupported: >-
    It is not ported. List the files, and map tf.audio.decode_wav over them.

tf.keras.utils.split_dataset:
  unsupported: >-
    It is not ported. Use the dataset's take and skip.

tf.keras.utils.OrderedEnqueuer:
  aliases: [tf.keras.utils.GeneratorEnqueuer]
  unsupported: >-
    Keras's worker pools are not ported. Use the target's DataLoader.

tf.keras.wrappers.*:
  unsupported: >-
    The scikit-learn wrappers are not ported. Use skorch, or write fit and predict methods that call the
    model's.

tf.keras.callbacks.RemoteMonitor:
  unsupported: >-
    It is not ported. Send the logs from a LambdaCallback.

tf.keras.models.model_from_yaml:
  unsupported: >-
    Keras removed it, since it could run code from the file. Use to_json and model_from_json.

tf.keras.backend.get_session:
  unsupported: >-
    A ported Keras model runs eagerly and has no session. Remove the call, and use the model's own
    methods.

tf.keras.backend.gradients:
  unsupported: >-
    Gradients of symbolic Keras tensors are not ported. Call the model under a GradientTape.

tf.keras.backend.placeholder:
  unsupported: >-
    It is not ported. Use keras.Input, or call the code on tensors.

tf.keras.backend.rnn:
  unsupported: >-
    It is not ported. Write a cell and wrap it in layers.RNN, or loop over the time steps.

tf.keras.backend.ctc_decode:
  unsupported: >-
    It is not ported. Use tf.nn.ctc_greedy_decoder on the logarithms of the
    probabilities.

tf.keras.ops.*:
  unsupported: >-
    This function of keras.ops is not ported. Use TensorFlow's op of the same meaning, or the target's.

tf.keras.layers.Sequential:
  unsupported: Keras has no such name, so this line fails there too. Write keras.Sequential.

tf.keras.backend.normalize_batch_in_training:
  unsupported: It is not ported. Use tf.nn.moments and tf.nn.batch_normalization.

tf.keras.backend.conv2d_transpose:
  aliases: [tf.keras.backend.separable_conv2d]
  unsupported: It is not ported. Use the function of the same name in tf.nn, with the padding in capitals.

tf.keras.backend.print_tensor:
  unsupported: It is not ported. Call tf.print, and go on with the tensor itself.

tf.keras.utils.get_source_inputs:
  unsupported: It is not ported. Keep the Input that the tensor came from, and pass that to Model.
