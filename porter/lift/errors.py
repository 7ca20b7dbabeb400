"""The ways in which one attempt at lifting ends early."""

from __future__ import annotations

import ast


class Refusal(Exception):
    """A construct that stands in the way. `construct` completes "the graph stays deferred because of"."""

    def __init__(self, node: ast.AST | None, construct: str) -> None:
        super().__init__(construct)
        self.node, self.construct = node, construct


class Restart(Exception):
    """The source was edited into a simpler one that builds the same graph, and must be read again."""


class Crowded(Refusal):
    """A statement that has to move shares its line with another."""

    def __init__(self, statement: ast.stmt) -> None:
        super().__init__(statement, "several statements on one line")
        self.statement = statement


def shown(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return f"`{text if len(text) <= 50 else text[:47] + '...'}`"
