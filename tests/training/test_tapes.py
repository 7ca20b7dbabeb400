"""Each trial is one program, run on real TensorFlow and on the support code of each target."""

import importlib
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf

from porter.support.plain.orders import recording_depth

TRIALS = []
RAISES_ON_PADDLE = {"second_block", "paused_under_an_outer_tape", "watched_variables"}


def trial(function):
    TRIALS.append(function)
    return function


def tensorflow_side():
    return SimpleNamespace(
        Tape=lambda snapshot=False, **options: tf.GradientTape(**options),
        variable=tf.Variable,
        constant=tf.constant,
        assign=lambda variable, value: variable.assign(value),
        tanh=tf.tanh,
        transpose=tf.transpose,
        sum=tf.reduce_sum,
        gelu=tf.nn.gelu,
        gather=tf.gather,
        stop_gradient=tf.stop_gradient,
        custom_gradient=tf.custom_gradient,
        recompute_grad=tf.recompute_grad,
        global_norm=tf.linalg.global_norm,
        clip_by_norm=tf.clip_by_norm,
        clip_by_global_norm=tf.clip_by_global_norm,
        IndexedSlices=tf.IndexedSlices,
        array=lambda value: tf.convert_to_tensor(value).numpy(),
    )


def target_side(target):
    names = "native tensors variables tape gradients slices custom_gradients clipping"
    found = {}
    for name in names.split():
        found |= vars(importlib.import_module(f"porter.support.{target}.{name}"))
    return SimpleNamespace(
        **found,
        Tape=found["GradientTape"],
        constant=found["tensor"],
        tanh=found["xp"].tanh,
        transpose=found["xp"].t,
        sum=found["xp"].sum,
        gelu=found["F"].gelu,
        gather=found["gather_rows"],
        array=lambda value: found["to_array"](found["tensor"](value)),
    )


@trial
def value_from_before_the_block(t):
    w = t.variable(3.0)
    h = 2 * w
    with t.Tape() as tape:
        y = h * w
    return tape.gradient(y, w)


@trial
def state_carried_between_steps(t):
    w, h, found = t.variable([0.5, -0.3]), t.constant([1.0, 2.0]), []
    for _ in range(3):
        with t.Tape() as tape:
            h = t.tanh(h * w + w)
        found.append(tape.gradient(h, w))
        t.assign(w, w - 0.1 * found[-1])
    return found


@trial
def value_between_an_outer_and_an_inner_tape(t):
    w = t.variable(3.0)
    with t.Tape() as outer:
        h = w * w
        with t.Tape() as inner:
            y = h * w
        slope = inner.gradient(y, w)
        z = slope * w + y
    return slope, outer.gradient(z, w)


@trial
def third_order(t):
    w, x = t.variable(0.7), t.constant([0.2, -0.4])
    with t.Tape() as training:
        with t.Tape() as outer:
            outer.watch(x)
            with t.Tape(persistent=True) as inner:
                inner.watch(x)
                u = t.tanh(w * x)
            u_x = inner.gradient(u, x)
        u_xx = outer.gradient(u_x, x)
        loss = t.sum(u_xx * u_xx + u_x)
    return u_x, u_xx, training.gradient(loss, w)


@trial
def gradient_penalty_through_a_watched_value(t):
    generator, critic = t.variable([0.5, 1.5]), t.variable([0.3, -0.2])
    with t.Tape() as outer:
        mixed = generator * generator
        earlier = mixed * mixed
        with t.Tape() as inner:
            inner.watch(mixed)
            score = t.tanh(mixed * critic) * earlier
        slope = inner.gradient(score, mixed)
        loss = t.sum(slope * slope + earlier)
    return slope, outer.gradient(loss, [generator, critic, mixed])


@trial
def two_watched_values_one_made_from_the_other(t):
    w = t.variable(2.0)
    x = w * 3
    z = x * x
    with t.Tape() as tape:
        tape.watch([x, z])
        y = x * z * w
    return tape.gradient(y, [x, z, w])


