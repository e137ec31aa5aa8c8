"""Reach a Dask scheduler by whatever the user gave, or say in one line why not."""

import json
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from os import PathLike, fspath
from os.path import isfile
from typing import Any

from distributed import Client

from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.notation import read_path
from gin_sim.simulator.runner.threads import on_a_thread

CONNECT_SECONDS = 5


@contextmanager
def client_for(cluster: Any) -> Iterator[Any]:
    """Give the user's own client, which stays open, or a new one for an address or a cluster."""
    if getattr(cluster, "asynchronous", False):
        raise BadInput(
            "A job cannot use an asynchronous client or cluster. Give its scheduler's address, and "
            "call the job from another thread, as with asyncio.to_thread."
        )
    if "clos" in str(getattr(cluster, "status", "")):  # closing, or closed
        raise BadInput("That Dask client or cluster has been closed. Start another.")
    if isinstance(cluster, Client):
        yield cluster
        return
    with ExitStack() as stack:
        where = cluster
        if not hasattr(cluster, "scheduler_address"):
            where = _address(cluster)
            stack.enter_context(_quiet_logs())
        client = _connect(where)
        stack.callback(_close, client)
        yield client


def _address(given: object) -> str:
    """Return the scheduler's address, which is given as it is or in a scheduler file."""
    if not isinstance(given, str | PathLike):
        raise BadInput(
            f"A cluster is an address, a scheduler file, a Client or a cluster, not {given!r:.40}."
        )
    text = fspath(given).strip()
    if isinstance(given, str) and not (text.endswith(".json") or isfile(text)):  # noqa: PTH113
        return text
    # Dask would wait for ever for a file that is missing.
    try:
        return str(json.loads(read_path(text).read_bytes())["address"])
    except OSError as error:
        raise BadInput(f"Cannot read {text}: {error.strerror}. Check the path.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(
            f"{text} holds no address. Write it with `dask scheduler --scheduler-file {text}`."
        ) from None


class _OurClient(Client):
    def __del__(self) -> None:
        """Dask's would wait ten seconds and print a traceback, for a client that never started."""


def _connect(where: Any) -> Any:
    connect = partial(_OurClient, where, timeout=CONNECT_SECONDS, set_as_default=False)
    address = getattr(where, "scheduler_address", where)
    try:
        # Dask's own timeout misses a port that accepts the call and then says nothing.
        return on_a_thread(connect).result(CONNECT_SECONDS + 1)
    except Exception as error:
        if "TLS" in str(error):
            raise BadInput(
                f"{address} needs TLS certificates that it accepts. Name them in Dask's "
                "configuration, under distributed.comm.tls, or give a Client that has them."
            ) from None
        raise JobFailed(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "the address that it prints, such as tcp://HOST:8786."
        ) from None


def _close(client: Any) -> None:
    with suppress(OSError):
        client.close(timeout=1)


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Silence Dask's tracebacks of a lost connection, which we tell of in a line."""

    def is_critical(record: logging.LogRecord) -> bool:
        return record.levelno >= logging.CRITICAL

    with ExitStack() as stack:
        for name in "client", "core", "batched", "comm", "comm.core", "comm.tcp", "utils":
            log = logging.getLogger(f"distributed.{name}")
            log.addFilter(is_critical)
            stack.callback(log.removeFilter, is_critical)
        yield
