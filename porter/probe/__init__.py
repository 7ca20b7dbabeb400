"""Measures which derivatives the ops of an installed framework have."""

from porter.probe.measuring import probe

__all__ = ["probe"]
