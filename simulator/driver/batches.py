"""The unit of work: a range of blocks at a few tables. Threads and clusters play the same ones."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from gin_sim.simulator.driver.faults import guarded
from gin_sim.simulator.driver.job import Job, Table
from gin_sim.simulator.driver.stalls import Notify, to_stderr
from gin_sim.simulator.driver.tables import SeatedTable
from gin_sim.simulator.driver.tallies import Records, new_details, new_totals
from gin_sim.simulator.engine.position import Sheet
from gin_sim.simulator.engine.records import blanks
from gin_sim.simulator.plugins.strategy import Strategy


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
