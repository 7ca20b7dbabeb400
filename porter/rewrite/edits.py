"""The changes that rules ask for in one file. The renderer applies them."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field


@dataclass
class Edits:
    expressions: dict[ast.AST, ast.expr] = field(default_factory=dict)
    # What stands in a statement's place: new statements, itself, or those of its own body.
    statements: dict[ast.AST, list[ast.stmt]] = field(default_factory=dict)
    before: dict[ast.AST, list[ast.stmt]] = field(default_factory=dict)
    preludes: dict[ast.AST, list[str]] = field(default_factory=dict)  # lines of set-up, such as imports
    absorbed: set[ast.AST] = field(default_factory=set)  # drawn into the replacement of an earlier statement
    comments: dict[ast.AST, list[str]] = field(default_factory=dict)
    names: dict[ast.AST, str] = field(default_factory=dict)  # of functions
    dropped: set[ast.AST] = field(default_factory=set)  # decorators and import aliases
    layouts: dict[ast.AST, ast.Call] = field(
        default_factory=dict
    )  # new call -> the call whose lines it keeps
    # A new call or list -> the list whose layout it keeps (None: a line to each row), and each row's length.
    rows: dict[ast.AST, tuple[ast.expr | None, list[int]]] = field(default_factory=dict)
    lost_lines: dict[ast.AST, int] = field(default_factory=dict)  # of a statement, right after its first
    spread: set[ast.AST] = field(default_factory=set)  # new calls that get a line for each argument
    touched: set[ast.AST] = field(default_factory=set)  # statements with a change somewhere inside
