"""Finds the lines that break a gradient, without running anything."""
