"""Runs independent jobs on several cores."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")
_job: Callable[[int], Any]  # set in each worker


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def results_of(job: Callable[[int], T], count: int, workers: int) -> Iterator[tuple[int, T | None]]:
    """Yield `job(n)` for each n below `count`, as each ends. A job whose process dies gives None."""
    if min(workers, count) < 2 or not hasattr(os, "fork"):
        yield from ((number, job(number)) for number in range(count))
        return
    lost = []
    for number, result in _in_processes(job, list(range(count)), min(workers, count)):
        if result is None:
            lost.append(number)
        else:
            yield number, result
    # A death takes the whole pool along, so find the culprit by running each job that was lost alone.
    for number in lost:
        yield from _in_processes(job, [number], 1)


def _in_processes(
    job: Callable[[int], T], numbers: list[int], workers: int
) -> Iterator[tuple[int, T | None]]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    # Forked, so that the workers share the parsed project rather than receive a copy.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start, (job,))
    try:
        futures = {}
        for number in numbers:
            try:
                futures[pool.submit(_run, number)] = number
            except BrokenExecutor:
                yield number, None
        for future in as_completed(futures):
            yield futures[future], None if isinstance(future.exception(), BrokenExecutor) else future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Callable[[int], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # end quietly; the parent reports the interruption


def _run(number: int) -> Any:
    return _job(number)
