"""Finds the target's own module for a Keras layer, and proves that a program cannot tell them apart."""
