"""Proves that a model's code gives the same when it moves into a class, and finds what it must be handed."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from porter.analysis.classes import forward_name
from porter.analysis.constants import bindings, is_constant
from porter.analysis.facts import Facts
from porter.analysis.kinds import (
    Array,
    Class,
    DType,
    Foreign,
    Function,
    Instance,
    Module,
    Op,
    Python,
    Shape,
    SupportObject,
    Tensor,
    Unknown,
    Value,
    has,
    is_all,
    only,
)
from porter.analysis.scopes import Scope
from porter.functional.effects import changes_state, has_effect, may_be_mutated, mutated, outside_lambdas
from porter.functional.inlining import needs_reshape
from porter.functional.model import Layer, Line, Network, tensors_of
from porter.functional.names import is_pure_call
from porter.functional.reading import Reader
from porter.lift.errors import Refusal, shown
from porter.sources import syntax

Outside = ast.Name | ast.Attribute  # a variable, or an attribute of the `self` that builds the model


@dataclass
class Handed:
    """What a class gets as arguments: the reads of each outside name, and which of them `call` makes."""

    reads: dict[str, list[Outside]] = field(default_factory=dict)
    in_call: set[ast.AST] = field(default_factory=set)
    globals: set[str] = field(default_factory=set)  # the names that it reads from its module instead


def check_block(facts: Facts, reader: Reader) -> None:
    """Every line must serve a model, and no other code may see a symbolic tensor."""
    needed = {line for n in reader.networks for line in (*n.lines, *n.input_lines)}
    for line in reader.lines:
        if line not in needed:
            raise Refusal(line.statement, f"{shown(line.statement)}, which no model needs")
    statements = [line.statement for line in (*reader.lines, *(n.line for n in reader.networks))]
    own = {node for statement in statements for node in outside_lambdas(statement)}
    scope = facts.scope_of(statements[0])
    if shared := reader.bound & (scope.outer | scope.shared):
        raise Refusal(statements[0], f"the shared name `{min(shared)}`")
    if scope.is_class:
        raise Refusal(statements[0], "its place in the body of a class")
    for node in (node for node in _onlookers(facts, scope, reader.bound) if node not in own):
        if isinstance(node, ast.alias) and node.name in reader.bound and _may_import(facts, node, scope):
            raise Refusal(node, f"the import of the symbolic tensor `{node.name}`")
        name = getattr(node, "id", None) or getattr(node, "attr", None)
        if name not in reader.bound or isinstance(node.ctx, ast.Store):  # type: ignore[attr-defined]
            continue
        is_ours = isinstance(node, ast.Name) and facts.scope_of(node).owner(name) is scope
        is_symbolic = any(tensor.node for tensor in only(facts.leaves(node), Tensor))
        is_doubtful = has(facts.value(node), Unknown, Shape) or isinstance(node.ctx, ast.Del)  # type: ignore[attr-defined]
        if (is_symbolic and (is_ours or _is_imported(facts, node))) or (
            is_ours and is_doubtful and _follows(node, reader, name)
        ):
            raise Refusal(node, f"the use of the symbolic tensor `{name}` on line {node.lineno}")  # type: ignore[attr-defined]
        if is_ours and name in reader.static:
            raise Refusal(node, f"the use of `{name}` on line {node.lineno}")  # type: ignore[attr-defined]


def _onlookers(facts: Facts, scope: Scope, names: set[str]) -> list[ast.AST]:
    """The nodes that may mean these variables of `scope`."""
    if scope.parent is None:
        return facts.named(*names)
    imported = [node for node in facts.cached(_imported_symbols) if facts.scope_of(node).file is scope.file]
    return syntax.walk(scope.node) + imported


def _imported_symbols(facts: Facts) -> list[ast.AST]:
    reads = (node for node in facts.values if isinstance(node, (ast.Name, ast.Attribute)))
    symbolic = (node for node in reads if any(tensor.node for tensor in only(facts.leaves(node), Tensor)))
    return [node for node in symbolic if _is_imported(facts, node)]


def _may_import(facts: Facts, node: ast.alias, scope: Scope) -> bool:
    stem = (getattr(facts.parents[node], "module", "") or "").rpartition(".")[2]
    return scope.parent is None and stem == scope.file.path.stem


def _is_imported(facts: Facts, node: Any) -> bool:
    if isinstance(node, ast.Attribute):
        return has(facts.value(node.value), Module)
    owner = facts.scope_of(node).owner(node.id)
    return owner is None or any(isinstance(binding, ast.alias) for binding in bindings(owner, node.id))


def _follows(node: ast.AST, reader: Reader, name: str) -> bool:
    """Whether the name may still hold what the model's code gave it."""
    return name in reader.names or node.lineno <= reader.networks[-1].call.lineno  # type: ignore[attr-defined]


