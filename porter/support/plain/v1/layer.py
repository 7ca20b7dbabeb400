"""tf.layers.Layer, whose weights are named and shared through variable scopes."""

from __future__ import annotations

import functools
import inspect
from collections import Counter
from collections.abc import Callable
from typing import Any

from .. import nest
from ..graph.graphs import GraphKeys, get_default_graph
from ..graph.nodes import Node
from ..graph.records import is_own
from ..graph.scopes import VariableScope, get_variable, get_variable_scope, scope_store, variable_scope
from ..graph.state import LOCAL, is_building
from ..keras.host import Tensor
from ..keras.settings import snake_case
from ..shapes import TensorShape
from ..tracking import restore_deferred
from . import ops
from .calls import backend, converted, fused


def zeros(shape: Any, dtype: Any = "float32", partition_info: None = None) -> Tensor:
    return ops.zeros(shape, dtype)


def ones(shape: Any, dtype: Any = "float32", partition_info: None = None) -> Tensor:
    return ops.ones(shape, dtype)


def applied(function: Any, value: Any) -> Any:
    """Call an activation or a regularizer. Keras's own compute at once, so they are deferred here."""
    if isinstance(function, str):
        function = ops.get_activation()(function)
    elif not (is_own(function) and hasattr(function, "get_config")):
        return value if function is None else function(value)
    return value.defer(function, (value,), {}) if isinstance(value, Node) else function(value)


def size_of(shape: Any, axis: int) -> int:
    """A size that a layer needs for its weights."""
    if (size := TensorShape(shape)[axis]) is None:
        raise ValueError(f"axis {axis} of a layer's input must have a known size, but the shape is {shape}")
    return int(size)


def rank_of(value: Any) -> int:
    if (rank := TensorShape(value.shape).rank) is None:
        raise ValueError("a layer's input must have a known rank: give it one with set_shape")
    return rank


@fused
def _per_example(loss: Tensor, output: Tensor) -> Tensor:
    return loss / output.shape[0]


@functools.cache
def _as_module(kind: type, module: type) -> type:
    return type(kind.__name__, (kind, module), {"__module__": kind.__module__})


