"""PyTorch's optimizer interface, and the in-place kernels that the update rules are written in."""

from __future__ import annotations

from typing import Any

import torch

from .native import Tensor, Variable


class TargetOptimizer(torch.optim.Optimizer):
    """Follows `param_groups[0]["lr"]`, so that PyTorch's schedulers work."""

    def __init__(self) -> None:
        torch.optim.Optimizer.__init__(self, [{"params": []}], {"lr": 0.0})
        self._shown_rate = 0.0

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def _register(self, variable: Variable, slots: dict[str, Variable]) -> None:
        self.param_groups[0]["params"].append(variable)
        self.state[variable] = slots

    def _show_rate(self, rate: float) -> None:
        self._shown_rate = self.param_groups[0]["lr"] = rate

    def _requested_rate(self) -> float | None:
        rate = self.param_groups[0]["lr"]
        return None if rate == self._shown_rate else rate

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        if self.param_groups:
            raise NotImplementedError("this optimizer has one group: add parameters with build(parameters)")
        super().add_param_group(param_group)


def clear_gradient(variable: Variable, to_none: bool) -> None:
    variable.grad = None if to_none or variable.grad is None else variable.grad.zero_()


def host_scalar(value: float, dtype: torch.dtype) -> Tensor:
    """A scalar that can be read without waiting for the device."""
    return torch.tensor(value, dtype=dtype, device="cpu")


def blend(x: Tensor, keep: float, y: Tensor, share: float) -> None:
    """x = keep * x + share * y"""
    (x if keep == 1 else x.mul_(keep)).add_(y, alpha=share)


def blend_all(xs: list[Tensor], keep: float, ys: list[Tensor], share: float) -> None:
    if keep != 1:
        torch._foreach_mul_(xs, keep)
    torch._foreach_add_(xs, ys, alpha=share)


def scale_all(xs: list[Tensor], factor: float) -> None:
    torch._foreach_mul_(xs, factor)


def add_ratio(x: Tensor, share: float, numerator: Tensor, denominator: Tensor) -> None:
    x.addcdiv_(numerator, denominator, value=share)


def put_rows(x: Tensor, indices: Tensor, rows: Tensor) -> None:
    x.index_copy_(0, indices, rows)


def can_fuse(variable: Tensor) -> bool:
    return (
        variable.dtype == torch.float32 and variable.is_contiguous() and (variable.is_cpu or variable.is_cuda)
    )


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
    for device in {weight.device for weight in weights}:
        here = [row for row in zip(weights, gradients, means, squares) if row[0].device == device]
        w, g, m, v = map(list, zip(*here))
        # At so late a step, the kernel's own correction is 1.
        steps = [torch.full([], 1e30, dtype=torch.float32, device=device)] * len(w)
        options = {"weight_decay": 0.0, "amsgrad": False, "maximize": False}
        g = [item.contiguous() for item in g]
        torch._fused_adam_(
            w, g, m, v, [], steps, lr=rate, beta1=betas[0], beta2=betas[1], eps=epsilon, **options
        )
    # The kernel does not tell a pending gradient that its input is gone.
    torch.autograd.graph.increment_version(weights)
