"""The losses and metrics given to `compile`, matched to a model's outputs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from .. import dialect, nest
from .calls import mask_of
from .host import Tensor, Tensors, TrainingHost
from .members import is_metric
from .settings import floatx, is_keras3, snake_case


def _paths(structure: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    if not nest.is_nested(structure):
        yield path
    else:
        for key in sorted(structure) if isinstance(structure, Mapping) else range(len(structure)):
            yield from _paths(structure[key], (*path, key))


def _name_of(thing: Any) -> str:
    if isinstance(thing, str):
        return thing
    if isinstance(thing, Mapping):
        return thing["config"] if isinstance(thing["config"], str) else thing["config"].get("name", "")
    return (
        getattr(thing, "name", None) or getattr(thing, "__name__", None) or snake_case(type(thing).__name__)
    )


def _is_one(value: Any) -> bool:
    return not nest.is_nested(value) or (isinstance(value, Mapping) and "class_name" in value)


def _listed(value: Any) -> list[Any]:
    if _is_one(value):
        return [] if value is None else [value]
    return [
        each for item in (value.values() if isinstance(value, Mapping) else value) for each in _listed(item)
    ]


def _by_shapes(identifier: Any, y_true: Tensor, y_pred: Tensor) -> Any:
    """Resolve "accuracy" and "crossentropy", whose meaning depends on the shapes."""
    kinds = {"acc": "accuracy", "accuracy": "accuracy", "ce": "crossentropy", "crossentropy": "crossentropy"}
    if not isinstance(identifier, str) or identifier.lower() not in kinds:
        return identifier
    sparse = y_true.ndim < y_pred.ndim or y_true.shape[-1] == 1
    form = "binary" if y_pred.shape[-1] == 1 else "sparse_categorical" if sparse else "categorical"
    return f"{form}_{kinds[identifier.lower()]}"


class _PerOutput:
    def __init__(self, host: TrainingHost, output_names: list[str] | None) -> None:
        self._host, self._names = host, output_names
        self.built = False

    def _spread(self, values: Any, y_pred: Tensors) -> list[Any]:
        """One entry for each output, from one value, a list, a dict by name, or the outputs' nest."""
        paths = list(_paths(y_pred))
        if _is_one(values):
            return [values] * len(paths)
        if isinstance(values, Mapping) and not isinstance(y_pred, Mapping):
            names = self._output_names(y_pred)
            if unknown := set(values) - set(names):
                raise ValueError(f"the model's outputs are {names}, and do not include {sorted(unknown)}")
            return [values.get(name) for name in names]
        if isinstance(values, Mapping) != isinstance(y_pred, Mapping) or paths == [()]:
            return (list(values) + [None] * len(paths))[: len(paths)]
        if len(values) == len(paths) != len(y_pred) and all(map(_is_one, values)):
            return list(values)
        return [_follow(values, path) for path in paths]

    def _output_names(self, y_pred: Tensors) -> list[str]:
        if self._names:
            return self._names
        return [
            ("" if path and isinstance(path[0], str) else "output_")
            + "_".join(str(key + 1 if isinstance(key, int) else key) for key in path or (0,))
            for path in _paths(y_pred)
        ]

    def _keras3_names(self, y_pred: Tensors) -> list[str | None]:
        if isinstance(y_pred, Mapping):
            return ["/".join(map(str, path)) for path in _paths(y_pred)]
        return [*self._names] if self._names else [None] * len(nest.flatten(y_pred))

    def _triples(self, y_true: Tensors, y_pred: Tensors, weights: Tensors) -> list[tuple[Any, Any, Any]]:
        triples = zip(self._spread(y_true, y_pred), nest.flatten(y_pred), self._spread(weights, y_pred))
        return [self._aligned(*triple) for triple in triples]

    def _aligned(self, y_true: Any, y_pred: Tensor, weight: Any) -> tuple[Any, Any, Any]:
        host = self._host
        if y_true is None:
            return y_true, y_pred, weight
        y_true, weight = host.tensor(y_true), weight if weight is None else host.tensor(weight)
        if is_keras3():
            return y_true, y_pred, weight
        if y_pred.ndim == 2:
            y_true, weight = (x[:, None] if x is not None and x.ndim == 1 else x for x in (y_true, weight))
        given, dtype = host.dtype_name(y_true.dtype), host.dtype_name(y_pred.dtype)
        if given != dtype and any(kind in given and kind in dtype for kind in ("float", "int")):
            y_true = host.tensor(y_true, dtype)
        return y_true, y_pred, weight if weight is None else host.tensor(weight, dtype)