class LayerV1:
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        """In eager code a layer is a module too, so that models and checkpoints find its weights."""
        if backend() and is_building():
            layer = object.__new__(cls)
        else:
            module = ops.Module()
            layer = module.__new__(cls if issubclass(cls, module) else _as_module(cls, module))  # type: ignore[arg-type]
        LayerV1._start(layer)  # subclasses often skip __init__
        return layer

    def _start(self) -> None:
        kind = type(self).__name__
        self._base_name = snake_case(kind.removesuffix("V1") if is_own(type(self)) else kind)
        self._scope: Any = None
        self._reuse: Any = None
        self._dtype_name: str | None = None
        self._made: list[tuple[Any, bool]] = []
        self._penalties: list[Any] = []
        self._updates: list[Node] = []
        vars(self).update(name=self._base_name, built=False, trainable=True, activity_regularizer=None)

    def __init__(
        self,
        trainable: bool = True,
        name: Any = None,
        dtype: Any = None,
        activity_regularizer: Any = None,
        _scope: Any = None,
        _reuse: Any = None,
    ) -> None:
        self.trainable: bool = trainable
        self.built: bool = False
        self.activity_regularizer = activity_regularizer
        self._reuse, self._dtype_name = _reuse, None if dtype is None else backend().dtype_name(dtype)
        self.name: str = name if name and isinstance(name, str) else self._numbered_name()
        self._base_name = name.name if isinstance(name, VariableScope) else name or self._base_name
        if _scope:
            with variable_scope(_scope) as self._scope:
                pass

    def _numbered_name(self) -> str:
        counts = get_default_graph().stores.setdefault(LayerV1, Counter())
        counts[key := (get_variable_scope().name, self._base_name)] += 1
        return self._base_name + (f"_{counts[key] - 1}" if counts[key] > 1 else "")

    @property
    def dtype(self) -> Any:
        return self._dtype_name

    @property
    def scope_name(self) -> str:
        if self._scope is None:
            raise ValueError(f"the layer {self.name} has no scope until it is called")
        return self._scope.name

    def _set_scope(self, scope: Any = None) -> None:
        if self._scope is None:
            name = self._base_name if scope is None and self._reuse else scope
            with variable_scope(name, self._base_name) as self._scope:
                pass

    def _own_scope(self) -> variable_scope:
        return variable_scope(self._scope, reuse=self.built or self._reuse, auxiliary_name_scope=False)

    def add_weight(
        self,
        name: str,
        shape: Any,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        trainable: bool | None = None,
        constraint: Any = None,
    ) -> Node:
        self._set_scope()
        trainable = (trainable is None or bool(trainable)) and self.trainable
        dtype = (self._dtype_name or "float32") if dtype is None else dtype
        if isinstance(initializer, str):
            initializer = ops.get_initializer()(initializer)
        known = len(scope_store().variables)
        with self._own_scope() as scope:
            if is_building():
                weight = get_variable(name, shape, dtype, initializer, None, trainable, constraint=constraint)
            else:
                weight = _eager_weight(scope, name, shape, dtype, initializer, trainable)
                weight.constraint = constraint
        if regularizer and not is_building():
            self._penalties.append(functools.partial(applied, regularizer, weight))
        elif regularizer and len(scope_store().variables) > known:
            graph = get_default_graph()
            with graph.name_scope(f"{weight.op.name}/Regularizer/"), graph.control_dependencies(None):
                self.add_loss(applied(regularizer, weight))
        if not any(weight is other for other in self.weights):
            self._made.append((weight, trainable))
        return weight

    add_variable = add_weight

    def add_loss(self, losses: Any, inputs: Any = None) -> None:
        for loss in nest.flatten(losses):
            if loss is not None:
                self._penalties.append(loss)
                if is_building():
                    get_default_graph().add_to_collection(GraphKeys.REGULARIZATION_LOSSES, loss)

    def add_update(self, updates: Any, inputs: Any = None) -> None:
        for update in nest.flatten(updates) if is_building() and self.trainable else ():
            self._updates.append(update)
            get_default_graph().add_to_collection(GraphKeys.UPDATE_OPS, update)

    def _parts(self) -> list[LayerV1]:
        held = [value for value in vars(self).values() if not isinstance(value, dict)]
        return [item for item in nest.flatten(held) if isinstance(item, LayerV1)]

    def _weights_that_train(self, wanted: bool) -> list[Node]:
        own = [weight for weight, trains in self._made if (trains and self.trainable) == wanted]
        inner = [weight for part in self._parts() for weight in part._weights_that_train(wanted)]
        return list({id(weight): weight for weight in own + inner}.values())

    @property
    def trainable_weights(self) -> list[Node]:
        return self._weights_that_train(True)

    @property
    def non_trainable_weights(self) -> list[Node]:
        return self._weights_that_train(False)

    @property
    def weights(self) -> list[Node]:
        return self.trainable_weights + self.non_trainable_weights

    variables, trainable_variables = weights, trainable_weights
    non_trainable_variables = non_trainable_weights

    @property
    def losses(self) -> list[Node]:
        return [loss() if callable(loss) else loss for loss in self._penalties]

    @property
    def updates(self) -> list[Node]:
        return list(self._updates)

    def build(self, input_shape: Any) -> None:
        self.built = True

    def call(self, inputs: Node, *args: Any, **kwargs: Any) -> Any:
        return inputs

    def __call__(self, inputs: Any, *args: Any, scope: Any = None, **kwargs: Any) -> Node:
        self._set_scope(scope)
        inputs = nest.map_structure(converted, inputs)
        if self._dtype_name is None:
            self._dtype_name = backend().dtype_name(nest.flatten(inputs)[0].dtype)
        with self._own_scope() as own, get_default_graph().name_scope(own.original_name_scope):
            if not self.built:
                self.build(nest.map_structure(lambda leaf: TensorShape(leaf.shape), inputs))
                self.built = True
                restore_deferred(self)
            if _takes_scope(type(self).call):
                kwargs["scope"] = own
            outputs = self.call(inputs, *args, **kwargs)
            if self.activity_regularizer:
                self.add_loss(_per_example(applied(self.activity_regularizer, outputs), outputs))
        return outputs

    def apply(self, inputs: Any, *args: Any, **kwargs: Any) -> Node:
        return self(inputs, *args, **kwargs)


@functools.cache
def _takes_scope(call: Callable[..., Any]) -> bool:
    return "scope" in inspect.signature(call).parameters


def _eager_weight(
    scope: VariableScope, name: str, shape: Any, dtype: Any, initializer: Any, trainable: bool
) -> Any:
    if LOCAL.running or scope.reuse is True:
        raise NotImplementedError(
            f"{scope.full_name(name)} can be made or shared only while a graph is built"
        )
    side = backend()
    dtype, initializer = side.as_dtype(dtype), initializer or scope.initializer or side.default_initializer
    initializer = initializer() if isinstance(initializer, type) else initializer
    value = initializer(TensorShape(shape).as_list(), dtype=dtype)
    return side.variable(side.tensor(value, dtype), trainable, scope.full_name(name))
