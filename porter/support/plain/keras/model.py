"""Models: subclassed, functional and sequential."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import Any, Self

from .. import nest
from ..shapes import TensorShape
from . import architectures, saving
from .calls import Parameters, as_shapes, mask_of, set_mask
from .host import Node, Tensors
from .layer import LayerLogic
from .loops import LoopLogic
from .members import unique
from .network import Network, match_inputs, match_shapes
from .probes import probe_shapes
from .settings import is_keras3, unique_name
from .summary import summary_lines
from .symbolic import Call, InputLayerLogic, KerasTensor


class SomeLayer(LayerLogic):
    """In an annotation: a layer of any class, which may have any attribute."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)


class ModelLogic(LoopLogic):
    """Comes before the host's Layer among the bases of its Model."""

    _children_first = True
    _layer_graph: Network | None = None
    _lists_layers = False  # whether `_layers` is in use, with Keras's order
    _input_layer: type[InputLayerLogic]
    _operation_layer: type[LayerLogic]
    _untracked = LoopLogic._untracked | {"output_names", "input_names", "loss", "_ends"}

    def __init__(
        self,
        inputs: Any = None,
        outputs: Any = None,
        name: str | None = None,
        trainable: bool = True,
        *,
        input: Any = None,
        output: Any = None,
        **kwargs: Any,
    ) -> None:
        inputs, outputs = input if inputs is None else inputs, output if outputs is None else outputs
        if (inputs is None) != (outputs is None):
            raise ValueError("a functional model needs both its inputs and its outputs")
        if inputs is not None and not name and type(self).__module__.startswith(self._host.package):
            name = unique_name("functional" if is_keras3() else "model")
        super().__init__(name=name, trainable=trainable, **kwargs)
        if inputs is not None:
            self._layer_graph = Network(inputs, outputs)
            self._layers: list[Any] = []
            self._lists_layers = True
            self._list_layers()
            self.output_names = self._layer_graph.output_names()
            self.input_names = [value.name for value in self._layer_graph.inputs]
            self.autocast, self.built = False, True

    def _list_layers(self) -> None:
        assert self._layer_graph is not None
        for call in self._layer_graph.steps:
            if call.layer is None and call.stand_in is None and not is_keras3():
                call.stand_in = self._operation_layer(name=unique_name(f"tf.{call.kind}"))
                call.stand_in.built = True
                call.stand_in._keras.calls.append(call)
        layers = [call.layer or call.stand_in for call in self._layer_graph.steps]
        self._layers = [layer for layer in layers if layer is not None]
        names = [layer.name for layer in self._layers]
        if len(set(names)) != len(names):
            repeated = sorted({name for name in names if names.count(name) > 1})
            raise ValueError(f"a model's layers need different names, but several are called {repeated}")

    def _members(self) -> list[Any]:
        if not self._lists_layers:
            return super()._members()
        return unique([*self._layers, *(super()._members() if len(self._keras.attributes) > 1 else ())])

    def _run_layers(self, inputs: Tensors, mask: Tensors) -> Tensors:
        if self._layer_graph is None:
            raise NotImplementedError(f"{type(self).__name__} must define `{self._host.forward_name}`")
        outputs, extras = self._layer_graph(inputs, mask)
        for value, (_, metric_name) in zip(extras, self._layer_graph.extras):
            if metric_name is None:
                self.add_loss(value)
            else:
                self.add_metric(value, metric_name)
        return outputs

    def _add_symbolic(self, value: Node, metric_name: str | None) -> None:
        if self._layer_graph is None:
            return super()._add_symbolic(value, metric_name)
        self._layer_graph.add_extra(value, metric_name)
        return self._list_layers()

    def build(self, input_shape: Any = None, *, conform: bool = False) -> None:
        """Create the weights of all layers, by a call on made-up inputs.

        With `conform` the model takes its data as a functional one does: in any nest or by `input_names`, and
        with or without a last axis of size 1.
        """
        by_call, was_built = self._keras.building_for_call, self.built
        if conform:
            self._keras.conforms_to = as_shapes(input_shape)
        self._finish_build(input_shape)
        if not (by_call or was_built or input_shape is None):
            probe_shapes(self, as_shapes(input_shape))

    def _call_eagerly(self, parameters: Parameters, inputs: Any, rest: Any, kwargs: dict[str, Any]) -> Any:
        if (shapes := self._keras.conforms_to) is not None:
            inputs = match_shapes(self._host, shapes, vars(self).get("input_names", []), inputs)
        return super()._call_eagerly(parameters, inputs, rest, kwargs)

    def _require_graph(self) -> Network:
        if self._layer_graph is None:
            raise AttributeError(f"the model {self.name!r} was not built from an Input")
        return self._layer_graph

    def _call_at(self, index: int) -> Any:
        if self._layer_graph is None:
            return super()._call_at(index)
        own = Call(self, (self._layer_graph.input,), {}, self._layer_graph.output)
        return [own, *self._keras.calls][index]

    @property
    def inputs(self) -> list[Node]:
        return vars(self)["inputs"] if "inputs" in vars(self) else self._require_graph().inputs

    @inputs.setter
    def inputs(self, value: Any) -> None:
        vars(self)["inputs"] = value

    @property
    def outputs(self) -> list[Node]:
        return vars(self)["outputs"] if "outputs" in vars(self) else self._require_graph().outputs

    @outputs.setter
    def outputs(self, value: Any) -> None:
        vars(self)["outputs"] = value

    @property
    def layers(self) -> list[SomeLayer]:
        return self._sublayers()

    def get_layer(self, name: str | None = None, index: int | None = None) -> SomeLayer:
        layers = self.layers
        if (name is None) == (index is None):
            raise ValueError("give either a layer's name or its index")
        if index is not None and index < len(layers):
            return layers[index]
        for layer in layers:
            if layer.name == name:
                return layer
        raise ValueError(f"there is no layer {name or index!r} among {[layer.name for layer in layers]}")

    def reset_states(self) -> None:
        for layer in self.layers:
            if isinstance(layer, ModelLogic) or (layer.stateful and hasattr(layer, "reset_states")):
                layer.reset_states()

    def summary(
        self,
        line_length: int | None = None,
        positions: list[float] | None = None,
        print_fn: Callable[[str], Any] | None = None,
        expand_nested: bool = False,
        show_trainable: bool = False,
        layer_range: list[str] | None = None,
    ) -> None:
        if not self.built and not is_keras3():
            raise ValueError(f"the model {self.name!r} is not built yet: call it, or its build()")
        for line in summary_lines(self, line_length, positions, expand_nested, show_trainable, layer_range):
            (print_fn or print)(line)

    def get_config(self) -> dict[str, Any]:
        if self._layer_graph is None or not self._is_plain_model():
            return super().get_config()
        return {
            "name": self.name,
            "trainable": self.trainable,
            **architectures.network_config(self._layer_graph),
        }

    def _is_plain_model(self) -> bool:
        """Whether the constructor is the built-in one, so that the layers describe the model."""
        return next(iter(self._keras.arguments)).__module__.startswith((self._host.package, __package__))

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: dict[str, Any] | None = None) -> Self:
        with architectures.custom_object_scope(custom_objects or {}):
            if "input_layers" not in config:
                return super().from_config(config)
            inputs, outputs, extras = architectures.connect(cls._host, config)
        model = cls(inputs, outputs, name=config.get("name"))
        for extra in extras:
            model._add_symbolic(extra["value"], extra["metric"])
        model._keras.trainable = config.get("trainable", True)
        return model

    def to_json(self, **kwargs: Any) -> str:
        return json.dumps(architectures.serialize_keras_object(self), **kwargs)

    def save(
        self,
        filepath: Any,
        overwrite: bool = True,
        include_optimizer: bool = True,
        save_format: str | None = None,
        save_traces: bool = True,
    ) -> None:
        saving.save_model(self, filepath, overwrite, include_optimizer, save_format)

    def save_weights(self, filepath: Any, overwrite: bool = True, save_format: str | None = None) -> None:
        saving.save_weights(self, filepath, overwrite, save_format)

    def load_weights(self, filepath: Any, skip_mismatch: bool = False, by_name: bool = False) -> Any:
        return saving.load_weights(self, filepath, skip_mismatch, by_name)


