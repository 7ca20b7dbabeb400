"""Matrix products and contractions."""

from __future__ import annotations

import math
import string
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import (
    Tensor,
    int_list,
    ints,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..registry import api
from .creation import move_axes


@api("tf.linalg.matrix_transpose")
def matrix_transpose(a: Any, conjugate: bool = False) -> Tensor:
    return P.adjoint(tensor(a)) if conjugate else move_axes(tensor(a), -1, -2)


@api("tf.linalg.adjoint")
def adjoint(matrix: Any) -> Tensor:
    return P.adjoint(tensor(matrix))


@api("tf.linalg.matmul")
def matmul(
    a: Any,
    b: Any,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
) -> Tensor:
    a, b = tensors(a, b)
    a = matrix_transpose(a, adjoint_a) if transpose_a or adjoint_a else a
    return P.matmul(a, matrix_transpose(b, adjoint_b) if transpose_b or adjoint_b else b)


@api("tf.linalg.matvec")
def matvec(a: Any, b: Any, transpose_a: bool = False, adjoint_a: bool = False) -> Tensor:
    a, b = tensors(a, b)
    return matmul(a, b[..., None], transpose_a, adjoint_a=adjoint_a)[..., 0]


@api("tf.tensordot")
def tensordot(a: Any, b: Any, axes: Any) -> Tensor:
    (a, b), axes = tensors(a, b), ints(axes)
    if not isinstance(axes, int):
        first, second = map(int_list, axes)
        axes = len(first)
        a, b = move_axes(a, first, range(-axes, 0)), move_axes(b, second, range(axes))
    rows, shared, columns = a.shape[: a.ndim - axes], math.prod(b.shape[:axes]), b.shape[axes:]
    return P.reshape(P.matmul(P.reshape(a, (-1, shared)), P.reshape(b, (shared, -1))), (*rows, *columns))


def _spelled_out(equation: str, ranks: list[int]) -> tuple[list[str], str]:
    """The labels of each operand and of the result, with no ellipsis."""
    left, arrow, output = equation.replace(" ", "").partition("->")
    if not arrow:
        output = "..." + "".join(
            sorted(label for label in left if label.isalpha() and left.count(label) == 1)
        )
    spare = "".join(label for label in string.ascii_letters if label not in equation)
    terms = left.split(",")
    hidden = [rank - len(term) + 3 if "..." in term else 0 for term, rank in zip(terms, ranks, strict=True)]
    spelled = [term.replace("...", spare[:count][::-1]) for term, count in zip(terms, hidden)]
    return spelled, output.replace("...", spare[: max(hidden)][::-1])


def _arranged(x: Tensor, labels: Sequence[str], wanted: Sequence[str]) -> Tensor:
    """Sum out the labels that are not wanted, and order the rest."""
    if gone := [axis for axis, label in enumerate(labels) if label not in wanted]:
        x, labels = P.reduce_sum(x, gone), [label for label in labels if label in wanted]
    return P.transpose(x, [labels.index(label) for label in wanted])


def _contracted(
    a: Tensor, left: list[str], b: Tensor, right: list[str], needed: str
) -> tuple[Tensor, list[str]]:
    batch = [label for label in left if label in right and label in needed]
    inner = [label for label in left if label in right and label not in needed]
    rows = [label for label in left if label not in right and label in needed]
    columns = [label for label in right if label not in left and label in needed]
    a, b = _arranged(a, left, batch + rows + inner), _arranged(b, right, batch + inner + columns)
    lead, shared = len(batch), math.prod(b.shape[len(batch) : len(batch) + len(inner)])
    product = P.matmul(
        P.reshape(a, (*a.shape[:lead], -1, shared)), P.reshape(b, (*b.shape[:lead], shared, -1))
    )
    shape = (*product.shape[:lead], *a.shape[lead : lead + len(rows)], *b.shape[lead + len(inner) :])
    return P.reshape(product, shape), batch + rows + columns


def _without_repeats(x: Tensor, term: str) -> tuple[Tensor, list[str]]:
    labels = list(dict.fromkeys(term))
    if len(labels) < len(term):
        grids = np.indices([x.shape[term.index(label)] for label in labels], sparse=True)
        x = P.index(x, tuple(grids[labels.index(label)] for label in term))
    return x, labels


@api("tf.einsum")
def einsum(equation: str, *inputs: Any) -> Tensor:
    operands = tensors(*inputs)
    terms, output = _spelled_out(equation, [operand.ndim for operand in operands])
    result, labels = _without_repeats(operands[0], terms[0])
    for place in range(1, len(terms)):
        needed = output + "".join(terms[place + 1 :])
        result, labels = _contracted(result, labels, *_without_repeats(operands[place], terms[place]), needed)
    return _arranged(result, labels, output)


@api("tf.linalg.cross")
def cross(a: Any, b: Any) -> Tensor:
    (a, b), after, before = tensors(a, b), [1, 2, 0], [2, 0, 1]
    return P.take(a, after, -1) * P.take(b, before, -1) - P.take(a, before, -1) * P.take(b, after, -1)
