"""What both sides do alike: turn a running program into keyed observations.

The recorder writes them down, and the checker compares its own with those. A key is a tuple that
means the same on both sides, such as `("value", slot, occurrence, leaf)`.
"""

from __future__ import annotations

import io
import itertools
import json
import os
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

import numpy as np

from . import chance
from .framework import Framework, Gradient
from .instrument import Importer
from .measure import printed_numbers

MOST_LEAVES = 64
MOST_SUSPECTS = 400  # assigned tensors whose own gradients are examined when a gradient is wrong
_NUMBERS = (bool, int, float, np.generic)
_real_time = time.monotonic


class _Listening(io.TextIOWrapper):
    watcher: Watcher

    def write(self, text: str) -> int:
        self.watcher.heard(text, sys._getframe(1))
        return super().write(text)


class Watcher:
    def __init__(self, job: dict[str, Any], framework: Framework, importer: Importer) -> None:
        self.job, self.framework = job, framework
        self.files = importer.statements
        self.statements = {statement["id"]: statement for found in self.files.values() for statement in found}
        self.by_line: dict[tuple[str, int], dict[str, Any]] = {}
        for path, found in self.files.items():
            for statement in found:
                statement["place"] = (path, statement["line"])
                for line in range(statement["line"], statement["end"] + 1):
                    self.by_line[path, line] = statement
        self.ran: set[int] = set()
        self.counts: Counter[Any] = Counter()
        self.draws = chance.Draws(job["seed"])
        self.gradients = 0
        self.step = 0
        self.losses: list[tuple[int, float]] = []
        self.suspects: deque[tuple[tuple[Any, ...], Any, Any]] = deque(maxlen=MOST_SUSPECTS)
        self.origins: dict[int, tuple[Any, Any]] = {}  # the line that made each layer and optimizer
        self.layers: dict[int, tuple[Any, int | None, int]] = {}  # each one, its origin, and when it was made
        self._finished = 0  # statements
        self._nodes: dict[int, list[tuple[tuple[Any, ...], Any]]] = {}
        self._printed: dict[int, list[str]] = {}
        self._busy = False
        self._thread, self._process = threading.get_ident(), os.getpid()
        self._saved_at = 0.0

    # What the two sides do differently.

    def wants(self, key: tuple[Any, ...]) -> bool:
        """Whether this occurrence is worth the cost of observing it."""
        raise NotImplementedError

    def observe(self, key: tuple[Any, ...], value: Any, place: Any) -> None:
        raise NotImplementedError

    def statement_done(self, statement: dict[str, Any]) -> None:
        raise NotImplementedError

    def created(self, variable: Any) -> None:
        raise NotImplementedError

    def differentiated(self, call: Gradient) -> Sequence[Any]:
        raise NotImplementedError

    def drew(self, key: tuple[Any, ...], name: str, parameters: list[float]) -> None:
        raise NotImplementedError

    def finish(self, how: str) -> None:
        raise NotImplementedError

    def status(self) -> dict[str, Any]:
        raise NotImplementedError

    # Called by the instrumented code.

    def after(self, number: int, *values: Any) -> None:
        self.ran.add(number)
        self._finished += 1
        if not self.active():
            return
        statement = self.statements[number]
        self._busy = True
        try:
            for (_, slot), value in zip(statement["slots"], values):
                if not statement["once"]:
                    self.assigned(("value", slot), value, statement["place"])
                elif self.gradients and not self.counts["scheduled", slot, self.gradients]:
                    self.assigned(("scheduled", slot, self.gradients), value, statement["place"])
            text = "".join(self._printed.pop(number, ()))
            if text and statement["anchor"] is not None:
                self.assigned(("print", statement["anchor"]), printed_numbers(text), statement["place"])
            self.statement_done(statement)
            self.save()
        finally:
            self._busy = False

    def returning(self, number: int, value: Any) -> Any:
        self.after(number, value)
        return value

    def clock(self, method: Callable[..., Any]) -> Callable[..., Any]:
        return chance.frozen_date(method)

    # Called by the framework's hooks.

    def active(self) -> bool:
        ours = threading.get_ident() == self._thread and os.getpid() == self._process
        return ours and not self._busy and not self.framework.is_probing()

    def assigned(self, base: tuple[Any, ...], value: Any, place: Any) -> None:
        if self.framework.is_traced(value):
            return
        key = (*base, self.counts[base])
        self.counts[base] += 1
        is_wanted = self.wants(key)
        for path, leaf in leaves_of(value):
            node = self.framework.node_number(leaf)
            if node is not None:
                self._nodes.setdefault(node, []).append((("node", *key[1:], path), place))
            elif is_wanted:
                self.observe((*key, path), leaf, place)
                if self.job["examine"] and self.framework.is_tensor(leaf):
                    self.suspects.append(((*key, path), leaf, place))

    def report(self, base: tuple[Any, ...], value: Any, place: Any) -> None:
        """Observe a value that no statement assigns, such as a layer's output."""
        if self.active():
            self._busy = True
            try:
                self.assigned(base, value, place)
            finally:
                self._busy = False

    def computed(self, node: int, value: Any) -> None:
        """A graph's node got a value, which is observed under each name that the node was given."""
        for base, place in self._nodes.get(node, ()):
            self.report(base, value, place)

    def gradient(self, call: Gradient) -> Sequence[Any]:
        """Run a gradient call, and return the gradient that the program gets for each source."""
        if not self.active() or any("jacobian" in frame.f_code.co_name for frame in self._library_frames()):
            return call.compute()
        self._busy = True
        try:
            return self.differentiated(call)
        finally:
            self._busy = False

    def draw(self, name: str, shape: Sequence[int], *parameters: Any, standard: bool = False) -> np.ndarray:
        """With `standard`, the program scales the draw itself, so its parameters say nothing."""
        key, values = self.draws.next(name, [int(size) for size in shape], parameters)
        if threading.get_ident() == self._thread and os.getpid() == self._process:
            scalars = not standard and all(np.ndim(parameter) == 0 for parameter in parameters)
            self.drew(key, name, [float(parameter) for parameter in parameters] if scalars else [])
        return values

    def listening(self, descriptor: int) -> Any:
        stream = _Listening(open(descriptor, "wb", closefd=False), "utf-8", "replace", line_buffering=True)  # noqa: SIM115
        stream.watcher = self
        return stream

    def heard(self, text: str, frame: Any) -> None:
        """Keep what the user's own `print` or `tf.print` writes, but no library's progress bar."""
        if "print" in frame.f_code.co_name and frame.f_globals.get("__name__", "").endswith("debugging"):
            frame = next(filter(self.is_users, _frames(frame)), frame)
        statement = self.by_line.get((frame.f_code.co_filename, frame.f_lineno))
        if statement and self.active() and len(self._printed.setdefault(statement["id"], [])) < 10_000:
            self._printed[statement["id"]].append(text)

    # Where the program is.

    def is_users(self, frame: Any) -> bool:
        return frame is not None and frame.f_code.co_filename in self.files

    def _library_frames(self) -> Iterator[Any]:
        return itertools.takewhile(lambda frame: not self.is_users(frame), _frames(sys._getframe()))

    def place_of(self, frame: Any, line: int, origins: bool = True) -> tuple[str, int] | None:
        """The user's line that a frame stands for: its own, or the one that made its node or layer."""
        if self.is_users(frame):
            return frame.f_code.co_filename, line
        site = self.framework.site_of_running_node(frame)
        if site and site[0] in self.files:
            return site
        if origins and frame.f_code.co_name in ("__call__", "build", "train_step"):
            return self.origins.get(id(frame.f_locals.get("self")), (None, None))[1]
        return None

    def place(self, origins: bool = True) -> tuple[str, int] | None:
        places = (self.place_of(frame, frame.f_lineno, origins) for frame in _frames(sys._getframe()))
        return next(filter(None, places), None)

    def running_statements(self) -> Iterator[dict[str, Any]]:
        """The user's statements in progress, innermost first."""
        places = ((frame.f_code.co_filename, frame.f_lineno) for frame in _frames(sys._getframe()))
        return (self.by_line[place] for place in places if place in self.by_line)

    def anchor(self) -> int | None:
        """The innermost statement in progress that the other side has too."""
        return next((s["anchor"] for s in self.running_statements() if s["anchor"] is not None), None)

    def origin(self) -> int | None:
        """The source's statement that the innermost one in progress is, or came from."""
        return next((statement["origin"] for statement in self.running_statements()), None)

    def made_layer(self, layer: Any) -> None:
        self.layers.setdefault(id(layer), (layer, self.origin(), self._finished))

    def making_layer(self) -> tuple[int | None, int]:
        """The origin of the layer that is making a variable, and when that layer was made."""
        found = (self.layers[id(maker)][1:] for maker in self.makers() if id(maker) in self.layers)
        return next(found, (None, self._finished))

    def makers(self) -> list[Any]:
        """The objects whose methods are running, from the innermost out to the user's code."""
        frames = list(self._library_frames())
        return [frame.f_locals.get("self") for frame in (*frames, frames[-1].f_back) if frame]

    def is_bookkeeping(self) -> bool:
        """Whether an optimizer or a metric is making a variable, which a port may keep in any form."""
        return any(
            ("apply_gradients" in vars(kind) or "update_state" in vars(kind))
            and getattr(sys.modules.get(kind.__module__), "__file__", None) not in self.files
            for maker in self.makers()
            for kind in type(maker).__mro__
        )

    def loss_of(self, call: Gradient) -> np.ndarray:
        arrays = [self.framework.array(target) for target in call.targets]
        loss = np.asarray(sum(array.real.sum(dtype=np.float64) for array in arrays))
        self.losses.append((self.gradients, float(loss)))
        return loss

    def sensitivity(self, call: Gradient, value: Any, variable: Any) -> Any:
        """The gradient of a fixed mix of a tensor's elements, which shows how it depends on a variable."""
        weights = np.random.RandomState(0).uniform(0.5, 1.5, tuple(value.shape))
        found = call.between(value, variable, weights)
        return np.zeros(tuple(variable.shape), np.float32) if found is None else self.framework.array(found)

    # Telling the parent.

    def save(self, ending: dict[str, Any] | None = None, now: bool = False) -> None:
        if not (ending or now) and _real_time() - self._saved_at < 0.25:
            return
        self._saved_at = _real_time()
        shared = {"ending": ending, "step": self.step, "ran": sorted(self.ran), "losses": self.losses}
        with open(self.job["status"] + ".part", "w", encoding="utf-8") as file:
            file.write(json.dumps({**shared, **self.status()}))
        os.replace(file.name, self.job["status"])

    def end(self, how: str, message: str = "", places: Sequence[Any] = ()) -> NoReturn:
        """Leave at once: an exception could be caught by the program, and its threads could linger."""
        if os.getpid() == self._process:
            self._busy = True
            self.ran.update(statement["id"] for statement in self.running_statements())
            self.ran.update(self.by_line[place]["id"] for place in places if place in self.by_line)
            self.finish(how)
            place = places[0] if places else self.place(origins=False)
            self.save({"how": how, "message": message[:2000], "place": place})
        os._exit(0)


def _frames(frame: Any) -> Iterator[Any]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def leaves_of(value: Any) -> Iterator[tuple[str, Any]]:
    return itertools.islice(_leaves(value, "", 3), MOST_LEAVES)


def _leaves(value: Any, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    """Walk a nest. A list of plain numbers is one leaf."""
    if isinstance(value, dict) and depth:
        for key, item in itertools.islice(value.items(), MOST_LEAVES):
            if isinstance(key, (str, int)):
                yield from _leaves(item, f"{path}[{key!r}]", depth - 1)
    elif isinstance(value, (list, tuple)) and depth:
        if value and isinstance(value[0], _NUMBERS) and all(isinstance(item, _NUMBERS) for item in value):
            yield path, list(value)
        else:
            for place, item in enumerate(itertools.islice(value, MOST_LEAVES)):
                yield from _leaves(item, f"{path}[{place}]", depth - 1)
    else:
        yield path, value
