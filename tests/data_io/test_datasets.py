import threading

import numpy as np
import pytest
import tensorflow

from porter.support.plain.errors import InvalidArgumentError, OutOfRangeError
from porter.support.plain.seeds import SEEDS

X = np.arange(14, dtype=np.float32).reshape(7, 2)
Y = np.arange(7) % 3


def ragged():
    return ((list(range(n)), n) for n in (3, 1, 4, 6, 2, 5, 1))


def names(tf):
    return tf.data.Dataset.from_generator(ragged, (tf.int32, tf.int64), ([None], []))


def length(tokens, count):
    return tensorflow.shape(tokens)[0] if tensorflow.is_tensor(tokens) else len(tokens)


PIPELINES = [
    "D.from_tensor_slices((X, {'y': Y, 'word': list('abcdefg')})).batch(3)",
    "D.from_tensor_slices([[1, 2], [3, 4]])",
    "D.from_tensor_slices(X.astype('float64')).skip(1).take(5).shard(2, 1).repeat(2).batch(3, True)",
    "D.from_tensor_slices(['a', 'bc']).map(lambda s: s + 'x').batch(2)",
    "D.from_tensors((X, 1.5)).repeat(2)",
    "D.range(2, 11, 3, output_type=tf.float32).concatenate(D.from_tensor_slices([1.0]))",
    "D.range(5).take(-1).skip(-1)",
    "D.range(0).repeat()",
    "D.counter(3, 2).take(3).enumerate(5)",
    "D.zip((D.range(4), {'a': D.range(9).repeat()}))",
    "D.zip(D.range(4), D.range(3)).map(lambda a, b: [a + b, {'c': 1.5}])",
    "D.from_tensor_slices((X, Y)).batch(3).map(lambda x, y: (x[:, :1], y), -1).prefetch(-1)",
    "D.range(9).filter(lambda x: x % 2 == 0).cache().repeat(2)",
    "D.range(9).take_while(lambda x: x < 4)",
    "D.range(7).batch(3).map(lambda x: x).unbatch()",
    "D.range(9).batch(4).rebatch([2, 1]).map(lambda x: x)",
    "D.range(9).window(3, 2, 2).flat_map(lambda w: w.batch(3))",
    "D.range(9).window(2, 3, drop_remainder=True).flat_map(lambda w: w)",
    "D.from_tensor_slices((X, Y)).window(3, 1, 1, True).flat_map(lambda x, y: D.zip((x, y)).batch(3, True))",
    "D.range(1, 7).interleave(lambda n: D.from_tensors(n).repeat(n % 4), 3, 2)",
    "D.range(1, 7).interleave(lambda n: D.range(n), 2, num_parallel_calls=-1)",
    "D.range(5).scan(np.int64(1), lambda total, x: (total + x, total))",
    "D.from_tensor_slices(Y).unique()",
    "D.range(10).group_by_window(lambda x: x % 3, lambda key, w: w.batch(2), 2)",
    "names(tf).padded_batch(3)",
    "names(tf).padded_batch(2, ([7], []), (-1, np.int64(0)), drop_remainder=True)",
    "names(tf).bucket_by_sequence_length(length, [3, 5], [2, 2, 1])",
    "D.from_generator(lambda n: ({'a': i} for i in range(n)), "
    "output_signature={'a': D.from_tensors(0.0).element_spec}, args=[3])",
    "D.choose_from_datasets([D.range(2), D.range(5, 9)], D.range(2).repeat())",
    "E.choose_from_datasets([D.range(2), D.range(5, 9)], D.range(2).repeat(5))",
    "D.range(20).shuffle(6, seed=3).repeat(2).batch(7)",
    "D.from_tensor_slices((X, Y)).shuffle(100, 0, reshuffle_each_iteration=False).repeat(2)",
    "D.range(6).repeat(3).shuffle(4, seed=2**40)",
    "D.range(7).apply(E.map_and_batch(lambda x: x * 2, 3)).apply(E.unbatch()).apply(E.assert_cardinality(7))",
    "E.Counter(2).apply(E.take_while(lambda x: x < 6)).apply(E.unique()).apply(E.enumerate_dataset(1))",
    "D.range(4).apply(E.parallel_interleave(lambda n: D.range(n + 1), 2)).apply(E.ignore_errors())",
    "D.range(3).with_options(tf.data.Options()).apply(E.scan(np.int64(0), lambda s, x: (s + x, s)))",
]


