"""Starts a side's process, follows it, and leaves nothing of it behind."""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from porter.sources.writing import write_atomically

LAUNCHER = Path(__file__).parent / "probe" / "launch.py"
_FRAME = re.compile(r'File "(.+)", line (\d+)')


def start(python: str, job: Path, environment: dict[str, str], log: Path) -> Any:
    """Return something with `pid`, `poll()` and `wait()`."""
    with log.open("ab") as output:
        return subprocess.Popen(
            [python, str(LAUNCHER), str(job)],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )


class Side:
    """A process that imports the modules `preload` at once, and runs a job when it is given one."""

    def __init__(self, python: str, folder: Path, seed: int, preload: list[str]) -> None:
        self.folder = folder
        (folder / "tmp").mkdir(parents=True)
        environment = {
            "PYTHONHASHSEED": str(seed),
            "PORT_SUPPORT_PREFETCH": "0",
            "MPLBACKEND": "Agg",
            "TMPDIR": str(folder / "tmp"),
            "TF_CPP_MIN_LOG_LEVEL": os.environ.get("TF_CPP_MIN_LOG_LEVEL", "2"),
        }
        self.job: dict[str, Any] = {name: str(folder / name) for name in ("log", "status", "stacks", "work")}
        self.job |= {"parent": os.getpid(), "environment": environment, "preload": preload}
        (folder / "start").write_text(json.dumps(self.job), "utf-8")
        self._process = start(python, folder / "start", environment, folder / "log")
        self._stopped = False

    def __enter__(self) -> Side:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def run(self, job: dict[str, Any], timeout: float, progress: Callable[[int], None]) -> dict[str, Any]:
        """Return the side's last status, which always has an `ending`."""
        self.job |= job
        write_atomically(Path(self.job["work"]), json.dumps(self.job).encode())
        started = shown = time.monotonic()
        while (code := self._process.poll()) is None and time.monotonic() - started < timeout:
            time.sleep(0.005)
            if time.monotonic() - shown > 0.25:
                shown = time.monotonic()
                progress(self._status().get("step", 0))
        if code is None:
            self._dump_stacks()
        self.stop()
        status = self._status()
        if not status.get("ending"):
            how, message = ("timeout", f"{timeout:g} s") if code is None else ("crashed", _death(code))
            status["ending"] = {"how": how, "message": message, "place": self._last_place()}
        return status

    def stop(self) -> None:
        if self._stopped:  # its number may by now be another process's
            return
        for kill in (os.killpg, os.kill):  # it may not yet lead a group of its own
            if kill is os.killpg or self._process.poll() is None:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    kill(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._stopped = True

    def output(self) -> str:
        with open(self.job["log"], "rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - 6000))
            return "\n".join(log.read().decode("utf-8", "replace").splitlines()[-40:])

    def _status(self) -> dict[str, Any]:
        path = Path(self.job["status"])
        return json.loads(path.read_text("utf-8")) if path.exists() else {}

    def _dump_stacks(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self._process.pid, signal.SIGUSR2)
        for _ in range(40):
            time.sleep(0.05)
            if self._last_place():
                return

    def _last_place(self) -> tuple[str, int] | None:
        """The user's innermost line in the stack that a fatal signal or `_dump_stacks` left."""
        stacks = Path(self.job["stacks"])
        text = stacks.read_text("utf-8", "replace") if stacks.exists() else ""
        # The dump escapes all that is not ASCII.
        files = {path.encode("ascii", "backslashreplace").decode(): path for path in self.job["statements"]}
        return next(((files[path], int(line)) for path, line in _FRAME.findall(text) if path in files), None)


def _death(code: int) -> str:
    if code < 0:
        return f"killed by {signal.Signals(-code).name}"
    return f"its process ended with status {code} before the program did"
