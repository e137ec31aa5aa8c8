"""Notice a decision that does not return, and end one that passes the time limit.

Compiled code cannot be interrupted. So play goes on a side thread, and the thread that asked for
it watches the game's record, which costs the engine nothing.
"""

import ctypes
import math
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from gin_sim.simulator.errors import OutOfTime
from gin_sim.simulator.notation import printable
from gin_sim.simulator.plugins.mistakes import defined_at, place
from gin_sim.simulator.plugins.owners import home_of, is_strategys
from gin_sim.simulator.runner.questions import Question, moment_of, question_at
from gin_sim.simulator.runner.seated_table import SeatedTable

NOTICE_SECONDS = 4.0
POLL_SECONDS = 0.1
QUIET_SECONDS = 60.0  # before the same player's decision is named again
EXCUSED = ("bdb.py", "compiler_lock.py")  # a breakpoint's prompt, and numba at work

Result = TypeVar("Result")
Notify = Callable[[str], None]


class SideThread:
    """It works for one other thread, which stays free to give up on it."""

    def __init__(self) -> None:
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = threading.Thread(target=_serve, args=(self._tasks,), daemon=True)
        self._thread.start()
        weakref.finalize(self, self._tasks.put, None)

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()

        def task() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        self._tasks.put(task)
        return future

    def lines(self) -> list[tuple[str, int]]:
        """The files and lines of its Python calls, outermost first."""
        stack = traceback.walk_stack(sys._current_frames()[self._thread.ident or 0])
        return [(frame.f_code.co_filename, line or 1) for frame, line in stack][::-1]

    def is_excused(self) -> bool:
        return any(file.endswith(EXCUSED) for file, _ in self.lines())

    def stop(self) -> None:
        """As far as that can be done: Python stops at once, and a compiled loop runs on."""
        ident = ctypes.c_ulong(self._thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))


def _serve(tasks: SimpleQueue[Callable[[], None] | None]) -> None:
    with suppress(SystemExit):
        for task in iter(tasks.get, None):
            task()


class _Partner(threading.local):
    side: SideThread | None = None  # always the same, so that a Python player sees one thread


_PARTNER = _Partner()
_NOTICED: dict[str, float] = {}


def to_stderr(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def watched(seated: SeatedTable, work: Callable[[], Result], notify: Notify = to_stderr) -> Result:
    """Do the work, which plays in `seated.game`."""
    side = _PARTNER.side = _PARTNER.side or SideThread()
    future = side.submit(work)
    try:
        _watch(seated, side, future, notify)
    except BaseException:
        _PARTNER.side = None
        side.stop()
        raise
    return future.result()


def _watch(seated: SeatedTable, side: SideThread, future: Future[Any], notify: Notify) -> None:
    limit = seated.job.time_limit or math.inf
    poll = min(POLL_SECONDS, max(limit / 10, 0.001))
    last, stalled, before = None, 0.0, (time.monotonic(), time.process_time())
    while not wait([future], poll).done:
        now, moment = (time.monotonic(), time.process_time()), moment_of(seated)
        # A process that was suspended has not been deciding all that time.
        passed, before = min(now[0] - before[0], max(2 * poll, now[1] - before[1])), now
        if moment is None or moment != last:
            last, stalled = moment, 0.0
        elif not side.is_excused():
            stalled += passed
            if stalled > limit:
                question = question_at(seated)
                who, where = _stall(question, side)
                headline = f"{who} passed the time limit of {limit:g} s, so the job has stopped."
                raise OutOfTime("\n".join([headline, *where]), question.place)
            if stalled - passed <= NOTICE_SECONDS < stalled:
                _notice(*_stall(question_at(seated), side), bool(seated.job.time_limit), notify)


def _stall(question: Question, side: SideThread) -> tuple[str, list[str]]:
    """Whose decision it is, and the lines that show where and in what position."""
    file, line = defined_at(question.function)
    theirs = [at for at in side.lines() if is_strategys(at[0], home_of(file))] or [(file, line)]
    who = f"The strategy {question.player.name}, in {question.decision},"
    return who, [place(*theirs[-1]), *question.position, *question.how_to_replay]


def _notice(who: str, where: list[str], has_limit: bool, notify: Notify) -> None:
    if time.monotonic() < _NOTICED.get(who, -QUIET_SECONDS) + QUIET_SECONDS:
        return
    _NOTICED[who] = time.monotonic()
    headline = f"{who} has not returned after {NOTICE_SECONDS:g} seconds."
    way_out = "Still waiting. Ctrl-C stops the job."
    way_out += " --time-limit SECONDS would make this a failure." * (not has_limit)
    notify(printable("\n".join([headline, *where, way_out])))
