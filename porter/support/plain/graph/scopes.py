"""Variable scopes, which name and share variables as TensorFlow's do."""

from __future__ import annotations

import copy
import functools
import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..shapes import TensorShape
from .graphs import GraphKeys, get_default_graph
from .nodes import Node, as_node
from .records import is_own
from .state import current_backend, is_building
from .variables import VariableNode, filled, new_variable

AUTO_REUSE = "AUTO_REUSE"


class VariableScope:
    def __init__(self, reuse: Any, name: str = "") -> None:
        self.name: str = name
        self.reuse = reuse
        self.original_name_scope: str = ""
        self.dtype: Any = "float32"
        self.initializer: Any = None
        self.regularizer: Any = None
        self.constraint: Any = None
        self.custom_getter: Any = None
        self.partitioner: Any = None
        self.caching_device: Any = None

    def reuse_variables(self) -> None:
        self.reuse = True

    def set_initializer(self, initializer: Any) -> None:
        self.initializer = initializer

    def set_regularizer(self, regularizer: Any) -> None:
        self.regularizer = regularizer

    def set_dtype(self, dtype: Any) -> None:
        self.dtype = dtype

    def set_custom_getter(self, custom_getter: Any) -> None:
        self.custom_getter = custom_getter

    def set_caching_device(self, caching_device: Any) -> None:
        self.caching_device = caching_device

    def get_collection(self, name: str) -> list[Node]:
        return get_default_graph().get_collection(name, f"{self.name}/")

    def trainable_variables(self) -> list[Node]:
        return self.get_collection(GraphKeys.TRAINABLE_VARIABLES)

    def global_variables(self) -> list[Node]:
        return self.get_collection(GraphKeys.GLOBAL_VARIABLES)

    def local_variables(self) -> list[Node]:
        return self.get_collection(GraphKeys.LOCAL_VARIABLES)

    def full_name(self, name: str) -> str:
        return f"{self.name}/{name}" if self.name else name


class ScopeStore:
    """What a graph knows of its scopes."""

    def __init__(self) -> None:
        self.current = VariableScope(False)
        self.opened: Counter[str] = Counter()
        self.variables: dict[str, VariableNode] = {}


def scope_store() -> ScopeStore:
    stores = get_default_graph().stores
    return stores.get(ScopeStore) or stores.setdefault(ScopeStore, ScopeStore())


def get_variable_scope() -> VariableScope:
    return scope_store().current


def unique_scope_name(prefix: str) -> str:
    store, number, name = scope_store(), 0, prefix
    while store.opened[store.current.full_name(name)]:
        number += 1
        name = f"{prefix}_{number}"
    return name


def _chained(getter: Any, outer: Any) -> Any:
    if getter is None or outer is None:
        return getter or outer
    return lambda true_getter, *args, **kwargs: getter(functools.partial(outer, true_getter), *args, **kwargs)


@contextmanager
def _opened(name_or_scope: Any, reuse: Any, name_scope: str, **settings: Any) -> Iterator[VariableScope]:
    store = scope_store()
    outer, reentered = store.current, isinstance(name_or_scope, VariableScope)
    scope = copy.copy(name_or_scope if reentered else outer)
    if not reentered:
        scope.name, scope.original_name_scope = outer.full_name(name_or_scope), name_scope
    scope.reuse = reuse or scope.reuse
    settings["custom_getter"] = _chained(settings["custom_getter"], scope.custom_getter)
    vars(scope).update({key: value for key, value in settings.items() if value is not None})
    counts = store.opened.copy() if reentered else None
    store.opened[scope.name] += 1
    store.current = scope
    try:
        yield scope
    finally:
        store.current = outer
        if counts is not None:
            store.opened = counts
        else:
            for name in [name for name in store.opened if name.startswith(f"{scope.name}/")]:
                del store.opened[name]


