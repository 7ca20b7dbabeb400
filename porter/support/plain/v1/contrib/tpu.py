"""TPUEstimator, which runs as a plain Estimator on the target's device."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...graph.nodes import Node
from ...graph.ops import group
from ..estimators import Estimator, EstimatorSpec, ModeKeys, RunConfig


class InputPipelineConfig:
    PER_SHARD_V1, PER_HOST_V1, PER_HOST_V2, BROADCAST = 1, 2, 3, 4


class TPUConfig:
    """Its settings concern only TPU hardware."""

    def __init__(self, iterations_per_loop: int = 2, num_shards: int | None = None, **placement: Any) -> None:
        self.iterations_per_loop, self.num_shards = iterations_per_loop, num_shards


class TPURunConfig(RunConfig):
    def __init__(
        self,
        tpu_config: Any = None,
        evaluation_master: Any = None,
        master: Any = None,
        cluster: Any = None,
        **kwargs: Any,
    ) -> None:
        if master or cluster:
            raise NotImplementedError("a port cannot reach a TPU or a cluster: remove master= and cluster=")
        super().__init__(**kwargs)
        self.tpu_config = tpu_config or TPUConfig()


def _called_on(function: Callable[..., Any], tensors: Any) -> Any:
    return function(**tensors) if isinstance(tensors, dict) else function(*tensors)


def TPUEstimatorSpec(
    mode: str,
    predictions: Any = None,
    loss: Any = None,
    train_op: Any = None,
    eval_metrics: Any = None,
    export_outputs: Any = None,
    scaffold_fn: Callable[[], Any] | None = None,
    host_call: Any = None,
    training_hooks: Any = None,
    evaluation_hooks: Any = None,
    prediction_hooks: Any = None,
) -> EstimatorSpec:
    if host_call is not None and train_op is not None:
        train_op = group(train_op, _called_on(*host_call))
    metrics, scaffold = eval_metrics and _called_on(*eval_metrics), scaffold_fn and scaffold_fn()
    hooks = (training_hooks, scaffold, evaluation_hooks, prediction_hooks)
    return EstimatorSpec(mode, predictions, loss, train_op, metrics, export_outputs, None, *hooks)


def CrossShardOptimizer(opt: Any) -> Any:
    """There is one shard, so there is nothing to combine."""
    return opt


class TPUEstimator(Estimator):
    def __init__(
        self,
        model_fn: Callable[[Node, Node, str, Any], Any],
        model_dir: Any = None,
        config: Any = None,
        params: Any = None,
        use_tpu: bool = True,
        train_batch_size: int | None = None,
        eval_batch_size: int | None = None,
        predict_batch_size: int | None = None,
        batch_axis: Any = None,
        eval_on_tpu: bool = True,
        export_to_tpu: bool = True,
        export_to_cpu: bool = True,
        warm_start_from: Any = None,
    ) -> None:
        super().__init__(model_fn, model_dir, config, params, warm_start_from)
        self._batch_sizes = {
            ModeKeys.TRAIN: train_batch_size,
            ModeKeys.EVAL: eval_batch_size,
            ModeKeys.PREDICT: predict_batch_size,
        }

    def _params_for(self, mode: str) -> Any:
        params = super()._params_for(mode)
        added = {"use_tpu": False} | (
            {} if (size := self._batch_sizes[mode]) is None else {"batch_size": size}
        )
        (params if isinstance(params, dict) else vars(params)).update(added)
        return params
