"""TensorFlow 1 on the target: the shared deferred graph, with the target's arithmetic."""
