"""Lists the tensors in TensorFlow's and Keras's weight files, and rewrites them as safetensors."""

from porter.weights.export import export_weights
from porter.weights.listing import StoredTensor, WeightFile, list_weights

__all__ = ["StoredTensor", "WeightFile", "export_weights", "list_weights"]
