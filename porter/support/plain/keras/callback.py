"""The callback protocol, and the two callbacks that every `fit` has."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import nest
from .progress import Progbar

Logs = dict[str, Any]


class Callback:
    model: Any = None
    params: Any = None
    validation_data: Any = None

    def __init__(self) -> None:
        """A subclass need not call this."""

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params

    def set_model(self, model: Any) -> None:
        self.model = model

    def on_train_begin(self, logs: dict[str, float] | None = None) -> None: ...
    def on_train_end(self, logs: dict[str, float] | None = None) -> None: ...
    def on_test_begin(self, logs: dict[str, float] | None = None) -> None: ...
    def on_test_end(self, logs: dict[str, float] | None = None) -> None: ...
    def on_predict_begin(self, logs: dict[str, float] | None = None) -> None: ...
    def on_predict_end(self, logs: dict[str, float] | None = None) -> None: ...
    def on_epoch_begin(self, epoch: int, logs: dict[str, float] | None = None) -> None: ...
    def on_epoch_end(self, epoch: int, logs: dict[str, float] | None = None) -> None: ...
    def on_batch_begin(self, batch: int, logs: dict[str, float] | None = None) -> None: ...
    def on_batch_end(self, batch: int, logs: dict[str, float] | None = None) -> None: ...
    def on_test_batch_begin(self, batch: int, logs: dict[str, float] | None = None) -> None: ...
    def on_test_batch_end(self, batch: int, logs: dict[str, float] | None = None) -> None: ...
    def on_predict_batch_begin(self, batch: int, logs: dict[str, float] | None = None) -> None: ...
    def on_predict_batch_end(self, batch: int, logs: dict[str, np.ndarray] | None = None) -> None: ...

    def on_train_batch_begin(self, batch: int, logs: dict[str, float] | None = None) -> None:
        self.on_batch_begin(batch, logs)

    def on_train_batch_end(self, batch: int, logs: dict[str, float] | None = None) -> None:
        self.on_batch_end(batch, logs)

    def _reads(self, *hooks: str) -> bool:
        """Whether a hook needs a step's results on the host, which makes the loop wait for the device."""
        return any(
            hook in vars(self) or getattr(type(self), hook) is not getattr(Callback, hook) for hook in hooks
        )


class History(Callback):
    def __init__(self) -> None:
        self.history: dict[str, list[float]] = {}
        self.epoch: list[int] = []

    def on_train_begin(self, logs: Logs | None = None) -> None:
        self.epoch = []
        self.model.history = self

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        self.epoch.append(epoch)
        for key, value in (logs or {}).items():
            self.history.setdefault(key, []).append(value)
        self.model.history = self


class ProgbarLogger(Callback):
    def __init__(self, count_mode: str = "steps", stateful_metrics: Any = None) -> None:
        self._bar = Progbar(None, verbose=0)
        self._seen = 0
        self._fitting = False

    def _begin(self) -> None:
        self._bar, self._seen = Progbar(self.params["steps"], verbose=self.params["verbose"]), 0

    def _show(self, logs: Logs | None, final: bool) -> None:
        if final or self._bar.is_due():
            plain = self.model._plain_logs(logs)
            shown = [
                (key, value) for key, value in plain.items() if isinstance(value, (int, float, np.number))
            ]
            self._bar.stateful_metrics.update(plain)
            self._bar.target = self._seen if final else self._bar.target
            self._bar.update(self._seen, shown, finalize=final)

    def _reads(self, *hooks: str) -> bool:
        return False

    def on_train_begin(self, logs: Logs | None = None) -> None:
        self._fitting = True

    def on_epoch_begin(self, epoch: int, logs: Logs | None = None) -> None:
        if self.params["verbose"] and self.params["epochs"] > 1:
            print(f"Epoch {epoch + 1}/{self.params['epochs']}")
        self._begin()

    def on_train_batch_end(self, batch: int, logs: Logs | None = None) -> None:
        self._seen = batch + 1
        self._show(logs, False)

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        self._show(logs, True)

    def on_test_begin(self, logs: Logs | None = None) -> None:
        if not self._fitting:
            self._begin()

    def on_test_batch_end(self, batch: int, logs: Logs | None = None) -> None:
        if not self._fitting:
            self.on_train_batch_end(batch, logs)

    def on_test_end(self, logs: Logs | None = None) -> None:
        if not self._fitting:
            self._show(logs, True)

    def on_predict_batch_end(self, batch: int, logs: Logs | None = None) -> None:
        self.on_test_batch_end(batch, None)

    on_predict_begin, on_predict_end = on_test_begin, on_test_end


def _to_all(hook: str) -> Any:
    def call(self: CallbackList, logs: Logs | None = None) -> None:
        logs = {} if logs is None else logs
        for callback in self.callbacks:
            getattr(callback, hook)(logs)

    return call


def _numbered(hook: str, *older: str) -> Any:
    def call(self: CallbackList, number: int, logs: Logs | None = None) -> None:
        logs = {} if logs is None else logs
        of_step = logs and "batch_end" in hook and self.model is not None
        if of_step and any(callback._reads(hook, *older) for callback in self.callbacks):
            logs = self.model._plain_logs(logs)
        for callback in self.callbacks:
            getattr(callback, hook)(number, logs)

    return call


class CallbackList:
    def __init__(
        self,
        callbacks: Any = None,
        add_history: bool = False,
        add_progbar: bool = False,
        model: Any = None,
        **params: Any,
    ) -> None:
        self.callbacks: list[Callback] = nest.flatten(callbacks) if callbacks else []
        self.model: Any = None
        for wanted, kind in ((add_history, History), (add_progbar, ProgbarLogger)):
            if wanted and not any(isinstance(callback, kind) for callback in self.callbacks):
                self.callbacks.append(kind())
        if model is not None:
            self.set_model(model)
        if params:
            self.set_params(params)

    def append(self, callback: Callback) -> None:
        self.callbacks.append(callback)

    def __iter__(self) -> Iterator[Callback]:
        return iter(self.callbacks)

    def set_model(self, model: Any) -> None:
        self.model = model
        for callback in self.callbacks:
            callback.set_model(model)

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params
        for callback in self.callbacks:
            callback.set_params(params)

    on_train_begin, on_train_end = _to_all("on_train_begin"), _to_all("on_train_end")
    on_test_begin, on_test_end = _to_all("on_test_begin"), _to_all("on_test_end")
    on_predict_begin, on_predict_end = _to_all("on_predict_begin"), _to_all("on_predict_end")
    on_epoch_begin, on_epoch_end = _numbered("on_epoch_begin"), _numbered("on_epoch_end")
    on_batch_begin = on_train_batch_begin = _numbered("on_train_batch_begin")
    on_batch_end = on_train_batch_end = _numbered("on_train_batch_end", "on_batch_end")
    on_test_batch_begin, on_test_batch_end = _numbered("on_test_batch_begin"), _numbered("on_test_batch_end")
    on_predict_batch_begin = _numbered("on_predict_batch_begin")
    on_predict_batch_end = _numbered("on_predict_batch_end")
