"""tf.print and tf.debugging, against TensorFlow."""

import sys

import numpy as np
import pytest

MATRIX = np.ones((2, 3), np.float32)
CHECKS = [
    ("assert_equal", ([1, 2], [1, 2]), ([1, 2], 1)),
    ("assert_none_equal", ([1, 2], 3), ([1, 2], 2)),
    ("assert_less", ([1, 2], 3), ([1, 2], 2)),
    ("assert_less_equal", ([1, 2], 2), ([1, 2], 1)),
    ("assert_greater", ([1, 2], 0), ([1, 2], 1)),
    ("assert_greater_equal", ([1, 2], 1), ([1, 2], 2)),
    ("assert_near", (1.0, 1.000001), (1.0, 1.00001)),
    ("assert_positive", ([1.0],), ([0.0],)),
    ("assert_negative", ([-1.0],), ([0.0],)),
    ("assert_non_negative", ([0.0],), ([-1.0],)),
    ("assert_non_positive", ([0.0],), ([1.0],)),
    ("assert_rank", (MATRIX, 2), (MATRIX, 1)),
    ("assert_rank_at_least", (MATRIX, 2), (MATRIX, 3)),
    ("assert_rank_in", (MATRIX, [1, 2]), (MATRIX, [1, 3])),
]
CHECKS_OF_ONE_VERSION = [
    ("Assert", (True, [1]), (False, [1])),
    ("check_numerics", ([1.0], "x"), ([np.inf], "x")),
    ("assert_scalar", (1.0,), ([1.0],)),
    ("assert_integer", ([1],), ([1.0],)),
    ("assert_type", (MATRIX, "float32"), (MATRIX, "int32")),
    ("assert_shapes", ([(MATRIX, ("N", 3)), (MATRIX.T, (..., "N"))],), ([(MATRIX, ("N", "N"))],)),
]


def outcome(check, arguments):
    try:
        check(*arguments)
    except Exception as error:
        return type(error).__name__
    return "passes"


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [(f"tf.debugging.{name}", *cases) for name, *cases in CHECKS + CHECKS_OF_ONE_VERSION]
    + [(f"tf.compat.v1.debugging.{name}", *cases) for name, *cases in CHECKS],
)
def test_a_check_fails_where_tensorflow_does(ours, theirs, name, good, bad):
    assert outcome(ours(name), good) == outcome(theirs(name), good) == "passes"
    assert outcome(ours(name), bad) == outcome(theirs(name), bad) != "passes"


@pytest.mark.parametrize(
    "show",
    [
        lambda p, c: p(
            "loss", c([1.0, 2.5, 1e-7, 1 / 3, np.nan]), c(np.float64(1 / 3)), c([True]), 0.1, None
        ),
        lambda p, c: p([1, c(2.0), "x"], {"b": c([1, 2]), "a": 1}, c(["a", "b"]), sep="|", end="!\n"),
        lambda p, c: p(c(np.arange(128).reshape(2, 8, 8)), summarize=2, output_stream=sys.stdout),
        lambda p, c: p(c(np.arange(9)), c(np.arange(14).reshape(7, 1, 2))),
        lambda p, c: p(c(np.arange(9)), summarize=-1),
        lambda p, c: p(c("alone")),
    ],
)
def test_print_writes_tensorflows_text(ours, theirs, capfd, show):
    theirs("tf.constant")(0)
    capfd.readouterr()
    show(theirs("tf.print"), theirs("tf.constant"))
    expected = capfd.readouterr()
    show(ours("tf.print"), ours("tf.constant"))
    assert capfd.readouterr() == expected != ("", "")
