"""Keras's small datasets, from its own cache. A pickle is read only once its hash is right."""

from __future__ import annotations

import gzip
import json
import os
import pickle
import tarfile
from typing import Any

import numpy as np

from .downloads import cache_folder, get_file
from .settings import image_data_format, is_keras3

ORIGIN = "https://storage.googleapis.com/tensorflow/tf-keras-datasets/"
CIFAR_ORIGIN = "https://www.cs.toronto.edu/~kriz/"
HASHES = {
    "mnist.npz": "731c5ac602752760c8e48fbffcf8c3b850d9dc2a2aedcf2cc48468fc17b673d1",
    "imdb.npz": "69664113be75683a8fe16e3ed0ab59fda8886cb3cd7ada244f7d9544e4676b9f",
    "imdb_word_index.json": "bfafd718b763782e994055a2d397834f",
    "reuters.npz": "d6586e694ee56d7a4e65172e12b3e987c03096cb01eab99753921ef915959916",
    "reuters_word_index.json": "4d44cc38712099c9e383dc6e5f11a921",
    "boston_housing.npz": "f553886a1f8d56431e820c5b82552d9d95cfcb96d1e678153f8839538947dff5",
    "california_housing.npz": "1a2e3a52e0398de6463aebe6f4a8da34fb21fbb6b934cf88c3425e766f2a1a6f",
    "cifar-10-python.tar.gz": "6d958be074577803d12ecdefd02955f39262c83c16fe9348329d7fe0b5c001ce",
    "cifar-100-python.tar.gz": "85cd44d02ba6437773c5bbd22e183051d648de2e7d6b014e1ef29b855ba677a7",
}


def _fetched(name: str, path: str, cache_dir: Any = None, origin: str | None = None) -> str:
    return get_file(path, (origin or ORIGIN) + name, file_hash=HASHES[name], cache_dir=cache_dir)


def _arrays(name: str, path: str, cache_dir: Any, *keys: str) -> list[np.ndarray]:
    with np.load(_fetched(name, path, cache_dir), allow_pickle=name in ("imdb.npz", "reuters.npz")) as file:
        return [file[key] for key in keys]


