# TensorFlow 1's tf.metrics.
version: 1

tf.compat.v1.metrics.mean:
  aliases: [tf.contrib.metrics.streaming_mean]
  support: plain.v1.metrics.mean_v1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.accuracy:
  support: plain.v1.metrics.accuracy_v1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.auc:
  support: plain.v1.metrics.auc_v1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.precision:
  support: plain.v1.metrics.precision_v1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.recall:
  support: plain.v1.metrics.recall_v1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.mean_absolute_error:
  support: plain.v1.metrics.mean_absolute_error_metric
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.mean_squared_error:
  support: plain.v1.metrics.mean_squared_error_metric
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.mean_tensor:
  support: plain.v1.metrics.mean_tensor
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.root_mean_squared_error:
  support: plain.v1.metrics.root_mean_squared_error
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.percentage_below:
  support: plain.v1.metrics.percentage_below
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.true_positives:
  support: plain.v1.metrics.true_positives
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.true_negatives:
  support: plain.v1.metrics.true_negatives
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.false_positives:
  support: plain.v1.metrics.false_positives
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.false_negatives:
  support: plain.v1.metrics.false_negatives
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.precision_at_thresholds:
  support: plain.v1.metrics.precision_at_thresholds
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.recall_at_thresholds:
  support: plain.v1.metrics.recall_at_thresholds
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.mean_iou:
  support: plain.v1.metrics.mean_iou
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.mean_per_class_accuracy:
  support: plain.v1.metrics.mean_per_class_accuracy
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.metrics.*:
  unsupported: This metric is not ported. Compute each batch's value with tf ops and pass it to tf.metrics.mean, or use tf.keras.metrics.
