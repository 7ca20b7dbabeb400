version: 1

tf.keras.layers.Layer:
  aliases: [tf.keras.Layer]
  support: keras.layer.Layer
  tested_in: tests/keras/test_programs.py

tf.keras.layers.InputSpec:
  aliases: [tf.keras.InputSpec]
  support: plain.keras.calls.InputSpec
  tested_in: tests/convert/test_names.py

tf.keras.layers.InputLayer:
  support: keras.model.InputLayer
  tested_in: tests/convert/test_names.py

tf.keras.Input:
  aliases: [tf.keras.layers.Input, tf.keras.models.Input]
  support: keras.model.Input
  tested_in: tests/keras/test_programs.py

tf.keras.Model:
  aliases: [tf.keras.models.Model, tf.keras.models.Functional, tf.keras.models.Network, tf.keras.layers.Network]
  support: keras.model.Model
  tested_in: tests/keras/test_programs.py

tf.keras.Sequential:
  aliases: [tf.keras.models.Sequential]
  support: keras.model.Sequential
  tested_in: tests/keras/test_programs.py

tf.keras.Variable:
  support: keras.variables.tracked_variable
  stateful: true
  tested_in: tests/keras/test_programs.py

tf.keras.models.load_model:
  aliases: [tf.keras.saving.load_model]
  support: keras.loading.load_model
  stateful: true
  tested_in: tests/keras/test_saving.py

tf.keras.models.model_from_json:
  support: keras.loading.model_from_json
  stateful: true
  tested_in: tests/keras/test_saving.py

tf.keras.layers.deserialize:
  aliases: [tf.keras.models.model_from_config, tf.keras.saving.deserialize_keras_object, tf.keras.utils.deserialize_keras_object]
  support: keras.loading.deserialize_layer
  stateful: true
  tested_in: tests/convert/test_names.py

tf.keras.models.save_model:
  aliases: [tf.keras.saving.save_model]
  support: plain.keras.saving.save_model
  stateful: true
  tested_in: tests/convert/test_names.py

tf.keras.models.clone_model:
  support: plain.keras.architectures.clone_model
  returns: same(model)
  stateful: true
  tested_in: tests/keras/test_saving.py

tf.keras.utils.get_custom_objects:
  aliases: [tf.keras.saving.get_custom_objects]
  support: plain.keras.architectures.get_custom_objects
  tested_in: tests/convert/test_names.py

tf.keras.utils.register_keras_serializable:
  aliases: [tf.keras.saving.register_keras_serializable]
  support: plain.keras.architectures.register_keras_serializable
  tested_in: tests/convert/test_names.py

tf.keras.utils.get_registered_name:
  aliases: [tf.keras.saving.get_registered_name]
  support: plain.keras.architectures.get_registered_name
  tested_in: tests/convert/test_names.py

tf.keras.utils.get_registered_object:
  aliases: [tf.keras.saving.get_registered_object]
  support: plain.keras.architectures.get_registered_object
  tested_in: tests/convert/test_names.py

tf.keras.utils.custom_object_scope:
  aliases: [tf.keras.saving.custom_object_scope, tf.keras.utils.CustomObjectScope, tf.keras.saving.CustomObjectScope]
  support: plain.keras.architectures.custom_object_scope
  tested_in: tests/convert/test_names.py

tf.keras.utils.serialize_keras_object:
  aliases: [tf.keras.saving.serialize_keras_object, tf.keras.layers.serialize]
  support: plain.keras.architectures.serialize_keras_object
  tested_in: tests/convert/test_names.py

tf.keras.callbacks.Callback:
  support: plain.keras.callback.Callback
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.CallbackList:
  support: plain.keras.callback.CallbackList
  tested_in: tests/convert/test_names.py

tf.keras.callbacks.History:
  support: plain.keras.callback.History
  tested_in: tests/convert/test_names.py

tf.keras.callbacks.ProgbarLogger:
  support: plain.keras.callback.ProgbarLogger
  tested_in: tests/convert/test_names.py

tf.keras.callbacks.EarlyStopping:
  support: plain.keras.callbacks.EarlyStopping
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.ReduceLROnPlateau:
  support: plain.keras.callbacks.ReduceLROnPlateau
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.LearningRateScheduler:
  support: plain.keras.callbacks.LearningRateScheduler
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.ModelCheckpoint:
  support: plain.keras.callbacks.ModelCheckpoint
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.BackupAndRestore:
  support: plain.keras.callbacks.BackupAndRestore
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.TerminateOnNaN:
  support: plain.keras.callbacks.TerminateOnNaN
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.CSVLogger:
  support: plain.keras.callbacks.CSVLogger
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.LambdaCallback:
  support: plain.keras.callbacks.LambdaCallback
  tested_in: tests/keras/test_programs.py

tf.keras.callbacks.TensorBoard:
  support: plain.keras.tensorboard.TensorBoard
  note: >-
    The port logs scalars and histograms of weights, but no graph, images, embeddings or profile.
  tested_in: tests/keras/test_utilities.py

tf.keras.mixed_precision.Policy:
  aliases: [tf.keras.DTypePolicy, tf.keras.mixed_precision.DTypePolicy]
  support: plain.keras.settings.Policy
  tested_in: tests/convert/test_names.py

tf.keras.mixed_precision.global_policy:
  aliases: [tf.keras.mixed_precision.dtype_policy, tf.keras.config.dtype_policy]
  support: plain.keras.settings.global_policy
  tested_in: tests/convert/test_names.py

tf.keras.mixed_precision.set_global_policy:
  aliases: [tf.keras.mixed_precision.set_dtype_policy, tf.keras.config.set_dtype_policy, tf.keras.mixed_precision.set_policy]
  support: plain.keras.settings.set_global_policy
  stateful: true
  note: >-
    A mixed policy runs layers under the target's autocast, which rounds at other places than TensorFlow.
  tested_in: tests/keras/test_utilities.py

tf.keras.mixed_precision.LossScaleOptimizer:
  aliases: [tf.keras.optimizers.LossScaleOptimizer]
  support: keras.loss_scaling.LossScaleOptimizer
  tested_in: tests/keras/test_utilities.py
  samples:
    - |
      w = tf.Variable([1.0, 2.0])
      optimizer = tf.keras.mixed_precision.LossScaleOptimizer(tf.keras.optimizers.SGD(0.25), initial_scale=8.0)
      for factor in (1.0, float("inf"), 2.0):
          with tf.GradientTape() as tape:
              loss = optimizer.get_scaled_loss(tf.reduce_sum(w * w) * factor)
          optimizer.apply_gradients(zip(optimizer.get_unscaled_gradients(tape.gradient(loss, [w])), [w]))
      w + 0.0, float(optimizer.loss_scale)

tf.keras.__version__:
  value: ps.plain.keras.settings.keras_version()
  returns: str
  tested_in: tests/keras/test_utilities.py

tf.keras.version:
  support: plain.keras.settings.keras_version
  tested_in: tests/keras/test_utilities.py
