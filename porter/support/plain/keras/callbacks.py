"""The built-in callbacks. They reach the framework only through the model."""

from __future__ import annotations

import csv
import inspect
import json
import math
import os
import shutil
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import dialect
from .callback import Callback, Logs
from .settings import is_keras3

_RISING = (
    "acc",
    "auc",
    "precision",
    "recall",
    "f1",
    "fbeta",
    "iou",
    "r2",
    "cosine",
    "true_",
    "sensitiv",
    "specific",
)


class _Monitoring(Callback):
    """Follows one entry of the logs."""

    def __init__(self, monitor: str, mode: str, min_delta: float = 0.0) -> None:
        self.monitor, self.mode, self.min_delta = monitor, mode, abs(min_delta)
        self.best: Any = None

    def _rises_in_keras2(self) -> bool:
        return "acc" in self.monitor

    def _sign(self) -> int:
        if self.mode in ("min", "max"):
            return 1 if self.mode == "max" else -1
        if not is_keras3():
            return 1 if self._rises_in_keras2() else -1
        name = self.monitor.removeprefix("val_")
        for metric in (each for listed in self.model.metrics for each in getattr(listed, "metrics", ())):
            if metric.name == name:
                kinds = (
                    f"{type(metric).__name__} {getattr(getattr(metric, '_fn', None), '__name__', '')} {name}"
                )
                rising = any(word in kinds.lower().replace("true", "true_") for word in _RISING)
                return 1 if getattr(metric, "_direction", "up" if rising else "down") == "up" else -1
        if name != "loss":
            raise ValueError(
                f"say whether {self.monitor!r} should rise or fall: pass mode='max' or mode='min'"
            )
        return -1

    def _current(self, logs: Logs | None) -> Any:
        if (value := (logs or {}).get(self.monitor)) is None:
            warnings.warn(
                f"{type(self).__name__} follows {self.monitor!r}, but the logs have {list(logs or ())}",
                stacklevel=2,
            )
        return value

    def _beats(self, value: float, other: float | None) -> bool:
        sign = self._sign()
        if other is None:
            return is_keras3() or sign * value > -math.inf
        return sign * value - self.min_delta > sign * other


class EarlyStopping(_Monitoring):
    def __init__(
        self,
        monitor: str = "val_loss",
        min_delta: float = 0,
        patience: int = 0,
        verbose: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
        restore_best_weights: bool = False,
        start_from_epoch: int = 0,
    ) -> None:
        super().__init__(monitor, mode, min_delta)
        self.patience, self.verbose, self.baseline = patience, verbose, baseline
        self.restore_best_weights, self.start_from_epoch = restore_best_weights, start_from_epoch
        self.wait = self.stopped_epoch = self.best_epoch = 0
        self.best_weights: Any = None

    def _rises_in_keras2(self) -> bool:
        return self.monitor.endswith(("acc", "accuracy", "auc"))

    def on_train_begin(self, logs: Logs | None = None) -> None:
        self.wait = self.stopped_epoch = self.best_epoch = 0
        self.best = self.best_weights = None

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        if (current := self._current(logs)) is None or epoch < self.start_from_epoch:
            return
        self.wait += 1
        improved = self._beats(current, self.best)
        if improved or (self.restore_best_weights and self.best_weights is None):
            self.best_epoch = epoch
            self.best_weights = self.model.get_weights() if self.restore_best_weights else None
        if improved:
            self.best = current
            if self.baseline is None or self._beats(current, self.baseline):
                self.wait = 0
        elif self.wait >= self.patience and epoch > 0:
            self.stopped_epoch, self.model.stop_training = epoch, True

    def on_train_end(self, logs: Logs | None = None) -> None:
        if self.stopped_epoch and self.verbose:
            print(f"Epoch {self.stopped_epoch + 1}: early stopping")
        # Up to Keras 2.15 a run that was not stopped keeps its last weights.
        if self.best_weights is not None and (self.stopped_epoch or dialect.KERAS >= (2, 16)):
            if self.verbose:
                print(f"Going back to the weights of the best epoch, {self.best_epoch + 1}")
            self.model.set_weights(self.best_weights)


