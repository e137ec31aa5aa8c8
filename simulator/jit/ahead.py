"""Compile on the other cores what this process is going to need.

A *rehearsal* is a function that calls compiled code with nothing to do, which leaves that code in
the cache on disk. *Helper* processes run the rehearsals, while this one compiles in its usual
order. Nothing waits for a helper, so one that is slow, fails or is killed costs only the time that
it would have saved.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import BinaryIO

Rehearsal = Callable[[], object]

MOST_HELPERS = 3  # Each takes a second to start, and 200 MB.

_announced: set[bytes] = set()  # every rehearsal so far, pickled
_shares: list[list[bytes]] = []  # what each helper is to run, if it is ever started


def compile_ahead(rehearsals: Iterable[Rehearsal], cores: int) -> None:
    """Have these run in order on the spare cores, as soon as anything is missing from the cache."""
    pickled = dict.fromkeys(map(pickle.dumps, rehearsals))
    new = [rehearsal for rehearsal in pickled if rehearsal not in _announced]
    if new:
        _announced.update(new)
        helpers = min(cores - 1, MOST_HELPERS, len(new))
        _shares[:] = [new[number::helpers] for number in range(helpers)]
        _listen_to_the_cache()


@cache
def _listen_to_the_cache() -> None:
    # A helper must not import numba until it has begun to watch its parent.
    from gin_sim.simulator.jit.cache import CACHE, on_compiling

    def start_helpers() -> None:
        while _shares:
            arguments = _shares.pop(), str(CACHE.absolute())
            threading.Thread(target=_run_helper, args=arguments, daemon=True).start()

    on_compiling(start_helpers)


def _run_helper(share: list[bytes], cache_folder: str) -> None:
    """Start a helper, and hold its pipe open until it has ended."""
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    with (
        suppress(OSError),
        subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": paths, "GIN_SIM_CACHE": cache_folder},
        ) as helper,
    ):
        assert helper.stdin
        pickle.dump(share, helper.stdin)
        helper.stdin.flush()
        helper.wait()


def serve() -> None:
    """Be a helper: run the rehearsals that come on stdin, and end at once if the parent does."""
    pipe = _take_the_pipe()
    share = pickle.load(pipe)
    threading.Thread(target=_end_with_the_parent, args=[pipe], daemon=True).start()
    gc.disable()
    for rehearsal in share:
        pickle.loads(rehearsal)()
    os._exit(0)


def _take_the_pipe() -> BinaryIO:
    """Move the pipe off stdin. On Windows, numpy cannot load while a thread waits for stdin."""
    stdin = sys.stdin.fileno()
    pipe = os.fdopen(os.dup(stdin), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), stdin)
    return pipe


def _end_with_the_parent(pipe: BinaryIO) -> None:
    pipe.read()  # This returns when the pipe closes, however the parent has ended.
    os._exit(0)
