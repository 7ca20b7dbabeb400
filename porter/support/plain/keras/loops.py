"""`fit`, `evaluate` and `predict`."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from .. import nest
from .batches import Batches, split_off, unpack_x_y_sample_weight
from .callback import Callback, CallbackList, History
from .settings import is_keras3
from .training import StepLogic


class LoopLogic(StepLogic):
    """The arguments about workers are accepted, and batches are made in the calling thread."""

    history: Any = None
    stop_training: bool = False
    stop_evaluating: bool = False
    stop_predicting: bool = False
    _resume_at: int = 0  # an epoch, set by a callback that restores a backup

    def _callback_list(
        self, given: Any, verbose: Any, epochs: int, data: Batches, history: bool
    ) -> CallbackList:
        if isinstance(given, CallbackList):
            return given
        verbose = 1 if verbose == "auto" else verbose
        return CallbackList(
            given, history, verbose != 0, self, verbose=verbose, epochs=epochs, steps=data.steps
        )

    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        epochs: int = 1,
        verbose: int | str = "auto",
        callbacks: Sequence[Callback] | None = None,
        validation_split: float = 0.0,
        validation_data: Any = None,
        shuffle: bool | str = True,
        class_weight: dict[int, float] | None = None,
        sample_weight: Any = None,
        initial_epoch: int = 0,
        steps_per_epoch: int | None = None,
        validation_steps: int | None = None,
        validation_batch_size: int | None = None,
        validation_freq: int | Container[int] = 1,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        *,
        nb_epoch: int | None = None,
    ) -> History:
        self._compiled()
        host, given, epochs = self._host, (x, y, sample_weight), epochs if nb_epoch is None else nb_epoch
        if validation_split and validation_data is None:
            given, validation_data = split_off(host, given, validation_split)
        data = Batches(
            host, given, batch_size, steps_per_epoch, shuffle, class_weight, epochs - initial_epoch
        )
        listeners = self._callback_list(callbacks, verbose, epochs, data, True)
        held_out: Batches | None = None
        logs: Any = None
        self.stop_training, self._resume_at = False, 0
        data.restart()
        listeners.on_train_begin()
        for epoch in range(max(initial_epoch, self._resume_at), epochs):
            self.reset_metrics()
            listeners.on_epoch_begin(epoch)
            logs = self._run_train_epoch(data, listeners, logs)
            due = (
                (epoch + 1) % validation_freq == 0
                if isinstance(validation_freq, int)
                else epoch + 1 in validation_freq
            )
            if validation_data is not None and due:
                size = validation_batch_size or batch_size
                held_out = held_out or Batches(
                    host, unpack_x_y_sample_weight(validation_data), size, validation_steps
                )
                logs.update(
                    {f"val_{key}": value for key, value in self._run_test_epoch(held_out, listeners).items()}
                )
            logs = self._plain_logs(logs)
            listeners.on_epoch_end(epoch, logs)
            if self.stop_training:
                break
            data.end_epoch()
            if data.exhausted:
                break
        if epochs > 0 and getattr(self.optimizer, "use_ema", False):
            self.optimizer.finalize_variable_values(self.trainable_weights)
        listeners.on_train_end(logs)
        return self.history

    def _run_train_epoch(self, data: Batches, listeners: CallbackList, earlier: Any) -> dict[str, Any]:
        logs = None
        for step, batch in enumerate(data.epoch()):
            listeners.on_train_batch_begin(step)
            logs = self._run_train_step(batch)
            listeners.on_train_batch_end(step, logs)
            if self.stop_training:
                break
        if logs is None and earlier is None:
            raise ValueError("the training data has no batches, or train_step returned nothing")
        return self._final_logs(self.get_metrics_result() if logs is None else logs)

    def _run_test_epoch(self, data: Batches, listeners: CallbackList) -> dict[str, Any]:
        logs = {}
        self.stop_evaluating = False
        data.restart()
        listeners.on_test_begin()
        self.reset_metrics()
        for step, batch in enumerate(data.epoch()):
            listeners.on_test_batch_begin(step)
            logs = self._run_without_gradient(self.test_step, batch)
            listeners.on_test_batch_end(step, logs)
            if self.stop_evaluating:
                break
        data.end_epoch()
        logs = self._plain_logs(self._final_logs(logs))
        listeners.on_test_end(logs)
        return logs

    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        verbose: int | str = "auto",
        sample_weight: Any = None,
        steps: int | None = None,
        callbacks: Sequence[Callback] | None = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        return_dict: bool = False,
    ) -> float | list[float] | dict[str, float]:
        self._compiled()
        data = Batches(self._host, (x, y, sample_weight), batch_size, steps)
        listeners = self._callback_list(callbacks, verbose, 1, data, not is_keras3())
        return self._reported(self._run_test_epoch(data, listeners), return_dict)

    def predict(
        self,
        x: Any,
        batch_size: int | None = None,
        verbose: int | str = "auto",
        steps: int | None = None,
        callbacks: Sequence[Callback] | None = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
    ) -> np.ndarray | list[np.ndarray]:
        data = Batches(self._host, (x, None, None), batch_size, steps)
        listeners = self._callback_list(callbacks, verbose, 1, data, False)
        results = []
        self.stop_predicting = False
        listeners.on_predict_begin()
        for step, batch in enumerate(data.epoch()):
            listeners.on_predict_batch_begin(step)
            outputs = self._run_without_gradient(self.predict_step, batch)
            results.append(nest.map_structure(lambda x: x if x is None else self._host.numpy(x), outputs))
            listeners.on_predict_batch_end(step, {"outputs": results[-1]})
            if self.stop_predicting:
                break
        data.end_epoch()
        if not results:
            raise ValueError("the data has no batches")
        listeners.on_predict_end()
        return nest.map_structure(_joined, *results)

    def predict_proba(self, x: Any, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
        return np.asarray(self.predict(x, batch_size, verbose))

    def predict_classes(self, x: Any, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
        scores = self.predict_proba(x, batch_size, verbose)
        return scores.argmax(axis=-1) if scores.shape[-1] > 1 else (scores > 0.5).astype("int32")

    def fit_generator(
        self,
        generator: Any,
        steps_per_epoch: int | None = None,
        epochs: int = 1,
        verbose: int = 1,
        callbacks: Sequence[Callback] | None = None,
        validation_data: Any = None,
        validation_steps: int | None = None,
        validation_freq: int = 1,
        class_weight: dict[int, float] | None = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        shuffle: bool = True,
        initial_epoch: int = 0,
    ) -> History:
        return self.fit(
            generator,
            epochs=epochs,
            verbose=verbose,
            callbacks=callbacks,
            validation_data=validation_data,
            shuffle=shuffle,
            class_weight=class_weight,
            initial_epoch=initial_epoch,
            steps_per_epoch=steps_per_epoch,
            validation_steps=validation_steps,
            validation_freq=validation_freq,
        )

    def evaluate_generator(
        self,
        generator: Any,
        steps: int | None = None,
        callbacks: Sequence[Callback] | None = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        verbose: int = 0,
    ) -> float | list[float] | dict[str, float]:
        return self.evaluate(generator, steps=steps, callbacks=callbacks, verbose=verbose)

    def predict_generator(
        self,
        generator: Any,
        steps: int | None = None,
        callbacks: Sequence[Callback] | None = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        verbose: int = 0,
    ) -> np.ndarray | list[np.ndarray]:
        return self.predict(generator, steps=steps, callbacks=callbacks, verbose=verbose)


def _joined(*parts: Any) -> Any:
    if parts[0] is None or (len(parts) == 1 and not np.ndim(parts[0])):
        return parts[0]
    return np.concatenate([np.atleast_1d(part) for part in parts])
