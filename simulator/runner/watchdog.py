"""The one watchdog, which notices a decision that does not return.

Its thread looks at the game's own record, so watching costs the engine nothing.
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
        stack = [*traceback.walk_stack(sys._current_frames()[self._thread])][::-1]
        moment, limit = self.moment(), self.limit or math.inf
        if moment is None or moment != self._last:
            self._last, self._stalled = moment, 0.0
        elif not any(frame.f_code.co_filename.endswith(_EXCUSED) for frame, _ in stack):
            self._stalled += passed
            if self._stalled > (max(limit, LOAD_SECONDS) if self.has_allowance() else limit):
                self.__exit__()
                self.on_stall(Cause.TIME_LIMIT, limit, stack)
            elif self._stalled - passed <= NOTICE_SECONDS < self._stalled:
                self.on_stall(Cause.STALL, NOTICE_SECONDS, stack)


_WATCHES: dict[int, Watch] = {}


@cache
def _start() -> None:
    threading.Thread(target=_keep_watch, daemon=True).start()


def _keep_watch() -> None:
    while True:
        limits = [watch.limit for watch in _WATCHES.copy().values() if watch.limit]
        poll = max(0.001, min([POLL_SECONDS, *(limit / 10 for limit in limits)]))
        clock, processor = time.monotonic(), time.process_time()
        time.sleep(poll)
        # A process that was suspended has not been deciding all that time.
        passed = min(time.monotonic() - clock, max(2 * poll, time.process_time() - processor))
        for watch in _WATCHES.copy().values():
            with suppress(Exception):  # its decision has just returned
                watch.look(passed)
