"""Parsing of Example and SequenceExample records."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..damage import BadFileError
from ..errors import InvalidArgumentError
from ..messages import parse_message
from .host import Host


class FixedLenFeature(NamedTuple):
    shape: Any
    dtype: Any
    default_value: Any = None


class FixedLenSequenceFeature(NamedTuple):
    shape: Any
    dtype: Any
    allow_missing: bool = False
    default_value: Any = None


class VarLenFeature(NamedTuple):
    dtype: Any


def _parsed(kind: str, record: bytes) -> Any:
    try:
        return parse_message(kind, record, "")
    except BadFileError:
        raise InvalidArgumentError(f"a record is not a valid {kind}: {record[:40]!r}") from None


class _Field:
    """Turns one key's Feature messages, with None where it is absent, into a tensor."""

    def __init__(self, host: Host, key: str, spec: Any) -> None:
        self.host, self.key, self.spec = host, key, spec
        kinds = {"float32": "float_list", "int64": "int64_list", "string": "bytes_list"}
        name = next((name for name in kinds if host.dtype(name) == host.dtype(spec.dtype)), None)
        if name is None:
            raise ValueError(f"the feature {key} must be float32, int64 or string, not {spec.dtype}")
        self.kind, self.dtype = kinds[name], np.dtype(object if name == "string" else name)

    def values(self, feature: Any) -> np.ndarray | None:
        if feature is None or (kind := feature.WhichOneof("kind")) is None:
            return None
        if kind != self.kind:
            raise InvalidArgumentError(f"the feature {self.key} is a {kind}, not a {self.kind}")
        return np.array(list(getattr(feature, kind).value), self.dtype)

    def default(self) -> np.ndarray | None:
        value = self.spec.default_value
        return None if value is None else self.host.array(self.host.tensor(value, self.spec.dtype))

    def fixed(self, features: Sequence[Any], outer: tuple[int, ...]) -> Any:
        shape, default = self.shape(), self.default()
        batch = np.empty((len(features), math.prod(shape)), self.dtype)
        for row, feature in enumerate(features):
            if (values := self.values(feature)) is None and (values := default) is None:
                raise InvalidArgumentError(f"the feature {self.key} is required, but a record lacks it")
            if values.size != batch.shape[1]:
                raise InvalidArgumentError(
                    f"the feature {self.key} has {values.size} values, not shape {shape}"
                )
            batch[row] = values.ravel()
        return self.host.tensor(batch.reshape(outer + shape))

    def shape(self) -> tuple[int, ...]:
        return tuple(map(int, np.ravel(self.spec.shape)))

    def _lists(self, features: Sequence[Any]) -> list[np.ndarray]:
        return [np.empty(0, self.dtype) if row is None else row for row in map(self.values, features)]

    def padded(self, features: Sequence[Any], outer: tuple[int, ...]) -> Any:
        if not self.spec.allow_missing:
            raise ValueError(f"the FixedLenSequenceFeature {self.key} needs allow_missing=True")
        rows, shape, default = self._lists(features), self.shape(), self.default()
        if any(len(row) % math.prod(shape) for row in rows):
            raise InvalidArgumentError(f"the values of {self.key} do not fill blocks of shape {shape}")
        batch = np.empty((len(rows), max(map(len, rows), default=0)), self.dtype)
        batch[...] = (b"" if self.kind == "bytes_list" else 0) if default is None else default
        for place, row in enumerate(rows):
            batch[place, : len(row)] = row
        return self.host.tensor(batch.reshape((*outer, batch.shape[1] // math.prod(shape), *shape)))

    def sparse(self, features: Sequence[Any], outer: tuple[int, ...], make: Callable[..., Any]) -> Any:
        rows = self._lists(features)
        lengths = np.array([len(row) for row in rows], np.int64)
        indices = np.argwhere(np.arange(lengths.max(initial=0)) < lengths[:, None])
        values = self.host.tensor(np.concatenate([np.empty(0, self.dtype), *rows]))
        return make(indices if outer else indices[:, 1:], values, np.array([*outer, lengths.max(initial=0)]))


def _parse_features(
    host: Host,
    sparse: Callable[..., Any],
    maps: Sequence[Any],
    outer: tuple[int, ...],
    specs: Mapping[str, Any],
) -> dict[str, Any]:
    parsed = {}
    for key, spec in sorted(
        specs.items(), key=lambda item: (not isinstance(item[1], VarLenFeature), item[0])
    ):
        field, features = _Field(host, key, spec), [found.get(key) for found in maps]
        if isinstance(spec, VarLenFeature):
            parsed[key] = field.sparse(features, outer, sparse)
        else:
            parsed[key] = (field.fixed if isinstance(spec, FixedLenFeature) else field.padded)(
                features, outer
            )
    return parsed


def parse_examples(
    host: Host, sparse: Callable[..., Any], serialized: Any, features: Mapping[str, Any]
) -> dict[str, Any]:
    """Parse one record or a vector of them. `sparse` makes a sparse tensor."""
    records = host.array(host.tensor(serialized))
    if records.ndim > 1:
        raise InvalidArgumentError(f"expected one record or a vector of them, not shape {records.shape}")
    maps = [_parsed("Example", record).features.feature for record in records.flat]
    return _parse_features(host, sparse, maps, records.shape, features)


def parse_sequence(
    host: Host, sparse: Callable[..., Any], serialized: Any, context_features: Any, sequence_features: Any
) -> tuple[dict[str, Any], dict[str, Any]]:
    example = _parsed("SequenceExample", host.array(host.tensor(serialized)).item())
    lists, sequences = example.feature_lists.feature_list, {}
    for key, spec in sorted((sequence_features or {}).items()):
        steps, field = list(lists[key].feature) if key in lists else [], _Field(host, key, spec)
        if isinstance(spec, VarLenFeature):
            sequences[key] = field.sparse(steps, (len(steps),), sparse)
        elif key in lists or spec.allow_missing:
            sequences[key] = field.fixed(steps, (len(steps),))
        else:
            raise InvalidArgumentError(f"the feature list {key} is required, but a record lacks it")
    return _parse_features(host, sparse, [example.context.feature], (), context_features or {}), sequences
