"""Finds out what kind of weight file a path is, and what it holds."""

from __future__ import annotations

import contextlib
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from porter.errors import PorterError
from porter.support.plain.bundles import BundleReader, is_checkpoint
from porter.support.plain.checkpoint_state import latest_checkpoint
from porter.support.plain.damage import BadFileError
from porter.support.plain.errors import OpError
from porter.support.plain.keras_files import KerasFile, is_keras_file
from porter.support.plain.stored_dtypes import storage_dtype

_PART_OF_CHECKPOINT = re.compile(r"\.(index|meta|data-\d{5}-of-\d{5})$")
_OBJECT_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH"


@dataclass(frozen=True)
class StoredTensor:
    key: str  # in the original file
    name: str  # in the safetensors file
    dtype: str
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * storage_dtype(self.dtype).itemsize


@dataclass(frozen=True)
class WeightFile:
    path: Path
    kind: str
    tensors: list[StoredTensor]


def _checkpoint_prefix(path: Path) -> str:
    if path.name in ("checkpoint", "saved_model.pb") and path.is_file():
        path = path.parent
    if not path.is_dir():
        return _PART_OF_CHECKPOINT.sub("", str(path))
    if is_checkpoint(prefix := path / "variables" / "variables"):
        return str(prefix)
    if latest := latest_checkpoint(path):
        return latest
    raise PorterError("this folder has no SavedModel and no list of checkpoints; name a file in it", path)


@contextlib.contextmanager
def open_weights(path: Path) -> Iterator[BundleReader | KerasFile]:
    """The file's reader. Whatever goes wrong with it is raised as a PorterError."""
    try:
        if is_keras_file(path):
            reader: BundleReader | KerasFile = KerasFile(path)
        elif is_checkpoint(prefix := _checkpoint_prefix(path)):
            reader = BundleReader(prefix)
        elif prefix != str(path):
            raise PorterError("this checkpoint's index is missing; put it beside its data", f"{prefix}.index")
        else:
            cause = (
                "this is not a file of weights" if path.exists() else "there is no such file or checkpoint"
            )
            raise PorterError(f"{cause}; give a checkpoint, a SavedModel, or an .h5 or .keras file", path)
        with reader:
            yield reader
    except BadFileError as error:
        raise PorterError(f"{error.cause}; {error.cure}", error.path) from None
    except OpError as error:
        raise PorterError(error.message) from None
    except ImportError as error:
        raise PorterError(str(error), path) from None


def _short_name(key: str) -> str:
    return (
        key.removesuffix("/.ATTRIBUTES/VARIABLE_VALUE")
        .removesuffix(":0")
        .replace("/.", "/")
        .replace("/", ".")
    )


def describe(path: Path, reader: BundleReader | KerasFile) -> WeightFile:
    if isinstance(reader, KerasFile):
        kind = (
            "Keras 2 HDF5 file"
            if reader.legacy
            else "Keras archive"
            if reader.config
            else "Keras weights file"
        )
    else:
        kind = f"TensorFlow {2 if _OBJECT_GRAPH in reader.shapes else 1} checkpoint"
    names = {key: _short_name(key) for key in reader.shapes if key != _OBJECT_GRAPH}
    uses = Counter(names.values())
    tensors = [
        StoredTensor(key, name if uses[name] == 1 else key, reader.dtypes[key], reader.shapes[key])
        for key, name in names.items()
    ]
    return WeightFile(path, kind, tensors)


def list_weights(path: Path | str) -> WeightFile:
    with open_weights(Path(path)) as reader:
        return describe(Path(path), reader)
