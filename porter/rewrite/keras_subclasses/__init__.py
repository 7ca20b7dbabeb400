"""Finds the user's Keras classes, and the layers in them, that can be the target's own modules."""
