"""Keeps a side's writes away from the user's files.

Inside the scratch folder a link to the user's data becomes a copy before it is written to. Outside it,
a change is noted in a journal, from which the parent undoes it.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import threading
from typing import Any

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each audit event: the places of its path arguments, each with that of its folder descriptor.
_CHANGES = {
    "os.mkdir": [(0, 2)],
    "os.rmdir": [(0, 1)],
    "os.remove": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)],
    "os.link": [(1, 3)],
    "os.symlink": [(1, 2)],
}
_LEFT_ALONE = ("/dev/", "/proc/", "/sys/", os.path.expanduser("~/."), f"{sys.prefix}/")


def unlink_from_users(link: str) -> None:
    """Replace a link by a copy of its file, or by a folder of links."""
    target = os.readlink(link)
    os.unlink(link)
    if os.path.isdir(target):
        os.mkdir(link)
        for name in os.listdir(target):
            os.symlink(os.path.join(target, name), os.path.join(link, name))
    elif os.path.isfile(target):
        shutil.copyfile(target, link)


class _Guard(threading.local):
    busy = False

    def __init__(self, scratch: str, journal: str, noted: set[str]) -> None:
        self.scratch, self.journal, self.noted = scratch, journal, noted

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            paths = [(args[0], None)] if args[2] & _WRITES else []
        elif event in _CHANGES:
            paths = [(args[path], args[folder]) for path, folder in _CHANGES[event]]
        elif event == "shutil.rmtree":  # it refuses a link to a folder
            paths = [(args[0], None)]
        else:
            return
        if self.busy:
            return
        self.busy = True
        try:
            for path, folder in paths:
                if not isinstance(path, int):
                    self._protect(_absolute(os.fsdecode(path), folder), event)
        except OSError:
            pass  # the program's own call meets the same obstacle, and reports it
        finally:
            self.busy = False

    def _protect(self, path: str, event: str) -> None:
        if not path.startswith(f"{self.scratch}/"):
            if event != "shutil.rmtree":
                self._note(os.path.realpath(path) if event == "open" else path)
            return
        parts = os.path.relpath(path, self.scratch).split("/")
        for count in range(1, len(parts) + (event != "os.remove")):
            step = os.path.join(self.scratch, *parts[:count])
            if os.path.islink(step) and not os.path.realpath(step).startswith(f"{self.scratch}/"):
                unlink_from_users(step)

    def _note(self, path: str) -> None:
        if path in self.noted or path.startswith((*_LEFT_ALONE, os.path.dirname(self.journal) + "/")):
            return
        self.noted.add(path)
        was = "folder" if os.path.isdir(path) else "file" if os.path.isfile(path) else "absent"
        if was == "absent" and os.path.lexists(path):
            return
        backup = f"{self.journal}.{os.getpid()}.{len(self.noted)}"
        if was == "file":
            shutil.copy2(path, backup)
        with open(self.journal, "a", encoding="utf-8") as journal:
            journal.write(json.dumps([path, was, backup]) + "\n")


def _absolute(path: str, folder: int | None) -> str:
    if folder is not None and folder >= 0:
        path = os.path.join(os.readlink(f"/proc/self/fd/{folder}"), path)
    return os.path.abspath(path)


def guard(scratch: str, journal: str) -> None:
    if hasattr(sys, "addaudithook"):  # Python 3.8 and later
        sys.addaudithook(_Guard(scratch, journal, set()).audit)
