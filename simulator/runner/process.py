"""A process that runs entrants' code, and that may crash, hang or be killed."""

import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from gin_sim.simulator.errors import JobFailed, OutOfTime, StrategyFailed
from gin_sim.simulator.job.manifest import Player, Table
from gin_sim.simulator.runner import worker_process
from gin_sim.simulator.runner.workers import on_a_thread

GRACE_SECONDS = 10  # past the time limit, for a process whose own watch on it cannot run

Answer = TypeVar("Answer")


class Crashed(JobFailed):
    """The process ended by itself."""


class Killed(Crashed):
    """Something outside may have ended it: a user, or a system that is short of memory."""


class Process:
    def __init__(self) -> None:
        self.loaded: set[str] = set()  # the strategies that it has, as typed
        handle, self._path = tempfile.mkstemp(prefix="gin-sim-")
        os.close(handle)
        self._trace, self._has_begun = worker_process.open_trace(self._path), False
        self._child = subprocess.Popen(
            # Not multiprocessing, which would run the user's script again.
            [sys.executable, "-P", "-c", f"from {worker_process.__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # Ctrl-C is for the job, which saves and then ends this
        )

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def begin(self) -> None:
        if not self._has_begun:
            try:
                self.call(worker_process.begin, self._path)
            except Crashed as error:
                raise JobFailed(f"The tournament's process did not start. {error}") from None
            self._has_begun = True

    def call(
        self,
        function: Callable[..., Answer],
        *arguments: Any,
        seconds: float = math.inf,
        time_limit: float | None = None,
    ) -> Answer:
        """`seconds` is for the whole call, and `time_limit` for each decision in it."""
        answer = on_a_thread(self._exchange, function, arguments)
        # Polls are counted, where a clock would run on while the machine sleeps.
        waited, last_beat, beats = 0.0, 0.0, self._trace.beats
        while not wait([answer], worker_process.BEAT_SECONDS).done and self.is_alive:
            waited += worker_process.BEAT_SECONDS
            if self._trace.beats != beats:
                last_beat, beats = waited, self._trace.beats
            if waited > seconds:
                self.kill()
                raise JobFailed(f"It was still loading after {seconds:g} s.")
            if time_limit and waited - last_beat > time_limit + GRACE_SECONDS:
                self.kill()
                raise JobFailed(f"It passed the time limit of {time_limit:g} s.")
        if not answer.done() or answer.exception():
            raise self._ending()
        result = answer.result()
        if isinstance(result, OutOfTime):
            self.kill()  # or the decision would run on
        if isinstance(result, Exception):
            raise result
        return result

    def _exchange(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        assert self._child.stdin and self._child.stdout
        self._child.stdin.write(pickle.dumps((function, arguments)))
        self._child.stdin.flush()
        return pickle.load(self._child.stdout)

    def _ending(self) -> Crashed:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self.kill()
        if (status := self._child.returncode) >= 0:
            return Crashed(f"It ended its process, with exit status {status}.")
        if -status in (signal.SIGKILL, signal.SIGTERM):
            return Killed("Its process was killed, perhaps for using too much memory.")
        return Crashed(f"It crashed its process: {signal.strsignal(-status)}.")

    def culprit(self, error: Exception, tables: list[Table]) -> Player | None:
        """Who was deciding when the error stopped play at a batch's tables, if anybody was."""
        trace, game = self._trace, self._trace.game
        if isinstance(error, StrategyFailed):
            return tables[trace.table].players[error.player]
        seat = game.being_told - 1 if game.being_told else game.hand.mover
        return tables[trace.table].players[game.sheet.players[seat]] if trace.is_playing else None

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        on_a_thread(self._child.communicate)  # closes the pipes, once nothing else holds them
        with suppress(OSError):
            Path(self._path).unlink()
