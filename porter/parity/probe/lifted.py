"""Compares the tensors of a lifted port with the nodes of the original's graph.

A graph computes its nodes in an order of its own, and only those that a run needs. So a tensor is not
held against the n-th value of its line, but may match any that the line had at about that step.
"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from .measure import excess
from .trace import sampled

if TYPE_CHECKING:
    from .checker import Checker

MOST_STRAYS = 8  # for each line, the tensors that are kept although they match no node


class NodeMatcher:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.waiting: dict[tuple[int, str], list[dict[str, Any]]] = defaultdict(list)
        self.strays: dict[tuple[int, str], list[tuple[Any, Any, list[dict[str, Any]]]]] = defaultdict(list)
        for key, record in sorted(checker.records.items(), key=lambda item: item[1]["order"]):
            if key[0] == "node" and "shape" in record:
                self.waiting[key[1], key[3] + key[-1]].append(record)
        self.slots = {slot for slot, _ in self.waiting}

    def _order_at(self, gradient: int, default: float) -> float:
        return self.checker.records.get(("state", gradient), {"order": default})["order"]  # type: ignore[no-any-return]

    def match(self, slot: int, path: str, value: Any, place: Any) -> dict[str, Any] | None:
        """Return the record of the node that a tensor stands for, if one has its value."""
        checker, waiting = self.checker, self.waiting.get((slot, path))
        if not waiting or (actual := checker.framework.array(value)) is None:
            return None
        first, last = (
            self._order_at(checker.gradients - 2, 0),
            self._order_at(checker.gradients + 1, float("inf")),
        )
        near, sample = [record for record in waiting if first <= record["order"] <= last], sampled(actual)
        for record in near:
            is_alike = tuple(record["shape"]) == actual.shape
            if (
                is_alike
                and excess(checker.trace.array(record), sample, checker.job["rtol"], checker.job["atol"]) <= 1
            ):
                waiting.remove(record)
                checker.compare_value(record, value, place, slot)
                return record
        if near and len(self.strays[slot, path]) < MOST_STRAYS:
            self.strays[slot, path].append((actual.copy(), place, near))
        return None

    def has_setting(self, name: str, value: float) -> bool:
        """A graph makes each optimizer several times, in no set order. A rate of 0 is set later."""
        made = (record for key, record in self.checker.records.items() if key[0] == "optimizer")
        known = (record["settings"][name] for record in made if name in record["settings"])
        return (name == "learning_rate" and not value) or any(abs(value - v) <= 1e-6 * abs(v) for v in known)

    def report(self, horizon: float) -> None:
        """A node that nothing matched is at odds with a tensor of its line that matched nothing."""
        for (slot, path), strays in self.strays.items():
            left = {id(record) for record in self.waiting[slot, path] if record["order"] <= horizon}
            for value, place, near in strays:
                if rivals := [record for record in near if id(record) in left]:
                    alike = [record for record in rivals if tuple(record["shape"]) == value.shape]
                    self.checker.compare_value((alike or rivals)[0], value, place, slot)
                    break
