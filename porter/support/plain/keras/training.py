"""`compile`, and the steps that train, test and predict on one batch."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from .. import nest
from ..graph.state import running
from ..replicas import run_train_step
from ..tracking import restore_deferred
from .batches import as_batch, pack_x_y_sample_weight, unpack_x_y_sample_weight, with_class_weights
from .compiled import CompiledLoss, CompiledMetrics, reset_metric
from .host import Tensor, Tensors, TrainingHost
from .layer import LayerLogic
from .members import unique
from .settings import is_keras3


class Compilation:
    def __init__(self, loss: CompiledLoss, metrics: CompiledMetrics) -> None:
        self.loss, self.metrics = loss, metrics
        # Keras fixes which layers train: Keras 2 in compile, Keras 3 in the first step after it.
        self.trainable: list[tuple[Any, bool]] | None = None


class _OlderMetrics:
    """Keras 3's `compiled_metrics`, which feeds every metric, the running loss included."""

    def __init__(self, model: StepLogic) -> None:
        self._model = model

    def update_state(self, y: Tensors, y_pred: Tensors, sample_weight: Tensors = None) -> None:
        mean = type(self._model._compiled().loss.tracker)
        for metric in self._model.metrics:
            values = (y_pred,) if isinstance(metric, mean) else (y, y_pred)
            metric.update_state(*values, sample_weight=sample_weight)


