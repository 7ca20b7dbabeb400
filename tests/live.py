"""Runs TensorFlow source in this process: ported to a target, on the reference, or on real TensorFlow."""

import builtins
import contextlib
import importlib
import io
import re
import sys
import types
from unittest import mock

import numpy as np

import porter
from porter.bundle.catalog import catalog_for
from porter.reference import namespace
from porter.support.plain import dialect
from porter.support.plain.graph.proxies import Proxy

_NUMBER = re.compile(r"((?<![\w.])[-+]?\d+\.?\d*(?:e[-+]?\d+)?|\b(?:nan|inf)\b)")


def versions(tensorflow, keras):
    return mock.patch.multiple(dialect, TENSORFLOW=tensorflow, KERAS=keras)


def install_support(target, needs):
    """Serve `port_support` from porter's own copy of the support code."""
    root = sys.modules.setdefault("port_support", types.ModuleType("port_support"))
    package = sys.modules.setdefault(f"port_support.{target}", types.ModuleType(f"port_support.{target}"))
    setattr(root, target, package)
    for need in needs:
        if need.exported:
            found = catalog_for(target).find(need)
            home = importlib.import_module(f"porter.support.{found.module.name}")
            setattr(package, need.exported, getattr(home, found.name))
        else:
            home = importlib.import_module(f"porter.support.{target}.{need.module}")
            sys.modules[f"port_support.{target}.{need.module}"] = home
            if isinstance(getattr(home, "ps", None), Proxy):
                home.ps._module = package


def execute(code, filename="main.py", **names):
    scope = {"__name__": "__main__", **names}
    exec(compile(code, filename, "exec"), scope)
    return scope


def execute_port(port, target):
    install_support(target, port.needs)
    return execute(port.code)


def execute_on_reference(code, v1=False, keras3=False):
    def serve(name, scope=None, local=None, members=(), level=0):
        root, *rest = name.split(".")
        if root not in ("tensorflow", "keras", "tf_keras"):
            return __import__(name, scope, local, members, level)
        module = namespace(root, v1, keras3)
        for part in rest if members else ():
            module = getattr(module, part)
        return module

    return execute(code, __builtins__=vars(builtins) | {"__import__": serve})


def printed(run):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        run()
    return output.getvalue()


def port_output(code, target, **options):
    """Convert `code`, which must leave nothing marked, and return what its port prints."""
    port = porter.convert_source(code, target, **options)
    assert not port.todos, port.todos
    with versions(port.dialect.tensorflow, port.dialect.keras):
        return printed(lambda: execute_port(port, target))


def assert_same_output(actual, expected, rtol=1e-3, atol=1e-4):
    """Require the same words, and numbers that are close, line by line."""
    assert expected.strip()
    for got, want in zip(actual.splitlines(), expected.splitlines(), strict=True):
        got_parts, want_parts = _NUMBER.split(got), _NUMBER.split(want)
        assert [p.split() for p in got_parts[::2]] == [p.split() for p in want_parts[::2]], f"{got} != {want}"
        numbers = [[float(part) for part in parts[1::2]] for parts in (got_parts, want_parts)]
        np.testing.assert_allclose(*numbers, rtol, atol, err_msg=f"{got} != {want}")
