"""Nothing that a job or a strategy has started outlives gin-sim, however that ends.

Such a process has a mark in its environment, which its own children inherit. The reaper is this
file as a program. It waits until its pipe from gin-sim closes, and then ends all that are marked.
"""

import os
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

MARK = "GIN_SIM_OWNER"
OURS = os.environ.get(MARK, "") + uuid.uuid4().hex  # a worker's begins with that of its parent
# For a process that is not to hear the terminal's Ctrl-C.
APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
_STARTING = {"subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.spawn"}


@cache
def start_reaper() -> "subprocess.Popen[bytes]":
    unmarked = {name: value for name, value in os.environ.items() if name != MARK}
    return subprocess.Popen(
        [sys.executable, "-P", __file__, OURS],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=unmarked,
        **APART,  # so that a hang-up does not end it too
    )


@cache
def _start_reaper_when_needed() -> None:
    def hook(event: str, arguments: tuple[object, ...]) -> None:
        if event in _STARTING and os.environ.get(MARK) == OURS:
            is_the_reaper = OURS in str(arguments[1:2])  # whose command line has the mark
            if not is_the_reaper:
                start_reaper()

    sys.addaudithook(hook)


@contextmanager
def marking_children() -> Iterator[None]:
    """Mark every process that is started meanwhile, so that the reaper will end it."""
    if MARK in os.environ:  # in a worker, whose every child is marked
        yield
        return
    _start_reaper_when_needed()
    os.environ[MARK] = OURS
    try:
        yield
    finally:
        os.environ.pop(MARK, None)


def end_all(mark: str) -> None:
    """End each process whose mark begins so."""
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get(MARK, "").startswith(mark):
                for relative in [*process.children(recursive=True), process]:
                    relative.kill()


if __name__ == "__main__":
    sys.stdin.buffer.read()
    end_all(sys.argv[1])
