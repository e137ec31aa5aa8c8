"""The one runner. It cuts a stage into batches, and counts them strictly in order.

So progress is always a prefix of the work. That is what makes a checkpoint small, a stop on
precision repeatable, and the numbers the same however the batches were spread.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.manifest import Source
from gin_sim.simulator.job.tally import Tally, is_look, next_look
from gin_sim.simulator.runner.batch import Batch, Extra, Played
from gin_sim.simulator.runner.watchdog import POLL_SECONDS
from gin_sim.simulator.runner.workers import Workers

BATCHES_PER_THREAD = 3  # in flight: enough to keep it busy while results are counted
BATCHES_A_ROUND = 8  # at least, as every thread waits for the last of them
MOST_TABLES_A_BATCH = 64
FEWEST_BLOCKS_TO_STOP = 100  # with fewer, an interval's width is itself too uncertain
GROWTH = 8  # a lap is at most so many times the blocks so far, as a few give only a rough cost
FIXED_LAP = 32  # blocks
STRETCHES = 16  # that the games of a player with state are cut into, for their error bars


class StartAgain(Exception):
    """Play has shown that these strategies, by number, must be played in another way."""

    def __init__(self, found: dict[int, Source]) -> None:
        self.found = found


@dataclass(frozen=True)
class Goal:
    blocks: int
    is_enough: Callable[[Tally], bool] | None = None
    fixed_laps: bool = False  # a player with a state of its own must meet its games in one order

    def is_met(self, tally: Tally) -> bool:
        if tally.blocks >= self.blocks:
            return True
        enough = max(FEWEST_BLOCKS_TO_STOP, STRETCHES * tally.stage.stretch)
        may_stop = tally.blocks >= enough and is_look(tally.blocks)
        return may_stop and self.is_enough is not None and self.is_enough(tally)


def play_stage(
    tally: Tally,
    goal: Goal,
    workers: Workers,
    on_progress: Callable[[Played | None], None],
    extra: Extra | None = None,
) -> None:
    """Play on until the goal is met.

    `on_progress` is called after each batch and while waiting for one, when the tally is in a
    consistent state. So the callback may save the tally, or raise.
    """
    # The seconds that a block takes at each table. The first guess is that one block fills a batch.
    # `_batches` shares this array, and sizes each new batch by the measurements written into it.
    costs = np.full(len(tally.stage.tables), workers.batch_seconds)
    batches = _batches(tally, goal, costs, workers.batch_seconds, extra)
    in_flight: deque[tuple[Batch, Future[Played]]] = deque()
    origin = time.perf_counter() - tally.seconds  # a resumed stage counts its earlier time too
    done = goal.is_met(tally)
    try:
        while not done:
            room = BATCHES_PER_THREAD * workers.threads()
            while len(in_flight) < room:
                batch = next(batches, None)
                if batch is None:  # no batch is left, or the next must wait for earlier results
                    break
                in_flight.append((batch, workers.submit(batch)))
            batch, future = in_flight[0]
            if not wait([future], POLL_SECONDS).done:
                on_progress(None)
                continue
            in_flight.popleft()
            played = workers.collect(future)
            if played.found:  # some strategies turned out to keep state
                raise StartAgain(played.found)
            # A lap plays one range of blocks at every table in turn. The tables that have played
            # this lap are waiting for the rest, so their count is this batch's first table.
            first_table = tally.tables_waiting
            tables = slice(first_table, first_table + len(played.seconds))
            costs[tables] = np.divide(played.seconds, len(batch.blocks))
            if extra:
                extra.add(tally.extra, played.extra, batch.blocks)
            ends_lap = tally.add(batch.blocks.stop, played.totals, played.details)
            done = ends_lap and goal.is_met(tally)
            tally.seconds = time.perf_counter() - origin
            on_progress(played)
    finally:
        for _, future in in_flight:
            future.cancel()


def _batches(
    tally: Tally, goal: Goal, costs: Floats, seconds: float, extra: Extra | None
) -> Iterator[Batch | None]:
    """Yield laps over all the tables, cut to about `seconds` a batch by the latest `costs`.

    It yields None while a new round of the `extra` waits for the previous round to be counted.
    """
    tables = tally.stage.tables
    round_blocks = (extra and extra.round_blocks) or goal.blocks
    # A lap that was under way when the job stopped goes on at the table that it had reached.
    start, stop = tally.blocks, tally.lap_end
    first_table = tally.tables_waiting
    while start < goal.blocks:
        while start % round_blocks == 0 and tally.blocks < start:
            yield None
        if first_table == 0:
            affordable = max(1, int(seconds / costs.max()))  # blocks, at the slowest table
            stop = _lap_end(tally, goal, start, affordable, extra)
        # Take as many tables as can play this lap within `seconds`, and at least one.
        table_seconds = costs[first_table : first_table + MOST_TABLES_A_BATCH]
        running_seconds = np.cumsum(table_seconds) * (stop - start)
        count = max(1, int((running_seconds <= seconds).sum()))
        stage = replace(tally.stage, tables=tables[first_table : first_table + count])
        yield Batch(stage, range(start, stop), extra.player(tally.extra) if extra else None)
        first_table = (first_table + count) % len(tables)
        if first_table == 0:
            start = stop


def _lap_end(tally: Tally, goal: Goal, start: int, affordable: int, extra: Extra | None) -> int:
    """Choose the block at which a lap ends. It passes no look, and no end of a round."""
    round_blocks = (extra and extra.round_blocks) or goal.blocks
    length = min(affordable, GROWTH * start + 1)
    if round_blocks < goal.blocks:
        length = min(length, math.ceil(round_blocks / BATCHES_A_ROUND))
    if goal.fixed_laps and (len(tally.stage.tables) > 1 or extra):
        length = FIXED_LAP
    round_end = start - start % round_blocks + round_blocks
    end = min(start + length, round_end, goal.blocks)
    has_looks = tally.stage.detailed or goal.is_enough
    return min(end, next_look(start)) if has_looks else end


def fixed_laps(tally: Tally, looks: bool) -> Iterator[range]:
    """Yield the laps in which a stage's blocks were played, if a player keeps state."""
    start = 0
    while start < tally.blocks:
        stop = min(start + FIXED_LAP, next_look(start) if looks else tally.blocks, tally.blocks)
        yield range(start, stop)
        start = stop
