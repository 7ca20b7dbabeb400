"""Keras on the numpy autograd."""
