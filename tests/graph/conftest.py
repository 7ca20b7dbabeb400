import importlib

import pytest


@pytest.fixture
def xp(target):
    """The target, as a graph-building file sees it."""
    proxy = getattr(importlib.import_module(f"porter.support.{target}.graph"), target)
    assert proxy.float32 is not None  # using the proxy makes its backend the current one
    return proxy
