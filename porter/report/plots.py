"""The geometry of a line chart. A template draws it as SVG."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

WIDTH, HEIGHT = 560, 190
LEFT, RIGHT, TOP, BOTTOM = 56, 12, 10, 26
SMALLEST = 1e-9  # where a logarithmic axis puts zero

Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Chart:
    series: dict[str, list[tuple[float, float]]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    limit: float | None
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = WIDTH - RIGHT


def _ticks(low: float, high: float, least: float = 0.0) -> list[float]:
    """Round numbers that enclose the range."""
    rough = ((high - low) or abs(high) or 1) / 4
    unit = 10.0 ** math.floor(math.log10(rough))
    step = max(next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough), least)
    first = math.floor(low / step)
    return [count * step for count in range(first, max(math.ceil(high / step), first + 1) + 1)]


def chart(series: dict[str, Points], logarithmic: bool = False, limit: float | None = None) -> Chart | None:
    def height(value: float) -> float:
        return math.log10(max(value, SMALLEST)) if logarithmic else value

    shown = {name: [(x, height(y)) for x, y in points if abs(y) < 1e300] for name, points in series.items()}
    everything = [point for points in shown.values() for point in points]
    if not everything:
        return None
    heights = [y for _, y in everything] + ([] if limit is None else [height(limit)])
    xs = _ticks(0, max(x for x, _ in everything), least=1)
    ys = _ticks(min(heights), max(heights), least=1 if logarithmic else 0)

    def across(x: float) -> float:
        return round(LEFT + x / xs[-1] * (WIDTH - LEFT - RIGHT), 1)

    def down(y: float) -> float:
        return round(TOP + (ys[-1] - y) / (ys[-1] - ys[0]) * (HEIGHT - TOP - BOTTOM), 1)

    return Chart(
        {name: [(across(x), down(y)) for x, y in points] for name, points in shown.items()},
        [(across(x), f"{x:g}") for x in xs],
        [(down(y), f"1e{y:.0f}" if logarithmic else f"{y:.4g}") for y in ys],
        None if limit is None else down(height(limit)),
    )
