"""What runs in a tournament's process. It answers calls of these functions, one at a time."""

import os
import pickle
import sys
import threading
import time
from contextlib import chdir, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gin_sim.request.job_request import seat_table
from gin_sim.request.options import refuse_ranges
from gin_sim.request.specs import Roster
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.jit.records import Record, layout
from gin_sim.simulator.job.manifest import Job, Player, Source
from gin_sim.simulator.job.tally import JobState, new_totals
from gin_sim.simulator.plugins.mistakes import described
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import Batch, Played, play_batch, warm_up
from gin_sim.simulator.runner.gate import refuse_disagreement
from gin_sim.simulator.runner.saved_strategies import find_again, same_strategies
from gin_sim.simulator.runner.seated_table import SeatedTable

BEAT_SECONDS = 0.1


class Trace(Record):
    """Where play has got to. It is in shared memory, so it outlasts a crash."""

    beats: int  # it goes up for as long as Python's threads can run
    table: int  # among those of the batch
    is_playing: bool
    game: GameState


class Entry(NamedTuple):
    """All that a job needs to know of a player, with none of its code."""

    player: Player
    source: Source
    keeps_state: bool


_strategies: dict[str, Strategy] = {}  # by what was typed
_trace: Any = None


def open_trace(path: str) -> Any:
    return np.memmap(path, layout(Trace), shape=1).view(np.recarray)[0]


def begin(path: str) -> None:
    """Load the engine now, so that its time counts against no entrant."""
    global _trace
    _trace = open_trace(path)
    with suppress(OSError):  # Windows keeps a file that is open
        Path(path).unlink()
    threading.Thread(target=_beat, args=(os.getppid(),), daemon=True).start()
    seat_table(["simple"] * 3, {}).play(range(0))


def _beat(parent: int) -> None:
    while os.getppid() == parent:
        _trace.beats += 1
        time.sleep(BEAT_SECONDS)
    os._exit(1)


def read(spec: str) -> Entry:
    roster = Roster()
    player = roster.add(spec)
    refuse_ranges(roster.axes)
    (strategy,), (source,) = roster.strategies, roster.sources
    _strategies[source.typed] = strategy
    return Entry(player, source, strategy.keeps_state)


def read_again(source: Source) -> None:
    _strategies[source.typed] = find_again(source, None)


def check(job: Job) -> bool:
    """As before any job. False if that has left a decision stuck, on a thread that runs on."""
    strategies, before = [_strategies[each.typed] for each in job.strategies], threading.enumerate()
    warm_up(job, strategies)
    refuse_disagreement(job, strategies)
    for thread in set(threading.enumerate()).difference(before):
        thread.join(1)
        if thread.is_alive():
            return False
    return True


def recognise(state: JobState) -> tuple[Job, set[str]]:
    """The saved job, brought up to date, and which of its strategies keep state."""
    pairs = zip(same_strategies(state), state.job.strategies, strict=True)
    return state.job, {source.typed for strategy, source in pairs if strategy.keeps_state}


def play(job: Job, batch: Batch) -> Played:
    strategies: Any = [_strategies.get(source.typed) for source in job.strategies]
    totals = new_totals(len(batch.tables))
    numbers = iter(range(len(totals)))

    def play_traced(seated: SeatedTable, games: range) -> None:
        seated.game, _trace.table, _trace.is_playing = _trace.game, next(numbers), True
        seated.play(games, totals[_trace.table])
        _trace.is_playing = False

    _trace.is_playing = False
    return replace(play_batch(job, strategies, replace(batch, play=play_traced)), totals=totals)


def serve() -> None:
    """The calls have the pipes to themselves. An entrant reads nothing, and prints to stderr."""
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with suppress(EOFError, OSError):  # the tournament is over
        while True:
            function, arguments = pickle.load(calls)
            try:
                with chdir("."):  # and back, wherever an entrant goes
                    answer = function(*arguments)
            except (BadInput, JobFailed) as error:
                answer = error
            except BaseException as error:
                answer = JobFailed(described(error))
            answers.write(pickle.dumps(answer))
            answers.flush()
    os._exit(0)
