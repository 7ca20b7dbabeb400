"""The original's side: writes the trace that the port is checked against."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from .framework import Framework, Gradient
from .instrument import Importer
from .trace import TraceWriter, sampled
from .watcher import Watcher

MOST_PER_STEP = 40  # occurrences of one assignment that are recorded between two updates
MOST_GRADIENTS_PER_STEP = 20
LARGEST_TRACE = 2 << 30


class _Followed:
    """A variable, and the first write to it that is not yet in the trace."""

    def __init__(self, variable: Any, number: int) -> None:
        self.variable, self.number = variable, number
        self.version = 0
        self.unsaved: dict[str, Any] | None = None
        self.writers: set[Any] = set()  # the lines that wrote it in this step


class Recorder(Watcher):
    def __init__(self, job: dict[str, Any], framework: Framework, importer: Importer) -> None:
        super().__init__(job, framework, importer)
        self.trace = TraceWriter(job["trace"])
        self.order = self._last_compared = 0
        self.variables: dict[int, _Followed] = {}
        self._recent: Counter[Any] = Counter()
        self._awaited: dict[int, list[_Followed]] = {}  # by the statement at whose end they are saved
        self._initial_draws: list[tuple[Any, ...]] = []  # made for the Keras weight that comes next
        self._fresh_gradient = False

    def _stamp(self, place: Any) -> dict[str, Any]:
        self.order += 1
        return {"order": self.order, "step": self.step, "place": place}

    def _write(self, key: tuple[Any, ...], place: Any, array: Any = None, **facts: Any) -> None:
        self.trace.write({"key": key, **self._stamp(place), **facts}, array)
        if key[0] in ("value", "print", "gradient"):
            self._last_compared = self.order

    def wants(self, key: tuple[Any, ...]) -> bool:
        self._recent[key[:2]] += 1
        return self._recent[key[:2]] <= MOST_PER_STEP and self.trace.size < LARGEST_TRACE

    def observe(self, key: tuple[Any, ...], value: Any, place: Any) -> None:
        value = self.framework.unwrapped(value)
        if id(value) in self.variables:
            self._write(key, place, variable=self.variables[id(value)].number)
            return
        array = self.framework.array(value)
        if array is not None and array.size:
            plain = isinstance(value, (int, float, list)) and not isinstance(value, np.generic)
            kind = "tensor" if self.framework.is_tensor(value) else "python" if plain else "array"
            self._write(key, place, sampled(array), shape=array.shape, kind=kind)

    def created(self, variable: Any) -> None:
        if id(variable) in self.variables or self.framework.is_made_up() or self.is_bookkeeping():
            return
        array = self.framework.array(variable)
        if array is not None and array.dtype.kind != "S":
            followed = self.variables[id(variable)] = _Followed(variable, len(self.variables))
            name = getattr(variable, "name", "")
            draws, self._initial_draws = self._initial_draws, []
            key = ("variable", followed.number, 0)
            facts = {"anchor": self.anchor(), "layer": self.making_layer(), "name": name, "draws": draws}
            self._write(key, self.place(), array, **facts)

    def written(self, variable: Any) -> None:
        followed = self.variables.get(id(variable))
        if followed is None or followed.unsaved is not None or self.framework.is_probing():
            return
        place = self.place()
        if self.framework.is_trainable(variable):
            if self._fresh_gradient or place in followed.writers:
                self._next_step()
            followed.writers.add(place)
        followed.unsaved = {**self._stamp(place), "step": max(self.step - 1, 0), "event": self.gradients}
        anchor = self.anchor()
        if anchor is not None:
            self._awaited.setdefault(anchor, []).append(followed)

    def _next_step(self) -> None:
        # A loop with no gradient is recognised only by its second write, so its first is counted then.
        self.step += 1 if self._fresh_gradient or self.step else 2
        self._fresh_gradient = False
        self._recent.clear()
        for followed in self.variables.values():
            followed.writers.clear()

    def _checkpoint(self, key: tuple[Any, ...], variables: Sequence[_Followed], **facts: Any) -> None:
        for followed in variables:
            if followed.unsaved is not None:
                followed.version += 1
                record = {"key": ("variable", followed.number, followed.version), **followed.unsaved}
                record["name"] = getattr(followed.variable, "path", None) or followed.variable.name
                self.trace.write(record, self.framework.array(followed.variable))
                followed.unsaved = None
        versions = [(followed.number, followed.version) for followed in variables]
        self._write(key, self.place(), versions=versions, **facts)
        if facts.get("last"):
            self.end("stopped")

    def _is_spent(self) -> bool:
        steps = self.job["steps"]
        endless = self.gradients >= steps * MOST_GRADIENTS_PER_STEP or self.trace.size >= LARGEST_TRACE
        return self.step >= steps or endless

    def statement_done(self, statement: dict[str, Any]) -> None:
        anchor = statement["anchor"]
        if anchor is None:
            return
        self.counts["after", anchor] += 1
        if anchor in self._awaited:
            key = ("after", anchor, self.counts["after", anchor])
            self._checkpoint(key, self._awaited.pop(anchor), last=self.step > self.job["steps"])

    def differentiated(self, call: Gradient) -> Sequence[Any]:
        sources = [self.variables.get(id(self.framework.unwrapped(source))) for source in call.sources]
        if not any(map(self.framework.is_variable, call.sources)):
            return call.compute()
        event, place = self.gradients, self.place()
        self._save_optimizers()
        self._checkpoint(("state", event), list(self.variables.values()), last=self._is_spent())
        if self.job["examine"] and self.job["examine"][0] == event:
            self._examine(call, list(self.variables.values())[self.job["examine"][1]].variable)
        self._write(("loss", event), place, self.loss_of(call))
        found = call.compute()
        for followed, gradient in zip(sources, found):
            if followed:
                array = None if gradient is None else self.framework.array(gradient)
                self._write(("gradient", event, followed.number), place, array)
        self.gradients += 1
        self._fresh_gradient = True
        self._recent.clear()
        self.save()
        return found

    def _examine(self, call: Gradient, variable: Any) -> None:
        for key, value, place in self.suspects:
            if self.framework.array(value).dtype.kind == "f" and id(value) not in self.variables:
                on_path = any(call.between(target, value, None) is not None for target in call.targets)
                found = sampled(self.sensitivity(call, value, variable))
                self._write(("sensitivity", *key), place, found, on_path=on_path, shape=tuple(value.shape))
        self._write(("examined",), None)
        self.end("stopped")

    def _save_optimizers(self) -> None:
        """Their settings are noted once, when they are complete and no schedule has moved them."""
        for number, (optimizer, place) in enumerate(self.framework.optimizers):
            if not self.counts["optimizer", number]:
                self.counts["optimizer", number] = 1
                settings = self.framework.settings_of(optimizer)
                self._write(("optimizer", number), place, settings=settings, name=type(optimizer).__name__)

    def drew(self, key: tuple[Any, ...], name: str, parameters: list[float]) -> None:
        if any(frame.f_code.co_name == "add_weight" for frame in self._library_frames()):
            self._initial_draws.append(key)
        if self.wants((key[:3], "")):
            self._write(key, self.place(), name=name, parameters=parameters, anchor=self.anchor())

    def finish(self, how: str) -> None:
        if how in ("finished", "exited"):
            self._checkpoint(("end",), list(self.variables.values()))
        counts = [[*base, count] for base, count in self.counts.items() if base[0] in ("value", "print")]
        self._write(("counts",), None, counts=counts)

    def status(self) -> dict[str, Any]:
        return {"last_compared": self._last_compared, "gradients": self.gradients}
