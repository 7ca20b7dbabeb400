"""The ops on a gradient's path that lack the needed derivative on a target."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from porter.analysis.facts import Facts
from porter.analysis.kinds import Array, Python, Tensor, has, is_all
from porter.analysis.paths import Paths, Use
from porter.tables import Row
from porter.tables.gradients import ORDINALS, Entry, GradientTable, first_gap, lacks, shipped_tables
from porter.tables.signatures import BindingError

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"},
    **{ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**", ast.MatMult: "@"},
}
_OUTCOMES = {
    "raises": "has no {} derivative",
    "missing": "silently leaves out the {} derivative",
    "wrong": "gives a wrong {} derivative",
    "crashes": "crashes in the {} derivative",
}


@dataclass(frozen=True)
class Op:
    """An op as the source spells it."""

    name: str
    inputs: dict[str, ast.AST | None]  # by the names that its entries use. None is a layer's input.
    entries: Callable[[GradientTable], list[Entry]]


@dataclass(frozen=True)
class Gap:
    use: Use
    op: Op
    entry: Entry
    order: int  # the one that is needed
    table: GradientTable

    @property
    def is_mended(self) -> bool:
        return not lacks(self.entry.ported, self.order)

    def describe(self, ported: bool) -> str:
        verdicts = self.entry.ported if ported else self.entry.plain
        outcome = _OUTCOMES[verdicts[-1]].format(ORDINALS[len(verdicts) - 1])
        label = self.entry.input
        which = f"argument {int(label) + 1}" if label.isdigit() else f"`{label}`"
        return f"{self.table.label} {outcome} of {self.op.name} for {which}"

    def alternatives(self, ported: bool) -> list[str]:
        """The other targets that have the derivative."""
        found = []
        for table in shipped_tables():
            entries = [e for e in self.op.entries(table) if e.input == self.entry.input]
            if table is not self.table and entries and (table.runs_ports or not ported):
                found += [table.label] * (
                    not any(lacks(e.ported if ported else e.plain, self.order) for e in entries)
                )
        return found


def find_gaps(paths: Paths, table: GradientTable, op_at: Callable[[ast.AST], Op | None]) -> list[Gap]:
    """One gap for each op and input, at the highest order that it is needed to."""
    found: dict[tuple[ast.AST, str], Gap] = {}
    for use in paths.uses:
        node = use.origin.node
        op = None if paths.autograd.stops(node) else op_at(node)
        for entry in op.entries(table) if op else ():
            if op and entry.input in op.inputs and lacks(entry.plain, len(use.chain)):
                order, known = paths.order(use, op.inputs[entry.input]), found.get((node, entry.input))
                if lacks(entry.plain, order) and not (known and known.order >= order):
                    found[node, entry.input] = Gap(use, op, entry, order, table)
    return list(found.values())


def operator_at(facts: Facts, node: ast.AST) -> Op | None:
    inputs: dict[str, ast.AST | None]
    match node:
        case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right) if type(op) in SYMBOLS:
            key = symbol = SYMBOLS[type(op)]
            first, second = (is_all(facts.value(side), Python) for side in (left, right))
            if symbol in ("/", "**") and second:
                key = f"{symbol} number"
            elif symbol == "**" and first:
                key = "number **"
            name, inputs = f"`{symbol}`", {"0": left, "1": right}
        case ast.Subscript(holder, index):
            slices = [part for part in getattr(index, "elts", [index]) if isinstance(part, ast.Slice)]
            key = "[::step]" if any(part.step for part in slices) else "[:]"
            name, inputs = "a slice with a step" if "step" in key else "a slice", {"0": holder}
        case _:
            return None
    return Op(name, inputs, lambda table: table.entries.get(key, []))


def _stem(name: str) -> str:
    """What the frameworks' names for one op have in common."""
    last = name.rpartition(".")[2].lower().replace("_", "")
    last = re.sub("^(reduce|elementwise)|(?<=norm)alization|(?<=pool)ing", "", last)
    return last.replace("average", "avg")


def own_entries(table: GradientTable, name: str) -> list[Entry]:
    """The entries of the framework's own call that is named like `name`."""
    if name.startswith(table.framework) and name in table.entries:
        return table.entries[name]
    if not table.stems:
        table.stems = {_stem(n): n for n in reversed(table.entries) if n.startswith(table.framework)}
    return table.entries.get(table.stems.get(_stem(name), ""), [])


def row_entries(table: GradientTable, row: Row, parameters: list[str]) -> list[Entry]:
    """The measures of a TensorFlow op's port, or else of the target's call of that name."""
    measured = {entry.input: entry for entry in table.entries.get(row.name, [])}
    # TensorFlow's losses take the labels first, so the targets' losses of the same name do not line up.
    comparable = row.gradient and not re.search("entropy|loss", row.name, re.I)
    for own in own_entries(table, row.name) if comparable else ():
        name = parameters[int(own.input)] if int(own.input) < len(parameters) else own.input
        if name in measured and first_gap(own.plain) == 1 and first_gap(measured[name].plain) != 1:
            measured[name] = replace(
                measured[name], plain=own.plain, error=own.error
            )  # support code mends it
        elif name not in measured and not (table.runs_ports and row.name in table.entries):
            spelled = table.runs_ports and row.support and first_gap(own.plain) != 1
            measured[name] = replace(own, input=name, ported=("ok",) * 3 if spelled else own.ported)
    return list(measured.values())


def tensorflow_op_at(facts: Facts, node: ast.AST) -> Op | None:
    parent = facts.parents.get(node)
    if isinstance(node, ast.Constant) and isinstance(parent, ast.keyword) and parent.arg == "activation":
        row, name = facts.table.find(f"tf.nn.{node.value!s}"), f"the activation {node.value!r}"
    elif row := facts.row(node):
        name = facts.references[getattr(node, "func", node)].name
    else:
        return None if is_all(facts.value(node), Python, Array) else operator_at(facts, node)
    signature = row and facts.signature(row)
    if not row or not signature or row.unsupported:
        return None
    is_layer = row.name.rpartition(".")[2][:1].isupper()
    parameters = ["inputs"] if is_layer else signature.positional
    inputs = dict(_inputs(facts, node, row, parameters))
    return Op(name, inputs, lambda table: row_entries(table, row, parameters))


def _inputs(
    facts: Facts, node: ast.AST, row: Row, parameters: list[str]
) -> Iterator[tuple[str, ast.AST | None]]:
    signature = facts.signature(row)
    if not isinstance(node, ast.Call) or parameters == ["inputs"] and not has(facts.leaves(node), Tensor):
        yield from ((name, None) for name in parameters[:1])
    elif signature:
        with contextlib.suppress(BindingError):
            yield from signature.bind(node, row.renamed).named.items()
