"""The unit of work: a range of blocks at a few tables. Threads and clusters play the same ones."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from msgspec.structs import replace

from gin_sim.simulator.engine.state import Sheet
from gin_sim.simulator.faults import Cause, StrategyFailed
from gin_sim.simulator.jit.records import blanks
from gin_sim.simulator.job.manifest import Job, Source, Stage
from gin_sim.simulator.job.sources import detached
from gin_sim.simulator.job.tally import Arrays, Structures, new_details, new_totals
from gin_sim.simulator.plugins.callbacks import Callback
from gin_sim.simulator.plugins.state import StateWatch
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.seated_table import Loaded, SeatedTable

# The purposes of stages that a live player must not learn from.
TRIAL, IMAGINED = "trial", "round"


@dataclass(frozen=True)
class Batch:
    stage: Stage  # with only the tables that it plays
    blocks: range
    # In place of ordinary play, for a stage with an `Extra`. It is given the games' numbers.
    play: Callable[[SeatedTable, range], Any] | None = None


@dataclass(frozen=True)
class Played:
    totals: Structures
    details: Structures
    sheets: Structures  # for --save-games
    seconds: list[float]  # by table
    extra: Any = None  # what `Batch.play` returned
    # The strategies, by number, that were found to keep state.
    found: dict[int, Source] = field(default_factory=dict)


def play_batch(
    job: Job,
    strategies: Sequence[Strategy],
    batch: Batch,
    loaded: Loaded | None = None,
    on_table: Callable[[int, SeatedTable], None] = lambda number, seated: None,
    notify: Callable[[str], None] | None = None,
) -> Played:
    """Seat the batch's tables and play its blocks at each. `on_table` is told as each begins."""
    stage = batch.stage
    if stage.purpose == TRIAL:
        job = replace(job, seating="cut", save_games=False)
    if stage.purpose in (TRIAL, IMAGINED):  # copies play, so the user's own objects learn nothing
        strategies = detached(job, strategies)
    tables = [SeatedTable(job, strategies, stage.seed, table, loaded) for table in stage.tables]
    watches = _Watches(job, tables)

    totals = new_totals(len(tables))
    details = new_details()
    sheets = blanks(Sheet, 0)
    seconds = []
    extra = None
    try:
        for number, seated in enumerate(tables):
            on_table(number, seated)
            seated.setup.stretch = stage.stretch
            per_block = job.games_per_block(seated.table)
            games = range(batch.blocks.start * per_block, batch.blocks.stop * per_block)
            sheets = blanks(Sheet, len(games) if job.save_games else 0)
            started = time.perf_counter()
            if batch.play:
                seated.is_replayable = False
                extra = seated.guarded(partial(batch.play, seated, games), notify)
            else:
                seated.guarded(partial(seated.play, games, totals[number], details, sheets), notify)
            seconds.append(time.perf_counter() - started)
    except StrategyFailed as error:
        # An error may be due to a state that the job did not know a player keeps. If such a state
        # is found, return that finding in place of the error, and the job will start again.
        if error.fault.cause is not Cause.ERROR or not watches.found():
            raise
    if not stage.detailed:
        details = new_details(wanted=False)
    return Played(totals, details, sheets, seconds, extra, watches.found())


class _Watches:
    """Watches the Python players at some tables for a state, as each game begins and at the end."""

    def __init__(self, job: Job, tables: list[SeatedTable]) -> None:
        self._job = job
        self._watches: dict[int, tuple[int, list[StateWatch]]] = {}  # by the id of each load
        self._callbacks: list[Callback] = []
        for seated in tables:
            for place, player in enumerate(seated.table.cast):
                strategy = seated.strategies[place]
                source = job.strategies[player.strategy]
                if strategy.authored and source.in_python and source.state != "anything":
                    look = self._watch(player.strategy, strategy)
                    seated.policies[place].on_new_game = look.handle

    def _watch(self, number: int, strategy: Strategy) -> Callback:
        """Watch one load of the job's strategy of this number, and return what looks at it."""
        if id(strategy) not in self._watches:
            self._watches[id(strategy)] = number, [code.watch() for code in strategy.authored]
        _, watches = self._watches[id(strategy)]

        def look(*_: int) -> int:
            for watch in watches:
                watch.look(is_quick=True)
            return 0

        self._callbacks.append(Callback(look))
        return self._callbacks[-1]

    def found(self) -> dict[int, Source]:
        """Return the strategies, by number, that keep more state than the job knows of."""
        found: dict[int, Source] = {}
        for number, watches in self._watches.values():
            for watch in watches:
                watch.look(is_quick=False)
                known = found.get(number, self._job.strategies[number])
                if watch.state and known.state not in (watch.state, "anything"):
                    found[number] = replace(known, state=watch.state)
        return found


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
