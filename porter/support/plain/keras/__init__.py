"""The bookkeeping of Keras."""
