"""What holds for a whole program, and decides how each of its files is written."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from porter.analysis import Facts
from porter.analysis.constants import bindings
from porter.analysis.kinds import Array, Container, Python, Shape, Tensor, Tuple, is_all, only
from porter.analysis.scopes import Scope
from porter.analysis.tapes import TapePlan, plan_tapes
from porter.rewrite.code import literal
from porter.rewrite.gradients import are_all_made_dense
from porter.rewrite.orders import Orders, study_orders
from porter.rewrite.sparse_rows import gathers_variable, rows_matter

T = TypeVar("T")
_NAME_LOOKUPS = re.compile(r"""get_(tensor|operation)_by_name|:0['"]|\.op\.name|import_meta_graph""")


@dataclass
class Program:
    facts: Facts
    target: str
    support_package: str = "port_support"
    compiles: bool = False  # tf.function becomes the target's compiler
    _results: dict[Any, Any] = field(default_factory=dict, init=False)

    def nodes(self) -> Iterator[ast.AST]:
        return (node for module in self.facts.modules.values() for node in module.file.nodes)

    def uses(self, pattern: str) -> bool:
        """Whether the program spells a TensorFlow name that matches."""
        return any(map(re.compile(pattern).search, self._spelled))

    @cached_property
    def _spelled(self) -> set[str]:
        return {reference.name for reference in self.facts.references.values()}

    def calls_of(self, pattern: str) -> list[ast.Call]:
        """The calls of the rows whose names match."""
        names = (
            node for node, r in self.facts.references.items() if r.row and re.search(pattern, r.row.name)
        )
        return [call for node in names if (call := self.facts.call_of(node))]

    def cached(self, compute: Callable[[Program], T]) -> T:
        """Work out once what a rule needs to know about the whole program."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        return self._results[compute]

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
    def orders(self) -> Orders:
        return study_orders(self.facts, self.target)

    @cached_property
    def tapes(self) -> dict[ast.AST, TapePlan]:
        return plan_tapes(self.facts)

    @cached_property
    def watches_tensors(self) -> bool:
        """Whether something other than a variable may be differentiated."""
        return self.facts.dialect.graph or any(getattr(node, "attr", "") == "watch" for node in self.nodes())

    @cached_property
    def array_uses(self) -> dict[ast.AST, list[ast.AST]]:
        """For each `.numpy()` call, the expressions that may hold its array or a view of it."""
        found: dict[ast.AST, list[ast.AST]] = {}
        for node, value in self.facts.values.items():
            for source in {array.source for array in only(self.facts.heap.leaves(value), Array)}:
                if source:
                    found.setdefault(source, []).append(node)
        return found

    @cached_property
    def mixes_precision(self) -> bool:
        return self.uses("mixed_precision|bfloat16|dtype_policy")

    @cached_property
    def reverses_arrays(self) -> bool:
        """torch refuses an array with a negative stride, which only a reversal makes."""
        for node in self.nodes():
            if isinstance(node, ast.Attribute) and node.attr in ("flip", "flipud", "fliplr", "rot90"):
                if not _is_copied_at_once(self.facts, self.facts.call_of(node) or node):
                    return True
            elif (
                isinstance(node, ast.Slice)
                and node.step is not None
                and not _is_positive(self.facts, node.step)
            ):
                item = next(n for n in self.facts.ancestors(node) if isinstance(n, ast.Subscript))
                of_array = not is_all(self.facts.value(item.value), Container, Tuple, Shape, Python, Tensor)
                if of_array and isinstance(item.ctx, ast.Load) and not _is_copied_at_once(self.facts, item):
                    return True
        return False

    @cached_property
    def has_sparse_gradients(self) -> bool:
        """Whether a variable may be gathered, and the rows of its gradient then matter to something."""
        if self.tapes and are_all_made_dense(self):
            return False
        return gathers_variable(self) and rows_matter(self)

    @cached_property
    def looks_up_names(self) -> bool:
        return any(_NAME_LOOKUPS.search(module.file.text) for module in self.facts.modules.values())


def _is_positive(facts: Facts, node: ast.expr) -> bool:
    """Whether a step is a positive literal, or a name that is bound to one and nothing else."""
    if isinstance(node, ast.Name) and (owner := facts.scope_of(node).owner(node.id)):
        match [(store, facts.parents.get(store)) for store in bindings(owner, node.id)]:
            case [(_, ast.Assign(_, value))]:
                node = value
            case [(store, ast.Tuple(targets) as pattern)]:
                items = getattr(getattr(facts.parents[pattern], "value", None), "elts", ())
                node = items[targets.index(store)] if len(items) == len(targets) else node  # type: ignore[arg-type]
    step = literal(node)
    return isinstance(step, int) and step > 0


def _is_copied_at_once(facts: Facts, node: ast.AST) -> bool:
    """Whether only the values of an array outlast the expression that makes it."""
    match parent := facts.parents[node]:
        case ast.Attribute(_, "copy" | "tolist"):
            return True
        case ast.Subscript(holder, index) if index is node:
            return is_all(facts.value(holder), Array)
        case ast.Assign([ast.Subscript(holder)]):
            return is_all(facts.value(holder), Array)
        case ast.Tuple(items):
            match facts.parents[parent]:
                case ast.Assign([ast.Tuple(targets)], value) if value is parent and len(targets) == len(
                    items
                ):
                    target = targets[items.index(node)]  # type: ignore[arg-type]
                    return isinstance(target, ast.Subscript) and is_all(facts.value(target.value), Array)
    return False
