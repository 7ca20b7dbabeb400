"""Where TensorFlow source takes gradients, makes variables and stops gradients."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from porter.analysis.facts import Facts
from porter.analysis.kinds import Array, Foreign, Python, Shape, Tape, Tensor, Unknown, has, is_all, only
from porter.analysis.origins import arguments, last_name
from porter.analysis.paths import Differentiation
from porter.analysis.tapes import watches_for_unseen_caller

_TAPE_METHODS = ("gradient", "jacobian", "batch_jacobian")
_OF_LOSS = ("minimize", "compute_gradients", "get_gradients", "create_train_op", "optimize_loss")
_WITH_VARIABLES = re.compile(r"\.layers\.|Variable|get_variable|Model|Sequential|rnn|slim")
_STOPS = {"numpy", "eval", "run", "predict", "shape", "dtype", "get_shape", "stop_gradient", "add_weight"}


def argument(call: ast.Call, place: int, *names: str) -> list[ast.expr]:
    return call.args[place : place + 1] or [k.value for k in call.keywords if k.arg in names]


class TensorFlowAutograd:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        calls = (n for scope in facts.scopes.values() for n in scope.nodes if isinstance(n, ast.Call))
        self.differentiations = [found for call in calls for found in self._differentiation(call)]

    def _differentiation(self, call: ast.Call) -> Iterator[Differentiation]:
        name, row = last_name(call), self.facts.row(call)
        holder = getattr(call.func, "value", None)
        receiver = self.facts.value(holder) if holder else frozenset()
        if row and row.name.endswith(".gradients"):
            sources = argument(call, 1, "xs", "variables")
            yield Differentiation(call, argument(call, 0, "ys", "loss"), sources, True)
        elif name in _TAPE_METHODS and has(receiver, Tape, Unknown):
            sources = argument(call, 1, "sources", "source")
            again = self.is_taped(call) or watches_for_unseen_caller(self.facts, self.facts.scope_of(call))
            yield Differentiation(call, argument(call, 0, "target"), sources, again)
        elif is_all(receiver, Foreign) or call in self.facts.callees and name not in ("minimize", "compile"):
            return
        elif name in _OF_LOSS:
            again = name.endswith("gradients") and self.facts.dialect.graph
            yield Differentiation(
                call, argument(call, 0, "loss", "total_loss"), argument(call, 9, "var_list"), again
            )
        elif name == "compile" and holder:
            yield Differentiation(call, [holder, *argument(call, 1, "loss")], [])
        elif name == "add_loss":
            yield Differentiation(call, arguments(call), [])

    def is_taped(self, node: ast.AST) -> bool:
        facts = self.facts
        scope = facts.scope_of(node)
        return bool(facts.heap.cells.get(("taped", scope))) or any(
            outer in facts.entries for outer in facts.ancestors(node)
        )

    def has_higher_orders(self) -> bool:
        return any(d.differentiable for d in self.differentiations)

    def stops(self, node: ast.AST) -> bool:
        row, value = self.facts.row(node), self.facts.value(node)
        if row and isinstance(node, ast.Call) and not row.gradient or last_name(node) in _STOPS:
            return True
        if isinstance(node, ast.Constant):
            return False  # it may name an activation
        tensors = only(value, Tensor)
        is_variable = isinstance(node, ast.Call) and row and tensors and all(t.variable for t in tensors)
        is_integer = bool(tensors) and all(re.match("u?int|bool", getattr(k, "dtype", "")) for k in value)
        return bool(is_variable) or is_integer or is_all(value, Array, Python, Shape)

    def learns(self, node: ast.AST) -> bool:
        row = self.facts.row(node)
        if any(tensor.variable for tensor in only(self.facts.leaves(node), Tensor)):
            return True
        is_own_model = isinstance(node, ast.arg) and node.arg == "self"
        return is_own_model or bool(row and _WITH_VARIABLES.search(row.name))

    def records(self, node: ast.AST, root: Differentiation) -> bool:
        """A tape sees only its block. A layer or a symbolic op is made earlier, but runs there."""
        tensors = only(self.facts.value(node), Tensor)
        eager = bool(tensors) and not any(tensor.node for tensor in tensors)
        return not eager or last_name(root.call) not in _TAPE_METHODS or self.is_taped(node)
