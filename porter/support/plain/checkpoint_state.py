"""The text file `checkpoint`, which lists a folder's checkpoints, and access to their tensors by name."""

from __future__ import annotations

import glob
import os
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .bundles import BundleReader, is_checkpoint
from .damage import BadFileError
from .files import local_path, write_file
from .messages import message
from .replicas import is_chief


def get_checkpoint_state(checkpoint_dir: Any, latest_filename: str | None = None) -> Any:
    folder = local_path(checkpoint_dir)
    path = os.path.join(folder, latest_filename or "checkpoint")
    if not os.path.isfile(path):
        return None
    state = message("CheckpointState")
    from google.protobuf import text_format

    try:
        with open(path, encoding="utf-8") as file:
            text_format.Merge(file.read(), state)
    except (text_format.ParseError, UnicodeDecodeError) as error:
        cure = 'mend it to read: model_checkpoint_path: "NAME"'
        raise BadFileError(path, f"it is not a list of checkpoints ({error})", cure) from None
    if not state.model_checkpoint_path:
        raise BadFileError(path, "it names no checkpoint", 'add the line model_checkpoint_path: "NAME"')
    state.model_checkpoint_path = os.path.join(folder, state.model_checkpoint_path)
    state.all_model_checkpoint_paths[:] = [os.path.join(folder, p) for p in state.all_model_checkpoint_paths]
    return state


def update_checkpoint_state(
    save_dir: Any,
    model_checkpoint_path: Any,
    all_model_checkpoint_paths: Sequence[Any] | None = None,
    latest_filename: str | None = None,
    all_model_checkpoint_timestamps: Sequence[float] | None = None,
    last_preserved_timestamp: float | None = None,
) -> None:
    """Paths are stored relative to the folder, so that it can be moved."""
    folder = local_path(save_dir) or "."
    latest, *paths = (
        os.path.relpath(local_path(path), folder)
        for path in (model_checkpoint_path, *(all_model_checkpoint_paths or ()))
    )
    state = message(
        "CheckpointState",
        model_checkpoint_path=latest,
        all_model_checkpoint_paths=paths if paths[-1:] == [latest] else [*paths, latest],
        all_model_checkpoint_timestamps=all_model_checkpoint_timestamps,
        last_preserved_timestamp=last_preserved_timestamp,
    )
    from google.protobuf import text_format

    write_file(os.path.join(folder, latest_filename or "checkpoint"), text_format.MessageToString(state))


def checkpoint_exists(checkpoint_prefix: Any) -> bool:
    return is_checkpoint(checkpoint_prefix)


def latest_checkpoint(checkpoint_dir: Any, latest_filename: str | None = None) -> str | None:
    state = get_checkpoint_state(checkpoint_dir, latest_filename)
    return state.model_checkpoint_path if state and is_checkpoint(state.model_checkpoint_path) else None


def remove_checkpoint(checkpoint_prefix: Any) -> None:
    prefix = glob.escape(local_path(checkpoint_prefix))
    for suffix in (".index", ".data-?????-of-?????", ".meta"):
        for path in glob.glob(prefix + suffix) if is_chief() else ():
            os.remove(path)


def checkpoints_iterator(
    checkpoint_dir: Any,
    min_interval_secs: float = 0,
    timeout: float | None = None,
    timeout_fn: Callable[[], bool] | None = None,
) -> Iterator[str]:
    last, since = None, time.monotonic()
    while True:
        if (latest := latest_checkpoint(checkpoint_dir)) is not None and latest != last:
            last, found = latest, time.monotonic()
            yield latest
            time.sleep(max(found + min_interval_secs - time.monotonic(), 0))
            since = time.monotonic()
        elif timeout is None or time.monotonic() + 1 - since <= timeout:
            time.sleep(1)
        elif timeout_fn is None or timeout_fn():
            return
        else:
            since = time.monotonic()


def checkpoint_prefix(ckpt_dir_or_file: Any) -> str:
    """A prefix, from itself or from a folder of checkpoints."""
    path = local_path(ckpt_dir_or_file)
    if not os.path.isdir(path):
        return path
    if (latest := latest_checkpoint(path)) is None:
        raise ValueError(
            f"{path}: no `checkpoint` file here names a checkpoint; give the checkpoint's prefix"
        )
    return latest


class BaseCheckpointReader:
    """A checkpoint's tensors, by name."""

    def __init__(self, filepattern: Any) -> None:
        self._bundle = BundleReader(checkpoint_prefix(filepattern))

    def has_tensor(self, tensor_str: Any) -> bool:
        return os.fsdecode(tensor_str) in self._bundle.shapes

    def get_tensor(self, tensor_str: Any) -> Any:
        return self._bundle.read(os.fsdecode(tensor_str))[()]

    def get_variable_to_shape_map(self) -> dict[str, list[int]]:
        return {name: list(shape) for name, shape in self._bundle.shapes.items()}

    def debug_string(self) -> bytes:
        shapes = {name: ",".join(map(str, shape)) for name, shape in self._bundle.shapes.items()}
        names = {"float32": "float", "float64": "double", "float16": "half"}
        return "".join(
            f"{name} (DT_{names.get(dtype, dtype).upper()}) [{shapes[name]}]\n"
            for name, dtype in self._bundle.dtypes.items()
        ).encode()


def list_variables(ckpt_dir_or_file: Any) -> list[tuple[str, list[int]]]:
    return sorted(BaseCheckpointReader(ckpt_dir_or_file).get_variable_to_shape_map().items())


def load_variable(ckpt_dir_or_file: Any, name: str) -> Any:
    return BaseCheckpointReader(ckpt_dir_or_file).get_tensor(name.removesuffix(":0"))
