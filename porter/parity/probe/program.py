"""Runs the user's program under a watcher, and reports how it ended."""

from __future__ import annotations

import builtins
import faulthandler
import importlib
import json
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import types
from typing import Any, NoReturn

from . import chance, files
from .checker import Checker
from .instrument import Importer
from .recorder import Recorder
from .watcher import Watcher

_FRAMEWORKS = {
    "numpy": ("on_reference", "Reference"),
    "tensorflow": ("on_tensorflow", "TensorFlow"),
    "torch": ("on_targets", "Torch"),
    "paddle": ("on_targets", "Paddle"),
}


def main(start: str) -> NoReturn:
    job = _read(start)
    _detach(job)
    # The port loads its framework while the source is converted and the original runs.
    for name in job["preload"]:
        importlib.import_module(name)
    while not os.path.exists(job["work"]):
        time.sleep(0.005)
    job = _read(job["work"])
    with open(job["trees"], "rb") as trees:
        importer = Importer(job["statements"], pickle.load(trees))
    module, name = _FRAMEWORKS[job["framework"]]
    framework = getattr(importlib.import_module(f"{__package__}.{module}"), name)(job, importer)
    watcher = (Checker if job["side"] == "port" else Recorder)(job, framework, importer)
    framework.attach(watcher)
    _run(job, watcher, importer)


def _read(path: str) -> dict[str, Any]:
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def _detach(job: dict[str, Any]) -> None:
    """Leave the caller's terminal and process group, and end with the caller whatever becomes of it."""
    if os.getsid(0) != os.getpid():
        os.setsid()
    log = os.open(job["log"], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    for descriptor, replacement in enumerate((os.open(os.devnull, os.O_RDONLY), log, log)):
        os.dup2(replacement, descriptor)
    os.environ.update(job["environment"])
    stacks = os.open(job["stacks"], os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stacks)
    faulthandler.register(signal.SIGUSR2, stacks)
    threading.Thread(target=_outlive_no_one, args=(job["parent"],), daemon=True).start()


def _outlive_no_one(parent: int) -> None:
    while True:
        time.sleep(1)
        try:
            os.kill(parent, 0)
        except OSError:
            os.killpg(os.getpid(), signal.SIGKILL)


def _run(job: dict[str, Any], watcher: Watcher, importer: Importer) -> NoReturn:
    entry = job["entry"]
    os.chdir(job["folder"])
    sys.argv = [entry, *job["args"]]
    sys.path[:0] = [os.path.dirname(entry), job["root"]]
    sys.dont_write_bytecode = True
    sys.stdout, sys.stderr = watcher.listening(1), watcher.listening(2)
    builtins.__parity__ = watcher  # type: ignore[attr-defined]
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = entry
    if entry.endswith(".ipynb"):
        vars(main)["display"] = print
    chance.fix(job["seed"], watcher.is_users)
    files.guard(job["scratch"], job["journal"])
    try:
        exec(importer.compiled(entry), vars(main))
    except SystemExit as error:
        failed = error.code not in (0, None)
        said = error.code if isinstance(error.code, str) else f"exit status {error.code or 0}"
        watcher.end("failed" if failed else "exited", said, _users_frames(error, watcher))
    except BaseException as error:
        traceback.print_exc()
        if _is_ours(error):
            watcher.end("unwatchable", f"{type(error).__name__}: {error}", _users_frames(error, watcher))
        lacking = watcher.framework.lacks(error)
        said = str(error) if lacking else f"{type(error).__name__}: {error}"
        watcher.end("lacking" if lacking else "crashed", said, _users_frames(error, watcher))
    watcher.end("finished")


def _is_ours(error: BaseException) -> bool:
    """Whether comparing failed, which must not be held against the program."""
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    names = [code.co_name for code in codes if os.path.dirname(code.co_filename) == os.path.dirname(__file__)]
    in_gradient = "differentiated" in names and names[-1] not in ("compute", "<lambda>")
    return (
        "after" in names
        or "report" in names
        or in_gradient
        and "wrapped" not in names[names.index("differentiated") :]
    )


def _users_frames(error: BaseException, watcher: Watcher) -> list[tuple[str, int]]:
    """The user's lines that led to the error, innermost first. A graph's node counts as a line."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][::-1]
    lines = [line for _, line in traceback.walk_tb(error.__traceback__)][::-1]
    places = [watcher.place_of(frame, line, origins=False) for frame, line in zip(frames, lines)]
    return [place for place in places if place]
