"""The reference, as the shared plumbing sees it."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain.data.host import Host

from .. import draws
from ..core import Tensor, array, as_dtype, is_tensor


def _constant(value: Any, dtype: Any = None) -> Tensor:
    if dtype is None:
        return Tensor(array(value))
    if isinstance(value, np.ndarray) and not value.size:
        return Tensor(value.astype(as_dtype(dtype).numpy))
    return Tensor(array(value.array if is_tensor(value) else value, dtype))


HOST = Host(
    tensor=_constant,
    array=lambda value: array(value).copy(),
    dtype=as_dtype,
    stack=lambda parts: Tensor(np.stack([part.array for part in parts])),
    draw_seeds=lambda: draws.draw_integers([2], 0, 2**31 - 1, "int64").array.tolist(),
)


def given(first: Any, function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` with its first argument bound, as a true function, which the registry wraps."""

    @functools.wraps(function)
    def bound(*args: Any, **kwargs: Any) -> Any:
        return function(first, *args, **kwargs)

    bound.__signature__ = inspect.signature(functools.partial(function, first))  # type: ignore[attr-defined]
    return bound
