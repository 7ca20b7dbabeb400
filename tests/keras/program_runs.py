"""Runs the text of one program on real Keras, on the reference and as a port, all in this process."""

import builtins
import contextlib
import functools
import importlib
import io
import re
import tempfile
import warnings
from pathlib import Path

import pytest

import porter
from porter.reference import namespace
from porter.support.plain import dialect
from porter.support.plain.keras import settings
from tests import live

SIDES = ["reference", "torch", "paddle"]
VERSIONS = {2: (2, 22), 3: (3, 16)}
NUMBER = re.compile(r"-?\d+\.\d+|nan|inf")


def _run(code, importer, given):
    scope = {"__name__": "program", "__builtins__": {**vars(builtins), "__import__": importer}, **given}
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(compile(code, "program.py", "exec"), scope)
    return printed.getvalue()


def _serving(roots):
    def importer(name, globals=None, locals=None, fromlist=(), level=0):
        root, *inner = name.split(".")
        if root not in roots:
            return __import__(name, globals, locals, fromlist, level)
        return functools.reduce(getattr, inner, roots[root]) if fromlist else roots[root]

    return importer


def on_keras(code, version, **given):
    keras = importlib.import_module("tf_keras" if version == 2 else "keras")
    keras.backend.clear_session()
    return _run(code, _serving({"keras": keras}), given)


@contextlib.contextmanager
def as_keras(version):
    """A fresh process's settings, for that version."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dialect, "KERAS", VERSIONS[version])
        for name, value in vars(settings.Settings()).items():
            patch.setattr(settings.SETTINGS, name, value)
        yield


def on_reference(code, version, **given):
    roots = {name: namespace(name, keras3=version == 3) for name in ("keras", "tensorflow")}
    with as_keras(version):
        return _run(code, _serving(roots), given)


@functools.cache
def _port(code, version, target):
    port = porter.convert_source(code, target, keras=".".join(map(str, VERSIONS[version])))
    assert not port.todos, port.todos
    return port


def on_side(side, code, version, **given):
    if side == "reference":
        return on_reference(code, version, **given)
    port = _port(code, version, side)
    live.install_support(side, port.needs)
    with as_keras(version):
        return _run(port.code, __import__, given)


def assert_same_output(found, expected):
    assert len(found.splitlines()) == len(expected.splitlines()) > 0
    for line, wanted in zip(found.splitlines(), expected.splitlines()):
        assert NUMBER.sub("#", line) == NUMBER.sub("#", wanted)
        numbers, wanted_numbers = ([float(each) for each in NUMBER.findall(text)] for text in (line, wanted))
        assert numbers == pytest.approx(wanted_numbers, rel=1e-4, abs=5e-5, nan_ok=True), wanted


def program(name):
    return (Path(__file__).parent.parent / "programs" / "keras_engine" / f"{name}.py").read_text()


@functools.cache
def _expected(name, version):
    with tempfile.TemporaryDirectory() as folder:
        return on_keras(program(name), version, FOLDER=folder)


def assert_matches_keras(name, version, side):
    with tempfile.TemporaryDirectory() as folder:
        assert_same_output(on_side(side, program(name), version, FOLDER=folder), _expected(name, version))
