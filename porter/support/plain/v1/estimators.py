"""Custom Estimators: each call builds the model's graph anew, and the weights live in `model_dir`."""

from __future__ import annotations

import copy
import inspect
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ..bundles import BundleReader
from ..checkpoint_state import checkpoint_prefix, latest_checkpoint
from ..graph.graphs import Graph, GraphKeys
from ..graph.hooks import (
    CheckpointSaverHook,
    CheckpointSaverListener,
    FinalOpsHook,
    LoggingTensorHook,
    NanTensorHook,
    SecondOrStepTimer,
    StopAtStepHook,
)
from ..graph.iterators import make_one_shot_iterator
from ..graph.monitors import ChiefSessionCreator, MonitoredSession, MonitoredTrainingSession, Scaffold
from ..graph.nodes import Node
from ..graph.savers import Saver, init_from_checkpoint
from ..graph.steps import create_global_step, get_global_step
from ..graph.summaries import scalar_node
from ..graph.variables import trainable_variables
from ..iterables import Elements
from ..logs import log_info
from ..summaries import scalar_summary
from ..summary_writer import FileWriter
from . import ops
from .calls import backend
from .metrics import mean_v1


class ModeKeys:
    TRAIN, EVAL = "train", "eval"
    PREDICT = INFER = "infer"


class EstimatorSpec(NamedTuple):
    mode: str
    predictions: Any = None
    loss: Any = None
    train_op: Any = None
    eval_metric_ops: Any = None
    export_outputs: Any = None
    training_chief_hooks: Any = None
    training_hooks: Any = None
    scaffold: Any = None
    evaluation_hooks: Any = None
    prediction_hooks: Any = None


class PredictOutput(NamedTuple):
    """Only an export would read it."""

    outputs: Any


class WarmStartSettings(NamedTuple):
    ckpt_to_initialize_from: Any
    vars_to_warm_start: Any = ".*"


class RunConfig:
    is_chief = True
    master = ""
    num_ps_replicas, num_worker_replicas, task_id = 0, 1, 0

    def __init__(
        self,
        model_dir: Any = None,
        tf_random_seed: int | None = None,
        save_summary_steps: int | None = 100,
        save_checkpoints_steps: int | None = None,
        save_checkpoints_secs: Any = "default",
        session_config: Any = None,
        keep_checkpoint_max: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000,
        log_step_count_steps: int | None = 100,
        train_distribute: None = None,
    ) -> None:
        if train_distribute is not None:
            raise NotImplementedError("an Estimator trains on one device here: remove train_distribute")
        if save_checkpoints_secs == "default":
            save_checkpoints_secs = None if save_checkpoints_steps else 600
        self.model_dir, self.tf_random_seed, self.session_config = model_dir, tf_random_seed, session_config
        self.save_checkpoints_steps, self.save_checkpoints_secs = (
            save_checkpoints_steps,
            save_checkpoints_secs,
        )
        self.save_summary_steps, self.log_step_count_steps = save_summary_steps, log_step_count_steps
        self.keep_checkpoint_max = keep_checkpoint_max
        self.keep_checkpoint_every_n_hours = keep_checkpoint_every_n_hours

    def replace(self, **kwargs: Any) -> RunConfig:
        if unknown := kwargs.keys() - vars(self).keys():
            raise ValueError(f"RunConfig has no {', '.join(sorted(unknown))} to replace")
        changed = copy.copy(self)
        if kwargs.keys() & {"save_checkpoints_steps", "save_checkpoints_secs"}:
            changed.save_checkpoints_steps = changed.save_checkpoints_secs = None
        vars(changed).update(kwargs)
        return changed


def _called(function: Callable[..., Any], **offered: Any) -> Any:
    """Call a function with those of the arguments that it names."""
    wanted = inspect.signature(function).parameters
    return function(**{name: value for name, value in offered.items() if name in wanted})


