"""Name a strategy that does not return from a single call, such as `ask` or an environment's step.

A job plays on a side thread, so that it can give up. Here that would cost more than the decision,
so the call stays on its own thread, and can only be told of.
"""

import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from gin_sim.simulator.notation import printable
from gin_sim.simulator.runner import watchdog

LOOKS = 4  # at which nothing has changed, before the notice

Result = TypeVar("Result")
Whereabouts = Callable[[], tuple[str, str]]  # who is deciding, and in what position

_CALLS: dict[int, list[Whereabouts]] = {}  # by thread; each call has a list of its own


def looked_after(where: Whereabouts, work: Callable[..., Result], *arguments: Any) -> Result:
    _start()
    thread = threading.get_ident()
    outer, _CALLS[thread] = _CALLS.get(thread), [where]
    try:
        return work(*arguments)
    finally:
        if outer:
            _CALLS[thread] = outer
        else:
            del _CALLS[thread]


@cache
def _start() -> None:
    threading.Thread(target=_look_out, daemon=True).start()


def _look_out() -> None:
    looks: dict[tuple[int, str, str], int] = {}
    while True:
        before, looks, calls = looks, {}, _CALLS.copy()
        for thread, call in calls.items():
            with suppress(LookupError):  # it has just returned
                stack = traceback.walk_stack(sys._current_frames()[thread])
                if not any(
                    frame.f_code.co_filename.endswith(watchdog.EXCUSED) for frame, _ in stack
                ):
                    seen = id(call), *call[0]()
                    looks[seen] = before.get(seen, -1) + 1
        for (_, who, position), count in looks.items():
            if count == LOOKS:
                headline = f"{who} has not returned after {watchdog.NOTICE_SECONDS:g} seconds."
                way_out = "Still waiting. If it is compiled, only ending Python will stop it."
                watchdog.to_stderr(printable(f"{headline}\n{position}\n{way_out}"))
        time.sleep(watchdog.NOTICE_SECONDS / LOOKS)
