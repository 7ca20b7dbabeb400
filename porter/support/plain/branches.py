"""Control flow that only chooses and calls functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .errors import InvalidArgumentError

Branch = Callable[[], Any]


def _unwrapped(result: Any, strict: bool) -> Any:
    return result[0] if not strict and isinstance(result, (list, tuple)) and len(result) == 1 else result


def cond(pred: Any, true_fn: Branch, false_fn: Branch) -> Any:
    return true_fn() if pred else false_fn()


def cond_v1(pred: Any, true_fn: Branch, false_fn: Branch, strict: bool = False) -> Any:
    return _unwrapped(cond(pred, true_fn, false_fn), strict)


def case(
    pred_fn_pairs: Any, default: Branch | None = None, exclusive: bool = False, strict: bool = False
) -> Any:
    pairs = list(pred_fn_pairs.items() if isinstance(pred_fn_pairs, Mapping) else pred_fn_pairs)
    chosen = [branch for pred, branch in pairs if pred]
    if exclusive and len(chosen) > 1:
        raise InvalidArgumentError(f"{len(chosen)} conditions of an exclusive case are true")
    branch = chosen[0] if chosen else default
    if branch is None:
        raise InvalidArgumentError("no condition of the case is true, and it has no default")
    return _unwrapped(branch(), strict)


def switch_case(branch_index: Any, branch_fns: Any, default: Branch | None = None) -> Any:
    """With no default, an index out of range takes the last branch."""
    listed: list[Any] = list(branch_fns.items() if isinstance(branch_fns, Mapping) else branch_fns)
    branches = dict(enumerate(listed) if callable(listed[0]) else listed)
    return branches.get(int(branch_index), default or branches[max(branches)])()


def run_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Iterable[Any],
    limit: int | None,
    settle: Callable[[Any], Any],
) -> Any:
    """Run a while loop. `settle` makes tensors of the loop's variables."""
    kind = tuple if isinstance(loop_vars, tuple) else list
    state, steps = settle(loop_vars), 0
    while (limit is None or steps < limit) and cond(*state):
        result, steps = body(*state), steps + 1
        whole = isinstance(result, (list, tuple)) and len(result) == len(state)
        if not whole and len(state) != 1:
            raise ValueError(f"the loop's body must return {len(state)} values")
        state = settle(result if whole else kind([result]))
    return state
