"""Tells which TensorFlow and which Keras a program was written for."""

from __future__ import annotations

import ast
import os
import re
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from porter.errors import PorterError
from porter.sources.files import SourceFile
from porter.sources.project import imported_names, load_project

Version = tuple[int, int]
LATEST = {("tf", 1): (1, 15), ("tf", 2): (2, 22), ("keras", 2): (2, 22), ("keras", 3): (3, 16)}
LAST_LEGACY_OPTIMIZERS = (2, 10)

_GRAPH = re.compile(
    r"(Session|InteractiveSession|placeholder\w*|sparse_placeholder|get_variable|variable_scope"
    r"|global_variables_initializer|initialize_all_variables|disable_v2_behavior|disable_eager_execution"
    r"|train\.(Saver|Supervisor|Monitored\w+)|estimator\.(Estimator|EstimatorSpec|tpu)|contrib\.slim)\b"
)
_V1_ONLY = re.compile(
    r"(contrib|app|flags|logging|gfile|layers|log|random_(normal|uniform)|truncated_normal|set_random_seed"
    r"|to_float|to_int32|enable_eager_execution|ConfigProto|assign\w*|train\.\w+Optimizer|python_io)\b"
)
_KERAS3 = re.compile(r"keras\.(ops|random|Layer|Variable|Operation|Function|tree|config\.backend)\b")
_KERAS2 = re.compile(
    r"keras\.(backend\.(?!clear_session|floatx|set_floatx|epsilon|backend|image_data_format)\w|engine"
    r"|preprocessing\.text|optimizers\.legacy|utils\.(np_utils|generic_utils)|layers\.(core|experimental))"
)
_PIN = re.compile(
    r"(?<![\w-])(tensorflow(?:[-_](?:gpu|cpu|macos))?|keras|tf[-_]keras)\s*(==?|~=|<=?|>=?)\s*(\d+)(?:\.(\d+))?",
    re.I,
)
_NAMES: weakref.WeakKeyDictionary[SourceFile, set[str]] = weakref.WeakKeyDictionary()


@dataclass(frozen=True)
class Dialect:
    tensorflow: Version = LATEST["tf", 2]
    keras: Version = LATEST["keras", 2]
    graph: bool = False  # ops build a graph that a Session runs
    keras_assumed: bool = False  # Keras is used, and nothing told its versions apart

    @property
    def v1(self) -> bool:
        """Whether `import tensorflow` means TensorFlow 1."""
        return self.tensorflow < (2, 0)

    @property
    def keras3(self) -> bool:
        return self.keras >= (3, 0)

    def __str__(self) -> str:
        text = "TensorFlow {}.{} {}, Keras {}.{}".format(
            *self.tensorflow, "graph" if self.graph else "eager", *self.keras
        )
        return f"{text} (assumed; --keras 3 overrides it)" if self.keras_assumed else text


def detect_dialect(source: Path, tf: str | None = None, keras: str | None = None) -> Dialect:
    """Detect the dialect of a folder, or of a script together with the files that it imports."""
    project = load_project(source)
    pending = list(project.files.values())
    files = {file.path: file for file in pending}
    while pending and source.is_file():
        for file in _local_imports(pending.pop(), source.parent):
            if file.path not in files:
                files[file.path] = file
                pending.append(file)
    return dialect_of(list(files.values()), read_pins(project.root), tf, keras)


def _local_imports(file: SourceFile, root: Path) -> Iterator[SourceFile]:
    for name, level in imported_names(file):
        parts = name.split(".")
        for count in range(1, len(parts) + 1):
            base = (file.path.parent if level else root).joinpath(*parts[:count])
            for path in (Path(f"{base}.py"), base / "__init__.py"):
                try:
                    yield from load_project(path).files.values()
                except PorterError:
                    continue


def read_pins(root: Path) -> dict[str, Version]:
    """Read the versions of TensorFlow and Keras that the project's requirement files ask for."""
    patterns = (
        "requirements*.txt",
        "environment*.y*ml",
        "conda*.y*ml",
        "setup.py",
        "setup.cfg",
        "pyproject.toml",
    )
    paths = (path for pattern in patterns for path in sorted(root.glob(pattern)) if os.access(path, os.R_OK))
    # Dropping the zero bytes reads the UTF-16 that PowerShell's `pip freeze >` writes.
    texts = (path.read_bytes().replace(b"\0", b"").decode("latin-1") for path in paths if path.is_file())
    return _pins_in("\n".join(texts))


def _pins_in(text: str) -> dict[str, Version]:
    pins: dict[str, Version] = {}
    text = re.sub(r"%tensorflow_version\s+(\d)", r"tensorflow==\1", re.sub(r"#.*", "", text))
    for package, relation, major, minor in _PIN.findall(text):
        name = "tf" if package.lower().startswith("tensorflow") else "keras"
        version = (int(major), int(minor or 0))
        if relation == "<":
            older = LATEST.get((name, version[0] - 1), version)
            pins[name] = (version[0], version[1] - 1) if version[1] else older
        elif relation.startswith(">") or not minor:
            if (name, version[0]) in (("keras", 3), ("tf", 2)) or not relation.startswith(">"):
                pins.setdefault(name, LATEST.get((name, version[0]), version))
        else:
            pins[name] = version
            if name == "tf" and version >= (2, 16):
                pins.setdefault("keras", LATEST["keras", 3])
    return pins


