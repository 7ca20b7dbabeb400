"""Runs the text of one program on real Keras, on the reference and as a port, all in this process."""

import builtins
import contextlib
import functools
import importlib
import io
import re
import sys
import warnings

import pytest

import porter
from porter.reference import namespace
from porter.support.plain import dialect
from porter.support.plain.keras import settings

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


def on_target(code, version, target, folder, **given):
    package = f"support_{re.sub(r'[^a-z0-9]', '_', folder.name.lower())}"
    (folder / "source.py").write_text(code)
    keras = ".".join(map(str, VERSIONS[version]))
    done = porter.convert(
        folder / "source.py", target, folder / "port.py", force=True, support_package=package, keras=keras
    )
    assert "TODO(porter)" not in (ported := (folder / "port.py").read_text()), done
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        try:
            return _run(ported, __import__, given)
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]


def on_side(side, code, version, folder, **given):
    if side == "reference":
        return on_reference(code, version, **given)
    return on_target(code, version, side, folder, **given)


def assert_same_output(found, expected):
    assert len(found.splitlines()) == len(expected.splitlines()) > 0
    for line, wanted in zip(found.splitlines(), expected.splitlines()):
        assert NUMBER.sub("#", line) == NUMBER.sub("#", wanted)
        numbers, wanted_numbers = ([float(each) for each in NUMBER.findall(text)] for text in (line, wanted))
        assert numbers == pytest.approx(wanted_numbers, rel=1e-4, abs=5e-5, nan_ok=True), wanted
