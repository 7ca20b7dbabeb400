"""Adds the imports that a file's port needs, under names that the file does not use."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from porter.analysis import Facts
from porter.analysis.kinds import Api, Module, SupportObject, Tensor, has, is_all
from porter.rewrite.context import ModuleName, Rewrite
from porter.rewrite.program import Program
from porter.tables import SupportName

_NAMING = {
    ast.Name,
    ast.alias,
    ast.arg,
    ast.FunctionDef,
    ast.AsyncFunctionDef,
    ast.ClassDef,
    ast.ExceptHandler,
}
_PROXIED = ("F", "ps", "torch", "paddle")


def add_imports(rewrite: Rewrite, modules: list[ModuleName]) -> set[SupportName]:
    """Import the modules that the new code names. Return the proxies that this needs from port_support."""
    target, used = rewrite.target, {module.id for module in modules}
    chooses_device = (
        target == "torch" and bool(used & {"torch", "ps", "nn", "F"}) and _runs_on_import(rewrite)
    )
    used |= {"torch"} if chooses_device else set()
    if not used:
        return set()
    anchor = _anchor(rewrite)
    proxied = [key for key in _PROXIED if key in used and rewrite.defers]
    wanted = {key: _import_of(rewrite, key) for key in used if key not in proxied}
    present = {key for key, text in wanted.items() if _is_imported(rewrite, text, anchor)}
    taken = _taken_names(rewrite)
    names = {key: key if key in present else _free_name(key, taken) for key in used}
    for module in modules:
        module.id = names[module.id]

    order = ("math", "np", target, "F", "nn", "ps")
    lines = [_import_of(rewrite, key, names[key]) for key in order if key in wanted and key not in present]
    proxies = "graph" if rewrite.facts.dialect.graph else "symbolic"
    if proxied:
        listed = ", ".join(key if names[key] == key else f"{key} as {names[key]}" for key in proxied)
        lines.append(f"from {rewrite.program.support_package}.{target}.{proxies} import {listed}")
    _insert(rewrite, anchor, lines)
    if chooses_device:
        torch = names["torch"]
        choice = f'if {torch}.cuda.is_available():\n    {torch}.set_default_device("cuda")'
        _insert(rewrite, _after_imports(rewrite, anchor), [f"\n{choice}"])
    return {SupportName(proxies, key, "") for key in proxied}


def _import_of(rewrite: Rewrite, key: str, name: str | None = None) -> str:
    target, name = rewrite.target, name or key
    if key == "nn":
        return f"from {target} import nn" + (f" as {name}" if name != key else "")
    modules = {
        "F": f"{target}.nn.functional",
        "np": "numpy",
        "ps": f"{rewrite.program.support_package}.{target}",
    }
    module = modules.get(key, key)
    return f"import {module}" if name == module else f"import {module} as {name}"


def _is_imported(rewrite: Rewrite, text: str, anchor: ast.stmt) -> bool:
    """Whether the file has this very import among its leading ones, and binds the name to nothing else."""
    name = text.split()[-1]
    last = _after_imports(rewrite, anchor).lineno
    leading = (
        s for s in rewrite.file.tree.body if isinstance(s, (ast.Import, ast.ImportFrom)) and s.lineno <= last
    )
    return any(ast.unparse(statement) == text for statement in leading) and not any(
        (isinstance(node, ast.Name) and node.id == name and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.arg) and node.arg == name)
        for node in rewrite.file.nodes
    )


def _taken_names(rewrite: Rewrite) -> set[str]:
    shared = rewrite.program.cached(_names_under_star_imports)
    return _names_in(rewrite.facts, rewrite.file.nodes) if shared is None else shared


def _names_under_star_imports(program: Program) -> set[str] | None:
    """A star import carries the port's imports into the importing file, over any names of its own."""
    facts = program.facts
    starred = any(has(facts.value(star.names[0]), Module) for m in facts.modules.values() for star in m.stars)
    return _names_in(facts, program.nodes()) if starred else None


def _names_in(facts: Facts, nodes: Iterable[ast.AST]) -> set[str]:
    taken: set[str] = set()
    for node in [node for node in nodes if type(node) in _NAMING]:
        if isinstance(node, ast.Name):
            if node.id not in taken and node not in facts.references and not is_all(facts.value(node), Api):
                taken.add(node.id)
        elif isinstance(node, ast.alias):
            if not is_all(facts.value(node), Api):
                taken.add(node.asname or node.name.partition(".")[0])
        else:
            taken.add(getattr(node, "arg", None) or getattr(node, "name", ""))
    return taken


def _free_name(key: str, taken: set[str]) -> str:
    name = {"F": "functional", "ps": "support"}.get(key, key) if key in taken else key
    while name in taken:
        name += "_"
    return name


def _is_prelude(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or (isinstance(statement, ast.ImportFrom) and statement.module == "__future__")


def _anchor(rewrite: Rewrite) -> ast.stmt:
    """The statement before which the new imports go: TensorFlow's import, unless other edits come first."""
    body = [s for s in rewrite.file.tree.body if not _is_prelude(s)]
    first = next((s for s in body if s in rewrite.edits.touched), body[0])
    if isinstance(first, (ast.Import, ast.ImportFrom)) or rewrite.edits.statements.get(first) == []:
        return first
    return next(s for s in body if not isinstance(s, (ast.Import, ast.ImportFrom)))


def _after_imports(rewrite: Rewrite, anchor: ast.stmt) -> ast.stmt:
    body = rewrite.file.tree.body
    rest = (s for s in body[body.index(anchor) :] if not isinstance(s, (ast.Import, ast.ImportFrom)))
    return next((s for s in rest if rewrite.edits.statements.get(s) != []), body[-1])


def _insert(rewrite: Rewrite, anchor: ast.stmt, lines: list[str]) -> None:
    if lines:
        rewrite.edits.preludes.setdefault(anchor, []).extend(lines)
        rewrite.touch(anchor)


def _runs_on_import(rewrite: Rewrite) -> bool:
    """Whether the file is a script that makes tensors, rather than a module that only defines things."""
    facts = rewrite.facts
    module = facts.modules[rewrite.file.path]
    is_entry = rewrite.file.path not in rewrite.program.imported
    calls = [node for node in module.nodes if isinstance(node, ast.Call) and not _is_decorator(rewrite, node)]
    made = [kind for node in calls if facts.row(node) for kind in facts.leaves(node)]
    objects = [kind.definition for kind in made if isinstance(kind, SupportObject)]
    if any(isinstance(kind, Tensor) for kind in made) or any(
        is_entry or definition.inherits("Module", "Layer", "Metric") for definition in objects
    ):
        return True
    return is_entry and any(node in facts.callees for node in calls)


def _is_decorator(rewrite: Rewrite, node: ast.AST) -> bool:
    return any(
        n in getattr(rewrite.parent(n), "decorator_list", ()) for n in (node, *rewrite.facts.ancestors(node))
    )
