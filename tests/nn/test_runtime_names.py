import importlib
import unittest

import numpy as np
import pytest
import tensorflow as tf

from porter.reference import namespace
from porter.support.plain import dialect, errors, lookup_tables, runtime, testing, text


@pytest.fixture
def hardware(target):
    return importlib.import_module(f"porter.support.{target}.hardware")


@pytest.mark.parametrize(
    "name", [name for name in dir(tf.errors) if name.endswith("Error") and "Graph" not in name]
)
def test_errors_have_tensorflows_codes(name):
    theirs = getattr(tf.errors, name)(None, None, "why", *[2] * (name == "OpError"))
    ours = getattr(namespace().errors, name)(None, None, "why")
    assert isinstance(ours, errors.OpError)
    assert (ours.message, ours.error_code) == (theirs.message, theirs.error_code)


def test_the_version_is_the_dialects(monkeypatch):
    monkeypatch.setattr(dialect, "TENSORFLOW", (1, 15))
    assert runtime.tensorflow_version() == namespace().__version__ == "1.15.0"


def test_devices_are_listed_as_tensorflow_lists_them(hardware):
    for name in ("list_physical_devices", "list_logical_devices", "get_visible_devices"):
        want = repr(getattr(tf.config, name)("CPU"))
        assert repr(getattr(hardware, name)("CPU")) == repr(getattr(namespace().config, name)("CPU")) == want
    assert hardware.is_gpu_available() == bool(hardware.gpu_device_name())
    assert hardware.is_built_with_cuda() or not hardware.is_gpu_available()


def test_hiding_gpus_moves_new_tensors(hardware, monkeypatch):
    chosen, gpus = [], runtime.physical_devices(2, "GPU")
    monkeypatch.setattr(
        hardware, "list_physical_devices", lambda kind=None: runtime.physical_devices(2, kind)
    )
    monkeypatch.setattr(hardware, "_HIDDEN", set())
    monkeypatch.setattr(
        hardware.xp, "set_default_device" if hardware.TARGET == "torch" else "set_device", chosen.append
    )
    hardware.set_visible_devices(gpus[1], "GPU")
    assert hardware.get_visible_devices("GPU") == gpus[1:]
    hardware.set_visible_devices([], "GPU")
    assert chosen[0].endswith(":1") and chosen[1] == "cpu" and not hardware.is_gpu_available()


def test_memory_growth_is_remembered():
    cpu, gpu = runtime.physical_devices(1, None)
    runtime.set_memory_growth(gpu, True)
    assert runtime.get_memory_growth(gpu) is True
    with pytest.raises(ValueError, match="GPU"):
        runtime.set_memory_growth(cpu, True)


def test_settings_reach_torch(monkeypatch):
    hardware, calls = importlib.import_module("porter.support.torch.hardware"), []
    for name in ("set_num_threads", "use_deterministic_algorithms"):
        monkeypatch.setattr(hardware.xp, name, lambda value, **options: calls.append(value))
    hardware.set_intra_op_parallelism_threads(0)
    hardware.set_intra_op_parallelism_threads(3)
    hardware.enable_op_determinism()
    assert calls == [3, True]


@pytest.mark.parametrize(
    "method, arguments",
    [
        ("assertAllClose", ([1.0, 2.0], [1.0, 2.0000001])),
        ("assertAllClose", ([1.0, 2.0], [1.0, 2.001])),
        ("assertAllEqual", ([1, 1], 1)),
        ("assertAllEqual", ([1, 2], [1, 2])),
        ("assertNotAllClose", ([1.0], [1.0])),
        ("assertAllGreater", ([1, 2], 1)),
        ("assertAllLessEqual", ([1, 2], 2)),
    ],
)
def test_assertions_pass_and_fail_as_tensorflows(target, method, arguments):
    def passes(case, convert):
        try:
            getattr(case(), method)(convert(arguments[0]), arguments[1])
        except AssertionError:
            return False
        return True

    tensor = importlib.import_module(f"porter.support.{target}.tensors").tensor
    assert passes(testing.TestCase, tensor) == passes(tf.test.TestCase, tf.constant)


def test_main_runs_unittest(monkeypatch):
    calls = []
    monkeypatch.setattr(unittest, "main", lambda argv: calls.append(argv))
    testing.run_tests(["program", "-v"])
    assert calls == [["program", "-v"]]


@pytest.mark.parametrize("columns", [(-2, "int64", -1), (0, "float32", 1)])
def test_a_table_from_a_file(target, tmp_path, columns):
    path, keys = tmp_path / "words.txt", ["b\t2.5", "a", "z"]
    path.write_text("a\t1.5\nb\t2.5\n")
    key_index, dtype, value_index = columns
    theirs = tf.lookup.TextFileInitializer(str(path), tf.string, key_index, tf.as_dtype(dtype), value_index)
    ours = lookup_tables.TextFileInitializer(str(path), "string", key_index, dtype, value_index)
    table = importlib.import_module(f"porter.support.{target}.text_ops").StaticHashTable(ours, -1)
    want = tf.lookup.StaticHashTable(theirs, -1).lookup(tf.constant(keys))
    np.testing.assert_array_equal(table.lookup(keys).numpy(), want.numpy(), strict=True)


def test_what_strings_cannot_do_is_refused():
    with pytest.raises(NotImplementedError, match="ragged"):
        text.split_string(["a b", "c"])
    with pytest.raises(NotImplementedError, match="spell the class out"):
        text.regex_replace("a.", "[[:punct:]]", "")