@trial
def watched_late(t):
    w, c = t.variable(2.0), t.constant(5.0)
    x = w * 3
    with t.Tape() as tape:
        before = x * x + c * c
        tape.watch([x, c])
        y = before * x * c
    return tape.gradient(y, [x, c])


@trial
def watched_again_in_a_loop(t):
    x, found = t.constant([1.0, 2.0]), []
    for _ in range(3):
        with t.Tape() as tape:
            tape.watch(x)
            y = t.sum(t.tanh(x) * x)
        x = x - 0.5 * tape.gradient(y, x)
        found.append(x)
    return found


@trial
def sources_that_are_not_watched(t):
    w, frozen, c = t.variable(2.0), t.variable(3.0, trainable=False), t.constant(4.0)
    old = w * 2
    with t.Tape() as tape:
        inner, stale = w * c, old * 2
        y = inner * frozen * old * stale
    return tape.gradient(y, [frozen, c, old, stale, inner, t.variable(1.0), t.variable(1)])


@trial
def only_what_is_named_is_watched(t):
    a, b, frozen = t.variable(2.0), t.variable(3.0), t.variable(4.0, trainable=False)
    h = a * a
    with t.Tape(watch_accessed_variables=False) as tape:
        tape.watch([a, frozen])
        y = a * b * frozen * h
    return tape.gradient(y, [a, b, frozen])


@trial
def two_tapes_over_one_block(t):
    a, b = t.variable(0.5), t.variable(0.7)
    with t.Tape() as first, t.Tape() as second:
        shared = t.tanh(a * b)
        y, z = shared * a, shared * b
    return first.gradient(y, a), second.gradient(z, b)


@trial
def two_tapes_one_after_the_other(t):
    w = t.variable(0.5)
    with t.Tape() as first:
        y = t.tanh(w)
    with t.Tape() as second:
        z = y * w
    return second.gradient(z, w), first.gradient(y, w)


@trial
def persistent_inside_its_own_block(t):
    x = t.constant(3.0)
    with t.Tape(persistent=True) as tape:
        tape.watch(x)
        y = x * x * x
        slope = tape.gradient(y, x)
    return slope, tape.gradient(slope, x), tape.gradient(y, x)


@trial
def nests_seeds_and_zeros(t):
    a, b = t.variable([1.0, 2.0]), t.variable([[3.0]])
    with t.Tape(persistent=True) as tape:
        y, z = a * a, t.sum(a)
    return (
        tape.gradient({"y": y, "z": z}, {"a": a, "rest": (b, a)}, unconnected_gradients="zero"),
        tape.gradient([y, z], a, [t.constant([1.0, 10.0]), t.constant(2.0)]),
        tape.gradient(t.constant(1.0), a),
    )


@trial
def update_before_the_gradient(t):
    a, b = t.variable([0.5, 2.0]), t.variable([3.0, 1.0])
    with t.Tape(persistent=True, snapshot=True) as tape:
        y = t.sum(a * a * b)
    t.assign(a, a - tape.gradient(y, a))
    return tape.gradient(y, [a, b])


@trial
def update_of_a_variable_that_was_read_through_views(t):
    a, b = t.variable(np.arange(12, dtype="float32").reshape(3, 4) / 9), t.variable([1.0, -2.0, 0.5, 3.0])
    with t.Tape(persistent=True, snapshot=True) as tape:
        y = t.sum((t.transpose(a) @ (a * b)) ** 2) + t.sum(a[2] * b * b) + t.sum(t.tanh(a[1:, 1:3] * b[2:]))
    t.assign(a, a * 3 + 1)
    t.assign(b, b - 1)
    return tape.gradient(y, [a, b]), tape.gradient(y, b)