def _follow(values: Any, path: tuple[Any, ...]) -> Any:
    for key in path:
        if _is_one(values):
            break
        values = values.get(key) if isinstance(values, Mapping) else [*values, *[None] * (key + 1)][key]
    return values


class CompiledLoss(_PerOutput):
    def __init__(self, host: TrainingHost, losses: Any, weights: Any, output_names: list[str] | None) -> None:
        super().__init__(host, output_names)
        self.given, self.given_weights = losses, weights
        self.traced_as: str | None = None  # the step that is running, if Keras would have made a graph of it
        self._first_sizes: dict[Any, int] = {}
        self.tracker = host.mean_metric("loss")
        self._parts: list[tuple[Any, Any, Any]] = []  # each output's loss, its weight, and its running mean

    @property
    def metrics(self) -> list[Any]:
        means = [mean for _, _, mean in self._parts if mean is not None]
        return means if is_keras3() or not self.built else [self.tracker, *means]

    def _build(self, triples: list[tuple[Any, Any, Any]], y_pred: Tensors) -> None:
        given, weights = self._spread(self.given, y_pred), self._spread(self.given_weights, y_pred)
        several = sum(loss is not None for loss in given) > 1 if is_keras3() else len(given) > 1
        names = self._keras3_names(y_pred) if is_keras3() else self._output_names(y_pred)
        for identifier, weight, name, (y_true, output, _) in zip(given, weights, names, triples):
            loss = mean = None
            if identifier is not None:
                loss = self._host.loss(_by_shapes(identifier, y_true, output), _name_of(identifier))
                mean = self._host.mean_metric(f"{name or loss.name}_loss") if several else None
            self._parts.append((loss, weight, mean))
        self.built = True

    def __call__(
        self,
        y_true: Tensors,
        y_pred: Tensors,
        sample_weight: Tensors = None,
        regularization_losses: Any = None,
    ) -> Tensor:
        triples = self._triples(y_true, y_pred, sample_weight)
        if not self.built:
            self._build(triples, y_pred)
        terms, count = [], None
        for (target, output, weights), (loss, factor, mean) in zip(triples, self._parts):
            if target is not None and loss is not None:
                value = loss(target, output, weights)
                count = count or (target.shape[0] if target.ndim else 1)
                if mean is not None:
                    mean.update_state(value, sample_weight=self._batch_weight(count, sample_weight))
                terms.append(value if factor is None else value * self._factor(factor))
        terms += regularization_losses or ()
        if not terms:
            return None
        total = self._host.total(terms, floatx())
        if not is_keras3():
            self.tracker.update_state(total, sample_weight=count)
        return total

    def _batch_weight(self, count: int, sample_weight: Any) -> int:
        """A graph of Keras 3 knows the size of its first batch only, and counts a batch of another as one."""
        if self.traced_as is None or not is_keras3():
            return count
        return (
            count
            if self._first_sizes.setdefault((self.traced_as, sample_weight is None), count) == count
            else 1
        )

    def _factor(self, weight: Any) -> Any:
        return weight if isinstance(weight, self._host.tensor_type) else float(weight)


