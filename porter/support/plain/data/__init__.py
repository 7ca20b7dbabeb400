"""tf.data: pipelines of Python iterators, over tensors of any framework."""
