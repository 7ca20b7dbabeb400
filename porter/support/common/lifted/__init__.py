"""What lifted TensorFlow 1 programs call, where eager TensorFlow has no name for it."""
