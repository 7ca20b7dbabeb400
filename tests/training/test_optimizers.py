"""Every optimizer of every generation takes TensorFlow's steps, with dense and sparse gradients."""

import copy
import functools
from types import SimpleNamespace

import keras
import numpy as np
import pytest
import tensorflow as tf
import tf_keras

VERSIONS = {"legacy": (2, 10), "keras2": (2, 22), "keras3": (3, 16), "v1": (2, 22)}
ORACLES = {
    "legacy": tf_keras.optimizers.legacy,
    "keras2": tf_keras.optimizers,
    "keras3": keras.optimizers,
    "v1": tf.compat.v1.train,
}
L1_L2 = {"l1_regularization_strength": 0.3, "l2_regularization_strength": 0.2}
FTRL = {**L1_L2, "l2_shrinkage_regularization_strength": 0.1, "beta": 0.2, "learning_rate_power": -0.7}
EVERY_KERAS = [
    ("SGD", {}),
    ("SGD", {"momentum": 0.9}),
    ("SGD", {"momentum": 0.8, "nesterov": True}),
    ("Adam", {}),
    ("Adam", {"amsgrad": True, "beta_2": 0.5, "epsilon": 0.01}),
    ("Adam", {"clipnorm": 0.5}),
    ("Adam", {"clipvalue": 0.3}),
    ("Adam", {"global_clipnorm": 0.7}),
    ("RMSprop", {}),
    ("RMSprop", {"momentum": 0.5, "centered": True, "epsilon": 0.01}),
    ("RMSprop", {"centered": True}),
    ("Adagrad", {"epsilon": 0.01}),
    ("Adadelta", {"epsilon": 0.01}),
    ("Adamax", {}),
    ("Nadam", {}),
    ("Ftrl", {}),
    ("Ftrl", FTRL),
]
SINCE_2_11 = [
    ("AdamW", {}),
    ("SGD", {"weight_decay": 0.5}),
    ("SGD", {"use_ema": True, "ema_momentum": 0.5, "ema_overwrite_frequency": 3}),
    ("Lion", {}),
    ("Adafactor", {}),
]
CASES = [
    *((generation, *case) for generation in ("legacy", "keras2", "keras3") for case in EVERY_KERAS),
    *((generation, *case) for generation in ("keras2", "keras3") for case in SINCE_2_11),
    ("legacy", "Adam", {"decay": 0.5}),
    ("legacy", "SGD", {"clipvalue": 0.3, "clipnorm": 0.5}),
    ("legacy", "Nadam", {"schedule_decay": 0.5}),
    ("keras2", "Adam", {"adaptive_epsilon": True}),
    ("keras3", "Lamb", {}),
    ("keras3", "Adam", {"gradient_accumulation_steps": 2}),
    ("v1", "GradientDescentOptimizer", {}),
    ("v1", "MomentumOptimizer", {"momentum": 0.9}),
    ("v1", "MomentumOptimizer", {"momentum": 0.9, "use_nesterov": True}),
    ("v1", "AdamOptimizer", {}),
    ("v1", "RMSPropOptimizer", {}),
    ("v1", "RMSPropOptimizer", {"momentum": 0.5, "centered": True, "decay": 0.8}),
    ("v1", "AdagradOptimizer", {}),
    ("v1", "AdadeltaOptimizer", {"epsilon": 0.01}),
    ("v1", "FtrlOptimizer", FTRL),
    ("v1", "ProximalGradientDescentOptimizer", L1_L2),
    ("v1", "ProximalAdagradOptimizer", L1_L2),
]
TENSORFLOW = SimpleNamespace(
    variable=tf.Variable,
    tensor=tf.constant,
    IndexedSlices=tf.IndexedSlices,
    array=lambda value: value.numpy(),
)


def train(side, optimizer):
    """Five steps on a matrix with gradients down to 1e-7, a scalar, and a table with repeated rows."""
    draw = np.random.default_rng(0)

    def normal(*shape):
        return np.asarray(draw.normal(size=shape), "float32")

    weights = [side.variable(normal(*shape)) for shape in ((2, 3), (), (5, 2))]
    for rows in ([0, 2, 2], [1, 1, 1], [3, 0, 3], [2, 2, 0], [1, 0, 1]):
        small = normal(2, 3) * np.float32([1, 1e-3, 1e-7])
        sparse = side.IndexedSlices(side.tensor(normal(3, 2)), side.tensor(rows), side.tensor([5, 2]))
        optimizer.apply_gradients(zip([side.tensor(small), side.tensor(normal()), sparse], weights))
    return [side.array(weight) for weight in weights]


