"""The modules that a TensorFlow 1 file imports: a call through them builds a node of the graph."""

from __future__ import annotations

import sys

from ..plain.graph.proxies import Proxy
from .deferred import BACKEND
from .native import xp

paddle = Proxy(xp, BACKEND, always=True)
F = Proxy(xp.nn.functional, BACKEND, always=True)
ps = Proxy(sys.modules[__name__.rpartition(".")[0]], BACKEND, always=True, own=True)
