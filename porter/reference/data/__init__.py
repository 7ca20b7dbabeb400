"""tf.data, tf.io, checkpoints and summaries: the shared plumbing, on the reference's tensors."""
