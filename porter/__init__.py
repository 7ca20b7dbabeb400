"""Ports TensorFlow code to PyTorch and PaddlePaddle, and proves the port right."""

__version__ = "0.1.0"
