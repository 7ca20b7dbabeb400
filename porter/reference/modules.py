"""The modules `tensorflow`, `keras` and `tf_keras`, as a program on the reference sees them."""

from __future__ import annotations

import functools
import importlib.abc
import inspect
import sys
import types
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any

from porter.support.plain.graph.state import is_building
from porter.tables import Row, load_table
from porter.tables.twins import GRAPH_TWINS, for_mode, short_name

from . import registry

V1 = "tf.compat.v1"


class MissingAPI(Exception):
    """The program uses a name that the reference does not have."""


class _MissingAttribute(MissingAPI, AttributeError):
    pass


class _MissingModule(MissingAPI, ImportError):
    pass


def _spellings(name: str, keras3: bool) -> list[str]:
    if name == "tf.keras" or name.startswith("tf.keras."):
        newer = "keras3" + name.removeprefix("tf.keras")
        return [newer, name] if keras3 else [name, newer]
    if name == V1 or name.startswith(f"{V1}."):
        return [name, "tf" + name.removeprefix(V1)]
    return [name, V1 + name.removeprefix("tf")] if name.partition(".")[0] == "tf" else [name]


def find(name: str, keras3: bool = False) -> tuple[registry.Entry | None, Row | None]:
    """Return what serves a canonical name, and its row. A row never gets its twin's definition."""
    row, spellings = load_table().find(name, keras3), _spellings(name, keras3)
    if row and not row.unsupported:
        newer = _spellings(row.name, keras3)[0]
        spellings = [spellings[0], newer, row.name, *row.aliases]
    return next(filter(None, map(registry.lookup, spellings)), None), row


def _is_namespace(name: str) -> bool:
    return load_table().is_namespace(name) or any(map(registry.is_namespace, _spellings(name, True)))


def _missing(name: str, row: Row | None) -> str:
    row = row or load_table().find_namespace(name)
    return f"the reference has no {name}" + (f": {row.unsupported}" if row and row.unsupported else "")


def _moved_parameters(row: Row | None, own: list[str], dropped: set[str]) -> list[str]:
    """The row's positional parameters, with "" for the leading ones that the function has in place."""
    declared = row.signature.positional if row and row.signature else []
    for place, name in enumerate(declared):
        if name in dropped or (name in own and own.index(name) != place):
            return [""] * place + declared[place:]
    return []


@functools.cache
def _served(name: str, row: Row | None) -> Callable[..., Any]:
    """Wrap a function so that it takes the row's older keywords and `name`, and can be deferred."""
    from .core.deferral import dispatch

    entry = registry.lookup(name)
    assert entry is not None
    function, defer = entry.value, entry.defer
    parameters = inspect.signature(function).parameters
    kinds = [parameter.kind for parameter in parameters.values()]
    most = sys.maxsize if inspect.Parameter.VAR_POSITIONAL in kinds else len(parameters)
    renamed = {old: new for old, new in row.renamed.items() if old not in parameters} if row else {}
    declared = row.signature.parameters.values() if row and row.signature else ()
    dropped = {"name", *(p.name for p in declared if p.role == "ignored")} - set(parameters)
    positional = _moved_parameters(row, list(parameters), dropped) if most < sys.maxsize else []

    @functools.wraps(function)
    def served(*args: Any, **kwargs: Any) -> Any:
        if moved := {key: value for key, value in zip(positional, args) if key}:
            args, kwargs = args[: positional.count("")], moved | kwargs
        given_name = kwargs.get("name")
        if len(args) == most + 1 and isinstance(args[-1], str | None):
            args, given_name = args[:-1], args[-1]
        if kwargs:
            kwargs = {
                renamed.get(key, key): value
                for key, value in kwargs.items()
                if key not in dropped and not (key in renamed and value is None)
            }
        return dispatch(name, function, args, kwargs, given_name) if defer else function(*args, **kwargs)

    return served


class Namespace(types.ModuleType):
    """Finds its members in the tables and the registry, on first use."""

    def __init__(self, name: str, v1: bool, keras3: bool) -> None:
        super().__init__(name)
        self.__path__: list[str] = []
        self.__v1, self.__keras3 = v1, keras3 and not name.startswith("tf_keras")

    def __dir__(self) -> list[str]:
        own = load_table().canonical(self.__name__, self.__v1)
        found = set(load_table().members(own))
        for spelling in _spellings(own, self.__keras3):
            found |= {name[len(spelling) + 1 :].partition(".")[0] for name in registry.names_under(spelling)}
        return sorted(found)

    def __getattr__(self, member: str) -> Any:
        if member == "__all__":
            return [name for name in dir(self) if not name.startswith("_") and hasattr(self, name)]
        if member.startswith("__") and not member.endswith("version__"):
            raise AttributeError(member)
        spelled = f"{self.__name__}.{member}"
        name = load_table().canonical(spelled, self.__v1)
        entry, row = find(for_mode(name, True) if is_building() else name, self.__keras3)
        if entry is None:
            if not _is_namespace(name):
                raise _MissingAttribute(_missing(name, row))
            value: Any = namespace(spelled, self.__v1, self.__keras3)
        elif entry.computed:
            return entry.value()
        else:
            value = _served(entry.name, row) if inspect.isfunction(entry.value) else entry.value
        if short_name(name) not in GRAPH_TWINS:
            setattr(self, member, value)
        return value


def namespace(name: str = "tensorflow", v1: bool = False, keras3: bool = False) -> Any:
    """Return the module that `import NAME` would give, without touching `sys.modules`."""
    return _namespace(name, v1, keras3)


_namespace = functools.cache(Namespace)


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, v1: bool, keras3: bool) -> None:
        self.v1, self.keras3 = v1, keras3

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        table = load_table()
        is_adapter = fullname.endswith((".tensorflow", ".keras"))  # as in einops.layers.tensorflow
        if fullname.partition(".")[0] not in table.roots and (
            not is_adapter or fullname.startswith("porter.")
        ):
            return None
        name = table.canonical(fullname, self.v1)
        if not _is_namespace(name) and find(name, self.keras3)[0] is None:
            raise _MissingModule(_missing(name, table.find(name, self.keras3)))
        return ModuleSpec(fullname, self, is_package=True)

    def create_module(self, spec: ModuleSpec) -> Any:
        parent, _, member = spec.name.rpartition(".")
        return getattr(sys.modules[parent], member) if parent else namespace(member, self.v1, self.keras3)

    def exec_module(self, module: types.ModuleType) -> None:
        """A namespace has no code to run."""


def install(v1: bool = False, keras3: bool = False, graph: bool | None = None) -> None:
    """Serve TensorFlow and Keras from the reference for the rest of this process.

    With `graph`, which defaults to `v1`, ops build a graph from the start.
    """
    roots = load_table().roots
    for name in [name for name in sys.modules if name.partition(".")[0] in roots]:
        del sys.modules[name]
    sys.meta_path.insert(0, _Importer(v1, keras3))
    if v1 if graph is None else graph:
        namespace("tensorflow.compat.v1").disable_eager_execution()
