"""Keras on the target."""