def _learning_rate(model: Any) -> Any:
    rate = model._host.numpy(model._host.tensor(model.optimizer.learning_rate))
    return float(rate) if is_keras3() else rate


def _log_learning_rate(model: Any, logs: Logs | None) -> None:
    if logs is not None:
        logs["learning_rate" if is_keras3() else "lr"] = _learning_rate(model)


class ReduceLROnPlateau(_Monitoring):
    def __init__(
        self,
        monitor: str = "val_loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 0,
        mode: str = "auto",
        min_delta: float = 1e-4,
        cooldown: int = 0,
        min_lr: float = 0.0,
        *,
        epsilon: float | None = None,
    ) -> None:
        if factor >= 1:
            raise ValueError(f"the factor must be below 1, not {factor}")
        super().__init__(monitor, mode, min_delta if epsilon is None else epsilon)
        self.factor, self.patience, self.verbose = factor, patience, verbose
        self.cooldown, self.min_lr = cooldown, min_lr
        self.wait = self.cooldown_counter = 0

    def on_train_begin(self, logs: Logs | None = None) -> None:
        self.best, self.wait, self.cooldown_counter = None, 0, 0

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        _log_learning_rate(self.model, logs)
        if (current := self._current(logs)) is None:
            return
        if self.cooldown_counter:
            self.cooldown_counter, self.wait = self.cooldown_counter - 1, 0
        if self._beats(current, self.best):
            self.best, self.wait = current, 0
        elif not self.cooldown_counter:
            self.wait += 1
            rate = _learning_rate(self.model)
            if self.wait >= self.patience and rate > np.float32(self.min_lr):
                self.model.optimizer.learning_rate = rate = float(max(rate * self.factor, self.min_lr))
                self.cooldown_counter, self.wait = self.cooldown, 0
                if self.verbose:
                    print(f"\nEpoch {epoch + 1}: the learning rate goes down to {rate}")


class LearningRateScheduler(Callback):
    def __init__(self, schedule: Callable[[int, float], Any], verbose: int = 0) -> None:
        self.schedule, self.verbose = schedule, verbose

    def on_epoch_begin(self, epoch: int, logs: Logs | None = None) -> None:
        arguments: Any = (epoch, float(_learning_rate(self.model)))
        try:
            inspect.signature(self.schedule).bind(*arguments)
        except TypeError:
            arguments = (epoch,)
        self.model.optimizer.learning_rate = rate = float(self.schedule(*arguments))
        if self.verbose:
            print(f"\nEpoch {epoch + 1}: the learning rate is {rate}")

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        _log_learning_rate(self.model, logs)


class ModelCheckpoint(_Monitoring):
    def __init__(
        self,
        filepath: Any,
        monitor: str = "val_loss",
        verbose: int = 0,
        save_best_only: bool = False,
        save_weights_only: bool = False,
        mode: str = "auto",
        save_freq: int | str = "epoch",
        *,
        initial_value_threshold: float | None = None,
        period: int = 1,
    ) -> None:
        if save_freq != "epoch" and not isinstance(save_freq, int):
            raise ValueError(f"save_freq must be 'epoch' or a number of batches, not {save_freq!r}")
        super().__init__(monitor, mode)
        self.filepath, self.verbose, self.best = os.fspath(filepath), verbose, initial_value_threshold
        self.save_best_only, self.save_weights_only = save_best_only, save_weights_only
        self.save_freq, self.period = save_freq, period
        self._epoch = self._since = 0

    def _rises_in_keras2(self) -> bool:
        return "acc" in self.monitor or self.monitor.startswith("fmeasure")

    def _reads(self, *hooks: str) -> bool:
        return self.save_freq != "epoch" or type(self) is not ModelCheckpoint

    def on_epoch_begin(self, epoch: int, logs: Logs | None = None) -> None:
        self._epoch = epoch

    def on_train_batch_end(self, batch: int, logs: Logs | None = None) -> None:
        if isinstance(self.save_freq, int):
            self._count(self.save_freq, {"batch": batch + 1, **(logs or {})})

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        self._epoch = epoch
        if self.save_freq == "epoch":
            self._count(self.period, logs or {})

    def _count(self, period: int, logs: Logs) -> None:
        self._since = (self._since + 1) % period
        if self._since:
            return
        if self.save_best_only:
            if (current := self._current(logs)) is None:
                if not is_keras3():
                    return
            elif self._beats(current, self.best):
                self.best = current
            else:
                return
        path = self.filepath.format(epoch=self._epoch + 1, **logs)
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        if self.verbose:
            print(f"\nEpoch {self._epoch + 1}: saving to {path}")
        (self.model.save_weights if self.save_weights_only else self.model.save)(path)


