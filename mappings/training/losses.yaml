version: 1

tf.keras.losses.Loss:
  support: losses.base.Loss
  tested_in: tests/training/test_losses.py

tf.keras.losses.Reduction:
  support: plain.training.loss.Reduction
  tested_in: tests/convert/test_names.py

tf.keras.losses.MeanSquaredError:
  support: losses.classes.MeanSquaredError
  tested_in: tests/training/test_losses.py

tf.keras.losses.MeanAbsoluteError:
  support: losses.classes.MeanAbsoluteError
  tested_in: tests/training/test_losses.py

tf.keras.losses.MeanAbsolutePercentageError:
  support: losses.classes.MeanAbsolutePercentageError
  tested_in: tests/training/test_losses.py

tf.keras.losses.MeanSquaredLogarithmicError:
  support: losses.classes.MeanSquaredLogarithmicError
  tested_in: tests/training/test_losses.py

tf.keras.losses.LogCosh:
  support: losses.classes.LogCosh
  tested_in: tests/training/test_losses.py

tf.keras.losses.Hinge:
  support: losses.classes.Hinge
  tested_in: tests/training/test_losses.py

tf.keras.losses.SquaredHinge:
  support: losses.classes.SquaredHinge
  tested_in: tests/training/test_losses.py

tf.keras.losses.CategoricalHinge:
  support: losses.classes.CategoricalHinge
  tested_in: tests/training/test_losses.py

tf.keras.losses.Poisson:
  support: losses.classes.Poisson
  tested_in: tests/training/test_losses.py

tf.keras.losses.KLDivergence:
  support: losses.classes.KLDivergence
  tested_in: tests/training/test_losses.py

tf.keras.losses.CosineSimilarity:
  support: losses.classes.CosineSimilarity
  tested_in: tests/training/test_losses.py

tf.keras.losses.Huber:
  support: losses.classes.Huber
  tested_in: tests/training/test_losses.py

tf.keras.losses.BinaryCrossentropy:
  support: losses.classes.BinaryCrossentropy
  tested_in: tests/convert/test_names.py

tf.keras.losses.CategoricalCrossentropy:
  support: losses.classes.CategoricalCrossentropy
  tested_in: tests/convert/test_names.py

tf.keras.losses.SparseCategoricalCrossentropy:
  support: losses.classes.SparseCategoricalCrossentropy
  tested_in: tests/training/test_losses.py

tf.keras.losses.BinaryFocalCrossentropy:
  support: losses.classes.BinaryFocalCrossentropy
  tested_in: tests/training/test_losses.py

tf.keras.losses.CategoricalFocalCrossentropy:
  support: losses.classes.CategoricalFocalCrossentropy
  tested_in: tests/convert/test_names.py

tf.keras.losses.Dice:
  support: losses.classes.Dice
  tested_in: tests/training/test_losses.py

tf.keras.losses.Tversky:
  support: losses.classes.Tversky
  tested_in: tests/training/test_losses.py

tf.keras.losses.CategoricalGeneralizedCrossEntropy:
  support: losses.classes.CategoricalGeneralizedCrossEntropy
  tested_in: tests/training/test_losses.py

tf.keras.losses.mean_squared_error:
  aliases: [tf.keras.losses.mse, tf.keras.losses.MSE, tf.keras.metrics.mean_squared_error, tf.keras.metrics.mse, tf.keras.metrics.MSE]
  signature: "y_true: free, y_pred: free"
  native:
    - when: is_float32(y_true) and is_float32(y_pred) and is_keras2(y_pred)
      torch: torch.mean(torch.square(y_pred - y_true), dim=-1)
      paddle: paddle.mean(paddle.square(y_pred - y_true), axis=-1)
  support: losses.functions.mean_squared_error
  returns: like(y_pred)
  samples:
    - tf.keras.losses.mean_squared_error(real(3, 2), real(3, 2))
    - tf.keras.losses.mean_squared_error(real(3), real(3, 1)), tf.keras.losses.mean_squared_error(whole(3, 2), real(3, 2))

tf.keras.losses.mean_absolute_error:
  aliases: [tf.keras.losses.mae, tf.keras.losses.MAE, tf.keras.metrics.mean_absolute_error, tf.keras.metrics.mae, tf.keras.metrics.MAE]
  signature: "y_true: free, y_pred: free"
  native:
    - when: is_float32(y_true) and is_float32(y_pred) and is_keras2(y_pred)
      torch: torch.mean(torch.abs(y_pred - y_true), dim=-1)
      paddle: paddle.mean(paddle.abs(y_pred - y_true), axis=-1)
  support: losses.functions.mean_absolute_error
  returns: like(y_pred)
  samples:
    - tf.keras.losses.mean_absolute_error(real(3), real(3, 1)), tf.keras.losses.mean_absolute_error(whole(3, 2), real(3, 2))

tf.keras.losses.mean_absolute_percentage_error:
  aliases: [tf.keras.losses.mape, tf.keras.losses.MAPE, tf.keras.metrics.mean_absolute_percentage_error, tf.keras.metrics.mape, tf.keras.metrics.MAPE]
  returns: floating(y_pred)
  support: losses.functions.mean_absolute_percentage_error
  tested_in: tests/convert/test_names.py

