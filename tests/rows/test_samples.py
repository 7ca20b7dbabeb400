"""Every row's samples, on both targets and on the reference, against real TensorFlow."""

import functools

import numpy as np
import pytest
import tensorflow as tf

import porter
from porter.tables import load_table
from porter.tables.samples import sample_program
from tests import live
from tests.rows.sides import TargetSide, TensorFlowSide, leaves, reference_side

TOLERANCES = {"float16": 1e-2, "float32": 2e-4, "complex64": 2e-4}
DEFAULT_TOLERANCE = 1e-6
# Finite differences cannot check a sample that holds one of these. Its gradient still has to be TensorFlow's.
NOT_DERIVATIVES = {
    "the gradient is set by the program": ("stop_gradient", "custom_gradient", "grad_pass_through", "Tape"),
    "TensorFlow records nothing through it": ("Variable", "Dataset", "ctc_greedy_decoder"),
    "it rounds to float32 on the way": ("cast(", "adjust_", "_brightness", "_contrast", "rgb_to_grayscale"),
    "the inputs sit on a kink": ("given(",),
    "TensorFlow takes the labels to sum to one": (".softmax_cross_entropy_with_logits",),
    "TensorFlow holds the mean constant in the variance": ("nn.moments", "fused_batch_norm"),
    "TensorFlow gives every duplicate index a gradient": ("tensor_scatter_nd_update",),
    "TensorFlow has no second derivative by the parameters": ("igamma", "betainc"),
    "TensorFlow symmetrises the gradient of one triangle": ("linalg.eigh",),
}

CASES = [
    pytest.param(row, sample, id=f"{row.path.stem}-{row.name}-{place}")
    for row in load_table().rows()
    for place, sample in enumerate(row.samples)
]


def weigh(outputs):
    rng = np.random.default_rng(0)
    return [np.asarray(rng.uniform(0.5, 1.5, tuple(y.shape))) for y in outputs]


def results(side, function, inputs):
    return [side.array(leaf) for leaf in leaves(function(*inputs))]


class Expected:
    def __init__(self, row, sample):
        self.sample, self.program = sample, sample_program(row, sample)
        self.side, inputs = TensorFlowSide(tf), self.program.inputs
        tf.random.set_seed(0)
        self.function = live.execute(self.program.code)["loose"]
        self.values = results(self.side, self.function, map(self.side.tensor, inputs))
        differentiable = sample.compare == "values" and not sample.gradient
        has_floats = any(array.dtype.kind == "f" for array in inputs)
        self.gradients = None
        if differentiable and has_floats:
            try:
                self.gradients = self.side.gradients(self.function, inputs, weigh)
            except LookupError:  # TensorFlow has no gradient for this op
                self.gradients = None
        self.versions = live.versions((2, 22), (3, 16) if self.program.keras3 else (2, 22))

    @functools.cached_property
    def values_from_arrays(self):
        try:
            return results(self.side, self.function, self.program.inputs)
        except Exception:  # this sample needs tensors in TensorFlow too
            return None

    def check(self, side, function):
        inputs = self.program.inputs
        self.compare(results(side, function, map(side.tensor, inputs)), self.values)
        if self.gradients is not None:
            tolerance = max(
                TOLERANCES.get(a.dtype.name, DEFAULT_TOLERANCE) for a in (*inputs, *self.arrays())
            )
            for got, want in zip(side.gradients(function, inputs, weigh), self.gradients, strict=True):
                scale = max(1.0, np.abs(want[np.isfinite(want)]).max(initial=0))
                np.testing.assert_allclose(got, want, tolerance, tolerance * scale, err_msg="gradient")

    def arrays(self):
        return [value for value in self.values if isinstance(value, np.ndarray)]

    def compare(self, actual, expected):
        assert len(actual) == len(expected)
        for got, want in zip(actual, expected):
            if not isinstance(want, (np.ndarray, np.generic)):
                assert got == (pytest.approx(want, rel=1e-5) if isinstance(want, float) else want)
                continue
            if not isinstance(got, (int, float)):  # a size may be a Python number in a port
                assert want.dtype.kind in "OS" or np.asarray(got).dtype == want.dtype
            assert np.shape(got) == want.shape
            if self.sample.compare == "distribution":
                same_distribution(got.astype(float), want.astype(float))
            elif self.sample.compare == "values" and want.dtype.kind in "fc":
                tolerance = TOLERANCES.get(want.dtype.name, DEFAULT_TOLERANCE)
                np.testing.assert_allclose(got, want, tolerance, tolerance)
            elif self.sample.compare == "values":
                assert np.asarray(got).tolist() == want.tolist()


