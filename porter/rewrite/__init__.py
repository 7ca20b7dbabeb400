"""Turns TensorFlow source into source for a target."""
