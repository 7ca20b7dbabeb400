"""Layers that hold another layer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ... import nest
from ...graph.state import LOCAL
from ...shapes import TensorShape
from ..calls import map_leaves
from ..host import Tensors
from ..identifiers import Configured
from ..layer import LayerLogic
from ..settings import is_keras3
from .base import Spec, one_of, takes
from .recurrent import sequences_keep_masks


class WrapperSpec(Spec):
    def __init__(self, layer: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not isinstance(layer, LayerLogic):
            raise ValueError(f"{type(self).__name__} wraps a layer, not {layer!r}")
        self.layer: Any = layer

    def build(self, input_shape: Any = None) -> None:
        if not self.layer.built:
            self.layer.build(input_shape)


class TimeDistributedSpec(WrapperSpec):
    _reshape: Callable[[Any, Any], Any]
    _unstack: Callable[[Any], Any]  # along time
    _stack: Callable[[Any], Any]
    _choose: Callable[[Any, Any, Any], Any]  # by a mask: the new value, or the old one, which may be None

    def __init__(self, layer: Any, **kwargs: Any) -> None:
        super().__init__(layer, **kwargs)
        self.supports_masking = sequences_keep_masks()

    def build(self, input_shape: Any = None) -> None:
        super().build(map_leaves(lambda shape: TensorShape((shape[0], *shape[2:])), input_shape))

    def _fold(self, value: Any) -> Any:
        return nest.map_structure(
            lambda x: None if x is None else self._reshape(x, [-1, *x.shape[2:]]), value
        )

    def _unfold(self, value: Any, inputs: Any) -> Any:
        leading = nest.flatten(inputs)[0].shape[:2]
        return nest.map_structure(
            lambda x: None if x is None else self._reshape(x, [*leading, *x.shape[1:]]), value
        )

    def _distribute(self, inputs: Any, training: Any, mask: Any) -> Any:
        layer = self.layer
        if self._steps_as_keras2():
            return self._recur(inputs, training, mask)
        mask = mask if takes(layer, "mask") else None
        # Keras 3 calls the layer once per step. That shows only if a sample affects the others.
        independent = isinstance(layer, Spec) and not (
            layer.non_trainable_weights or layer.activity_regularizer
        )
        if independent or not is_keras3():
            options = {} if mask is None else {"mask": self._fold(mask)}
            return self._unfold(layer(self._fold(inputs), training=training, **options), inputs)
        options = {"training": training} if takes(layer, "training") else {}
        masks = None if mask is None else self._unstack(mask)
        return self._stack(
            [
                layer._run(step, **options, **({} if masks is None else {"mask": masks[time]}))
                for time, step in enumerate(self._unstack(inputs))
            ]
        )

    def _steps_as_keras2(self) -> bool:
        """Keras 2 runs a user's layer step by step if it knows the batch size, as it does outside graphs."""
        if is_keras3() or LOCAL.running:
            return False
        ours = (kind for kind in type(self.layer).__mro__ if kind.__module__.startswith(self._host.package))
        return self.layer.stateful or next(ours).__name__ == "Layer"

    def _recur(self, inputs: Any, training: Any, mask: Any) -> Any:
        """A masked step repeats the output before it."""
        options = {"training": training} if takes(self.layer, "training") else {}
        columns = [self._unstack(x) for x in nest.flatten(inputs)]
        steps = [nest.pack_sequence_as(inputs, list(items)) for items in zip(*columns)]
        # Keras runs the first step once more, to learn its shape. Statistics that the layer keeps show that.
        last = nest.map_structure(lambda _: None, self.layer(steps[0], **options))
        masks = (
            None if mask is None or nest.flatten(mask)[0] is None else self._unstack(nest.flatten(mask)[0])
        )
        outputs = []
        for time, step in enumerate(steps):
            output = self.layer(step, **options)
            last = (
                output
                if masks is None
                else nest.map_structure(partial(self._choose, masks[time]), output, last)
            )
            outputs.append(last)
        return nest.map_structure(lambda *items: self._stack(list(items)), *outputs)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        if is_keras3() or self._steps_as_keras2():
            return mask
        if (inner := self.layer.compute_mask(self._fold(inputs), self._fold(mask))) is not None:
            return self._unfold(inner, inputs)
        if (mask := nest.flatten(mask)[0]) is None or mask.ndim == 2:
            return mask
        return self._host.tensor(self._host.numpy(mask).any(tuple(range(2, mask.ndim))))