def same_distribution(got, want):
    spread = want.std() * 6 * np.sqrt(2 / want.size) + 1e-6
    assert abs(got.mean() - want.mean()) <= spread
    assert abs(got.std() - want.std()) <= 2 * spread
    quantiles = np.quantile(want, [0.001, 0.999])
    assert (
        np.mean((got < quantiles[0] - 1e-6) | (got > quantiles[1] + 1e-6))
        <= 0.002 + 12 / want.size + spread / (want.std() + 1e-6) / 20
    )


expected_of = functools.lru_cache(maxsize=1)(lambda row, place: Expected(row, row.samples[place]))


@pytest.mark.parametrize("side", ["torch", "paddle", "reference"])
@pytest.mark.parametrize(("row", "sample"), CASES)
def test_sample(row, sample, side):
    expected = expected_of(row, row.samples.index(sample))
    check = check_reference if side == "reference" else functools.partial(check_port, target=side)
    with expected.versions:
        if side in sample.known:
            with pytest.raises(Exception) as refusal:
                check(expected)
            assert refusal.type is not AssertionError or "marked" in str(refusal.value)
        else:
            check(expected)


def check_port(expected, target):
    program, side = expected.program, TargetSide(target)
    port = porter.convert_source(program.code, target, tf="2", keras="3" if program.keras3 else "2")
    print(port.code)
    assert not port.todos, "marked"
    side.xp.manual_seed(0)
    functions = live.execute_port(port, target)
    expected.check(side, functions["typed"])
    expected.check(side, functions["loose"])
    expected.compare(results(side, functions["held"], map(side.tensor, program.inputs)), expected.values)
    if program.inputs and expected.values_from_arrays is not None:
        expected.compare(results(side, functions["loose"], program.inputs), expected.values_from_arrays)


def check_reference(expected):
    program, side = expected.program, reference_side()
    side.tf.random.set_seed(0)
    function = live.execute_on_reference(program.code, keras3=program.keras3)["loose"]
    expected.check(side, function)
    smooth = not any(part in expected.sample.code for parts in NOT_DERIVATIVES.values() for part in parts)
    if expected.gradients is not None and smooth:
        check_finite_differences(side, function, program.inputs)


def check_finite_differences(side, function, inputs):
    """Compare the first and second derivatives along a random direction, in float64."""
    tf, rng, step = side.tf, np.random.default_rng(1), 1e-6
    inputs = [array.astype(np.float64) if array.dtype.kind == "f" else array for array in inputs]
    directions = [rng.normal(size=a.shape) if a.dtype.kind == "f" else None for a in inputs]
    symmetric = [
        a.ndim > 1 and a.shape[-1] == a.shape[-2] and np.allclose(a, a.swapaxes(-1, -2)) for a in inputs
    ]
    directions = [d + d.swapaxes(-1, -2) if s and d is not None else d for d, s in zip(directions, symmetric)]

    def along(distance):
        moved = [side.tensor(a) if d is None else a + distance * d for a, d in zip(inputs, directions)]
        outputs = [y for y in leaves(function(*moved)) if side.is_float(y)]
        return outputs, side.loss(outputs, weigh(outputs))

    def derivatives(at):
        distance = tf.constant(at, tf.float64)
        with tf.GradientTape() as outer:
            outer.watch(distance)
            with tf.GradientTape() as inner:
                inner.watch(distance)
                loss = along(distance)[1]
            first = inner.gradient(loss, distance, unconnected_gradients="zero")
        return float(loss), float(first), float(outer.gradient(first, distance, unconnected_gradients="zero"))

    try:
        outputs, _ = along(tf.constant(0.0, tf.float64))
    except Exception:  # the sample holds a float32 constant, which float64 inputs cannot meet
        return
    if outputs and all(y.dtype == tf.float64 for y in outputs):
        (_, first, second), ahead, behind = derivatives(0.0), derivatives(step), derivatives(-step)
        assert first == pytest.approx((ahead[0] - behind[0]) / (2 * step), rel=1e-4, abs=1e-5, nan_ok=True)
        assert second == pytest.approx((ahead[1] - behind[1]) / (2 * step), rel=1e-4, abs=1e-5, nan_ok=True)
