"""Rewrites Keras's functional models as subclasses, which the converter then ports as it does any class."""
