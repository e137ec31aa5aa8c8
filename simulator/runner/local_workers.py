"""The workers of this machine: threads, or threads that each hand their batches to a process."""

import threading
import uuid
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress

from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner import worker_process
from gin_sim.simulator.runner.batch import Batch, Played, play_batch
from gin_sim.simulator.runner.processes import Processes
from gin_sim.simulator.runner.seated_table import Loaded
from gin_sim.simulator.runner.threads import Threads

SHORT_JOB_SECONDS = 0.2  # which is over before a process could help
LAST_BATCH_SECONDS = 3.0  # that a batch is waited for, once it is no longer wanted


class ThreadWorkers:
    """Plays batches on threads of this process."""

    batch_seconds = 0.1

    def __init__(self, job: Job, strategies: Sequence[Strategy], count: int) -> None:
        self._job = job
        self._strategies = strategies
        self._loaded = Loaded()
        self._is_closed = threading.Event()
        self._futures: list[Future[Played]] = []  # of the batches that may not have ended
        self._threads = Threads(count, self._prepare)

    def threads(self) -> int:
        return self._threads.count

    def submit(self, batch: Batch) -> Future[Played]:
        self._futures = [future for future in self._futures if not future.done()]
        self._futures.append(self._threads.submit(self._play, batch))
        return self._futures[-1]

    def collect(self, future: Future[Played]) -> Played:
        return future.result()

    def close(self) -> None:
        self._is_closed.set()
        self._threads.close()
        # A Python player that ran on would put its own working directory in place of the caller's.
        if self._strategies and any(source.in_python for source in self._job.strategies):
            wait([future for future in self._futures if future.running()], LAST_BATCH_SECONDS)

    def _prepare(self, number: int) -> None:
        """Do nothing, since a thread is ready at once."""

    def _play(self, batch: Batch) -> Played:
        return play_batch(self._job, self._strategies, batch, self._loaded)


class ProcessWorkers(ThreadWorkers):
    """Plays batches in other processes.

    If the `strategies` are given, this process plays too, and the others join it when ready.
    """

    batch_seconds = 0.4  # a process is idle until this one, busy in Python, gives it the next

    def __init__(
        self, job: Job, strategies: Sequence[Strategy], count: int, processes: Processes
    ) -> None:
        self._processes = processes
        self._playing_here = 0  # the thread that plays in this process, if one does
        self._seating = uuid.uuid4()  # by which a process knows to load any state afresh
        super().__init__(job, strategies, count)

    def close(self) -> None:
        super().close()
        self._processes.end_the_busy()

    def _prepare(self, number: int) -> None:
        """Let the first thread play here. Each other starts its process, unless the job is over."""
        if self._strategies and number == 0:
            self._playing_here = threading.get_ident()
        elif self._strategies and not self._is_closed.wait(SHORT_JOB_SECONDS):
            with suppress(BadInput, JobFailed), self._processes.one():
                pass

    def _play(self, batch: Batch) -> Played:
        if threading.get_ident() == self._playing_here:
            return super()._play(batch)
        job = self._job
        tables = batch.stage.tables
        with self._processes.one() as process:
            for table in tables:
                for player in table.cast:
                    process.load(job, player)
            arguments = job, batch, self._seating
            return process.call(worker_process.play, *arguments, job=job, tables=tables)
