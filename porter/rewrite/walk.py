"""Runs the rules over one file, from the top down, and renders the result."""

from __future__ import annotations

import ast

from porter.results import FilePort
from porter.rewrite import imports
from porter.rewrite.code import is_source
from porter.rewrite.context import ModuleName, Rewrite, SupportReference
from porter.rewrite.import_order import in_order
from porter.rewrite.program import Program
from porter.rewrite.render import render
from porter.rewrite.rules import rules_by_type
from porter.sources import syntax
from porter.sources.files import SourceFile
from porter.tables import SupportName


def rewrite_file(program: Program, file: SourceFile) -> FilePort:
    rewrite = Rewrite(program, file)
    modules, needs = _walk(rewrite)
    needs |= imports.add_imports(rewrite, modules)
    if rewrite.edits.touched:
        code, lines = in_order(rewrite, *render(file, rewrite.edits))
    else:
        code, lines = file.text, {line: line for line in range(1, file.text.count("\n") + 2)}
    marks = sorted(rewrite.marks, key=lambda mark: (mark.line, mark.column))
    return FilePort(
        file.path, file.text, code, program.facts.dialect, None, rewrite.converted, marks, lines, needs
    )


def _walk(rewrite: Rewrite) -> tuple[list[ModuleName], set[SupportName]]:
    """Visit the source's nodes that the port keeps, and the new nodes around them."""
    rules, edits = rules_by_type(), rewrite.edits
    modules: list[ModuleName] = []
    needs: set[SupportName] = set()
    seen: set[ast.AST] = set()  # rules have run on these
    entered: set[ast.AST] = set()  # and on the children of these
    pending: list[ast.AST] = list(reversed(rewrite.file.tree.body))
    while pending:
        node = pending.pop()
        following: list[ast.AST] | None = None
        if isinstance(node, ModuleName):
            modules.append(node)
        elif isinstance(node, SupportReference):
            needs.add(node.need)
        elif node in edits.dropped:
            continue
        elif is_source(node) and node not in seen:
            seen.add(node)
            made = None
            for rule in rules.get(type(node), ()):
                if (made := rule(rewrite, node)) is not None:
                    break
            for wrapper in reversed(rewrite.wrappers.get(node, ())):
                made = wrapper(made or node)  # type: ignore[arg-type]
            if made is not None:
                edits.expressions[node], following = made, [made]
                rewrite.touch(node)
            elif node in edits.statements or node in edits.before:
                following = [*edits.before.get(node, ()), *edits.statements.get(node, [node])]
        if following is None:
            if isinstance(node, (ast.Name, ast.Constant)) or (is_source(node) and node in entered):
                continue
            entered.add(node)
            following = list(syntax.children(node))
        pending += reversed(following)
    return modules, needs
