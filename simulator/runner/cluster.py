"""Workers on a Dask cluster. Dask schedules the batches, and plays again those that are lost."""

import asyncio
import logging
import marshal
import pickle
import platform
import sys
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from io import BytesIO
from queue import SimpleQueue
from types import CodeType
from typing import Any

import cloudpickle
from distributed import KilledWorker, print as print_at_home

from gin_sim.simulator.errors import BadInput, JobFailed, WorkersLost
from gin_sim.simulator.jit.sources import digest_of
from gin_sim.simulator.job.manifest import RELEASE, Job
from gin_sim.simulator.notation import printable
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import Batch, Played, play_batch
from gin_sim.simulator.runner.dask_client import client_for
from gin_sim.simulator.runner.threads import on_a_thread

# Strategies travel as bytecode, which changes with the second figure of Python's version.
_PYTHON = ".".join(platform.python_version_tuple()[:2])
BUILD = f"{RELEASE} (build {digest_of()[:8]}) under Python {_PYTHON}"
RECOUNT_SECONDS = 2
# An adaptive cluster grows only while each thread has over five seconds of work waiting.
ROOM_TO_GROW = 9

# Text, which any Python can read. So the scheduler needs no gin-sim, and a worker is checked before
# it unpacks anything.
_TASK = f"""(
    ours.play(payload, batch)
    if (ours := __import__("{__name__}", fromlist=["BUILD"])).BUILD == build
    else ours.BUILD
)"""


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops its file's name, which a fault gives
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def _packed(job: Job, strategies: Sequence[Strategy]) -> bytes:
    """Return the job and a copy of each strategy, pickled, or refuse one that cannot be."""
    payload = BytesIO()
    try:
        _Pickler(payload).dump((job, [strategy.copied() for strategy in strategies]))
    except (TypeError, pickle.PicklingError) as error:
        raise BadInput(f"A strategy cannot travel: {error}. Leave out --cluster.") from None
    return payload.getvalue()


class Cluster:
    """Plays batches on a Dask cluster, to which the job and its strategies are sent once."""

    batch_seconds = 0.4

    def __init__(self, job: Job, strategies: Sequence[Strategy], cluster: Any) -> None:
        """Connect to the cluster, and send it the job."""
        payload = _packed(job, strategies)
        self._threads = 0
        self._counted = -float("inf")  # when its threads were last counted
        with ExitStack() as stack:
            self._client = stack.enter_context(client_for(cluster))
            with _connected():
                # Sent as a task, which Dask can run again. Scattered data dies with its worker.
                self._payload = self._client.submit(bytes, payload, pure=False)
            stack.callback(self._payload.release)
            self._closing = stack.pop_all()  # the client now stays open until `close`
        self.threads()  # called to set `_threads`
        if not self._threads:
            logging.getLogger(__name__).warning("The cluster has no workers yet. Waiting for one.")

    def threads(self) -> int:
        """Count the threads to queue work for: those that there are, and more that may start."""
        if time.monotonic() > self._counted + RECOUNT_SECONDS:
            with suppress(Exception):  # a lost scheduler shows in the batches
                self._threads = sum(self._client.nthreads(callback_timeout=1).values())
            self._counted = time.monotonic()
        return ROOM_TO_GROW * max(1, self._threads)

    def submit(self, batch: Batch) -> Future[Played]:
        names = {"build": BUILD, "payload": self._payload, "batch": cloudpickle.dumps(batch)}
        with _connected():
            remote = self._client.submit(eval, _TASK, names, key=f"gin_sim_batch-{uuid.uuid4()}")
            # Dask's own executor waits for ever if the scheduler dies while a result is fetched.
            future = asyncio.run_coroutine_threadsafe(
                _fetch(remote), self._client.loop.asyncio_loop
            )
        # Or a traceback, such as Ctrl-C's, would keep the task on the cluster.
        future.add_done_callback(lambda _: remote.release())
        return future

    def collect(self, future: Future[Played]) -> Played:
        with _connected():
            played = future.result()
        if isinstance(played, str):
            raise _unlike(f"gin-sim {played}")
        return played

    def close(self) -> None:
        self._closing.close()


async def _fetch(remote: Any) -> Played:
    # Dask shares one request among all fetches, so to cancel ours would break the user's client.
    fetch = asyncio.ensure_future(remote)
    fetch.add_done_callback(lambda _: fetch.cancelled() or fetch.exception())  # or asyncio logs it
    return await asyncio.shield(fetch)


def _unlike(what: str) -> WorkersLost:
    return WorkersLost(f"A worker has {what}, and this is gin-sim {BUILD}. Install this one there.")


@contextmanager
def _connected() -> Iterator[None]:
    """Turn each of Dask's failures into a message, after which the job can be resumed."""
    try:
        yield
    except JobFailed:
        raise
    except KilledWorker:
        raise WorkersLost("Workers died again and again on one batch. See their logs.") from None
    except (CancelledError, OSError):
        raise WorkersLost("The connection to the Dask scheduler was lost.") from None
    except Exception as error:
        if isinstance(error, ImportError) and str(error.name).partition(".")[0] == "gin_sim":
            raise _unlike("no gin-sim, or an old one") from None
        raise WorkersLost(f"The cluster could not play a batch: {error!r}.") from None


_unpack = lru_cache(maxsize=4)(pickle.loads)


def play(payload: bytes, batch: bytes) -> Played:
    """Play a batch on a worker, and pass any notice of a stall on to the user."""
    notices: SimpleQueue[str | None] = SimpleQueue()
    job, strategies = _unpack(payload)
    play = partial(play_batch, job, strategies, pickle.loads(batch), notify=notices.put)
    playing = on_a_thread(play)
    playing.add_done_callback(lambda _: notices.put(None))
    for text in iter(notices.get, None):  # only a task's own thread can print at each client
        print_at_home(printable(text), file=sys.stderr, flush=True)
    return playing.result()
