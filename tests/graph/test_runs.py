"""What a run promises beyond its numbers."""

import sys
import weakref

import numpy as np
import pytest

from porter.support.plain.graph.gradients import gradients
from porter.support.plain.graph.nodes import record
from porter.support.plain.graph.ops import placeholder
from porter.support.plain.graph.sessions import Session
from porter.support.plain.graph.state import SHARED
from porter.support.plain.graph.variables import VariableNode


def test_a_chain_of_50000_nodes_runs(xp):
    total = x = placeholder("float64", [])
    for _ in range(50_000):
        total = record(abs, total)
    assert Session().run(total, {x: -2}) == 2


def test_shapes_and_gradients_of_a_deep_graph_need_no_recursion(xp):
    total = x = placeholder("float32", [None, 2])
    for _ in range(sys.getrecursionlimit()):
        total = total + 1
    assert total.shape.as_list() == [None, 2]
    np.testing.assert_array_equal(Session().run(gradients(total, x)[0], {x: [[0, 1]]}), [[1, 1]])


def test_a_run_frees_its_intermediates(xp):
    made, alive = [], []

    def step(value):
        alive.append(sum(reference() is not None for reference in made))
        made.append(weakref.ref(result := value + 1))
        return result

    total = x = placeholder("float32", [])
    for _ in range(10):
        total = record(step, total)
    assert Session().run(total, {x: 0}) == 10
    assert max(alive) == 1


def test_an_error_names_the_line_that_built_the_node(xp):
    x = placeholder("float32", [None, None])
    product, line = xp.matmul(x, x), sys._getframe().f_lineno
    with pytest.raises((RuntimeError, ValueError)) as failure:
        Session().run(xp.tanh(product), {x: np.ones((2, 3))})
    assert failure.value.__notes__ == [
        f'The failing node (matmul) was built at File "{__file__}", line {line}'
    ]


def test_the_observer_sees_runs_and_not_trials(xp):
    seen = []
    SHARED.observer = lambda node, value: seen.append((node.kind, float(value)))
    x = placeholder("float32", [])
    y = xp.exp(x) * 2
    assert y.shape == [] and not seen
    Session().run(y, {x: 0})
    assert seen == [("exp", 1), ("*", 2)]


def test_arguments_are_taken_when_the_node_is_built(xp):
    x, offset = placeholder("float32", [1]), np.ones(1)
    parts = [x + offset]
    joined = xp.stack(parts)
    offset += 5
    parts.append(x)
    assert Session().run(joined, {x: [1]}).tolist() == [[2]]


def test_the_shape_of_a_large_batch_comes_from_one_example(xp):
    batches = []

    def max_pool(value):
        batches.append(value.shape[0])
        return value[:, ::2]

    assert record(max_pool, placeholder("float32", [64, 100, 100])).shape == [64, 50, 100]
    assert set(batches) == {1}


def test_gradients_that_cannot_be_exact_raise(xp):
    w, sess = VariableNode([1.0]), Session()
    hidden = xp.tanh(w)
    sess.run(w.initializer)
    with pytest.raises(NotImplementedError, match="fed result of tanh"):
        sess.run(gradients(hidden * 2, w), {hidden: [0.5]})
    with pytest.raises(NotImplementedError, match="stop_gradients"):
        gradients(hidden * w, w, stop_gradients=[hidden])
