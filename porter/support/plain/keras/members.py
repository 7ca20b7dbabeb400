"""The weights, layers and metrics that a layer holds, in the order that each version of Keras lists them."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..shapes import TensorShape
from ..tracking import restore_deferred
from .host import Host, Tensor, Variable
from .settings import Policy, global_policy, is_keras3

_SERIALS = itertools.count()


class LayerState:
    """All that Keras knows of a layer, kept apart so that no attribute of a subclass can collide with it."""

    def __init__(self) -> None:
        self.serial = next(_SERIALS)
        self.name = ""
        self.trainable = True
        self.policy: Policy = global_policy()
        self.autocast = True
        self.mode: bool | None = None  # set by the target's own train() and eval()
        self.arguments: dict[type, dict[str, Any]] = {}  # of each constructor, outermost first
        self.attributes: dict[str, Any] = {}  # those that hold, or may come to hold, members
        self.is_leaf = True  # whether they are all variables, which saves looking through them at each step
        self.attached: list[Any] = []  # members that are not weights, in the order they were attached
        self.wrappers: list[Any] = []  # the layers that stand for the target's own modules among them
        self.switched: list[Any] = []  # the parts of those modules whose mode follows `training`
        self.weights: list[tuple[Variable, bool]] = []  # with whether each was made to be trained
        self.regularizers: list[tuple[Variable, Any]] = []
        self.activity_regularizer: Any = None
        self.loss_functions: list[Callable[[], Tensor]] = []
        self.losses: list[Tensor] = []  # of the latest call
        self.added_metrics: dict[str, Any] = {}
        self.initial_weights: Any = None
        self.batch_input_shape: TensorShape | None = None
        self.build_shape: Any = None
        self.conforms_to: Any = None  # the shapes that a model fits its data to
        self.building_for_call = False
        self.output_shape: Any = None
        self.calls: list[Any] = []  # on symbolic tensors
        self.owner: Any = None  # the Sequential that can make such a call when one is asked for

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "losses": []}  # tensors with a history cannot be copied


def unique(items: Iterable[Any]) -> list[Any]:
    return list({id(item): item for item in items}.values())


@functools.cache
def _is_metric_class(kind: type) -> bool:
    return hasattr(kind, "update_state") and hasattr(kind, "result")


def is_metric(value: Any) -> bool:
    return _is_metric_class(value.__class__)


def _contents(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = [value[key] for key in (value if is_keras3() else sorted(value, key=_sort_key))]
    if isinstance(value, (list, tuple)):
        for item in value:
            if isinstance(item, (list, tuple, dict)):
                yield from _contents(item)
            elif not isinstance(item, (int, float, str)):
                yield item
    else:
        yield value


def _sort_key(key: Any) -> tuple[bool, Any]:
    return (False, key) if isinstance(key, (int, float)) else (True, str(key))


class Members:
    _host: Host
    _keras: LayerState
    _children_first = False  # as a Keras 2 model lists its weights

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        layer = super().__new__(cls)
        layer.__dict__["_keras"] = LayerState()
        return layer

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if (state := vars(self).get("_keras")) is None:  # the target's own constructor is running
            return
        holds = isinstance(value, (list, dict)) or any(map(self._is_member, _contents(value)))
        if (holds or name in state.attributes) and not isinstance(getattr(type(self), name, None), property):
            self._attach_contents()
            self._forget(name, value)
            if holds and name not in self._untracked:
                state.attributes[name] = getattr(self, name)
                state.is_leaf = state.is_leaf and self._host.is_variable(value)
                self._attach(_contents(state.attributes[name]))
                restore_deferred(self)

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        self._forget(name, None)

    _untracked: frozenset[str] = frozenset({"input_spec"})

    def _is_member(self, value: Any) -> bool:
        if self._host.is_variable(value):
            return hasattr(value, "path") or not is_keras3()  # Keras 3 tracks its own variables only
        return self._host.is_module(value) or is_metric(value)

    def _forget(self, name: str, successor: Any) -> None:
        state = self._keras
        old = state.attributes.pop(name, None)
        if self._host.is_variable(old) and not any(old is held for held in self._held()):
            heir = [successor] if self._host.is_variable(successor) and self._is_member(successor) else []
            state.weights = [
                (kept, trained)
                for weight, trained in state.weights
                for kept in (heir if weight is old else [weight])
            ]

    def _held(self) -> Iterator[Any]:
        return _contents(list(self._keras.attributes.values()))

    def _attach(self, values: Iterable[Any]) -> None:
        state = self._keras
        known = {id(member) for member in (*state.attached, *(weight for weight, _ in state.weights))}
        for value in values:
            if id(value) not in known and self._is_member(value):
                known.add(id(value))
                if self._host.is_variable(value):
                    state.weights.append((value, self._host.is_trainable(value)))
                else:
                    state.attached.append(value)
                    if (wrapper := self._wrapped(value)) is not None:
                        state.wrappers.append(wrapper)
                        state.switched += wrapper._keras.switched

    def _wrapped(self, member: Any) -> Any:
        """A new layer that stands for a module of the target's own, or None for any other member."""

    def _attach_contents(self) -> None:
        """Take note of what was put into lists and dicts since they were assigned."""
        if self._keras.is_leaf:
            return
        held = [value for value in self._keras.attributes.values() if isinstance(value, (list, dict))]
        if held:
            known = set(map(id, self._keras.attached))
            found = [value for value in _contents(held) if id(value) not in known and self._is_member(value)]
            self._attach(sorted(found, key=lambda x: x._keras.serial if isinstance(x, Members) else -1))

    def _adopt_loose_weights(self) -> None:
        """Give an attribute to each weight that has none, so that the target knows of it too."""
        self._attach_contents()
        held = {id(value) for value in self._held()}
        for place, (weight, _) in enumerate(list(self._keras.weights)):
            if id(weight) not in held:
                setattr(self, f"_weight_{place}", weight)

    def _members(self) -> list[Any]:
        """The layers, modules and metrics directly inside."""
        if self._keras.is_leaf:
            return []
        is_variable = self._host.is_variable
        held = unique(value for value in self._held() if not is_variable(value) and self._is_member(value))
        if len(held) > 1 and is_keras3():
            self._attach_contents()
            places = {id(member): place for place, member in enumerate(self._keras.attached)}
            held.sort(key=lambda member: places[id(member)])
        wrappers = {id(wrapper.module): wrapper for wrapper in self._keras.wrappers}
        return [wrappers.get(id(member), member) for member in held] if wrappers else held

    def _sublayers(self) -> list[Any]:
        return [member for member in self._members() if isinstance(member, Members) and not is_metric(member)]

    def _all_layers(self, step: int = 1) -> list[Any]:
        found = [self]
        if self._keras.is_leaf:
            return found
        for layer in self._sublayers()[::step]:
            found += layer._all_layers(step)
        return unique(found) if len(found) > 2 else found

    def _own_weights(self, trained: bool) -> list[Variable]:
        self._attach_contents()
        return [weight for weight, flag in self._keras.weights if flag == trained]

    def _gather_weights(self, own: list[Variable], attribute: str) -> list[Variable]:
        if self._keras.is_leaf:
            return own
        members = [m for m in self._members() if self._children_first or not is_metric(m)]
        if is_keras3():
            members = self._sublayers()
        inner = [weight for member in members for weight in _weights_of(self._host, member, attribute)]
        return unique(inner + own if self._children_first and not is_keras3() else own + inner)

    @property
    def weights(self) -> list[Variable]:
        if is_keras3() or self._children_first:
            return self._gather_weights(self._own_weights(True) + self._own_weights(False), "weights")
        return self.trainable_weights + self.non_trainable_weights

    @property
    def trainable_weights(self) -> list[Variable]:
        if not self._keras.trainable:
            return []
        if is_keras3():
            return [weight for weight in self.weights if self._host.is_trainable(weight)]
        return self._gather_weights(self._own_weights(True), "trainable_weights")

    @trainable_weights.setter
    def trainable_weights(self, weights: Sequence[Variable]) -> None:
        """Layers for standalone Keras declared their weights this way."""
        self._attach(weights)

    @property
    def non_trainable_weights(self) -> list[Variable]:
        if is_keras3():
            return [w for w in self.weights if not (self._keras.trainable and self._host.is_trainable(w))]
        fixed = self._gather_weights(self._own_weights(False), "non_trainable_weights")
        if self._keras.trainable:
            return fixed
        if self._children_first:
            return unique(self._gather_weights(self._own_weights(True), "trainable_weights") + fixed)
        return self._gather_weights(self._own_weights(True) + self._own_weights(False), "weights")

    @property
    def variables(self) -> list[Variable]:
        return self.weights

    @property
    def trainable_variables(self) -> list[Variable]:
        return self.trainable_weights

    @property
    def non_trainable_variables(self) -> list[Variable]:
        return self.non_trainable_weights

    @property
    def trainable(self) -> bool:
        return self._keras.trainable

    @trainable.setter
    def trainable(self, value: bool) -> None:
        if is_keras3() and value is self._keras.trainable:
            return  # Keras 3 skips an assignment that changes nothing, and with it the layers inside
        self._set_own_trainable(bool(value))
        for layer in self._sublayers():
            layer.trainable = bool(value)

    def _set_own_trainable(self, value: bool) -> None:
        self._keras.trainable = value
        for weight in self._own_weights(True):
            if is_keras3():
                self._host.set_trainable(weight, value)
            self._host.freeze(weight, not value)

    def get_weights(self) -> list[np.ndarray]:
        return [keras_value(self._host, weight) for weight in self.weights]

    def set_weights(self, weights: Sequence[Any]) -> None:
        mine, name = self.weights, self._keras.name
        if len(weights) != len(mine):
            raise ValueError(f"layer {name!r} has {len(mine)} weights, but {len(weights)} were given")
        for weight, value in zip(mine, weights):
            wanted, given = keras_shape(weight), tuple(getattr(value, "shape", None) or np.shape(value))
            if wanted != given:
                raise ValueError(f"layer {name!r} has a weight of shape {wanted}, but {given} was given")
        for weight, value in zip(mine, weights):
            assign_keras_value(self._host, weight, value)

    def count_params(self) -> int:
        is_native = self._keras.wrappers and all(layer.built for layer in self._sublayers())
        if not (getattr(self, "built", False) or is_native):
            raise ValueError(f"layer {self._keras.name!r} has no weights yet: call or build it first")
        return count_elements(self.weights)

    @property
    def metrics(self) -> list[Any]:
        return self._inner_metrics()

    def _inner_metrics(self) -> list[Any]:
        found = []
        for layer in self._all_layers():
            if layer._keras.added_metrics or not layer._keras.is_leaf:
                found += [*filter(is_metric, layer._members()), *layer._keras.added_metrics.values()]
        return unique(found)

    @property
    def losses(self) -> list[Tensor]:
        layers = self._all_layers()
        if is_keras3():
            penalties = {id(w): penalty for layer in layers for w, penalty in layer._keras.regularizers}
            trained = [w for w in self.trainable_weights if id(w) in penalties] if penalties else []
            # Below the first level, Keras 3 goes through the layers from last to first.
            order = unique([self, *(inner for layer in self._sublayers() for inner in layer._all_layers(-1))])
            added = [loss for layer in order for loss in layer._keras.losses]
            return added + [penalties[id(weight)](weight) for weight in trained]
        found = []
        for state in (layer._keras for layer in layers):
            found += state.losses
            found += [penalty(weight) for weight, penalty in state.regularizers]
            found += [loss for function in state.loss_functions if (loss := function()) is not None]
        return [self._host.tensor(loss) for loss in found]


def _weights_of(host: Host, member: Any, attribute: str) -> list[Variable]:
    if isinstance(member, Members):
        return getattr(member, attribute)
    wanted = {"weights": (True, False), "trainable_weights": (True,), "non_trainable_weights": (False,)}
    weights = member.variables if hasattr(member, "variables") else member.parameters()
    return [weight for weight in weights if host.is_trainable(weight) in wanted[attribute]]


def _is_transposed(weight: Variable) -> bool:
    return getattr(weight, "tf_transposed", False)


def keras_shape(weight: Variable) -> tuple[int, ...]:
    return tuple(weight.shape)[:: -1 if _is_transposed(weight) else 1]


def keras_value(host: Host, weight: Variable) -> np.ndarray:
    """A copy of a weight, in Keras's layout."""
    return host.numpy(weight).T.copy() if _is_transposed(weight) else host.numpy(weight)


def assign_keras_value(host: Host, weight: Variable, value: Any) -> None:
    host.assign(weight, host.numpy(host.tensor(value)).T if _is_transposed(weight) else value)


def count_elements(weights: Iterable[Variable]) -> int:
    return sum(int(np.prod(tuple(weight.shape))) for weight in weights)
