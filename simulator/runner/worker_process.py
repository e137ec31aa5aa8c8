"""What runs in a worker's process. It answers calls of these functions, one at a time."""

import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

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
    return np.memmap(path, layout(Trace), shape=1).view(np.recarray)


def key_of(source: Source) -> tuple[str, str]:
    return source.typed, source.twin_key


def begin(path: str, load_seconds: float) -> None:
    global _trace, _player
    traces, watchdog.LOAD_SECONDS = open_trace(path), load_seconds
    _trace, _player, callbacks.allowances = traces[0], Threads(1), traces.allowances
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
    if seating not in _loaded:
        _loaded.clear()

    def trace(number: int, seated: SeatedTable) -> None:
        seated.game, _trace.table, _trace.is_playing = _trace.game, number, True

    strategies: Any = [_strategies.get(key_of(source)) for source in job.strategies]
    arguments = job, strategies, batch, _loaded.setdefault(seating, {}), trace
    try:
        return _player.submit(play_batch, *arguments).result()
    finally:
        _trace.is_playing = False


def serve() -> None:
    """The calls have the pipes to themselves. A strategy reads nothing, and prints to stderr."""
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with suppress(EOFError, OSError):  # the job is over
        while True:
            function, arguments = pickle.load(calls)
            try:
                with Watch(_beat, None, lambda *_: None):
                    answer = function(*arguments)
            except (BadInput, JobFailed) as error:
                answer = error
            except BaseException as error:
                answer = StrategyFailed(Fault(Cause.CRASH, described(error)))
            answers.write(pickle.dumps(answer))
            answers.flush()
    os._exit(0)
