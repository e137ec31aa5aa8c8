"""Processes that run strategies' code, and that may crash, hang or be killed."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.faults import Cause, Fault, StrategyFailed, fault_of
from gin_sim.simulator.job.manifest import Job, Player, Table
from gin_sim.simulator.notes import note
from gin_sim.simulator.reaper import APART, MARK, OURS, end_all, start_reaper
from gin_sim.simulator.runner import watchdog, worker_process
from gin_sim.simulator.runner.questions import notice
from gin_sim.simulator.runner.seated_table import question_in
from gin_sim.simulator.runner.threads import Result, on_a_thread
from gin_sim.simulator.runner.watchdog import Stack, Watch

GRACE_SECONDS = 3.0  # past the time limit, for a process whose own watchdog cannot run
FINISHING_SECONDS = 10
WINDOWS_ERRORS = 0xC000_0000  # the exit statuses from here up


class Process:
    """One worker's process, which runs the functions of `worker_process` as it is asked to."""

    def __init__(self) -> None:
        self.loaded: set[tuple[str, str]] = set()  # the strategies that it has, by `key_of`
        self._mark = OURS + uuid.uuid4().hex  # by which all that it starts can be found, and ended
        self._stopped_for: Fault | None = None  # if we have had to kill it
        # It shows in this shared file where its play has got to, which outlasts a crash.
        handle, self._path = tempfile.mkstemp(prefix="gin-sim-")
        os.close(handle)
        self._trace = worker_process.open_trace(self._path)[0]
        paths = os.pathsep.join(map(os.path.abspath, sys.path))
        start_reaper()
        self._child = subprocess.Popen(
            # Not multiprocessing, which would run the user's script again.
            [sys.executable, "-P", "-c", f"from {worker_process.__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": paths, MARK: self._mark},
            **APART,  # Ctrl-C is for the job, which saves and then ends this
        )

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def begin(self) -> None:
        try:
            self.call(worker_process.begin, self._path, watchdog.LOAD_SECONDS)
        except StrategyFailed as error:
            raise JobFailed(f"A worker's process did not start. {error}") from None

    def load(self, job: Job, player: Player) -> None:
        """Have the process load the player's strategy, unless it has done so."""
        source = job.strategies[player.strategy]
        if worker_process.key_of(source) not in self.loaded:
            try:
                self.call(worker_process.load_again, source, job=job, is_loading=True)
            except (BadInput, StrategyFailed) as error:
                raise StrategyFailed(replace(fault_of(error), player=player.name)) from None
            self.loaded.add(worker_process.key_of(source))

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        job: Job | None = None,
        is_loading: bool = False,
        tables: Sequence[Table] = (),
    ) -> Result:
        """Call a function in the process, and return its result or raise its error.

        The `job` has the time limit. A fault names the player who was deciding at the `tables`.
        """
        limit = job.time_limit if job else None
        watch = self._loading_watch(limit) if is_loading else self._playing_watch(limit, tables)
        assert self._child.stdin and self._child.stdout
        try:
            with watch:
                self._child.stdin.write(pickle.dumps((function, arguments)))
                self._child.stdin.flush()
                answer = pickle.load(self._child.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):  # the process has ended
            cause, problem = self._ending()
            fault = self._stopped_for or self._fault(cause, tables, problem=problem)
            raise StrategyFailed(fault) from None
        if isinstance(answer, StrategyFailed) and answer.fault.cause is Cause.TIME_LIMIT:
            self.kill()  # the overdue decision is still running in the process
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _fault(self, cause: Cause, tables: Sequence[Table], **details: Any) -> Fault:
        """Describe a failure, with the player and the position if a game was being played."""
        if not (tables and self._trace.is_playing):
            return Fault(cause, **details)
        question, _ = question_in(self._trace.game, tables[self._trace.table])
        return question.fault(cause, **details)

    def _loading_watch(self, limit: float | None) -> Watch:
        """Return a watch that kills the process if a file takes too long to load."""

        def on_stall(cause: Cause, seconds: float, _: Stack) -> None:
            if cause is Cause.TIME_LIMIT:
                self._stopped_for = Fault(Cause.LOAD_LIMIT, seconds=seconds)
                self.kill()

        return Watch(lambda: 0, max(limit or 0, watchdog.LOAD_SECONDS), on_stall)

    def _playing_watch(self, limit: float | None, tables: Sequence[Table]) -> Watch:
        """Return a watch for a decision stuck in C, which stops the process's own watchdog.

        That watchdog counts beats in the trace, for as long as Python's threads can run there.
        """
        trace = self._trace

        def on_stall(cause: Cause, seconds: float, _: Stack) -> None:
            if cause is Cause.TIME_LIMIT:
                self._stopped_for = self._fault(cause, tables, seconds=limit)
                self.kill()
            else:
                notice(self._fault(cause, tables, seconds=seconds), limit, note)

        return Watch(
            moment=lambda: trace.beats if trace.is_playing else None,
            limit=limit + GRACE_SECONDS if limit else None,
            on_stall=on_stall,
            has_allowance=lambda: bool(trace.allowances),
        )

    def _ending(self) -> tuple[Cause, str]:
        """Make sure that the process has ended, and say how it did."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(timeout=1)
        self.kill()
        status = self._child.returncode
        if status >= WINDOWS_ERRORS:
            return Cause.CRASH, f"It crashed its process, with Windows' error {status:#x}."
        if status >= 0:
            return Cause.CRASH, f"It ended its process, with exit status {status}."
        ending_signal = -status  # `subprocess` reports a signal as a negative status
        if ending_signal in (signal.SIGKILL, signal.SIGTERM):
            return Cause.KILLED, "Its process was killed, perhaps for using too much memory."
        return Cause.CRASH, f"It crashed its process: {signal.strsignal(ending_signal)}."

    def kill(self) -> None:
        """End the process, and all that it has started."""
        end_all(self._mark)
        self._child.kill()
        self._child.wait()
        on_a_thread(self._child.communicate)  # closes the pipes, once nothing else holds them
        with suppress(OSError):
            Path(self._path).unlink()


class Processes:
    """A pool of processes, each started when it is needed and kept for what it has compiled."""

    def __init__(self) -> None:
        self._change = threading.Condition()
        self._is_closed = False
        self._idle: list[Process] = []
        self._busy: list[Process] = []

    @contextmanager
    def one(self) -> Iterator[Process]:
        """Lend an idle process, or else a new one."""
        with self._change:
            if self._is_closed:
                raise JobFailed("The job is over.")
            self._idle = [process for process in self._idle if process.is_alive]
            is_new = not self._idle
            process = Process() if is_new else self._idle.pop()
            self._busy.append(process)
        try:
            if is_new:
                process.begin()
            yield process
        finally:
            with self._change:
                self._busy.remove(process)
                self._idle.append(process)
                self._change.notify_all()

    def end_the_busy(self) -> None:
        """Kill any that do not soon finish. One may be stuck on an entrant that was dropped."""
        with self._change:
            if self._is_closed:
                return
            have_finished = self._change.wait_for(lambda: not self._busy, FINISHING_SECONDS)
            if not have_finished:
                for process in self._busy:
                    process.kill()

    def close(self) -> None:
        with self._change:
            self._is_closed = True
            for process in self._idle + self._busy:
                process.kill()