def check_order(
    facts: Facts, reader: Reader, network: Network, block: list[ast.stmt], new: list[Layer]
) -> None:
    """The `new` layers are now made and built where the model is, and in Keras's order."""
    lines = [line for line in network.lines if any(step.kept in new for step in line.steps)]
    first = block.index((lines or [network.line])[0].statement)
    ours = {line.statement for line in (*network.lines, *network.input_lines)}
    graph = {line.statement for line in (*reader.lines, *(other.line for other in reader.networks))}
    passed = [s for s in block[first : block.index(network.line.statement)] if s not in ours]
    made = [layer.code for layer in new if not layer.is_named]
    drawing = [code for code in made if has_effect(facts, code)]
    touched = {ast.unparse(holder) for code in drawing for n in ast.walk(code) if (holder := mutated(n))}
    ordered = (
        [c for c in made if c in drawing or touched & set(map(ast.unparse, ast.walk(c)))]
        if touched
        else drawing
    )
    in_source_order = ordered == sorted(ordered, key=lambda code: (code.lineno, code.col_offset))
    if drawing and (passed or not in_source_order or any(changes_state(facts, code) for code in drawing)):
        raise Refusal(drawing[0], f"{shown(drawing[0])}, which would run at another time")
    named = {ast.unparse(layer.code) for layer in new if layer.is_named}
    for statement in (s for s in passed if s not in graph):
        reads = {ast.unparse(n) for n in ast.walk(statement) if isinstance(getattr(n, "ctx", None), ast.Load)}
        is_plain = isinstance(statement, ast.Assign) and all(
            isinstance(t, ast.Name) for t in statement.targets
        )
        if not (is_plain or isinstance(statement, ast.Expr)) or reads & named or has_effect(facts, statement):
            raise Refusal(statement, f"the statement {shown(statement)} among its layers")


def _outside_reads(facts: Facts, code: ast.AST, home: ast.stmt) -> Iterator[Outside]:
    """The variables that moved code reads, less those that it binds itself."""
    inner = {n.arg for n in ast.walk(code) if isinstance(n, ast.arg)}
    scope = facts.scope_of(home)
    for node in ast.walk(code):
        if not isinstance(node, ast.Name) or not isinstance(node.ctx, ast.Load):
            continue
        loops = (g for outer in facts.ancestors(node) for g in getattr(outer, "generators", ()))
        if any(getattr(n, "id", "") == node.id for loop in loops for n in ast.walk(loop.target)):
            continue
        if node.id in inner and facts.scope_of(node).owner(node.id) is not scope.owner(node.id):
            continue
        parent = facts.parents[node]
        if node.id == "self" and not isinstance(parent, ast.Attribute):
            raise Refusal(node, f"{shown(parent)}, which needs the object that builds it")
        yield parent if node.id == "self" else node  # type: ignore[misc]


def find_handed(facts: Facts, reader: Reader, network: Network, block: list[ast.stmt]) -> Handed:
    handed, end = Handed(), network.line.statement
    layer_codes = [step.kept.code for step in network.steps if step.kept]
    made = {node for step in network.steps if step.kept for node in ast.walk(step.node.func)}  # type: ignore[attr-defined]
    borrowed = {n for layer in network.layers if layer.owner is not network for n in ast.walk(layer.code)}
    unused = {n for step in network.steps if step.inlined or step.is_input for n in _left_out(step.layer)}  # type: ignore[arg-type]
    fixed = [
        tensor.step for tensor in tensors_of(network.inputs) if not needs_reshape(facts, network, tensor)
    ]
    in_init = {node for step in fixed for node in ast.walk(step.node)}
    in_init |= {node for loop in network.loops for node in ast.walk(loop.statement.iter)}
    in_init |= made | set(ast.walk(network.arguments.get("name", end)) if "name" in network.arguments else ())
    named = {n for code in layer_codes if not isinstance(code, ast.Call) for n in ast.walk(code)}
    named |= {n for s in network.steps if s.kept and s.kept.is_named for n in ast.walk(s.node.func)}  # type: ignore[attr-defined]
    for line in (*network.lines, network.line):
        for read in (r for code in _codes(network, line) for r in _outside_reads(facts, code, end)):
            key = ast.unparse(read)
            if read in reader.reads or (read in borrowed and read not in named):
                continue
            if line.loop and key in line.loop.variables and read in made:
                continue
            if read not in facts.references:
                _check_unchanged(facts, read, block[block.index(line.statement) : block.index(end)])
            if read in named or read in unused:
                continue
            owner = facts.scope_of(end).owner(key)
            is_local = isinstance(read, ast.Attribute) or (owner is not None and owner.parent is not None)
            if read in facts.references:
                if is_local:
                    raise Refusal(read, f"`{key}`, a name of TensorFlow's that only its function has")
                handed.globals.add(key)
                continue
            is_late = any(isinstance(outer, ast.Lambda) for outer in facts.ancestors(read))
            is_fixed = is_constant(facts, read)
            if is_late and not is_fixed:
                raise Refusal(read, f"a lambda that reads `{key}`, which may change")
            if read not in in_init:
                _check_frozen(facts, read, is_late)
                handed.in_call.add(read)
            if is_local or (read not in in_init and not is_fixed):
                handed.reads.setdefault(key, []).append(read)
                if read not in in_init and _has_weights(facts, read):
                    raise Refusal(
                        read, f"a lambda that reads `{key}`, whose weights a class would count as its own"
                    )
            elif read not in in_init and key in reader.bound:
                raise Refusal(read, f"the name `{key}`, which is also a symbolic tensor's")
            else:
                handed.globals.add(key)
    for call in (node for node in unused if facts.callees.get(node) and has_effect(facts, node)):
        raise Refusal(call, f"{shown(call)}, which a class would leave out")
    _check_calls(facts, reader, network, in_init | unused)
    return handed