class variable_scope:
    def __init__(
        self,
        name_or_scope: Any,
        default_name: str | None = None,
        values: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        caching_device: Any = None,
        partitioner: Any = None,
        custom_getter: Any = None,
        reuse: Any = None,
        dtype: Any = None,
        use_resource: bool | None = None,
        constraint: Any = None,
        auxiliary_name_scope: bool = True,
    ) -> None:
        if name_or_scope is None and default_name is None:
            raise TypeError("a variable scope needs a name or a default_name")
        if partitioner is not None:
            raise NotImplementedError("partitioned variables are not ported: remove partitioner=")
        self._name, self._default_name = name_or_scope, default_name
        self._reuse, self._names_ops = reuse, auxiliary_name_scope
        self._settings = {
            "initializer": initializer,
            "regularizer": regularizer,
            "custom_getter": custom_getter,
            "dtype": dtype,
            "constraint": constraint,
        }
        self._entries: list[Any] = []

    @contextmanager
    def _entered(self) -> Iterator[VariableScope]:
        graph, name = get_default_graph(), self._name
        if name is None:
            if self._reuse:
                raise ValueError("reuse=True cannot be used without a name_or_scope")
            name = unique_scope_name(str(self._default_name))
        label = self._default_name if self._name is None else self._name
        label = label.name.rpartition("/")[2] if isinstance(label, VariableScope) else label
        with (
            graph.name_scope(label if label and self._names_ops else graph.scope) as name_scope,
            _opened(name, self._reuse, name_scope, **self._settings) as scope,
        ):
            yield scope

    def __enter__(self) -> VariableScope:
        self._entries.append(self._entered())
        return self._entries[-1].__enter__()

    def __exit__(self, *error: Any) -> None:
        self._entries.pop().__exit__(None, None, None)


def variable_op_scope(
    values: Any, name_or_scope: Any, default_name: str | None = None, **options: Any
) -> variable_scope:
    return variable_scope(name_or_scope, default_name, **options)


def _called(initializer: Any, shape: list[Any], dtype: Any) -> Any:
    """Call a user's initializer with the arguments that it takes."""
    parameters = inspect.signature(initializer).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    extra = {"partition_info": None} if "partition_info" in parameters or takes_any else {}
    return initializer(shape, dtype=dtype, **extra)


def _instance(initializer: Any, dtype: Any) -> Any:
    if initializer is None:
        backend = current_backend()
        return backend.default_initializer if "float" in backend.dtype_name(dtype) else filled(0)
    return initializer() if isinstance(initializer, type) else initializer


def _created(name: str, shape: Any, dtype: Any, initializer: Any, **options: Any) -> VariableNode:
    shape = TensorShape(shape)
    if initializer is not None and not callable(initializer):
        if shape.rank is not None:
            raise ValueError(f"{name}: if the initializer is a constant, do not specify shape")
        return VariableNode(initializer, name=name, **options)
    if not shape.is_fully_defined():
        if shape.rank is None and initializer is not None and not is_own(initializer):
            return VariableNode(initializer, name=name, **options)
        raise ValueError(f"the shape of the new variable {name} must be fully defined, but is {shape}")
    if is_own(initializer := _instance(initializer, dtype)):
        return new_variable(initializer, shape.as_list(), dtype, name, **options)
    # A user's function runs now, as it may draw from numpy.
    return VariableNode(
        lambda: as_node(_called(initializer, shape.as_list(), dtype), dtype), name=name, **options
    )


def found_or_created(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    reuse: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    validate_shape: bool = True,
    constraint: Any = None,
    **placement: Any,
) -> VariableNode:
    graph, variables = get_default_graph(), scope_store().variables
    if name in variables:
        if not reuse:
            raise ValueError(f"Variable {name} already exists, disallowed. Did you mean to set reuse=True?")
        if not (found := variables[name]).shape.is_compatible_with(shape):
            raise ValueError(
                f"Trying to share variable {name}, of shape {found.shape}, as {TensorShape(shape)}"
            )
        return found
    if reuse and reuse != AUTO_REUSE:
        raise ValueError(f"Variable {name} does not exist, or was not created with tf.get_variable()")
    options = {"trainable": trainable, "collections": collections, "validate_shape": validate_shape}
    with graph.name_scope(None):
        dtype = current_backend().as_dtype("float32" if dtype is None else dtype)
        variables[name] = variable = _created(
            name, shape, dtype, initializer, constraint=constraint, **options
        )
        if regularizer:
            with graph.name_scope(f"{name}/Regularizer/"), graph.control_dependencies(None):
                loss = (
                    variable.defer(regularizer, (variable,), {})
                    if _is_eager(regularizer)
                    else regularizer(variable)
                )
            if loss is not None:
                graph.add_to_collection(GraphKeys.REGULARIZATION_LOSSES, loss)
    return variable


