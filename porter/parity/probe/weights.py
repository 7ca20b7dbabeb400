"""Pairs the port's variables with the original's, and compares them after updates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .measure import describe, excess, largest

if TYPE_CHECKING:
    from .checker import Checker


class Weight:
    """A variable of the port. `order` is the transposition that gives it TensorFlow's layout."""

    def __init__(self, variable: Any, place: Any, anchor: int | None, order: Any, native: bool) -> None:
        self.variable, self.anchor, self.order, self.native = variable, anchor, order, native
        self.origin: int | None = None  # the source's statement that made its layer
        self.number = -1
        self.shape: tuple[int, ...] = ()
        self.verified = -1  # the original's last version that it was seen to equal
        self.counted = -1
        self.made_at = place
        self.initial: Any = None  # its first value, if that was not the original's
        self.changes = 0
        self.written: Any = None  # where and when the port first wrote it since it was verified
        self.given_gradient = False

    def laid_out(self, array: np.ndarray) -> np.ndarray:
        array = array if self.order is None else array.transpose(self.order)
        return array.reshape(self.shape) if array.size == np.prod(self.shape) else array

    def own_layout(self, array: np.ndarray) -> np.ndarray:
        shape = tuple(self.variable.shape)
        if self.order is None:
            return array.reshape(shape)
        return array.reshape([shape[axis] for axis in self.order]).transpose(np.argsort(self.order))

    def fits(self, shape: Sequence[int]) -> bool:
        own = [self.variable.shape[axis] for axis in self.order or range(len(self.variable.shape))]
        if self.order and len(own) > 2:  # a depthwise kernel splits its channels differently
            return own[:-2] == list(shape[:-2]) and np.prod(own) == np.prod(shape)
        return [size for size in own if size != 1] == [size for size in shape if size != 1]


