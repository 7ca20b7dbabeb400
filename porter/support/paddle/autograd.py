"""What gradients and tapes need of Paddle's autograd."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import paddle

from .native import Tensor

HAS_CLOCK = False
COPYING: list[bool] = []
# What hooks hand each other during one pass. Held by a hook, it would keep that hook's graph alive for good.
UPSTREAMS: dict[object, Tensor] = {}
# Not composed. The composite of add's second order corrupts memory when an operand is broadcast.
_KERNELS_KEPT = [f"{op}_double_grad" for op in ("add", "multiply", "tanh", "sin", "cos", "pow", "sigmoid")]


def differentiate(
    outputs: list[Tensor], inputs: list[Any], seeds: list[Tensor | None], retain: bool, create: bool
) -> list[Tensor | None]:
    try:
        with _composite_gradients() if create else nullcontext():
            return paddle.grad(outputs, inputs, seeds, retain or create, create, allow_unused=True)
    except RuntimeError as error:
        if not create or "doesn't have any grad op" not in str(error):
            raise
        missing = str(error).partition(" If you")[0]
    finally:
        UPSTREAMS.clear()

    def refuse(*upstream: Tensor) -> None:
        raise NotImplementedError(f"Paddle cannot differentiate this gradient again: {missing}")

    # The higher order is often never asked for, so complain only when it is.
    links = outputs + [seed for seed in seeds if seed is not None]
    found = paddle.grad(outputs, inputs, seeds, True, False, allow_unused=True)
    return [None if item is None else with_backward([item], links, refuse)[0] for item in found]


def recorded_late(found: dict[int, Tensor], starts: list[Any], nodes: Iterable[Any]) -> dict[int, Tensor]:
    """Gradients that a tape records although it was not open while `nodes` were made."""
    if not any("Conv" in node.name() for node in nodes):
        return found

    def refuse(*upstream: Tensor) -> None:
        raise NotImplementedError(
            "Paddle cannot differentiate this gradient of a convolution: "
            "open both tapes before it, or make the first a HigherOrderTape"
        )

    links = [link for start in starts for link in start if link is not None]
    for key, item in found.items():
        found[key] = with_backward([item], [item, *links], refuse)[0]
        vars(found[key]).update(vars(item))  # the rows of a sparse gradient
    return found


@contextmanager
def _composite_gradients() -> Iterator[None]:
    """Have Paddle write the gradients of `/`, `**` and concat in simpler ops, which have all orders.

    So too that of `*`, whose second derivative is otherwise zero where TensorFlow's is None.
    """
    core = paddle.base.core
    _exclude_other_composites()
    before, recording = core._is_eager_prim_enabled(), paddle.is_grad_enabled()
    core.set_prim_eager_enabled(True)
    for name in _KERNELS_KEPT:
        core._add_skip_comp_ops(name)
    try:
        yield
    finally:
        for name in _KERNELS_KEPT:
            core._remove_skip_comp_ops(name)
        core.set_prim_eager_enabled(before)
        core._set_has_grad(recording)  # a backward pass that raises leaves this as the pass set it


@functools.cache
def _exclude_other_composites() -> None:
    """Several of them give wrong numbers. This list has no effect while composites are off."""
    others = set(dir(paddle._C_ops)) - {"divide", "elementwise_pow", "concat", "multiply"}
    paddle.base.core._set_prim_backward_blacklist(*(f"{name}_grad" for name in others))


def handle_of(value: Tensor) -> Any:
    """What stands for the present uses of `value` in `differentiate`, even after it is renewed."""
    return value._new_shared_tensor()


def node_of(handle: Any) -> Any:
    return handle.grad_fn


def key_of(node: Any) -> Any:
    return node.node_ptr()


def next_nodes(node: Any) -> list[Any]:
    return [following for following in node.next_functions if following is not None]


def renew_leaf(leaf: Tensor) -> None:
    """Give a leaf a new gradient accumulator, so that its earlier uses no longer lead to it."""
    leaf.detach_()
    leaf.stop_gradient = False


def renew_inner(value: Tensor) -> Any:
    """Make a computed tensor a copy of its former self, and return a handle of that."""
    former = value._new_shared_tensor()
    value.detach_()
    value._set_impl(paddle.zeros_like(former))
    value.add_(former)
    return former


def was_read(leaf: Tensor) -> bool:
    raise NotImplementedError("Paddle cannot tell which variables a tape has read: list them yourself")


def clock() -> int:
    """Paddle does not number its ops."""
    return 0


def made_during(value: Tensor, spans: Sequence[range]) -> bool:
    return True


def confined(
    outputs: list[Tensor], spans: Sequence[range], watched: list[tuple[Tensor, int]]
) -> AbstractContextManager[Any]:
    """Nothing to do here: `renew_inner` has set the earlier uses of a watched tensor apart."""
    return nullcontext()


def _memory_of(value: Tensor) -> Tensor:
    """Copy the memory behind a tensor: Paddle reads a saved copy with the original's strides and offset."""
    if not value._is_initialized():  # an op that needs only the shape saves no memory, yet wants some back
        return paddle.zeros(value.shape, value.dtype)
    if 0 in value.shape or (value.is_contiguous() and not value.offset):
        return value.detach().clone()
    reach = sum((size - 1) * max(stride, 0) for size, stride in zip(value.shape, value.strides))
    return paddle.as_strided(value.detach(), [value.offset // value.element_size() + reach + 1], [1]).clone()


@contextmanager
def saving_copies() -> Iterator[None]:
    """Make ops keep copies for their gradients, which a later update of a variable leaves alone."""
    hooks = paddle.autograd.saved_tensors_hooks(_memory_of, lambda value: value)
    # Paddle's hooks do not nest: leaving the inner ones would remove the outer ones too.
    with nullcontext() if COPYING else hooks:
        COPYING.append(True)
        try:
            yield
        finally:
            COPYING.pop()


def take_rows(params: Tensor, indices: Tensor, notify: Callable[[Tensor], bool] | None) -> Tensor:
    """`params[indices]` for a vector of indices. `notify` is shown the gradient of the result."""
    rows = paddle.gather(params, indices)
    if notify is not None and not rows.stop_gradient:

        def show(found: Tensor) -> None:
            notify(found.detach().clone() if found.stop_gradient else found)

        rows.register_hook(show)
    return rows


def readers(outputs: list[Tensor], inputs: list[Any]) -> list[int] | None:
    """How many of the ops behind `outputs` read each input."""
    counts = Counter(output.grad_fn.node_ptr() for output in outputs)
    pending = list({output.grad_fn.node_ptr(): output.grad_fn for output in outputs}.values())
    while pending:
        for node in next_nodes(pending.pop()):
            key = node.node_ptr()
            counts[key] += 1
            if counts[key] == 1:
                pending.append(node)
    return [counts[handle.grad_fn.node_ptr()] for handle in inputs]


class _CustomGradient(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx: Any, rule: Callable[..., Any], values: Callable[[], Any], *inputs: Tensor) -> Any:
        ctx.rule = rule
        ctx.inputs = [None if item.stop_gradient else (item.shape, item.dtype) for item in inputs]
        return tuple(value.detach().clone() for value in values())

    @staticmethod
    def backward(ctx: Any, *upstream: Tensor) -> Any:
        # Paddle wants None for exactly the inputs that take no gradient.
        return tuple(
            None if form is None else paddle.zeros(*form) if found is None else found
            for form, found in zip(ctx.inputs, ctx.rule(*upstream))
        )


def _joined(inputs: list[Tensor], backward: Callable[..., Any]) -> tuple[list[Tensor], Callable[..., Any]]:
    """One input in place of several: paddle.grad fails on a custom gradient of which it needs only some."""
    dtype = paddle.float64 if any(item.dtype == paddle.float64 for item in inputs) else paddle.float32
    shapes = [item.shape for item in inputs]

    def join(parts: Iterable[Tensor]) -> Tensor:
        return paddle.concat([part.astype(dtype).reshape([-1]) for part in parts])

    def joined_backward(*upstream: Tensor) -> list[Tensor]:
        pairs = zip(backward(*upstream), shapes)
        return [join(paddle.zeros(shape) if found is None else found for found, shape in pairs)]

    return [join(inputs)], joined_backward


def with_backward(outputs: list[Tensor], inputs: list[Tensor], backward: Callable[..., Any]) -> list[Tensor]:
    """Copies of `outputs`, whose gradient for `inputs` is what `backward` returns."""
    if len(inputs) > 1 and not any(item.is_complex() for item in inputs):
        inputs, backward = _joined(inputs, backward)
    # Passed as a list, the outputs would count as inputs.
    made = _CustomGradient.apply(backward, lambda: outputs, *inputs)
    return [made] if isinstance(made, paddle.Tensor) else list(made)


def recomputed(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Keep the activations: Paddle's own recompute does not work with `paddle.grad`."""
    return function(*args, **kwargs)
