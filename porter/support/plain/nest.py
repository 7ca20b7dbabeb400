"""Nested lists, tuples and dicts, in TensorFlow's order: a dict is walked by sorted key."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView
from typing import Any


def is_nested(seq: Any) -> bool:
    return isinstance(seq, (list, tuple, Mapping, MappingView))


def _children(structure: Any) -> list[Any]:
    return (
        [structure[key] for key in sorted(structure)] if isinstance(structure, Mapping) else list(structure)
    )


def _rebuild(structure: Any, children: list[Any]) -> Any:
    if isinstance(structure, Mapping):
        by_key = dict(zip(sorted(structure), children))
        items = {key: by_key[key] for key in structure}
        if isinstance(structure, defaultdict):
            return defaultdict(structure.default_factory, items)
        return type(structure)(items) if isinstance(structure, dict) else items
    if hasattr(structure, "_fields"):
        return type(structure)(*children)
    return tuple(children) if isinstance(structure, tuple) else children


def flatten(structure: Any, expand_composites: bool = False) -> list[Any]:
    if expand_composites:
        raise NotImplementedError("expand_composites=True is not ported")
    if not is_nested(structure):
        return [structure]
    return [leaf for child in _children(structure) for leaf in flatten(child)]


def _pack(structure: Any, leaves: Iterator[Any]) -> Any:
    if not is_nested(structure):
        return next(leaves)
    return _rebuild(structure, [_pack(child, leaves) for child in _children(structure)])


def pack_sequence_as(structure: Any, flat_sequence: Iterable[Any]) -> Any:
    leaves, wanted = list(flat_sequence), len(flatten(structure))
    if len(leaves) != wanted:
        raise ValueError(f"the structure has {wanted} leaves, but {len(leaves)} values were given")
    return _pack(structure, iter(leaves))


def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
    if not is_nested(nest1) and not is_nested(nest2):
        return
    if not (is_nested(nest1) and is_nested(nest2)) or len(nest1) != len(nest2):
        raise ValueError(f"the structures differ: {nest1!r} and {nest2!r}")
    if check_types and any(isinstance(nest1, kind) != isinstance(nest2, kind) for kind in (tuple, Mapping)):
        raise TypeError(f"the structures differ in type: {type(nest1).__name__} and {type(nest2).__name__}")
    if isinstance(nest1, Mapping) and isinstance(nest2, Mapping) and set(nest1) != set(nest2):
        raise ValueError(f"the structures differ in keys: {sorted(nest1)} and {sorted(nest2)}")
    for first, second in zip(_children(nest1), _children(nest2)):
        assert_same_structure(first, second, check_types)


def map_structure(func: Callable[..., Any], *structure: Any, check_types: bool = True) -> Any:
    for other in structure[1:]:
        assert_same_structure(structure[0], other, check_types)
    return _pack(structure[0], iter([func(*leaves) for leaves in zip(*map(flatten, structure))]))


def replace_leaves(func: Callable[[Any], Any], structure: Any) -> Any:
    """Map over the leaves. A container with no changed leaf is returned itself, not a copy."""
    if not is_nested(structure):
        return func(structure)
    if isinstance(structure, Mapping):
        items = {key: replace_leaves(func, value) for key, value in structure.items()}
        return structure if all(items[key] is structure[key] for key in items) else items
    children = [replace_leaves(func, child) for child in structure]
    return (
        structure
        if all(new is old for new, old in zip(children, structure))
        else _rebuild(structure, children)
    )
