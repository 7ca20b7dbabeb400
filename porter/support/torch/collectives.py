"""torch.distributed, for the processes that torchrun starts."""

from __future__ import annotations

import atexit
import os
from typing import Any

import torch


def launched() -> bool:
    return int(os.environ.get("WORLD_SIZE", "1")) > 1


def join() -> tuple[int, int]:
    """Return this process's rank, and the number of processes."""
    on_gpu = torch.get_default_device().type == "cuda"
    if on_gpu:
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", "0")))
        torch.set_default_device(torch.device("cuda", torch.cuda.current_device()))
    if not torch.distributed.is_initialized():
        torch.distributed.init_process_group("cpu:gloo,cuda:nccl" if on_gpu else "gloo")
        atexit.register(torch.distributed.destroy_process_group)
    return torch.distributed.get_rank(), torch.distributed.get_world_size()


def summed(value: torch.Tensor) -> torch.Tensor:
    torch.distributed.all_reduce(value)
    return value


def gathered(value: Any) -> list[Any]:
    values = [None] * torch.distributed.get_world_size()
    with torch.device("cpu"):
        torch.distributed.all_gather_object(values, value)
    return values


def random_state() -> Any:
    return torch.get_rng_state(), torch.cuda.get_rng_state() if torch.cuda.is_initialized() else None


def set_random_state(state: Any) -> None:
    torch.set_rng_state(state[0])
    if state[1] is not None:
        torch.cuda.set_rng_state(state[1])


def seed(number: int) -> None:
    torch.default_generator.manual_seed(number)
    if torch.cuda.is_initialized():
        torch.cuda.manual_seed(number)
