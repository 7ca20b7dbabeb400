"""The TensorBoard callback."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from ..events import EventWriter
from ..summaries import histogram_summary, scalar_summary
from .callback import Callback, Logs


class TensorBoard(Callback):
    """Writes the logs and histograms of weights. There is no graph, profile or projector to write."""

    def __init__(
        self,
        log_dir: Any = "logs",
        histogram_freq: int = 0,
        write_graph: bool = True,
        write_images: bool = False,
        write_steps_per_second: bool = False,
        update_freq: int | str = "epoch",
        profile_batch: Any = 0,
        embeddings_freq: int = 0,
        embeddings_metadata: Any = None,
        *,
        batch_size: int | None = None,
        write_grads: bool = False,
    ) -> None:
        self.log_dir, self.histogram_freq = os.fspath(log_dir), histogram_freq
        self.update_freq = 1 if update_freq == "batch" else update_freq
        self._writers: dict[str, EventWriter] = {}
        self._step = 0

    def _write(self, run: str, summary: Any, step: int) -> None:
        if run not in self._writers:
            self._writers[run] = EventWriter(os.path.join(self.log_dir, run))
        self._writers[run].write(summary, step)

    def _write_logs(self, prefix: str, logs: Logs | None, step: int) -> None:
        for key, value in (logs or {}).items():
            if np.ndim(value) == 0 and not isinstance(value, str):
                run = "validation" if key.startswith("val_") else "train"
                self._write(
                    run, scalar_summary(f"{prefix}_{key.removeprefix('val_')}", np.asarray(value)), step
                )

    def _reads(self, *hooks: str) -> bool:
        return self.update_freq != "epoch" or type(self) is not TensorBoard

    def on_train_batch_end(self, batch: int, logs: Logs | None = None) -> None:
        if isinstance(self.update_freq, int) and self._step % self.update_freq == 0:
            self._write_logs("batch", logs, self._step)
        self._step += 1

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        self._write_logs("epoch", logs, epoch)
        if self.histogram_freq and epoch % self.histogram_freq == 0:
            host = self.model._host
            for weight in self.model.weights:
                name = getattr(weight, "path", None) or host.name_of(weight)
                self._write("train", histogram_summary(f"{name}/histogram", host.numpy(weight)), epoch)
        for writer in self._writers.values():
            writer.flush()

    def on_train_end(self, logs: Logs | None = None) -> None:
        while self._writers:
            self._writers.popitem()[1].close()
