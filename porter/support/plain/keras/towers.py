"""`multi_gpu_model`, on one device."""

from __future__ import annotations

from typing import Any


def _normalizes_batches(layer: Any) -> bool:
    return hasattr(layer, "moving_variance") or any(map(_normalizes_batches, getattr(layer, "layers", ())))


def multi_gpu_model(
    model: Any, gpus: Any = None, cpu_merge: bool = True, cpu_relocation: bool = False
) -> Any:
    """Keras runs a share of the batch on each GPU and joins the results, which changes only batch statistics."""
    if _normalizes_batches(model):
        raise NotImplementedError(
            "multi_gpu_model normalizes each GPU's share of a batch apart: use a MirroredStrategy, or remove the call"
        )
    return model
