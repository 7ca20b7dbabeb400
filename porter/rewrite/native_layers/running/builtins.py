"""Python's own functions, and code that is not followed."""

from __future__ import annotations

import ast
from functools import partial
from typing import Any

from porter.analysis import kinds
from porter.analysis.scopes import Scope
from porter.rewrite.native_layers.running.expressions import Expressions
from porter.rewrite.native_layers.running.operations import Given
from porter.rewrite.native_layers.running.statements import MOST_UNROLLED, element_of
from porter.rewrite.native_layers.running.values import (
    Data,
    Function,
    Instance,
    Items,
    Layer,
    Stream,
    Symbol,
    as_size,
    join,
    leaves,
    listed,
    number,
    perhaps,
    plain,
)

ANYTHING = Given(unpacks=True)


class Builtins(Expressions):
    def maybe_call(self, site: ast.AST, callee: Any) -> None:
        self.either([lambda: None, partial(self.invoke, site, callee, ANYTHING)])

    def escape(self, site: ast.AST, given: Given) -> None:
        """Code that is not followed may call the functions and layers that it is handed."""
        for leaf in leaves(Items.of(given.every())):
            if isinstance(leaf, (Function, Layer)) or (isinstance(leaf, Instance) and leaf.is_layer):
                self.maybe_call(site, leaf)

    def builtin(self, node: ast.Call, name: str, given: Given) -> Any:
        first, sequences = given.get(0), [listed(value) for value in given.positional]
        match name:
            case "super":
                owner = next((s for s in _outer(self.frame.scope) if s.is_class), None)
                return kinds.Super(owner, self.frame.receiver) if owner else None
            case "int" if isinstance(first, Symbol) and first.value is not None:
                return first
            case "len" if isinstance(first, Data) and first.shape and not first.open:
                return first.shape[0]
            case "len" if sequences and sequences[0] is not None:
                return number(len(sequences[0]))
            case "len":
                return getattr(first, "length", None)
            case "range":
                count = plain(first) if len(given.positional) == 1 and self.in_layer else None
                if isinstance(count, int) and count <= MOST_UNROLLED:
                    return Items.of(map(number, range(count)))
                length = as_size(first) if len(given.positional) == 1 else None
                return Stream(Symbol(("index", length)) if self.in_layer and length else None, length)
            case "list" | "tuple" | "reversed" | "iter" if sequences and sequences[0] is not None:
                return Items.of(sequences[0][:: -1 if name == "reversed" else 1])
            case "list" | "tuple" | "reversed" | "iter" if sequences:
                return Items(None, [element_of(first)])
            case "next":
                return join(element_of(first), given.get(1)) if sequences[1:] else perhaps(element_of(first))
            case "enumerate" if sequences and sequences[0] is not None and len(given.every()) == 1:
                return Items.of(Items.of([number(place), item]) for place, item in enumerate(sequences[0]))
            case "enumerate":
                return Stream(Items.of([None, element_of(first)]))
            case "zip" if not given.unpacks:
                if None not in sequences:
                    return Items.of(map(Items.of, zip(*sequences)))  # type: ignore[arg-type]
                lengths = {getattr(value, "length", None) for value in given.positional}
                items = [element_of(value) for value in given.positional]
                return Stream(
                    Items.of(items if len(lengths) == 1 and None not in lengths else map(perhaps, items))
                )
            case "setattr":
                for holder in self.possible(node.args[0], first):
                    for key in holder.attributes if isinstance(holder, Instance) else ():
                        self.widen(holder.attributes, key, None)
            case "map" | "filter" | "sorted" | "min" | "max":
                self.escape(node, given)
        return None


def _outer(scope: Scope | None) -> list[Scope]:
    return [scope, *_outer(scope.parent)] if scope else []
