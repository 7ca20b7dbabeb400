"""What is current while a graph is built or run."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .backend import Backend


class Shared:
    """The state that all threads see."""

    backend: Backend  # that of the latest call through a proxy
    observer: Callable[[Any, Any], None] | None = None  # called with each node and its value
    graph: Any = None
    eager = False


class Local(threading.local):
    def __init__(self) -> None:
        self.graphs: list[Any] = []
        self.sessions: list[Any] = []
        self.session: Any = None  # the one that is running
        self.feeds: dict[Any, Any] = {}  # of that run
        self.running = False
        self.probing = False


SHARED = Shared()
LOCAL = Local()


def is_probing() -> bool:
    """Whether calls are being made on made-up values, only to learn shapes."""
    return LOCAL.probing


def is_eager() -> bool:
    return SHARED.eager and not LOCAL.graphs


def is_building() -> bool:
    """Whether a TensorFlow 1 op is recorded, rather than run at once."""
    return hasattr(SHARED, "backend") and not (LOCAL.running or is_eager())


def current_backend() -> Backend:
    if not hasattr(SHARED, "backend"):
        raise RuntimeError("this needs a graph: call tf.compat.v1.disable_eager_execution() in the original")
    return SHARED.backend


def leave(stack: list[Any], entry: Any) -> None:
    """Remove the latest `entry`, which need not be the last: an interactive session outlives blocks."""
    if entry in stack:
        del stack[-1 - stack[::-1].index(entry)]


@contextmanager
def running(session: Any = None, probing: bool = False) -> Iterator[None]:
    """Make ops run at once, as they must in a callback of a running node."""
    before = LOCAL.running, LOCAL.session, LOCAL.probing
    LOCAL.running, LOCAL.session, LOCAL.probing = True, session or LOCAL.session, probing or LOCAL.probing
    try:
        yield
    finally:
        LOCAL.running, LOCAL.session, LOCAL.probing = before


def reset_state() -> None:
    """Forget every graph and session, as at the start of a program."""
    vars(SHARED).clear()
    Local.__init__(LOCAL)