@functools.cache
def expected(place):
    generation, name, options = CASES[place]
    optimizer = getattr(ORACLES[generation], name)(0.1, **options)
    weights = train(TENSORFLOW, optimizer)
    state = optimizer.variables() if callable(optimizer.variables) else optimizer.variables
    return weights, [variable.numpy() for variable in state]


@pytest.mark.parametrize("place", range(len(CASES)), ids=[f"{g}-{n}-{'-'.join(o)}" for g, n, o in CASES])
def test_steps_match_tensorflow(place, side, written_for):
    generation, name, options = CASES[place]
    written_for(*VERSIONS[generation])
    optimizer = getattr(side, name)(0.1, **options)
    weights, state = expected(place)
    for ours, theirs in zip(train(side, optimizer), weights):
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=2e-6)
    # Weight files list the state in this order. Keras 2's SGD fills a momentum of 0 that nothing reads.
    if generation != "v1" and name != "Adafactor" and (name != "SGD" or "momentum" in options):
        for ours, theirs in zip(optimizer.variables, state, strict=True):
            np.testing.assert_allclose(side.array(ours), theirs, rtol=5e-5, atol=2e-6)


def test_a_scaled_loss_is_undone(side, written_for):
    written_for(3, 16)
    w, optimizer = side.variable([3.0]), side.SGD(0.25, loss_scale_factor=8.0)
    optimizer.minimize(lambda: optimizer.scale_loss(w * w), [w])
    assert side.array(w) == 1.5


def test_nadam_in_a_traced_step(side):
    oracle = tf_keras.optimizers.Nadam(0.1)
    theirs = [tf.Variable([1.0, 2.0]), tf.Variable(3.0)]
    step = tf.function(lambda: oracle.apply_gradients([(w * w, w) for w in theirs]))
    optimizer, ours = side.Nadam(0.1), [side.variable([1.0, 2.0]), side.variable(3.0)]
    optimizer.traced = True
    for _ in range(5):
        step()
        optimizer.apply_gradients([(w * w, w) for w in ours])
        np.testing.assert_allclose(side.array(ours[0]), theirs[0], rtol=1e-5)


SCHEDULES = [
    ("ExponentialDecay", (0.1, 4, 0.5)),
    ("ExponentialDecay", (0.1, 4, 0.5, True)),
    ("InverseTimeDecay", (0.1, 4, 0.5, True)),
    ("PiecewiseConstantDecay", ([3, 7], [1.0, 0.5, 0.1])),
    ("PolynomialDecay", (0.1, 5, 0.01, 2.0)),
    ("PolynomialDecay", (0.1, 5, 0.01, 1.0, True)),
    ("CosineDecay", (0.1, 8, 0.1)),
    ("CosineDecay", (0.01, 6, 0.1, "warm", 0.1, 3)),
    ("CosineDecayRestarts", (0.1, 3, 2.0, 0.8, 0.1)),
    ("CosineDecayRestarts", (0.1, 4, 1.0)),
]


@pytest.mark.parametrize(("name", "arguments"), SCHEDULES)
def test_schedules_match_tensorflow(name, arguments, side):
    oracle = getattr(tf_keras.optimizers.schedules, name)(*arguments)
    schedule = side.deserialize_schedule({"class_name": name, "config": oracle.get_config()})
    found = [side.array(schedule(step)) for step in range(12)]
    np.testing.assert_allclose(
        found, np.array([oracle(step) for step in range(12)], "float32"), rtol=2e-5, strict=True
    )


@pytest.mark.parametrize("generation", ["legacy", "keras2", "keras3"])
def test_the_rate_that_a_schedule_shows(generation, side, written_for):
    written_for(*VERSIONS[generation])
    schedules = (keras if generation == "keras3" else tf_keras).optimizers.schedules
    oracle = ORACLES[generation].SGD(schedules.ExponentialDecay(0.1, 2, 0.5), 0.9)
    optimizer = side.get_optimizer(side.SGD(side.ExponentialDecay(0.1, 2, 0.5), 0.9))
    optimizer = type(optimizer).from_config(optimizer.get_config())
    np.testing.assert_allclose(train(side, optimizer)[0], train(TENSORFLOW, oracle)[0], rtol=1e-5)
    if generation == "legacy":
        assert side.array(optimizer._decayed_lr("float32")) == pytest.approx(
            oracle._decayed_lr("float32").numpy()
        )
    else:
        assert side.array(optimizer.learning_rate) == pytest.approx(oracle.learning_rate.numpy())
        with pytest.raises(TypeError, match="schedule"):
            optimizer.learning_rate = 0.5


