"""Makes Python 3 of a file that is plainly Python 2."""

from __future__ import annotations

import ast
import functools
import re
from typing import Any

# Fixers that only tidy, or that could change what valid Python 3 does, are left out.
_FIXERS = """
apply basestring dict except exec execfile filter funcattrs getcwdu has_key imports imports2 intern
itertools itertools_imports long map metaclass methodattrs ne next nonzero numliterals paren print raise
raw_input reduce reload renames repr standarderror throw tuple_params unicode urllib xrange xreadlines zip"""
_HINT = re.compile(r"\b(xrange|raw_input|basestring|cPickle|iteritems|itervalues|iterkeys|has_key)\b")
_BUILTINS = {"xrange", "raw_input", "basestring"}
_METHODS = {"iteritems", "itervalues", "iterkeys", "has_key"}
_HEDGED = re.compile(r"\b(six|version_info|past|builtins|NameError|ImportError|pandas)\b")
_NEWER_SYNTAX = (ast.JoinedStr, ast.AnnAssign, ast.NamedExpr, ast.Nonlocal, ast.MatMult, ast.AsyncFunctionDef)


def has_python2_names(text: str, nodes: list[ast.AST]) -> bool:
    """Whether code that Python 3 parses uses a name that only Python 2 has, with no fallback."""
    if not _HINT.search(text) or _HEDGED.search(text) or has_python3_syntax(nodes):
        return False
    names = [node for node in nodes if isinstance(node, ast.Name) and node.id in _BUILTINS]
    aliases = [node for node in nodes if isinstance(node, ast.alias)]
    if any(isinstance(name.ctx, ast.Store) for name in names) or any(
        (alias.asname or alias.name) in _BUILTINS for alias in aliases
    ):
        return False
    return bool(names) or any(
        (isinstance(node, ast.Attribute) and node.attr in _METHODS)
        or (isinstance(node, ast.alias) and node.name == "cPickle")
        for node in nodes
    )


def has_python3_syntax(nodes: list[ast.AST]) -> bool:
    return any(isinstance(node, _NEWER_SYNTAX) for node in nodes)


def imports_true_division(text: str) -> bool:
    return bool(re.search(r"^from\s+__future__\s+import\s+(\([^)]*|[^\n#]*)\bdivision\b", text, re.M))


@functools.cache
def _tool(print_is_function: bool) -> Any:
    from fissix.refactor import RefactoringTool

    fixers = [f"fissix.fixes.fix_{name}" for name in _FIXERS.split()]
    return RefactoringTool(fixers, {"print_function": print_is_function})


def upgraded(text: str) -> str | None:
    """Return `text` as Python 3, or None if it is not Python 2."""
    from fissix.pgen2.parse import ParseError
    from fissix.pgen2.tokenize import TokenError

    if re.search(r"^ *\t", text, re.M) and re.search(r"^\t* ", text, re.M):
        text = _without_tabs(text)
    ending = "" if text.endswith("\n") else "\n"
    for print_is_function in (False, True):
        try:
            return str(_tool(print_is_function).refactor_string(text + ending, "")).removesuffix(ending)
        except (ParseError, TokenError, SyntaxError):
            continue
    return None


def _without_tabs(text: str) -> str:
    """Python 2 took a tab for eight columns, where Python 3 refuses the mixture."""
    pattern = (
        r'''#.*|"""(?s:\\.|.)*?"""|\'\'\'(?s:\\.|.)*?\'\'\'|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|^([ \t]+)'''
    )
    return re.sub(pattern, lambda found: found[0].expandtabs() if found[1] else found[0], text, flags=re.M)


class _ClassicDivision(ast.NodeTransformer):
    _DIVIDE = "__import__('porter.support.plain.python2', {}, {}, ['_']).classic_divide"

    def _call(self, node: ast.AST, *args: ast.expr) -> ast.expr:
        function = ast.parse(self._DIVIDE, mode="eval").body
        for part in ast.walk(function):
            ast.copy_location(part, node)
        return ast.copy_location(ast.Call(function, list(args), []), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return self._call(node, node.left, node.right) if isinstance(node.op, ast.Div) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        for part in ast.walk(old):
            ast.copy_location(part, node)
        value = self._call(node, old, node.value, ast.Constant(True))
        return ast.copy_location(ast.Assign([node.target], value), node)


def with_classic_division(tree: ast.Module) -> ast.Module:
    """Change `tree` so that, when it runs, `/` rounds integers down."""
    return ast.fix_missing_locations(_ClassicDivision().visit(tree))
