"""Keras's layer protocol: lazy building, the training flag, masks, losses and configs."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from .. import nest
from ..graph.state import is_building, running
from ..shapes import TensorShape
from ..tracking import restore_deferred
from .calls import (
    CONTEXT,
    Parameters,
    as_shapes,
    check_inputs,
    is_container,
    is_symbolic,
    leaves,
    map_leaves,
    mask_of,
    masks_of,
    parameters_of,
    probing,
    set_mask,
    static_shape,
)
from .host import Node, Tensors, Variable
from .members import Members
from .probes import Probe, probe_call, probe_shapes
from .settings import SETTINGS, Policy, is_keras3, snake_case, unique_name


class Serialized(dict):
    """A layer's class name and config. It keeps the class, so that no table is needed to rebuild it."""

    def __init__(self, layer: Any) -> None:
        super().__init__(class_name=type(layer).__name__, config=layer.get_config())
        self.kind = type(layer)


def _rebuild(value: Any) -> Any:
    if isinstance(value, Serialized):
        return value.kind.from_config(value["config"])
    return [_rebuild(item) for item in value] if type(value) is list else value


def _recording(kind: type, init: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(init)
    def recording_init(self: LayerLogic, *args: Any, **kwargs: Any) -> None:
        parameters, outermost = parameters_of(init), not self._keras.arguments
        self._keras.arguments[kind] = {
            **parameters.defaults,
            **dict(zip(parameters.positional, args)),
            **kwargs,
        }
        init(self, *args, **kwargs)
        if outermost:
            self._adopt_loose_weights()

    return recording_init


def _finishing(build: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(build)
    def finishing_build(self: LayerLogic, *args: Any, **kwargs: Any) -> None:
        shapes = [as_shapes(shape) for shape in args]
        CONTEXT.layers.append(self)
        try:
            with running():
                build(self, *shapes, **kwargs)
        finally:
            CONTEXT.layers.pop()
        self._finish_build(next(iter([*shapes, *kwargs.values()]), None))

    return finishing_build


class LayerLogic(Members):
    built: bool = False
    stateful: bool = False
    input_spec: Any = None
    supports_masking: bool = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "__init__" in vars(cls):
            cls.__init__ = _recording(cls, vars(cls)["__init__"])  # type: ignore[method-assign]
        if inspect.isfunction(vars(cls).get("build")):
            cls.build = _finishing(vars(cls)["build"])  # type: ignore[method-assign]
        if "compute_mask" in vars(cls) and "supports_masking" not in vars(cls):
            cls.supports_masking = True

    def __init__(
        self,
        trainable: bool = True,
        name: str | None = None,
        dtype: Any = None,
        dynamic: bool = False,
        *,
        activity_regularizer: Any = None,
        autocast: bool = True,
        input_shape: Any = None,
        input_dim: int | None = None,
        batch_input_shape: Any = None,
        batch_size: int | None = None,
        weights: Any = None,
        implementation: int | None = None,
    ) -> None:
        state = self._keras
        vars(self).pop("supports_masking", None)  # Keras's constructor undoes an earlier assignment
        state.name = name or unique_name(snake_case(type(self).__name__))
        state.trainable, state.autocast, state.initial_weights = bool(trainable), autocast, weights
        state.activity_regularizer = self._host.regularizer(activity_regularizer)
        if dtype is not None:
            self.dtype_policy = dtype
        if input_shape is None and input_dim is not None:
            input_shape = (input_dim,)
        if batch_input_shape is None and input_shape is not None:
            batch_input_shape = (batch_size, *input_shape)
        if batch_input_shape is not None:
            state.batch_input_shape = TensorShape(batch_input_shape)

    @property
    def name(self) -> str:
        return self._keras.name

    @name.setter
    def name(self, value: str) -> None:
        self._keras.name = value

    _name = name

    @property
    def dtype_policy(self) -> Policy:
        return self._keras.policy

    @dtype_policy.setter
    def dtype_policy(self, value: Any) -> None:
        if isinstance(value, dict):
            value = value.get("config", value)["name"]
        if not isinstance(value, Policy):
            mixed = isinstance(value, str) and value.startswith("mixed_")
            value = Policy(value if mixed else self._host.dtype_name(value))
        self._keras.policy = value

    @property
    def dtype(self) -> str:
        return self._keras.policy.variable_dtype

    @property
    def variable_dtype(self) -> str:
        return self._keras.policy.variable_dtype

    @property
    def compute_dtype(self) -> str:
        return self._keras.policy.compute_dtype

    @property
    def autocast(self) -> bool:
        return self._keras.autocast

    @autocast.setter
    def autocast(self, value: bool) -> None:
        self._keras.autocast = value

    @property
    def activity_regularizer(self) -> Any:
        return self._keras.activity_regularizer

    @activity_regularizer.setter
    def activity_regularizer(self, value: Any) -> None:
        self._keras.activity_regularizer = self._host.regularizer(value)

    def build(self, input_shape: TensorShape) -> None:
        """Create the weights. A subclass need not call this one."""
        self._finish_build(input_shape)

    def _finish_build(self, input_shape: Any) -> None:
        state = self._keras
        self.built, state.build_shape = True, input_shape
        self._adopt_loose_weights()
        if state.initial_weights is not None and len(self.weights) >= len(state.initial_weights):
            values, state.initial_weights = state.initial_weights, None
            self.set_weights(values)
        restore_deferred(self)
        if CONTEXT.saved is not None:  # what building assigned is to outlast the probe
            for weight in (weight for layer in self._all_layers() for weight in layer._own_weights(False)):
                CONTEXT.saved[id(weight)] = (weight, self._host.numpy(weight))

    def _build_for(self, inputs: Any, others: dict[str, Any]) -> None:
        names = parameters_of(type(self).build).positional
        if is_keras3() and len(names) > 1 and all(name.endswith("_shape") for name in names):
            given = {self._parameters_of_call().positional[0]: inputs, **others}
            found = {name: given.get(name.removesuffix("_shape")) for name in names}
            self.build(**{name: map_leaves(static_shape, x) for name, x in found.items() if x is not None})
        else:
            self.build(*[map_leaves(static_shape, inputs)][: len(names) or not is_keras3()])

    def add_weight(
        self,
        name: Any = None,
        shape: Any = None,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        trainable: bool | None = None,
        constraint: Any = None,
        autocast: bool = True,
        experimental_autocast: bool = True,
        use_resource: bool | None = None,
        synchronization: Any = None,
        aggregation: Any = None,
    ) -> Variable:
        if isinstance(name, (list, tuple)):  # Keras 3 and the oldest Keras take the shape first
            name, shape, initializer = None, name, initializer if shape is None else shape
        host, state = self._host, self._keras
        dtype = self.dtype if dtype is None else host.dtype_name(dtype)
        trainable = trainable is None or bool(trainable)
        if initializer is None:
            initializer = "glorot_uniform" if "float" in dtype else "zeros"
        sizes = () if shape is None else (shape,) if isinstance(shape, (int, np.integer)) else shape
        weight = host.new_weight([int(size) for size in sizes], dtype, initializer, trainable, constraint)
        name = name or (unique_name("variable") if is_keras3() else "Variable")
        scopes = [layer.name for layer in {id(layer): layer for layer in CONTEXT.layers}.values()]
        weight.path = "/".join([*scopes, name])
        host.rename(weight, name if is_keras3() else f"{weight.path}:0")
        if regularizer is not None:
            state.regularizers.append((weight, host.regularizer(regularizer)))
        self._attach_contents()
        state.weights.append((weight, trainable))
        if not state.trainable:
            self._set_own_trainable(False)
        if CONTEXT.saved is not None and not trainable:
            CONTEXT.saved[id(weight)] = (weight, host.numpy(weight))
        return weight

    add_variable = add_weight

    def add_loss(self, losses: Any, inputs: Any = None) -> None:
        for loss in leaves(losses):
            if is_symbolic(loss):
                self._add_symbolic(loss, None)
            elif callable(loss):
                self._keras.loss_functions.append(loss)
            elif loss is not None and not probing():
                self._keras.losses.append(self._host.tensor(loss))
                CONTEXT.with_losses.add(self)

    def add_metric(self, value: Any, name: str | None = None, aggregation: str | None = None) -> None:
        if is_symbolic(value):
            self._add_symbolic(value, name)
        elif name is not None and all(metric.name != name for metric in self._declared_metrics()):
            metrics = self._keras.added_metrics
            if name not in metrics:
                metrics[name] = self._host.mean_metric(name)
            if not probing():
                metrics[name].update_state(value)

    def _declared_metrics(self) -> list[Any]:
        return [member for member in self._members() if hasattr(member, "update_state")]

    def _add_symbolic(self, value: Node, metric_name: str | None) -> None:
        raise NotImplementedError("only a functional model takes a symbolic loss or metric")

    def add_update(self, updates: Any, inputs: Any = None) -> None:
        """Updates that are values have run already. Those that are functions run now."""
        for update in leaves(updates):
            if callable(update) and self.trainable:
                update()

    def compute_mask(self, inputs: Tensors, mask: Tensors = None) -> Any:
        return mask if self.supports_masking else None

    def compute_output_shape(self, input_shape: TensorShape) -> Any:
        return probe_shapes(self, as_shapes(input_shape))

    def _parameters_of_call(self) -> Parameters:
        return parameters_of(getattr(type(self), self._host.forward_name))

    def _run(self, *args: Any, **kwargs: Any) -> Any:
        """Run the user's method, the way the host runs a module."""
        return getattr(self, self._host.forward_name)(*args, **kwargs)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        parameters = self._parameters_of_call()
        if not args:
            first = parameters.positional[0] if parameters.positional else "inputs"
            if first not in kwargs:
                raise ValueError(f"layer {self.name!r} was called without its inputs")
            nodes = [value for value in leaves(kwargs) if is_symbolic(value)]
            if is_keras3() and len(nodes) > len(list(leaves(kwargs[first]))):
                return self._call_symbolic(
                    nodes[0], (), kwargs
                )  # the keywords decide the order of the layers
            args = (kwargs.pop(first),)
        simple = len(args) == 1 and len(kwargs) == ("training" in kwargs)
        if not (simple and isinstance(args[0], self._host.tensor_type)):
            for value in leaves((args, kwargs)):
                if is_symbolic(value):
                    return self._call_symbolic(value, args, kwargs)
            if 1 < len(args) <= len(parameters.positional):
                args, kwargs = args[:1], {**dict(zip(parameters.positional[1:], args[1:])), **kwargs}
            if is_keras3() or type(self).__module__.startswith(self._host.package):
                kwargs = {name: self._convert_argument(value, False) for name, value in kwargs.items()}
        if not CONTEXT.depth and is_building():
            with running():  # a TensorFlow 1 file's ops would otherwise be recorded, not run
                return LayerLogic.__call__(self, *args, **kwargs)
        outer = CONTEXT.training
        if not CONTEXT.depth and CONTEXT.with_losses:
            self._clear_losses()
        training = self._resolve_training(parameters, kwargs, len(args))
        CONTEXT.training, CONTEXT.depth = training, CONTEXT.depth + 1
        CONTEXT.layers.append(self)
        try:
            return self._call_eagerly(parameters, self._convert_argument(args[0], True), args[1:], kwargs)
        finally:
            CONTEXT.layers.pop()
            CONTEXT.depth -= 1
            if not (CONTEXT.depth and is_keras3()):  # there a flag holds until the outermost call ends
                CONTEXT.training = outer

    def _clear_losses(self) -> None:
        for layer in self._all_layers():
            layer._keras.losses = []
            CONTEXT.with_losses.discard(layer)

    def _resolve_training(self, parameters: Parameters, kwargs: dict[str, Any], positional: int) -> Any:
        training = kwargs.pop("training", CONTEXT.training)
        if training is None and not is_keras3():
            training = CONTEXT.training
        if training is None:
            training = SETTINGS.learning_phase if self._keras.mode is None else self._keras.mode
        if "training" in parameters.defaults:
            default = parameters.defaults["training"]
            if "training" not in parameters.positional[:positional]:
                kwargs["training"] = default if training is None else training
            if training is None and not is_keras3():
                return default
        elif parameters.takes_any and not is_keras3() and training is not None:
            kwargs["training"] = training
        return training

    def _convert_argument(self, value: Any, numbers: bool) -> Any:
        """Make tensors of arrays, and bring floats to the layer's dtype."""
        host, state = self._host, self._keras
        if not isinstance(value, host.tensor_type):
            if is_container(value):
                return nest.replace_leaves(lambda leaf: self._convert_argument(leaf, numbers), value)
            if not (hasattr(value, "__array__") or (numbers and isinstance(value, (int, float)))):
                return value
            if not numbers and isinstance(value, np.generic):
                return value
            value = host.tensor(value)
        wanted = state.policy.compute_dtype
        if value.dtype == host.dtype(wanted) or not state.autocast:
            return value
        if "float" not in wanted or "float" not in host.dtype_name(value.dtype):
            return value
        cast = host.tensor(value, wanted)
        for note in ("_keras_mask", "_static_shape"):
            if hasattr(value, note):
                setattr(cast, note, getattr(value, note))
        return cast

    def _call_eagerly(self, parameters: Parameters, inputs: Any, rest: Any, kwargs: dict[str, Any]) -> Any:
        state = self._keras
        mask = kwargs.get("mask")
        if mask is None and (is_keras3() or "mask" not in kwargs):
            mask = masks_of(inputs)
            if mask is not None and self._takes_mask(parameters, kwargs):
                kwargs["mask"] = mask
        if parameters.masks and is_keras3():
            given = {parameters.positional[0]: inputs, **kwargs}
            for name in parameters.masks:
                if given.get(name) is None and (found := masks_of(given.get(name[:-5]))) is not None:
                    kwargs[name] = found
        if self.input_spec is not None:
            check_inputs(state.name, self.input_spec, inputs)
        if not self.built:
            state.building_for_call = True
            try:
                self._build_for(inputs, kwargs)
            finally:
                state.building_for_call = False
        if CONTEXT.mixed or state.policy.compute_dtype != state.policy.variable_dtype:
            outputs = self._run_mixed(lambda: self._run(inputs, *rest, **kwargs))
        else:
            outputs = self._run(inputs, *rest, **kwargs)
        if state.output_shape is None:
            state.output_shape = map_leaves(static_shape, outputs)
        if state.activity_regularizer is not None:
            for output in leaves(outputs):
                self.add_loss(self._host.per_sample(state.activity_regularizer(output), output))
        if self.supports_masking:
            self._pass_masks_on(inputs, outputs, mask)
        return outputs

    def _takes_mask(self, parameters: Parameters, kwargs: dict[str, Any]) -> bool:
        if not is_keras3():
            return "mask" in parameters.defaults or parameters.takes_any
        if type(self).__module__.startswith(self._host.package):
            return "mask" in parameters.defaults
        others = any(isinstance(value, self._host.tensor_type) for value in leaves(kwargs))
        return "mask" in parameters.defaults and not others

    def _run_mixed(self, function: Callable[[], Tensors]) -> Tensors:
        policy, outer = self._keras.policy, CONTEXT.mixed
        CONTEXT.mixed = policy.compute_dtype != policy.variable_dtype
        try:
            return self._host.run_mixed(policy.compute_dtype, CONTEXT.mixed, function)
        finally:
            CONTEXT.mixed = outer

    def _pass_masks_on(self, inputs: Any, outputs: Any, mask: Any) -> None:
        if mask is None and type(self).compute_mask is LayerLogic.compute_mask:
            return
        flat = nest.flatten(outputs)
        if all(mask_of(output) is not None for output in flat):
            return
        if mask is None and is_keras3() and is_container(inputs):
            mask = map_leaves(mask_of, inputs)
        if (masks := self.compute_mask(inputs, mask)) is not None:
            for output, found in zip(flat, nest.flatten(masks)):
                if output is not None and not (is_keras3() and mask_of(output) is not None):
                    set_mask(output, found)

    def _call_symbolic(self, node: Node, args: Any, kwargs: dict[str, Any]) -> Any:
        if not hasattr(node, "probe"):  # a node of a TensorFlow 1 graph, which needs the weights to exist
            probes = map_leaves(
                lambda x: Probe.of_node(self._host, x) if is_symbolic(x) else x, (args, kwargs)
            )
            probe_call(self._host, self, *probes)
        return node.defer(self, args, kwargs)

    def _call_at(self, index: int) -> Any:
        state = self._keras
        if not state.calls and state.owner is not None:
            state.owner._connect()
        if not state.calls:
            raise AttributeError(f"layer {self.name!r} has never been called on a symbolic input")
        return state.calls[index]

    def get_input_at(self, node_index: int) -> Node:
        call = self._call_at(node_index)
        return call.args[0] if call.args else call.inputs()

    def get_output_at(self, node_index: int) -> Node:
        return self._call_at(node_index).outputs

    def get_input_shape_at(self, node_index: int) -> Any:
        return map_leaves(lambda x: tuple(x.shape.as_list()), self.get_input_at(node_index))

    def get_output_shape_at(self, node_index: int) -> Any:
        return map_leaves(lambda x: tuple(x.shape.as_list()), self.get_output_at(node_index))

    @property
    def input(self) -> Node:
        return self.get_input_at(0)

    @property
    def output(self) -> Node:
        return self.get_output_at(0)

    @property
    def input_shape(self) -> Any:
        return self.get_input_shape_at(0)

    @property
    def output_shape(self) -> Any:
        return self.get_output_shape_at(0)

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments: all of them, unless a subclass adds its own to the built-in's."""
        state, package = self._keras, (self._host.package, __package__)
        adds_own = not type(self).get_config.__module__.startswith(package)
        recorded = [
            v for kind, v in state.arguments.items() if not adds_own or kind.__module__.startswith(package)
        ]
        config = {"name": self.name, "trainable": self.trainable, "dtype": state.policy.name}
        for name, value in (recorded[0] if recorded else {}).items():
            if name not in config and name not in ("weights", "input_shape", "batch_size"):
                config[name] = map_leaves(lambda x: Serialized(x) if isinstance(x, Members) else x, value)
        if state.batch_input_shape is not None:
            config["batch_input_shape"] = tuple(state.batch_input_shape.as_list())
        return config

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        arguments, parameters = (
            {name: _rebuild(value) for name, value in config.items()},
            parameters_of(cls.__init__),
        )
        refused = [] if parameters.takes_any else {"name", "trainable", "dtype"} - set(parameters.defaults)
        common = {name: arguments.pop(name) for name in refused if name in arguments}
        layer = cls(**arguments)
        layer.name = common.get("name", layer.name)
        return layer

    def get_build_config(self) -> dict[str, Any] | None:
        return None if self._keras.build_shape is None else {"input_shape": self._keras.build_shape}
