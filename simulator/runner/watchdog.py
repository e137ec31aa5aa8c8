"""The one watchdog, which notices a decision that does not return.

Its thread looks at the game's own state, so watching costs the engine nothing.
"""

import math
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import FrameType

from gin_sim.simulator.faults import Cause
from gin_sim.simulator.plugins import callbacks

NOTICE_SECONDS = 4.0
LOAD_SECONDS = 30.0  # for a file to load, or for its first call; or the time limit, if that is more
POLL_SECONDS = 0.1
SHORTEST_POLL = 0.001
# Time in these files is no strategy's: a breakpoint's prompt, compiling, and waiting for that.
_EXCUSED = ("bdb.py", "compiler_lock.py", os.path.join("plugins", "gate.py"))  # noqa: PTH118

Stack = list[tuple[FrameType, int]]  # outermost first


@dataclass
class Watch:
    """A context in which the thread that enters it is watched."""

    moment: Callable[[], Hashable | None]  # changes with each decision; None between them
    limit: float | None
    on_stall: Callable[[Cause, float, Stack], None]  # called on the watchdog's thread
    has_allowance: Callable[[], bool] = lambda: bool(callbacks.allowances[0])
    _last: Hashable | None = None
    _stalled: float = 0.0

    def __enter__(self) -> None:
        _start()
        self._thread = threading.get_ident()
        _WATCHES[id(self)] = self

    def __exit__(self, *_: object) -> None:
        _WATCHES.pop(id(self), None)

    def look(self, passed: float) -> None:
        """Add the seconds that have passed to a decision that has not returned, and act on them."""
        frame = sys._current_frames()[self._thread]
        stack = list(traceback.walk_stack(frame))[::-1]  # outermost first
        moment = self.moment()
        if moment is None or moment != self._last:
            self._last = moment
            self._stalled = 0.0
            return
        if any(frame.f_code.co_filename.endswith(_EXCUSED) for frame, _ in stack):
            return
        was_noticed = self._stalled > NOTICE_SECONDS
        self._stalled += passed
        limit = self.limit or math.inf
        # A call with an allowance, such as a player's first, may take as long as loading may.
        allowed = max(limit, LOAD_SECONDS) if self.has_allowance() else limit
        if self._stalled > allowed:
            self.__exit__()  # stop watching, so that the overrun is reported only once
            self.on_stall(Cause.TIME_LIMIT, limit, stack)
        elif self._stalled > NOTICE_SECONDS and not was_noticed:
            self.on_stall(Cause.STALL, NOTICE_SECONDS, stack)


_WATCHES: dict[int, Watch] = {}


@cache
def _start() -> None:
    threading.Thread(target=_keep_watch, daemon=True).start()


def _keep_watch() -> None:
    """Look at every watch, some ten times within the shortest limit."""
    while True:
        tenths = [watch.limit / 10 for watch in _WATCHES.copy().values() if watch.limit]
        poll = max(SHORTEST_POLL, min([POLL_SECONDS, *tenths]))
        _look_at_each(passed=_sleep(poll))


def _look_at_each(passed: float) -> None:
    """Look at every watch. In the endless loop, `watch` would keep a job's players alive."""
    for watch in _WATCHES.copy().values():
        with suppress(Exception):  # its decision has just returned
            watch.look(passed)


def _sleep(seconds: float) -> float:
    """Sleep, and return the time that has passed, less any that the process was suspended for."""
    clock_before = time.monotonic()
    processor_before = time.process_time()
    time.sleep(seconds)
    on_the_clock = time.monotonic() - clock_before
    at_work = time.process_time() - processor_before
    return min(on_the_clock, max(2 * seconds, at_work))
