"""Downloads from a local server, into the cache that Keras itself then reads."""

import functools
import gzip
import hashlib
import http.server
import importlib
import io
import json
import os
import pickle
import tarfile
import threading

import numpy as np
import pytest

from porter.support.plain.keras import datasets
from porter.support.plain.keras.downloads import get_file
from tests.keras.program_runs import as_keras


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder that the server shows, and its address."""
    (folder := tmp_path / "served").mkdir()
    server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("KERAS_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(datasets, "ORIGIN", address)
    monkeypatch.setattr(datasets, "CIFAR_ORIGIN", address)
    yield folder, address
    server.shutdown()
    server.server_close()


def archive(path, members):
    with tarfile.open(path, "w:gz") as tar:
        for name, data in members.items():
            (info := tarfile.TarInfo(name)).size = len(data)
            tar.addfile(info, io.BytesIO(data))


def trust(folder, monkeypatch):
    hashes = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in folder.iterdir()}
    monkeypatch.setattr(datasets, "HASHES", hashes)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("mnist", {}),
        ("fashion_mnist", {}),
        ("boston_housing", {"test_split": 0.3, "seed": 1}),
        ("california_housing", {"version": "small"}),
        ("imdb", {"num_words": 9, "skip_top": 4, "maxlen": 6}),
        ("imdb", {"start_char": None, "oov_char": None}),
        ("reuters", {"num_words": 8, "index_from": 2}),
    ],
)
def test_arrays_are_those_of_keras(name, options, served, monkeypatch, tmp_path):
    folder, rng = served[0], np.random.RandomState(0)
    x, y = rng.randint(9, size=(10, 28, 28)).astype("uint8"), np.arange(10, dtype="uint8")
    if name in ("imdb", "reuters"):
        x = np.array([rng.randint(1, 9, 2 + row % 5).tolist() for row in range(10)], object)
    np.savez(folder / f"{name}.npz", x=x, y=y, x_train=x, y_train=y, x_test=x[:7], y_test=y[:7])
    for part in ("train", "t10k") if name == "fashion_mnist" else ():
        (folder / f"{part}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(bytes(8) + y.tobytes()))
        (folder / f"{part}-images-idx3-ubyte.gz").write_bytes(gzip.compress(bytes(16) + x.tobytes()))
    trust(folder, monkeypatch)
    found = getattr(datasets, f"load_{name}")(**options)

    def cached(fname, cache_subdir="datasets", **others):
        return tmp_path / "cache" / cache_subdir / fname

    module = importlib.import_module(f"keras.src.datasets.{name}")
    monkeypatch.setattr(module, "get_file", lambda fname, **others: cached(fname, **others))
    for ours, theirs in zip(sum(found, ()), sum(module.load_data(**options), ())):
        assert ours.dtype == theirs.dtype and ours.tolist() == theirs.tolist()


def test_cifar_and_word_indexes(served, monkeypatch):
    pixels = np.arange(2 * 3072).reshape(2, 3072).astype("uint8")
    batch = pickle.dumps({"data": pixels, "labels": [1, 2], "coarse_labels": [3, 4]})
    names = [f"data_batch_{number}" for number in range(1, 6)] + ["test_batch"]
    archive(served[0] / "cifar-10-python.tar.gz", {f"cifar-10-batches-py/{name}": batch for name in names})
    archive(
        served[0] / "cifar-100-python.tar.gz",
        {f"cifar-100-python/{name}": batch for name in ("train", "test")},
    )
    for name in ("imdb", "reuters"):
        (served[0] / f"{name}_word_index.json").write_text(json.dumps({name: 1}))
    trust(served[0], monkeypatch)
    (x, y), (_, test_y) = datasets.load_cifar10()
    assert (x.shape, y.shape, test_y.tolist()) == ((10, 32, 32, 3), (10, 1), [[1], [2]])
    assert x[1, 2, 3, 1] == pixels[1, 1024 + 2 * 32 + 3]
    assert datasets.load_cifar100("coarse")[1][1].tolist() == [[3], [4]]
    assert datasets.imdb_word_index() | datasets.reuters_word_index() == {"imdb": 1, "reuters": 1}


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    "options", [{"fname": "data", "untar": True}, {"fname": "d.tar.gz", "extract": True}, {}]
)
def test_get_file_lays_the_cache_out_as_keras_does(version, options, served, tmp_path):
    archive(served[0] / "data.tar.gz", {"data/a.txt": b"a"})
    keras, layouts = importlib.import_module("keras" if version == 3 else "tf_keras"), []
    for fetch in (keras.utils.get_file, get_file):
        (cache := tmp_path / f"cache{len(layouts)}").mkdir()
        with as_keras(version):
            path = fetch(origin=served[1] + "data.tar.gz", cache_dir=str(cache), **options)
        layouts.append(
            (os.path.relpath(path, cache), sorted(file.relative_to(cache) for file in cache.rglob("*")))
        )
    assert layouts[0] == layouts[1]


def test_a_bad_download_leaves_nothing(served, tmp_path):
    (served[0] / "a.txt").write_text("a")
    with pytest.raises(ValueError, match="a.txt does not have the hash"):
        get_file(origin=served[1] + "a.txt", file_hash="0" * 64)
    with pytest.raises(OSError, match="b.txt could not be fetched"):
        get_file(origin=served[1] + "b.txt")
    assert not list((tmp_path / "cache" / "datasets").iterdir())
