"""How far apart two arrays are, and what the difference looks like."""

from __future__ import annotations

import itertools
import re
from typing import Any

import numpy as np

# Dates, times of day, versions, addresses, paths and the trimmings of a tensor's repr are not results.
_NOT_RESULTS = re.compile(
    r"\d{4}-\d\d-\d\d|\d+:\d\d:\d\d(\.\d+)?|\d+\.\d+\.\d+\S*|0x[0-9a-f]+|(?<![\w)\]])/[A-Za-z]\S*"
    r"|shape=[(\[][^)\]]*[)\]]|dtype[=:] ?'?[\w.]+|grad_fn=<\w+>|(place|device)=\S+"
)
_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:(?:\d+\.?(\d*)|\.(\d+))(?:[eE]([-+]?\d+))?|nan\b|inf\b)")


def printed_numbers(text: str) -> np.ndarray:
    """Each number in the text, beside the size of its last printed digit (0 for a whole number)."""
    rows = []
    for found in _NUMBER.finditer(_NOT_RESULTS.sub(" ", text)):
        decimals, exponent = len(found[1] or found[2] or ""), min(int(found[3] or 0), 300)
        rows.append((float(found[0]), 10.0 ** (exponent - decimals) if decimals or exponent else 0.0))
    return np.array(rows, np.float64).reshape(-1, 2)


def _wide(array: np.ndarray) -> np.ndarray:
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def largest(array: np.ndarray) -> float:
    return float(np.abs(array[np.isfinite(array)]).max(initial=0))


def excess(expected: np.ndarray, actual: np.ndarray, rtol: float, atol: Any, scale: Any = None) -> float:
    """The worst difference, as a multiple of `atol + rtol * scale`. Up to 1 is a match.

    An element's scale is its size, but at least that of a typical element: a sum that happens to
    cancel keeps the rounding error of its terms.
    """
    if expected.shape != actual.shape:
        return np.inf
    if "S" in (expected.dtype.kind, actual.dtype.kind) or {expected.dtype.kind, actual.dtype.kind} <= set(
        "iub"
    ):
        return 0.0 if np.array_equal(expected, actual) else np.inf
    if np.float16 in (expected.dtype, actual.dtype):
        rtol = max(rtol, 4e-3)
    with np.errstate(all="ignore"):
        expected, actual = _wide(expected), _wide(actual)
        difference = np.abs(expected - actual)
        if not np.isfinite(difference).all():
            same = (expected == actual) | (np.isnan(expected) & np.isnan(actual))
            difference = np.where(same, 0, np.where(np.isnan(difference), np.inf, difference))
            expected = np.where(np.isfinite(expected), expected, 0)
        if not difference.any():
            return 0.0
        if scale is None:
            sizes = np.abs(expected)
            others = sizes[sizes > 0]
            typical = np.partition(others, others.size // 2)[others.size // 2] if others.size else 0
            scale = np.maximum(sizes, typical)
        return float((difference / np.maximum(atol + rtol * scale, 1e-300)).max())


def describe(expected: np.ndarray, actual: np.ndarray) -> dict[str, Any]:
    """The worst element, and the pattern of the difference if it has one that hints at a cause."""
    facts: dict[str, Any] = {"shapes": [expected.shape, actual.shape], "pattern": ""}
    if "S" in (expected.dtype.kind, actual.dtype.kind):
        return {**facts, "expected": str(expected.ravel()[:3]), "actual": str(actual.ravel()[:3])}
    with np.errstate(all="ignore"):
        facts["pattern"], facts["amount"] = _pattern(_wide(expected), _wide(actual))
        if expected.shape == actual.shape and expected.size:
            difference = np.abs(_wide(expected) - _wide(actual))
            same = (expected == actual) | (np.isnan(_wide(expected)) & np.isnan(_wide(actual)))
            worst = np.unravel_index(np.argmax(np.where(same, 0, difference)), expected.shape)
            facts["index"] = [int(place) for place in worst]
            facts["expected"], facts["actual"] = (f"{_wide(x)[worst]:.8g}" for x in (expected, actual))
    return facts


def _close(first: np.ndarray, second: np.ndarray, share: float = 1e-4) -> bool:
    return first.shape == second.shape and bool((np.abs(first - second) <= share * largest(first)).all())


def _pattern(expected: np.ndarray, actual: np.ndarray) -> tuple[str, Any]:
    if expected.ndim == actual.ndim <= 5:
        for order in list(itertools.permutations(range(actual.ndim)))[1:]:
            if _close(expected, actual.transpose(order)):
                return "transposed", order
    if expected.size == actual.size > 3 and _close(np.sort(expected, None), np.sort(actual, None), 1e-6):
        return "reordered", None
    if expected.shape != actual.shape:
        return "shape", None
    if (np.isfinite(expected) != np.isfinite(actual)).any():
        return "not finite", None
    if not actual.any():
        return "zero", None
    ratio = (np.vdot(expected, actual) / np.vdot(expected, expected)).real
    error = largest(actual - expected)
    if largest(actual - ratio * expected) <= 0.01 * error and (expected.size > 1 or _is_round(ratio)):
        return "scaled", float(ratio)
    if expected.size > 1 and largest(actual - expected - (actual - expected).mean()) <= 0.01 * error:
        return "shifted", float((actual - expected).mean().real)
    return ("slight" if error <= 0.05 * largest(expected) else ""), None


def _is_round(ratio: float) -> bool:
    sizes = (ratio, 1 / ratio) if np.isfinite(ratio) and ratio else ()
    return any(size != 1 and abs(size - round(size)) < 1e-4 and round(size) not in (0, 1) for size in sizes)
