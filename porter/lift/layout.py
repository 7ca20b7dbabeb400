"""Decides which functions a graph becomes, and the names of those and of their locals.

Steps that several entries share become stages, so that a statement is written once and runs once.
"""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from dataclasses import dataclass, field
from keyword import iskeyword

from porter.lift import names
from porter.lift.entries import Entry, Planner
from porter.lift.index import Key
from porter.lift.model import DISSOLVED, Kind, Step, Value
from porter.lift.text import walk
from porter.lift.updates import needed

_FILLERS = {"op", "ops", "step", "solver", "optimizer", "optim", "opt", "train", "minimize", "update"}


@dataclass(eq=False)
class Stage:
    home: ast.AST
    entries: frozenset[Entry]
    is_inline: bool
    steps: list[Step] = field(default_factory=list)
    outputs: list[Value] = field(default_factory=list)
    name: str = ""

    @property
    def inputs(self) -> list[Value]:
        read = (value for step in self.steps for value in step.inputs)
        return list(dict.fromkeys(value for value in read if value.step not in self.steps))


def _is_one_line(node: ast.AST) -> bool:
    return node.lineno == node.end_lineno  # type: ignore[attr-defined]


class Layout:
    def __init__(self, planner: Planner) -> None:
        self.planner, self.index, self.graph = planner, planner.index, planner.graph
        self.entries = list(planner.entries.values())
        self.steps = [step for step in self.graph.steps if any(step in entry.steps for entry in self.entries)]
        self._taken = self._names_in_use()
        self._locals: dict[object, str] = {}
        self._slots = self._own_slots()
        self._company = self._companies()
        self.stages = self._stages()
        self._name_functions()

    def _names_in_use(self) -> dict[str, set[Key | None]]:
        taken: dict[str, set[Key | None]] = defaultdict(set)
        nodes = [root for step in self.steps for root in (step.node, *step.closures)]
        for node in (part for root in nodes for part in walk(root) if isinstance(part, (ast.Name, ast.arg))):
            if getattr(self.graph.values.get(self.index.key(node)), "kind", None) not in DISSOLVED:  # type: ignore[arg-type, operator]
                taken[self.index.identifier(node)].add(self.index.key(node))
        for key in (
            *self.index.instances,
            *(k for k, v in self.graph.values.items() if v.kind not in DISSOLVED),
        ):
            if (
                not isinstance(key[0], ast.ClassDef)
                and getattr(self.graph.values.get(key), "kind", None) is not Kind.UPDATE
            ):
                taken[key[1]].add(key)
        return taken

    def _own_slots(self) -> set[Value]:
        """The values that cannot take over their name from the one before, as that is still needed."""
        places = {step: place for place, step in enumerate(self.graph.steps)}
        ends = {
            value: len(places)
            for entry in self.entries
            for value in (*entry.fetched, *entry.parameters)
            if value.step
        }
        for step in self.steps:
            for value in step.inputs:
                ends[value] = max(ends.get(value, 0), len(places) if step.update else places[step])
        made = (value for step in self.steps for value in step.writes.values() if value.previous)
        return {value for value in made if ends.get(value.previous, 0) > places[value.step]}  # type: ignore[arg-type, index]

    def slot(self, value: Value) -> object:
        while value.previous and value not in self._slots:
            value = value.previous
        return value if value.previous else value.key

    def local(self, value: Value | Key) -> str:
        """The name of a value inside the graph's functions."""
        key, slot = (value.key, self.slot(value)) if isinstance(value, Value) else (value, value)
        if slot not in self._locals:
            is_idle = key[1] == "_" and not any(value in step.inputs for step in self.steps)
            name = stem = "_" if is_idle else key[1].lstrip("_") or "value"
            count, company = 1, self._company.get(slot)
            while not is_idle and (
                iskeyword(name) or any(self._meets(company, other) for other in self._taken[name] - {slot})
            ):
                count += 1
                name = f"{stem}_{count}"
            self._taken[name].add(slot)  # type: ignore[arg-type]
            self._locals[slot] = name
        return self._locals[slot]

    def _meets(self, company: set[int] | None, other: object) -> bool:
        return company is None or other not in self._company or not company.isdisjoint(self._company[other])

    def _companies(self) -> dict[object, set[int]]:
        """For each name, the functions and feeds that have it. Names that never meet may be alike."""
        found: dict[object, set[int]] = defaultdict(set)
        used = [
            [*e.parameters, *(v for s in e.steps for v in (*s.inputs, *s.writes.values()))]
            for e in self.entries
        ]
        for number, values in enumerate([*used, *self.planner.feeds]):
            for value in values:
                found[self.slot(value)].add(number)
        return dict(found)

    def _stages(self) -> list[Stage]:
        watched = {value.step for step in self.steps for value in step.watched.values()}
        stages: list[Stage] = []
        place: dict[Step | None, int] = {}
        for step in self.steps:
            users, home = (
                frozenset(e for e in self.entries if step in e.steps),
                self.planner.home_of(step.function),
            )
            is_late = any(
                e.schedule.phases[step] or set(e.optional) & set(step.writes.values()) for e in users
            )
            is_inline = bool(step.gradient or step.update or step.passed or step in watched or is_late)
            is_inline |= [e.home for e in users] == [home]
            earliest = max((place.get(value.step, 0) for value in step.inputs), default=0)
            alike = [
                n
                for n, s in enumerate(stages)
                if n >= earliest and (s.home, s.entries, s.is_inline) == (home, users, False)
            ]
            fed = {value for entry in users for value in entry.parameters}
            is_apart = (
                is_inline
                or not alike
                or any(value in fed and value.step in stages[alike[-1]].steps for value in step.inputs)
            )
            if is_apart or self._is_overtaken(step, stages[alike[-1] + 1 :]):
                stages.append(Stage(home, users, is_inline))
                alike = [len(stages) - 1]
            place[step] = alike[-1]
            stages[alike[-1]].steps.append(step)
        for stage in stages:
            is_short = (
                len(stage.steps) == 1 and not stage.steps[0].closures and _is_one_line(stage.steps[0].node)
            )
            stage.is_inline |= is_short and {entry.home for entry in stage.entries} == {stage.home}
            wanted = {value for other in stages if other is not stage for value in other.inputs}
            wanted |= {value for entry in stage.entries for value in entry.fetched}
            stage.outputs = (
                list(dict.fromkeys(v for step in stage.steps for v in step.writes.values() if v in wanted))
                or list(stage.steps[-1].writes.values())[:1]
            )
        return stages

    def _is_overtaken(self, step: Step, later: list[Stage]) -> bool:
        """Whether a step would rebind a name too early, if it went before `later`."""
        keys = {self.slot(value) for value in step.writes.values()}
        return any(
            self.slot(v) in keys
            for stage in later
            for s in stage.steps
            for v in (*s.inputs, *s.writes.values())
        )

    def _name_functions(self) -> None:
        index = self.index
        for stage in (stage for stage in self.stages if not stage.is_inline):
            stage.name = index.fresh(f"compute_{self._joined(stage.outputs[-2:])}", stage.home)
        for entry in self.entries:
            updates = [value for value in entry.fetched if value.kind is Kind.UPDATE]
            others = [value for value in entry.fetched if value.kind is not Kind.UPDATE]
            trained = self._trained(entry)
            if trained:
                rivals = [
                    e
                    for e in self.entries
                    if e.built is entry.built and e.home is entry.home and self._trained(e)
                ]
                labels = [
                    value.label for value in entry.fetched if value.step and set(needed([value])) & trained
                ]
                words = [
                    w for label in labels[:2] for w in label.split("_") if w and w.lower() not in _FILLERS
                ]
                wish = (
                    "train_step"
                    if all(self._trained(e) == trained for e in rivals)
                    else "_".join(["train", *(words or ["step"])])
                )
            elif updates:
                wish = "_and_".join(
                    value.label.strip("_").removesuffix("_ops").removesuffix("_op") for value in updates[:2]
                )
            else:
                wish = f"evaluate_{self._joined(others)}"
            if (
                any(other.name == wish and other.home is entry.home for other in self.entries)
                and updates
                and others
            ):
                wish += f"_with_{self._joined(others[-1:])}"
            elif any(other.name == wish and other.home is entry.home for other in self.entries) and updates:
                wish += "_only"
            inner = (a for a in index.ancestors(entry.site) if a is not entry.home)
            if not isinstance(entry.home, ast.ClassDef) and any(
                (scope, wish) in index.uses and index.is_inside(scope, entry.home) for scope in inner
            ):
                wish = f"run_{wish}"  # a local would hide it
            is_free = (entry.home, wish) in [v.key for v in updates] and not any(
                e.name == wish for e in self.entries
            )
            entry.name = wish if is_free else index.fresh(wish, entry.home)

    @staticmethod
    def _trained(entry: Entry) -> set[Step]:
        return {step for step in entry.steps if names.method_name(step.update) in names.TRAINING}

    @staticmethod
    def _joined(values: list[Value]) -> str:
        labels = list(dict.fromkeys(re.sub(r"(_\d+)+$", "", value.label.strip("_")) for value in values))
        if len("".join(labels)) < 24:
            return ("_and_" if len(labels) == 2 else "_").join(labels) or "nothing"
        return f"{labels[0]}_and_more" if labels[1:] else labels[0]
