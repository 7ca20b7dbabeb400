"""Local files, under the names of `tf.io.gfile`."""

from __future__ import annotations

import contextlib
import glob
import os
import shutil
import uuid
from collections.abc import Iterator
from typing import IO, Any, NamedTuple, Self

import numpy as np

from .errors import (
    AlreadyExistsError,
    FailedPreconditionError,
    NotFoundError,
    PermissionDeniedError,
)
from .replicas import is_chief, wait_for_replicas
from .strings import StringTensor


def _unwrapped(value: Any) -> Any:
    return np.asarray(value, object).item() if hasattr(value, "__array__") else value


def local_path(path: Any) -> str:
    """A path as text, from text, bytes, a Path or a string tensor."""
    text = os.fsdecode(_unwrapped(path)).removeprefix("file://")
    if text.partition("://")[0] in ("gs", "s3", "hdfs", "ram"):
        raise NotImplementedError(f"{text}: only local files are ported; copy it here or mount the bucket")
    return text


def local_paths(paths: Any) -> list[str]:
    """One path, or any list, array or string tensor of them."""
    if isinstance(paths, (list, tuple)):
        return [found for path in paths for found in local_paths(path)]
    return [local_path(path) for path in (np.asarray(paths).flat if hasattr(paths, "__array__") else [paths])]


@contextlib.contextmanager
def file_errors() -> Iterator[None]:
    """Raise the errors that a TensorFlow program expects to catch."""
    try:
        yield
    except FileNotFoundError as error:
        raise NotFoundError(None, None, f"{error.filename}: no such file or directory") from None
    except FileExistsError as error:
        raise AlreadyExistsError(None, None, f"{error.filename}: already exists") from None
    except PermissionError as error:
        raise PermissionDeniedError(None, None, f"{error.filename}: permission denied") from None
    except (IsADirectoryError, NotADirectoryError) as error:
        raise FailedPreconditionError(None, None, f"{error.filename}: {error.strerror}") from None


@contextlib.contextmanager
def atomic_path(path: Any) -> Iterator[str]:
    """A temporary path that replaces `path` if the block ends well. Missing folders are made.

    Replicas all save the same state, so only the first one's file is kept.
    """
    folder, name = os.path.split(local_path(path))
    os.makedirs(folder or ".", exist_ok=True)
    temporary = os.path.join(folder, f".{uuid.uuid4().hex[:12]}.{name}")
    try:
        yield temporary
        with open(temporary, "rb+") as written:
            os.fsync(written.fileno())
        if is_chief():
            os.replace(temporary, os.path.join(folder, name))
        wait_for_replicas()
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)


def as_bytes(text: Any) -> bytes:
    text = _unwrapped(text)
    return text.encode() if isinstance(text, str) else bytes(text)


class GFile:
    """A file that takes text or bytes in any mode, opens on first use and never translates newlines."""

    def __init__(self, name: Any, mode: str = "r") -> None:
        if mode.replace("b", "").replace("t", "") not in ("r", "w", "a", "r+", "w+", "a+"):
            raise ValueError(f"{mode!r} is not a file mode")
        self.name: str = local_path(name)
        self.mode: str = mode
        self._opened: IO[bytes] | None = None

    @property
    def _file(self) -> IO[bytes]:
        if self._opened is None:
            with file_errors():
                self._opened = open(self.name, self.mode.replace("b", "").replace("t", "") + "b")  # noqa: SIM115
        return self._opened

    def _shown(self, data: bytes) -> Any:
        return data if "b" in self.mode else data.decode()

    def read(self, n: int = -1) -> Any:
        return self._shown(self._file.read(n))

    def readline(self) -> Any:
        return self._shown(self._file.readline().replace(b"\r", b""))

    def readlines(self) -> list[Any]:
        return list(self)

    def write(self, file_content: Any) -> None:
        self._file.write(as_bytes(file_content))

    def seek(self, offset: int = 0, whence: int = 0) -> None:
        self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._file.tell()

    def size(self) -> int:
        return file_stat(self.name).length

    def flush(self) -> None:
        if self._opened is not None:
            self._opened.flush()

    def close(self) -> None:
        if self._opened is not None:
            self._opened.close()
        self._opened = None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if not (line := self.readline()):
            raise StopIteration
        return line

    next = __next__

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()


class FileStatistics(NamedTuple):
    length: int
    mtime_nsec: int
    is_directory: bool


def file_stat(path: Any) -> FileStatistics:
    with file_errors():
        found = os.stat(local_path(path))
    return FileStatistics(found.st_size, found.st_mtime_ns, is_directory(path))


def file_exists(path: Any) -> bool:
    return os.path.exists(local_path(path))


def is_directory(path: Any) -> bool:
    return os.path.isdir(local_path(path))


def make_directory(path: Any) -> None:
    if not is_directory(path):
        with file_errors():
            os.mkdir(local_path(path))


def make_directories(path: Any) -> None:
    with file_errors():
        os.makedirs(local_path(path) or ".", exist_ok=True)


def list_directory(path: Any) -> list[str]:
    with file_errors():
        return os.listdir(local_path(path))


def glob_files(pattern: Any) -> list[str]:
    """As in TensorFlow, `*` also matches a leading dot, and a bare name gets "./" in front."""
    patterns = [one if os.path.dirname(one) else f"./{one}" for one in local_paths(pattern)]
    return [path for one in patterns for path in sorted(glob.glob(one, include_hidden=True))]


def matching_files(pattern: Any) -> StringTensor:
    return StringTensor(sorted(glob_files(pattern)))


def remove_file(path: Any) -> None:
    with file_errors():
        os.remove(local_path(path))


def remove_tree(path: Any) -> None:
    with file_errors():
        (shutil.rmtree if is_directory(path) else os.remove)(local_path(path))


def _target(path: Any, overwrite: bool) -> str:
    if not overwrite and file_exists(path):
        raise AlreadyExistsError(None, None, f"{local_path(path)}: already exists; pass overwrite=True")
    return local_path(path)


def copy_file(src: Any, dst: Any, overwrite: bool = False) -> None:
    with file_errors():
        shutil.copyfile(local_path(src), _target(dst, overwrite))


def rename_file(src: Any, dst: Any, overwrite: bool = False) -> None:
    with file_errors():
        os.replace(local_path(src), _target(dst, overwrite))


def walk_files(
    top: Any, topdown: bool = True, onerror: Any = None
) -> Iterator[tuple[str, list[str], list[str]]]:
    return os.walk(local_path(top), topdown, onerror, followlinks=True)


def join_path(path: Any, *paths: Any) -> str:
    return os.path.join(local_path(path), *map(local_path, paths))


def read_file(filename: Any) -> StringTensor:
    with file_errors(), open(local_path(filename), "rb") as file:
        return StringTensor(file.read())


def write_file(filename: Any, contents: Any) -> None:
    with file_errors(), atomic_path(filename) as temporary, open(temporary, "wb") as file:
        file.write(as_bytes(contents))