def _is_eager(function: Any) -> bool:
    """Keras's regularizers compute at once, unlike functions that build nodes."""
    return hasattr(function, "get_config") and is_own(function)


def _eager_variable(name: str, shape: Any, dtype: Any, initializer: Any, trainable: bool, **rest: Any) -> Any:
    """Eager code gets a new variable from every call."""
    if any(rest[option] for option in ("regularizer", "constraint", "reuse")):
        raise NotImplementedError(
            "eager get_variable takes no regularizer, constraint or reuse: use tf.Variable"
        )
    if initializer is None or callable(initializer):
        initializer = _called(_instance(initializer, dtype), TensorShape(shape).as_list(), dtype)
    return current_backend().variable(initializer, trainable, name)


def get_variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Callable[[Node], Node] | None = None,
    trainable: bool | None = None,
    collections: Any = None,
    caching_device: Any = None,
    partitioner: None = None,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    custom_getter: Any = None,
    constraint: Callable[[Node], Node] | None = None,
    synchronization: Any = None,
    aggregation: Any = None,
) -> VariableNode:
    if partitioner is not None:
        raise NotImplementedError("partitioned variables are not ported: remove partitioner=")
    scope = get_variable_scope()
    arguments = {
        "name": scope.full_name(name),
        "shape": shape,
        "dtype": current_backend().as_dtype(scope.dtype if dtype is None else dtype),
        "initializer": scope.initializer if initializer is None else initializer,
        "regularizer": scope.regularizer if regularizer is None else regularizer,
        "reuse": scope.reuse,
        "trainable": True if trainable is None else trainable,
        "collections": collections,
        "validate_shape": validate_shape,
        "constraint": scope.constraint if constraint is None else constraint,
    }
    if not is_building():
        return _eager_variable(**arguments)
    getter = custom_getter or scope.custom_getter
    return getter(found_or_created, **arguments) if getter else found_or_created(**arguments)


def get_local_variable(
    name: str, shape: Any = None, dtype: Any = None, initializer: Any = None, collections: Any = None
) -> VariableNode:
    keys = [*(collections or ()), GraphKeys.LOCAL_VARIABLES]
    return get_variable(name, shape, dtype, initializer, trainable=False, collections=keys)


def no_regularizer(_: Any) -> None:
    """Overrides a scope's regularizer."""


class Template:
    """A function that makes its variables on the first call, and shares them afterwards."""

    def __init__(
        self,
        name_: str,
        func_: Callable[..., Any],
        create_scope_now_: bool = False,
        unique_name_: str | None = None,
        custom_getter_: Any = None,
        **kwargs: Any,
    ) -> None:
        self.name: str = name_
        self.func = functools.partial(func_, **kwargs)
        self.variable_scope: Any = None
        self._scope = variable_scope(unique_name_, name_, custom_getter=custom_getter_)
        self._called = False
        if create_scope_now_:
            name = unique_name_ or unique_scope_name(name_)
            with variable_scope(name, custom_getter=custom_getter_, auxiliary_name_scope=False) as scope:
                self.variable_scope = scope

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        known = self.variable_scope is not None
        with variable_scope(self.variable_scope, reuse=self._called) if known else self._scope as scope:
            self.variable_scope, self._called = self.variable_scope or scope, True
            return self.func(*args, **kwargs)

    @property
    def variable_scope_name(self) -> str | None:
        return self.variable_scope and f"{self.variable_scope.name}/"

    @property
    def trainable_variables(self) -> list[Node]:
        return self.variable_scope.trainable_variables() if self._called else []

    @property
    def global_variables(self) -> list[Node]:
        return self.variable_scope.global_variables() if self._called else []

    @property
    def variables(self) -> list[Node]:
        return self.global_variables + (self.variable_scope.local_variables() if self._called else [])
