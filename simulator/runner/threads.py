"""The one way to run work on another thread.

Not a ThreadPoolExecutor, which at exit would wait for a strategy that is stuck in a loop.
"""

import ctypes
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")
_BUSY: dict[int, Future[Any]] = {}  # by thread


class Threads:
    """Threads that take work from one queue. Each first calls `prepare` with its number."""

    def __init__(self, count: int, prepare: Callable[[int], None] = lambda number: None) -> None:
        self.count = count
        self._queue: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        for number in range(count):
            threading.Thread(target=self._serve, args=(prepare, number), daemon=True).start()

    def submit(self, work: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        self._queue.put((partial(work, *arguments), future))
        return future

    def close(self) -> None:
        for _ in range(self.count):
            self._queue.put(None)

    def _serve(self, prepare: Callable[[int], None], number: int) -> None:
        """Do the queue's work, until it gives None or this thread is given up on."""
        prepare(number)
        with suppress(InvalidStateError, SystemExit):  # it has been given up on
            for work, future in iter(self._queue.get, None):
                if future.set_running_or_notify_cancel():
                    _do(work, future)
                del work, future  # or an idle thread would keep a live player from being freed


def _do(work: Callable[[], Any], future: Future[Any]) -> None:
    _BUSY[threading.get_ident()] = future
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)
    finally:
        del _BUSY[threading.get_ident()]


def on_a_thread(work: Callable[..., Result], *arguments: Any) -> Future[Result]:
    """Start work that may never end. Whoever waits for it can still give up, or hear Ctrl-C."""
    with closing(Threads(1)) as thread:
        return thread.submit(work, *arguments)


def off_this_thread(work: Callable[[], Result]) -> Result:
    """Do the work where it can be given up on, which this thread may be already."""
    return work() if threading.get_ident() in _BUSY else on_a_thread(work).result()


def give_up_on(thread: int, error: Exception) -> None:
    """Fail a thread's work with the error. Python stops at once, but a compiled loop runs on."""
    with suppress(KeyError, InvalidStateError):  # it has just ended
        _BUSY[thread].set_exception(error)
        stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
        stop(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))


def cores_for(workers: int | None) -> int:
    """Return the user's number of workers, or without one, that of the cores."""
    return workers or usable_cores()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
