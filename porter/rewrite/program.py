"""What holds for a whole program, and decides how each of its files is written."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from porter.analysis import Facts
from porter.analysis.kinds import Tensor, Unknown, has, only
from porter.analysis.scopes import Scope
from porter.analysis.tapes import TapePlan, plan_tapes
from porter.rewrite.code import literal

_NAME_LOOKUPS = re.compile(r"""get_(tensor|operation)_by_name|:0['"]|\.op\.name|import_meta_graph""")


@dataclass
class Program:
    facts: Facts
    target: str
    support_package: str = "port_support"

    def nodes(self) -> Iterator[ast.AST]:
        return (node for module in self.facts.modules.values() for node in module.file.nodes)

    @cached_property
    def imported(self) -> set[Path]:
        """The files that another file imports."""
        project = self.facts.project
        return {path for module in self.facts.modules.values() for path in project.imported_by(module.file)}

    @cached_property
    def assigned_attributes(self) -> set[str]:
        return set().union(*(module.assigned_attributes for module in self.facts.modules.values()))

    @cached_property
    def traced(self) -> set[Scope]:
        """The functions that run under tf.function. One that tf.py_function runs is not traced."""
        facts = self.facts
        found, pending = set(facts.traced), list(facts.traced)
        while pending:
            for node in pending.pop().nodes:
                row = facts.row(node) if node in facts.callees else None
                if not (row and re.search("(py|numpy)_func", row.name)):
                    pending += facts.callees.get(node, set()) - found
                    found |= facts.callees.get(node, set())
        return found

    @cached_property
    def tapes(self) -> dict[ast.AST, TapePlan]:
        return plan_tapes(self.facts)

    @cached_property
    def needs_tracked_variables(self) -> bool:
        """A plain parameter has no name, and a tape that stays or a custom gradient cannot find it."""
        facts = self.facts
        if any(not plan.dropped for plan in self.tapes.values()):
            return True
        if any(r.name.endswith(("custom_gradient", "recompute_grad")) for r in facts.references.values()):
            return True
        for node in self.nodes():
            if isinstance(node, ast.Attribute) and node.attr in ("name", "path"):
                if has(facts.value(node.value), Tensor, Unknown):
                    return True
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print":
                if any(tensor.variable for a in node.args for tensor in only(facts.leaves(a), Tensor)):
                    return True
        return False

    @cached_property
    def reverses_arrays(self) -> bool:
        """torch refuses an array with a negative stride, which only a reversal makes."""
        return any(
            (isinstance(node, ast.Slice) and node.step is not None and not _is_positive(node.step))
            or (isinstance(node, ast.Attribute) and node.attr in ("flip", "flipud", "fliplr", "rot90"))
            for node in self.nodes()
        )

    @cached_property
    def has_sparse_gradients(self) -> bool:
        return any(re.search("gather|[eE]mbedding", r.name) for r in self.facts.references.values())

    @cached_property
    def looks_up_names(self) -> bool:
        return any(_NAME_LOOKUPS.search(module.file.text) for module in self.facts.modules.values())


def _is_positive(node: ast.expr) -> bool:
    value = literal(node)
    return isinstance(value, int) and value > 0
