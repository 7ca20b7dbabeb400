"""The modules that a file with symbolic Keras tensors imports: a call defers if it is given one."""

from __future__ import annotations

import sys

from ..plain.graph.proxies import Proxy
from .deferred import BACKEND
from .native import xp

torch = Proxy(xp, BACKEND, always=False)
F = Proxy(xp.nn.functional, BACKEND, always=False)
ps = Proxy(sys.modules[__name__.rpartition(".")[0]], BACKEND, always=False, own=True)
