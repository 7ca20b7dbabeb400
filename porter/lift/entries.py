"""Resolves each run to an entry: what it fetches, what it is fed, and the steps between."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from porter.lift import moves, names
from porter.lift.building import Builder
from porter.lift.effects import effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.index import Index
from porter.lift.model import PER_RUN, Graph, Kind, Step, Value
from porter.lift.sessions import Run
from porter.lift.training import needed

Tree = Any  # a value, or a list, tuple or dict of trees
_SPARSE_GRADIENTS = re.compile("gather$|embedding|nce_loss|sampled_softmax")


def leaves(tree: Tree) -> Iterator[Value]:
    if isinstance(tree, Value):
        yield tree
    else:
        for item in tree.values() if isinstance(tree, dict) else tree or ():
            yield from leaves(item)


def has_default(index: Index, value: Value) -> bool:
    return value.kind is Kind.FED and index.api(value.node) == "placeholder_with_default"


@dataclass(eq=False)
class Entry:
    """A function that stands for a kind of run."""

    fetched: list[Value]
    result: Tree
    parameters: list[Value]
    steps: list[Step]
    home: ast.AST  # a class, a function or a module
    site: ast.AST
    takes_more: bool = False
    name: str = ""


@dataclass
class Call:
    run: Run
    entries: dict[ast.expr, Entry] = field(default_factory=dict)  # by fetch; none if it only reads variables
    targets: list[ast.expr] | None = None  # what is left to assign once updates return nothing


class Planner:
    def __init__(self, index: Index, graph: Graph, builder: Builder) -> None:
        self.index, self.graph, self.builder, self.forms = index, graph, builder, builder.forms
        self.entries: dict[str, Entry] = {}
        self._anonymous: dict[tuple[ast.AST, str], Value] = {}

    def value(self, node: ast.AST) -> Value | None:
        return self.builder.simplifier.value(node)

    def home_of(self, function: ast.AST) -> ast.AST:
        index = self.index
        while (
            not index.class_of(function)
            and function not in self.graph.functions
            and function in index.parents
        ):
            function = index.function(function)
        return index.class_of(function) or function

    def stored_form(self, fetch: ast.AST) -> object:
        """The form of a fetch that only reads variables or a constant."""
        value = self.value(fetch)
        if value and value.kind is Kind.CONSTANT:
            return value.form
        return self.forms.held_variables(fetch)

    def plan(self, run: Run) -> Call:
        index, call = self.index, Call(run)
        keys = [key for listed in (*run.feeds, run.extras) for key in listed]
        fed: dict[ast.expr, Value] = {}
        for key in keys:
            value = self.value(key)
            if value is None or value.kind not in PER_RUN or value.form != "tensor":
                raise Refusal(key, f"the feed key {shown(key)}, which is not known to be one tensor")
            fed[key] = value
        self.graph.accounted |= {*run.fetches, *keys}
        if run.fetches == [run.fetch] and not run.feed and self.stored_form(run.fetch):
            if any(isinstance(node, ast.Call) and index.api(node) for node in ast.walk(run.fetch)):
                raise Refusal(run.fetch, f"the fetch {shown(run.fetch)}")
            return call
        sure = set.intersection(*({fed[key] for key in listed} for listed in run.feeds))
        for fetch in run.fetches:
            self.builder.simplifier.list_variables(fetch)  # type: ignore[arg-type]
            tree = self._tree(fetch)
            result = self._result(call, tree) if fetch is run.fetch else tree
            call.entries[fetch] = self._entry(run, fetch, tree, result, sure, set(fed.values()))
        return call

    def _tree(self, node: ast.expr) -> Tree:
        value = self.value(node)
        if value and value.kind is Kind.FETCHES:
            return self._tree(value.node)  # type: ignore[arg-type]
        if value and value.kind in (*PER_RUN, Kind.UPDATE, Kind.VARIABLE, Kind.CONSTANT):
            return value
        if isinstance(node, (ast.List, ast.Tuple)):
            return (list if isinstance(node, ast.List) else tuple)(self._tree(item) for item in node.elts)
        if isinstance(node, ast.Dict) and all(isinstance(key, ast.Constant) for key in node.keys):
            return {key.value: self._tree(item) for key, item in zip(node.keys, node.values)}  # type: ignore[union-attr]
        return self._fetched_expression(node)

    def _fetched_expression(self, node: ast.expr) -> Value:
        index = self.index
        found = effects_of(index, self.graph, node)
        if not found.values and not any(index.api(call) for call in found.calls):
            raise Refusal(node, f"the fetch {shown(node)}, which is not known to be a part of the graph")
        identity = (index.function(node), ast.dump(node))
        if identity not in self._anonymous:
            step = self.builder.training.gradient(node, found) or self.builder.step(node, found)
            if any(
                isinstance(key := index.key(use), tuple) and isinstance(key[0], (ast.Lambda, ast.ListComp))
                for use in step.captured
            ):
                raise Refusal(node, f"the fetch {shown(node)}, which differs from run to run")
            name = "gradients" if step.gradient else (index.api(node).rpartition(".")[2] or "result")
            form = self.forms.held_variables(node) or self.forms.form(node)
            step.writes[node] = self._anonymous[identity] = Value(Kind.NODE, (node, name), node, form, step)
            self.graph.steps.append(step)
        return self._anonymous[identity]

    def _result(self, call: Call, tree: Tree) -> Tree:
        """What a run must return. An update's None is left out where the program throws it away."""
        index, parent = self.index, self.index.parents[call.run.call]
        if isinstance(parent, ast.Expr):
            return None
        target = parent.targets[0] if isinstance(parent, ast.Assign) and len(parent.targets) == 1 else None
        if not (isinstance(target, (ast.Tuple, ast.List)) and isinstance(tree, (list, tuple))):
            return tree
        if len(target.elts) != len(tree) or any(isinstance(part, ast.Starred) for part in target.elts):
            return tree
        kept = [
            (part, item)
            for part, item in zip(target.elts, tree)
            if getattr(item, "kind", None) is not Kind.UPDATE
            or not isinstance(part, ast.Name)
            or index.loads(index.key(part))  # type: ignore[arg-type]
        ]
        if not kept:
            return tree
        if len(kept) < len(tree):
            call.targets = [part for part, _ in kept]
        return kept[0][1] if call.targets and len(kept) == 1 else tuple(item for _, item in kept)

    def _entry(
        self, run: Run, fetch: ast.expr, tree: Tree, result: Tree, sure: set[Value], maybe: set[Value]
    ) -> Entry:
        index, fetched = self.index, list(dict.fromkeys(leaves(tree)))
        chosen = set(needed([value for value in fetched if value.kind in (*PER_RUN, Kind.UPDATE)], sure))
        steps = sorted((step for step in self.graph.steps if step in chosen), key=lambda step: step.is_update)
        read = {*fetched, *(value for step in steps for value in step.inputs)}
        for value in read:
            if value in maybe - sure and not has_default(index, value):
                raise Refusal(run.call, f"`{value.key[1]}`, which is fed in some runs only")
            if value.kind is Kind.FED and value not in sure and not has_default(index, value):
                raise Refusal(run.call, f"`{value.key[1]}`, which this run seems to need but not to feed")
            if value in sure and value.step in chosen:
                raise Refusal(run.call, f"`{value.key[1]}`, which is fed while its statement has to run")
        self._check(run, steps, fetched, list(leaves(result)))
        inner = [value for step in self.graph.steps for value in dict.fromkeys(step.writes.values())]
        parameters = [
            v for v in (*self.graph.placeholders, *inner) if v in read and (v in sure or v.kind is Kind.FED)
        ]
        parameters.sort(key=lambda value: has_default(index, value))
        entry = Entry(fetched, result, parameters, steps, self._home(fetch, steps, fetched), fetch)
        entry = self.entries.setdefault(
            repr((_identity(result), sorted(map(id, fetched)), list(map(id, parameters)), id(entry.home))),
            entry,
        )
        is_trimmed = (
            isinstance(run.feed, ast.Dict)
            and fetch is run.fetch
            and all(
                (key and (fed := self.value(key)) and fed in read) or _is_idle(item)
                for key, item in zip(run.feed.keys, run.feed.values)
            )
        )
        entry.takes_more |= bool(maybe - set(parameters)) and not is_trimmed
        return entry

    def _check(self, run: Run, steps: list[Step], fetched: list[Value], returned: list[Value]) -> None:
        index = self.index
        if len([step for step in steps if step.is_update]) > 1:
            raise Refusal(run.call, "a run of several updates, whose order TensorFlow leaves open")
        if any(step.stays for step in steps):
            raise Refusal(run.call, "a random draw that both starts a variable and is drawn in runs")
        for value in returned:
            if value.kind is Kind.UPDATE and names.method_name(value.node) not in names.TRAINING:
                raise Refusal(run.call, "a use of the value that an assignment returns")
        gathers = any(_SPARSE_GRADIENTS.search(index.api(node)) for node in names.whole_names(index))
        if gathers and any(value.kind is Kind.NODE and _may_be_gradient(value) for value in returned):
            raise Refusal(run.call, "a fetched gradient that may be sparse")

    def _home(self, fetch: ast.expr, steps: list[Step], fetched: list[Value]) -> ast.AST:
        """The class that has all the steps, or else the innermost function that has one."""
        index = self.index
        homes = {self.home_of(step.function) for step in steps}
        homes |= {
            self.home_of(value.key[0]) if not isinstance(value.key[0], ast.ClassDef) else value.key[0]
            for value in fetched
            if not value.step
        }
        if len(homes) == 1:
            return homes.pop()
        flat = [home for home in homes if not isinstance(home, ast.ClassDef)] or [
            self.home_of(index.function(fetch))
        ]
        return max(flat, key=lambda home: len(list(index.ancestors(home))))


def _may_be_gradient(value: Value) -> bool:
    """Whether a value may be a variable's gradient itself, and not the result of an op on it."""
    if not value.step or not any(step.gradient and not step.watched for step in needed([value], set())):
        return False
    made = value.step.node.value if isinstance(value.step.node, ast.Assign) else value.step.node
    return value.form != "tensor" or bool(value.step.gradient) or not isinstance(made, (ast.Call, ast.BinOp))


def _identity(tree: Tree) -> object:
    if isinstance(tree, dict):
        return {key: _identity(item) for key, item in tree.items()}
    return type(tree)(map(_identity, tree)) if isinstance(tree, (list, tuple)) else id(tree)


def _is_idle(node: ast.AST) -> bool:
    """Whether leaving an expression out changes nothing."""
    return not any(
        isinstance(part, (ast.Call, ast.NamedExpr, ast.Yield, ast.Await)) for part in ast.walk(node)
    )


def default_of(index: Index, value: Value) -> object:
    return moves.constant(names.arguments(value.node, "input shape name")["input"])  # type: ignore[arg-type]