class Estimator:
    def __init__(
        self,
        model_fn: Callable[[Node, Node, str, Any], Any],
        model_dir: Any = None,
        config: RunConfig | None = None,
        params: Any = None,
        warm_start_from: Any = None,
    ) -> None:
        config = config or RunConfig()
        self.model_dir: str = os.fspath(model_dir or config.model_dir or tempfile.mkdtemp())
        self.config: RunConfig = config.replace(model_dir=self.model_dir)
        self.params: Any = copy.deepcopy(params or {})
        self._model_fn, self._warm_start = model_fn, warm_start_from

    def _params_for(self, mode: str) -> Any:
        return copy.deepcopy(self.params)

    @contextmanager
    def _built(self, input_fn: Callable[..., Any], mode: str) -> Iterator[EstimatorSpec]:
        backend()
        with Graph().as_default():
            if self.config.tf_random_seed is not None:
                ops.set_seed()(self.config.tf_random_seed)
            create_global_step()
            given = {"mode": mode, "params": self._params_for(mode), "config": self.config}
            inputs = _called(input_fn, **given)
            if isinstance(inputs, Elements):
                inputs = make_one_shot_iterator(inputs).get_next()
            features, labels = inputs if isinstance(inputs, (list, tuple)) else (inputs, None)
            labels = None if mode == ModeKeys.PREDICT else labels
            yield _called(self._model_fn, features=features, labels=labels, **given)

    def latest_checkpoint(self) -> Any:
        return latest_checkpoint(self.model_dir)

    def get_variable_names(self) -> list[str]:
        with BundleReader(checkpoint_prefix(self.model_dir)) as reader:
            return sorted(reader.shapes)

    def get_variable_value(self, name: str) -> np.ndarray:
        with BundleReader(checkpoint_prefix(self.model_dir)) as reader:
            return reader.read(name.removesuffix(":0"))[()]

    def eval_dir(self, name: str | None = None) -> str:
        return os.path.join(self.model_dir, f"eval_{name}" if name else "eval")

    def _start_warm(self) -> None:
        given = self._warm_start
        path, patterns = given if isinstance(given, WarmStartSettings) else (given, ".*")
        if not isinstance(patterns, str):
            raise NotImplementedError("vars_to_warm_start is ported only as one regular expression")
        init_from_checkpoint(path, {variable.op.name: variable for variable in trainable_variables(patterns)})

    def train(
        self,
        input_fn: Callable[..., Any],
        hooks: Sequence[Any] | None = None,
        steps: int | None = None,
        max_steps: int | None = None,
        saving_listeners: Sequence[Any] | None = None,
    ) -> Estimator:
        if steps is not None and max_steps is not None:
            raise ValueError("Can not provide both steps and max_steps.")
        if (
            max_steps is not None
            and self.latest_checkpoint()
            and self.get_variable_value("global_step") >= max_steps
        ):
            return self
        with self._built(input_fn, ModeKeys.TRAIN) as spec:
            if self._warm_start and not self.latest_checkpoint():
                self._start_warm()
            config, scaffold = self.config, spec.scaffold or Scaffold()
            all_hooks = [*(hooks or ()), NanTensorHook(spec.loss), *(spec.training_hooks or ())]
            if steps is not None or max_steps is not None:
                all_hooks.append(StopAtStepHook(steps, max_steps))
            if config.log_step_count_steps:
                all_hooks.append(
                    LoggingTensorHook(
                        {"loss": spec.loss, "step": get_global_step()}, config.log_step_count_steps
                    )
                )
            if "loss" not in [node.op.name for node in spec.loss.graph.get_collection(GraphKeys.SUMMARIES)]:
                scalar_node("loss", spec.loss)
            scaffold.saver = scaffold.saver or Saver(
                max_to_keep=config.keep_checkpoint_max,
                keep_checkpoint_every_n_hours=config.keep_checkpoint_every_n_hours,
            )
            periods = (config.save_checkpoints_secs, config.save_checkpoints_steps)
            if any(periods):
                all_hooks.append(
                    CheckpointSaverHook(
                        self.model_dir, *periods, scaffold=scaffold, listeners=saving_listeners
                    )
                )
            with MonitoredTrainingSession(
                checkpoint_dir=self.model_dir,
                scaffold=scaffold,
                hooks=all_hooks,
                chief_only_hooks=spec.training_chief_hooks,
                save_checkpoint_secs=None,
                save_summaries_steps=config.save_summary_steps,
                log_step_count_steps=config.log_step_count_steps,
            ) as session:
                while not session.should_stop():
                    session.run([spec.train_op, spec.loss])
        return self

    def _restored(self, spec: EstimatorSpec, path: Any, hooks: list[Any]) -> MonitoredSession:
        path = path or self.latest_checkpoint()
        return MonitoredSession(ChiefSessionCreator(spec.scaffold, checkpoint_filename_with_path=path), hooks)

    def evaluate(
        self,
        input_fn: Callable[..., Any],
        steps: int | None = None,
        hooks: Sequence[Any] | None = None,
        checkpoint_path: Any = None,
        name: str | None = None,
    ) -> dict[str, Any]:
        with self._built(input_fn, ModeKeys.EVAL) as spec:
            metrics = dict(sorted({**(spec.eval_metric_ops or {}), "loss": mean_v1(spec.loss)}.items()))
            if not all(isinstance(pair, tuple) for pair in metrics.values()):
                raise NotImplementedError(
                    "eval_metric_ops are ported as pairs from tf.metrics, not as Keras metrics"
                )
            final = FinalOpsHook(
                {key: pair[0] for key, pair in metrics.items()} | {"global_step": get_global_step()}
            )
            done = 0
            with self._restored(
                spec, checkpoint_path, [*(hooks or ()), *(spec.evaluation_hooks or ()), final]
            ) as session:
                while not session.should_stop() and (steps is None or done < steps):
                    session.run([pair[1] for pair in metrics.values()])
                    done += 1
        results: Any = final.final_ops_values
        log_info("Evaluation: %s", results)
        with FileWriter(self.eval_dir(name)) as writer:
            for key, value in results.items():
                if key != "global_step" and np.ndim(value) == 0:
                    writer.add_summary(scalar_summary(key, value), results["global_step"])
        return results

    def predict(
        self,
        input_fn: Callable[..., Any],
        predict_keys: Any = None,
        hooks: Sequence[Any] | None = None,
        checkpoint_path: Any = None,
        yield_single_examples: bool = True,
    ) -> Iterator[Any]:
        with self._built(input_fn, ModeKeys.PREDICT) as spec:
            wanted = spec.predictions
            if predict_keys is not None:
                wanted = {key: node for key, node in wanted.items() if key in predict_keys}
            monitored = self._restored(
                spec, checkpoint_path, [*(hooks or ()), *(spec.prediction_hooks or ())]
            )
        with monitored as session:
            while not session.should_stop():
                batch = session.run(wanted)
                if not yield_single_examples:
                    yield batch
                elif isinstance(batch, dict):
                    yield from (dict(zip(batch, row)) for row in zip(*batch.values(), strict=True))
                else:
                    yield from batch