@trial
def paused(t):
    w = t.variable(2.0)
    with t.Tape() as tape:
        y = w * w
        with tape.stop_recording():
            h = y * w
        z = y * h
    return tape.gradient(z, w)


@trial
def paused_under_an_outer_tape(t):
    w = t.variable(2.0)
    with t.Tape() as outer, t.Tape() as inner:
        y = w * w
        with inner.stop_recording():
            h = y * w
        z = y * h
    return inner.gradient(z, w), outer.gradient(z, w)


@trial
def second_block(t):
    w, tape = t.variable(2.0), t.Tape()
    with tape:
        y = w * w
    h = y * w
    with tape:
        z = y * h * w
    return tape.gradient(z, w)


@trial
def reset(t):
    w = t.variable(2.0)
    with t.Tape() as tape:
        y = w * w
        tape.reset()
        z = y * w
    return tape.gradient(z, w)


@trial
def watched_variables(t):
    a, _unused, b = t.variable(2.0), t.variable(7.0), t.variable(3.0)
    with t.Tape() as tape:
        y = b * a
    return tape.gradient(y, tape.watched_variables())


@trial
def jacobians(t):
    w, x = t.variable([0.5, -1.0]), t.constant([[1.0, 2.0], [3.0, 0.5], [0.1, 0.2]])
    with t.Tape() as outer:
        with t.Tape(persistent=True) as tape:
            tape.watch(x)
            y = t.tanh(x * w)
            total = t.sum(y)
        slope = tape.gradient(total, w)
    eager = {"experimental_use_pfor": False}
    found = tape.jacobian(y, [w, t.variable(1.0)], **eager), tape.batch_jacobian(y, x, **eager)
    return found, outer.jacobian(slope, w)


@trial
def needless_higher_order(t):
    a, b = t.variable([0.5]), t.variable([0.7])
    with t.Tape() as first, t.Tape() as second:
        y = t.gelu(a * b)
        slope = first.gradient(y, a)
    return slope, second.gradient(y, b)


@trial
def gathered_rows_are_clipped_by_occurrence(t):
    table, other = t.variable(np.arange(8, dtype="float32").reshape(4, 2)), t.variable([1.0, 2.0])
    with t.Tape() as tape:
        y = t.sum(t.gather(table, [[1, 1], [3, 1]]) ** 2 * other) + t.sum(t.gather(table, [3]))
    found = tape.gradient(y, [table, other])
    sparse = [isinstance(item, t.IndexedSlices) for item in found]
    return (
        found,
        sparse,
        t.global_norm(found),
        t.clip_by_global_norm(found, 2.0),
        t.clip_by_norm(found[0], 1.0),
    )


@trial
def a_table_that_is_also_read_whole(t):
    table = t.variable(np.arange(8, dtype="float32").reshape(4, 2))
    old = t.gather(table, [2])
    with t.Tape(persistent=True) as tape:
        rows = t.sum(t.gather(table, [1, 1]) ** 2 * old)
        both = rows + 0.0 * t.sum(table)
    found = [tape.gradient(rows, table), tape.gradient(both, table)]
    return found, [t.global_norm([item]) for item in found]


@trial
def second_order_through_a_gather(t):
    w = t.variable([[1.0], [2.0]])
    with t.Tape() as outer:
        with t.Tape() as inner:
            y = t.gather(w, [0, 0, 1]) ** 3
        z = t.global_norm([inner.gradient(y, w)])
    return outer.gradient(z, w)


@trial
def custom_gradients(t):
    w, x = t.variable([2.0, 3.0]), t.constant([0.5, 1.5])

    @t.custom_gradient
    def scaled(x, factor):
        def rule(upstream, variables):
            return (upstream * 7, None), [upstream * x * 5 for _ in variables]

        return x * w * factor, rule

    with t.Tape() as tape:
        tape.watch(x)
        y = t.sum(scaled(x * w, t.constant(2.0)) ** 2) + t.sum(t.stop_gradient(w) * w)
    return y, tape.gradient(y, [x, w])