class CompiledMetrics(_PerOutput):
    """In Keras 3 this is itself listed among the model's metrics, with a dict as its result."""

    name = "compile_metrics"

    def __init__(
        self, host: TrainingHost, metrics: Any, weighted: Any, output_names: list[str] | None
    ) -> None:
        super().__init__(host, output_names)
        self.given, self.given_weighted = metrics, weighted
        self._entries: list[
            tuple[int, bool, Any, str]
        ] = []  # output, whether weighted, metric, key in the logs

    @property
    def metrics(self) -> list[Any]:
        return [metric for _, _, metric, _ in self._entries]

    @property
    def variables(self) -> list[Any]:
        return [variable for metric in self.metrics for variable in metric.variables]

    def _for_each_output(self, given: Any, y_pred: Tensors) -> list[list[Any]]:
        count = len(nest.flatten(y_pred))
        if count == 1 or not given:
            return [_listed(given)] * count
        flat = _is_one(given) or (not isinstance(given, Mapping) and all(map(_is_one, given)))
        if flat and not (is_keras3() and len(_listed(given)) == count):
            return [[_copied(metric) for metric in _listed(given)] for _ in range(count)]
        return [_listed(metrics) for metrics in self._spread(given, y_pred)]

    def _build(self, triples: list[tuple[Any, Any, Any]], y_pred: Tensors) -> None:
        names = self._keras3_names(y_pred) if is_keras3() else self._output_names(y_pred)
        lists = {
            flag: self._for_each_output(given, y_pred)
            for flag, given in enumerate((self.given, self.given_weighted))
        }
        order = [(place, flag) for place in range(len(triples)) for flag in (0, 1)]
        for place, flag in sorted(order, key=lambda pair: pair[1]) if is_keras3() else order:
            prefix = f"{names[place]}_" if len(triples) > 1 and names[place] else ""
            for identifier in lists[flag][place]:
                name = _name_of(identifier)
                name = "acc" if name == "accuracy" and dialect.KERAS < (2, 3) else name
                metric = self._host.metric(_by_shapes(identifier, *triples[place][:2]), name)
                if is_keras3() and isinstance(identifier, str):
                    metric.name = name
                key = self._free_key(prefix, metric.name, bool(flag))
                if not is_keras3():
                    metric.name = key
                self._entries.append((place, bool(flag), metric, key))
        self.built = True

    def _free_key(self, prefix: str, name: str, weighted: bool) -> str:
        taken = [key for *_, key in self._entries]
        key = base = f"{prefix}weighted_{name}" if weighted and prefix + name in taken else prefix + name
        for number in range(1, len(taken) + 1):
            if key in taken:
                if not is_keras3():
                    raise ValueError(f"two metrics are named {key!r}: give each a name of its own")
                key = f"{base}_{number}"
        return key

    def update_state(self, y_true: Tensors, y_pred: Tensors, sample_weight: Tensors = None) -> None:
        if not (self.given or self.given_weighted):
            return
        triples = self._triples(y_true, y_pred, sample_weight)
        if not self.built:
            self._build(triples, y_pred)
        for place, weighted, metric, _ in self._entries:
            target, output, weights = triples[place]
            if target is not None:
                weights = self._masked(weights if weighted else None, output)
                metric.update_state(target, output, sample_weight=weights)

    def _masked(self, weights: Any, output: Tensor) -> Any:
        if is_keras3() or (mask := mask_of(output)) is None:
            return weights
        if weights is None:
            return mask
        mask = self._host.tensor(mask, self._host.dtype_name(weights.dtype))
        return mask * (weights[..., None] if weights.ndim == mask.ndim - 1 else weights)

    def result(self) -> dict[str, Tensor]:
        return {key: metric.result() for _, _, metric, key in self._entries}

    def reset_state(self) -> None:
        for metric in self.metrics if self.built else _listed([self.given, self.given_weighted]):
            if is_metric(metric):
                reset_metric(metric)


def reset_metric(metric: Any) -> None:
    """Older subclasses override `reset_states`."""
    owners = [vars(kind) for kind in type(metric).__mro__]
    nearest = next(owner for owner in owners if "reset_state" in owner or "reset_states" in owner)
    (metric.reset_state if "reset_state" in nearest else metric.reset_states)()


def _copied(metric: Any) -> Any:
    return type(metric).from_config(metric.get_config()) if is_metric(metric) else metric
