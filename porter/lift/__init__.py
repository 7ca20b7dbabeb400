"""Lifts a TensorFlow 1 graph program to eager TensorFlow source, where that provably keeps its numbers."""
