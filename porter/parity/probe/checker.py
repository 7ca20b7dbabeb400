"""The port's side: compares each observation with the original's trace as the program runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from .framework import Gradient
from .instrument import Importer
from .ledger import Ledger
from .lifted import NodeMatcher
from .measure import describe, excess, largest
from .trace import TraceReader, sampled
from .watcher import Watcher, leaves_of
from .weights import Weight, Weights

KINK = 0.02  # the share of a gradient that one input on the other side of a kink can change
_WITH_SLOT = ("value", "scheduled", "node")


class Checker(Watcher):
    framework: Any

    def __init__(self, job: dict[str, Any], framework: Any, importer: Importer) -> None:
        super().__init__(job, framework, importer)
        self.trace = TraceReader(job["trace"])
        self.records = self.trace.records
        self.ledger = Ledger(job["rtol"])
        self.weights = Weights(self)
        self.order = 0  # how far into the original's trace the port has come
        self.stale: set[int] = set()  # variables whose old gradient was still there at a backward()
        self._unseen = {
            key[:-1]: r
            for key, r in self.records.items()
            if key[0] in ("value", "scheduled", "layer", "node", "print")
        }
        self._recorded = set(self._unseen)
        totals = self.records.get(("counts",), {}).get("counts", ())
        self._totals = {(kind, number): count for kind, number, count in totals}
        self._whole = ("end",) in self.records
        self._last = max((r["order"] for key, r in self.records.items() if key[0] != "counts"), default=0)
        self._largest_gradient = 0.0
        self._gradient_checks: Counter[Any] = Counter()
        self._matcher = NodeMatcher(self)
        self._moved = {slot for s in self.statements.values() if s["moved"] for _, slot in s["slots"]}

    def assigned(self, base: tuple[Any, ...], value: Any, place: Any) -> None:
        """What a lifted port computes in each run, the original computed once, or in its graph."""
        if base[0] != "value" or not (self.job["lifted"] or base[1] in self._moved):
            super().assigned(base, value, place)
        elif base[1] in self._matcher.slots:
            for path, leaf in leaves_of(value):
                record = self._matcher.match(base[1], path, leaf, place)
                if record and self.job["examine"] and self.framework.is_tensor(leaf):
                    self.suspects.append((tuple(record["key"]), leaf, place))
        elif not any(statement["moved"] for statement in self.running_statements()):
            super().assigned(base, value, place)

    def _reach(self, key: tuple[Any, ...]) -> Any:
        record = self.records.get(key)
        if record is not None:
            self.order, self.step = max(self.order, record["order"]), max(self.step, record["step"])
        return record

    def find(
        self, identity: Any, kind: str, record: dict[str, Any], port: Any, **facts: Any
    ) -> dict[str, Any]:
        identity = tuple(identity)
        is_new = identity not in self.ledger.findings
        finding = self.ledger.find(identity, kind, record, port, **facts)
        self.save(now=is_new and len(self.ledger.findings) < 5)
        return finding

    def _now(self) -> dict[str, Any]:
        return {"order": self.order + 0.5, "step": self.step, "place": None}

    def wants(self, key: tuple[Any, ...]) -> bool:
        self._unseen.pop(key, None)
        total = self._totals.get(key[:-1], 0)
        if key[0] in ("value", "print") and key[-1] >= total and key not in self._recorded:
            if self._whole and self.job["same_flow"]:
                return True
            if not self._whole and self._totals and key[-1] > 2 * total + 1000:
                self.end("stopped")
        return key in self._recorded

    def observe(self, key: tuple[Any, ...], value: Any, place: Any) -> None:
        record = self._reach(key)
        slot = key[1] if key[0] in _WITH_SLOT else None
        if record is None:
            is_extra = self.framework.is_tensor(value) and not self.job["lifted"]
            if key[:-1] not in self._recorded and (key[0] == "print" or is_extra):
                self.find(("extra", *key[:2]), "flow", self._now(), place, pattern="extra", slot=slot)
        elif "variable" in record:
            if self.framework.is_tensor(value):
                self.weights.pair_by_name(value, record["variable"], place)
            names = self.ledger.notes.setdefault("names", {})
            name = self.job["slot_names"][slot] if slot is not None else "return"
            if name != "return":
                names.setdefault(str(record["variable"]), name + key[-1])
        elif key[0] == "print":
            self._compare_printed(record, value, place)
        else:
            self.compare_value(record, value, place, slot)

    def compare_value(self, record: dict[str, Any], value: Any, place: Any, slot: int | None) -> None:
        expected, actual = self.trace.array(record), self.framework.array(value)
        if actual is None:
            return
        shape, strict = tuple(record["shape"]), self.job["strict"]
        candidates = [actual]
        if not strict:
            candidates += _other_layouts(actual, shape)
        if self.weights.has_transposed(actual.shape):  # it may be the gradient of that weight
            candidates.append(actual.T)
        rtol, atol = self.job["rtol"], self.job["atol"]
        error = min(
            excess(expected, sampled(a), rtol, atol) if a.shape == shape else np.inf for a in candidates
        )
        # A hand-written port may give a setting of the same name another meaning: `axis`, `momentum`.
        is_whole = expected.dtype.kind != "f" and slot not in self.job["computed_slots"]
        doubt = ""
        if not strict and record["kind"] == "python" and (is_whole or slot in self.job["literal_slots"]):
            doubt = "setting"
        elif not strict and slot in self.job["reassigned"]:
            doubt = "reassigned"
        if slot is not None:
            self.ledger.slots[slot] += 1
        if error <= 1 or doubt != "setting":
            self.ledger.count(
                "values" if record["kind"] != "python" else "numbers", record, place, error, expected.size
            )
        identity = record["key"][:2]
        if error > 1 and tuple(identity) not in self.ledger.findings:
            facts = describe(expected, actual if expected.shape == shape else sampled(actual))
            if expected.shape != shape:
                facts.update(shapes=[shape, actual.shape], index=None)
            leaf = record["key"][-1] if record["key"][0] != "node" else record["key"][3] + record["key"][-1]
            self.find(
                identity, "value", record, place, slot=slot, leaf=leaf, excess=error, doubt=doubt, **facts
            )

    def _compare_printed(self, record: dict[str, Any], actual: np.ndarray, place: Any) -> None:
        expected = self.trace.array(record)
        if expected.shape != actual.shape:
            self.ledger.notes.setdefault("unlike_prints", {})[record["key"][1]] = record["place"]
            return
        digit = np.maximum(expected[:, 1], actual[:, 1]) * 1.01
        expected, actual = expected[:, 0], actual[:, 0]
        scale = np.abs(np.nan_to_num(expected, posinf=0, neginf=0))
        error = excess(expected, actual, self.job["rtol"], self.job["atol"] + digit, scale)
        # A difference in the last printed digit is rounding, and says nothing of the true error.
        shown = (
            error
            if error > 1
            else excess(
                expected,
                np.where(abs(expected - actual) <= digit, expected, actual),
                self.job["rtol"],
                self.job["atol"] + digit,
                scale,
            )
        )
        self.ledger.count("prints", record, place, shown, expected.size)
        if error > 1:
            self.find(record["key"][:2], "output", record, place, excess=error, **describe(expected, actual))

    def created(self, variable: Any) -> None:
        if not (self.framework.is_made_up() or self.is_bookkeeping()):
            native, order = self.framework.layout_of(variable, self.makers())
            weight = Weight(variable, self.place(), self.anchor(), order, native)
            weight.origin = self.origin() if native else self.making_layer()[0]
            self.weights.new[id(variable)] = weight

    def statement_done(self, statement: dict[str, Any]) -> None:
        if self.weights.new:
            self.weights.settle()
        if statement["writes"]:
            self.weights.notice_writes(statement["place"])
        anchor = statement["anchor"]
        if anchor is not None:
            self.counts["after", anchor] += 1
            self._checkpoint(("after", anchor, self.counts["after", anchor]), statement["place"])
        if not self._whole and self.order >= self._last:
            self.end("stopped")

    def _checkpoint(self, key: tuple[Any, ...], place: Any) -> None:
        checkpoint = self.records.get(key)
        if checkpoint is not None:
            self.weights.check(checkpoint, place)
            self._reach(key)
            if checkpoint.get("last"):
                self.end("stopped")

    def differentiated(self, call: Gradient) -> Sequence[Any]:
        self.weights.first_use()
        weights = [self.weights.by_id.get(id(source)) for source in call.sources]
        if not (any(weights) or any(map(self.framework.is_variable, call.sources))):
            return call.compute()
        event, place = self.gradients, self.place()
        self._compare_optimizers()
        self._checkpoint(("state", event), place)
        if self.job["examine"] and self.job["examine"][0] == event:
            self._examine(call, self.weights.by_number[self.job["examine"][1]])
        loss, record = self.loss_of(call), self._reach(("loss", event))
        self.gradients += 1
        if record is None:
            if ("state", 0) in self.records and not self._whole:
                self.end("stopped")
            return call.compute()
        expected = self.trace.array(record)
        error = excess(expected, loss, self.job["rtol"], self.job["atol"] * self._terms(call))
        self.ledger.count("values", record, place, error, 1)
        if error > 1:
            self.find(
                ("loss",), "value", record, place, name="the loss", excess=error, **describe(expected, loss)
            )
        found = list(call.compute())
        self._compare_gradients(event, {w.number: at for at, w in enumerate(weights) if w}, found, place)
        self.save()
        return found

    def _terms(self, call: Gradient) -> int:
        return sum(int(np.prod(tuple(target.shape))) for target in call.targets) or 1

    def _compare_gradients(self, event: int, places: dict[int, int], found: list[Any], place: Any) -> None:
        records = [self._reach(("gradient", event, number)) for number in self.weights.by_number]
        for record in filter(None, records):
            if "array" in record:
                self._largest_gradient = max(self._largest_gradient, largest(self.trace.array(record)))
        for record in filter(None, records):
            weight = self.weights.by_number[record["key"][2]]
            gradient = found[places[weight.number]] if weight.number in places else None
            expected, zeros = self.trace.array(record), np.zeros(weight.shape, np.float32)
            actual = zeros if gradient is None else weight.laid_out(self.framework.array(gradient))
            self._compare_gradient(record, weight, zeros if expected is None else expected, actual, place)
            # The port goes on with the original's gradient, since Adam blows noise up to a full step.
            if gradient is not None and expected is not None and not self.ledger.diverged:
                given = self.framework.replaced(gradient, weight.own_layout(expected))
                weight.given_gradient = given is not None
                found[places[weight.number]] = gradient if given is None else given

    def _gradient_excess(self, expected: np.ndarray, actual: np.ndarray, reach: float) -> float:
        """Gradients may all be tiny, so the absolute tolerance follows the largest one seen."""
        rtol = self.job["rtol"]
        return excess(
            expected,
            actual,
            rtol,
            min(self.job["atol"], 0.1 * rtol * reach) + 1e-3 * rtol * reach,
            largest(expected),
        )

    def _compare_gradient(
        self, record: dict[str, Any], weight: Weight, expected: np.ndarray, actual: np.ndarray, place: Any
    ) -> None:
        error = self._gradient_excess(expected, actual, self._largest_gradient)
        self.ledger.count("gradients", record, place, error, expected.size)
        identity = ("gradient", weight.number, *(record["place"] or ()))
        self._gradient_checks[identity] += 1
        slight = expected.shape == actual.shape and np.linalg.norm(actual - expected) < KINK * np.linalg.norm(
            expected
        )
        if error > 1:
            facts = {} if identity in self.ledger.findings else describe(expected, actual)
            facts.update(
                name=self.weights.name_of(weight.number), excess=error, doubt="kink" if slight else ""
            )
            finding = self.find(identity, "gradient", record, place, examine=record["key"][1:], **facts)
            finding["failures"] = finding.get("failures", 0) + 1
        if identity in self.ledger.findings:
            self.ledger.findings[identity]["checks"] = self._gradient_checks[identity]

    def _examine(self, call: Gradient, weight: Weight) -> None:
        """Find the first tensor that has the right value, but depends on the variable in the wrong way."""
        for key, value, place in self.suspects:
            record = self.records.get(("sensitivity", *key))
            if record is None or tuple(record["shape"]) != tuple(value.shape):
                continue
            if record["on_path"] or any(call.between(t, value, None) is not None for t in call.targets):
                expected = self.trace.array(record)
                actual = sampled(weight.laid_out(self.sensitivity(call, value, weight.variable)))
                # A mix of elements can cancel, as after a softmax, and leave only noise.
                noise = max(largest(expected), largest(self.framework.array(value)))
                if self._gradient_excess(expected, actual, noise) > 1:
                    facts = describe(expected, actual)
                    facts["pattern"] = facts["pattern"] if expected.any() else "constant"
                    slot = key[1] if key[0] in _WITH_SLOT else None
                    self.find(("sensitivity", *key), "sensitivity", record, place, slot=slot, **facts)
        self.end("stopped")

    def _compare_optimizers(self) -> None:
        for number, (optimizer, place) in enumerate(self.framework.optimizers):
            record = self.records.get(("optimizer", number))
            if record is not None and not self.counts["optimizer", number]:
                self.counts["optimizer", number] = 1
                for name, actual in self.framework.settings_of(optimizer).items():
                    expected = record["settings"].get(name, actual)
                    is_known = self.job["lifted"] and self._matcher.has_setting(name, actual)
                    if abs(actual - expected) > 1e-6 * abs(expected) and not is_known:
                        facts = {"name": name, "expected": f"{expected:.7g}", "actual": f"{actual:.7g}"}
                        self.find((name, number), "optimizer", record, place, doubt="setting", **facts)

    def drew(self, key: tuple[Any, ...], name: str, parameters: list[float]) -> None:
        record, place = self.records.get(key), self.place()
        if record is None:
            # The original may have drawn the same amount at this statement from another family.
            others = (
                self.records.get(("draw", family, key[2], self.draws.counts[family, key[2]]))
                for family in _CONTINUOUS
            )
            record = next((other for other in others if other and other["anchor"] == self.anchor()), None)
            if record is None or key[1] not in _CONTINUOUS or record["key"][1] == key[1]:
                return
            differs = True
        else:
            comparable = name == record["name"] and bool(parameters and record["parameters"])
            differs = comparable and not np.allclose(
                parameters, record["parameters"], self.job["rtol"], 1e-12
            )
        self.ledger.count("draws", record, place, np.inf if differs else 0.0, 0)
        if differs:
            expected, actual = _law(record["name"], record["parameters"]), _law(name, parameters)
            self.find(
                ("draw", *(place or ())), "distribution", record, place, expected=expected, actual=actual
            )

    def finish(self, how: str) -> None:
        if not self.job["examine"]:
            self._matcher.report(self._last if how in ("finished", "exited") else self.order)
        if how not in ("finished", "exited", "stopped") or self.job["examine"]:
            return
        if how != "stopped":
            self.weights.first_use()
            self.weights.check(self.records.get(("end",), {"key": ["end"], "versions": ()}), None)
        # A port may order a step's statements differently, so a step that was cut is not held against it.
        horizon = self._last
        if how == "stopped":
            horizon = self.records.get(("state", self.gradients - 1), {"order": 0})["order"]
        missed = [
            self.records[key]
            for key in [("loss", self.gradients)]
            if key in self.records and how != "stopped"
        ]
        missed += [
            record
            for key, record in self._unseen.items()
            if record["order"] <= horizon
            and (
                key[0] == "print"
                or (
                    key[0] == "value"
                    and self.job["same_flow"]
                    and not self.job["lifted"]
                    and record.get("kind") != "python"
                )
            )
        ]
        if missed:
            record = min(missed, key=lambda record: record["order"])
            slot = record["key"][1] if record["key"][0] == "value" else None
            self.find(("missed",), "flow", record, None, pattern="missed", slot=slot)

    def status(self) -> dict[str, Any]:
        return {**self.ledger.as_json(), "order": self.order}


_CONTINUOUS = ("uniform", "normal", "truncated_normal")


def _law(name: str, parameters: list[float]) -> str:
    numbers = ", ".join(f"{parameter:.6g}" for parameter in parameters)
    return f"dropout that keeps {numbers}" if name == "keep_mask" else f"{name}({numbers})".replace("()", "")


def _other_layouts(actual: np.ndarray, shape: tuple[int, ...]) -> list[np.ndarray]:
    """A hand-written port may keep its images channels first, and a scalar as one element."""
    if actual.size == 1 == np.prod(shape):
        return [actual.reshape(shape)]
    return (
        [np.moveaxis(actual, 1, -1)]
        if actual.ndim in (4, 5) or (actual.ndim == 3 and actual.shape != shape)
        else []
    )
