"""Puts a tape around all that comes before each gradient of a function's body."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.lift import moves
from porter.lift.index import Index
from porter.lift.text import walk
from porter.lift.updates import gradient_arguments


@dataclass
class Piece:
    """Some lines of a body. `tape` names the tape that they ask for a gradient by the tensors `watched`."""

    lines: list[str]
    defines: set[str] = field(default_factory=set)
    tape: str = ""
    watched: list[str] = field(default_factory=list)


def taped(pieces: list[Piece], tf: str, unit: str) -> list[str]:
    """Each tape encloses those before it, so that it also records their gradients."""
    starts: dict[int, list[str]] = {}
    heads: dict[str, list[str]] = {piece.tape: [] for piece in pieces}
    for place, piece in enumerate(pieces):
        for name in piece.watched:
            made = max((at for at in range(place) if name in pieces[at].defines), default=None)
            (heads[piece.tape] if made is None else starts.setdefault(made, [])).append(
                f"{piece.tape}.watch({name})"
            )
    lines: list[str] = []
    for place, piece in enumerate(pieces):
        if piece.tape and piece.tape in heads:
            is_shared = sum(other.tape == piece.tape for other in pieces) > 1
            header = f"with {tf}.GradientTape({'persistent=True' * is_shared}) as {piece.tape}:"
            lines = moves.block(header, heads.pop(piece.tape) + lines, unit)
        lines += piece.lines + starts.get(place, [])
    return lines


def gradient_change(
    index: Index, call: ast.Call, tape: str, changes: dict[ast.AST, str], is_single: bool
) -> dict[ast.AST, str]:
    """The change that makes a `tf.gradients` or `compute_gradients` call ask a tape."""
    source, parent = index.source_of[call], index.parents[call]
    target, sources = gradient_arguments(index, call)
    assert sources
    ys, xs = source.code(target, changes), source.code(sources, changes)
    if index.api(call) != "gradients":
        listed = f"[{xs}]" if is_single else xs
        return {call: f"list(zip({tape}.gradient({ys}, {listed}), {listed}))"}
    if is_single and isinstance(parent, ast.Subscript) and moves.constant(parent.slice) == 0:
        return {parent: f"{tape}.gradient({ys}, {xs})"}
    if isinstance(sources, ast.Tuple):
        xs = f"list({moves.as_operand(sources, xs)})"
    return {call: f"{tape}.gradient({ys}, {f'[{xs}]' if is_single else xs})"}


def tape_helper(index: Index, function: ast.FunctionDef) -> None:
    """Rewrite a helper that differentiates by its own parameters."""
    source, pieces = index.source_of[function], []
    body = function.body[1:] if ast.get_docstring(function) else function.body
    for statement in body:
        call = next(
            (n for n in walk(statement) if isinstance(n, ast.Call) and index.api(n) == "gradients"), None
        )
        if call is None:
            pieces.append(Piece(source.statement(statement)))
            continue
        tape, sources = index.fresh("tape", function), call.args[1]
        change = gradient_change(index, call, tape, {}, isinstance(sources, ast.Name))
        watched = [source.code(part) for part in getattr(sources, "elts", [sources])]
        pieces.append(Piece(source.statement(statement, change), tape=tape, watched=watched))
    for statement in body[1:]:
        source.remove(statement)
    source.rewrite(body[0], taped(pieces, index.tf(function), source.unit), keep_comments=False)
