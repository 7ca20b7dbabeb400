"""The readers and writers of weight files, against real TensorFlow, Keras and safetensors."""

import importlib
import random
import shutil
import sys
import zipfile

import h5py
import keras
import numpy as np
import pytest
import safetensors.torch
import tensorflow as tf
import torch
from click.testing import CliRunner

from porter.cli import main
from porter.errors import PorterError
from porter.support.plain import damage, sorted_tables
from porter.support.plain.bundles import BundleReader, write_bundle
from porter.support.plain.damage import BadFileError
from porter.support.plain.errors import NotFoundError, OpError
from porter.support.plain.keras_files import KerasFile, write_keras_archive
from porter.support.plain.messages import message, shape_message
from porter.support.plain.records import TFRecordWriter, tf_record_iterator
from porter.weights import export_weights, list_weights

v1 = tf.compat.v1
ARRAYS = {
    "a/kernel": np.arange(600, dtype=np.float32).reshape(200, 3),
    "empty": np.zeros((0, 2)),
    "flags": np.array([True, False]),
    "half": np.array([1.5, -2], np.float16),
    "step": np.array(2**40),
    "words": np.array([b"one\0", b"", b"x" * 200], object),
}


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for name, array in expected.items():
        np.testing.assert_array_equal(found[name], array, name, strict=True)


def read_all(prefix):
    with BundleReader(prefix) as reader:
        return {name: reader.read(name) for name in reader.shapes}


def save_with_tensorflow(prefix, **options):
    with v1.Graph().as_default():
        for number, (name, array) in enumerate(ARRAYS.items()):
            split = v1.fixed_size_partitioner(3) if name == "a/kernel" else None
            with v1.device(f"/cpu:{number % 2}"):
                v1.get_variable(
                    name,
                    initializer=tf.constant(array),
                    partitioner=split,
                    dtype=tf.as_dtype(array.dtype),
                    shape=None,
                )
        with v1.Session(config=v1.ConfigProto(device_count={"CPU": 2})) as session:
            session.run(v1.global_variables_initializer())
            return v1.train.Saver(**options).save(session, str(prefix), write_meta_graph=False)


@pytest.mark.parametrize("options", [{}, {"sharded": True}, {"write_version": 1}])
def test_reads_sharded_partitioned_and_old_checkpoints(tmp_path, options):
    assert_same(read_all(save_with_tensorflow(tmp_path / "model", **options)), ARRAYS)


def test_tensorflow_reads_what_is_written(tmp_path):
    arrays = ARRAYS | {f"{'long' * 100}/{n}": np.array(n) for n in range(900)}  # several blocks of index
    write_bundle(tmp_path / "model", arrays.items())
    reader = tf.train.load_checkpoint(str(tmp_path / "model"))
    assert_same(
        {name: np.asarray(reader.get_tensor(name)) for name in reader.get_variable_to_shape_map()}, arrays
    )
    assert_same(read_all(tmp_path / "model"), arrays)


def test_a_failed_write_leaves_the_old_checkpoint(tmp_path):
    write_bundle(tmp_path / "model", ARRAYS.items())
    with pytest.raises(ValueError, match="two variables"):
        write_bundle(tmp_path / "model", [("a", 1), ("a", 2)])
    assert_same(read_all(tmp_path / "model"), ARRAYS)
    assert len(list(tmp_path.iterdir())) == 2


def test_the_checksum_needs_no_package(monkeypatch):
    data = bytes(range(256)) * 3
    fast = damage.crc32c(data[100:], damage.crc32c(data[:100]))
    monkeypatch.setitem(sys.modules, "google_crc32c", None)
    assert damage._crc_function.__wrapped__()(0, data) == fast


def test_snappy_blocks():
    packed = b"\x10" + b"\x08abc" + b"\x15\x03" + b"\x0e\x02\x00"  # a literal, and two overlapping copies
    assert sorted_tables._unsnap(packed) == b"abcabcabcabcbcbc"


