"""TensorFlow 1 on the reference: the shared deferred graph, with the reference's arithmetic."""
