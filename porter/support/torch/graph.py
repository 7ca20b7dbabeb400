"""The modules that a TensorFlow 1 file imports: a call through them builds a node of the graph."""

from __future__ import annotations

import sys

from ..plain.graph.proxies import Proxy
from .native import xp
from .v1.backend import GRAPH_BACKEND

torch = Proxy(xp, GRAPH_BACKEND, always=True)
F = Proxy(xp.nn.functional, GRAPH_BACKEND, always=True)
ps = Proxy(sys.modules[__name__.rpartition(".")[0]], GRAPH_BACKEND, always=True, own=True)