class Weights:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.framework, self.trace = checker, checker.framework, checker.trace
        self.free = {
            key[1]: r for key, r in self.trace.records.items() if key[0] == "variable" and not key[2]
        }
        self.new: dict[int, Weight] = {}
        self.by_number: dict[int, Weight] = {}
        self.by_id: dict[int, Weight] = {}
        self._unused: list[Weight] = []  # those of the target's own layers, until the first forward pass

    def _record(self, weight: Weight, version: int) -> dict[str, Any]:
        return self.trace.records["variable", weight.number, version]

    def name_of(self, number: int) -> str:
        record = self.trace.records.get(("variable", number, 1), self.trace.records["variable", number, 0])
        return self.checker.ledger.notes.get("names", {}).get(str(number)) or record["name"].partition(":")[0]

    def pair_by_name(self, value: Any, number: int, place: Any) -> None:
        """The original gave this name to a variable. A hand-written port may use a plain leaf for it."""
        if number in self.free and id(value) not in self.by_id:
            weight = self.new.get(id(value))
            if weight is None and self.framework.is_leaf(value):
                weight = Weight(value, place, None, None, False)
            if weight is not None and np.prod(value.shape) == np.prod(self.free[number]["array"][2]):
                self.new.pop(id(value), None)
                self._pair(weight, number)

    def settle(self) -> None:
        """Pair the new variables with those of the same shape that the same statement made, in order."""
        new, self.new = self.new, {}
        job = self.checker.job
        same_statements = job["strict"] and job["same_flow"] and not job["lifted"]
        for weight in new.values():
            is_float = self.framework.is_float(weight.variable)
            fitting = [
                (job["lifted"] and self._is_unlike(weight, record), *_distance(weight, record), number)
                for number, record in self.free.items()
                if weight.fits(record["array"][2])
                and (np.dtype(record["array"][1]).kind == "f") == is_float
                and (_distance(weight, record)[0] < 2 or weight.native or not same_statements)
            ]
            if fitting:
                self._pair(weight, min(fitting)[-1])

    @staticmethod
    def _is_unlike(weight: Weight, record: dict[str, Any]) -> bool:
        """Whether the record is of an optimizer's slot and the weight is not, although their shapes fit."""
        is_slot = re.search(r"/(Momentum|Adam|RMSProp|Adagrad|Adadelta|Ftrl)(_\d+)?(:0)?$", record["name"])
        return is_slot is not None and not getattr(weight.variable, "tf_name", "").startswith(is_slot[1])

    def _pair(self, weight: Weight, number: int) -> None:
        weight.number, weight.shape = number, tuple(self.free.pop(number)["array"][2])
        self.by_number[number] = self.by_id[id(weight.variable)] = weight
        if weight.native:
            self.checker.draws.skipped.update(map(tuple, self._record(weight, 0).get("draws", ())))
            self._unused.append(weight)
        else:
            self._compare_initial(weight)

    def _compare_initial(self, weight: Weight) -> None:
        actual, job = self.array(weight), self.checker.job
        matches = excess(self.trace.array(self._record(weight, 0)), actual, job["rtol"], job["atol"]) <= 1
        weight.verified, weight.initial = (0, None) if matches else (-1, actual.copy())
        weight.changes = self.framework.changes(weight.variable)

    def first_use(self) -> None:
        """The target's layers drew their own weights. Compare the distributions, then replace them."""
        self.settle()
        unused, self._unused = self._unused, []
        for weight in unused:
            record, loaded = self._record(weight, 0), self.trace.records.get(("variable", weight.number, 1))
            # A converted port loads its weights where the original does, which may be after this call.
            loads_later = loaded and self.checker.job["strict"] and loaded["order"] > self.checker.order
            if loaded is None or loaded["event"] or loads_later:
                expected, actual = self.trace.array(record), self.array(weight)
                if not _same_distribution(expected, actual):
                    facts = {"expected": _moments(expected), "actual": _moments(actual), "pattern": "initial"}
                    name = self.name_of(weight.number)
                    self.checker.find(
                        record["key"], "distribution", record, weight.made_at, name=name, **facts
                    )
                self.checker.ledger.count("draws", record, weight.made_at, 0.0, 0)
                self.framework.overwrite(weight.variable, weight.own_layout(expected))
            self._compare_initial(weight)

    def has_transposed(self, shape: tuple[int, ...]) -> bool:
        weights = self.by_number.values() if len(shape) == 2 else ()
        return any(weight.order == (1, 0) and weight.shape == shape[::-1] for weight in weights)

    def array(self, weight: Weight) -> np.ndarray:
        return weight.laid_out(self.framework.array(weight.variable))

    def notice_writes(self, place: Any) -> None:
        for weight in self.by_number.values():
            if weight.written is None and self.framework.changes(weight.variable) != weight.changes:
                weight.written = (place, self.checker.order)

    def check(self, checkpoint: dict[str, Any], place: Any) -> None:
        whole = checkpoint["key"][0] != "after"
        for number, version in checkpoint["versions"] if self.checker.job["lifted"] else ():
            if number in self.free:
                self._follow_session(number, version)
        for number, version in checkpoint["versions"]:
            weight = self.by_number.get(number)
            if weight is None:
                if version and number in self.free:
                    self.checker.ledger.notes.setdefault("unpaired", {})[number] = self.name_of(number)
            elif weight not in self._unused:
                self._check(weight, version, checkpoint, place, whole)

    def _follow_session(self, number: int, version: int) -> None:
        """A graph has new variables in each session. A lifted port gives its own the same values instead."""
        job, name = self.checker.job, self.free[number]["name"]
        expected = self.trace.array(self.trace.records["variable", number, version])
        for old, weight in reversed(self.by_number.items()):
            if old < number and self._record(weight, 0)["name"] == name:
                actual = self.array(weight)
                if actual.shape == expected.shape and excess(expected, actual, job["rtol"], job["atol"]) <= 1:
                    del self.by_number[old], self.free[number]
                    self.by_number[number], weight.number = weight, number
                    weight.verified = weight.counted = version
                return

    def _check(
        self, weight: Weight, version: int, checkpoint: dict[str, Any], here: Any, whole: bool
    ) -> None:
        checker, rtol, atol = self.checker, self.checker.job["rtol"], self.checker.job["atol"]
        record = self._record(weight, version)
        expected, actual = self.trace.array(record), self.array(weight)
        before = self.trace.array(self._record(weight, max(weight.verified, 0)))
        updated = version > weight.verified >= 0 and expected.dtype.kind == "f"
        updated = updated and before.shape == expected.shape == actual.shape and bool(record["event"])
        if updated:
            # The change is compared, not the value, or a small learning rate would hide any fault.
            rounding = 4 * np.finfo(expected.dtype).eps * np.abs(np.nan_to_num(expected))
            floor = rounding + atol * (1e-3 if weight.given_gradient else 1)
            error = excess(expected, actual, rtol, floor, largest(expected - before))
        else:
            error = excess(expected, actual, rtol, atol)
        if error > 1 and not whole and not checker.job["strict"] and np.array_equal(before, actual):
            return  # an edited port may make this update a few lines later
        place = weight.written[0] if weight.written else here if version else weight.made_at
        if version > weight.counted:
            weight.counted = version
            checker.ledger.count("updates" if version else "values", record, place, error, expected.size)
        if error > 1:
            self._blame(weight, version, checkpoint, place, error, (before, expected, actual), updated)
            return
        # Start the next step from the original's numbers, so that rounding errors never add up.
        if error and not checker.ledger.diverged:
            self.framework.overwrite(weight.variable, weight.own_layout(expected))
        weight.verified, weight.written, weight.given_gradient = version, None, False
        weight.changes = self.framework.changes(weight.variable)

    def _blame(
        self,
        weight: Weight,
        version: int,
        checkpoint: dict[str, Any],
        place: Any,
        error: float,
        arrays: tuple[np.ndarray, ...],
        updated: bool,
    ) -> None:
        before, expected, actual = arrays
        identity = ("variable", weight.number)
        if identity in self.checker.ledger.findings:
            return
        kind, facts = "update", describe(expected, actual)
        if weight.verified < 0:
            kind, record, place = "value", self._record(weight, 0), weight.made_at
            facts = describe(before, weight.initial)
        elif version == weight.verified:
            order = weight.written[1] + 0.5 if weight.written else checkpoint["order"]
            record = {"order": order, "step": checkpoint["step"], "place": None}
            facts["pattern"] = "unasked update"
        else:
            record = self._record(weight, weight.verified + 1)
            if np.array_equal(before, actual):
                facts["pattern"], place = "no update", weight.written[0] if weight.written else None
            elif updated:
                facts = {**describe(expected - before, actual - before), "change": True}
                facts["stale_gradient"] = weight.number in self.checker.stale
        self.checker.find(
            identity, kind, record, place, name=self.name_of(weight.number), excess=error, **facts
        )


def _distance(weight: Weight, record: dict[str, Any]) -> tuple[int, int]:
    """Keras makes weights at a layer's first call. The target makes them with the layer, so in its order."""
    origin, made = record["layer"]
    if origin is not None and origin == weight.origin:
        return 0, made if weight.native else 0
    return 1 if record["anchor"] == weight.anchor else 2, 0


def _moments(array: np.ndarray) -> str:
    return f"mean {array.mean():.3g}, deviation {array.std():.3g}"


def _same_distribution(expected: np.ndarray, actual: np.ndarray) -> bool:
    """Whether mean and deviation agree within six standard errors. A constant must be equal."""
    if expected.size > 1 and not expected.std():
        return bool(np.allclose(expected, actual))
    spread = max(expected.std(), actual.std())
    bound = 6 * spread * np.sqrt(2 / expected.size) + 1e-12
    means, deviations = abs(expected.mean() - actual.mean()), abs(expected.std() - actual.std())
    return expected.size < 8 or (means <= bound and deviations <= bound / np.sqrt(2))
