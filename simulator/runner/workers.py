"""Who plays a job's batches: threads, processes or a cluster.

A player that is `in_python` is not compiled. A *live* one is the user's own object, which no other
process can load. A job that `keeps_going` is a tournament, whose entrants are kept out of this
process.
"""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, Protocol

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Job, Table
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import Batch, Played
from gin_sim.simulator.runner.local_workers import ProcessWorkers, ThreadWorkers
from gin_sim.simulator.runner.processes import Processes
from gin_sim.simulator.runner.rehearsals import play_no_games
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.runner.threads import cores_for, usable_cores

USUAL_PROCESSES = 16  # at most, since each loads every player
PLAYERS_SEATED = threading.Event()  # set once a job's players are loaded and compiled


class Workers(Protocol):
    batch_seconds: float  # long enough to hide the cost of a batch, short enough for a checkpoint

    def threads(self) -> int: ...
    def submit(self, batch: Batch) -> Future[Played]: ...
    def collect(self, future: Future[Played]) -> Played: ...
    def close(self) -> None: ...


class WorkerPool:
    """Chooses a job's `workers`, and again when its players change. `count` is the user's."""

    workers: Workers | None = None

    def __init__(self, count: int | None, cluster: Any) -> None:
        if cluster is not None and count is not None:
            raise BadInput(
                "--workers counts local threads, and a cluster has its own. Give one of them."
            )
        self._count = count
        self._cluster = cluster
        self.processes = Processes()

    def processes_for(self, job: Job) -> int:
        """Count the processes to use. With --python there is one, as a breakpoint needs that."""
        return self._count or (1 if job.python else min(usable_cores(), USUAL_PROCESSES))

    def seat(self, job: Job, strategies: Sequence[Strategy]) -> Workers:
        """Choose new workers, with whom any state starts afresh. A tournament has no strategies."""
        if self.workers:
            self.workers.close()
        # The players and the engine are compiled before the clock starts.
        for player in job.players if strategies else ():
            SeatedTable(job, strategies, 0, Table([player] * job.seats))
        PLAYERS_SEATED.set()
        if strategies:
            play_no_games()
        self.workers = self._choose(job, strategies)
        return self.workers

    def _choose(self, job: Job, strategies: Sequence[Strategy]) -> Workers:
        """Return threads for compiled players, and processes for Python ones where that can be."""
        if self._cluster is not None and not job.keeps_going:
            return self._on_the_cluster(job, strategies)
        in_python = any(source.in_python for source in job.strategies)
        can_be_loaded = all(source.source for source in job.strategies) and not job.python
        wants_processes = in_python and can_be_loaded  # Python runs one thread at a time
        processes = 1 if job.has_state else self.processes_for(job)
        # A decision that is stuck in C can be stopped only by ending its process. So the workers
        # get an empty list of strategies, and then no batch is played in this process.
        if job.keeps_going or (wants_processes and job.time_limit):
            return ProcessWorkers(job, [], processes, self.processes)
        if wants_processes:
            return ProcessWorkers(job, strategies, processes, self.processes)
        threads = 1 if in_python else cores_for(self._count)
        return ThreadWorkers(job, strategies, threads)

    def _on_the_cluster(self, job: Job, strategies: Sequence[Strategy]) -> Workers:
        if job.has_state or (any(source.is_live for source in job.strategies) and not job.python):
            raise BadInput("A player that keeps its own state cannot travel. Leave out --cluster.")
        try:
            from gin_sim.simulator.runner.cluster import Cluster
        except ImportError:
            raise BadInput(
                '--cluster needs Dask. In gin-sim\'s folder, run: pip install ".[cluster]"'
            ) from None
        return Cluster(job, strategies, self._cluster)

    def close(self) -> None:
        self.processes.close()
        if self.workers:
            self.workers.close()
