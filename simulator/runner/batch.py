"""The unit of work: a range of blocks at a few tables. Threads and clusters play the same ones."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from gin_sim.simulator.engine.state import Sheet
from gin_sim.simulator.jit.records import blanks
from gin_sim.simulator.job.manifest import Job, Table
from gin_sim.simulator.job.tally import Arrays, Records, new_details, new_totals
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.faults import guarded
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.runner.watchdog import Notify, to_stderr


@dataclass(frozen=True)
class Batch:
    seed: int
    tables: list[Table]
    blocks: range
    detailed: bool
    # In place of ordinary play, for a stage with an `Extra`. It is given the games' numbers.
    play: Callable[[SeatedTable, range], Any] | None = None


@dataclass(frozen=True)
class Played:
    totals: Records
    details: Records
    sheets: Records  # for --save-games
    seconds: list[float]  # by table
    extra: Any = None  # what `Batch.play` returned


def play_batch(
    job: Job, strategies: Sequence[Strategy], batch: Batch, notify: Notify = to_stderr
) -> Played:
    totals, details, seconds = new_totals(len(batch.tables)), new_details(), []
    extra = None
    for table, groups in zip(batch.tables, totals, strict=True):
        seated = SeatedTable(job, strategies, batch.seed, table)
        per_block = job.games_per_block(table)
        games = range(batch.blocks.start * per_block, batch.blocks.stop * per_block)
        sheets = blanks(Sheet, len(games) if job.save_games else 0)
        started = time.perf_counter()
        if batch.play:
            extra = guarded(seated, partial(batch.play, seated, games), notify)
        else:
            guarded(seated, partial(seated.play, games, groups, details, sheets), notify)
        seconds.append(time.perf_counter() - started)
    return Played(totals, details if batch.detailed else new_details(False), sheets, seconds, extra)


def warm_up(job: Job, strategies: Sequence[Strategy]) -> None:
    """Compile all that the job needs, so that mistakes show before any game is played."""
    for player in job.entrants + job.against:
        SeatedTable(job, strategies, 0, Table([player] * job.seats)).play(range(0))


class Extra(Protocol):
    """The work of a stage of one table. Its state is arrays, which the checkpoint saves.

    Batches are cut by the clock, so the state must come out the same wherever they are cut.
    """

    @property
    def round_blocks(self) -> int:
        """No batch of a round is made until all of the last round are added. 0: no rounds."""

    def start(self) -> Arrays:
        """The state before any game."""

    def player(self, state: Arrays) -> Callable[[Any, range], Any]:
        """What a worker calls with a `SeatedTable` and its games' numbers. A cluster pickles it."""

    def add(self, state: Arrays, played: Any, blocks: range) -> None:
        """Take in what `player` returned for these blocks. They come strictly in order."""
