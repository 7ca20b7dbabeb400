# TensorFlow 1's tf.losses.
version: 1

tf.compat.v1.losses.Reduction:
  support: plain.v1.losses.ReductionV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.mean_squared_error:
  support: plain.v1.losses.mean_squared_error_v1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.absolute_difference:
  support: plain.v1.losses.absolute_difference
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.compute_weighted_loss:
  support: plain.v1.losses.compute_weighted_loss
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.cosine_distance:
  support: plain.v1.losses.cosine_distance
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.hinge_loss:
  support: plain.v1.losses.hinge_loss
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.huber_loss:
  support: plain.v1.losses.huber_loss
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.log_loss:
  support: plain.v1.losses.log_loss
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.mean_pairwise_squared_error:
  support: plain.v1.losses.mean_pairwise_squared_error
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.sigmoid_cross_entropy:
  support: plain.v1.losses.sigmoid_cross_entropy
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.softmax_cross_entropy:
  support: plain.v1.losses.softmax_cross_entropy
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.sparse_softmax_cross_entropy:
  support: plain.v1.losses.sparse_softmax_cross_entropy
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.add_loss:
  aliases: [tf.contrib.losses.add_loss]
  support: plain.v1.losses.add_loss
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.get_losses:
  aliases: [tf.contrib.losses.get_losses]
  support: plain.v1.losses.get_losses
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.get_regularization_loss:
  support: plain.v1.losses.get_regularization_loss
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.get_regularization_losses:
  aliases: [tf.contrib.losses.get_regularization_losses]
  support: plain.v1.losses.get_regularization_losses
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.losses.get_total_loss:
  aliases: [tf.contrib.losses.get_total_loss]
  support: plain.v1.losses.get_total_loss
  tested_in: tests/contrib/test_programs.py