tf.keras.losses.mean_squared_logarithmic_error:
  aliases: [tf.keras.losses.msle, tf.keras.losses.MSLE, tf.keras.metrics.mean_squared_logarithmic_error, tf.keras.metrics.msle, tf.keras.metrics.MSLE]
  returns: floating(y_pred)
  support: losses.functions.mean_squared_logarithmic_error
  tested_in: tests/convert/test_names.py

tf.keras.losses.log_cosh:
  aliases: [tf.keras.losses.logcosh, tf.keras.metrics.log_cosh, tf.keras.metrics.logcosh]
  returns: floating(y_pred)
  support: losses.functions.log_cosh
  tested_in: tests/convert/test_names.py

tf.keras.losses.hinge:
  aliases: [tf.keras.metrics.hinge]
  returns: floating(y_pred)
  support: losses.functions.hinge
  tested_in: tests/convert/test_names.py

tf.keras.losses.squared_hinge:
  aliases: [tf.keras.metrics.squared_hinge]
  returns: floating(y_pred)
  support: losses.functions.squared_hinge
  tested_in: tests/convert/test_names.py

tf.keras.losses.categorical_hinge:
  aliases: [tf.keras.metrics.categorical_hinge]
  returns: floating(y_pred)
  support: losses.functions.categorical_hinge
  tested_in: tests/convert/test_names.py

tf.keras.losses.poisson:
  aliases: [tf.keras.metrics.poisson]
  returns: floating(y_pred)
  support: losses.functions.poisson as poisson_loss
  tested_in: tests/convert/test_names.py

tf.keras.losses.kl_divergence:
  aliases: [tf.keras.losses.kld, tf.keras.losses.KLD, tf.keras.losses.kullback_leibler_divergence, tf.keras.metrics.kl_divergence, tf.keras.metrics.kld, tf.keras.metrics.KLD, tf.keras.metrics.kullback_leibler_divergence]
  returns: floating(y_pred)
  support: losses.functions.kl_divergence
  tested_in: tests/convert/test_names.py

tf.keras.losses.cosine_similarity:
  aliases: [tf.keras.losses.cosine, tf.keras.losses.cosine_proximity]
  returns: floating(y_pred)
  support: losses.functions.cosine_similarity
  tested_in: tests/convert/test_names.py

tf.keras.losses.huber:
  aliases: [tf.keras.metrics.huber]
  returns: floating(y_pred)
  support: losses.functions.huber
  tested_in: tests/convert/test_names.py

tf.keras.losses.binary_crossentropy:
  aliases: [tf.keras.metrics.binary_crossentropy]
  returns: floating(y_pred)
  support: losses.crossentropy.binary_crossentropy
  samples:
    - tf.keras.losses.binary_crossentropy(unit(3, 2), unit(3, 2))

tf.keras.losses.categorical_crossentropy:
  aliases: [tf.keras.metrics.categorical_crossentropy]
  returns: floating(y_pred)
  support: losses.crossentropy.categorical_crossentropy
  samples:
    - tf.keras.losses.categorical_crossentropy(unit(3, 2), unit(3, 2), label_smoothing=0.1)

tf.keras.losses.sparse_categorical_crossentropy:
  aliases: [tf.keras.metrics.sparse_categorical_crossentropy]
  returns: floating(y_pred)
  support: losses.crossentropy.sparse_categorical_crossentropy
  samples:
    - tf.keras.losses.sparse_categorical_crossentropy(index(4, 3), real(3, 4), from_logits=True)

tf.keras.losses.binary_focal_crossentropy:
  aliases: [tf.keras.metrics.binary_focal_crossentropy]
  returns: floating(y_pred)
  support: losses.crossentropy.binary_focal_crossentropy
  tested_in: tests/convert/test_names.py

tf.keras.losses.categorical_focal_crossentropy:
  aliases: [tf.keras.metrics.categorical_focal_crossentropy]
  returns: floating(y_pred)
  support: losses.crossentropy.categorical_focal_crossentropy
  tested_in: tests/convert/test_names.py

tf.keras.losses.dice:
  aliases: [tf.keras.metrics.dice]
  returns: like(y_pred)
  support: losses.functions.dice
  tested_in: tests/convert/test_names.py

tf.keras.losses.tversky:
  aliases: [tf.keras.metrics.tversky]
  returns: like(y_pred)
  support: losses.functions.tversky
  tested_in: tests/convert/test_names.py

tf.keras.losses.categorical_generalized_cross_entropy:
  aliases: [tf.keras.metrics.categorical_generalized_cross_entropy]
  returns: like(y_pred)
  support: losses.functions.categorical_generalized_cross_entropy
  tested_in: tests/convert/test_names.py

tf.keras.losses.get:
  aliases: [tf.keras.losses.deserialize]
  support: losses.lookup.get_loss
  tested_in: tests/training/test_losses.py

tf.keras.losses.serialize:
  aliases: [tf.keras.metrics.serialize, tf.keras.optimizers.serialize, tf.keras.optimizers.schedules.serialize]
  support: plain.keras.identifiers.serialize_object
  tested_in: tests/convert/test_names.py

tf.keras.losses.CTC:
  aliases: [tf.keras.losses.ctc]
  unsupported: Keras's CTC loss is not ported. Call the target's ctc_loss with blank 0, or tf.nn.ctc_loss before converting.

tf.keras.losses.Circle:
  aliases: [tf.keras.losses.circle, tf.keras.losses.SparseCategoricalFocalCrossentropy, tf.keras.losses.sparse_categorical_focal_crossentropy]
  unsupported: This loss is not ported. Write it as a function of y_true and y_pred.
