"""A tournament's workers: processes, each of which loads an entrant when it first needs it."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.job.manifest import Job, Player
from gin_sim.simulator.runner import worker_process
from gin_sim.simulator.runner.batch import Batch, Played
from gin_sim.simulator.runner.process import Process
from gin_sim.simulator.runner.workers import on_a_thread

LOAD_SECONDS = 30  # to run an entrant's file, with its imports; or the time limit, if that is more
FINISHING_SECONDS = 10


class Failure(JobFailed):
    """An error, and the player that it is put down to."""

    def __init__(self, player: Player, error: Exception) -> None:
        super().__init__(f"{player.name} failed. {error}")
        self.player, self.error = player, error


def load_seconds(job: Job) -> float:
    return max(LOAD_SECONDS, job.time_limit or 0)


class Processes:
    """They are started as they are needed, and kept for what they have compiled."""

    def __init__(self, count: int) -> None:
        self.count, self._lock, self._is_closed = count, threading.Lock(), False
        self._idle: list[Process] = []
        self._busy: list[Process] = []

    @contextmanager
    def one(self) -> Iterator[Process]:
        with self._lock:
            if self._is_closed:
                raise JobFailed("The tournament is over.")
            self._idle = [process for process in self._idle if process.is_alive]
            self._busy.append(process := self._idle.pop() if self._idle else Process())
        try:
            process.begin()
            yield process
        finally:
            with self._lock:
                self._busy.remove(process)
                self._idle.append(process)

    def forget(self, strategies: set[str]) -> None:
        for process in self._idle:
            process.loaded -= strategies

    def kill_the_busy(self) -> None:
        with self._lock:
            for process in self._busy:
                process.kill()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._idle + self._busy:
                process.kill()


class Attempt:
    """The pool and the workers of a job, until it ends or somebody fails."""

    batch_seconds = 0.1

    def __init__(self, job: Job, keeps_state: bool, processes: Processes) -> None:
        self._job, self._processes = job, processes
        self.workers, self.keeps_state = self, keeps_state
        self._count = 1 if keeps_state else processes.count
        self._threads = ThreadPoolExecutor(self._count)

    def threads(self) -> int:
        return self._count

    def submit(self, batch: Batch) -> Future[Played]:
        return self._threads.submit(self._play, batch)

    def collect(self, future: Future[Played]) -> Played:
        return future.result()

    def close(self) -> None:
        """Another batch may be stuck on the same entrant, and would never end."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        ended = on_a_thread(self._threads.shutdown)
        while not wait([ended], FINISHING_SECONDS).done:
            self._processes.kill_the_busy()

    def _play(self, batch: Batch) -> Played:
        job = self._job
        with self._processes.one() as process:
            for player in (player for table in batch.tables for player in table.players):
                self._load(process, player)
            try:
                return process.call(worker_process.play, job, batch, time_limit=job.time_limit)
            except (BadInput, JobFailed) as error:
                culprit = process.culprit(error, batch.tables)
                raise Failure(culprit, error) if culprit else error from None

    def _load(self, process: Process, player: Player) -> None:
        source = self._job.strategies[player.strategy]
        if source.typed not in process.loaded:
            try:
                process.call(worker_process.read_again, source, seconds=load_seconds(self._job))
            except (BadInput, JobFailed) as error:
                raise Failure(player, error) from None
            process.loaded.add(source.typed)
