# contrib's losses, metrics and training helpers.
version: 1

tf.contrib.losses.softmax_cross_entropy:
  support: plain.v1.contrib.losses.slim_softmax_cross_entropy
  tested_in: tests/contrib/test_programs.py

tf.contrib.losses.sparse_softmax_cross_entropy:
  support: plain.v1.contrib.losses.slim_sparse_softmax_cross_entropy
  tested_in: tests/contrib/test_programs.py

tf.contrib.losses.sigmoid_cross_entropy:
  support: plain.v1.contrib.losses.slim_sigmoid_cross_entropy
  tested_in: tests/contrib/test_programs.py

tf.contrib.losses.mean_squared_error:
  support: plain.v1.contrib.losses.slim_mean_squared_error
  tested_in: tests/contrib/test_programs.py

tf.contrib.losses.absolute_difference:
  support: plain.v1.contrib.losses.slim_absolute_difference
  tested_in: tests/contrib/test_programs.py

tf.contrib.losses.log_loss:
  support: plain.v1.contrib.losses.slim_log_loss
  tested_in: tests/contrib/test_programs.py

tf.contrib.seq2seq.sequence_loss:
  support: plain.v1.contrib.losses.sequence_loss
  tested_in: tests/contrib/test_programs.py

tf.contrib.legacy_seq2seq.sequence_loss:
  support: plain.v1.contrib.losses.legacy_sequence_loss
  tested_in: tests/contrib/test_programs.py

tf.contrib.legacy_seq2seq.sequence_loss_by_example:
  support: plain.v1.contrib.losses.sequence_loss_by_example
  tested_in: tests/contrib/test_programs.py

tf.contrib.legacy_seq2seq.rnn_decoder:
  support: plain.v1.recurrence.rnn_decoder
  tested_in: tests/contrib/test_programs.py

tf.contrib.seq2seq.*:
  aliases: [tf.contrib.legacy_seq2seq.*]
  unsupported: Decoders, helpers and attention are not ported. Write the decoding loop with tf.while_loop or tf.nn.dynamic_rnn, and convert again.

tf.contrib.metrics.f1_score:
  support: plain.v1.metrics.f1_score_v1
  tested_in: tests/contrib/test_programs.py

tf.contrib.metrics.accuracy:
  support: plain.v1.metrics.batch_accuracy
  tested_in: tests/contrib/test_programs.py

tf.contrib.metrics.aggregate_metric_map:
  support: plain.v1.metrics.aggregate_metric_map
  tested_in: tests/contrib/test_programs.py

tf.contrib.metrics.streaming_accuracy:
  support: plain.v1.metrics.streaming_accuracy
  tested_in: tests/contrib/test_programs.py

tf.contrib.metrics.streaming_auc:
  support: plain.v1.metrics.streaming_auc
  tested_in: tests/contrib/test_programs.py

tf.contrib.metrics.streaming_precision:
  support: plain.v1.metrics.streaming_precision
  tested_in: tests/contrib/test_programs.py

tf.contrib.metrics.streaming_recall:
  support: plain.v1.metrics.streaming_recall
  tested_in: tests/contrib/test_programs.py

tf.contrib.metrics.streaming_mean_squared_error:
  support: plain.v1.metrics.streaming_mean_squared_error
  tested_in: tests/contrib/test_programs.py

tf.contrib.training.create_train_op:
  support: plain.v1.contrib.training.create_train_op
  tested_in: tests/contrib/test_programs.py

tf.contrib.training.clip_gradient_norms:
  aliases: [tf.contrib.layers.learning.clip_gradient_norms]
  support: plain.v1.contrib.training.clip_gradient_norms
  tested_in: tests/contrib/test_programs.py

tf.contrib.training.multiply_gradients:
  aliases: [tf.contrib.layers.learning.multiply_gradients]
  support: plain.v1.contrib.training.multiply_gradients
  tested_in: tests/contrib/test_programs.py

tf.contrib.layers.learning.create_train_op:
  support: plain.v1.contrib.training.slim_train_op
  tested_in: tests/contrib/test_programs.py

tf.contrib.opt.ScipyOptimizerInterface:
  support: plain.v1.contrib.training.ScipyOptimizerInterface
  tested_in: tests/contrib/test_programs.py
