"""Follows names and values through a whole project, without running it."""
