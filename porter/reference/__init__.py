"""TensorFlow's API on a numpy autograd. docs/reference.md describes it."""

from porter.reference.modules import MissingAPI, install, namespace

__all__ = ["MissingAPI", "install", "namespace"]
