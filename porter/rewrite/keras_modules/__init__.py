"""Finds the Keras models that the target's own modules can stand for."""
