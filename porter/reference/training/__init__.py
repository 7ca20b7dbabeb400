"""Clipping, optimizers, schedules, losses and metrics."""