class TrainSpec(NamedTuple):
    input_fn: Callable[..., Any]
    max_steps: int | None = None
    hooks: Any = None


class EvalSpec(NamedTuple):
    input_fn: Callable[..., Any]
    steps: int | None = 100
    name: str | None = None
    hooks: Any = None
    exporters: None = None
    start_delay_secs: float = 120
    throttle_secs: float = 600


class _Evaluator(CheckpointSaverListener):
    """Evaluates after a checkpoint is saved, no more often than the spec allows, and at the end."""

    def __init__(self, estimator: Estimator, spec: EvalSpec) -> None:
        self._estimator, self._spec, self._is_first = estimator, spec, True
        self._timer = SecondOrStepTimer(every_secs=spec.throttle_secs)
        self.results: Any = None

    def _evaluate(self, step: int) -> None:
        self._timer.update_last_triggered_step(step)
        self.results = self._estimator.evaluate(
            self._spec.input_fn, self._spec.steps, self._spec.hooks, name=self._spec.name
        )

    def after_save(self, session: Any, global_step_value: int) -> None:
        if not self._is_first and self._timer.should_trigger_for_step(global_step_value):
            self._evaluate(global_step_value)
        self._is_first = False

    def end(self, session: Any, global_step_value: int) -> None:
        if global_step_value != self._timer.last_triggered_step():
            self._evaluate(global_step_value)


def train_and_evaluate(
    estimator: Estimator, train_spec: TrainSpec, eval_spec: EvalSpec
) -> tuple[Any, list[Any]]:
    if eval_spec.exporters:
        raise NotImplementedError(
            "exporters are not ported: read the weights from the checkpoint in model_dir"
        )
    evaluator = _Evaluator(estimator, eval_spec)
    estimator.train(train_spec.input_fn, train_spec.hooks, None, train_spec.max_steps, [evaluator])
    return evaluator.results, []


def numpy_input_fn(
    x: Any,
    y: Any = None,
    batch_size: int = 128,
    num_epochs: int | None = 1,
    shuffle: bool | None = None,
    queue_capacity: int = 1000,
    num_threads: int = 1,
) -> Callable[[], Any]:
    if not isinstance(shuffle, bool):
        raise ValueError(f"shuffle must be True or False, not {shuffle}")

    def input_fn() -> Any:
        examples = ops.DatasetV1().from_tensor_slices(x if y is None else (x, y)).repeat(num_epochs)
        examples = examples.shuffle(queue_capacity) if shuffle else examples
        return make_one_shot_iterator(examples.batch(batch_size)).get_next()

    return input_fn


def pandas_input_fn(x: Any, y: Any = None, *args: Any, **kwargs: Any) -> Callable[[], Any]:
    def arrays(table: Any) -> Any:
        return (
            {name: table[name].to_numpy() for name in table.columns} if table.ndim == 2 else table.to_numpy()
        )

    return numpy_input_fn(arrays(x), None if y is None else arrays(y), *args, **kwargs)