def dialect_of(
    files: Sequence[SourceFile], pins: dict[str, Version], tf: str | None = None, keras: str | None = None
) -> Dialect:
    pins = pins | _pins_in(
        "\n".join(magic for file in files if file.notebook for magic in file.notebook.magics)
    )
    names = {name for file in files for name in _names_of(file)}
    plain = {name.removeprefix("tensorflow.") for name in names if name.startswith("tensorflow.")}
    compat = {name.removeprefix("compat.v1.") for name in plain if name.startswith("compat.v1.")}

    eager = any(name.endswith("enable_eager_execution") for name in names)
    written_for_v1 = _any(_GRAPH, plain) or _any(_V1_ONLY, plain)
    # compat.v1.keras has TensorFlow 1's defaults, such as the recurrent layers' hard sigmoid.
    only_compat = all(name.startswith("compat.v1") or name == "compat" for name in plain)
    written_for_v1 |= only_compat and any(name.startswith("keras.layers") for name in compat)
    tapes = bool({"GradientTape", "function"} & (plain | compat))
    if tf:
        tensorflow = _version("tf", tf)
    elif written_for_v1:
        tensorflow = min(pins.get("tf", LATEST["tf", 1]), LATEST["tf", 1])
    else:
        tensorflow = pins.get("tf", LATEST["tf", 2])
        tensorflow = LATEST["tf", 2] if tapes and tensorflow < (2, 0) else tensorflow

    uses_keras = any(re.search(r"\b(tf_)?keras\b|^tensorflow\.optimizers", name) for name in names)
    graph = _any(_GRAPH, plain | compat) or "tf_slim" in {name.partition(".")[0] for name in names}
    graph = graph and not _has_session_only_for_keras(names, files)
    graph |= tensorflow < (2, 0) and bool(plain) and not uses_keras and not tapes

    assumed = False
    if keras:
        version = _version("keras", keras)
    elif any(map(_KERAS3.search, names)) or pins.get("keras", (2, 0)) >= (3, 0):
        version = max(pins.get("keras", LATEST["keras", 3]), (3, 0))
    elif "keras" in pins or tensorflow < (2, 16):
        version = pins.get("keras") or (tensorflow if tensorflow >= (2, 0) else (2, 2))
    elif uses_keras and _has_legacy_optimizer(files):
        version = LAST_LEGACY_OPTIMIZERS
    elif _opens_keras3_file(files) and not any(map(_KERAS2.search, names)):
        version = LATEST["keras", 3]
    else:
        version = LATEST["keras", 2]
        told = any(_KERAS2.search(name) or name.startswith("tf_keras") for name in names)
        assumed = uses_keras and not told and not any(re.search(r"\bnb_epoch=", file.text) for file in files)
    return Dialect(tensorflow, version, graph and not eager, assumed)


def _has_session_only_for_keras(names: set[str], files: Sequence[SourceFile]) -> bool:
    """Old Keras programs open a session only to set up the GPU, and never run it."""
    short = {name.removeprefix("tensorflow.").removeprefix("compat.v1.") for name in names}
    return (
        any("keras." in name for name in names)
        and any(name.endswith("Session") for name in short)
        and all(name.endswith("Session") for name in short if _GRAPH.match(name))
        and not any(getattr(node, "attr", "") in ("run", "eval") for file in files for node in file.nodes)
    )


def _any(pattern: re.Pattern[str], names: Iterable[str]) -> bool:
    return any(map(pattern.match, names))


def _version(name: str, text: str) -> Version:
    found = re.fullmatch(r"(\d+)(?:\.(\d+))?(?:\.\d+)?", text)
    if not found or (name, int(found[1])) not in LATEST:
        known = " or ".join(str(major) for package, major in LATEST if package == name)
        raise PorterError(f"--{name} {text} is not a known version; give {known}, or a release such as 2.10")
    return (int(found[1]), int(found[2])) if found[2] else LATEST[name, int(found[1])]


def _has_legacy_optimizer(files: Sequence[SourceFile]) -> bool:
    """Keras 2.11 stopped honouring `lr=` and `decay=`, so code that passes them is older."""
    calls = (node for file in files for node in file.nodes if isinstance(node, ast.Call))
    return any(
        re.search(r"(SGD|Adam|Adamax|Nadam|RMSprop|Adagrad|Adadelta)$", ast.unparse(call.func))
        for call in calls
        if any(keyword.arg in ("lr", "decay") for keyword in call.keywords)
    )


def _opens_keras3_file(files: Sequence[SourceFile]) -> bool:
    """Say whether a `.keras` archive that the code names lies beside it, written by Keras 3."""
    for file in files:
        for name in re.findall(r"""["']([^"'\n]+\.keras)["']""", file.text):
            if (path := file.path.parent / name).is_file():
                import zipfile

                try:
                    with zipfile.ZipFile(path) as archive, archive.open("metadata.json") as metadata:
                        return bool(re.search(rb'"keras_version":\s*"3', metadata.read(4096)))
                except (zipfile.BadZipFile, KeyError, OSError):
                    continue
    return False


def _names_of(file: SourceFile) -> set[str]:
    if file not in _NAMES:
        _NAMES[file] = set(_used_names(file))
    return _NAMES[file]


def _used_names(file: SourceFile) -> Iterator[str]:
    """Yield the dotted names that the file takes from its imports."""
    imported: dict[str, str] = {}
    for node in file.imports:
        if isinstance(node, ast.Import):
            for alias in node.names:
                root = alias.name.partition(".")[0]
                imported[alias.asname or root] = alias.name if alias.asname else root
                yield alias.name
        elif isinstance(node, ast.ImportFrom) and not node.level:
            for alias in node.names:
                imported[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                yield f"{node.module}.{alias.name}"
    imported.setdefault("tf", "tensorflow")  # it may come through a star import
    for node in [node for node in file.nodes if type(node) is ast.Attribute]:
        parts = []
        while isinstance(node, ast.Attribute):
            parts.append(node.attr)
            node = node.value
        if parts and isinstance(node, ast.Name) and node.id in imported:
            yield ".".join((imported[node.id], *reversed(parts)))
