"""Paddle's optimizer interface, and the in-place kernels that the update rules are written in."""

from __future__ import annotations

from typing import Any

import paddle

from .native import Tensor, Variable


class TargetOptimizer(paddle.optimizer.Optimizer):
    learning_rate: Any

    def __init__(self) -> None:
        paddle.optimizer.Optimizer.__init__(self, 0.0, parameters=[])

    def _register(self, variable: Variable, slots: dict[str, Variable]) -> None:
        self._parameter_list.append(variable)

    def _show_rate(self, rate: float) -> None:
        self._shown_rate = rate

    def _requested_rate(self) -> float | None:
        return None

    def get_lr(self) -> float:
        return self._shown_rate

    def set_lr(self, value: float) -> None:
        self.learning_rate = value

    def set_lr_scheduler(self, scheduler: Any) -> None:
        self.learning_rate = scheduler

    def set_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.load_state_dict(state_dict)


def clear_gradient(variable: Variable, to_none: bool) -> None:
    variable.clear_gradient(not to_none)


def host_scalar(value: float, dtype: paddle.dtype) -> Tensor:
    """A scalar that can be read without waiting for the device."""
    return paddle.to_tensor(value, dtype=dtype, place=paddle.CPUPlace())


def blend(x: Tensor, keep: float, y: Tensor, share: float) -> None:
    """x = keep * x + share * y"""
    y = y if share == 1 else y * share
    (x if keep == 1 else x.scale_(keep)).add_(y)


def blend_all(xs: list[Tensor], keep: float, ys: list[Tensor], share: float) -> None:
    for x, y in zip(xs, ys):
        blend(x, keep, y, share)


def scale_all(xs: list[Tensor], factor: float) -> None:
    for x in xs:
        x.scale_(factor)


def add_ratio(x: Tensor, share: float, numerator: Tensor, denominator: Tensor) -> None:
    x.add_((numerator / denominator).scale_(share))


def put_rows(x: Tensor, indices: Tensor, rows: Tensor) -> None:
    x.scatter_(indices, rows, overwrite=True)


def can_fuse(variable: Tensor) -> bool:
    return variable.dtype == paddle.float32 and variable.is_contiguous()


def fused_adam(
    weights: list[Tensor],
    gradients: list[Tensor],
    means: list[Tensor],
    squares: list[Tensor],
    rate: float,
    betas: tuple[float, float],
    epsilon: float,
) -> None:
    """Adam with no bias correction: the caller folds that into `rate`, as TensorFlow does."""
    step = paddle.full([1], rate, "float32")
    powers = [paddle.zeros_like(step) for _ in betas]
    for w, g, m, v in zip(weights, gradients, means, squares):
        paddle._C_ops.adam_(
            w, g, step, m, v, None, *powers, None, None, *betas, epsilon, False, 1000, False, False, False
        )
        # The kernel does not tell a pending gradient that its input is gone.
        w._bump_inplace_version()
