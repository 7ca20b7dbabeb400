"""A Keras layer as a module of the target."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from ...plain.keras.calls import CONTEXT
from ...plain.keras.calls import InputSpec as InputSpec
from ...plain.keras.layer import LayerLogic
from ...plain.keras.settings import Policy
from ..dtypes import as_dtype, is_floating, name_of_dtype
from ..kinds import Tensors
from ..modules import Module
from ..native import TARGET, BaseModule, xp
from .host import TargetHost


class Layer(LayerLogic, Module):
    """Subclasses define `forward`, and create their weights in `__init__` or `build`."""

    _host: Any = TargetHost()

    def __init__(
        self, trainable: bool = True, name: str | None = None, dtype: Any = None, **kwargs: Any
    ) -> None:
        LayerLogic.__init__(self, trainable, name, dtype, **kwargs)

    def forward(self, inputs: Tensors) -> Tensors:
        return inputs

    def _run(self, *args: Any, **kwargs: Any) -> Any:
        if not (switched := self._keras.switched):
            return BaseModule.__call__(self, *args, **kwargs)
        before = [module.training for module in switched]
        for module in switched:
            vars(module)["training"] = bool(CONTEXT.training)
        try:
            return BaseModule.__call__(self, *args, **kwargs)
        finally:
            for module, mode in zip(switched, before):
                vars(module)["training"] = mode

    def _wrapped(self, member: Any) -> Any:
        if isinstance(member, Module) or not isinstance(member, BaseModule):  # type: ignore[misc]
            return None
        from .native_layer import NativeLayer

        names = (name for name, value in self._keras.attributes.items() if value is member)
        return NativeLayer(member, next(names, None))

    def __setattr__(self, name: str, value: Any) -> None:
        # As in Keras, a layer is in inference mode until the target's own train() says otherwise. Paddle
        # sets the flag of inner layers directly, and a ported class may have a `training` of its own.
        if name == "training" and sys._getframe(1).f_code in _MODE_SWITCHES:
            self._keras.mode = value
        super().__setattr__(name, value)

    def _apply(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Follow `.to(dtype)` with the layer's own dtype, to which it casts its inputs."""
        if is_floating(self.dtype):
            if TARGET == "torch":
                dtype = function(xp.zeros([], dtype=as_dtype(self.dtype))).dtype
            else:
                dtype = args[1] or self.dtype
            if name_of_dtype(dtype) != self.dtype:
                self.dtype_policy = Policy(name_of_dtype(dtype))
        return super()._apply(function, *args, **kwargs)


_MODE_SWITCHES = (BaseModule.train.__code__, BaseModule.eval.__code__)
