"""Finds the functional models of a program that can be classes, and edits its source to make them so."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from pathlib import Path

from porter.analysis.facts import Facts
from porter.functional import loops, moving, uses
from porter.functional.model import Layer, Network
from porter.functional.reading import Reader, makes_model
from porter.functional.writing import TF, ClassWriter, class_name, name_attributes
from porter.lift.errors import Refusal, shown
from porter.lift.text import Source, wrapped
from porter.results import Mark


@dataclass
class Classes:
    """The files that changed, and a note for each model that stays functional."""

    sources: dict[Path, Source] = field(default_factory=dict)
    calls: list[ast.Call] = field(default_factory=list)  # of `Model`, which are now calls of classes
    notes: list[Mark] = field(default_factory=list)


@dataclass
class _Block:
    """The models of one run of statements. They may share layers, so all become classes or none."""

    reader: Reader
    source: Source
    classes: list[tuple[Network, str, list[str], list[str]]]  # each model's name, lines and arguments
    attributes: dict[Network, dict[Layer, str]]


def as_classes(facts: Facts) -> Classes:
    by_block: dict[int, tuple[list[ast.stmt], list[ast.Call]]] = {}
    for node in facts.references:
        if (call := facts.call_of(node)) and makes_model(facts, call):
            block = facts.block_of(call)
            by_block.setdefault(id(block), (block, []))[1].append(call)
    found, sources, blocks = Classes(), dict[Path, Source](), []
    taken = {name for m in facts.modules.values() for s in m.walk() for name in s.bound}
    taken |= {reference.name.rpartition(".")[2] for reference in facts.references.values()}
    shared = None
    try:
        uses.check_program(facts)
    except Refusal as refusal:
        shared = refusal
    for block, calls in sorted(by_block.values(), key=lambda entry: entry[0][0].lineno):
        file = facts.scope_of(calls[0]).file
        try:
            if shared or file.notebook:
                raise shared or Refusal(None, "a notebook, whose cells may run in any order")
            source = sources.get(file.path) or sources.setdefault(file.path, Source(file.path, file.text))
            blocks.append(_planned(facts, source, block, calls, taken))
            found.calls += calls
        except Refusal as refusal:
            found.notes += [note(facts, call, refusal.construct) for call in calls]
    for planned in blocks:
        _look_up(facts, planned, sources)
    for planned in blocks:
        _edit(facts, planned)
    found.sources = {path: new for path, old in sources.items() if (new := old.edited()) is not old}
    return found


def note(facts: Facts, call: ast.Call, construct: str) -> Mark:
    message = f"this model stays a functional model of the support code, because of {construct}"
    return Mark(
        facts.scope_of(call).file.path, call.lineno, call.col_offset + 1, "note", "tf.keras.Model", message
    )


def _planned(
    facts: Facts, source: Source, block: list[ast.stmt], calls: list[ast.Call], taken: set[str]
) -> _Block:
    reader = Reader(facts, block)
    if len(reader.networks) < len(calls):
        raise Refusal(calls[0], "a model that is made inside an expression")
    moving.check_block(facts, reader)
    planned = _Block(reader, source, [], {})
    known: dict[Layer, str] = {}
    for network in reader.networks:
        uses.check_uses(facts, network)
        for loop in network.loops:
            loops.check_loop(network, loop)
            if loop.layers[0].owner:
                raise Refusal(loop.statement, f"{shown(loop.statement)}, whose layers two models share")
        new = [layer for layer in network.layers if layer not in known]
        for layer in new:
            layer.owner = None if layer.is_named else network
        network.builds |= any(layer.kind != "Model" for layer in new)
        moving.check_order(facts, reader, network, block, new)
        attributes = planned.attributes[network] = name_attributes(facts, network, known)
        known |= attributes
        writer = ClassWriter(
            facts, source, network, moving.find_handed(facts, reader, network, block), attributes
        )
        name = class_name(facts, network, taken)
        arguments = [_argument(planned, block, network, key) for key in writer.parameters]
        planned.classes.append((network, name, writer.lines(name), arguments))
    for line in (*reader.lines, *(network.line for network in reader.networks)):
        if not _has_own_lines(source, line.statement):
            raise Refusal(line.statement, "several statements on one line")
    return planned


def _has_own_lines(source: Source, statement: ast.stmt) -> bool:
    start, end = source.span(statement)
    before, after = source.text[:start].rpartition("\n")[2], source.text[end:].partition("\n")[0]
    return not before.strip() and after.strip()[:1] in ("", "#")


def _argument(planned: _Block, block: list[ast.stmt], network: Network, key: str | Layer) -> str:
    """A variable, a layer that has a name, or a layer of an earlier model."""
    if isinstance(key, str) or key.owner is None:
        return key if isinstance(key, str) else ast.unparse(key.code)
    first = key.owner.line.statement
    holder = first.targets[0] if isinstance(first, ast.Assign) else None
    between = block[block.index(first) + 1 : block.index(network.line.statement)]
    stores = [
        n for s in between for n in ast.walk(s) if isinstance(getattr(n, "ctx", None), (ast.Store, ast.Del))
    ]
    if not isinstance(holder, (ast.Name, ast.Attribute)) or ast.unparse(holder) in map(ast.unparse, stores):
        raise Refusal(first, f"{shown(first)}, which shares layers but is not kept")
    return f"{ast.unparse(holder)}.{planned.attributes[key.owner][key]}"


def _look_up(facts: Facts, planned: _Block, sources: dict[Path, Source]) -> None:
    for network, attributes in planned.attributes.items():
        for node, (model, layer) in network.lookups.items():
            file = facts.scope_of(node).file
            source = sources.get(file.path) or sources.setdefault(file.path, Source(file.path, file.text))
            source.replace(node, f"{source.code(model)}.{attributes[layer]}")


def _edit(facts: Facts, planned: _Block) -> None:
    source, lines = planned.source, planned.reader.lines
    inputs = [line for line in lines if line.input_name]
    for line in lines:
        source.remove(line.statement)
    for network, name, definition, arguments in planned.classes:
        statement = anchor = network.line.statement
        if facts.scope_of(statement).parent:
            anchor = [outer for outer in facts.ancestors(statement) if isinstance(outer, ast.stmt)][-1]
        # The comments above a model's Inputs speak of the whole model.
        own = [line for line in inputs if line in network.lines or line in network.input_lines]
        inputs = [line for line in inputs if line not in own]
        comments = [
            text for each in dict.fromkeys(x.statement for x in own) for text in source.comments(each)
        ]
        gap = [""] * (1 if source.indent(anchor) else 2)
        source.insert(anchor, [f"import tensorflow as {TF}", *gap, *comments, *definition, *gap])
        source.replace(network.call, wrapped(f"{name}(", arguments, ")", network.call.col_offset))
