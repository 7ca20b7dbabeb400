version: 1

tf.keras.metrics.Metric:
  support: metrics.base.Metric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.Accuracy:
  support: metrics.accuracy.Accuracy
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.BinaryAccuracy:
  support: metrics.accuracy.BinaryAccuracy
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.CategoricalAccuracy:
  support: metrics.accuracy.CategoricalAccuracy
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.SparseCategoricalAccuracy:
  support: metrics.accuracy.SparseCategoricalAccuracy
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.TopKCategoricalAccuracy:
  support: metrics.accuracy.TopKCategoricalAccuracy
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.SparseTopKCategoricalAccuracy:
  support: metrics.accuracy.SparseTopKCategoricalAccuracy
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.MeanSquaredError:
  support: metrics.errors.MeanSquaredErrorMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.MeanAbsoluteError:
  support: metrics.errors.MeanAbsoluteErrorMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.MeanAbsolutePercentageError:
  support: metrics.errors.MeanAbsolutePercentageErrorMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.MeanSquaredLogarithmicError:
  support: metrics.errors.MeanSquaredLogarithmicErrorMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.Hinge:
  support: metrics.errors.HingeMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.SquaredHinge:
  support: metrics.errors.SquaredHingeMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.CategoricalHinge:
  support: metrics.errors.CategoricalHingeMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.Poisson:
  support: metrics.errors.PoissonMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.KLDivergence:
  support: metrics.errors.KLDivergenceMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.BinaryCrossentropy:
  support: metrics.errors.BinaryCrossentropyMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.CategoricalCrossentropy:
  support: metrics.errors.CategoricalCrossentropyMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.SparseCategoricalCrossentropy:
  support: metrics.errors.SparseCategoricalCrossentropyMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.CosineSimilarity:
  support: metrics.errors.CosineSimilarityMetric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.LogCoshError:
  support: metrics.errors.LogCoshError
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.Mean:
  support: metrics.base.Mean
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.Sum:
  support: metrics.base.Sum
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.MeanMetricWrapper:
  support: metrics.base.MeanMetricWrapper
  tested_in: tests/convert/test_names.py

tf.keras.metrics.MeanRelativeError:
  support: metrics.base.MeanRelativeError
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.MeanTensor:
  support: metrics.base.MeanTensor
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.RootMeanSquaredError:
  support: metrics.base.RootMeanSquaredError
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.TruePositives:
  support: metrics.outcomes.TruePositives
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.TrueNegatives:
  support: metrics.outcomes.TrueNegatives
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.FalsePositives:
  support: metrics.outcomes.FalsePositives
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.FalseNegatives:
  support: metrics.outcomes.FalseNegatives
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.SensitivityAtSpecificity:
  support: metrics.outcomes.SensitivityAtSpecificity
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.SpecificityAtSensitivity:
  support: metrics.outcomes.SpecificityAtSensitivity
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.PrecisionAtRecall:
  support: metrics.outcomes.PrecisionAtRecall
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.RecallAtPrecision:
  support: metrics.outcomes.RecallAtPrecision
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.Precision:
  support: metrics.outcomes.Precision
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.Recall:
  support: metrics.outcomes.Recall
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.AUC:
  support: metrics.outcomes.AUC
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.IoU:
  support: metrics.scores.IoU
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.MeanIoU:
  support: metrics.scores.MeanIoU
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.BinaryIoU:
  support: metrics.scores.BinaryIoU
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.OneHotIoU:
  support: metrics.scores.OneHotIoU
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.OneHotMeanIoU:
  support: metrics.scores.OneHotMeanIoU
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.FBetaScore:
  support: metrics.scores.FBetaScore
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.F1Score:
  support: metrics.scores.F1Score
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.R2Score:
  support: metrics.scores.R2Score
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.binary_accuracy:
  support: metrics.matches.binary_accuracy
  gradient: false
  tested_in: tests/convert/test_names.py

tf.keras.metrics.categorical_accuracy:
  support: metrics.matches.categorical_accuracy
  gradient: false
  tested_in: tests/convert/test_names.py

tf.keras.metrics.sparse_categorical_accuracy:
  support: metrics.matches.sparse_categorical_accuracy
  gradient: false
  tested_in: tests/convert/test_names.py

tf.keras.metrics.top_k_categorical_accuracy:
  support: metrics.matches.top_k_categorical_accuracy
  gradient: false
  tested_in: tests/convert/test_names.py

tf.keras.metrics.sparse_top_k_categorical_accuracy:
  support: metrics.matches.sparse_top_k_categorical_accuracy
  gradient: false
  tested_in: tests/convert/test_names.py

tf.keras.metrics.get:
  aliases: [tf.keras.metrics.deserialize]
  support: metrics.lookup.get_metric
  tested_in: tests/training/test_metrics.py

tf.keras.metrics.PearsonCorrelation:
  aliases: [tf.keras.metrics.ConcordanceCorrelation, tf.keras.metrics.pearson_correlation, tf.keras.metrics.concordance_correlation]
  unsupported: This metric is not ported. Write it as a function of y_true and y_pred.
