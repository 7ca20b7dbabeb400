"""Variables of a graph. Each session holds its own values, as variables of the target."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ..errors import FailedPreconditionError
from .graphs import GraphKeys, get_default_graph
from .nodes import Node, arguments_of, as_node, record
from .ops import group, named
from .plans import Plan
from .records import upstream
from .state import LOCAL, current_backend, is_building
from .statics import Static, declared


class VariableNode(Node):
    is_variable = True

    def __init__(
        self,
        initial_value: Any = None,
        trainable: bool | None = None,
        collections: Iterable[str] | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: None = None,
        dtype: Any = None,
        expected_shape: Any = None,
        import_scope: None = None,
        constraint: Callable[[Node], Node] | None = None,
        use_resource: bool | None = None,
        synchronization: Any = None,
        aggregation: Any = None,
        shape: Any = None,
    ) -> None:
        if initial_value is None:
            raise ValueError("a variable needs an initial_value")
        super().__init__(current_backend(), self.stored, kind="Variable")
        self.wait_for(())
        self.take_name(name or "Variable")
        self.trainable: bool = True if trainable is None else bool(trainable)
        self.constraint = constraint
        with self.graph.control_dependencies(None):
            value = as_node(initial_value() if callable(initial_value) else initial_value, dtype)
        self.like = (value,)
        self.start_from(value)
        if shape is not None or not validate_shape:
            self.derive = lambda static: declared(shape, static.dtype)
        keys = [GraphKeys.GLOBAL_VARIABLES] if collections is None else list(collections)
        self.graph.add_to_collections(keys + [GraphKeys.TRAINABLE_VARIABLES] * self.trainable, self)

    def eval(self, session: Any = None) -> Any:  # type: ignore[override]
        """Unlike a tensor's, it takes no feed."""
        return super().eval(None, session)

    def start_from(self, value: Any) -> None:
        with self.graph.control_dependencies(None):
            self.initial_value: Node = as_node(value)
            self.initializer: Node = self._initializer()

    def stored(self) -> Any:
        """The running session's variable."""
        try:
            return LOCAL.session.values[self]
        except KeyError:
            raise FailedPreconditionError(f"Attempting to use uninitialized value {self.op.name}") from None

    def store(self, value: Any, resize: bool = False) -> Any:
        values, backend = LOCAL.session.values, self.backend
        if self in values and not (resize and tuple(np.shape(value)) != tuple(values[self].shape)):
            backend.assign(values[self], value)
        else:
            values[self] = backend.variable(backend.tensor(value, self.dtype), self.trainable, self.op.name)
        return backend.detach(values[self])

    def _initializer(self) -> Node:
        needed = upstream(
            [self.initial_value], edges=lambda node: () if node.is_placeholder else node.needs()
        )
        if not (others := [node for node in needed if node.is_variable]):
            return self._operation(self._update(self.store, (self.initial_value, True)))
        # The other variables must be read after their own initializers, which come earlier in the run.
        fed = [node for node in needed if node.is_placeholder]

        def initialize(*values: Any) -> None:
            for other in others:
                if other not in LOCAL.session.values:
                    LOCAL.session.value_of(other.initializer)
            self.store(Plan(fed, [self.initial_value])(values)[0], resize=True)

        return self._operation(self._update(initialize, fed))

    @staticmethod
    def _operation(node: Node) -> Node:
        node.is_operation = True
        return node

    def _update(self, function: Callable[..., Any], args: Sequence[Any], kind: str = "Assign") -> Node:
        node = Node(self.backend, function, args, kind=kind)
        node.graph, node.writes, node.like = self.graph, (self,), (self,)
        node.is_update, node.differentiable = True, False
        return node

    def updated_by(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any], kind: str
    ) -> Node:
        """Record a call that changes this variable in place, and has it among its arguments."""
        if kind == "assign":
            return self.assign(*[item for item in args if item is not self][:1], **_without(kwargs, self))

        def update(args: Any, kwargs: Any) -> Any:
            function(*args, **kwargs)
            return self.backend.detach(self.stored())

        return self._update(update, (args, kwargs), kind)

    def assign(
        self,
        value: Any,
        use_locking: bool | None = None,
        name: str | None = None,
        read_value: bool = True,
        validate_shape: bool | None = None,
    ) -> Node:
        return named(self._update(self.store, (value, validate_shape is False)), name)

    def _shifted(self, symbol: str, delta: Any) -> Any:
        return self.store(self.backend.binary(self.backend.detach(self.stored()), symbol, delta))

    def assign_add(
        self, delta: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
    ) -> Node:
        return named(self._update(self._shifted, ("+", delta), "AssignAdd"), name)

    def assign_sub(
        self, delta: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
    ) -> Node:
        return named(self._update(self._shifted, ("-", delta), "AssignSub"), name)

    def _store_slice(self, index: Any, value: Any) -> Any:
        to_numpy = self.backend.to_numpy
        whole = np.array(to_numpy(self.stored()))
        whole[to_numpy(index)] = to_numpy(value)
        return self.store(whole)

    def __getitem__(self, index: Any) -> Any:
        part = super().__getitem__(index)
        if isinstance(part, Node):
            vars(part)["assign"] = lambda value, name=None, **ignored: named(
                self._update(self._store_slice, (arguments_of(part)[0][1], value)), name
            )
        return part

    def read_value(self) -> Node:
        return record(self.backend.copy, self)

    def value(self) -> Node:
        return self.read_value()

    def initialized_value(self) -> Node:
        return self.read_value()

    def load(self, value: Any, session: Any = None) -> None:
        if session is None and not LOCAL.sessions:
            raise ValueError("there is no default session: use `with sess.as_default()`, or pass session=")
        (session or LOCAL.sessions[-1]).load({self: value})

    def __repr__(self) -> str:
        return f"<tf.Variable {self._describe()}_ref>"


