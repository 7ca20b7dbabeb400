"""Resolves each run to an entry: what it fetches, what it is fed, and the steps between."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from porter.lift import branches, moves, names, unrolling
from porter.lift.building import Builder
from porter.lift.effects import effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.groups import entries_of
from porter.lift.index import Index
from porter.lift.known import find, known_text, listing
from porter.lift.model import DISSOLVED, PER_RUN, Built, Kind, Step, Value
from porter.lift.schedule import Schedule
from porter.lift.sessions import Run
from porter.lift.text import walk
from porter.lift.updates import assignment, needed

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
    schedule: Schedule
    built: Built
    home: ast.AST  # a class, a function or a module
    site: ast.AST
    optional: list[Value] = field(default_factory=list)  # nodes that are computed unless they are fed
    takes_more: bool = False
    name: str = ""

    @property
    def steps(self) -> list[Step]:
        return self.schedule.steps

    @property
    def passed(self) -> list[str]:
        return list(dict.fromkeys(use.id for step in self.steps for use in step.passed))


class Record(dict[str, Tree]):
    """A named tuple of fetches."""

    maker = ""


@dataclass
class Call:
    run: Run
    entries: dict[ast.expr, Entry] = field(default_factory=dict)  # by fetch; none if it only reads variables
    keys: dict[ast.AST, Value] = field(default_factory=dict)  # what stands for feed keys
    targets: list[ast.expr] | None = None  # what is left to assign once updates return nothing


class Planner:
    def __init__(self, builder: Builder) -> None:
        self.index, self.graph, self.builder, self.forms = (
            builder.index,
            builder.graph,
            builder,
            builder.forms,
        )
        self.entries: dict[str, Entry] = {}
        self.feeds: list[set[Value]] = []  # the keys of each run
        self._anonymous: dict[tuple[ast.AST, str], Value] = {}

    def value(self, node: ast.AST | None) -> Value | None:
        return find(self.graph, node)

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
        """The form of a fetch that needs no function, as it reads no more than variables and constants."""
        return self.forms.held_variables(fetch) or self.forms.form(fetch) or "nest"

    def _stays(self, run: Run) -> bool:
        index, fetch = self.index, run.fetch
        if run.fetches != [fetch] or run.given:
            return False
        found = effects_of(self.graph, fetch)
        if any(
            value.kind not in (Kind.VARIABLE, Kind.CONSTANT, Kind.AVERAGES, Kind.CELL)
            for value in found.values
        ):
            return False
        structure = self.builder.simplifier.structure(found)
        if structure:
            parts = assignment(index, own := getattr(fetch, "elt", fetch))
            is_alone = structure == [own] and isinstance(index.parents[run.call], ast.Expr) and parts
            is_safe = own is fetch or self.builder.updates.are_separate(fetch)  # type: ignore[arg-type]
            return bool(is_alone and is_safe and self.forms.held_variables(parts[0]) == "tensor")  # type: ignore[index]
        is_op = any(index.api(call) or names.method_name(call) == "zero_state" for call in found.calls)
        return bool(is_op or found.values or self.forms.held_variables(fetch)) and not any(
            isinstance(n, ast.Attribute) for n in found.impure
        )

    def _named(self, node: ast.expr) -> Value | None:
        """The tensor that a string names."""
        name, graphs = known_text(self.graph, node) or "", {built for _, built in self.graph.first_runs}
        found = [
            built.named[name[:-2]] for built in graphs if name.endswith(":0") and name[:-2] in built.named
        ]
        return found[0] if len(found) == 1 else None

    def _key(self, node: ast.expr, keys: dict[ast.AST, Value]) -> list[Value]:
        """The values that a feed key may be. `keys` gets the part of it that is known."""
        part: ast.expr = node
        is_name = isinstance(node, ast.Attribute) and node.attr == "name" and not self.index.key(node)
        if is_name and (named := self.value(node.value)) and named.kind is Kind.FED:  # type: ignore[attr-defined]
            moves.replace(self.index, node, self.index.code(node.value))  # type: ignore[attr-defined]
        if isinstance(node, (ast.List, ast.Tuple)) and all(items := [self.value(item) for item in node.elts]):
            self.graph.resolved[node] = listing(Kind.GROUP, node, items)  # type: ignore[arg-type]
        while not (value := self.value(part)) and isinstance(part, ast.Subscript):
            part = part.value
        value = value or self._named(node)
        leaves = [leaf for leaf in value.leaves() if leaf.kind in PER_RUN] if value else []
        if value is None or not leaves or (part is not node and value.kind is not Kind.GROUP):
            raise Refusal(node, f"the feed key {shown(node)}, which is not known to be one tensor")
        keys[part] = value
        return leaves if value.kind is not Kind.GROUP else [leaf for leaf in leaves if leaf.kind is Kind.FED]

    def _feed_each(self, key: ast.AST, group: Value) -> None:
        """Write `{pair: values}` as `{pair[0]: values[0], pair[1]: values[1]}`."""
        index, feed = self.index, self.index.parents[key]
        if isinstance(feed, ast.Dict) and group.container != "dict":
            given = feed.values[feed.keys.index(key)]  # type: ignore[arg-type]
            if moves.is_simple(given) or (isinstance(given, ast.Subscript) and moves.is_simple(given.value)):
                whole, values, count = index.code(key), index.code(given), len(group.items or {})
                pairs = "".join(f"{whole}[{n}]: {values}[{n}], " for n in range(count - 1))
                index.source_of[key].replace(key, f"{pairs}{whole}[{count - 1}]")
                moves.replace(index, given, f"{values}[{count - 1}]")

    def plan(self, run: Run) -> Call:
        call = Call(run)
        branches.spell_items(self.graph, run.fetch)
        branches.split_fetch(self.graph, run.call, run.fetch)
        fed = {key: self._key(key, call.keys) for key in run.feed.keys}
        for key, value in call.keys.items():
            if value.kind is Kind.GROUP and any(key in way for way in run.feed.ways):
                self._feed_each(key, value)
                raise Refusal(key, f"the feed key {shown(key)}, which is not known to be one tensor")
        self.graph.accounted |= {*run.fetches, *call.keys}
        if self._stays(run):
            return call
        sure = set.intersection(*({fed[key][0] for key in way if key in call.keys} for way in run.feed.ways))
        maybe = {value for values in fed.values() for value in values}
        self.feeds.append(maybe)
        for fetch in run.fetches:
            if isinstance(fetch, ast.IfExp) and fetch is run.fetch:
                source = self.index.source_of[fetch]
                first, second = (
                    source.code(run.call, {fetch: source.code(side)}) for side in (fetch.body, fetch.orelse)
                )
                moves.replace(self.index, run.call, f"({first} if {source.code(fetch.test)} else {second})")
            tree = self._tree(fetch)
            result = self._result(call, tree) if fetch is run.fetch else tree
            call.entries[fetch] = self._entry(run, fetch, tree, result, sure, maybe)
        return call

    def _tree_of(self, value: Value) -> Tree:
        if value.kind is not Kind.GROUP:
            return value
        return _container(
            value.container, {key: self._tree_of(item) for key, item in (value.items or {}).items()}
        )

    def _tree(self, node: ast.expr) -> Tree:
        value = self.value(node) or self._named(node)
        if value and value.kind in (*PER_RUN, Kind.UPDATE, Kind.GROUP):
            return self._tree_of(value)
        if (
            value
            and value.kind in (Kind.VARIABLE, Kind.CONSTANT)
            and (value.key[0] is not node or value.places)
        ):
            return value
        if entries := entries_of(self.graph, node):
            return _container(entries[0], {key: self._tree(item) for key, item in entries[1].items()})
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            sides = (node.left, node.right)
            if all(
                isinstance(side, ast.List) or getattr(self.value(side), "kind", None) is Kind.GROUP
                for side in sides
            ):
                return [*self._tree(node.left), *self._tree(node.right)]
        if (
            isinstance(node, ast.ListComp)
            and not self.forms.held_variables(node)
            and any(value.kind is Kind.GROUP for value in effects_of(self.graph, node).values)
        ):
            unrolling.unroll_comprehension(self.graph, node)
        return self._fetched_expression(node)

    def _fetched_expression(self, node: ast.expr) -> Value:
        index, builder = self.index, self.builder
        found = effects_of(self.graph, node)
        if (
            not found.values
            and not any(index.api(call) for call in found.calls)
            and not self.forms.held_variables(node)
        ):
            raise Refusal(node, f"the fetch {shown(node)}, which is not known to be a part of the graph")
        if any(names.method_name(call) in ("minimize", "apply_gradients", "apply") for call in found.calls):
            raise Refusal(node, f"the fetch {shown(node)}, which makes new state at each run")
        identity = (index.function(node), ast.dump(node))
        if identity not in self._anonymous:
            update = builder.updates.update(node, node, found)
            step = update or builder.updates.gradient(node, found) or builder.step(node, found)
            name = (
                "gradients"
                if step.gradient
                else index.api(node).rpartition(".")[2] or names.method_name(node)
            )
            label = "_".join([name or "result", *(v.label for v in step.changes[:1] if update)])
            form = self.forms.held_variables(node) or self.forms.form(node)
            value = self._anonymous[identity] = Value(
                Kind.UPDATE if update else Kind.NODE, (node, label), node, form, step
            )
            if not update:
                step.writes[node] = value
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
            or index.loads(index.key(part))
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
        optional = [
            v
            for v in maybe - sure
            if v.step and not (v.step.inputs or v.step.awaited) and len(v.step.writes) == 1
        ]
        chosen = set(needed([value for value in fetched if value.kind in DISSOLVED], sure))
        steps = [step for step in self.graph.steps if step in chosen]
        read = {*fetched, *(value for step in steps for value in step.inputs)}
        for value in read:
            if value.kind is Kind.NODE and value in maybe - sure and value not in optional:
                raise Refusal(run.call, f"`{value.label}`, which is fed in some runs only")
            if value.kind is Kind.FED and value not in maybe and not has_default(index, value):
                raise Refusal(run.call, f"`{value.label}`, which this run seems to need but not to feed")
            if value in sure and value.step in chosen:
                raise Refusal(run.call, f"`{value.label}`, which is fed while its statement has to run")
            if value in maybe and any(_may_go_through(step, value) for step in steps if step.gradient):
                raise Refusal(
                    run.call, f"`{value.label}`, which is fed although a gradient may go through it"
                )
            if value.kind in (Kind.INITIALIZER, Kind.OBJECT):
                raise Refusal(run.call, f"`{value.label}`, which is run with other nodes")
        self._check(run, fetch, steps, list(leaves(result)))
        inner = [value for step in self.graph.steps for value in dict.fromkeys(step.writes.values())]
        given = [
            v for v in (*self.graph.placeholders, *inner) if v in read and (v in maybe or v.kind is Kind.FED)
        ]
        parameters = sorted(given, key=lambda value: has_default(index, value) or value in optional)
        built = steps[-1].built if steps else next((b for _, b in self.graph.first_runs), self.graph.built)
        schedule, home = Schedule(self.graph, steps, sure, run.call), self._home(fetch, steps, fetched)
        entry = Entry(
            fetched,
            result,
            parameters,
            schedule,
            built,
            home,
            fetch,
            [v for v in parameters if v in optional],
        )
        entry = self.entries.setdefault(
            repr(
                (
                    _identity(result),
                    sorted(map(id, fetched)),
                    list(map(id, parameters)),
                    len(entry.optional),
                    id(entry.home),
                )
            ),
            entry,
        )
        is_trimmed = (
            isinstance(run.given, ast.Dict)
            and fetch is run.fetch
            and all(
                key and (fed := self.value(key)) and (fed in read or _is_idle(item))
                for key, item in zip(run.given.keys, run.given.values)
            )
        )
        entry.takes_more |= bool(maybe - set(parameters)) and not is_trimmed
        return entry

    def _check(self, run: Run, fetch: ast.expr, steps: list[Step], returned: list[Value]) -> None:
        index = self.index
        if any(step.stays for step in steps):
            raise Refusal(run.call, "a random draw that both starts a variable and is drawn in runs")
        if fetch is not run.fetch and any(step.passed for step in steps):
            raise Refusal(fetch, f"the fetch {shown(fetch)}, which differs from run to run")
        for step in (value.step for value in returned if value.kind is Kind.UPDATE and value.step):
            if assignment(index, getattr(step.update, "elt", step.update)):  # type: ignore[arg-type]
                is_alone = not any(
                    set(step.changes) & set(other.changes) for other in steps if other is not step
                )
                if (
                    not is_alone
                    or [v.form for v in step.changes] != ["tensor"]
                    or isinstance(step.update, ast.ListComp)
                ):
                    raise Refusal(run.call, "a use of the values that assignments return")
        gathers = any(_SPARSE_GRADIENTS.search(index.api(node)) for node in names.whole_names(index))
        if gathers and any(value.kind is Kind.NODE and _may_be_gradient(index, value) for value in returned):
            raise Refusal(run.call, "a fetched gradient that may be sparse")

    def _home(self, fetch: ast.expr, steps: list[Step], fetched: list[Value]) -> ast.AST:
        """The class that has all the steps, or else the innermost function that has one."""
        index = self.index
        steps = [step for step in steps if index.api(step.update) not in names.JOINS] or steps
        homes = {self.home_of(step.function) for step in steps}
        homes = homes or {self.home_of(index.function(v.node)) for v in fetched if v.node in index.parents}
        if len(homes) == 1:
            return homes.pop()
        own = self.home_of(index.function(fetch))
        if (
            own in homes
            and isinstance(own, ast.ClassDef)
            and all(isinstance(h, (ast.ClassDef, ast.Module)) for h in homes)
        ):
            return own
        flat = [home for home in homes if not isinstance(home, ast.ClassDef)] or [
            self.home_of(index.function(fetch))
        ]
        return max(flat, key=lambda home: len(list(index.ancestors(home))))


def _container(kind: str, items: dict[Any, Tree]) -> Tree:
    if kind in ("list", "tuple", "dict"):
        return items if kind == "dict" else (list if kind == "list" else tuple)(items.values())
    made = Record(items)
    made.maker = kind
    return made


def _may_go_through(gradient: Step, value: Value) -> bool:
    """Whether a gradient may be taken by something that a value is computed from."""
    history = needed([value])
    variables = {variable for step in history for variable in step.variables}
    if gradient.watched or not gradient.variables:
        inputs = {given for step in history for given in step.inputs}
        return bool(variables or inputs & set(gradient.watched.values()))
    return not variables.isdisjoint(gradient.variables)


def _may_be_gradient(index: Index, value: Value) -> bool:
    """Whether a value may be a variable's gradient itself, and not the result of an op on it."""
    if not value.step or not any(step.gradient and not step.watched for step in needed([value], None, False)):
        return False
    made = value.step.node.value if isinstance(value.step.node, ast.Assign) else value.step.node
    if (
        value.form in ("tensor", "bytes")
        and isinstance(made, (ast.Call, ast.BinOp))
        and not value.step.gradient
    ):
        return index.api(made) == "clip_by_norm"
    item = made.elt if isinstance(made, ast.ListComp) else None
    return not (isinstance(item, ast.Call) and index.api(item) not in ("", "clip_by_norm", "identity"))


def _identity(tree: Tree) -> object:
    if isinstance(tree, dict):
        return {key: _identity(item) for key, item in tree.items()}
    return type(tree)(map(_identity, tree)) if isinstance(tree, (list, tuple)) else id(tree)


def _is_idle(node: ast.AST) -> bool:
    """Whether leaving an expression out changes nothing."""
    return not any(isinstance(part, (ast.Call, ast.NamedExpr, ast.Yield, ast.Await)) for part in walk(node))


def default_of(index: Index, value: Value) -> object:
    return moves.constant(names.arguments(value.node, "input shape name")["input"])  # type: ignore[arg-type]
