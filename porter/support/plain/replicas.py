"""The hooks through which training reaches the other processes. They do nothing in a single process."""

from __future__ import annotations

from typing import Any

GROUP: list[Any] = []  # holds the process group, once a mirrored strategy has found several processes


def replica_count() -> int:
    return GROUP[0].count if GROUP else 1


def is_chief() -> bool:
    return not GROUP or GROUP[0].rank == 0


def wait_for_replicas() -> None:
    if GROUP:
        GROUP[0].barrier()


def _in_step() -> bool:
    return bool(GROUP) and GROUP[0].in_step


def replicas_in_step() -> int:
    """How many replicas share the batch that is being worked on."""
    return GROUP[0].count if _in_step() else 1


def mirror(variable: Any) -> None:
    """Give a variable that is created during a step the first replica's value."""
    if _in_step():
        GROUP[0].mirror(variable)


def summed_gradients(gradients: list[Any]) -> list[Any]:
    return GROUP[0].summed_gradients(gradients) if _in_step() else gradients


def mean_over_replicas(loss: Any) -> Any:
    """Scale a loss that is a mean over this replica's examples, so that the sum is a mean over all."""
    return GROUP[0].scaled_loss(loss) if _in_step() else loss


def run_train_step(model: Any, batch: Any) -> Any:
    return GROUP[0].train_step(model, batch) if GROUP and not _in_step() else model.train_step(batch)