class SequentialLogic(ModelLogic):
    def __init__(
        self, layers: Iterable[Any] | None = None, *args: Any, name: str | None = None, trainable: bool = True
    ) -> None:
        for value in args:  # Keras 2 takes the name second, and Keras 3 `trainable`
            name, trainable = (name, value) if isinstance(value, bool) else (value, trainable)
        super().__init__(name=name, trainable=trainable)
        self.autocast, self._layers, self._lists_layers = False, [], True
        for layer in [layers] if isinstance(layers, (LayerLogic, KerasTensor)) else layers or ():
            self.add(layer)

    _entry: Any = None  # the symbolic input, once its shape is known
    _ends: tuple[Any, ...] = ()  # the symbolic output of each layer
    _declared = False  # whether the input was described, rather than seen in a call
    _first_dtype: str | None = None  # of the input that it saw first, if that built it

    def add(self, layer: Any, rebuild: bool = True) -> None:
        if isinstance(layer, KerasTensor):
            layer = layer.origin.layer
        if (wrapper := self._wrapped(layer)) is not None:
            layer = wrapper
        if not isinstance(layer, LayerLogic):
            raise TypeError(f"a Sequential holds layers, not {layer!r}")
        if isinstance(layer, InputLayerLogic):
            if self._layers or self._entry is not None:
                raise ValueError("a Sequential takes one Input, before its layers")
            self._entry, self._declared = layer.output, True
            return
        if any(other.name == layer.name and other is not layer for other in self._layers):
            raise ValueError(f"the model already has a layer named {layer.name!r}")
        if not self._layers and self._entry is None and (source := _first_with_shape(layer)):
            self._start(source._keras.batch_input_shape, source.dtype, f"{layer.name}_input")
            self._declared = True
        self._layers.append(layer)
        layer._keras.owner = layer._keras.owner or self
        self.built = wrapper is not None and all(other.built for other in self._layers)
        if self._entry is not None:
            self._connect()

    def pop(self, rebuild: bool = True) -> SomeLayer:
        if not self._layers:
            raise TypeError("the model has no layers")
        layer = self._layers.pop()
        self._ends, self._layer_graph = self._ends[: len(self._layers)], None
        if self._entry is not None:
            self._connect()
        return layer

    def _start(self, shape: TensorShape, dtype: str, name: str) -> None:
        name = unique_name("input_layer") if is_keras3() else name
        self._entry = self._input_layer(batch_shape=shape, dtype=dtype, name=name).output

    def _connect(self) -> None:
        """Call the layers that have not been yet on the symbolic input."""
        shape = self._keras.build_shape
        if self._entry is None and isinstance(shape, TensorShape) and self._layers:
            first = self._layers[0]
            self._start(TensorShape((None, *shape[1:])), first.compute_dtype, f"{first.name}_input")
        if self._entry is None or not self._layers:
            return
        for layer in self._layers[len(self._ends) :]:
            self._ends += (layer((self._entry, *self._ends)[-1]),)
        self._layer_graph, self.built = Network(self._entry, self._ends[-1]), True
        self.output_names, self.input_names = self._layer_graph.output_names(), [self._entry.name]

    def build(self, input_shape: Any = None) -> None:  # type: ignore[override]
        shape = as_shapes(input_shape)
        if self._entry is None and isinstance(shape, TensorShape) and not self._keras.building_for_call:
            self._start(shape, self._layers[0].compute_dtype, f"{self._layers[0].name}_input")
            self._connect()
        elif self._entry is None and shape is None:
            raise ValueError("build needs the input's shape")
        super().build(shape)

    def _run_layers(self, inputs: Tensors, mask: Tensors) -> Tensors:
        if self._layer_graph is not None and self._layer_graph.extras:
            return super()._run_layers(inputs, mask)
        if self._declared:
            [inputs] = match_inputs(self._entry, inputs)
        elif self._starts_natively():
            inputs = self._as_from_an_input(inputs)
        elif not is_keras3() and isinstance(inputs, self._host.tensor_type):
            inputs = self._as_at_first_call(inputs)
        if mask is not None and not nest.is_nested(inputs) and mask_of(inputs) is None:
            set_mask(inputs, nest.flatten(mask)[0])
        for layer in self._layers:
            inputs = layer(inputs)
        return inputs

    def _starts_natively(self) -> bool:
        """Such a model stands for one with an Input: the target's layers cast their data themselves."""
        return bool(self._layers) and hasattr(self._layers[0], "_native_kind")

    def _as_from_an_input(self, inputs: Tensors) -> Tensors:
        """An Input takes its data in any nest, and with or without a last axis of size 1."""
        if nest.is_nested(inputs) and len(values := nest.flatten(inputs)) == 1:
            [inputs] = values
        size = self._layers[0].input_size
        if size is None or not isinstance(inputs, self._host.tensor_type) or not inputs.ndim:
            return inputs
        if size == 1:
            return inputs[..., None] if inputs.ndim == 1 or inputs.shape[-1] != 1 else inputs
        return inputs[..., 0] if inputs.shape[-1] == 1 and inputs.ndim > 2 else inputs

    def _as_at_first_call(self, inputs: Tensors) -> Tensors:
        """Keras 2 makes an Input of the first call's dtype, so integers there truncate all later inputs."""
        dtype = self._host.dtype_name(inputs.dtype)
        if self._first_dtype is None:
            self._first_dtype = dtype if self._entry is None else ""
        truncates = "int" in self._first_dtype and "float" in dtype
        return self._host.tensor(inputs, self._first_dtype) if truncates else inputs

    def _require_graph(self) -> Network:
        if self._layer_graph is None:
            self._connect()
        return super()._require_graph()

    def _call_at(self, index: int) -> Any:
        self._require_graph()
        return super()._call_at(index)

    def get_config(self) -> dict[str, Any]:
        if not self._is_plain_model():
            return LayerLogic.get_config(self)
        entry = [self._entry.origin.layer] if self._declared else []
        layers = [architectures.serialize_keras_object(layer) for layer in (*entry, *self._layers)]
        shape = self._keras.build_shape
        seen = (
            {"build_input_shape": [None, *shape[1:]]} if not entry and isinstance(shape, TensorShape) else {}
        )
        return {"name": self.name, "trainable": self.trainable, "layers": layers, **seen}

    @classmethod
    def from_config(cls, config: Any, custom_objects: dict[str, Any] | None = None) -> Self:
        config = {"layers": config} if isinstance(config, list) else config
        with architectures.custom_object_scope(custom_objects or {}):
            if "layers" not in config:
                return super().from_config(config)
            layers = [architectures.deserialize(cls._host, each) for each in config["layers"]]
        model = cls(layers, name=config.get("name"))
        model._keras.trainable = config.get("trainable", True)
        if config.get("build_input_shape") and not model.built:
            model.build(architectures.decoded(cls._host, config["build_input_shape"]))
        return model


def _first_with_shape(layer: Any) -> Any:
    """The layer that declares the input of a Sequential that starts with `layer`."""
    if isinstance(layer, ModelLogic) and layer._layer_graph is not None and not is_keras3():
        inputs = layer._layer_graph.inputs
        return inputs[0].origin.layer if len(inputs) == 1 and getattr(layer, "_declared", True) else None
    return layer if layer._keras.batch_input_shape is not None else None