@pytest.mark.parametrize("code", PIPELINES)
def test_elements_sizes_and_specs(same, code):
    same(
        f"[(ds.element_spec, ds.cardinality(), ds, ds) for ds in [{code}]]",
        X=X,
        Y=Y,
        names=names,
        length=length,
    )


@pytest.mark.parametrize(
    "code",
    [
        "list(D.from_tensor_slices({'x': X, 'w': list('abcdefg')}).batch(4).as_numpy_iterator())",
        "len(D.range(10).batch(3)), E.cardinality(D.range(3).repeat()), E.get_structure(D.range(1))",
        "D.range(5).reduce(np.int64(0), lambda total, x: total + x)",
        "E.get_single_element(D.range(4).batch(4))",
        "[(it.get_next(), it.get_next_as_optional().has_value()) for it in [iter(D.range(1))]]",
        "list(names(tf).apply(E.bucket_by_sequence_length(length, [3, 8], [2, 2, 1], "
        "pad_to_bucket_boundary=True)))",
        "list(D.random(seed=4).take(3))",
    ],
)
def test_results(same, code):
    same(code, X=X, names=names, length=length)


def test_global_seed_changes_a_seeded_order_as_in_tensorflow(same):
    tensorflow.random.set_seed(7)
    SEEDS["global"] = 7
    same("D.range(30).shuffle(30, seed=1)")
    tensorflow.random.set_seed(None)


def test_unseeded_shuffle_is_a_new_permutation_each_pass_within_its_buffer(ours):
    dataset = ours.data.Dataset.range(200).shuffle(10)
    first, second = ([int(x) for x in dataset] for _ in range(2))
    assert first != second
    assert sorted(first) == list(range(200))
    assert all(value < place + 10 for place, value in enumerate(first))


def test_sampling_follows_the_weights_and_drains_all(ours):
    D = ours.data.Dataset
    endless = D.sample_from_datasets([D.range(1).repeat(), D.range(1, 2).repeat()], [0.8, 0.2], seed=1)
    assert np.mean([int(x) for x in endless.take(1000)]) == pytest.approx(0.2, abs=0.05)
    assert sorted(map(int, D.sample_from_datasets([D.range(3), D.range(3, 9)], seed=1))) == list(range(9))


def test_functions_keep_the_values_that_they_saw(same):
    def scaled(dataset):
        for factor in (2, 5):
            dataset = dataset.map(lambda x: x * factor)  # noqa: B023
        return dataset

    same("scaled(D.range(3))", scaled=scaled)


def test_errors(ours):
    with pytest.raises(OutOfRangeError):
        iter(ours.data.Dataset.range(0)).get_next()
    with pytest.raises(InvalidArgumentError, match="padded_batch"):
        list(names(ours).batch(2))
    with pytest.raises(ValueError, match="first dimension"):
        ours.data.Dataset.from_tensor_slices((X, Y[:3]))
    with pytest.raises(TypeError, match="infinite"):
        len(ours.data.Dataset.range(2).repeat())
    with pytest.raises(ZeroDivisionError):
        list(ours.data.Dataset.range(2).map(lambda x: 1 // 0).prefetch(1))


@pytest.mark.parametrize("on_disk", [False, True])
def test_cache_keeps_only_a_whole_pass(ours, tmp_path, on_disk):
    seen = []
    dataset = ours.data.Dataset.range(4).map(lambda x: (seen.append(int(x)) or x, "a"))
    dataset = dataset.cache(str(tmp_path / "cache") if on_disk else "")
    next(iter(dataset))
    assert (
        list(dataset.as_numpy_iterator())
        == list(dataset.as_numpy_iterator())
        == [(n, b"a") for n in range(4)]
    )
    assert seen == [0, 0, 1, 2, 3]


@pytest.mark.parametrize("side", ["torch", "paddle"])
def test_prefetch_runs_ahead_in_a_thread_that_ends_with_the_iterator(ours):
    threads, ahead = [], threading.Event()

    def source():
        for number in range(100):
            threads.append(threading.current_thread())
            if number == 3:
                ahead.set()
            yield number

    iterator = iter(ours.data.Dataset.from_generator(source, ours.int32).prefetch(3))
    next(iterator)
    assert ahead.wait(60)
    del iterator
    assert not threads[0].is_alive()
    assert len(threads) <= 5
