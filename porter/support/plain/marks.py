"""What stands where porter could not port something."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn


class Unported:
    """A placeholder that can be imported, stored and subclassed, and raises when it is used."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(f"{self._name} was not ported: see porter's comment at this spot")

    __call__ = __bool__ = __eq__ = __iter__ = __getitem__ = __index__ = __float__ = __str__ = _refuse
    __enter__ = __exit__ = __instancecheck__ = __array__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse
    __hash__ = object.__hash__

    def __getattr__(self, name: str) -> Unported:
        if name.startswith("_") and name != "__version__":
            raise AttributeError(name)
        return Unported(f"{self._name}.{name}")

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type, ...]:
        return (type("Unported", (), {"__new__": self._refuse}),)

    def as_decorator(self, function: Callable[..., Any]) -> Unported:
        return self

    def make_decorator(self, *args: Any, **kwargs: Any) -> Callable[..., Unported]:
        return self.as_decorator
