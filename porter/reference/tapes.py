"""tf.GradientTape, and the functions that change what a gradient is."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from porter.support.plain import nest

from .core import Tape, Tensor, Variable, dispatch, gradients, is_tensor, paused, record, tensor
from .core import primitives as P
from .core.recording import OPEN
from .registry import api


@api("tf.UnconnectedGradients")
class UnconnectedGradients:
    NONE = "none"
    ZERO = "zero"


def _zeros_like(value: Any) -> Tensor:
    return Tensor(np.zeros_like(value.array))


@api("tf.GradientTape")
class GradientTape:
    def __init__(self, persistent: bool = False, watch_accessed_variables: bool = True) -> None:
        self._persistent = persistent
        self._tape = Tape(watch_accessed_variables)
        self._spent = False
        self._variables_when_spent: tuple[Variable, ...] = ()

    def __enter__(self) -> GradientTape:
        if self._tape in OPEN:
            raise ValueError("the tape is still recording, so it cannot be entered again")
        self._spent = False
        OPEN.append(self._tape)
        return self

    def __exit__(self, *error: object) -> None:
        if self._tape in OPEN:
            OPEN.remove(self._tape)

    def watch(self, tensor: Any) -> None:
        for value in nest.flatten(tensor):
            if not is_tensor(value):
                raise ValueError(f"a tape watches tensors and variables, not {type(value).__name__}")
            (self._tape.watch_variable if isinstance(value, Variable) else self._tape.watch)(value)

    def watched_variables(self) -> tuple[Variable, ...]:
        if self._spent:
            return self._variables_when_spent
        return tuple(sorted(self._tape.variables.values(), key=lambda variable: variable.serial))

    @contextlib.contextmanager
    def stop_recording(self) -> Iterator[None]:
        if self._tape not in OPEN:
            raise RuntimeError("the tape is not recording, so it cannot be stopped")
        OPEN.remove(self._tape)
        try:
            yield
        finally:
            OPEN.append(self._tape)

    def reset(self) -> None:
        self._tape.clear()

    @contextlib.contextmanager
    def _spending(self) -> Iterator[None]:
        if self._spent:
            raise RuntimeError("a tape that is not persistent computes only one set of gradients")
        if not self._persistent:
            self.__exit__()
        yield
        if not self._persistent:
            self._variables_when_spent, self._spent = self.watched_variables(), True
            self._tape.clear()

    def gradient(
        self, target: Any, sources: Any, output_gradients: Any = None, unconnected_gradients: str = "none"
    ) -> Any:
        targets, inputs = nest.flatten(target), nest.flatten(sources)
        if not all(map(is_tensor, (*targets, *inputs))):
            raise TypeError("the target and the sources of a gradient must be tensors or variables")
        seeds = None if output_gradients is None else nest.flatten(output_gradients)
        with self._spending():
            found = gradients(self._tape, targets, inputs, seeds)
        if unconnected_gradients == "zero":
            found = [_zeros_like(x) if gradient is None else gradient for x, gradient in zip(inputs, found)]
        return nest.pack_sequence_as(sources, found)

    def _rows(self, target: Tensor, sources: list[Any], seeds: Iterator[np.ndarray]) -> list[list[Any]]:
        """For each source, its gradient under each seed."""
        with self._spending():
            rows = [gradients(self._tape, [target], sources, [seed]) for seed in seeds]
        return [[row[place] for row in rows] for place in range(len(sources))]

    def jacobian(
        self,
        target: Any,
        sources: Any,
        unconnected_gradients: str = "none",
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        inputs, shape, size = nest.flatten(sources), target.array.shape, target.array.size
        seeds = (np.eye(1, size, place).reshape(shape) for place in range(size))
        found = [
            _assembled(rows, 0, shape + x.array.shape, x, unconnected_gradients)
            for x, rows in zip(inputs, self._rows(target, inputs, seeds))
        ]
        return nest.pack_sequence_as(sources, found)

    def batch_jacobian(
        self,
        target: Any,
        source: Any,
        unconnected_gradients: str = "none",
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        shape = target.array.shape
        if target.ndim < 2 or source.ndim < 2 or shape[0] != source.array.shape[0]:
            raise ValueError("batch_jacobian needs ranks of 2 or more, and one size for the first axis")
        size = int(np.prod(shape[1:]))
        seeds = (np.broadcast_to(row.reshape(shape[1:]), shape) for row in np.eye(size))
        (rows,) = self._rows(target, [source], seeds)
        # TensorFlow gives zeros here for an unconnected source, whatever is asked.
        return _assembled(rows, 1, shape + source.array.shape[1:], source, "zero")


def _assembled(rows: list[Any], axis: int, shape: tuple[int, ...], source: Any, unconnected: str) -> Any:
    if rows and rows[0] is not None:
        return P.reshape(P.stack([tensor(row) for row in rows], axis), shape)
    return Tensor(np.zeros(shape, source.array.dtype)) if unconnected == "zero" or not rows else None


@api("tf.stop_gradient")
def stop_gradient(input: Any) -> Tensor:
    return P.stop_gradient(input)


@api("tf.custom_gradient", defer=False)
def custom_gradient(f: Callable[..., Any] | None = None) -> Any:
    if f is None:
        return custom_gradient

    def run(*args: Any, **kwargs: Any) -> Any:
        given = [x for x in nest.flatten(args) if is_tensor(x) or isinstance(x, (int, float, np.ndarray))]
        with Tape() as reads:
            result, rule = f(*args, **kwargs)
        variables = [v for v in reads.variables.values() if not any(v is x for x in given)]
        inputs = [*map(tensor, given), *map(tensor, variables)]
        with paused():
            outputs = [P.stop_gradient(y) for y in nest.flatten(result)]

        def backward(incoming: list[Tensor], wanted: list[bool]) -> list[Any]:
            found, extra = rule(*incoming, variables=variables) if variables else (rule(*incoming), [])
            found = nest.flatten(found)
            if len(found) != len(given):
                raise ValueError(f"the custom gradient gave {len(found)} gradients for {len(given)} inputs")
            return [None if g is None else tensor(g, x.dtype) for g, x in zip([*found, *extra], inputs)]

        record(outputs, inputs, backward)
        return nest.pack_sequence_as(result, outputs)

    @functools.wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Any:
        return dispatch("tf.custom_gradient", run, args, kwargs)

    return decorated


@api("tf.recompute_grad", defer=False)
def recompute_grad(f: Callable[..., Any]) -> Callable[..., Any]:
    """Recomputing saves memory, and changes no number."""
    return f
