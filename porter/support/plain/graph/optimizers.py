"""tf.train's optimizers in a graph. The update itself is that of an eager optimizer, one for each session."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from .. import nest
from .gradients import gradients
from .graphs import get_default_graph
from .nodes import Node, as_node
from .ops import as_operation, group
from .records import fill
from .scopes import AUTO_REUSE, found_or_created, scope_store, unique_scope_name
from .state import LOCAL, current_backend, is_building, running
from .statics import sample_of
from .variables import VariableNode, filled, trainable_variables


def create_slot(primary: Node, initializer: Any, name: str) -> VariableNode:
    """A variable that belongs to another, named as TensorFlow names it."""
    shape = primary.shape if callable(initializer) else None
    store = scope_store()
    full = store.current.full_name(unique_scope_name(f"{primary.op.name}/{name}"))
    store.opened[full] += 1
    reuse = store.current.reuse and AUTO_REUSE
    return found_or_created(full, shape, primary.dtype, initializer, reuse=reuse, trainable=False)


class OptimizerV1:
    """The base of an optimizer that is written in graph ops."""

    GATE_NONE, GATE_OP, GATE_GRAPH = 0, 1, 2

    def __init__(self, use_locking: bool, name: str) -> None:
        self._use_locking, self._name = use_locking, name
        self._slots: dict[str, dict[Any, VariableNode]] = {}
        self._shared: dict[str, VariableNode] = {}

    def get_name(self) -> str:
        return self._name

    def minimize(
        self,
        loss: Any,
        global_step: Any = None,
        var_list: Any = None,
        gate_gradients: int = 1,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        name: str | None = None,
        grad_loss: Any = None,
    ) -> Node:
        pairs = self.compute_gradients(loss, var_list=var_list, grad_loss=grad_loss)
        return self.apply_gradients(pairs, global_step=global_step, name=name)

    def compute_gradients(
        self,
        loss: Any,
        var_list: Any = None,
        gate_gradients: int = 1,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        grad_loss: Any = None,
    ) -> list[tuple[Node, VariableNode]]:
        loss = loss() if callable(loss) else loss
        with loss.graph.as_default() as graph:
            variables = trainable_variables() if var_list is None else nest.flatten(var_list)
            if not variables:
                raise ValueError("No variables to optimize.")
            variables = [graph.as_graph_element(variable) for variable in variables]
            return list(zip(gradients(loss, variables, grad_loss), variables))

    def apply_gradients(
        self, grads_and_vars: Iterable[tuple[Any, Any]], global_step: Any = None, name: str | None = None
    ) -> Node:
        given = [(gradient, get_default_graph().as_graph_element(v)) for gradient, v in grads_and_vars]
        pairs = [(as_node(gradient, v.dtype), v) for gradient, v in given if gradient is not None]
        if not pairs:
            raise ValueError(f"No gradients provided for any variable: {[v.name for _, v in given]}")
        with (graph := pairs[0][1].graph).as_default():
            with graph.control_dependencies(None):
                self._create_slots([variable for _, variable in pairs])
            with graph.name_scope(name or self._name) as scope:
                done = self._apply(pairs)
                if constrained := [v for _, v in pairs if v.constraint is not None]:
                    with graph.control_dependencies([done]):
                        done = group([v.assign(v.constraint(v)) for v in constrained])
                with graph.control_dependencies([done]):
                    return as_operation(group() if global_step is None else global_step.assign_add(1), scope)

    def _apply(self, pairs: list[tuple[Node, Any]]) -> Node:
        self._prepare()
        return self._finish([self._apply_dense(*pair) for pair in pairs], "update")

    def _create_slots(self, var_list: Sequence[Any]) -> None:
        pass

    def _prepare(self) -> None:
        pass

    def _apply_dense(self, grad: Node, var: VariableNode) -> Node:
        raise NotImplementedError("a subclass of Optimizer must define _apply_dense")

    def _finish(self, update_ops: list[Node], name_scope: str) -> Node:
        return group(update_ops)

    def _get_or_make_slot(self, var: Any, val: Any, slot_name: str, op_name: str) -> VariableNode:
        slots = self._slots.setdefault(slot_name, {})
        if var not in slots:
            slots[var] = create_slot(var, val, op_name)
        return slots[var]

    def _zeros_slot(self, var: Any, slot_name: str, op_name: str) -> VariableNode:
        return self._get_or_make_slot(var, filled(0), slot_name, op_name)

    def _create_non_slot_variable(
        self, initial_value: Any, name: str, colocate_with: Any = None
    ) -> VariableNode:
        if name not in self._shared:
            self._shared[name] = VariableNode(initial_value, name=name, trainable=False)
        return self._shared[name]

    def _get_non_slot_variable(self, name: str, graph: Any = None) -> VariableNode:
        return self._shared[name]

    def get_slot(self, var: Any, name: str) -> VariableNode:
        return self._slots.get(name, {}).get(var)  # type: ignore[return-value]

    def get_slot_names(self) -> list[str]:
        return sorted(self._slots)

    def variables(self) -> list[VariableNode]:
        slots = [slot for group in self._slots.values() for slot in group.values()]
        return sorted([*self._shared.values(), *slots], key=lambda variable: variable.name)


class RuleOptimizer(OptimizerV1):
    """Takes the arguments of `rule`, an eager optimizer, which is what eager code gets in its place."""

    rule: Any

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return super().__new__(cls) if is_building() else cls.rule(*args, **kwargs)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        args = tuple(value() if callable(value) else value for value in args)
        kwargs = {key: value() if callable(value) else value for key, value in kwargs.items()}
        self._settings = Node(current_backend(), self.rule, args, kwargs)
        self._lr = self._learning_rate = args[0] if args else kwargs.get("learning_rate")
        super().__init__(False, self._new_rule([1.0] * len(self._settings.inputs)).get_name())

    def _new_rule(self, current: list[Any]) -> Any:
        """A rule that reads the settings that are nodes from `current`."""
        readers: list[Callable[[], Any]] = [lambda n=n: current[n] for n in range(len(current))]  # type: ignore[misc]
        with running():
            return self.rule(*fill(self._settings.args, readers), **fill(self._settings.kwargs, readers))

    def _create_slots(self, var_list: Sequence[Any]) -> None:
        """Learn the rule's state from a variable of one element."""
        backend = current_backend()
        with running(probing=True):
            rule = self._new_rule([sample_of(node) for node in self._settings.inputs])
            rule.build([trial := backend.variable(backend.tensor(np.zeros(1), "float64"), True, "trial")])
            slots = {id(rule.get_slot(trial, name)): name for name in rule.get_slot_names()}
            state = [
                (name, slots.get(id(v)), backend.to_numpy(v))
                for name, v in rule.checkpoint_variables().items()
            ]
        for name, slot_name, value in state:
            if slot_name is None:
                self._create_non_slot_variable(value.astype(backend.dtype_name(var_list[0].dtype)), name)
        for variable in var_list:
            for _, slot_name, value in sorted(state, key=lambda item: item[0]):
                if slot_name is not None:
                    self._get_or_make_slot(variable, filled(value[0]), slot_name, self._name)

    def _apply(self, pairs: list[tuple[Node, Any]]) -> Node:
        variables, count = [variable for _, variable in pairs], len(pairs)

        def update(*values: Any) -> None:
            resources = LOCAL.session.resources
            if self not in resources:
                resources[self] = (self._new_rule(current := list(values[count:])), current)
            rule, current = resources[self]
            current[:] = values[count:]
            stored = [variable.stored() for variable in variables]
            if update not in resources:
                resources[update] = self._state_of(rule, variables, stored)
            _hand_over(resources[update])
            rule.apply_gradients(list(zip(values, stored)))

        node = Node(variables[0].backend, update, [g for g, _ in pairs] + self._settings.inputs, kind="apply")
        node.writes, node.is_update = tuple(variables), True
        return as_operation(node)

    def _state_of(self, rule: Any, variables: list[Any], stored: list[Any]) -> list[tuple[Any, Any]]:
        """Pair the graph's slot variables with the rule's."""
        rule.build(stored)
        state = rule.checkpoint_variables()
        owned = [(node, state[name]) for name, node in self._shared.items()]
        for name, slots in self._slots.items():
            owned += [(slots[node], rule.get_slot(value, name)) for node, value in zip(variables, stored)]
        return owned


def _hand_over(state: list[tuple[VariableNode, Any]]) -> None:
    """Make a rule's variables hold the session's values, so that savers and initializers reach them."""
    values = LOCAL.session.values
    for node, value in state:
        if values.get(node) is not value:
            node.backend.assign(value, node.backend.to_numpy(node.stored()))
            values[node] = value
