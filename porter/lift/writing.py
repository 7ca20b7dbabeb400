"""Writes the functions of a graph."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from porter.lift import moves, names
from porter.lift.entries import Entry, Record, Tree, default_of, has_default, leaves
from porter.lift.errors import Refusal, shown
from porter.lift.fed import conversion
from porter.lift.layout import Layout, Stage
from porter.lift.model import DISSOLVED, PER_RUN, Kind, Step, Value
from porter.lift.schedule import approach
from porter.lift.steps import root_of
from porter.lift.tapes import Piece, gradient_change, taped
from porter.lift.text import untagged, walk, wrapped
from porter.lift.updates import (
    assignment,
    assignment_code,
    gradient_arguments,
    gradient_weights,
    needed,
    step_arguments,
)
from porter.lift.variables import spell, spelling


class Writer(Layout):
    def reach(self, home: ast.AST, name: str, scope: ast.AST, node: ast.AST) -> str:
        """How code in `scope` spells a member of `home`. In a class, that is one of the new methods."""
        if scope is home and isinstance(home, ast.ClassDef):
            return f"self.{name}"
        if text := self.index.spell((home, name), scope):
            return text
        raise Refusal(node, f"a part of the graph that is built out of the reach of {shown(node)}")

    def text_of(self, value: Value, home: ast.AST, node: ast.AST) -> str:
        """How one of the graph's functions spells a value."""
        if value.kind in PER_RUN:
            return self.local(value)
        if value.kind is Kind.GROUP:
            items = {key: self.text_of(item, home, node) for key, item in (value.items or {}).items()}
            return _container(value.container, items)
        value = value.step.changes[0] if value.kind is Kind.UPDATE and value.step else value
        if text := spelling(self.graph, value, home):
            return text
        spell(self.graph, value, node)
        raise Refusal(node, f"`{value.label}`, which is made out of the reach of {shown(node)}")

    def _changes(self, step: Step, home: ast.AST) -> dict[ast.AST, str]:
        index, changes = self.index, {}
        for node, value in (step.reads | step.writes).items():
            key = index.key(root_of(self.graph, node))
            is_named = (
                key in self.graph.values
                and key not in self.graph.dissolved
                and step.function in self.graph.functions
            )
            if node is not step.node and (
                value.kind in DISSOLVED
                or not (
                    is_named or key and isinstance(key[0], ast.Module) and key not in self.graph.dissolved
                )
            ):
                changes[node] = self.text_of(value, home, node)
        passed = {use.id for use in step.passed} | {closure.name for closure in step.closures}
        owner = index.class_of(step.function)
        roots = (step.update or step.node, *step.closures)  # an update's own name is not written
        for node in (part for root in roots for part in _outside(root, changes)):
            key = index.key(node)
            if (
                not key
                or node.id in passed
                or any(index.is_inside(key[0], root) for root in (step.node, *step.closures))
            ):
                continue
            if (
                (kind := index.instances.get(key))
                and key[0] is step.function
                and (kind is owner or step.function not in self.graph.functions)
            ):
                changes[node] = self.reach(kind, "_", home, node).removesuffix("._")
            elif index.lookup(home, node.id) != key:
                twin = next(iter(index.uses.get(index.lookup(home, node.id), ())), node)
                if not index.imported(node) or twin is node or index.imported(twin) != index.imported(node):
                    raise Refusal(node, f"`{node.id}`, which the graph's functions could not reach")
        return changes

    def _piece(self, step: Step, home: ast.AST, tape: str = "") -> Piece:
        index, source, changes = self.index, self.index.source_of[step.node], self._changes(step, home)
        piece = Piece([], {self.local(value) for value in step.writes.values()}, tape)
        piece.watched = [source.code(use, changes) for use in step.watched]
        for value in dict.fromkeys(step.writes.values()):
            if value in self._slots and any(step.reads.get(node) is value.previous for node in step.writes):
                before = self.local(value.previous)  # type: ignore[arg-type]
                piece.lines.append(
                    f"{self.local(value)} = "
                    + (f"{before}.copy()" if value.form in ("list", "dict") else before)
                )
        for statement, edit in step.edits.items():
            changes[statement] = "\n".join(edit(lambda node: source.code(node, changes)))
        for closure in step.closures:
            piece.lines += ["", *source.statement(closure, changes), ""]
        if step.gradient:
            asking = gradient_change(index, step.gradient, tape, changes, self._has_one_source(step))
            if weights := gradient_weights(index, step.gradient):
                more = f", output_gradients={source.code(weights, changes)})"
                asking = {node: text.removesuffix(")") + more for node, text in asking.items()}
            changes |= asking
        if isinstance(step.node, ast.expr):
            piece.lines.append(
                f"{source.tag(step.node)}{self.local(step.writes[step.node])} "
                f"= {source.code(step.node, changes)}"
            )
        else:
            gone = {s: "" for s in walk(step.node) if s in self.graph.removed and s is not step.node}
            lines = "\n".join(source.statement(step.node, changes | gone)).split("\n")  # type: ignore[arg-type]
            piece.lines += [line for line in lines if not gone or untagged(line).strip()]
        return piece

    def _has_one_source(self, step: Step) -> bool:
        sources = gradient_arguments(self.index, step.gradient)[1]  # type: ignore[arg-type]
        form = self.planner.forms.held_variables(sources)  # type: ignore[arg-type]
        if form == "dict":
            raise Refusal(sources, "a gradient by a dict")
        return form == "tensor" if form else not isinstance(sources, (ast.List, ast.Tuple))

    def _gradients_of(self, step: Step, home: ast.AST, tape: str, name: str) -> Piece:
        source, changes = self.index.source_of[step.node], self._changes(step, home)
        loss = source.code(step_arguments(step.gradient)["loss"], changes)  # type: ignore[arg-type]
        line = f"{source.tag(step.node)}{name} = {tape}.gradient({loss}, {self._sources(step, changes)})"
        return Piece([line], tape=tape)

    def _sources(self, step: Step, changes: dict[ast.AST, str]) -> str:
        text = self.index.source_of[step.node].code(step_arguments(step.gradient)["var_list"], changes)  # type: ignore[arg-type]
        return f"[{text}]" if self._has_one_source(step) else text

    def _update(self, step: Step, home: ast.AST, gradients: str = "") -> tuple[list[str], list[str]]:
        """The lines that prepare an update, and those that make it."""
        index, source, call = self.index, self.index.source_of[step.node], step.update
        changes, before, method = self._changes(step, home), [], names.method_name(step.update)
        assert call

        def code(node: ast.AST) -> str:
            return source.code(node, changes)

        if assignment(index, own := getattr(call, "elt", call)):
            lines = [assignment_code(index, own, code)]
            for loop in getattr(call, "generators", ()):
                for test in reversed(loop.ifs):
                    lines = moves.block(f"if {code(test)}:", lines, source.unit)
                lines = moves.block(f"for {code(loop.target)} in {code(loop.iter)}:", lines, source.unit)
        elif method.startswith("make_"):
            dataset = call.args[0] if call.args else names.receiver(call)  # type: ignore[attr-defined]
            lines = [f"{self.text_of(step.changes[0], home, call)}.start({code(dataset)})"]
        elif method == "apply":
            lines = [code(call)]
        else:
            optimizer, given = code(names.receiver(call)), step_arguments(call)  # type: ignore[arg-type]
            if rate := step.reads[names.receiver(call)].rate:
                before = [f"{optimizer}.learning_rate = {self.text_of(rate.reads[rate.node], home, call)}"]
            pairs = (
                f"zip({gradients}, {self._sources(step, changes)})"
                if gradients
                else code(given["grads_and_vars"])
            )
            lines = [f"{optimizer}.apply_gradients({pairs})"]
            lines += [f"{code(given['global_step'])}.assign_add(1)"] if "global_step" in given else []
        comments = (
            source.comments(step.node)
            if isinstance(step.node, ast.stmt) and not method.startswith("make_")
            else []
        )
        tag = source.tag(step.node)
        return comments + [tag + line for line in before], [tag + line for line in lines]

    def _definition(
        self, home: ast.AST, name: str, listed: list[str], body: list[str], node: ast.AST
    ) -> list[str]:
        unit = self.index.source_of[home].unit
        listed = ["self", *listed] if isinstance(home, ast.ClassDef) else listed
        return moves.block(
            self._tag(home, node) + wrapped(f"def {name}(", listed, "):", len(unit)), body, unit
        )

    def _tag(self, home: ast.AST, node: ast.AST) -> str:
        source = self.index.source_of[home]
        return source.tag(node) if self.index.source_of[node] is source else ""

    def stage(self, stage: Stage) -> list[str]:
        self._check_names(
            stage.inputs, [(step.inputs, list(step.writes.values())) for step in stage.steps], stage.outputs
        )
        body = [line for step in stage.steps for line in self._piece(step, stage.home).lines]
        body.append("return " + ", ".join(self.local(value) for value in stage.outputs))
        return self._definition(
            stage.home, stage.name, [self.local(v) for v in stage.inputs], body, stage.steps[0].node
        )

    def _check_names(
        self, given: list[Value], parts: list[tuple[list[Value], list[Value]]], results: list[Value]
    ) -> None:
        """Each name must hold the right one of its values wherever it is read."""
        held = {self.slot(value): value for value in given}
        for reads, writes in (*parts, (results, [])):
            for value in (*given, *reads) if held.keys() and len(held) < len(given) else reads:
                if value.kind in PER_RUN and held.get(self.slot(value)) is not value:
                    raise Refusal(value.node, f"`{value.key[1]}`, two of whose values are needed at once")
            held |= {self.slot(value): value for value in writes}

    def entry(self, entry: Entry) -> list[str]:
        index, home, phases = self.index, entry.home, entry.schedule.phases
        stages = [stage for stage in self.stages if entry in stage.entries and not stage.steps[0].update]
        stages.sort(key=lambda stage: phases[stage.steps[0]])
        parts = [
            (s.inputs, [v for t in s.steps for v in t.writes.values()] if s.is_inline else s.outputs)
            for s in stages
        ]
        self._check_names(
            entry.parameters,
            [*parts, *((step.inputs, []) for step in entry.steps if step.update)],
            entry.fetched,
        )
        body = [conversion(self, value, home) for value in entry.parameters if value not in entry.optional]
        tapes: dict[Step, str] = {}
        for phase, updates in enumerate(entry.schedule.updates):
            own = [stage for stage in stages if phases[stage.steps[0]] == phase]
            body += self._phase(entry, own, updates, tapes)
        is_empty = not any(
            value.kind is not Kind.UPDATE or self._has_result(value) for value in leaves(entry.result)
        )
        if not is_empty or isinstance(entry.result, (list, tuple, dict)):
            body.append("return " + self._returned(entry.result, entry, True))
        listed = entry.passed + [
            self.local(v)
            + (f"={default_of(index, v)!r}" if has_default(index, v) else "=None" * (v in entry.optional))
            for v in entry.parameters
        ]
        rest = [f"**{self.local((index.source_of[home].tree, 'unused'))}"] if entry.takes_more else []
        return self._definition(home, entry.name, listed + rest, body, entry.site)

    def _phase(
        self, entry: Entry, stages: list[Stage], updates: list[Step], tapes: dict[Step, str]
    ) -> list[str]:
        index, home, source = self.index, entry.home, self.index.source_of[entry.home]
        pieces: list[Piece] = []

        def tape_for(step: Step) -> str:
            """Gradients that follow each other, and need nothing of each other, share a tape."""
            last = next(reversed(tapes), None)
            is_next = last and pieces and pieces[-1].tape and not (step.watched or last.watched)
            count = len(set(tapes.values()))
            is_apart = not is_next or any(tapes.get(other) == tapes[last] for other in needed(step.inputs))  # type: ignore[index]
            tapes[step] = (
                self.local((source.tree, f"tape_{count + 1}" if count else "tape"))
                if is_apart
                else tapes[last]  # type: ignore[index]
            )
            return tapes[step]

        for stage in stages:
            step, outputs = stage.steps[0], [self.local(value) for value in stage.outputs]
            if not stage.is_inline:
                head = f"{', '.join(outputs)} = {self.reach(stage.home, stage.name, home, entry.site)}("
                call = wrapped(head, [self.local(value) for value in stage.inputs], ")", 8)
                pieces.append(Piece([self._tag(home, stage.steps[-1].node) + call], set(outputs)))
                continue
            pieces.append(piece := self._piece(step, home, tape_for(step) if step.gradient else ""))
            for value in (value for value in step.writes.values() if value in entry.optional):
                piece.lines = moves.block(f"if {self.local(value)} is None:", piece.lines, source.unit)
                piece.lines += moves.block("else:", [conversion(self, value, home)], source.unit)
        trainers, applying = [step for step in updates if step.gradient], []  # type: ignore[var-annotated]
        for step in updates:
            number = f"_{trainers.index(step) + 1}" if step.gradient and len(trainers) > 1 else ""
            name = self.local((source.tree, f"grads{number}")) if step.gradient else ""
            before, lines = self._update(step, home, name)
            if entry.schedule.is_unseen(step):
                own, changes = index.source_of[step.node], self._changes(step, home)
                given = ", ".join(own.code(part, changes) for part in approach(step.update))
                lines = [f"{own.tag(step.node)}{index.tf(home)}.lifted.approach({given})"]
            if step.gradient:
                pieces.append(self._gradients_of(step, home, tape_for(step), name))
            if trainers == [step] and all(map(entry.schedule.is_unseen, updates[: updates.index(step)])):
                pieces[-1].lines[:0], applying, before = applying + before, [], []  # the usual step follows
            applying += before + lines
        return taped(pieces, index.tf(home), source.unit) + applying

    def _has_result(self, update: Value) -> bool:
        return bool(update.step and assignment(self.index, update.step.update))  # type: ignore[arg-type]

    def _returned(self, tree: Tree, entry: Entry, is_whole: bool = False) -> str:
        if isinstance(tree, dict):
            items = {key: self._returned(item, entry) for key, item in tree.items()}
            return _container(tree.maker if isinstance(tree, Record) else "dict", items)
        if isinstance(tree, (list, tuple)):
            items = {place: self._returned(item, entry) for place, item in enumerate(tree)}
            if is_whole and isinstance(tree, tuple) and len(items) > 1 and len("".join(items.values())) < 50:
                return ", ".join(items.values())
            return _container(type(tree).__name__, items)
        if tree.kind is Kind.UPDATE and not self._has_result(tree):
            return "None"
        return as_arrays(
            self.text_of(tree, entry.home, entry.site), tree.form, lambda: self.index.tf(entry.home)
        )


def _outside(node: ast.AST, changes: dict[ast.AST, str]) -> list[ast.Name]:
    """The names that no change replaces."""
    if node in changes or isinstance(node, ast.Name):
        return [] if node in changes else [node]  # type: ignore[list-item]
    return [name for child in ast.iter_child_nodes(node) for name in _outside(child, changes)]


def _container(kind: str, items: dict[Any, str]) -> str:
    if kind == "dict":
        return wrapped("{", [f"{key!r}: {item}" for key, item in items.items()], "}", 30)
    if kind in ("list", "tuple"):
        head, tail = "[]" if kind == "list" else ("(", ",)" if len(items) == 1 else ")")
        return wrapped(head, list(items.values()), tail, 30)
    return wrapped(f"{kind}(", [f"{key}={item}" for key, item in items.items()], ")", 30)


def as_arrays(text: str, form: object, tf: Callable[[], str]) -> str:
    if form == "bytes":
        return text
    if form == "tensor":
        return f"{text}.numpy()"
    if form == "list":
        return f"[item.numpy() for item in {text}]"
    if form == "dict":
        return f"{{key: item.numpy() for key, item in {text}.items()}}"
    return f"{tf()}.lifted.to_arrays({text})"
