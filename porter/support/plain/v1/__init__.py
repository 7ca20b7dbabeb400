"""TensorFlow 1's libraries of layers, losses and metrics, which only compose ops and variables."""
