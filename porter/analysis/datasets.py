"""The structure and the dtypes of a dataset's elements."""

from __future__ import annotations

import ast
from dataclasses import replace

from porter.analysis import functions
from porter.analysis.dtypes import named_dtypes, natural_dtypes
from porter.analysis.frame import Arguments, Frame
from porter.analysis.kinds import (
    NONE,
    NOTHING,
    STR,
    Array,
    Container,
    DType,
    Function,
    Kind,
    Python,
    SupportObject,
    Tensor,
    Tuple,
    Value,
    is_all,
    one,
    only,
    union,
)
from porter.bundle.catalog import Definition

_ANYTHING = one(Tensor(nest=True))
_KEEP_ELEMENTS = {
    *("batch", "unbatch", "rebatch", "padded_batch", "shuffle", "repeat", "take", "skip", "shard"),
    *("cache", "prefetch", "filter", "take_while", "with_options"),
}
_DEPTH = 3


def call_method(
    frame: Frame, site: ast.AST, definition: Definition, dataset: Kind, name: str, arguments: Arguments
) -> Value | None:
    """The result of a method, if it is one that the analysis follows. `map` has then run its function."""
    heap, source = frame.heap, getattr(dataset, "site", None)
    if frame.facts.dialect.graph or arguments.starred or arguments.double_starred:
        return None
    if name in ("from_tensor_slices", "from_tensors"):
        made = _as_element(frame, site, arguments.get(0, "tensors"))
    elif name == "from_generator" and "args" not in arguments.keywords and len(arguments.positional) < 4:
        for function in only(arguments.get(0, "generator"), Function):
            functions.call(frame, site, function, Arguments())
        declared = arguments.keywords.get("output_signature") or arguments.get(1, "output_types")
        made = _as_element(frame, site, declared)
    elif name == "__iter__" and source:
        return heap.container((site, source), heap.read(("element", source)), "iterator")
    elif name == "map" and source and is_all(mapper := arguments.get(0, "map_func"), Function):
        made = NOTHING
        for element in heap.read(("element", source)):
            for function in only(mapper, Function):
                frame.mark_taped(function.scope)
                result = functions.call(frame, site, function, _spread(frame, element, function))
                made |= _as_element(frame, site, result)
    else:
        return None
    heap.write(("element", site), made)
    return one(SupportObject(definition, getattr(dataset, "exact", True), site))


def result_of(dataset: Kind, name: str) -> Kind:
    """What a method that is annotated with `Self` gives."""
    changes = isinstance(dataset, SupportObject) and name not in _KEEP_ELEMENTS
    return replace(dataset, site=None) if changes else dataset  # type: ignore[type-var]


def _spread(frame: Frame, element: Kind, function: Function) -> Arguments:
    from porter.analysis.support_code import for_required

    if isinstance(element, Tuple):
        return Arguments(frame.heap.items(element))
    return (
        for_required(function, one(element)) if getattr(element, "nest", False) else Arguments([one(element)])
    )


def _as_element(frame: Frame, site: ast.AST, value: Value, path: tuple[int, ...] = ()) -> Value:
    """Tuples and dicts stay, and an array or a number becomes a tensor."""
    found, heap = NOTHING, frame.heap
    for kind in value:
        if kind in NONE:
            found |= NONE
        elif len(path) >= _DEPTH:
            found |= _ANYTHING
        elif isinstance(kind, Tuple) and not kind.fields:
            items = [_as_element(frame, site, item, (*path, i)) for i, item in enumerate(heap.items(kind))]
            found |= heap.tuple((site, "element", path), items)
        elif isinstance(kind, Container) and kind.type == "dict":
            values = _as_element(frame, site, heap.contents(kind), (*path, -1))
            found |= heap.container((site, "element", path), values, "dict", STR)
        elif isinstance(kind, Tensor):
            found |= one(Tensor(kind.dtype, nest=kind.nest))
        elif isinstance(kind, DType):
            found |= one(Tensor(kind.name))
        elif isinstance(kind, SupportObject) and kind.definition.name == "TensorSpec" and kind.site:
            found |= frozenset(Tensor(dtype) for dtype in named_dtypes(heap.peek(("spec", kind.site))))
        elif isinstance(kind, Array) or (isinstance(kind, Python) and kind.type != "setting"):
            found |= union(*(one(Tensor(dtype)) for dtype in natural_dtypes(heap, one(kind))))
        else:
            found |= _ANYTHING
    return found