def _without(kwargs: dict[str, Any], variable: VariableNode) -> dict[str, Any]:
    return {key: value for key, value in kwargs.items() if value is not variable}


def new_variable(
    initial: Callable[..., Any], shape: Any, dtype: Any, name: str, **options: Any
) -> VariableNode:
    """A variable of a known shape, whose value `initial(shape, dtype)` makes when a session asks for it."""
    backend = current_backend()
    dtype = backend.as_dtype(dtype)
    with get_default_graph().control_dependencies(None):
        value = Node(backend, initial, (list(shape), dtype), kind="Initializer")
    value.static = declared(shape, dtype)
    return VariableNode(value, name=name, **options)


def filled(number: Any) -> Callable[[Any, Any], Any]:
    """An `initial` for `new_variable`."""
    backend = current_backend()
    return lambda shape, dtype: backend.tensor(np.full(shape, number), dtype)


def global_variables(scope: str | None = None) -> list[VariableNode]:
    return get_default_graph().get_collection(GraphKeys.GLOBAL_VARIABLES, scope)


def local_variables(scope: str | None = None) -> list[VariableNode]:
    return get_default_graph().get_collection(GraphKeys.LOCAL_VARIABLES, scope)


def trainable_variables(scope: str | None = None) -> list[VariableNode]:
    return get_default_graph().get_collection(GraphKeys.TRAINABLE_VARIABLES, scope)


def model_variables(scope: str | None = None) -> list[VariableNode]:
    return get_default_graph().get_collection(GraphKeys.MODEL_VARIABLES, scope)


def moving_average_variables(scope: str | None = None) -> list[VariableNode]:
    return get_default_graph().get_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, scope)


def variables_initializer(var_list: Iterable[VariableNode], name: str = "init") -> Node:
    if not is_building():
        return group()
    return group([get_default_graph().as_graph_element(v).initializer for v in var_list], name=name)


def global_variables_initializer() -> Node:
    return variables_initializer(global_variables())


def local_variables_initializer() -> Node:
    return variables_initializer(local_variables())


def tables_initializer(name: str = "init_all_tables") -> Node:
    return group(get_default_graph().get_collection(GraphKeys.TABLE_INITIALIZERS), name=name)


def _asking(function: Callable[[], Any], static: Static, kind: str) -> Node:
    node = Node(current_backend(), function, kind=kind)
    node.static = static
    return node


def is_variable_initialized(variable: VariableNode) -> Node:
    backend = variable.backend
    static = declared((), backend.as_dtype("bool"))
    return _asking(lambda: backend.tensor(variable in LOCAL.session.values, None), static, "IsInitialized")


def report_uninitialized_variables(var_list: Any = None, name: str | None = None) -> Node:
    variables = global_variables() + local_variables() if var_list is None else list(var_list)

    def report() -> np.ndarray:
        return np.array([v.op.name.encode() for v in variables if v not in LOCAL.session.values], object)

    return named(_asking(report, declared([None], current_backend().as_dtype("string")), "report"), name)


def assert_variables_initialized(var_list: Any = None) -> Node:
    return group(global_variables() + local_variables() if var_list is None else var_list)
