"""Runs a program on shapes in place of values, to learn what reaches each Keras layer."""
