"""Looks up rows of an embedding, which may be split into shards."""

from __future__ import annotations

from typing import Any

from ..plain.candidates import shard_order
from .kinds import TensorLike
from .native import Tensor, convert, xp
from .segments import id_count, unsorted_segment_sum
from .slices import gather_rows
from .sparse_tensor import as_sparse
from .tensors import tensor


def _sharded_rows(shards: list[Tensor], ids: Tensor, partition_strategy: str) -> Tensor:
    """Each shard is gathered by itself, so that its gradient stays sparse."""
    sizes = [shard.shape[0] for shard in shards]
    places = gather_rows(shard_order(sizes, partition_strategy), ids.reshape([-1]))
    rows, owners = [], []
    for shard, size in zip(shards, sizes):
        owners.append(xp.nonzero((places >= 0) & (places < size)).reshape([-1]))
        rows.append(gather_rows(shard, gather_rows(places, owners[-1])))
        places = places - size
    found = gather_rows(xp.cat(rows), xp.argsort(xp.cat(owners)))
    return found.reshape([*ids.shape, *found.shape[1:]])


def embedding_lookup(
    params: TensorLike, ids: TensorLike, max_norm: float | None = None, partition_strategy: str = "div"
) -> Tensor:
    shards, ids = [tensor(part) for part in (params if isinstance(params, list) else [params])], tensor(ids)
    rows = gather_rows(shards[0], ids) if len(shards) == 1 else _sharded_rows(shards, ids, partition_strategy)
    if max_norm is None:
        return rows
    axes = list(range(ids.ndim, rows.ndim))
    squares = (rows * rows).sum(axes, keepdim=True) if axes else rows * rows
    return rows * float(max_norm) / xp.sqrt(xp.clip(squares, float(max_norm) ** 2))


def embedding_lookup_v1(
    params: TensorLike, ids: TensorLike, partition_strategy: str = "mod", max_norm: float | None = None
) -> Tensor:
    return embedding_lookup(params, ids, max_norm, partition_strategy)


def _combined(rows: Tensor, weights: Tensor, owners: Tensor, count: int, combiner: str | None) -> Tensor:
    weights = weights.reshape([-1] + [1] * (rows.ndim - 1))
    total = unsorted_segment_sum(rows * weights, owners, count)
    if combiner == "sum":
        return total
    if combiner not in (None, "mean", "sqrtn"):
        raise ValueError(f"combiner is 'mean', 'sqrtn' or 'sum', not {combiner!r}")
    divisor = unsorted_segment_sum(weights * weights if combiner == "sqrtn" else weights, owners, count)
    empty = convert(divisor == 0, rows.dtype)
    return total * (1 - empty) / (xp.sqrt(divisor + empty) if combiner == "sqrtn" else divisor + empty)


def embedding_lookup_sparse(
    params: TensorLike,
    sp_ids: Any,
    sp_weights: Any,
    combiner: str | None = None,
    max_norm: float | None = None,
    partition_strategy: str = "div",
) -> Tensor:
    ids = as_sparse(sp_ids)
    rows, owners = embedding_lookup(params, ids.values, max_norm, partition_strategy), ids.indices[:, 0]
    weights = xp.ones_like(owners) if sp_weights is None else as_sparse(sp_weights).values
    return _combined(rows, convert(weights, rows.dtype), owners, id_count(owners), combiner)


def embedding_lookup_sparse_v1(
    params: TensorLike,
    sp_ids: Any,
    sp_weights: Any,
    partition_strategy: str = "mod",
    combiner: str | None = None,
    max_norm: float | None = None,
) -> Tensor:
    return embedding_lookup_sparse(params, sp_ids, sp_weights, combiner, max_norm, partition_strategy)
