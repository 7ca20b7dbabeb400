"""TensorFlow's ops on tensors: math, shapes, indexing, linear algebra, signals and control flow."""
