"""Recurrent cells, which get their weights where TensorFlow first calls them."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from porter.lift import moves, names
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.known import find, known, known_int, known_text
from porter.lift.model import Graph, Kind, Value
from porter.lift.nests import first_of
from porter.lift.shapes import Frame, Shapes
from porter.lift.sizes import Size
from porter.lift.variables import code_at, inherited_default, spell

_KINDS = {
    "lifted.PlainCell": "basic_rnn_cell",
    "lifted.GatedCell": "gru_cell",
    "lifted.MemoryCell": "lstm_cell",
}
_OWN_KEYWORDS = ("kind", "reuse", "name", "scope")


def maker_of(graph: Graph, value: Value | None) -> ast.Call | None:
    made = getattr(value.node, "value", value.node) if value else None
    return made if graph.index.api(made) in names.CELLS | names.CELL_WRAPPERS else None  # type: ignore[return-value]


def _inner(graph: Graph, cell: Value) -> list[Value]:
    """The cells that a wrapper or a stack was given."""
    call = maker_of(graph, cell)
    assert call and cell.step
    reads, given, times = cell.step.reads, call.args[0], 1
    if isinstance(given, ast.BinOp) and isinstance(given.op, ast.Mult):
        given, times = given.left, known_int(graph, given.right) or 0  # type: ignore[attr-defined]
    parts = [reads.get(part) for part in getattr(given, "elts", [given])]
    found = [leaf for part in parts if part for leaf in part.leaves()] * times
    if None in parts or not found or not all(maker_of(graph, part) for part in found):
        raise Refusal(given, f"the cells {shown(given)}, which are not known")
    return found


def zero_state(graph: Graph, call: ast.Call) -> None:
    """Ask the innermost cells, since a wrapper may need a feed."""
    cell, index = find(graph, names.receiver(call)), graph.index
    if cell is None or cell.kind is Kind.CELL or not maker_of(graph, cell):
        return
    given = ", ".join(map(index.code, (*call.args, *call.keywords)))

    def text(part: Value) -> str:
        if part.kind is Kind.CELL:
            return f"{spell(graph, part, call)}.zero_state({given})"
        states = [text(inner) for inner in _inner(graph, part)]
        is_stack = index.api(maker_of(graph, part)) == "lifted.CellStack"
        return f"({', '.join(states)}{',' * (len(states) == 1)})" if is_stack else states[0]

    moves.replace(index, call, text(cell))


class Cells:
    def __init__(self, graph: Graph, shapes: Shapes) -> None:
        self.graph, self.index, self.shapes = graph, graph.index, shapes

    def require_built(self, call: ast.Call) -> None:
        """Put the statements that make the weights before a call that runs cells, unless they are there."""
        graph, index, name = self.graph, self.index, self.index.api(call)
        count = 2 if "both" in name else 1
        cells = [find(graph, cell) for cell in (call.args[:count] if name else [call.func])]
        if not all(maker_of(graph, cell) for cell in cells):
            raise Refusal(call, f"a cell in {shown(call.func)} that is not one of TensorFlow's plain ones")
        scope = names.keyword(call, "scope")
        size = first_of(self.shapes.nest(call.args[count if name else 0], Frame())).size(-1)
        lines: list[str] = []
        for cell, way in zip(cells, ("fw", "bw") if count == 2 else ("",)):
            with ExitStack() as stack:
                given = known(graph, scope) if scope else None
                for label in (given or ("bidirectional_rnn" if count == 2 else "rnn"), way)[
                    : count if name else 0
                ]:
                    stack.enter_context(graph.built.names.variable_scope(label))
                lines += self._builds(cell, size, call, set())  # type: ignore[arg-type]
        if lines:
            if scope and not name:
                raise Refusal(call, "a cell that is called with a scope")
            statement = next(s for s in (call, *index.ancestors(call)) if s in graph.orders)
            if any(isinstance(a, ast.With) and index.is_inside(a, statement) for a in index.ancestors(call)):
                raise Refusal(call, "a cell that is first called in a scope inside a loop")
            index.source_of[call].insert(statement, lines)  # type: ignore[arg-type]
            raise Restart
        drop_keywords(graph, call)

    def _builds(self, cell: Value, size: Size | None, call: ast.Call, done: set[Value]) -> Iterator[str]:
        graph, index, maker, scopes = (
            self.graph,
            self.index,
            maker_of(self.graph, cell),
            self.graph.built.names,
        )
        assert maker
        if index.api(maker) == "lifted.DropoutCell":
            yield from self._builds(_inner(graph, cell)[0], size, call, done)
        elif index.api(maker) == "lifted.CellStack":
            with scopes.variable_scope(None, "multi_rnn_cell"):
                for place, inner in enumerate(_inner(graph, cell)):
                    with scopes.variable_scope(f"cell_{place}"):
                        yield from self._builds(inner, size, call, done)
                    size = first_of(self.shapes.of_value(inner)).size(-1)
        elif not cell.parts and cell not in done:
            done.add(cell)
            kind = known_text(graph, names.keyword(maker, "kind")) or _KINDS[index.api(maker)]
            label = known(graph, names.keyword(maker, "name") or ast.Constant(kind))
            is_reused = known(graph, names.keyword(maker, "reuse") or ast.Constant(None))
            if is_reused is ... or inherited_default(graph, "regularizer"):
                raise Refusal(maker, "a cell whose `reuse` is not known, or whose scope has a regularizer")
            if first := inherited_default(graph, "initializer"):
                self._inherit(maker, first)
            with scopes.variable_scope(label if is_reused else None, label) as scope:
                yield self._build(cell, scope.name, size, call)

    def _inherit(self, maker: ast.Call, initializer: ast.expr) -> None:
        setting = "kernel_initializer" if "Gated" in self.index.api(maker) else "initializer"
        if not names.keyword(maker, setting):
            moves.replace(
                self.index,
                maker,
                moves.with_keywords(
                    self.index, maker, f"{setting}={code_at(self.index, initializer, maker)}"
                ),
            )

    def _build(self, cell: Value, name: str | None, size: Size | None, call: ast.Call) -> str:
        graph, tf = self.graph, self.index.tf(call)
        statement = next(s for s in (call, *self.index.ancestors(call)) if s in graph.orders)
        if name is None and graph.needs_names:
            raise Refusal(call, "a cell in a scope whose name is not known")
        if graph.needs_names and (other := graph.built.named.get(str(name))):
            return f"{tf}.lifted.share({spell(graph, cell, call)}, {spell(graph, other, call)}, {name!r})"
        if not (text := size and size.text(statement)):
            raise Refusal(call, "a cell whose input has a size that is not known")
        return f"{tf}.lifted.build({spell(graph, cell, call)}, {text}, {name!r})"

    def built(self, call: ast.Call) -> None:
        """Note the weights of a statement that `require_built` wrote."""
        graph, index = self.graph, self.index
        cell, name, built = find(graph, call.args[0]), known_text(graph, call.args[2]), graph.built
        assert cell
        if name and name.rpartition("/")[0] == built.names.scope.name:
            built.names.opened[name] += 1
        method, is_gated = index.api(call).rpartition(".")[2], "Gated" in index.api(maker_of(graph, cell))
        if method == "share":
            other = find(graph, call.args[1])
            assert other
            cell.parts, cell.items, cell.container = other.parts, other.items, "cell"
        else:
            built.named[str(name)] = cell
            for label in (
                f"{p}{w}"
                for p in (("gates/", "candidate/") if is_gated else ("",))
                for w in ("kernel", "bias")
            ):
                weight = Value(
                    Kind.VARIABLE,
                    (call, label.replace("/", "_")),
                    call.args[1],
                    holding="tensor",
                    is_random=True,
                )
                weight.name, weight.derived = name and f"{name}/{label}", (f"{{0}}.{weight.label}", [cell])
                weight.parts = [weight]
                cell.parts.append(weight)
                built.variables.append(weight)
                built.named[str(weight.name)] = weight
            cell.items, cell.container = {weight.label: weight for weight in cell.parts}, "cell"
        graph.accounted.add(call)

        def edit() -> None:
            named = f', "{name}"' if method == "build" and "shows names" in index.facts else ""
            index.source_of[call].replace(
                call, f"{index.code(call.args[0])}.{method}({index.code(call.args[1])}{named})"
            )

        graph.edits.append(edit)


def drop_keywords(graph: Graph, call: ast.Call) -> None:
    """Plan to leave out the arguments that only name a cell's weights."""
    for item in (item for item in call.keywords if item.arg in _OWN_KEYWORDS):
        graph.edits.append(partial(graph.index.source_of[call].drop_item, item))
