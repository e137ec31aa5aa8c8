"""The workers of a job: local threads, or a cluster."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.notation import read_count
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import warm_up
from gin_sim.simulator.runner.gate import refuse_disagreement
from gin_sim.simulator.runner.workers import Threads, Workers, usable_cores

MOST_THREADS = 1024


def read_workers(count: Any, usual: int) -> int:
    return read_count(str(usual if count is None else count), "--workers", MOST_THREADS)


class Pool:
    """`workers` have the job's strategies, compiled and found sound."""

    workers: Workers
    keeps_state: bool

    def __init__(self, job: Job, strategies: Sequence[Strategy], count: Any, cluster: Any) -> None:
        if cluster is not None and count is not None:
            raise BadInput(
                "--workers counts local threads, and a cluster has its own. Give one of them."
            )
        self._count, self._cluster = count, cluster
        self.start(job, strategies)

    def start(self, job: Job, strategies: Sequence[Strategy]) -> None:
        self.keeps_state = any(strategy.keeps_state for strategy in strategies)
        with ExitStack() as on_failure:
            self.strategies, self.workers = list(strategies), self._new_workers(job, strategies)
            on_failure.callback(self.close)
            warm_up(job, strategies)
            refuse_disagreement(job, strategies)
            on_failure.pop_all()

    def close(self) -> None:
        self.workers.close()

    def _new_workers(self, job: Job, strategies: Sequence[Strategy]) -> Workers:
        if self._cluster is None:
            # Python runs one thread at a time, and a breakpoint wants the terminal to itself.
            threads = read_workers(self._count, 1 if job.python else usable_cores())
            return Threads(job, strategies, 1 if self.keeps_state else threads)
        if self.keeps_state:
            raise BadInput("A player that keeps its own state cannot travel. Leave out --cluster.")
        try:
            from gin_sim.simulator.runner.cluster import Cluster
        except ImportError:
            raise BadInput(
                '--cluster needs Dask. In gin-sim\'s folder, run: pip install ".[cluster]"'
            ) from None
        return Cluster(job, strategies, self._cluster)
