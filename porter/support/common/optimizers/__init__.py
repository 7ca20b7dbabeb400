"""Optimizers of the target, with TensorFlow's update rules."""
