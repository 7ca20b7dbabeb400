"""The target, as datasets, parsers and checkpoints see it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..plain.data.host import Host
from ..plain.streams import drawing_from, new_stream
from ..plain.strings import StringTensor
from .draws import draw_integers
from .dtypes import as_dtype, string
from .kinds import DTypeLike, TensorLike
from .native import TARGET, Tensor, is_variable, to_array, xp
from .tensors import tensor


def _constant(value: TensorLike, dtype: DTypeLike = None) -> Tensor:
    if isinstance(value, StringTensor):
        return value
    if dtype is not None and as_dtype(dtype) is string:
        return StringTensor(value)
    result = tensor(value, dtype)
    if is_variable(result):
        return result.detach().clone()
    return result.detach() if getattr(result, "requires_grad", False) else result


def _array(value: Any) -> np.ndarray:
    return to_array(value) if isinstance(value, xp.Tensor) else np.array(value)


def _stack(parts: list[Tensor]) -> Tensor:
    return xp.stack(parts) if isinstance(parts[0], xp.Tensor) else np.stack(parts).view(StringTensor)


def _draw_seeds() -> list[int]:
    return draw_integers([2], 0, 2**31 - 1, xp.int64).tolist()


@contextlib.contextmanager
def _acting_on(device: Any, seeds: list[int]) -> Iterator[None]:
    """The default device is kept per thread. A stream of its own keeps a seeded program repeatable."""
    if TARGET == "paddle":
        xp.set_device(device)
    with device if TARGET == "torch" else contextlib.nullcontext(), drawing_from(new_stream(seeds)):
        yield


def _thread_context() -> Any:
    return _acting_on(xp.get_default_device() if TARGET == "torch" else xp.get_device(), _draw_seeds())


HOST = Host(_constant, _array, as_dtype, _stack, _draw_seeds, _thread_context)
