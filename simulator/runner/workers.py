"""Who plays the batches. This is the local kind: threads, which the engine lets run at once."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Protocol

from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import Batch, Played, play_batch


class Workers(Protocol):
    batch_seconds: float  # long enough to hide the cost of a batch, short enough for a checkpoint

    def threads(self) -> int: ...
    def submit(self, batch: Batch) -> Future[Played]: ...
    def collect(self, future: Future[Played]) -> Played: ...
    def close(self) -> None: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    """Not a ThreadPoolExecutor, which at exit would wait for a strategy stuck in a loop."""

    batch_seconds = 0.1

    def __init__(self, job: Job, strategies: Sequence[Strategy], count: int) -> None:
        self._job, self._strategies, self._count = job, strategies, count
        self._queue: SimpleQueue[tuple[Batch, Future[Played]] | None] = SimpleQueue()
        for _ in range(count):
            threading.Thread(target=self._work, daemon=True).start()

    def threads(self) -> int:
        return self._count

    def submit(self, batch: Batch) -> Future[Played]:
        future: Future[Played] = Future()
        self._queue.put((batch, future))
        return future

    def collect(self, future: Future[Played]) -> Played:
        return future.result()

    def close(self) -> None:
        for _ in range(self._count):
            self._queue.put(None)

    def _work(self) -> None:
        for batch, future in iter(self._queue.get, None):
            _settle(future, play_batch, self._job, self._strategies, batch)


def _settle(future: Future[Any], work: Callable[..., Any], *arguments: Any) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)


def on_a_thread(work: Callable[..., Any], *arguments: Any) -> Future[Any]:
    """For work that may never end. Whoever waits for it can still give up, or hear Ctrl-C."""
    future: Future[Any] = Future()
    threading.Thread(target=_settle, args=(future, work, *arguments), daemon=True).start()
    return future
