"""The files of a TensorFlow 1 Saver: their names, which of them are kept, and the `checkpoint` list."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from typing import Any

from .bundles import BundleReader, is_checkpoint, write_bundle
from .checkpoint_state import remove_checkpoint, update_checkpoint_state
from .errors import NotFoundError


def open_checkpoint(save_path: Any) -> BundleReader:
    if save_path is None:
        raise ValueError("Can't load save_path when it is None.")
    if not is_checkpoint(save_path):
        raise ValueError(f"The passed save_path is not a valid checkpoint: {save_path}")
    return BundleReader(save_path)


def read_entry(reader: BundleReader, name: str) -> Any:
    if name not in reader.shapes:
        raise NotFoundError(f"Key {name} not found in checkpoint")
    return reader.read(name)


class SaverFiles:
    def __init__(self, max_to_keep: int | None, keep_every_n_hours: float, pad_step_number: bool) -> None:
        self._max_to_keep, self._digits = max_to_keep, 8 if pad_step_number else 0
        self._keep_seconds = keep_every_n_hours * 3600
        self._next_kept = time.time() + self._keep_seconds
        self._saved: dict[str, float] = {}

    @property
    def last_checkpoints(self) -> list[str]:
        return list(self._saved)

    def recover_last_checkpoints(self, checkpoint_paths: Iterable[str]) -> None:
        self._saved = {path: time.time() for path in checkpoint_paths if is_checkpoint(path)}

    def _write(
        self,
        arrays: dict[str, Any],
        save_path: Any,
        step: Any,
        latest_filename: str | None,
        write_state: bool,
    ) -> str:
        path = os.fspath(save_path)
        if step is not None:
            path = f"{path}-{int(step):0{self._digits}d}"
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        write_bundle(path, sorted(arrays.items()))
        if write_state:
            self._saved.pop(path, None)
            self._saved[path] = time.time()
            self._forget_oldest()
            update_checkpoint_state(os.path.dirname(path), path, list(self._saved), latest_filename)
        return path

    def _forget_oldest(self) -> None:
        while self._max_to_keep and len(self._saved) > self._max_to_keep:
            if self._saved.pop(path := next(iter(self._saved))) > self._next_kept:
                self._next_kept += self._keep_seconds
            else:
                remove_checkpoint(path)
