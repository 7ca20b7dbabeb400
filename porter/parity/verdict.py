"""Turns what the two runs reported into a verdict."""

from __future__ import annotations

import dataclasses
import re
import sys
from pathlib import Path
from typing import Any

from porter.parity import causes
from porter.parity.programs import Pairing, Program
from porter.parity.results import Divergence, Ending, FilePair, Line, ParityResult, Verdict
from porter.parity.runs import Run, Settings
from porter.parity.statements import Statement

MOST_LATER = 10
Finding = dict[str, Any]


class Judge:
    def __init__(self, pairing: Pairing, settings: Settings, original: Run, port: Run) -> None:
        self.pairing, self.settings, self.alignment = pairing, settings, pairing.alignment
        self.original, self.port = original, port
        self.notes: list[str] = []
        self._all = sorted(self.located(original, port), key=lambda finding: finding["order"])
        self.findings = [finding for finding in self._all if self._stands(finding)]

    def located(self, original: Run, port: Run) -> list[Finding]:
        """The port's findings, with places relative to the project."""
        return [
            {**found, "source": _relative(found["source"], original), "port": _relative(found["port"], port)}
            for found in port.status.get("findings", ())
        ]

    def _stands(self, finding: Finding) -> bool:
        doubt = finding.get("doubt")
        if doubt == "kink":
            if 2 * finding["failures"] > finding["checks"]:
                return True
            self.notes.append(
                f"The gradient of `{finding['name']}` was off by under 2% in {finding['failures']} of "
                f"{finding['checks']} steps. That is taken for rounding at a kink, as of a ReLU or a maximum."
            )
        elif doubt == "reassigned":
            compared = dict(self.port.status["slots"])
            later = [slot for slot in self.alignment.reassigned()[finding["slot"]] if slot in compared]
            following = [other for other in self._all if other["order"] > finding["order"]]
            return not later or any(
                other.get("slot") in later or not other.get("doubt") for other in following
            )
        return not doubt

    def wrong_gradient(self) -> list[int] | None:
        """If a gradient is the first thing wrong, the numbers of its call and its variable."""
        return self.findings[0].get("examine") if self.findings else None

    def blame_within_gradient(self, original: Run, port: Run) -> None:
        found = [finding for finding in self.located(original, port) if finding["kind"] == "sensitivity"]
        if found:
            first, gradient = min(found, key=lambda finding: finding["order"]), self.findings[0]
            shown = {key: gradient[key] for key in ("excess", "step")}
            self.findings.insert(0, {**first, **shown, "effect": gradient})

    def result(self, source: str) -> ParityResult:
        original, port = self._ending("original"), self._ending("port")
        divergences = [self._divergence(finding) for finding in self.findings]
        if divergences:
            divergences[0] = self._traced_to_setting(divergences[0], self.findings[0])
        if port.how in ("crashed", "failed") and (original.is_sound or self._port_fell_short()):
            divergences.append(self._crash(port))
        distinct: dict[tuple[str, str], Divergence] = {}
        for divergence in divergences:
            distinct.setdefault((divergence.kind, divergence.place), divergence)
        divergences = [self._as_stored(divergence) for divergence in distinct.values()]
        status, files = self.port.status, self._files(next(iter(distinct.values()), None))
        verdict, summary = self._verdict(divergences, original, port)
        return ParityResult(
            verdict,
            summary,
            source,
            self.settings.target,
            self.settings.reference,
            self.settings.rtol,
            self.settings.atol,
            first_divergence=divergences[0] if divergences else None,
            later_divergences=divergences[1 : MOST_LATER + 1],
            compared=status.get("compared", {}),
            elements=status.get("elements", 0),
            steps=min(self.original.status.get("step", 0), status.get("step", 0)),
            original=original,
            port=port,
            notes=self._notes(original, port),
            files=files,
            losses=[(step, loss) for step, loss in self.original.status.get("losses", ())],
            port_losses=[(step, loss) for step, loss in status.get("losses", ())],
            errors=[(step, error) for step, error in status.get("errors", ())],
        )

    def _port_fell_short(self) -> bool:
        """Whether the port failed before the point at which the original did."""
        return self.port.status.get("order", 0) < self.original.status.get("last_compared", 0)

    def _verdict(self, divergences: list[Divergence], original: Ending, port: Ending) -> tuple[Verdict, str]:
        if divergences:
            first = divergences[0]
            return "diverged", f"The port diverges at {first.place}: {first.message}."
        for ending in (original, port):
            if not ending.is_sound:
                return "inconclusive", f"{str(ending).rstrip('.')}."
        compared = self.port.status.get("compared", {})
        ran = [self.alignment.source[number] for number in self.original.status["ran"]]
        if not any(statement.uses_tensorflow for statement in ran):
            return (
                "inconclusive",
                "No line that uses TensorFlow ran. Check --entry and the program's arguments.",
            )
        if not any(compared.get(kind) for kind in ("values", "gradients", "updates", "prints")):
            return "inconclusive", (
                "Nothing was compared: the two sides assign no tensor to the same name, and print no numbers."
            )
        if self.original.status["gradients"] and not compared.get("gradients"):
            return "inconclusive", "The original trains, but no variable of the port was paired with its own."
        return "match", "The port matches the original."

    def _ending(self, side: Any) -> Ending:
        run, program = (
            (self.port, self.pairing.port) if side == "port" else (self.original, self.pairing.source)
        )
        facts = run.status["ending"]
        name, line = _relative(facts["place"], run) or ("", 0)
        cell, line = program.files[name].locate(line) if name else (0, 0)
        message = _local(facts["message"], run)
        ending = Ending(side, facts["how"], message, program.labels.get(name, ""), line, cell)
        return ending if ending.is_sound else dataclasses.replace(ending, output=_local(run.output, run))

    def _places(self, source: Any, port: Any) -> dict[str, Any]:
        source = (
            source or (port and self.alignment.counterpart("port", *port)) or (self.pairing.source.entry, 1)
        )
        port = port or self.alignment.counterpart("source", *source) or (self.pairing.port.entry, 1)
        return {
            "path": self.pairing.source.labels[source[0]],
            "line": source[1],
            "port_path": self.pairing.port.labels[port[0]],
            "port_line": port[1],
            "code": _code(self.pairing.source, self.alignment.source, *source),
            "port_code": _code(self.pairing.port, self.alignment.port, *port),
        }

    def _as_stored(self, divergence: Divergence) -> Divergence:
        """Count lines as the user sees them: by cell in a notebook, and before any upgrade from Python 2."""
        cell, line = self.pairing.source.labelled(divergence.path).locate(divergence.line)
        port_cell, port_line = self.pairing.port.labelled(divergence.port_path).locate(divergence.port_line)
        return dataclasses.replace(divergence, cell=cell, line=line, port_cell=port_cell, port_line=port_line)

    def _name(self, finding: Finding) -> str:
        if finding.get("slot") is not None:
            return self.alignment.slots[finding["slot"]].name + finding.get("leaf", "")
        return finding.get("name") or "this layer's output"

    def _divergence(self, finding: Finding) -> Divergence:
        places = self._places(finding["source"], finding["port"])
        whole_source = "".join(file.text for file in self.pairing.source.files.values())
        effect = finding.get("effect")
        excess = finding.get("excess")
        return Divergence(
            "gradient" if finding["kind"] == "sensitivity" else finding["kind"],
            step=finding["step"],
            message=causes.message_of(finding, self._name(finding)),
            cause=causes.cause_of(finding, places["code"], places["port_code"], whole_source),
            detail=f"gradient of `{effect['name']}`: {causes.detail_of(effect)}"
            if effect
            else causes.detail_of(finding),
            error=excess * self.settings.rtol if excess and excess < float("inf") else None,
            **places,
        )

    def _traced_to_setting(self, divergence: Divergence, finding: Finding) -> Divergence:
        """A setting that differs is no fault by itself, but is to blame for a fault that it feeds."""
        for setting in self._all:
            if setting.get("doubt") != "setting" or setting["order"] > finding["order"]:
                continue
            places = self._places(setting["source"], setting["port"])
            if setting["kind"] == "optimizer":
                if divergence.kind == "update" and finding.get("pattern") != "no update":
                    return dataclasses.replace(divergence, cause=causes.optimizer_cause(setting), **places)
            elif self._feeds(setting, divergence):
                cause = f"A setting: `{self._name(setting)}` is {causes.detail_of(setting)}."
                message = f"{divergence.message} at line {divergence.line}"
                return dataclasses.replace(divergence, cause=cause, message=message, **places)
        return divergence

    def _feeds(self, setting: Finding, divergence: Divergence) -> bool:
        name = re.escape(self.alignment.slots[setting["slot"]].name.rpartition(".")[2])
        users = [divergence.code]
        if divergence.kind == "update":
            optimizers = [found for found in self._all if found["kind"] == "optimizer"]
            users += [self._places(found["source"], found["port"])["code"] for found in optimizers]
        return any(re.search(rf"\b{name}\b", code) for code in users)

    def _crash(self, port: Ending) -> Divergence:
        places = self._places(None, _relative(self.port.status["ending"]["place"], self.port))
        cause = ""
        if "was not ported" in port.message:
            cause = "The converter marked this spot with a TODO(porter). Port it by hand, and pass --port."
        elif re.search(
            r"import of (tensorflow|keras|tf_keras)|module named '(tensorflow|keras|tf_keras)", port.message
        ):
            cause = "The port still imports TensorFlow or Keras."
        message = "the port crashes" if port.how == "crashed" else "the port exits with an error"
        return Divergence(
            "crash",
            step=self.port.status.get("step", 0),
            message=message,
            cause=cause,
            detail=port.message,
            **places,
        )

    def _notes(self, original: Ending, port: Ending) -> list[str]:
        notes, facts = list(dict.fromkeys(self.notes)), self.port.status.get("notes", {})
        if original.how == "stopped" and port.is_sound:
            done = self.original.status["step"]
            notes.append(f"Both sides were stopped after {done} updates. Raise --steps to compare more.")
        notes += [f"{ending}." for ending in (original, port) if ending.how == "exited"]
        if unpaired := list(facts.get("unpaired", {}).values()):
            notes.append(f"The port has no variable for {_some(unpaired)}, whose updates were not compared.")
        if unlike := [_relative(place, self.original) for place in facts.get("unlike_prints", {}).values()]:
            lines = [f"{self.pairing.source.labels[name]}:{line}" for name, line in filter(None, unlike)]
            notes.append(
                f"The sides print different amounts of numbers at {_some(lines)}, which were not compared."
            )
        if self.settings.python != sys.executable and any(
            f.classic_division for f in self.pairing.source.files.values()
        ):
            notes.append("The other interpreter ran Python 2 code with Python 3's division of integers.")
        for setting in self._all:
            if setting.get("doubt") == "setting" and setting["source"]:
                place = f"{self.pairing.source.labels[setting['source'][0]]}:{setting['source'][1]}"
                notes.append(f"`{self._name(setting)}` at {place} is {causes.detail_of(setting)}.")
        return notes

    def _files(self, first: Divergence | None) -> list[FilePair]:
        ran = set(self.original.status.get("ran", ()))
        lines: dict[tuple[str, str], dict[int, Line]] = {}
        for side, path, line, count, error in self.port.status.get("lines", ()):
            name, _ = _relative((path, line), self.port if side == "port" else self.original) or ("", 0)
            lines.setdefault((side, name), {})[line] = Line(count, error)
        files = {
            name: FilePair(
                self.pairing.source.labels[name],
                self.pairing.port.labels[port_name],
                self.pairing.source.shown(name),
                self.pairing.port.shown(port_name),
                [],
                lines.get(("source", name), {}),
                lines.get(("port", port_name), {}),
                blamed=(first.line, first.port_line)
                if first and first.path == self.pairing.source.labels[name]
                else None,
            )
            for name, port_name in self.pairing.port_files.items()
        }
        for number, statement in enumerate(self.alignment.source):
            if statement in self.alignment.pairs:
                files[statement.path].pairs.append((statement.line, self.alignment.pairs[statement].line))
            if statement.uses_tensorflow and number not in ran:
                files[statement.path].never_ran.append(statement.line)
        return list(files.values())


def _relative(place: Any, run: Run) -> tuple[str, int] | None:
    return (Path(place[0]).relative_to(run.root).as_posix(), place[1]) if place else None


def _local(text: str, run: Run) -> str:
    return text.replace(f"{run.root}/", "")


def _code(program: Program, statements: list[Statement], path: str, line: int) -> str:
    for statement in statements:
        if statement.path == path and statement.line <= line <= statement.end:
            return statement.text
    return "".join(program.files[path].text.splitlines()[line - 1 : line]).strip()


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
