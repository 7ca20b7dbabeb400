"""`get_file`, with the cache folder and file names of each version of Keras."""

from __future__ import annotations

import hashlib
import os
import shutil
import tarfile
import tempfile
import urllib.parse
import urllib.request
import zipfile
from typing import Any

from ..files import atomic_path
from .settings import is_keras3


def cache_folder(cache_dir: Any = None, cache_subdir: str = "datasets") -> str:
    base = os.path.expanduser(cache_dir or os.environ.get("KERAS_HOME") or os.path.join("~", ".keras"))
    try:
        os.makedirs(folder := os.path.join(base, cache_subdir), exist_ok=True)
    except OSError:
        os.makedirs(folder := os.path.join(tempfile.gettempdir(), ".keras", cache_subdir), exist_ok=True)
    return folder


def _matches(path: str, expected: str | None, algorithm: str) -> bool:
    if expected is None:
        return True
    name = "sha256" if algorithm == "sha256" or (algorithm == "auto" and len(expected) == 64) else "md5"
    with open(path, "rb") as file:
        return hashlib.file_digest(file, name).hexdigest() == expected


def _download(origin: str, path: str, expected: str | None, algorithm: str) -> None:
    print(f"Downloading data from {origin}")
    with atomic_path(path) as temporary:
        try:
            with urllib.request.urlopen(origin) as response, open(temporary, "wb") as file:
                shutil.copyfileobj(response, file, 1 << 20)
        except OSError as error:
            raise OSError(f"{origin} could not be fetched ({error}): put the file at {path}") from None
        if not _matches(temporary, expected, algorithm):
            raise ValueError(f"{origin} does not have the hash {expected}: it is incomplete or has changed")


def _extract(path: str, folder: str, kind: Any) -> None:
    kinds = ("tar", "zip") if kind == "auto" else kind or ()
    if "tar" in kinds and tarfile.is_tarfile(path):
        with tarfile.open(path) as tar:
            tar.extractall(folder, filter="data")
    elif "zip" in kinds and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder)


def get_file(
    fname: Any = None,
    origin: str | None = None,
    untar: bool = False,
    md5_hash: str | None = None,
    file_hash: str | None = None,
    cache_subdir: str = "datasets",
    hash_algorithm: str = "auto",
    extract: bool = False,
    archive_format: Any = "auto",
    cache_dir: Any = None,
    force_download: bool = False,
) -> str:
    if origin is None:
        raise ValueError("get_file needs the URL, as origin")
    folder = cache_folder(cache_dir, cache_subdir)
    name = os.fspath(fname) if fname else os.path.basename(urllib.parse.urlsplit(origin).path)
    if name in ("", ".", ".."):
        raise ValueError(f"{origin} does not end in a file name: pass fname")
    path = result = os.path.join(folder, name)
    if is_keras3() and (extract or untar):
        if fname and "." in name:
            result = os.path.join(folder, f"{name.partition('.')[0]}_extracted")
        else:
            path = f"{result}_archive"
        folder = result
    elif untar:
        result = result.removesuffix(".tar.gz")
        path = f"{result}.tar.gz"
    expected, algorithm = (file_hash, hash_algorithm) if file_hash else (md5_hash, "md5")
    if force_download or not os.path.exists(path) or not _matches(path, expected, algorithm):
        _download(origin, path, expected, algorithm)
    if (extract and not untar) or (untar and (is_keras3() or not os.path.exists(result))):
        _extract(path, folder, "tar" if untar else archive_format)
    return result
