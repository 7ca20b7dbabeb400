"""What the port's side has compared so far, and what it found."""

from __future__ import annotations

from collections import Counter
from typing import Any


class Ledger:
    def __init__(self, rtol: float) -> None:
        self.rtol = rtol
        self.compared: Counter[str] = Counter()
        self.elements = 0
        self.lines: dict[tuple[Any, ...], list[Any]] = {}
        self.steps: dict[int, float] = {}
        self.slots: Counter[int] = Counter()
        self.findings: dict[Any, dict[str, Any]] = {}
        self.notes: dict[str, Any] = {}
        self.diverged = False
        self._last_clean_step = float("inf")  # later errors are consequences, which would colour every line

    def count(self, what: str, record: dict[str, Any], port: Any, excess: float, elements: int) -> None:
        """Note one comparison. Its error is on the scale on which `rtol` is the limit."""
        error = min(excess * self.rtol, 1e6)
        self.compared[what] += 1
        self.elements += elements
        self.steps[record["step"]] = max(self.steps.get(record["step"], 0.0), error)
        for side, place in (("source", record["place"]), ("port", port)):
            if place and record["step"] <= self._last_clean_step:
                line = self.lines.setdefault((side, *place), [0, 0.0])
                line[:] = line[0] + 1, max(line[1], error)

    def find(
        self, identity: Any, kind: str, record: dict[str, Any], port: Any, **facts: Any
    ) -> dict[str, Any]:
        """Keep the first finding of each identity. A `doubt` says why it may turn out to be no fault."""
        place = {"order": record["order"], "step": record["step"], "source": record["place"], "port": port}
        if not (self.diverged or facts.get("doubt")):
            self.diverged, self._last_clean_step = True, record["step"]
        known = self.findings.get(identity)
        if known is not None and known.get("doubt") and not facts.get("doubt"):
            known["doubt"] = ""
        return self.findings.setdefault(identity, {"kind": kind, **place, **facts})

    def as_json(self) -> dict[str, Any]:
        return {
            "compared": self.compared,
            "elements": self.elements,
            "lines": [[*place, *numbers] for place, numbers in self.lines.items()],
            "errors": sorted(self.steps.items()),
            "slots": list(self.slots.items()),
            "findings": list(self.findings.values()),
            "notes": self.notes,
        }
