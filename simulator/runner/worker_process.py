"""What runs in a worker's process. It answers calls of these functions, one at a time."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.faults import Cause, Fault, StrategyFailed
from gin_sim.simulator.jit.records import Structure, blank, layout
from gin_sim.simulator.job.manifest import Job, Source
from gin_sim.simulator.job.sources import admitted, find_again
from gin_sim.simulator.plugins import callbacks
from gin_sim.simulator.plugins.diagnosis import described
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner import watchdog
from gin_sim.simulator.runner.batch import Batch, Played, play_batch
from gin_sim.simulator.runner.seated_table import Loaded, SeatedTable
from gin_sim.simulator.runner.threads import Threads
from gin_sim.simulator.runner.watchdog import Watch


class Trace(Structure):
    """Where play has got to. It is in shared memory, so it outlasts a crash."""

    beats: int
    allowances: int
    table: int  # among those of the batch
    is_playing: bool
    game: GameState


_strategies: dict[tuple[str, str], Strategy] = {}  # by `key_of`
_loaded: dict[object, Loaded] = {}  # those of the latest seating alone
_trace: Any = blank(Trace)
_player: Threads  # always the same, so that a Python player sees one thread


def open_trace(path: str) -> Any:
    return np.memmap(path, layout(Trace), shape=1)


def key_of(source: Source) -> tuple[str, str]:
    return source.typed, source.twin_key


def begin(path: str, load_seconds: float) -> None:
    """Take up the trace that the parent has made in this file."""
    global _trace, _player
    traces = open_trace(path)
    _trace = traces[0]
    _player = Threads(1)
    watchdog.LOAD_SECONDS = load_seconds
    callbacks.allowances = traces["allowances"]
    with suppress(OSError):  # Windows keeps a file that is open
        Path(path).unlink()


def _beat() -> None:
    _trace.beats += 1


def keep(source: Source, strategy: Strategy) -> None:
    _strategies[key_of(source)] = strategy


def load_again(source: Source) -> None:
    keep(source, find_again(source, None))


def admit_all(job: Job) -> Job:
    return admitted(job, [_strategies[key_of(source)] for source in job.strategies])


def play(job: Job, batch: Batch, seating: object) -> Played:
    """Play a batch. A new `seating` means that any state is to start afresh."""
    if seating not in _loaded:
        _loaded.clear()
    loaded = _loaded.setdefault(seating, {})

    def trace(number: int, seated: SeatedTable) -> None:
        seated.game = _trace.game  # play in the shared memory, which the parent can read
        _trace.table = number
        _trace.is_playing = True

    # A strategy that this process has not loaded is None here. The batch does not seat it.
    strategies: Any = [_strategies.get(key_of(source)) for source in job.strategies]
    try:
        return _player.submit(play_batch, job, strategies, batch, loaded, trace).result()
    finally:
        _trace.is_playing = False


def serve() -> None:
    """Answer the parent's calls, until it closes the pipe."""
    calls, answers = _take_the_pipes()
    with suppress(EOFError, OSError):  # the job is over
        while True:
            function, arguments = pickle.load(calls)
            answers.write(pickle.dumps(_answer(function, arguments)))
            answers.flush()
    os._exit(0)


def _take_the_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep stdin and stdout for the calls. A strategy then reads nothing, and prints to stderr."""
    stdin, stdout, stderr = 0, 1, 2
    calls = os.fdopen(os.dup(stdin), "rb")
    answers = os.fdopen(os.dup(stdout), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), stdin)
    os.dup2(stderr, stdout)
    sys.stdout = sys.stderr
    return calls, answers


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Return the function's result, or else the error for the parent to raise."""
    try:
        # The watchdog calls `_beat` at each look, which shows the parent that threads still run.
        with Watch(moment=_beat, limit=None, on_stall=lambda *_: None):
            return function(*arguments)
    except (BadInput, JobFailed) as error:
        return error
    except BaseException as error:
        return StrategyFailed(Fault(Cause.CRASH, described(error)))
