"""Dense layers, embeddings and the layers that call a function."""

from __future__ import annotations

import copy
import re
from typing import Any

from ...shapes import TensorShape
from ..settings import is_keras3
from .base import Spec, TensorFunction, takes


class DenseSpec(Spec):
    def __init__(
        self,
        units: int,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        lora_rank: None = None,
        lora_alpha: None = None,
        quantization_config: None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(activity_regularizer=activity_regularizer, **kwargs)
        self._refuse(lora_rank=lora_rank, quantization_config=quantization_config)
        if int(units) < 0:
            raise ValueError(f"units must be positive, not {units}")
        self.units: int = int(units)
        self.activation: TensorFunction = self._get_activation(activation)
        self.use_bias: bool = use_bias
        self._describe("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)
        self.supports_masking = True

    def build(self, input_shape: Any) -> None:
        self._check_rank(input_shape, 2, exact=False)
        self.kernel = self._weight("kernel", (input_shape[-1], self.units))
        self.bias = self._weight("bias", (self.units,)) if self.use_bias else None


class EinsumDenseSpec(Spec):
    def __init__(
        self,
        equation: str,
        output_shape: Any,
        activation: Any = None,
        bias_axes: str | None = None,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        lora_rank: None = None,
        lora_alpha: None = None,
        quantization_config: None = None,
        **kwargs: Any,
    ) -> None:
        # Keras 2 takes an activity regularizer here, and does not use it.
        super().__init__(activity_regularizer=activity_regularizer if is_keras3() else None, **kwargs)
        self._refuse(lora_rank=lora_rank, quantization_config=quantization_config)
        self.equation, self.bias_axes = equation, bias_axes
        self.partial_output_shape = (
            tuple(output_shape) if hasattr(output_shape, "__len__") else (output_shape,)
        )
        self.activation: TensorFunction = self._get_activation(activation)
        self._describe("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)

    def build(self, input_shape: Any) -> None:
        source, weight, result = _spelled_out(self.equation, len(input_shape))
        given = result[1:]
        if self.equation.startswith("..."):
            given = "".join(letter for letter in result if letter in self.equation)
        wanted = {letter: size for letter, size in zip(given, self.partial_output_shape) if size is not None}
        sizes = dict(zip(source, input_shape))
        if any(sizes.get(letter) not in (None, size) for letter, size in wanted.items()):
            raise ValueError(
                f"output_shape {self.partial_output_shape} does not fit an input of {tuple(input_shape)}"
            )
        sizes |= wanted
        if unknown := set(weight + result + (self.bias_axes or "")) - set(sizes):
            raise ValueError(f"nothing gives the size of {', '.join(sorted(unknown))} in {self.equation}")

        initializer = self.kernel_initializer
        if is_keras3() and getattr(initializer, "input_axes", ()) is None:
            initializer = copy.copy(initializer)
            initializer.input_axes = [axis for axis, letter in enumerate(weight) if letter not in result]
            initializer.output_axes = [axis for axis, letter in enumerate(weight) if letter in result]
        self.kernel = self._weight("kernel", [sizes[letter] for letter in weight], initializer=initializer)
        self.bias = None
        if self.bias_axes:
            letters = result[min(map(result.index, self.bias_axes)) :]
            self.bias = self._weight(
                "bias", [sizes[each] if each in self.bias_axes else 1 for each in letters]
            )

        summed = sum(letter not in result for letter in weight)
        is_matmul = (
            summed and source.endswith(weight[:summed]) and result == source[:-summed] + weight[summed:]
        )
        # How many trailing axes one matrix product sums over, or 0 if the equation is something else.
        self._matmul_axes = summed if is_matmul and len(set(result)) == len(result) else 0


def _spelled_out(equation: str, rank: int) -> list[str]:
    """The three terms of an equation, with letters in place of `...`."""
    if not re.fullmatch(r"[a-zA-Z.]+,[a-zA-Z]+->[a-zA-Z.]+", equation):
        raise ValueError(f"the equation must look like 'ab,bc->ac', not {equation!r}")
    unused = "".join(letter for letter in "ZYXWVUTSRQPONMLK" if letter not in equation)
    hidden = rank - len(equation.partition(",")[0].replace("...", ""))
    return re.split(",|->", equation.replace("...", unused[:hidden]))


class EmbeddingSpec(Spec):
    embeddings_initializer: Any

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        embeddings_initializer: Any = "uniform",
        embeddings_regularizer: Any = None,
        *,
        activity_regularizer: Any = None,
        embeddings_constraint: Any = None,
        mask_zero: bool = False,
        input_length: Any = None,
        sparse: bool = False,
        weights: Any = None,
        lora_rank: None = None,
        lora_alpha: None = None,
        quantization_config: None = None,
        **kwargs: Any,
    ) -> None:
        if not is_keras3() and "input_shape" not in kwargs and "batch_input_shape" not in kwargs:
            kwargs["input_shape"] = (
                tuple(input_length) if hasattr(input_length, "__len__") else (input_length,)
            )
        if weights is not None and not is_keras3():
            kwargs["weights"] = weights
        super().__init__(activity_regularizer=activity_regularizer, **{**kwargs, "autocast": False})
        self._refuse(sparse=sparse, lora_rank=lora_rank, quantization_config=quantization_config)
        if input_dim <= 0 or output_dim <= 0:
            raise ValueError(f"input_dim and output_dim must be positive, not {input_dim} and {output_dim}")
        self.input_dim: int = int(input_dim)
        self.output_dim: int = int(output_dim)
        self.mask_zero: bool = mask_zero
        self.input_length = input_length
        self._describe("embeddings", embeddings_initializer, embeddings_regularizer, embeddings_constraint)
        self.supports_masking = mask_zero
        if weights is not None and is_keras3():
            self.build(None)
            self.set_weights(weights if isinstance(weights, list) and len(weights) == 1 else [weights])

    def build(self, input_shape: Any = None) -> None:
        if not hasattr(self, "embeddings"):
            self.embeddings = self._weight("embeddings", (self.input_dim, self.output_dim))


class LambdaSpec(Spec):
    def __init__(
        self,
        function: TensorFunction,
        output_shape: Any = None,
        mask: Any = None,
        arguments: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not callable(function):
            raise NotImplementedError(
                "a saved Lambda holds TensorFlow code: build the model in code, and load its weights"
            )
        self.function, self.mask, self.arguments = function, mask, arguments or {}
        self._declared_shape = output_shape
        self._passed_on = [name for name in ("mask", "training") if takes(function, name)]
        self.supports_masking = mask is not None

    def _apply_function(self, inputs: Any, **context: Any) -> Any:
        return self.function(inputs, **self.arguments, **{name: context[name] for name in self._passed_on})

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return self.mask(inputs, mask) if callable(self.mask) else self.mask

    def compute_output_shape(self, input_shape: Any) -> Any:
        if self._declared_shape is None:
            return super().compute_output_shape(input_shape)
        if callable(self._declared_shape):
            return self._declared_shape(input_shape)
        batch = input_shape[0][0] if isinstance(input_shape, list) else input_shape[0]
        return TensorShape((batch, *self._declared_shape))


class PReLUSpec(Spec):
    def __init__(
        self,
        alpha_initializer: Any = "zeros",
        alpha_regularizer: Any = None,
        alpha_constraint: Any = None,
        shared_axes: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._describe("alpha", alpha_initializer, alpha_regularizer, alpha_constraint)
        self.shared_axes = [shared_axes] if isinstance(shared_axes, int) else list(shared_axes or ())
        self.supports_masking = True

    def build(self, input_shape: Any) -> None:
        shape = list(input_shape[1:])
        for axis in self.shared_axes:
            shape[axis - 1] = 1
        self.alpha = self._weight("alpha", shape)


class DropoutSpec(Spec):
    def __init__(self, rate: float, noise_shape: Any = None, seed: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if isinstance(rate, (int, float)) and not 0 <= rate <= 1:
            raise ValueError(f"the dropout rate must lie between 0 and 1, not {rate}")
        self.rate, self.noise_shape, self.seed = rate, noise_shape, seed
        self.supports_masking = True

    def _noise_shape(self, shape: Any) -> list[int]:
        if self.noise_shape is None:
            return list(shape)
        return [shape[axis] if size is None else int(size) for axis, size in enumerate(self.noise_shape)]
