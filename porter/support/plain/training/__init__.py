"""The bookkeeping of optimizers, schedules, losses and metrics."""
