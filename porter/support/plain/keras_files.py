"""Keras's weight files: HDF5 in the layouts of Keras 2 and Keras 3, and the `.keras` archive."""

from __future__ import annotations

import contextlib
import datetime
import json
import math
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, Self

import numpy as np

from . import dialect
from .damage import BadFileError, missing_package
from .files import atomic_path, local_path
from .stored_dtypes import from_storage

_WEIGHTS = "model.weights.h5"
_LARGEST_RATIO = 200  # Weights hardly compress, so data that claims to unpack to more is not weights.
_SMALL = 1 << 26


def _h5py() -> Any:
    try:
        import h5py
    except ImportError:
        raise missing_package("h5py", "reading and writing Keras's files") from None
    return h5py


def _text(value: Any) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def is_keras_file(path: Any) -> bool:
    if not os.path.isfile(path := local_path(path)):
        return False
    with open(path, "rb") as file:
        return file.read(4) in (b"\x89HDF", b"PK\3\4") or path.endswith((".h5", ".hdf5", ".keras"))


class KerasFile:
    """Reads one array at a time, by its path inside the HDF5 data. Nothing is unpickled or run."""

    def __init__(self, path: Any) -> None:
        self.path: str = local_path(path)
        self.config: Any = None
        self.training_config: Any = None
        self.keras_version: str | None = None
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.dtypes: dict[str, str] = {}
        self._limit = max(os.path.getsize(self.path) * _LARGEST_RATIO, _SMALL)
        h5py = _h5py()
        with contextlib.ExitStack() as stack, self._blamed("it is truncated, corrupt or not a Keras file"):
            file = stack.enter_context(open(self.path, "rb"))
            source = self._unpack(file, stack) if file.read(2) == b"PK" else self.path
            self._root = stack.enter_context(h5py.File(source, "r"))
            names: list[str] = []
            self._root.visit_links(names.append)
            for name in names:
                self._declare(name)
            attributes = self._root.attrs
            self.legacy: bool = "model_weights" in self._root or any(
                k.startswith("layer_names") for k in attributes
            )
            if "keras_version" in attributes:
                self.keras_version = _text(attributes["keras_version"])
            if "model_config" in attributes:
                self.config = json.loads(attributes["model_config"])
            if "training_config" in attributes:
                self.training_config = json.loads(attributes["training_config"])
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()

    @contextlib.contextmanager
    def _blamed(self, cause: str) -> Iterator[None]:
        """h5py and zipfile report damage with many kinds of error."""
        try:
            yield
        except (BadFileError, PermissionError):
            raise
        except (
            OSError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            RuntimeError,
            OverflowError,
            EOFError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise BadFileError(self.path, f"{cause} ({error})") from None

    def _check_size(self, name: str, size: int) -> None:
        if size > self._limit:
            raise BadFileError(self.path, f"{name} claims {size:,} bytes, far more than the file can hold")

    def _unpack(self, file: IO[bytes], stack: contextlib.ExitStack) -> IO[bytes]:
        """Copy the archive's weights to a temporary file, which also verifies their checksum."""
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                self._check_size(member.filename, member.file_size)
            if _WEIGHTS not in archive.namelist():
                raise BadFileError(
                    self.path, f"the archive has no {_WEIGHTS}", "save the model again as .keras"
                )
            self.config = json.loads(archive.read("config.json"))
            self.training_config = self.config.get("compile_config") or None
            self.keras_version = json.loads(archive.read("metadata.json")).get("keras_version")
            weights = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            with archive.open(_WEIGHTS) as packed:
                shutil.copyfileobj(packed, weights, 1 << 20)
        return weights

    def _declare(self, name: str) -> None:
        h5py, cure = _h5py(), "save the weights into one file"
        if not isinstance(self._root.get(name, getlink=True), h5py.HardLink):
            raise BadFileError(self.path, f"{name} is a link to other data", cure)
        if isinstance(found := self._root[name], h5py.Dataset):
            if found.external or found.is_virtual:
                raise BadFileError(self.path, f"{name} is stored in another file", cure)
            self._check_size(name, math.prod(found.shape) * found.dtype.itemsize)
            self.shapes[name] = found.shape
            self.dtypes[name] = "string" if found.dtype.kind in "OS" else found.dtype.name
            if found.dtype.kind == "V" and found.dtype.itemsize == 2:
                self.dtypes[name] = "bfloat16"

    def read_stored(self, name: str) -> np.ndarray:
        with self._blamed(f"{name} is missing or corrupt"):
            array = np.asarray(self._root[name][()])
            return array.view(np.uint16) if self.dtypes[name] == "bfloat16" else array

    def read(self, name: str) -> np.ndarray:
        """The array. bfloat16 is widened to float32."""
        return from_storage(self.read_stored(name), self.dtypes[name])

    def _listed(self, group: Any, attribute: str) -> list[str]:
        """A long list of names is split over numbered attributes."""
        if attribute in group.attrs:
            return [_text(name) for name in group.attrs[attribute]]
        names: list[str] = []
        for number in range(len(group.attrs)):
            names += map(_text, group.attrs.get(f"{attribute}{number}", ()))
        return names

    def _weights_in(self, group: Any) -> list[str]:
        paths = [f"{group.name}/{name}".lstrip("/") for name in self._listed(group, "weight_names")]
        for path in paths:
            if path not in self.shapes:
                raise BadFileError(self.path, f"the weight {path} is listed but missing")
        return paths

    def layer_weights(self) -> dict[str, list[str]]:
        """In Keras 2's layout: each layer's paths in order, then any `top_level_model_weights`."""
        with self._blamed("its list of layers is corrupt"):
            root = self._root["model_weights"] if "model_weights" in self._root else self._root  # noqa: SIM401
            found = {name: self._weights_in(root[name]) for name in self._listed(root, "layer_names")}
            if "top_level_model_weights" in root and (
                own := self._weights_in(root["top_level_model_weights"])
            ):
                found["top_level_model_weights"] = own
            return found

    def optimizer_weights(self) -> list[str]:
        """In Keras 2's layout: the paths of the optimizer's state, in order."""
        with self._blamed("its optimizer state is corrupt"):
            return (
                self._weights_in(self._root["optimizer_weights"]) if "optimizer_weights" in self._root else []
            )

    def variables_at(self, owner: str) -> list[str]:
        """In Keras 3's layout: the paths of one object's own variables, in order."""
        folder = f"{owner}/vars".lstrip("/")
        paths = [path for path in self.shapes if path.rpartition("/")[0] == folder]
        return sorted(paths, key=lambda path: (len(path), path))


def _json(config: Any) -> str:
    return json.dumps(config, default=lambda value: value.tolist())


def _keras_version() -> str:
    return ".".join(map(str, (*dialect.KERAS, 0, 0)[:3]))


def _write_group(group: Any, weights: Iterable[tuple[str, Any]]) -> None:
    names: list[str] = []
    for name, array in weights:
        names.append(f"{name}_{len(names)}" if name in group else name)
        group[names[-1]] = array
    group.attrs["weight_names"] = names


def write_legacy_h5(
    path: Any,
    layers: Mapping[str, Iterable[tuple[str, Any]]],
    config: Any = None,
    training_config: Any = None,
    optimizer: Iterable[tuple[str, Any]] = (),
) -> None:
    """Keras 2's layout: weights alone, or a whole model if `config` is given."""
    with atomic_path(path) as temporary, _h5py().File(temporary, "w") as file:
        root = file if config is None else file.create_group("model_weights")
        for group in (file, root):
            group.attrs.update(backend="tensorflow", keras_version=_keras_version())
        root.attrs["layer_names"] = [name for name in layers if name != "top_level_model_weights"]
        for name, weights in layers.items():
            _write_group(root.require_group(name), weights)
        for name, value in (("model_config", config), ("training_config", training_config)):
            if value is not None:
                file.attrs[name] = _json(value)
        if optimizer := list(optimizer):
            _write_group(file.create_group("optimizer_weights"), optimizer)


def _write_arrays(target: Any, arrays: Mapping[str, Any]) -> None:
    with _h5py().File(target, "w") as file:
        file.require_group("vars")
        for name, array in arrays.items():
            if array is None:
                file.require_group(name)
            else:
                file[name] = array


def write_weights_h5(path: Any, arrays: Mapping[str, Any]) -> None:
    """Keras 3's layout. A path whose value is None becomes an empty group."""
    with atomic_path(path) as temporary:
        _write_arrays(temporary, arrays)


def write_keras_archive(path: Any, config: Any, arrays: Mapping[str, Any]) -> None:
    saved = datetime.datetime.now().strftime("%Y-%m-%d@%H:%M:%S")
    with tempfile.TemporaryFile() as weights, atomic_path(path) as temporary:
        _write_arrays(weights, arrays)
        weights.seek(0)
        with zipfile.ZipFile(temporary, "w") as archive:
            archive.writestr("metadata.json", _json({"keras_version": _keras_version(), "date_saved": saved}))
            archive.writestr("config.json", _json(config))
            with archive.open(_WEIGHTS, "w", force_zip64=True) as member:
                shutil.copyfileobj(weights, member, 1 << 20)