@trial
def custom_gradient_differentiated_again(t):
    @t.custom_gradient
    def soft(x):
        inner = t.tanh(x)
        return inner * 2, lambda upstream: upstream * inner * inner

    x = t.variable([0.5])
    with t.Tape() as outer:
        with t.Tape() as tape:
            y = soft(x) * x
        slope = tape.gradient(y, x)
    return slope, outer.gradient(slope, x)


@trial
def recomputed(t):
    w, x = t.variable([0.5, 0.2]), t.constant([1.0, 2.0])
    with t.Tape() as tape:
        y = t.recompute_grad(lambda x: t.tanh(x * w))(x * w)
    return tape.gradient(y, w)


def arrays(side, results):
    return [None if leaf is None else side.array(leaf) for leaf in tf.nest.flatten(results)]


@pytest.mark.parametrize("program", TRIALS, ids=lambda program: program.__name__)
def test_trial_matches_tensorflow(program, target):
    side, oracle = target_side(target), tensorflow_side()
    if target == "paddle" and program.__name__ in RAISES_ON_PADDLE:
        with pytest.raises(NotImplementedError):
            program(side)
        return
    expected, found = arrays(oracle, program(oracle)), arrays(side, program(side))
    assert [item is None for item in found] == [item is None for item in expected]
    for ours, theirs in zip(found, expected):
        if theirs is not None:
            np.testing.assert_allclose(ours, theirs, rtol=2e-5, atol=1e-6, strict=True)
    assert recording_depth() == 0


def test_a_missing_higher_order_raises_when_it_is_needed():
    t = target_side("paddle")
    w = t.variable([0.5])
    with t.Tape() as outer:
        with t.Tape() as inner:
            y = t.gelu(w)
        z = inner.gradient(y, w) + w
    with pytest.raises((NotImplementedError, OSError), match="differentiate this gradient again"):
        outer.gradient(z, w)


def test_a_snapshot_of_a_reversed_view():
    t = target_side("paddle")
    w = t.variable([1.0, 2.0, 4.0])
    with t.Tape(snapshot=True) as tape:
        y = w[::-1] * w
    t.assign(w, [0.0, 0.0, 0.0])
    assert t.array(tape.gradient(y, w)).tolist() == [8, 4, 2]


def test_a_target_from_after_the_block_is_unconnected():
    t = target_side("torch")
    w = t.variable(2.0)
    with t.Tape() as tape:
        y = w * w
    assert tape.gradient(y * 2, w) is None


def test_an_update_without_snapshot_raises(target):
    t = target_side(target)
    w = t.variable([2.0])
    with t.Tape() as tape:
        y = w * w
    t.assign(w, [5.0])
    with pytest.raises(RuntimeError, match="inplace"):
        tape.gradient(y, w)


def test_a_tape_is_spent_by_one_gradient(target):
    t = target_side(target)
    x = t.constant(2.0)
    with t.Tape() as tape:
        tape.watch(x)
        y = x * x
    tape.gradient(y, x)
    assert not x.requires_grad
    with pytest.raises(RuntimeError, match="persistent"):
        tape.gradient(y, x)


def test_gradients_share_no_memory(target):
    t = target_side(target)
    a, b = t.variable([1.0, 2.0]), t.variable([3.0, 4.0])
    found = t.gradient(t.sum(a + b), [a, b, a])
    found[0].add_(t.constant([5.0, 6.0]))
    assert [t.array(item).tolist() for item in found] == [[6, 7], [1, 1], [1, 1]]


def test_gathers_keep_nothing_alive(target):
    t = target_side(target)
    table = t.variable([[1.0], [2.0]])
    rows = t.gather(table, [0, 1])
    held = weakref.ref(rows)
    del rows
    assert held() is None and not t.ROW_COLLECTORS
