"""Sessions that initialize or restore themselves, and save as they go."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from ..checkpoint_state import get_checkpoint_state
from ..errors import OutOfRangeError
from ..summary_writer import FileWriter
from .graphs import Graph, GraphKeys, get_default_graph
from .hooks import (
    CheckpointSaverHook,
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
    StepCounterHook,
    SummarySaverHook,
)
from .ops import group
from .queues import Coordinator, start_queue_runners
from .savers import Saver
from .sessions import Session
from .steps import get_global_step
from .summaries import merge_all
from .variables import global_variables_initializer, local_variables_initializer, tables_initializer


class Scaffold:
    def __init__(
        self,
        init_op: Any = None,
        init_feed_dict: Any = None,
        init_fn: Callable[..., Any] | None = None,
        ready_op: Any = None,
        ready_for_local_init_op: Any = None,
        local_init_op: Any = None,
        summary_op: Any = None,
        saver: Any = None,
    ) -> None:
        self.init_op, self.init_feed_dict, self._init_fn = init_op, init_feed_dict, init_fn
        self.local_init_op, self.summary_op, self.saver = local_init_op, summary_op, saver

    @staticmethod
    def default_local_init_op() -> Any:
        return group(local_variables_initializer(), tables_initializer())

    def finalize(self) -> Self:
        def default(given: Any, key: str, make: Callable[[], Any]) -> Any:
            kept = get_default_graph().get_collection_ref(key)
            if given is None and not kept:
                kept.append(make())
            return kept[0] if given is None else given

        self.init_op = default(self.init_op, GraphKeys.INIT_OP, global_variables_initializer)
        self.local_init_op = default(self.local_init_op, GraphKeys.LOCAL_INIT_OP, self.default_local_init_op)
        self.summary_op = default(self.summary_op, GraphKeys.SUMMARY_OP, merge_all)
        self.saver = default(self.saver, GraphKeys.SAVERS, lambda: Saver(allow_empty=True))
        return self

    def prepare(self, session: Session, folder: Any, path: Any = None) -> Session:
        """Restore the session from the latest checkpoint, or else initialize it."""
        if path is None and folder and self.saver and (state := get_checkpoint_state(folder)):
            path = state.model_checkpoint_path
            self.saver.recover_last_checkpoints(state.all_model_checkpoint_paths)
        if path:
            self.saver.restore(session, path)
        else:
            session.run(self.init_op, self.init_feed_dict)
            if self._init_fn:
                self._init_fn(self, session)
        session.run(self.local_init_op)
        return session


class ChiefSessionCreator:
    def __init__(
        self,
        scaffold: Scaffold | None = None,
        master: str = "",
        config: Any = None,
        checkpoint_dir: Any = None,
        checkpoint_filename_with_path: Any = None,
    ) -> None:
        self._scaffold, self._master = scaffold or Scaffold(), master
        self._folder, self._path = checkpoint_dir, checkpoint_filename_with_path

    def create_session(self) -> Session:
        return self._scaffold.finalize().prepare(Session(self._master), self._folder, self._path)


class MonitoredSession:
    def __init__(
        self,
        session_creator: ChiefSessionCreator | None = None,
        hooks: Sequence[SessionRunHook] | None = None,
        stop_grace_period_secs: float = 120,
    ) -> None:
        self._hooks, self._coordinator = list(hooks or ()), Coordinator()
        for hook in self._hooks:
            hook.begin()
        self._session = (session_creator or ChiefSessionCreator()).create_session()
        self.graph: Graph = self._session.graph
        for hook in self._hooks:
            hook.after_create_session(self._session, self._coordinator)

    def should_stop(self) -> bool:
        return self._coordinator.should_stop()

    def run(self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        if self.should_stop():
            raise RuntimeError("Run called even after should_stop requested.")
        context = SessionRunContext(SessionRunArgs(fetches, feed_dict), self._session)
        asked, feeds = {None: fetches}, dict(feed_dict or {})
        for hook in self._hooks:
            if (request := hook.before_run(context)) is not None:
                feeds.update(request.feed_dict or {})
                if request.fetches is not None:
                    asked[hook] = request.fetches  # type: ignore[index]
        results = self._session.run(asked, feeds)
        for hook in self._hooks:
            hook.after_run(context, SessionRunValues(results.get(hook)))
        if context.stop_requested:
            self._coordinator.request_stop()
        return results[None]

    def load(self, values: dict[Any, Any]) -> None:
        self._session.load(values)

    def close(self, failed: bool = False) -> None:
        hooks, self._hooks = self._hooks, []
        try:
            for hook in () if failed else hooks:
                hook.end(self._session)
        finally:
            self._coordinator.request_stop()
            self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, *details: Any) -> bool:
        ended = kind is None or issubclass(kind, (OutOfRangeError, StopIteration))
        self.close(failed=not ended)
        return ended


class SingularMonitoredSession(MonitoredSession):
    def __init__(
        self,
        hooks: Sequence[SessionRunHook] | None = None,
        scaffold: Scaffold | None = None,
        master: str = "",
        config: Any = None,
        checkpoint_dir: Any = None,
        stop_grace_period_secs: float = 120,
        checkpoint_filename_with_path: Any = None,
    ) -> None:
        super().__init__(
            ChiefSessionCreator(scaffold, master, config, checkpoint_dir, checkpoint_filename_with_path),
            hooks,
        )

    def raw_session(self) -> Session:
        return self._session


def _periods(seconds: Any, steps: Any, default: tuple[Any, Any]) -> tuple[Any, ...]:
    if seconds == steps == "default":
        return default
    return tuple(None if period == "default" else period for period in (seconds, steps))


def MonitoredTrainingSession(
    master: str = "",
    is_chief: bool = True,
    checkpoint_dir: Any = None,
    scaffold: Scaffold | None = None,
    hooks: Sequence[SessionRunHook] | None = None,
    chief_only_hooks: Sequence[SessionRunHook] | None = None,
    save_checkpoint_secs: Any = "default",
    save_summaries_steps: Any = "default",
    save_summaries_secs: Any = "default",
    config: Any = None,
    stop_grace_period_secs: float = 120,
    log_step_count_steps: int | None = 100,
    max_wait_secs: float = 7200,
    save_checkpoint_steps: Any = "default",
    summary_dir: Any = None,
) -> MonitoredSession:
    if not is_chief:
        raise NotImplementedError("workers of a cluster are not ported: use the target's distributed API")
    scaffold, own = scaffold or Scaffold(), list(chief_only_hooks or ())
    if folder := summary_dir or checkpoint_dir:
        writer = FileWriter(folder)
        if log_step_count_steps:
            own.append(StepCounterHook(log_step_count_steps, summary_writer=writer))
        seconds, steps = _periods(save_summaries_secs, save_summaries_steps, (None, 100))
        if seconds or steps:
            own.append(SummarySaverHook(steps, seconds, summary_writer=writer, scaffold=scaffold))
    seconds, steps = _periods(save_checkpoint_secs, save_checkpoint_steps, (600, None))
    if checkpoint_dir and (seconds or steps):
        own.append(CheckpointSaverHook(checkpoint_dir, seconds, steps, scaffold=scaffold))
    return MonitoredSession(
        ChiefSessionCreator(scaffold, master, config, checkpoint_dir), [*own, *(hooks or ())]
    )


class Supervisor:
    """Its services start no thread: they get their turn whenever `should_stop` is called."""

    USE_DEFAULT = 0

    def __init__(
        self,
        graph: Graph | None = None,
        ready_op: Any = 0,
        ready_for_local_init_op: Any = 0,
        is_chief: bool = True,
        init_op: Any = 0,
        init_feed_dict: Any = None,
        local_init_op: Any = 0,
        logdir: Any = None,
        summary_op: Any = 0,
        saver: Any = 0,
        global_step: Any = 0,
        save_summaries_secs: float = 120,
        save_model_secs: float = 600,
        recovery_wait_secs: float = 30,
        stop_grace_secs: float = 120,
        checkpoint_basename: str = "model.ckpt",
        session_manager: None = None,
        summary_writer: Any = 0,
        init_fn: Callable[[Session], Any] | None = None,
    ) -> None:
        if not is_chief:
            raise NotImplementedError("workers of a cluster are not ported: use the target's distributed API")
        self._graph, self._logdir = graph or get_default_graph(), logdir
        given = {"init_op": init_op, "local_init_op": local_init_op, "summary_op": summary_op, "saver": saver}
        with self._graph.as_default():
            self._scaffold = Scaffold(
                None, init_feed_dict, (lambda _, sess: init_fn(sess)) if init_fn else None
            )
            self._scaffold.finalize()
            self.global_step = get_global_step() if global_step == 0 else global_step
        for name, value in given.items():
            if value != 0:
                setattr(self._scaffold, name, [] if value is None and name.endswith("init_op") else value)
        self.saver, self.summary_op = self._scaffold.saver, self._scaffold.summary_op
        self.summary_writer = (logdir and FileWriter(logdir)) if summary_writer == 0 else summary_writer
        self.save_path = logdir and os.path.join(logdir, checkpoint_basename)
        self.coord, self.is_chief = Coordinator(), True
        self._periods = {self._save: save_model_secs, self._summarize: save_summaries_secs}
        self._due: dict[Callable[[], None], float] = {}

    def _save(self) -> None:
        if self.saver:
            self.saver.save(self._session, self.save_path, self.global_step)

    def _summarize(self) -> None:
        if self.summary_op is not None and self.summary_writer:
            self.summary_computed(self._session, self._session.run(self.summary_op))

    def _serve(self) -> None:
        for service, due in self._due.items():
            if time.time() >= due:
                service()
                self._due[service] = time.time() + self._periods[service]

    def start_standard_services(self, sess: Session) -> list[Any]:
        """The first checkpoint is written at once. Summaries wait, as they may use up a batch."""
        self._session, periods = sess, self._periods.items() if self._logdir else ()
        self._due = {job: 0 if job == self._save else time.time() + secs for job, secs in periods if secs}
        self._serve()
        return []

    def start_queue_runners(self, sess: Session, queue_runners: Any = None) -> list[Any]:
        return start_queue_runners(sess, self.coord)

    def prepare_or_wait_for_session(
        self,
        master: str = "",
        config: Any = None,
        wait_for_checkpoint: bool = False,
        max_wait_secs: float = 7200,
        start_standard_services: bool = True,
    ) -> Session:
        self.coord.clear_stop()
        session = self._scaffold.prepare(Session(master, self._graph), self._logdir)
        if start_standard_services:
            self.start_standard_services(session)
        return session

    @contextmanager
    def managed_session(
        self,
        master: str = "",
        config: Any = None,
        start_standard_services: bool = True,
        close_summary_writer: bool = True,
    ) -> Iterator[Session]:
        session = self.prepare_or_wait_for_session(master, start_standard_services=start_standard_services)
        try:
            yield session
        except OutOfRangeError:
            pass  # the input has ended, and so has the training
        finally:
            self.stop(close_summary_writer=close_summary_writer)
            session.close()

    def summary_computed(self, sess: Session, summary: Any, global_step: Any = None) -> None:
        if global_step is None and self.global_step is not None:
            global_step = sess.run(self.global_step)
        self.summary_writer.add_summary(summary, global_step)

    def should_stop(self) -> bool:
        self._serve()
        return self.coord.should_stop()

    def request_stop(self, ex: Any = None) -> None:
        self.coord.request_stop(ex)

    def stop_on_exception(self) -> Any:
        return self.coord.stop_on_exception()

    def stop(self, threads: Any = None, close_summary_writer: bool = True) -> None:
        self._due = {}
        self.coord.request_stop()
        self.coord.join(threads)
        if close_summary_writer and self.summary_writer:
            self.summary_writer.close()
