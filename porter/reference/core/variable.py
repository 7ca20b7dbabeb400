"""Variables. Reading one gives a tensor that later updates do not change."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain.modules import NAME_SCOPES

from . import primitives as P
from .deferral import dispatch
from .recording import OPEN, record
from .slices import IndexedSlices, gather_rows
from .tensor import Tensor, Valued, array, shown, tensor

_serials = itertools.count()


class _Deferrable(type):
    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if cls is Variable:
            return dispatch("tf.Variable", Variable.create, args, kwargs)
        return super().__call__(*args, **kwargs)


def _update(compute: Callable[..., Any]) -> Callable[..., Any]:
    """Make a method that stores what `compute` returns, now or when a graph runs."""

    def store(variable: Variable, *args: Any, **kwargs: Any) -> Variable:
        variable.store(compute(variable, *args, **kwargs))
        return variable

    @functools.wraps(compute)
    def method(
        self: Variable,
        *args: Any,
        name: Any = None,
        use_locking: Any = None,
        read_value: Any = True,
        **kw: Any,
    ) -> Any:
        return dispatch(f"tf.Variable.{compute.__name__}", store, (self, *args), kw, name)

    return method


class Variable(Valued, metaclass=_Deferrable):
    def __init__(
        self,
        initial_value: Any = None,
        trainable: bool | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        import_scope: Any = None,
        constraint: Any = None,
        synchronization: Any = None,
        aggregation: Any = None,
        shape: Any = None,
    ) -> None:
        self.array = array(initial_value() if callable(initial_value) else initial_value, dtype)
        self.trainable = True if trainable is None else bool(trainable)
        self.name = f"{NAME_SCOPES[-1]}{name or 'Variable'}:0"
        self.constraint = constraint
        self.serial = next(_serials)
        self._resizable = shape is not None or not validate_shape

    @classmethod
    def create(cls, *args: Any, **kwargs: Any) -> Any:
        """Make a variable now, even while a graph is being built."""
        return type.__call__(cls, *args, **kwargs)

    def as_tensor(self) -> Tensor:
        value = Tensor(self.array)
        if OPEN:
            for tape in OPEN:
                if self.trainable and tape.watch_variables:
                    tape.watch_variable(self)
            record((value,), (self,), lambda incoming, wanted: incoming, takes_slices=True)
        return value

    def read_value(self) -> Tensor:
        return dispatch("tf.identity", tensor, (self,))

    value = read_value

    def sparse_read(self, indices: Any, name: str | None = None) -> Tensor:
        return dispatch("tf.gather", gather_rows, (self, indices))

    def store(self, value: Any) -> None:
        """Replace the value now. Every update ends here."""
        new = array(value, self.dtype)
        if new.shape != self.array.shape and not self._resizable:
            raise ValueError(f"cannot assign shape {new.shape} to {self.name} of shape {self.array.shape}")
        self.array = new

    @_update
    def assign(self, value: Any) -> Any:
        return value

    @_update
    def assign_add(self, delta: Any) -> Any:
        return P.add(Tensor(self.array), P.stop_gradient(tensor(delta, self.dtype)))

    @_update
    def assign_sub(self, delta: Any) -> Any:
        return P.subtract(Tensor(self.array), P.stop_gradient(tensor(delta, self.dtype)))

    def _scattered(self, combine: np.ufunc | None, key: Any, updates: Any) -> Tensor:
        new, values = self.array.copy(), array(updates, self.dtype)
        if combine is None:
            new[key] = values
        else:
            combine.at(new, key, values)
        return Tensor(new)

    @_update
    def assign_slice(self, key: Any, value: Any) -> Any:
        return self._scattered(None, P.numpy_key(key), value)

    @_update
    def scatter_update(self, sparse_delta: IndexedSlices) -> Any:
        return self._scattered(None, sparse_delta.indices.array, sparse_delta.values)

    @_update
    def scatter_add(self, sparse_delta: IndexedSlices) -> Any:
        return self._scattered(np.add, sparse_delta.indices.array, sparse_delta.values)

    @_update
    def scatter_sub(self, sparse_delta: IndexedSlices) -> Any:
        return self._scattered(np.subtract, sparse_delta.indices.array, sparse_delta.values)

    @_update
    def scatter_mul(self, sparse_delta: IndexedSlices) -> Any:
        return self._scattered(np.multiply, sparse_delta.indices.array, sparse_delta.values)

    @_update
    def scatter_div(self, sparse_delta: IndexedSlices) -> Any:
        return self._scattered(np.divide, sparse_delta.indices.array, sparse_delta.values)

    @_update
    def scatter_max(self, sparse_delta: IndexedSlices) -> Any:
        return self._scattered(np.maximum, sparse_delta.indices.array, sparse_delta.values)

    @_update
    def scatter_min(self, sparse_delta: IndexedSlices) -> Any:
        return self._scattered(np.minimum, sparse_delta.indices.array, sparse_delta.values)

    @_update
    def scatter_nd_update(self, indices: Any, updates: Any) -> Any:
        return self._scattered(None, _coordinates(indices), updates)

    @_update
    def scatter_nd_add(self, indices: Any, updates: Any) -> Any:
        return self._scattered(np.add, _coordinates(indices), updates)

    @_update
    def scatter_nd_sub(self, indices: Any, updates: Any) -> Any:
        return self._scattered(np.subtract, _coordinates(indices), updates)

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        part.assign = functools.partial(self.assign_slice, key)
        return part

    def __repr__(self) -> str:
        facts = f"shape={self.shape} dtype={self.dtype.name}, numpy={shown(self, repr)}"
        return f"<tf.Variable '{self.name}' {facts}>"


def _coordinates(indices: Any) -> tuple[np.ndarray, ...]:
    return tuple(np.moveaxis(array(indices), -1, 0))
