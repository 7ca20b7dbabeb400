"""Loss scaling, which keeps small float16 gradients from becoming zero."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .. import nest
from .host import Tensor, Variable
from .settings import is_keras3


class LossScaleLogic:
    """Skips a step whose gradients overflow and halves the scale, which doubles after enough good steps.

    Keras 3 unscales in `apply_gradients`. Keras 2 leaves that to `get_unscaled_gradients`.
    """

    dynamic_counter: int
    loss_scale: float

    def __init__(
        self,
        inner_optimizer: Any,
        *,
        dynamic: bool = True,
        initial_scale: float | None = None,
        dynamic_growth_steps: int | None = None,
    ) -> None:
        vars(self).update(inner_optimizer=inner_optimizer, dynamic=dynamic, dynamic_counter=0)
        vars(self).update(
            loss_scale=float(initial_scale or 2**15), dynamic_growth_steps=dynamic_growth_steps or 2000
        )

    def __getattr__(self, name: str) -> Any:
        if "inner_optimizer" not in vars(self):
            raise AttributeError(name)
        return getattr(self.inner_optimizer, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            vars(self)[name] = value
        else:
            setattr(self.inner_optimizer, name, value)

    def _are_finite(self, grads: list[Tensor]) -> bool:
        raise NotImplementedError

    def scale_loss(self, loss: Tensor) -> Tensor:
        return loss * self.loss_scale

    get_scaled_loss = scale_loss

    def get_unscaled_gradients(self, grads: Sequence[Tensor]) -> list[Tensor]:
        return [grad if grad is None else grad / self.loss_scale for grad in grads]

    def apply_gradients(self, grads_and_vars: Iterable[tuple[Tensor, Variable]]) -> None:
        grads, variables = zip(*grads_and_vars)
        grads = self.get_unscaled_gradients(grads) if is_keras3() else grads  # type: ignore[assignment]
        finite = not self.dynamic or self._are_finite([grad for grad in grads if grad is not None])
        if finite:
            self.inner_optimizer.apply_gradients(zip(grads, variables))
        elif not is_keras3():
            self.inner_optimizer.assign_add(self.inner_optimizer.iterations, 1)
        if self.dynamic:
            self.dynamic_counter = (self.dynamic_counter + 1) % self.dynamic_growth_steps if finite else 0
            if not self.dynamic_counter:
                self.loss_scale = (
                    self.loss_scale * 2 if finite else max(self.loss_scale / 2, 0 if is_keras3() else 1)
                )

    def apply(self, grads: Sequence[Tensor], trainable_variables: Sequence[Variable]) -> None:
        self.apply_gradients(zip(grads, trainable_variables))

    def compute_gradients(self, loss: Any, var_list: Any, tape: Any = None) -> list[tuple[Tensor, Variable]]:
        if callable(loss):
            pairs = self.inner_optimizer.compute_gradients(lambda: self.scale_loss(loss()), var_list, tape)
            grads, variables = zip(*pairs)
        elif tape is None:
            raise ValueError("a loss that is a tensor needs the tape that recorded it")
        else:
            variables = tuple(nest.flatten(var_list() if callable(var_list) else var_list))
            grads = tape.gradient(loss, variables, self.scale_loss(loss**0))
        return list(zip(self.get_unscaled_gradients(grads), variables))

    def minimize(self, loss: Any, var_list: Any, tape: Any = None) -> None:
        self.apply_gradients(self.compute_gradients(loss, var_list, tape))