class StepLogic(LayerLogic):
    _host: TrainingHost
    _compilation: Compilation | None = None
    optimizer: Any = None
    loss: Any = None
    output_names: Any = None
    run_eagerly: bool = False

    def compile(
        self,
        optimizer: Any = "rmsprop",
        loss: Callable[[Tensor, Tensor], Any] | Any = None,
        metrics: Iterable[Callable[[Tensor, Tensor], Any] | Any] | None = None,
        loss_weights: Any = None,
        weighted_metrics: Iterable[Callable[[Tensor, Tensor], Any] | Any] | None = None,
        run_eagerly: bool | None = None,
        steps_per_execution: int | None = None,
        jit_compile: Any = None,
        *,
        sample_weight_mode: Any = None,
        auto_scale_loss: bool = True,
        experimental_run_tf_function: bool = False,
    ) -> None:
        """Every step runs eagerly and by itself, so the settings about graphs have no effect."""
        if is_keras3() and metrics and all(isinstance(x, (int, float)) for x in nest.flatten(metrics)):
            metrics, loss_weights = loss_weights, metrics  # Keras 3 has these two in the other order
        host, names = self._host, self.output_names
        self.optimizer = None if optimizer is None else host.optimizer(optimizer)
        self.run_eagerly = bool(run_eagerly)
        if self.dtype_policy.name == "mixed_float16" and auto_scale_loss and self.optimizer is not None:
            self.optimizer = host.scaling_optimizer(self.optimizer)
        self._compilation = Compilation(
            CompiledLoss(host, loss, loss_weights, names),
            CompiledMetrics(host, metrics, weighted_metrics, names),
        )
        self.__dict__["loss"] = loss if loss is not None or is_keras3() else {}
        if not is_keras3():
            self._compilation.trainable = self._trainable_flags()
        restore_deferred(self)

    def _compiled(self) -> Compilation:
        if self._compilation is None:
            raise RuntimeError(f"compile the model {self.name!r} before training or testing it")
        return self._compilation

    @property
    def compiled_loss(self) -> Callable[..., Tensor]:
        if is_keras3():
            return lambda y, y_pred, sample_weight=None, regularization_losses=None: self.compute_loss(
                x=None, y=y, y_pred=y_pred, sample_weight=sample_weight
            )
        return self._compiled().loss

    @property
    def compiled_metrics(self) -> Any:
        return _OlderMetrics(self) if is_keras3() else self._compiled().metrics

    @property
    def metrics(self) -> list[Any]:
        if self._compilation is None:
            return self._inner_metrics()
        loss, metrics = self._compilation.loss, self._compilation.metrics
        if not is_keras3():
            return unique([*loss.metrics, *metrics.metrics, *self._inner_metrics()])
        given = [metrics] if metrics.given is not None or metrics.given_weighted is not None else []
        return [loss.tracker, *given, *loss.metrics, *self._inner_metrics()]

    @property
    def metrics_names(self) -> list[str]:
        return [metric.name for metric in self.metrics]

    def reset_metrics(self) -> None:
        for metric in self.metrics:
            reset_metric(metric)

    def get_metrics_result(self) -> dict[str, Tensor]:
        results = {}
        for metric in self.metrics:
            result = metric.result()
            results.update(result if isinstance(result, dict) else {metric.name: result})
        return results

    def compute_loss(
        self,
        x: Tensors = None,
        y: Tensors = None,
        y_pred: Tensors = None,
        sample_weight: Tensors = None,
        training: bool = True,
    ) -> Tensor:
        total = self._compiled().loss(y, y_pred, sample_weight, self.losses)
        if total is None and is_keras3():
            raise ValueError("there is no loss: give one to compile, or add one with add_loss")
        return total

    def compute_metrics(
        self, x: Tensors, y: Tensors, y_pred: Tensors, sample_weight: Tensors = None
    ) -> dict[str, Tensor]:
        self._compiled().metrics.update_state(y, y_pred, sample_weight)
        return self.get_metrics_result()

    def _tracked_loss(
        self, x: Tensors, y: Tensors, y_pred: Tensors, weights: Tensors, training: bool
    ) -> Tensor:
        if not is_keras3():
            return self.compute_loss(x, y, y_pred, weights)
        flag = {"training": training} if "training" in inspect.signature(self.compute_loss).parameters else {}
        loss = self.compute_loss(x=x, y=y, y_pred=y_pred, sample_weight=weights, **flag)
        self._compiled().loss.tracker.update_state(loss, sample_weight=nest.flatten(x)[0].shape[0])
        return loss

    def _call_for(self, x: Tensors, training: bool) -> Tensors:
        # Keras 3 gives no flag to a model whose method does not name one, and so none to its layers.
        if is_keras3() and "training" not in self._parameters_of_call().defaults:
            return self(x)
        return self(x, training=training)

    def train_step(self, data: Tensors) -> dict[str, Tensor]:
        x, y, sample_weight = unpack_x_y_sample_weight(data)
        if y is None and self.loss and not is_keras3():
            raise ValueError("the model was compiled with a loss, but the data has no targets")
        scales = hasattr(self.optimizer, "inner_optimizer") or is_keras3()
        with self._host.tape() as tape:
            y_pred = self._call_for(x, True)
            loss = self._tracked_loss(x, y, y_pred, sample_weight, True)
            if loss is None:
                raise ValueError("there is no loss: give one to compile, or add one with add_loss")
            if scales and hasattr(self.optimizer, "scale_loss"):
                loss = self.optimizer.scale_loss(loss)
        if weights := self.trainable_weights:
            gradients = tape.gradient(loss, weights)
            if scales and not is_keras3():
                gradients = self.optimizer.get_unscaled_gradients(gradients)
            self.optimizer.apply_gradients(zip(gradients, weights))
        return self.compute_metrics(x, y, y_pred, sample_weight)

    def test_step(self, data: Tensors) -> dict[str, Tensor]:
        x, y, sample_weight = unpack_x_y_sample_weight(data)
        y_pred = self._call_for(x, False)
        self._tracked_loss(x, y, y_pred, sample_weight, False)
        return self.compute_metrics(x, y, y_pred, sample_weight)

    def predict_step(self, data: Tensors) -> Tensors:
        return self._call_for(unpack_x_y_sample_weight(data)[0], False)

    def make_predict_function(self, force: bool = False) -> None:
        """There is no graph to prepare."""

    _make_predict_function = make_predict_function

    def _trainable_flags(self) -> list[tuple[Any, bool]]:
        return [(layer, layer.trainable) for layer in self._all_layers()]

    @contextmanager
    def _as_compiled(self) -> Iterator[None]:
        compilation = self._compiled()
        if compilation.trainable is None:
            compilation.trainable = self._trainable_flags()
        changed = [(layer, flag) for layer, flag in compilation.trainable if layer._keras.trainable != flag]
        for layer, flag in changed:
            layer._set_own_trainable(flag)
        try:
            yield
        finally:
            for layer, flag in changed:
                layer._set_own_trainable(not flag)

    def _run_train_step(self, batch: Tensors) -> Any:
        if self.optimizer is not None:
            self.optimizer.traced = not self.run_eagerly
        self._compiled().loss.traced_as = None if self.run_eagerly else "train"
        with running(), self._as_compiled():
            return run_train_step(self, batch)

    def _run_without_gradient(self, step: Callable[[Tensors], Any], batch: Tensors) -> Any:
        if self._compilation is not None:
            self._compilation.loss.traced_as = None if self.run_eagerly else "test"
        with running(), self._host.no_gradient():
            return step(batch)

    def _plain_logs(self, logs: Any) -> dict[str, Any]:
        """Bring a step's results to the host, as Python numbers."""
        plain: dict[str, Any] = {}
        for key in sorted(logs or {}) if is_keras3() else logs or {}:
            value = logs[key]
            if isinstance(value, Mapping):
                inner = self._plain_logs(value)
                plain.update(inner if is_keras3() else {key: inner})
            elif isinstance(value, self._host.tensor_type):
                array = self._host.numpy(value)
                plain[key] = array if array.ndim else float(array) if is_keras3() else array.item()
            else:
                plain[key] = value
        return plain

    def _final_logs(self, logs: Any) -> dict[str, Any]:
        """Keras reads the metrics once more at the end, if they are what the step reports."""
        results = self.get_metrics_result()
        return results if isinstance(logs, dict) and set(logs) == set(results) else dict(logs)

    def _reported(self, logs: dict[str, Any], return_dict: bool) -> Any:
        if return_dict:
            return logs
        listed = (each.metrics if isinstance(each, CompiledMetrics) else [each] for each in self.metrics)
        names = [metric.name for metrics in listed for metric in metrics]
        values = [logs[name] for name in names if name in logs]
        values += [logs[key] for key in sorted(logs) if key not in names]
        return values[0] if len(values) == 1 else values

    def _one_batch(self, x: Any, y: Any, sample_weight: Any) -> Tensors:
        parts = as_batch(self._host, (x, y, sample_weight))
        if is_keras3():
            return tuple(parts)
        return (parts[0],) if y is None else pack_x_y_sample_weight(*parts)

    def train_on_batch(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        class_weight: dict[int, float] | None = None,
        reset_metrics: bool = True,
        return_dict: bool = False,
    ) -> float | list[float] | dict[str, float]:
        batch = with_class_weights(self._host, self._one_batch(x, y, sample_weight), class_weight)
        if reset_metrics:
            self.reset_metrics()
        return self._reported(self._plain_logs(self._run_train_step(batch)), return_dict)

    def test_on_batch(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        reset_metrics: bool = True,
        return_dict: bool = False,
    ) -> float | list[float] | dict[str, float]:
        self._compiled()
        if reset_metrics:
            self.reset_metrics()
        logs = self._run_without_gradient(self.test_step, self._one_batch(x, y, sample_weight))
        return self._reported(self._plain_logs(logs), return_dict)

    def predict_on_batch(self, x: Any) -> np.ndarray | list[np.ndarray]:
        outputs = self._run_without_gradient(self.predict_step, (*as_batch(self._host, (x,)),))
        return nest.map_structure(lambda value: value if value is None else self._host.numpy(value), outputs)