def load_mnist(
    path: str = "mnist.npz", cache_dir: Any = None
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    x, y, test_x, test_y = _arrays("mnist.npz", path, cache_dir, "x_train", "y_train", "x_test", "y_test")
    return (x, y), (test_x, test_y)


def load_fashion_mnist(
    cache_dir: Any = None,
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    def read(name: str, header: int) -> np.ndarray:
        folder = os.path.join("datasets", "fashion-mnist")
        with gzip.open(get_file(name, ORIGIN + name, cache_subdir=folder, cache_dir=cache_dir)) as file:
            return np.frombuffer(file.read(), np.uint8, offset=header)

    def part(prefix: str) -> tuple[np.ndarray, np.ndarray]:
        labels = read(f"{prefix}-labels-idx1-ubyte.gz", 8)
        return read(f"{prefix}-images-idx3-ubyte.gz", 16).reshape(len(labels), 28, 28), labels

    return part("train"), part("t10k")


def _cifar(name: str, folder: str, parts: list[list[str]], key: str, cache_dir: Any) -> list[Any]:
    names = [f"{folder}.tar.gz", f"{folder}-target_archive"][:: -1 if is_keras3() else 1]
    cached = next(
        (each for each in names if os.path.exists(os.path.join(cache_folder(cache_dir), each))), names[0]
    )
    with tarfile.open(_fetched(name, cached, cache_dir, None if is_keras3() else CIFAR_ORIGIN)) as archive:
        batches = {
            os.path.basename(member.name): pickle.load(file, encoding="latin1")
            for member in archive
            if any(os.path.basename(member.name) in part for part in parts)
            and (file := archive.extractfile(member))
        }
    loaded = []
    for part in parts:
        images = np.concatenate([batches[each]["data"] for each in part]).reshape(-1, 3, 32, 32)
        labels = np.concatenate([batches[each][key] for each in part])[:, None]
        loaded.append(
            (images.transpose(0, 2, 3, 1) if image_data_format() == "channels_last" else images, labels)
        )
    return loaded


def load_cifar10(
    cache_dir: Any = None,
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    parts = [[f"data_batch_{number}" for number in range(1, 6)], ["test_batch"]]
    (x, y), (test_x, test_y) = _cifar(
        "cifar-10-python.tar.gz", "cifar-10-batches-py", parts, "labels", cache_dir
    )
    return (x, y.astype("uint8")), (test_x, test_y.astype("uint8"))


def load_cifar100(
    label_mode: str = "fine", cache_dir: Any = None
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    if label_mode not in ("fine", "coarse"):
        raise ValueError(f"label_mode must be 'fine' or 'coarse', not {label_mode!r}")
    parts, key = [["train"], ["test"]], f"{label_mode}_labels"
    train, test = _cifar("cifar-100-python.tar.gz", "cifar-100-python", parts, key, cache_dir)
    return train, test


def _shuffled(stream: np.random.RandomState, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = stream.permutation(len(x))
    return x[order], y[order]


def _split(x: Any, y: Any, test_split: float) -> Any:
    if not 0 <= test_split < 1:
        raise ValueError(f"test_split must be at least 0 and below 1, not {test_split}")
    cut = int(len(x) * (1 - test_split))
    return (x[:cut], y[:cut]), (x[cut:], y[cut:])


def load_boston_housing(
    path: str = "boston_housing.npz", test_split: float = 0.2, seed: int = 113, cache_dir: Any = None
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    x, y = _arrays("boston_housing.npz", path, cache_dir, "x", "y")
    return _split(*_shuffled(np.random.RandomState(seed), x, y), test_split)


def load_california_housing(
    version: str = "large", path: str = "california_housing.npz", test_split: float = 0.2, seed: int = 113
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    if version not in ("small", "large"):
        raise ValueError(f"the version must be 'small' or 'large', not {version!r}")
    rows = slice(600 if version == "small" else None)
    x, y = _arrays("california_housing.npz", path, None, "x", "y")
    return _split(*_shuffled(np.random.RandomState(seed), x[rows], y[rows]), test_split)


def _encoded(
    parts: list[Any],
    limit: int | None,
    skip: int,
    maxlen: int | None,
    start: int | None,
    oov: int | None,
    offset: int,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Shift each text's word ranks, drop long texts, and replace or drop the words out of range."""
    prefix = [] if start is None else [start]
    shifted = [
        [(prefix + [word + offset for word in text], label) for text, label in zip(*part)] for part in parts
    ]
    kept = [[pair for pair in part if not maxlen or len(pair[0]) < maxlen] for part in shifted]
    if not all(kept):
        raise ValueError(f"no text is shorter than maxlen={maxlen}")
    limit = limit or max(max(text) for part in kept for text, _ in part)
    encoded = []
    for part in kept:
        texts = [[word if skip <= word < limit else oov for word in text] for text, _ in part]
        texts = [[word for word in text if word is not None] for text in texts]
        encoded.append((np.array(texts, dtype=object), np.array([label for _, label in part])))
    return encoded


def load_imdb(
    path: str = "imdb.npz",
    num_words: int | None = None,
    skip_top: int = 0,
    maxlen: int | None = None,
    seed: int = 113,
    start_char: int | None = 1,
    oov_char: int | None = 2,
    index_from: int = 3,
    cache_dir: Any = None,
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    x, y, test_x, test_y = _arrays("imdb.npz", path, cache_dir, "x_train", "y_train", "x_test", "y_test")
    stream = np.random.RandomState(seed)
    parts = [_shuffled(stream, x, y), _shuffled(stream, test_x, test_y)]
    train, test = _encoded(parts, num_words, skip_top, maxlen, start_char, oov_char, index_from)
    return train, test


def load_reuters(
    path: str = "reuters.npz",
    num_words: int | None = None,
    skip_top: int = 0,
    maxlen: int | None = None,
    test_split: float = 0.2,
    seed: int = 113,
    start_char: int | None = 1,
    oov_char: int | None = 2,
    index_from: int = 3,
    cache_dir: Any = None,
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    parts = [_shuffled(np.random.RandomState(seed), *_arrays("reuters.npz", path, cache_dir, "x", "y"))]
    [whole] = _encoded(parts, num_words, skip_top, maxlen, start_char, oov_char, index_from)
    return _split(*whole, test_split)


def imdb_word_index(path: str = "imdb_word_index.json") -> dict[str, int]:
    with open(_fetched("imdb_word_index.json", path)) as file:
        return json.load(file)


def reuters_word_index(path: str = "reuters_word_index.json") -> dict[str, int]:
    with open(_fetched("reuters_word_index.json", path)) as file:
        return json.load(file)