def test_setting_the_rate_minimizing_and_constraints(side):
    w = side.variable([4.0], constraint=lambda value: value * 0.5)
    optimizer = side.SGD(lr=0.25)
    optimizer.minimize(lambda: w * w, [w])
    side.assign(optimizer.learning_rate, 0.125)
    optimizer.minimize(lambda: w * w, lambda: [w])
    optimizer.lr = 0.25
    optimizer.minimize(lambda: w * w, [w])
    assert (side.array(w), side.array(optimizer.iterations)) == (0.09375, 3)
    with pytest.raises(ValueError, match="no variable has a gradient"):
        optimizer.apply_gradients([(None, w)])


def test_a_subclass_with_its_own_rule(side):
    class Signed(side.Optimizer):
        def __init__(self):
            super().__init__(name="signed")
            self._learning_rate = self._build_learning_rate(0.5)

        def build(self, variables):
            super().build(variables)
            self.totals = [self.add_variable_from_reference(variable, "total") for variable in variables]

        def update_step(self, gradient, variable):
            total = self.totals[self._index_dict[self._var_key(variable)]]
            side.assign(total, total + gradient)
            side.assign(variable, variable - self.learning_rate * total)

    class Old(side.SGD):
        def _resource_apply_dense(self, grad, var):
            pass

    w, optimizer = side.variable([1.0]), Signed()
    for _ in range(2):
        optimizer.apply_gradients([(side.tensor([1.0]), w)])
    assert side.array(w) == -0.5
    with pytest.raises(NotImplementedError, match="update_step"):
        Old()


def test_v1_step_count_and_checkpoint_names(side):
    w, step = side.variable([1.0], name="layer/w"), side.variable(0, trainable=False)
    optimizer = side.AdamOptimizer(lambda: 0.1)
    optimizer.minimize(lambda: w * w, step, [w])
    assert side.array(step) == 1
    assert list(optimizer.checkpoint_variables()) == [
        "beta1_power",
        "beta2_power",
        "layer/w/Adam",
        "layer/w/Adam_1",
    ]
    assert side.array(optimizer.get_slot(w, "m")) == pytest.approx(0.2)


@pytest.mark.parametrize("side", ["torch", "paddle"], indirect=True)
def test_a_plain_loop_of_the_target_resumes_from_its_state(side):
    def run(optimizer, w):
        for _ in range(2):
            optimizer.zero_grad()
            (w * w * w).sum().backward()
            optimizer.step()

    w, optimizer = side.variable([1.0, -2.0]), side.Adam(0.1)
    assert isinstance(
        optimizer, side.xp.optim.Optimizer if side.name == "torch" else side.xp.optimizer.Optimizer
    )
    optimizer.build([w])
    run(optimizer, w)
    twin, resumed = side.variable(w), side.Adam(0.7)
    with pytest.raises(ValueError, match="build the optimizer"):
        resumed.load_state_dict(optimizer.state_dict())
    resumed.build([twin])
    resumed.load_state_dict(copy.deepcopy(optimizer.state_dict()))
    run(resumed, twin)
    theirs, oracle = tf.Variable([1.0, -2.0]), tf_keras.optimizers.Adam(0.1)
    for _ in range(4):
        oracle.apply_gradients([(3 * theirs * theirs, theirs)])
    np.testing.assert_allclose(side.array(twin), theirs, rtol=1e-5)
    assert twin.is_leaf


@pytest.mark.parametrize("side", ["torch"], indirect=True)
def test_a_scheduler_of_torch_sets_the_rate(side):
    w, optimizer = side.variable([0.0]), side.SGD(1.0)
    optimizer.build([w])
    scheduler = side.xp.optim.lr_scheduler.StepLR(optimizer, 1, 0.5)
    w.grad = side.tensor([1.0])
    for _ in range(3):
        optimizer.step()
        scheduler.step()
    assert side.array(w) == -1.75
