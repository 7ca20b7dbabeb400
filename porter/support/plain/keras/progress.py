"""Keras's progress bar."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable
from typing import Any

import numpy as np


class Progbar:
    """Redraws itself on a terminal. Elsewhere, and with `verbose=2`, it prints only its last line."""

    def __init__(
        self,
        target: int | None,
        width: int = 30,
        verbose: int = 1,
        interval: float = 0.05,
        stateful_metrics: Iterable[str] | None = None,
        unit_name: str = "step",
    ) -> None:
        self.target, self.width, self.verbose = target, width, verbose
        self.interval, self.unit_name = interval, unit_name
        self.stateful_metrics = set(stateful_metrics or ())
        self._sums: dict[str, tuple[Any, int]] = {}
        self._seen = self._drawn = 0
        self._start = self._shown = time.monotonic()
        self._live = verbose == 1 and hasattr(sys.stdout, "isatty") and sys.stdout.isatty()

    def is_due(self) -> bool:
        return self._live and time.monotonic() - self._shown >= self.interval

    def add(self, n: int, values: Iterable[tuple[str, Any]] | None = None) -> None:
        self.update(self._seen + n, values)

    def update(
        self, current: int, values: Iterable[tuple[str, Any]] | None = None, finalize: bool | None = None
    ) -> None:
        for name, value in values or ():
            number = float(value) if getattr(value, "ndim", 0) == 0 else float(np.mean(value.tolist()))
            total, count = (0.0, 0) if name in self.stateful_metrics else self._sums.get(name, (0.0, 0))
            weight = max(current - self._seen, 1)
            self._sums[name] = total + number * weight, count + weight
        self._seen = current
        if finalize is None:
            finalize = self.target is not None and current >= self.target
        if self.verbose and (finalize or self.is_due()):
            line = self._line(finalize)
            start, end = "\r" if self._live else "", "\n" if finalize else ""
            print(start + line.ljust(self._drawn), end=end, flush=True)
            self._drawn, self._shown = len(line), time.monotonic()

    def _line(self, final: bool) -> str:
        elapsed, parts = time.monotonic() - self._start, [f"{self._seen}/{self.target or 'Unknown'}"]
        pace = elapsed / max(self._seen, 1)
        if self.target and self.verbose == 1:
            done = min(self.width, self.width * self._seen // self.target)
            parts[0] += f" [{'=' * done}{'.' * (self.width - done)}]"
        if final or not self.target:
            parts.append(f"{elapsed:.0f}s {pace * 1000:.0f}ms/{self.unit_name}")
        else:
            parts.append(f"ETA: {pace * (self.target - self._seen):.0f}s")
        for name, (total, count) in self._sums.items():
            parts.append(f"{name}: {total / count:{'.4f' if abs(total / count) > 1e-3 else '.4e'}}")
        return " - ".join(parts)
