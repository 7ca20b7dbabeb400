"""Starts parity's sides as forks of one process that has both targets imported, which saves seconds each."""

import multiprocessing

from porter.parity.probe.program import main

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["torch._dynamo", "paddle", "porter.parity.probe.program"])


class Forked:
    def __init__(self, python, job, environment, log):
        self._process = _CONTEXT.Process(target=main, args=(str(job),))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
