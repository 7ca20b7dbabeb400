"""`multi_gpu_model`, on one device."""

from __future__ import annotations

from typing import Any


def _normalizes_batches(layer: Any) -> bool:
    return hasattr(layer, "moving_variance") or any(map(_normalizes_batches, getattr(layer, "layers", ())))


def multi_gpu_model(
    model: Any, gpus: Any = None, cpu_merge: bool = True, cpu_relocation: bool = False
) -> Any:
    """Keras gives each GPU a share of the batch, which changes only the batch statistics."""
    if _normalizes_batches(model):
        raise NotImplementedError(
            "each GPU would normalize its own share of a batch: use a MirroredStrategy, or remove the call"
        )
    return model
