"""The port on PyTorch or Paddle, with or without porter's support code."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .framework import Framework, Gradient, wrap
from .instrument import Importer
from .watcher import Watcher

# The target's layers that take the place of one of Keras's.
_KERAS_NAMES = {
    **{"Linear": "Dense", "LayerNorm": "LayerNormalization", "Embedding": "Embedding"},
    **{"Dropout": "Dropout", "Flatten": "Flatten", "LeakyReLU": "LeakyReLU"},
}


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


class Target(Framework):
    name = ""

    def __init__(self, job: dict[str, Any], importer: Importer) -> None:
        super().__init__(job, importer)
        self.xp: Any = importlib.import_module(self.name)
        self._in_gradient = False

    def attach(self, watcher: Watcher) -> None:
        super().attach(watcher)
        for name in ("tensorflow", "keras", "tf_keras"):  # a port that still needs them is no port
            sys.modules[name] = None  # type: ignore[assignment]
        self.importer.when_imported(f"{self.name}.draws", self.share_draws)
        self.importer.when_imported(
            f"{self.name}.gradients", lambda module: wrap(module, "backpropagate", self._backpropagate)
        )
        xp = self.xp
        for name in ("rand", "rand_like"):
            wrap(xp, name, self._drawing("uniform", lambda *args, **kwargs: (0.0, 1.0), standard=True))
        for name in ("randn", "randn_like", "standard_normal"):
            wrap(xp, name, self._drawing("normal", lambda *args, **kwargs: (0.0, 1.0), standard=True))
        wrap(xp, "normal", self._drawing("normal", lambda mean=0.0, std=1.0, *args, **kwargs: (mean, std)))
        wrap(xp, "randperm", self._drawing("permutation", lambda *args, **kwargs: ()))
        wrap(xp, "randint", self._drawing("integers", _bounds))
        wrap(xp.nn.functional, "dropout", self._dropout)
        for name in _KERAS_NAMES:
            wrap(getattr(xp.nn, name), "__init__", self._make_layer)

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, self.xp.Tensor)

    def is_variable(self, value: Any) -> bool:
        return isinstance(value, self.xp.nn.Parameter)

    def is_leaf(self, value: Any) -> bool:
        return value.is_leaf and value.requires_grad

    def is_float(self, value: Any) -> bool:
        return "float" in str(value.dtype)

    def layout_of(self, variable: Any, makers: list[Any]) -> tuple[bool, Any]:
        """Whether one of the target's own layers made a variable, and how TensorFlow would lay it out."""
        kinds = [type(maker) for maker in makers if type(maker).__module__.startswith(f"{self.name}.nn.")]
        names = " ".join(kind.__name__ for kind in kinds if kind.__name__ != "Parameter")
        rank = len(variable.shape)
        if "Conv" in names and rank > 2:
            return True, (*range(2, rank), 1, 0)
        transposed = ("LSTM", "GRU", "RNN", *(["Linear"] if self.name == "torch" else []))
        return bool(names), (1, 0) if rank == 2 and any(name in names for name in transposed) else None

    def replaced(self, gradient: Any, array: np.ndarray) -> Any:
        """A tensor of these numbers to use in place of a gradient, unless more hangs on that."""
        if gradient.requires_grad or hasattr(gradient, "dense_shape"):
            return None
        return self.like(array, gradient)

    def like(self, array: np.ndarray, model: Any) -> Any:
        return self.from_array(array, model.dtype)

    def _drawing(
        self, name: str, parameters: Callable[..., Any], standard: bool = False
    ) -> Callable[..., Any]:
        def draw(original: Any, *args: Any, **kwargs: Any) -> Any:
            own = original(*args, **kwargs)
            caller = sys._getframe(2).f_globals.get("__name__", "")
            if self.is_made_up() or caller.startswith(f"{self.name}.nn"):
                return own
            numbers = [self.array(x) if self.is_tensor(x) else x for x in parameters(*args, **kwargs)]
            shared = self.like(self.watcher.draw(name, own.shape, *numbers, standard=standard), own)
            shared.requires_grad = own.requires_grad
            return shared

        return draw

    def _dropout(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        given: Any = {**dict(zip(self.dropout_parameters, args)), **kwargs}
        x, rate = given.get("input", given.get("x")), given.get("p", 0.5)
        usual = given.get("axis") is None and given.get("mode", "upscale_in_train") == "upscale_in_train"
        if not (usual and given.get("training", True) and 0 < rate < 1) or self.is_made_up():
            return original(*args, **kwargs)
        return x * self.like(self.watcher.draw("keep_mask", x.shape, 1 - float(rate)), x) / (1 - rate)

    dropout_parameters: tuple[str, ...] = ()

    def _watched(self, call: Gradient) -> Sequence[Any]:
        if self._in_gradient:
            return call.compute()
        self._in_gradient = True
        try:
            return self.watcher.gradient(call)
        finally:
            self._in_gradient = False

    def _between(self, output: Any, source: Any, seed: Any, handles: Any = None) -> Any:
        """`handles` stand for the source where a tape has renewed it."""
        if not (output.requires_grad and source.requires_grad):
            return None
        seed = self.xp.ones_like(output) if seed is None else self.like(seed, output)
        try:
            parts = self.grad([output], handles or [source], [seed], retain_graph=True, allow_unused=True)
        except (RuntimeError, ValueError, OSError):  # its graph is of an earlier step, and has been freed
            return None
        found = [part for part in parts if part is not None]
        return sum(found[1:], found[0]) if found else None

    grad: Callable[..., Any]

    def _backpropagate(self, original: Any, starts: Any, handles: Any, sources: Any, *flags: Any) -> Any:
        def compute() -> list[Any]:
            found = original(starts, handles, sources, *flags)
            return [found.get(id(source)) for source in sources]

        def between(output: Any, source: Any, seed: Any) -> Any:
            return self._between(output, source, seed, handles.get(id(source)))

        found = self._watched(Gradient([start[0] for start in starts], sources, compute, between))
        return {id(source): gradient for source, gradient in zip(sources, found) if gradient is not None}

    def _native_grad(self, original: Any, outputs: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        if self._in_gradient:
            return original(outputs, inputs, *args, **kwargs)
        sources = [inputs] if self.is_tensor(inputs) else list(inputs)
        call = Gradient(
            _listed(outputs), sources, lambda: original(outputs, sources, *args, **kwargs), self._between
        )
        return (tuple if self.name == "torch" else list)(self._watched(call))

    def _native_backward(self, original: Any, tensors: Any, *args: Any, **kwargs: Any) -> None:
        """`backward()` adds to `.grad`, so this call's gradient is what it added."""
        if self._in_gradient or not self.watcher.active():
            original(tensors, *args, **kwargs)
            return
        self.watcher.weights.first_use()
        weights = list(self.watcher.weights.by_number.values())
        sources = [weight.variable for weight in weights]
        before = [None if x.grad is None or not self.array(x.grad).any() else x.grad.clone() for x in sources]
        self.watcher.stale = {weight.number for weight, old in zip(weights, before) if old is not None}

        def compute() -> list[Any]:
            original(tensors, *args, **kwargs)
            return [x.grad if old is None else x.grad - old for x, old in zip(sources, before)]

        found = self._watched(Gradient(_listed(tensors), sources, compute, self._between))
        for weight, old, gradient in zip(weights, before, found):
            if old is None and weight.given_gradient:
                self.overwrite(weight.variable.grad, self.array(gradient))

    def overwrite(self, variable: Any, array: np.ndarray) -> None:
        """Change the numbers without telling the autograd, whose pending gradients stay good."""
        raise NotImplementedError

    def _make_layer(self, original: Any, module: Any, *args: Any, **kwargs: Any) -> None:
        self.watcher.made_layer(module)
        original(module, *args, **kwargs)

    def _first_use(self, original: Any, module: Any, *args: Any, **kwargs: Any) -> Any:
        if not self.is_probing():  # a Sequential tries its layers before the port has initialised them
            self.watcher.weights.first_use()
        if type(module).__name__ in _KERAS_NAMES and id(module) in self.watcher.layers:
            self.name_layer(module, _KERAS_NAMES[type(module).__name__])
        return original(module, *args, **kwargs)


def _bounds(*args: Any, low: Any = None, high: Any = None, **others: Any) -> tuple[int, int]:
    numbers = [int(x) for x in (*args[:2], low, high) if isinstance(x, (int, np.integer))]
    return (0, numbers[0]) if len(numbers) == 1 else (numbers[0], numbers[1])


class Torch(Target):
    name = "torch"
    dropout_parameters = ("input", "p", "training")

    def attach(self, watcher: Watcher) -> None:
        super().attach(watcher)
        torch = self.xp
        torch.manual_seed(self.job["seed"])
        torch.backends.cudnn.allow_tf32 = False
        self.grad = torch.autograd.grad
        wrap(torch.autograd, "grad", self._native_grad)
        wrap(torch.autograd, "backward", self._native_backward)
        wrap(torch.nn.Parameter, "__new__", self._create)
        wrap(torch.nn.Module, "_call_impl", self._first_use)
        self.follow_optimizers(torch.optim.Optimizer)

    def _create(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        variable = original(*args, **kwargs)
        self.watcher.created(variable)
        return variable

    def to_array(self, tensor: Any) -> np.ndarray:
        tensor = tensor.detach()
        tensor = tensor.to_dense() if tensor.is_sparse else tensor
        return (tensor.float() if tensor.dtype == self.xp.bfloat16 else tensor).numpy(force=True)

    def from_array(self, array: np.ndarray, dtype: Any) -> Any:
        return self.xp.tensor(np.array(array, order="C")).to(self.xp.bool if dtype == "bool" else dtype)

    def like(self, array: np.ndarray, model: Any) -> Any:
        return self.from_array(array, model.dtype).to(model.device)

    def replaced(self, gradient: Any, array: np.ndarray) -> Any:
        return None if gradient.is_sparse else super().replaced(gradient, array)

    def overwrite(self, variable: Any, array: np.ndarray) -> None:
        variable.data.copy_(self.like(array, variable))

    def changes(self, variable: Any) -> int:
        return variable._version

    def settings_of(self, optimizer: Any) -> dict[str, float]:
        if hasattr(optimizer, "apply_gradients"):
            return super().settings_of(optimizer)
        group = dict(optimizer.param_groups[0])
        group["beta_1"], group["beta_2"] = group.get("betas", (None, None))
        names = {"lr": "learning_rate", "eps": "epsilon", "alpha": "rho"}
        return {names.get(key, key): float(x) for key, x in group.items() if isinstance(x, (int, float))}


class Paddle(Target):
    name = "paddle"
    dropout_parameters = ("x", "p", "axis", "training")

    def attach(self, watcher: Watcher) -> None:
        super().attach(watcher)
        paddle = self.xp
        paddle.seed(self.job["seed"])
        self.grad = paddle.grad
        wrap(paddle, "grad", self._native_grad)
        wrap(paddle.autograd, "grad", self._native_grad)
        wrap(paddle.Tensor, "backward", self._native_backward)
        wrap(paddle.nn.Parameter, "__init__", self._create)
        wrap(paddle.nn.Layer, "__call__", self._first_use)
        uniform = self._drawing("uniform", lambda shape, dtype=None, min=-1.0, max=1.0, **others: (min, max))
        wrap(paddle, "uniform", uniform)
        self.follow_optimizers(paddle.optimizer.Optimizer)

    def _create(self, original: Any, variable: Any, *args: Any, **kwargs: Any) -> None:
        original(variable, *args, **kwargs)
        self.watcher.created(variable)

    def to_array(self, tensor: Any) -> np.ndarray:
        tensor = tensor.to_dense() if tensor.is_sparse() else tensor
        return (tensor.detach().astype("float32") if tensor.dtype == self.xp.bfloat16 else tensor).numpy()

    def from_array(self, array: np.ndarray, dtype: Any) -> Any:
        return self.xp.to_tensor(np.array(array, order="C")).astype(dtype)

    def overwrite(self, variable: Any, array: np.ndarray) -> None:
        new = self.like(array, variable)  # it must outlive the handle that get_tensor gives
        variable.get_tensor()._share_data_with(new.get_tensor())

    def changes(self, variable: Any) -> int:
        return variable.inplace_version

    def settings_of(self, optimizer: Any) -> dict[str, float]:
        found = super().settings_of(optimizer)
        if not hasattr(optimizer, "get_config"):
            found.update({key.replace("beta", "beta_"): x for key, x in found.items()})
        return found
