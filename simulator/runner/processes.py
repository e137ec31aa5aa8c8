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
    def __init__(self) -> None:
        self.loaded: set[tuple[str, str]] = set()  # the strategies that it has, by `key_of`
        self._mark, self._stopped_for = OURS + uuid.uuid4().hex, list[Fault]()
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
        """The `job` has the time limit. A fault is put down to a player at one of the `tables`."""
        trace, limit = self._trace, job.time_limit if job else None

        def fault(cause: Cause, **details: Any) -> Fault:
            if not (tables and trace.is_playing):
                return Fault(cause, **details)
            return question_in(trace.game, tables[trace.table])[0].fault(cause, **details)

        def on_stall(cause: Cause, seconds: float, _: Stack) -> None:
            if cause is Cause.TIME_LIMIT:
                how = Cause.LOAD_LIMIT if is_loading else cause
                self._stopped_for.append(fault(how, seconds=seconds if is_loading else limit))
                self.kill()
            elif not is_loading:
                notice(fault(cause, seconds=seconds), limit, note)

        # The process's own watchdog beats for as long as Python's threads can run there.
        watch = Watch(
            lambda: trace.beats if trace.is_playing else None,
            limit and limit + GRACE_SECONDS,
            on_stall,
            lambda: bool(trace.allowances),
        )
        if is_loading:
            watch = Watch(lambda: 0, max(limit or 0, watchdog.LOAD_SECONDS), on_stall)
        assert self._child.stdin and self._child.stdout
        try:
            with watch:
                self._child.stdin.write(pickle.dumps((function, arguments)))
                self._child.stdin.flush()
                answer = pickle.load(self._child.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            cause, problem = self._ending()
            raise StrategyFailed([*self._stopped_for, fault(cause, problem=problem)][0]) from None
        if isinstance(answer, StrategyFailed) and answer.fault.cause is Cause.TIME_LIMIT:
            self.kill()  # or the decision would run on
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _ending(self) -> tuple[Cause, str]:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self.kill()
        if (status := self._child.returncode) >= WINDOWS_ERRORS:
            return Cause.CRASH, f"It crashed its process, with Windows' error {status:#x}."
        if status >= 0:
            return Cause.CRASH, f"It ended its process, with exit status {status}."
        if -status in (signal.SIGKILL, signal.SIGTERM):
            return Cause.KILLED, "Its process was killed, perhaps for using too much memory."
        return Cause.CRASH, f"It crashed its process: {signal.strsignal(-status)}."

    def kill(self) -> None:
        """And all that it has started."""
        end_all(self._mark)
        self._child.kill()
        self._child.wait()
        on_a_thread(self._child.communicate)  # closes the pipes, once nothing else holds them
        with suppress(OSError):
            Path(self._path).unlink()


class Processes:
    """They are started as they are needed, and kept for what they have compiled."""

    def __init__(self) -> None:
        self._change, self._is_closed = threading.Condition(), False
        self._idle: list[Process] = []
        self._busy: list[Process] = []

    @contextmanager
    def one(self) -> Iterator[Process]:
        with self._change:
            if self._is_closed:
                raise JobFailed("The job is over.")
            self._idle = [process for process in self._idle if process.is_alive]
            is_new = not self._idle
            self._busy.append(process := Process() if is_new else self._idle.pop())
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
        """Unless they soon finish. One may be stuck on an entrant that has been dropped."""
        with self._change:
            if not self._is_closed and not self._change.wait_for(
                lambda: not self._busy, FINISHING_SECONDS
            ):
                for process in self._busy:
                    process.kill()

    def close(self) -> None:
        with self._change:
            self._is_closed = True
            for process in self._idle + self._busy:
                process.kill()
