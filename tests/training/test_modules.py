"""Module lists its variables as tf.Module does, and is a real module of the target."""

import copy

import numpy as np
import pytest
import tensorflow as tf

on_targets = pytest.mark.parametrize("side", ["torch", "paddle"], indirect=True)


def network(base, variable):
    class Block(base):
        def __init__(self, first):  # never calls its base
            self.w, self.b = variable(first), variable(first + 1, trainable=False)

    class TinyMLP(base):
        def __init__(self):
            super().__init__()
            self.z = variable(1.0)
            self.blocks = [Block(10.0)]
            self.blocks.append((Block(20.0), "relu"))
            self.table = {"y": variable(2.0), "x": [variable(3.0), self.z]}
            self.a = Block(30.0)
            self.a.owner = self
            self.training, self.type = "yes", 4

        def forward(self, x):
            return x * self.z

    return TinyMLP()


def test_order_and_names_match_tensorflow(side):
    ours, theirs = network(side.Module, side.variable), network(tf.Module, tf.Variable)
    for listing in ("variables", "trainable_variables", "non_trainable_variables"):
        assert [side.array(v) for v in getattr(ours, listing)] == [
            v.numpy() for v in getattr(theirs, listing)
        ]
    assert [side.array(module.w) for module in ours.submodules] == [
        module.w.numpy() for module in theirs.submodules
    ]
    assert (ours.name, ours.training, ours.type) == (theirs.name, "yes", 4)


@on_targets
def test_the_target_sees_everything(side):
    model, twin = network(side.Module, side.variable), network(side.Module, side.variable)
    assert {id(p) for p in model.parameters()} == {id(v) for v in model.variables}
    assert {"z", "blocks.1.0.w", "table.x.0", "a.b"} <= set(model.state_dict())
    side.assign(model.blocks[1][0].w, -5.0)
    twin.load_state_dict(model.state_dict())
    assert side.array(twin.blocks[1][0].w) == -5
    model.to(dtype=side.xp.float64)
    assert {v.dtype for v in model.variables} == {side.xp.float64}
    model.eval()
    assert model.blocks[0].training is False
    model.z = side.tensor(3.0)
    assert "z" not in model.state_dict() and side.array(model(2.0)) == 6


@on_targets
def test_a_deep_copy_has_variables_of_its_own(side):
    model = network(side.Module, side.variable)
    twin = copy.deepcopy(model)
    before = twin.z * 2
    with side.GradientTape() as tape:
        y = twin(before)
    assert side.array(tape.gradient(y, twin.z)) == 2
    assert twin.z is twin.table["x"][1] and twin.z is not model.z
    assert len(twin.trainable_variables) == len(model.trainable_variables)


def test_a_name_scope_prefixes_variables(side):
    def build(base, variable):
        class Scoped(base):
            @base.with_name_scope
            def make(self):
                return variable(1.0, name="w")

        return Scoped(name="outer").make()

    ours = build(side.Module, side.variable)
    assert (ours.name if side.name == "reference" else side.name_of(ours)) == build(
        tf.Module, tf.Variable
    ).name


@pytest.mark.parametrize(
    "how", ["update", "add", "sub", "mul", "div", "min", "max", "nd_update", "nd_add", "nd_sub"]
)
def test_scatters_match_tensorflow(how, side):
    start, rows = np.arange(8, dtype="float32").reshape(4, 2), np.float32([[3, -1], [2, 5], [7, 0.5]])
    ours, theirs = side.variable(start), tf.Variable(start)
    scatter = getattr(side.load("modules" if side.name == "reference" else "variables"), f"scatter_{how}")
    indices = [[1], [3], [1]] if how.startswith("nd") else [1, 3, 1]
    scatter(ours, indices, rows)
    getattr(tf.compat.v1, f"scatter_{how}")(theirs, indices, rows)
    if side.name != "reference" and not how.startswith("nd"):
        assert scatter(ours, side.IndexedSlices(rows, indices)).is_leaf
        getattr(theirs, f"scatter_{how}")(tf.IndexedSlices(tf.constant(rows), tf.constant(indices)))
    np.testing.assert_allclose(side.array(ours), theirs.numpy(), rtol=1e-6)


@pytest.mark.parametrize("name", ["assign", "assign_add", "assign_sub"])
def test_assignments_match_tensorflow(name, side):
    ours, theirs = side.variable([1.0, 2.0]), tf.Variable([1.0, 2.0])
    assert (
        getattr(side.load("modules" if side.name == "reference" else "variables"), name)(ours, value=[3, 5])
        is ours
    )
    np.testing.assert_array_equal(side.array(ours), getattr(tf.compat.v1, name)(theirs, [3, 5]).numpy())


@on_targets
@pytest.mark.parametrize("index", [1, (2, 0), np.s_[::-2], np.s_[..., 1], np.s_[1:1]], ids=str)
def test_assigning_a_slice_matches_tensorflow(index, side):
    start = np.arange(8, dtype="float32").reshape(4, 2)
    ours, theirs, value = side.variable(start), tf.Variable(start), -1 - start[index]
    side.assign_slice(ours, index, value)
    theirs[index].assign(value)
    np.testing.assert_array_equal(side.array(ours), theirs.numpy())
