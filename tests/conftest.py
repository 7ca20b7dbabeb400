"""Settings that must be in place before a framework is imported, and the fixtures all tests share."""

import os

os.environ.setdefault("TF_USE_LEGACY_KERAS", "1")  # tf.keras is Keras 2; `import keras` is Keras 3
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")  # a graph's ops then run in one order
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest  # noqa: E402

from porter.support.plain.graph.state import reset_state  # noqa: E402


@pytest.fixture(params=["torch", "paddle"])
def target(request):
    return request.param


@pytest.fixture(autouse=True)
def _fresh_graph_state():
    """A test that builds a graph would otherwise make the next one's ops build too."""
    yield
    reset_state()


@pytest.fixture(autouse=True)
def no_global_seed():
    """A seeded shuffle's order depends on the global seed too, which an earlier test may have set."""
    from porter.support.plain.seeds import SEEDS

    before = dict(SEEDS)
    yield
    SEEDS.clear()
    SEEDS.update(before)