class BidirectionalSpec(Spec):
    _merge: Callable[[Any, Any], Any]

    def __init__(
        self,
        layer: Any,
        merge_mode: str | None = "concat",
        weights: Any = None,
        backward_layer: Any = None,
        **kwargs: Any,
    ) -> None:
        kwargs.setdefault("trainable", layer.trainable or is_keras3())
        if not is_keras3() and layer._keras.batch_input_shape is not None and "input_shape" not in kwargs:
            kwargs.setdefault("batch_input_shape", layer._keras.batch_input_shape)
        super().__init__(weights=weights, **kwargs)
        self.merge_mode = one_of("merge_mode", merge_mode, "concat", "sum", "ave", "mul", None)
        self.forward_layer = _recreated(layer, "forward", layer.go_backwards)
        self.backward_layer = (
            _recreated(layer, "backward", not layer.go_backwards)
            if backward_layer is None
            else backward_layer
        )
        for name in ("stateful", "return_sequences", "return_state"):
            if getattr(layer, name) != getattr(self.backward_layer, name):
                raise ValueError(f"the two directions differ in {name}")
        if layer.go_backwards == self.backward_layer.go_backwards:
            raise ValueError("the two directions must differ in go_backwards")
        self.stateful, self.return_sequences, self.return_state = (
            layer.stateful,
            layer.return_sequences,
            layer.return_state,
        )
        self.forward_layer.zero_output_for_mask = self.backward_layer.zero_output_for_mask = (
            layer.return_sequences
        )
        self.supports_masking = sequences_keep_masks()

    @property
    def layer(self) -> Any:
        return self.forward_layer

    @property
    def states(self) -> Tensors:
        return (*self.forward_layer.states, *self.backward_layer.states) if self.stateful else None

    def build(self, input_shape: Any) -> None:
        for layer in (self.forward_layer, self.backward_layer):
            if not layer.built:
                layer.build(input_shape)

    def reset_states(self, states: Any = None) -> None:
        for layer, own in zip((self.forward_layer, self.backward_layer), _halves(states)):
            layer.reset_states(own)

    reset_state = reset_states

    def _takes_mask(self, parameters: Any, kwargs: dict[str, Any]) -> bool:
        """Given an initial state, Keras 3 overlooks the mask that the inputs carry."""
        return super()._takes_mask(parameters, kwargs) and not (
            is_keras3() and kwargs.get("initial_state") is not None
        )

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        kept = [nest.flatten(mask)[0] if self.return_sequences else None] * (1 if self.merge_mode else 2)
        return kept if len(kept) > 1 or self.return_state else kept[0]

    def _both_ways(self, inputs: Any, initial_state: Any, mask: Any, training: Any, constants: Any) -> Any:
        if isinstance(inputs, list):
            inputs, initial_state = inputs[0], inputs[1:] or initial_state
        options = {"mask": mask, "training": training} | (
            {} if constants is None else {"constants": constants}
        )
        first, second = _halves(initial_state)
        forward = self.forward_layer(inputs, initial_state=first, **options)
        backward = self.backward_layer(inputs, initial_state=second, **options)
        states = []
        if self.return_state:
            forward, backward, states = forward[0], backward[0], [*forward[1:], *backward[1:]]
        merged = self._merge(forward, backward)
        if self.merge_mode and not states:
            return merged
        return (tuple if is_keras3() else list)([*([merged] if self.merge_mode else merged), *states])


def _halves(states: Any) -> tuple[Any, Any]:
    if states is None:
        return None, None
    if len(states) % 2:
        raise ValueError(f"two directions cannot share {len(states)} states")
    return list(states[: len(states) // 2]), list(states[len(states) // 2 :])


def _recreated(layer: Any, direction: str, go_backwards: bool) -> Any:
    """A new layer with the same arguments, but new initializers: the old would repeat their values."""
    config = {
        key: type(value).from_config(value.get_config()) if isinstance(value, Configured) else value
        for key, value in layer.get_config().items()
    }
    name = f"{direction}_{layer.name.removeprefix(direction + '_')}"
    return type(layer).from_config(
        config
        | {"name": name}
        | ({"go_backwards": go_backwards} if go_backwards != layer.go_backwards else {})
    )


class SpectralNormalizationSpec(WrapperSpec):
    def __init__(self, layer: Any, power_iterations: int = 1, **kwargs: Any) -> None:
        super().__init__(layer, **kwargs)
        if power_iterations <= 0:
            raise ValueError(f"power_iterations must be positive, not {power_iterations}")
        self.power_iterations = power_iterations

    def build(self, input_shape: Any = None) -> None:
        super().build(input_shape)
        self.kernel = self.layer.kernel if hasattr(self.layer, "kernel") else self.layer.embeddings
        initializer = {"class_name": "TruncatedNormal", "config": {"stddev": 0.02}}
        self.vector_u = self.add_weight(
            name="vector_u", shape=(1, self.kernel.shape[-1]), initializer=initializer, trainable=False
        )
