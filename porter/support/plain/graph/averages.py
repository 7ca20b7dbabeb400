"""tf.train.ExponentialMovingAverage in a graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .graphs import GraphKeys, get_default_graph
from .nodes import Node
from .ops import group
from .optimizers import create_slot
from .scopes import get_variable, variable_scope
from .state import is_building
from .variables import VariableNode, filled, global_variables, moving_average_variables, trainable_variables


class MovingAverages:
    """A side adds the arithmetic, as functions of tensors."""

    eager: Any  # the class that eager code gets in place of this one
    debiased: Callable[..., Any]  # (biased average, decay, steps)

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return super().__new__(cls) if is_building() else cls.eager(*args, **kwargs)

    def __init__(
        self,
        decay: Any,
        num_updates: Any = None,
        zero_debias: bool = False,
        name: str = "ExponentialMovingAverage",
    ) -> None:
        self._decay, self._num_updates, self._zero_debias = decay, num_updates, zero_debias
        self.name: str = name
        self._averages: dict[Any, VariableNode] = {}

    def apply(self, var_list: Iterable[Any] | None = None) -> Node:
        graph = get_default_graph()
        nodes = [graph.as_graph_element(v) for v in (trainable_variables() if var_list is None else var_list)]
        for node in nodes:
            if node not in self._averages:
                self._averages[node] = create_slot(node, node if node.is_variable else filled(0), self.name)
                if node.is_variable:
                    graph.add_to_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, node)
        with graph.name_scope(self.name) as scope:
            updates = [
                self.update(self._averages[node], node, self._zero_debias and not node.is_variable)
                for node in nodes
            ]
            return group(updates, name=scope)

    def update(self, average: Any, value: Any, zero_debias: bool) -> Node:
        def moved(old: VariableNode) -> Node:
            return old.assign(
                Node(old.backend, self.eager.moved, (old, value, self._decay, self._num_updates))
            )

        if not zero_debias:
            return moved(average)
        if self._num_updates is not None:
            raise NotImplementedError("zero_debias with num_updates is not ported")
        with variable_scope(None, average.op.name):
            biased = get_variable("biased", average.shape, average.dtype, filled(0), trainable=False)
            steps = get_variable("local_step", [], average.dtype, filled(0), trainable=False)
        operands = (moved(biased), self._decay, steps.assign_add(1.0))
        return average.assign(Node(average.backend, type(self).debiased, operands))

    def average(self, var: Any) -> VariableNode:
        return self._averages.get(get_default_graph().as_graph_element(var))  # type: ignore[return-value]

    def average_name(self, var: Any) -> str:
        if var in self._averages:
            return self._averages[var].op.name
        return get_default_graph().unique_name(f"{var.op.name}/{self.name}", mark_as_used=False)

    def variables_to_restore(self, moving_avg_variables: Any = None) -> dict[str, VariableNode]:
        averaged = moving_avg_variables
        if averaged is None:
            averaged = trainable_variables() + moving_average_variables()
        found = {self.average_name(variable): variable for variable in averaged}
        return {v.op.name: v for v in global_variables() if v not in averaged} | found
