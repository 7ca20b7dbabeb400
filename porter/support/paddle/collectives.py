"""paddle.distributed, for the processes that its launcher starts."""

from __future__ import annotations

import os
from typing import Any

import paddle


def launched() -> bool:
    return int(os.environ.get("PADDLE_TRAINERS_NUM", "1")) > 1


def join() -> tuple[int, int]:
    """Return this process's rank, and the number of processes."""
    if not paddle.distributed.is_initialized():
        paddle.distributed.init_parallel_env()
    return paddle.distributed.get_rank(), paddle.distributed.get_world_size()


def summed(value: paddle.Tensor) -> paddle.Tensor:
    paddle.distributed.all_reduce(value)
    return value


def gathered(value: Any) -> list[Any]:
    values: list[Any] = []
    paddle.distributed.all_gather_object(values, value)
    return values


def random_state() -> Any:
    return paddle.get_rng_state()


def set_random_state(state: Any) -> None:
    paddle.set_rng_state(state)


def seed(number: int) -> None:
    paddle.seed(number)