class BackupAndRestore(Callback):
    """Saves after each epoch, and resumes an interrupted `fit` from there."""

    def __init__(self, backup_dir: Any, save_freq: str = "epoch", delete_checkpoint: bool = True) -> None:
        if save_freq != "epoch":
            raise NotImplementedError("BackupAndRestore is ported for save_freq='epoch' only")
        self.backup_dir, self.delete_checkpoint = os.fspath(backup_dir), delete_checkpoint
        self._weights = os.path.join(self.backup_dir, "latest.weights.h5")
        self._progress = os.path.join(self.backup_dir, "training_metadata.json")

    def on_train_begin(self, logs: Logs | None = None) -> None:
        if os.path.exists(self._progress):
            self.model.load_weights(self._weights)
            with open(self._progress) as file:
                self.model._resume_at = json.load(file)["epoch"]

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        os.makedirs(self.backup_dir, exist_ok=True)
        self.model.save_weights(self._weights)
        with open(self._progress, "w") as file:
            json.dump({"epoch": epoch + 1, "batch": 0}, file)

    def on_train_end(self, logs: Logs | None = None) -> None:
        if self.delete_checkpoint:
            shutil.rmtree(self.backup_dir, ignore_errors=True)


class TerminateOnNaN(Callback):
    def on_batch_end(self, batch: int, logs: Logs | None = None) -> None:
        if not np.isfinite((logs or {}).get("loss", 0.0)):
            print(f"Batch {batch}: the loss is not finite, so training stops")
            self.model.stop_training = True


class CSVLogger(Callback):
    def __init__(self, filename: Any, separator: str = ",", append: bool = False) -> None:
        self.filename, self.sep, self.append = os.fspath(filename), separator, append
        self.keys: list[str] | None = None

    def on_train_begin(self, logs: Logs | None = None) -> None:
        with open(self.filename, "a" if self.append else "w"):
            self.keys = None

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        logs = logs or {}
        if self.keys is None:
            self.keys = sorted(logs)
            if not any(key.startswith("val_") for key in logs):
                self.keys += [f"val_{key}" for key in self.keys]
        cells = [logs.get(key, "NA") for key in self.keys]
        cells = [f'"[{", ".join(map(str, cell))}]"' if np.ndim(cell) else cell for cell in cells]
        with open(self.filename, "a", newline="") as file:
            writer = csv.writer(file, delimiter=self.sep)
            if not file.tell():
                writer.writerow(["epoch", *self.keys])
            writer.writerow([epoch, *cells])


class LambdaCallback(Callback):
    def __init__(
        self,
        on_epoch_begin: Callable[[int, dict[str, float]], Any] | None = None,
        on_epoch_end: Callable[[int, dict[str, float]], Any] | None = None,
        *more: Callable[..., Any] | None,
        **hooks: Any,
    ) -> None:
        of_run = ["on_train_begin", "on_train_end"]
        of_batch = ["on_batch_begin", "on_batch_end"]
        hooks.update(zip(of_run + of_batch if is_keras3() else of_batch + of_run, more))
        hooks.update(on_epoch_begin=on_epoch_begin, on_epoch_end=on_epoch_end)
        vars(self).update({name: hook for name, hook in hooks.items() if hook is not None})
