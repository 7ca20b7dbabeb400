"""The process that runs a program for `convert --trace`. It overwrites its job file with what it saw."""

from __future__ import annotations

import ast
import builtins
import json
import sys
import types
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

import numpy as np

from porter import reference
from porter.analysis.facts import span_of
from porter.analysis.kinds import DTYPES
from porter.observing.layers import LayerWatch
from porter.reference.core import Tensor, Variable
from porter.sources.dialect import Dialect
from porter.sources.files import read_source
from porter.support.plain import dialect as versions

_HOOK = "__porter_saw__"
_places: list[tuple[str, tuple[int, ...], set[tuple[str, str, bool]]]] = []
_layers = LayerWatch()


def _describe(value: Any) -> tuple[str, str, bool]:
    if type(value) in (int, float, bool):
        return "python", type(value).__name__, True
    if isinstance(value, (Tensor, Variable, np.ndarray, np.generic)) and value.dtype.name in DTYPES:
        family = (
            "variable" if isinstance(value, Variable) else "tensor" if isinstance(value, Tensor) else "array"
        )
        return (
            family,
            value.dtype.name,
            isinstance(value, np.generic) or (family != "array" and not len(value.shape)),
        )
    return "other", "", False


def _saw(place: int, value: Any) -> Any:
    _places[place][2].add(_describe(value))
    _layers.note_making(place, value, sys._getframe(1))
    return value


class _Watcher(ast.NodeTransformer):
    def __init__(self, path: str) -> None:
        self.path = path

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern):
            return node
        node = self.generic_visit(node)
        watched = isinstance(node, (ast.Name, ast.Attribute, ast.Subscript, ast.Call))
        if not watched or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return node
        _places.append((self.path, span_of(node), set()))
        hook = ast.Call(ast.Name(_HOOK, ast.Load()), [ast.Constant(len(_places) - 1), node], [])  # type: ignore[list-item]
        return ast.copy_location(hook, node)


def _compiled(path: str) -> types.CodeType:
    tree = _Watcher(path).visit(read_source(Path(path)).runnable_tree())
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def main(job_path: Path) -> None:
    job = json.loads(job_path.read_text())
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in job["dialect"].items()}
    dialect = Dialect(**fields)
    versions.TENSORFLOW, versions.KERAS = dialect.tensorflow, dialect.keras
    reference.install(dialect.v1, dialect.keras3, dialect.v1 and dialect.graph)
    setattr(builtins, _HOOK, _saw)
    _layers.install()
    own, usual = set(job["files"]), SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        return _compiled(loader.path) if loader.path in own else usual(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[assignment]
    script = job["script"]
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__, sys.argv, sys.path[0] = script, [script], str(Path(script).parent)
    try:
        exec(_compiled(script), vars(module))
    except SystemExit as stop:
        if stop.code:
            raise
    seen = {
        "kinds": [(path, span, sorted(kinds)) for path, span, kinds in _places if kinds],
        "layers": [(*_places[place][:2], *summary) for place, summary in _layers.summaries().items()],
    }
    job_path.write_text(json.dumps(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
