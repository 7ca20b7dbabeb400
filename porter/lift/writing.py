"""Writes the graph as functions.

Steps that several entries share become stages, so that a statement is written once and runs once.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from dataclasses import dataclass, field

from porter.lift import moves, names
from porter.lift.entries import Entry, Planner, Tree, default_of, has_default, leaves
from porter.lift.errors import Refusal, shown
from porter.lift.index import Key
from porter.lift.model import PER_RUN, Kind, Step, Value
from porter.lift.tapes import Piece, gradient_change, taped
from porter.lift.text import wrapped
from porter.lift.training import assignment, gradient_arguments, minimize_arguments

_DTYPES = {"float": "float32", "double": "float64", "half": "float16", "int": "int32"}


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


class Writer:
    def __init__(self, planner: Planner) -> None:
        self.planner, self.index, self.graph = planner, planner.index, planner.graph
        self.entries = list(planner.entries.values())
        self.steps = [step for step in self.graph.steps if any(step in entry.steps for entry in self.entries)]
        self._taken = self._names_in_use()
        self._locals: dict[Key, str] = {}
        self.stages = self._stages()
        self._name_functions()

    def _names_in_use(self) -> dict[str, set[Key | None]]:
        taken: dict[str, set[Key | None]] = defaultdict(set)
        nodes = [step.node for step in self.steps] + [
            value.rate.node for value in self.graph.values.values() if value.rate
        ]
        for node in (
            part for root in nodes for part in ast.walk(root) if isinstance(part, (ast.Name, ast.arg))
        ):
            taken[self.index.identifier(node)].add(self.index.key(node))
        for key in (
            *self.index.instances,
            *(k for k, v in self.graph.values.items() if v.kind not in PER_RUN),
        ):
            if (
                not isinstance(key[0], ast.ClassDef)
                and getattr(self.graph.values.get(key), "kind", None) is not Kind.UPDATE
            ):
                taken[key[1]].add(key)
        return taken

    def local(self, key: Key) -> str:
        """The name of a value inside the graph's functions."""
        if key not in self._locals:
            name, count = key[1].lstrip("_") or "value", 1
            while self._taken[name] - {key}:
                count += 1
                name = f"{key[1].lstrip('_')}_{count}"
            self._taken[name].add(key)
            self._locals[key] = name
        return self._locals[key]

    def _stages(self) -> list[Stage]:
        watched = {value.step for step in self.steps for value in step.watched.values()}
        stages: list[Stage] = []
        place: dict[Step | None, int] = {}
        for step in sorted(self.steps, key=lambda step: step.is_update):
            users, home = (
                frozenset(e for e in self.entries if step in e.steps),
                self.planner.home_of(step.function),
            )
            is_inline = bool(step.gradient or step.is_update or step in watched) or [
                e.home for e in users
            ] == [home]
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
            wanted = {value for other in stages if other is not stage for value in other.inputs}
            wanted |= {value for entry in stage.entries for value in entry.fetched}
            stage.outputs = list(
                dict.fromkeys(v for step in stage.steps for v in step.writes.values() if v in wanted)
            )
        return stages

    def _is_overtaken(self, step: Step, later: list[Stage]) -> bool:
        """Whether a step would rebind a name too early, if it went before `later`."""
        keys = {value.key for value in step.writes.values()}
        return any(
            v.key in keys for stage in later for s in stage.steps for v in (*s.inputs, *s.writes.values())
        )

    def _name_functions(self) -> None:
        index = self.index
        updates = {value for entry in self.entries for value in entry.fetched if value.kind is Kind.UPDATE}
        trainers = [value for value in updates if names.method_name(value.node) in names.TRAINING]
        reused: set[Key] = set()
        for stage in (stage for stage in self.stages if not stage.is_inline):
            stage.name = index.fresh(
                "compute_" + "_and_".join(self.local(v.key) for v in stage.outputs[-2:]), stage.home
            )
        for entry in self.entries:
            update = next((value for value in entry.fetched if value.kind is Kind.UPDATE), None)
            labels = [value.key[1].strip("_") for value in entry.fetched if value is not update]
            if update is None:
                entry.name = index.fresh("evaluate_" + "_and_".join(labels[:2]), entry.home)
                continue
            stem = update.key[1].strip("_").removesuffix("_op").removesuffix("_step")
            wish = "train_step" if trainers == [update] else f"{stem}_step"
            if update in reused or any(other.name == wish for other in self.entries):
                wish = "_with_".join([wish, *labels[:1]])
            entry.name = (
                wish
                if update.key == (entry.home, wish) and update.key not in reused
                else index.fresh(wish, entry.home)
            )
            reused.add(update.key)

    def reach(self, home: ast.AST, name: str, scope: ast.AST, node: ast.AST) -> str:
        """How code in `scope` spells a member of `home`. In a class, that is one of the new methods."""
        if scope is home and isinstance(home, ast.ClassDef):
            return f"self.{name}"
        if text := self.index.spell((home, name), scope):
            return text
        raise Refusal(node, f"a part of the graph that is built out of the reach of {shown(node)}")

    def _changes(self, step: Step, home: ast.AST) -> dict[ast.AST, str]:
        index = self.index
        values = {node: value for node, value in (step.reads | step.writes).items() if value.kind in PER_RUN}
        changes = {node: self.local(value.key) for node, value in values.items() if index.key(node)}
        owner = index.class_of(step.function)
        for node in (
            part for part in ast.walk(step.node) if isinstance(part, ast.Name) and part not in changes
        ):
            key = index.key(node)
            if owner and key and key[0] is step.function and index.instances.get(key) is owner:
                changes[node] = self.reach(owner, "_", home, node).removesuffix("._")
            elif key and not index.is_inside(key[0], step.node) and index.lookup(home, node.id) != key:
                twin = next(iter(index.uses.get(index.lookup(home, node.id), ())), node)  # type: ignore[arg-type]
                if not index.imported(node) or twin is node or index.imported(twin) != index.imported(node):
                    raise Refusal(node, f"`{node.id}`, which the graph's functions could not reach")
        return changes

    def _piece(self, step: Step, home: ast.AST, tape: str = "") -> Piece:
        index, source, changes = self.index, self.index.source_of[step.node], self._changes(step, home)
        piece = Piece([], {self.local(value.key) for value in step.writes.values()}, tape)
        piece.watched = [source.code(use, changes) for use in step.watched]
        if step.is_update:
            piece.lines = [
                *source.comments(index.statement(step.node)),
                *(source.tag(step.node) + line for line in self._update(step, changes, tape)),
            ]
            return piece
        if step.gradient:
            changes |= gradient_change(index, step.gradient, tape, changes, self._has_one_source(step))
        if isinstance(step.node, ast.expr):
            name = self.local(step.writes[step.node].key)
            piece.lines = [f"{source.tag(step.node)}{name} = {source.code(step.node, changes)}"]
            return piece
        piece.lines = source.statement(step.node, changes)  # type: ignore[arg-type]
        return piece

    def _has_one_source(self, step: Step) -> bool:
        sources = gradient_arguments(self.index, step.gradient)[1]  # type: ignore[arg-type]
        form = self.planner.forms.held_variables(sources)  # type: ignore[arg-type]
        if form == "dict":
            raise Refusal(sources, "a gradient by a dict")
        return form == "tensor" if form else not isinstance(sources, (ast.List, ast.Tuple))

    def _update(self, step: Step, changes: dict[ast.AST, str], tape: str) -> list[str]:
        index, source, call = self.index, self.index.source_of[step.node], step.node.value  # type: ignore[attr-defined]

        def code(node: ast.AST) -> str:
            return source.code(node, changes)

        if parts := assignment(index, getattr(call, "elt", call)):
            line = f"{code(parts[0])}.{parts[1]}({code(parts[2])})"
            loops = [
                f"for {code(loop.target)} in {code(loop.iter)}:" for loop in getattr(call, "generators", ())
            ]
            return moves.block(loops[0], [line], source.unit) if loops else [line]
        optimizer, lines = code(names.receiver(call)), []
        if rate := step.reads[names.receiver(call)].rate:
            lines.append(f"{optimizer}.learning_rate = {index.source_of[rate.node].code(rate.node, changes)}")
        if step.gradient:
            given = minimize_arguments(call)
            sources = (
                f"[{code(given['var_list'])}]" if self._has_one_source(step) else code(given["var_list"])
            )
            gradients = self.local((source.tree, "grads"))
            lines.append(f"{gradients} = {tape}.gradient({code(given['loss'])}, {sources})")
            lines.append(f"{optimizer}.apply_gradients(zip({gradients}, {sources}))")
        else:
            given = names.arguments(call, "grads_and_vars global_step")
            lines.append(f"{optimizer}.apply_gradients({code(given['grads_and_vars'])})")
        return lines + ([f"{code(given['global_step'])}.assign_add(1)"] if "global_step" in given else [])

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
        body.append("return " + ", ".join(self.local(value.key) for value in stage.outputs))
        return self._definition(
            stage.home, stage.name, [self.local(v.key) for v in stage.inputs], body, stage.steps[0].node
        )

    def _check_names(
        self, given: list[Value], parts: list[tuple[list[Value], list[Value]]], results: list[Value]
    ) -> None:
        """Each name must hold the right one of its values wherever it is read."""
        held = {value.key: value for value in given}
        for reads, writes in (*parts, (results, [])):
            for value in (*given, *reads) if held.keys() and len(held) < len(given) else reads:
                if value.kind in PER_RUN and held.get(value.key) is not value:
                    raise Refusal(value.node, f"`{value.key[1]}`, two of whose values are needed at once")
            held |= {value.key: value for value in writes}

    def entry(self, entry: Entry) -> list[str]:
        index, home = self.index, entry.home
        source, tf = index.source_of[home], index.tf(home)
        stages = [stage for stage in self.stages if entry in stage.entries]
        self._check_names(
            entry.parameters,
            [
                (s.inputs, [v for t in s.steps for v in t.writes.values()] if s.is_inline else s.outputs)
                for s in stages
            ],
            entry.fetched,
        )
        pieces: list[Piece] = []
        for stage in stages:
            if stage.is_inline:
                if index.source_of[stage.steps[0].node] is not source:
                    raise Refusal(
                        stage.steps[0].node, "a gradient or an update that is run with nodes of another file"
                    )
                count = sum(bool(piece.tape) for piece in pieces)
                tape = (
                    self.local((source.tree, f"tape_{count + 1}" if count else "tape"))
                    if stage.steps[0].gradient
                    else ""
                )
                pieces.append(self._piece(stage.steps[0], home, tape))
                continue
            outputs = [self.local(value.key) for value in stage.outputs]
            head = f"{', '.join(outputs)} = {self.reach(stage.home, stage.name, home, entry.site)}("
            call = wrapped(head, [self.local(value.key) for value in stage.inputs], ")", 8)
            pieces.append(Piece([self._tag(home, stage.steps[-1].node) + call], set(outputs)))
        body = [self._conversion(value, home) for value in entry.parameters] + taped(pieces, tf, source.unit)
        if any(value.kind is not Kind.UPDATE for value in leaves(entry.result)) or isinstance(
            entry.result, (list, tuple, dict)
        ):
            body.append("return " + self._returned(entry.result, entry, True))
        listed = [
            self.local(v.key) + (f"={default_of(index, v)!r}" if has_default(index, v) else "")
            for v in entry.parameters
        ]
        rest = [f"**{self.local((source.tree, 'unused'))}"] if entry.takes_more else []
        return self._definition(home, entry.name, listed + rest, body, entry.site)

    def _conversion(self, value: Value, home: ast.AST) -> str:
        index, name, tf = self.index, self.local(value.key), self.index.tf(home)
        origin = self._dtype_origin(value)
        if origin.kind is Kind.VARIABLE:
            dtype = self.reach(*origin.key, home, value.node) + ".dtype"
        elif has_default(index, origin):
            dtype = f"{tf}." + {bool: "bool", int: "int32", float: "float32"}[type(default_of(index, origin))]
        else:
            given = names.arguments(origin.node, "dtype shape name")["dtype"]  # type: ignore[arg-type]
            library, _, text = index.imported(given).rpartition(".")
            if isinstance(given, ast.Constant):
                text = _DTYPES.get(str(given.value), str(given.value))
            elif library == "builtins":
                text = ""
            if not text or index.table.find(f"tf.{text}") is None or text == "string":
                raise Refusal(given, f"a placeholder of the dtype {shown(given)}")
            dtype = f"{tf}.{text}"
        tag = self._tag(home, value.node) if value.kind is Kind.FED else ""
        return f"{tag}{name} = {tf}.convert_to_tensor({name}, {dtype})"

    def _dtype_origin(self, value: Value) -> Value:
        """A placeholder or a variable that must have the dtype of a fed value."""
        index, step = self.index, value.step
        if step is None:
            return value
        pending = (
            [step.node.value]
            if isinstance(step.node, ast.Assign) and step.node.targets[0] in step.writes
            else []
        )
        if pending and not isinstance(pending[0], (ast.BinOp, ast.Call)):
            raise Refusal(value.node, f"`{value.key[1]}`, which is fed but has other names too")
        for node in pending:
            name = index.api(node) if isinstance(node, ast.Call) else ""
            if (
                (read := step.reads.get(node))
                and read.form == "tensor"
                and read.kind in (Kind.VARIABLE, *PER_RUN)
            ):
                return self._dtype_origin(read)
            if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub, ast.Mult, ast.MatMult)):
                pending += [node.right, node.left]
            elif name in ("linalg.matmul", "math.add", "reshape") or (
                names.SAME_SHAPE.fullmatch(name) and not name.endswith(("cast", "to_float", "_like"))
            ):
                pending += node.args[:1]  # type: ignore[attr-defined]
        raise Refusal(value.node, f"`{value.key[1]}`, which is fed but whose dtype is not known")

    def _returned(self, tree: Tree, entry: Entry, is_whole: bool = False) -> str:
        if isinstance(tree, dict):
            return wrapped(
                "{", [f"{key!r}: {self._returned(item, entry)}" for key, item in tree.items()], "}", 16
            )
        if isinstance(tree, (list, tuple)):
            items = [self._returned(item, entry) for item in tree]
            if is_whole and isinstance(tree, tuple) and len(items) > 1:
                return ", ".join(items)
            return wrapped("[", items, "]", 16) if isinstance(tree, list) else f"({', '.join(items)},)"
        if tree.kind is Kind.UPDATE:
            return "None"
        name = (
            self.local(tree.key)
            if tree.kind in PER_RUN
            else self.reach(tree.key[0], tree.key[1], entry.home, entry.site)
        )
        return as_arrays(
            name, tree.form, self.index.tf(entry.home) if tree.form not in ("tensor", "list", "dict") else ""
        )


def as_arrays(text: str, form: object, tf: str) -> str:
    if form == "tensor":
        return f"{text}.numpy()"
    if form == "list":
        return f"[item.numpy() for item in {text}]"
    if form == "dict":
        return f"{{key: item.numpy() for key, item in {text}.items()}}"
    return f"{tf}.nest.map_structure(lambda item: item.numpy(), {text})"
