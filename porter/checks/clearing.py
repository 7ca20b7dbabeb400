"""The statements that clear a gradient, or a weight in its place."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from porter.analysis.origins import last_name
from porter.checks.native import holder, is_constant
from porter.checks.subject import NativeSubject, Update

_CLEARING = re.compile(r"_?(zero|clear|reset)_?grad(s|ients?)?_?")


def is_zeroing(update: Update) -> bool:
    match update.statement:
        case ast.Expr(call):
            return (
                last_name(call) == "zero_"
                or any(map(_is_zero, update.values))
                and last_name(call) != "normal_"
                and len(update.values) == 1
            )
        case ast.AugAssign(op=ast.Mult()) | ast.Assign():
            return _is_zero(update.values[0])
    return False


def _is_zero(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return _is_zero(node.left) or _is_zero(node.right)
    return is_constant(node, 0) or last_name(node) in ("zeros", "zeros_like")


def clearers(subject: NativeSubject, region: set[ast.AST]) -> Iterator[ast.AST]:
    """The tensors, modules and optimizers whose gradients something in `region` clears."""
    for node in region:
        if (
            isinstance(node, ast.Call)
            and _CLEARING.fullmatch(last_name(node))
            and node not in subject.origins.callees
        ):
            yield holder(node) or node
        elif isinstance(node, ast.Attribute) and node.attr == "grad" and not isinstance(node.ctx, ast.Load):
            yield node.value
    for update in subject.updates:
        if update.statement in region and is_zeroing(update):
            reads = (read for read in subject.origins.nodes(update.tensor) if subject.is_gradient(read))
            yield from filter(None, map(holder, reads))


def is_cleared(subject: NativeSubject, made: set[ast.AST], region: set[ast.AST]) -> bool:
    """Whether the gradients of the tensors, or of the optimizer, that these nodes make may be cleared."""
    autograd = subject.autograd
    for clearer in clearers(subject, region):
        theirs = subject.makers(clearer)
        both_leaves = all(autograd.makes_leaf(n) for n in theirs) and any(map(autograd.makes_leaf, made))
        both_optimizers = subject.is_optimizer(clearer) and all(map(subject.is_optimizer, made))
        if theirs & made or not theirs or not (both_leaves or both_optimizers):
            return True
    return False


def zeroed_weights(subject: NativeSubject) -> Iterator[Update]:
    """The statements of a training loop that zero a whole weight, whose gradient nothing clears."""
    for update in subject.updates:
        if not is_zeroing(update) or update.how == "rebind" or subject.is_gradient(update.tensor):
            continue
        if any(
            isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Store) and not _is_whole(n.slice)
            for n in ast.walk(update.statement)
        ):
            continue
        former = subject.former(update)
        if leaves := subject.leaves(former):
            region = subject.training_region(update.statement)
            stepped = any(
                d.statement in region and (former & subject.former(d) or _same_name(d, update))
                for d in subject.descents
            )
            if stepped and not is_cleared(subject, leaves, region):
                yield update


def _is_whole(index: ast.expr) -> bool:
    return ast.unparse(index) in (":", "...")


def _same_name(one: Update, other: Update) -> bool:
    return ast.unparse(one.tensor) == ast.unparse(other.tensor)
