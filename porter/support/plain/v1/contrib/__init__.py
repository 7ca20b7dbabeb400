"""tf.contrib and slim."""
