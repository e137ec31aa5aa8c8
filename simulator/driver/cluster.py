"""Workers on a Dask cluster. Dask schedules the batches, and plays again those that are lost."""

import asyncio
import logging
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from importlib.metadata import version
from typing import Any

import cloudpickle
from distributed import Client, KilledWorker

from gin_sim.simulator.driver.batches import Batch, Played, play_batch
from gin_sim.simulator.driver.job import Job
from gin_sim.simulator.driver.workers import on_a_thread
from gin_sim.simulator.engine.jit import SOURCE_DIGEST
from gin_sim.simulator.errors import JobFailed, WorkersLost
from gin_sim.simulator.plugins.strategy import Strategy

BUILD = f"{version('gin-sim')} (build {SOURCE_DIGEST[:8]})"
CONNECT_SECONDS = 5
RECOUNT_SECONDS = 2


class Cluster:
    batch_seconds = 0.4

    def __init__(self, job: Job, strategies: Sequence[Strategy], cluster: Any) -> None:
        self._is_ours = not isinstance(cluster, Client)
        self._client = _connect(str(cluster)) if self._is_ours else cluster
        self._task = _remote_task()
        self._threads, self._counted = 0, -float("inf")
        payload = cloudpickle.dumps((job, [strategy.copied() for strategy in strategies]))
        # A task, where scattered data would be lost with the worker that held it.
        self._payload = self._client.submit(bytes, payload, pure=False)
        self.threads()
        if not self._threads:
            logging.getLogger(__name__).warning("The cluster has no workers yet. Waiting for one.")

    def threads(self) -> int:
        if time.monotonic() > self._counted + RECOUNT_SECONDS:
            with suppress(Exception):  # a lost scheduler shows in the batches
                self._threads = sum(self._client.nthreads(callback_timeout=1).values())
            self._counted = time.monotonic()
        return max(1, self._threads)

    def submit(self, batch: Batch) -> Future[Played]:
        with _connected():
            remote = self._client.submit(
                self._task, BUILD, self._payload, pickle.dumps(batch), pure=False
            )
            # Dask's own executor waits for ever if the scheduler dies while a result is fetched.
            return asyncio.run_coroutine_threadsafe(_fetch(remote), self._client.loop.asyncio_loop)

    def collect(self, future: Future[Played]) -> Played:
        with _connected():
            played = future.result()
        if isinstance(played, str):
            raise WorkersLost(
                f"A worker has {played}, and this is gin-sim {BUILD}. Install this one there."
            )
        return played

    def close(self) -> None:
        if self._is_ours:
            with suppress(OSError):
                self._client.close(timeout=1)


async def _fetch(remote: Any) -> Played:
    return await remote


def _connect(address: str) -> Any:
    for log in ("distributed", "distributed.client"):  # these tell of losses in tracebacks
        logging.getLogger(log).setLevel(logging.CRITICAL)
    connect = partial(Client, address, timeout=CONNECT_SECONDS, set_as_default=False)
    try:
        # Dask's own timeout misses a port that accepts the call and then says nothing.
        return on_a_thread(connect).result(CONNECT_SECONDS + 1)
    except (OSError, ValueError):
        raise JobFailed(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "the address that it prints, such as tcp://HOST:8786."
        ) from None


@contextmanager
def _connected() -> Iterator[None]:
    try:
        yield
    except JobFailed:
        raise
    except KilledWorker:
        raise WorkersLost("Workers died again and again on one batch. See their logs.") from None
    except (CancelledError, OSError):
        raise WorkersLost("The connection to the Dask scheduler was lost.") from None
    except Exception as error:
        raise WorkersLost(f"The cluster could not play a batch: {error!r}.") from None


def _remote_task() -> Callable[..., Any]:
    # Nested, so that it travels whole: the scheduler needs no gin-sim, and a worker is checked
    # before it unpacks anything. The annotations name nothing of ours for the same reason.
    def gin_sim_batch(build: str, payload: bytes, batch: bytes) -> object:
        try:
            from gin_sim.simulator.driver import cluster
        except ImportError:
            return "no gin-sim"
        return (
            cluster.play(payload, batch) if build == cluster.BUILD else f"gin-sim {cluster.BUILD}"
        )

    return gin_sim_batch


_unpack = lru_cache(maxsize=4)(pickle.loads)


def play(payload: bytes, batch: bytes) -> Played:
    job, strategies = _unpack(payload)
    return play_batch(job, strategies, pickle.loads(batch))
