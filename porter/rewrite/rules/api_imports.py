"""Removes the imports of TensorFlow, and the aliases of its modules."""

from __future__ import annotations

import ast

from porter.analysis.kinds import Api, Foreign, is_all
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import rule
from porter.sources.project import uses_tensorflow


def _gone(rewrite: Rewrite, node: ast.stmt) -> list[ast.alias]:
    return [alias for alias in getattr(node, "names", ()) if is_all(rewrite.value(alias), Api)]


def _is_whole_import(rewrite: Rewrite, node: ast.stmt) -> bool:
    return isinstance(node, (ast.Import, ast.ImportFrom)) and _gone(rewrite, node) == node.names


@rule(ast.Import, ast.ImportFrom)
def api_import(rewrite: Rewrite, node: ast.Import | ast.ImportFrom) -> None:
    if _is_whole_import(rewrite, node):
        rewrite.replace_statement(node, [])
    elif gone := _gone(rewrite, node):
        rewrite.edits.dropped.update(gone)
        rewrite.touch(node)
    for alias in node.names:
        module = getattr(node, "module", None) or alias.name
        sibling = rewrite.file.path.parent.joinpath(*module.split(".")).with_suffix(".py")
        if (
            is_all(rewrite.value(alias), Foreign)
            and sibling not in rewrite.facts.project.files
            and uses_tensorflow(sibling)
        ):
            message = f"{sibling.name} uses TensorFlow too; convert the folder that holds both files"
            rewrite.todo(node, module, message)
            return


@rule(ast.Try)
def guarded_import(rewrite: Rewrite, node: ast.Try) -> None:
    """With the import gone, nothing can fail, so the fallback goes too."""
    if all(_is_whole_import(rewrite, statement) for statement in node.body) and not (
        node.orelse or node.finalbody
    ):
        rewrite.replace_statement(node, [])


def _is_alias(rewrite: Rewrite, target: ast.expr, value: ast.expr) -> bool:
    reference = rewrite.facts.references.get(value)
    return bool(reference and reference.is_namespace and isinstance(target, ast.Name))


@rule(ast.Assign)
def namespace_alias(rewrite: Rewrite, node: ast.Assign) -> None:
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            if any(isinstance(part, ast.Starred) for part in (*targets, *values)):
                return
            kept = [pair for pair in zip(targets, values) if not _is_alias(rewrite, *pair)]
            if len(kept) < len(targets):
                sides = [side[0] if len(kept) == 1 else ast.Tuple(list(side)) for side in zip(*kept)]
                rewrite.replace_statement(node, [ast.Assign(sides[:1], sides[1])] if kept else [])
        case _ if all(_is_alias(rewrite, target, node.value) for target in node.targets):
            rewrite.replace_statement(node, [])


@rule(ast.Delete)
def deleted_alias(rewrite: Rewrite, node: ast.Delete) -> None:
    if all(target in rewrite.facts.references for target in node.targets):
        rewrite.replace_statement(node, [])
