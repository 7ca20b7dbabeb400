"""What runs inside each side's process.

The original's side may be an old interpreter with only TensorFlow installed. So this package needs just
numpy and Python 3.7, and imports nothing from porter outside `on_reference`.
"""