def _left_out(layer: Layer) -> Iterator[ast.AST]:
    """The arguments that a class has no use for."""
    for name in ("name", "output_shape"):
        yield from ast.walk(layer.arguments[name]) if name in layer.arguments else ()


def _codes(network: Network, line: Line) -> list[ast.expr]:
    if line is network.line:
        return [code for name, code in network.arguments.items() if name != "inputs"]
    if line.loop:
        return [line.loop.statement.iter, *(inner.value for inner in line.loop.statement.body)]  # type: ignore[attr-defined]
    return [line.steps[0].node if line.input_name else line.statement.value]  # type: ignore[attr-defined]


def _is_library(kinds: Value) -> bool:
    return all(isinstance(kind, Foreign) and kind.package in ("math", "numpy", "builtins") for kind in kinds)


def _has_weights(facts: Facts, read: Outside) -> bool:
    return any(
        isinstance(kind, SupportObject)
        or (isinstance(kind, Tensor) and kind.variable)
        or (isinstance(kind, Instance) and forward_name(facts, kind))
        for kind in facts.leaves(read)
    )


def _check_unchanged(facts: Facts, read: Outside, passed: list[ast.stmt]) -> None:
    written = ast.unparse(read)
    kinds = facts.value(read)
    is_fixed = is_constant(facts, read) and (
        _is_library(kinds) or is_all(kinds, Python, Function, Class, SupportObject)
    )
    for statement in passed:
        changed = [
            n for n in ast.walk(statement) if isinstance(getattr(n, "ctx", None), (ast.Store, ast.Del))
        ]
        if statement is not passed[0] and not is_fixed:
            changed += [holder for node in ast.walk(statement) if (holder := mutated(node))]
        if written in map(ast.unparse, changed) or (not is_fixed and changes_state(facts, statement)):
            raise Refusal(statement, f"the new value of {shown(read)} on line {statement.lineno}")


def _check_frozen(facts: Facts, read: Outside, is_late: bool) -> None:
    """An op took its other operands' values when the model was built, and `call` reads them each time."""
    kinds = facts.leaves(read)
    is_library = _is_library(kinds)
    is_frozen = all(
        isinstance(kind, (Python, DType, Function, Op, Shape))
        or (isinstance(kind, Array) and kind.scalar)
        or (isinstance(kind, Tensor) and not (kind.variable or kind.node or kind.view))
        for kind in kinds
    ) and not may_be_mutated(facts, facts.value(read))
    if not (is_late or is_library or is_frozen) or (
        not is_late and isinstance(facts.parents[read], ast.Attribute) and not is_library
    ):
        raise Refusal(read, f"the operand {shown(read)}, which may change after the model is built")


def _check_calls(facts: Facts, reader: Reader, network: Network, elsewhere: set[ast.AST]) -> None:
    """A call without a symbolic argument ran once, and now runs each time."""
    steps = {step.node for step in network.steps} | {s.layer.code for s in network.steps if s.layer}
    for code in (code for line in (*network.lines, network.line) for code in _codes(network, line)):
        for node in outside_lambdas(code):
            is_plain = isinstance(node, ast.Call) and node not in steps and node not in elsewhere
            if is_plain and not is_pure_call(facts, node):  # type: ignore[arg-type]
                raise Refusal(node, f"{shown(node)}, which Keras evaluates once")