def test_damage_is_blamed_on_its_file_and_variable(tmp_path):
    prefix = save_with_tensorflow(tmp_path / "model", sharded=True)
    shard = max(tmp_path.glob("*.data-*"), key=lambda path: path.stat().st_size)
    whole = shard.read_bytes()
    shard.write_bytes(whole[:500] + b"?" + whole[501:])
    with pytest.raises(BadFileError, match=f"{shard.name}: the checksum of a/kernel"):
        read_all(prefix)
    shard.write_bytes(whole[:500])
    with pytest.raises(BadFileError, match=f"{shard.name}: it is truncated: a/kernel"):
        read_all(prefix)
    shard.unlink()
    with pytest.raises(NotFoundError, match=f"{shard.name}: this shard is missing"):
        read_all(prefix)


def test_absurd_sizes_are_refused(tmp_path):
    write_bundle(prefix := tmp_path / "model", [("w", np.zeros(2))])
    header = dict(sorted_tables.read_table(f"{prefix}.index"))[b""]
    for fields in ({"size": 8 << 40}, {"size": 16}, {"slices": [{}]}):
        entry = message("BundleEntry", dtype=2, shape=shape_message([1 << 40]), **fields)
        sorted_tables.write_table(f"{prefix}.index", [(b"", header), (b"w", entry.SerializeToString())])
        with pytest.raises(BadFileError, match=" w "):
            read_all(prefix)
    with h5py.File(tmp_path / "huge.h5", "w") as file:
        file.create_dataset("w", (1 << 20, 1 << 20), "float32", chunks=(8, 8))
    with zipfile.ZipFile(tmp_path / "bomb.keras", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("config.json", "{}")
        archive.filelist[0].file_size = 1 << 40
    for name in ("huge.h5", "bomb.keras"):
        with pytest.raises(BadFileError, match="claims"):
            KerasFile(tmp_path / name)


def test_hdf5_data_in_other_files_is_refused(tmp_path):
    (tmp_path / "other").write_bytes(bytes(8))
    with h5py.File(tmp_path / "stored.h5", "w") as stored, h5py.File(tmp_path / "linked.h5", "w") as linked:
        stored.create_dataset("w", (2,), "float32", external=[(str(tmp_path / "other"), 0, 8)])
        linked["w"] = h5py.ExternalLink(str(tmp_path / "stored.h5"), "w")
    for name in ("stored.h5", "linked.h5"):
        with pytest.raises(BadFileError, match="one file"):
            KerasFile(tmp_path / name)


def mutated(generator, data):
    data, place = bytearray(data), generator.randrange(len(data) + 1)
    if generator.random() < 0.2:
        return bytes(data[:place])
    data[place : place + generator.randrange(3)] = generator.randbytes(generator.randrange(1, 4))
    return bytes(data)


@pytest.mark.parametrize("suffix", [".index", ".data-00000-of-00001"])
def test_fuzzed_checkpoints_are_refused_or_unchanged(tmp_path, suffix):
    write_bundle(prefix := tmp_path / "model", ARRAYS.items())
    path, generator, refused = tmp_path / f"model{suffix}", random.Random(0), 0
    whole = path.read_bytes()
    for _ in range(200):
        path.write_bytes(mutated(generator, whole))
        try:
            assert_same(read_all(prefix), ARRAYS)
        except BadFileError:
            refused += 1
    assert refused > 150


def test_fuzzed_records_behind_valid_checksums_never_crash_the_reader(tmp_path, monkeypatch):
    prefix, generator = save_with_tensorflow(tmp_path / "model"), random.Random(1)
    table, refused = list(sorted_tables.read_table(f"{prefix}.index")), 0
    for _ in range(500):
        items, place = list(table), generator.randrange(len(table))
        items[place] = (items[place][0], mutated(generator, items[place][1]))
        sorted_tables.write_table(f"{prefix}.index", items)
        try:
            read_all(prefix)
        except OpError:
            refused += 1
    assert refused > 250
    for _ in range(2000):
        with pytest.raises(IndexError):
            sorted_tables._unsnap(b"\xff\x7f" + generator.randbytes(12))


@pytest.mark.parametrize("compression", ["", "GZIP", "ZLIB"])
def test_fuzzed_tfrecords_give_true_records_only(tmp_path, compression):
    records, path, generator = [bytes([n]) * n for n in range(20)], tmp_path / "a", random.Random(2)
    with TFRecordWriter(path, compression) as writer:
        for record in records:
            writer.write(record)
    whole, refused = path.read_bytes(), 0
    for _ in range(200):
        path.write_bytes(mutated(generator, whole))
        try:
            found = list(tf_record_iterator(path, compression))
            assert found == records[: len(found)]
        except BadFileError:
            refused += 1
    assert refused > 150


def test_fuzzed_archives_are_refused_or_unchanged(tmp_path):
    write_keras_archive(
        path := tmp_path / "model.keras", {"class_name": "Model"}, {"vars/0": ARRAYS["a/kernel"]}
    )
    whole, generator, refused = path.read_bytes(), random.Random(3), 0
    for _ in range(200):
        path.write_bytes(mutated(generator, whole))
        try:
            with KerasFile(path) as file:
                np.testing.assert_array_equal(file.read("vars/0"), ARRAYS["a/kernel"])
        except BadFileError:
            refused += 1
    assert refused > 150


@pytest.mark.parametrize(
    ("version", "name"),
    [(2, "model.h5"), (2, "model.keras"), (2, "saved_model"), (3, "model.weights.h5"), (3, "model.keras")],
)
def test_every_kind_of_model_file_is_exported(tmp_path, version, name):
    library = tf.keras if version == 2 else keras
    model = library.Sequential([library.Input((3,)), library.layers.Dense(2), library.layers.Dense(4)])
    (model.save_weights if "weights" in name else model.save)(str(tmp_path / name))
    export_weights(tmp_path / name, "torch", tmp_path / "out.safetensors")
    found = safetensors.torch.load_file(tmp_path / "out.safetensors").values()
    assert sorted(str(x.tolist()) for x in found) == sorted(str(x.tolist()) for x in model.get_weights())


def test_the_command_lists_and_writes(tmp_path, target):
    narrow = tf.Variable(tf.constant([1.5, -3], tf.bfloat16))
    held = {"kernel": tf.Variable(ARRAYS["a/kernel"]), "flag": tf.Variable(True), "word": tf.Variable("a")}
    tf.train.Checkpoint(net=held, narrow=narrow).save(str(tmp_path / "ckpt"))
    listed = CliRunner().invoke(main, ["weights", str(tmp_path)])
    assert "net.kernel    float32   [200, 3]" in listed.stdout
    assert "TensorFlow 2 checkpoint, 5 tensors, 605 values" in listed.stdout
    written = CliRunner().invoke(main, ["weights", str(tmp_path / "ckpt-1.index"), "--to", target])
    assert "left out net.word" in written.stderr
    found = importlib.import_module(f"safetensors.{target}").load_file(
        tmp_path / f"ckpt-1_{target}.safetensors"
    )
    assert found["narrow"].dtype == importlib.import_module(target).bfloat16
    assert found["net.kernel"].tolist() == ARRAYS["a/kernel"].tolist()
    assert found["save_counter"].tolist() == 1


def test_the_command_refuses_bad_input_and_writes_nothing(tmp_path):
    write_bundle(tmp_path / "model", ARRAYS.items())
    (tmp_path / "model.data-00000-of-00001").write_bytes(bytes(5000))
    (tmp_path / "text.h5").write_text("not weights")
    torch.save({}, tmp_path / "pickled.pt")
    shutil.copy(tmp_path / "text.h5", tmp_path / "lone.data-00000-of-00001")
    for name in ("model", "text.h5", "pickled.pt", "lone.data-00000-of-00001", "absent", "."):
        result = CliRunner().invoke(main, ["weights", str(tmp_path / name), "--to", "torch"])
        assert result.exit_code == 2
        assert result.stderr.startswith(str(tmp_path))
    assert not list(tmp_path.glob("*safetensors"))
    with pytest.raises(PorterError, match="no such file"):
        list_weights(tmp_path / "absent")
