"""Play one table's games again. For a player with state, all that came before are played first.

A job saves sums by group, and no single game. So a saved game is shown only once its whole group
has been played again to the same sums, and only if it then repeats its checksum.

A *stage* is some tables that all play the same *blocks*, and a block is one set of decks in every
seating. A stage's `Tally` has its sums. Blocks are dealt out to the groups in turn, `stretch` at a
time. A *state* is what a player keeps from game to game, and a *live* player is the user's own
object.
"""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial

import numpy as np
from msgspec.structs import replace

from gin_sim.simulator.engine.state import Sheet
from gin_sim.simulator.engine.sums import GROUPS
from gin_sim.simulator.faults import StrategyFailed
from gin_sim.simulator.jit.records import blanks
from gin_sim.simulator.job.manifest import MOST_GAMES, Job, Stage, Table
from gin_sim.simulator.job.sources import detached
from gin_sim.simulator.job.tally import Structures, Tally, new_details, new_totals
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import Batch, play_batch
from gin_sim.simulator.runner.scheduler import fixed_laps
from gin_sim.simulator.runner.seated_table import Loaded, SeatedTable
from gin_sim.simulator.runner.stages import TRIAL_GAMES, trial_of
from gin_sim.simulator.runner.threads import Result


class Replayer:
    """Plays the games of one of a stage's tables, in any order.

    If `is_saved`, a live player with state begins as it did in the job, and is itself left alone.
    """

    def __init__(
        self, job: Job, strategies: Sequence[Strategy], tally: Tally, table: Table, is_saved: bool
    ) -> None:
        self.job = job
        self.table = table
        self._strategies = strategies
        self._tally = tally
        self._is_copied = is_saved and job.has_state
        self._start()

    @property
    def plays_one_at_a_time(self) -> bool:
        """Whether `play` may be given only one game, and never a range of them."""
        return self.job.has_state

    def play(self, play: Callable[[SeatedTable, int], Result], number: int) -> Result:
        """Return what `play` makes of the game of this number."""
        if self.job.has_state:
            self._wind_to(number)
        return self._seated.guarded(partial(play, self._seated, number))

    def _start(self) -> None:
        """Seat the players as they were before the stage's first game."""
        self._loaded = Loaded()
        self._players = self._strategies
        if self._is_copied:
            self._players = detached(self.job, self._strategies)
        self._seated = self._seat(self.table)
        self._games_left = self._games_in_order()
        self._next_number = 0

    def _seat(self, table: Table) -> SeatedTable:
        return SeatedTable(self.job, self._players, self._tally.stage.seed, table, self._loaded)

    def _games_in_order(self) -> Iterator[tuple[Table, int]]:
        """Yield the table and the number of each game, as a player with state met them."""
        for lap in fixed_laps(self._tally, looks=self.job.may_stop_early):
            for table in self._tally.stage.tables:
                per_block = self.job.games_per_block(table)
                for number in range(lap.start * per_block, lap.stop * per_block):
                    yield table, number

    def _wind_to(self, wanted: int) -> None:
        """Play every game that came before the wanted one, at any table."""
        if wanted < self._next_number:
            self._start()
        self._next_number = wanted + 1
        seated = self._seated
        for table, number in self._games_left:
            if table is self.table and number == wanted:
                return
            if seated.table is not table:
                seated = self._seat(table)
            seated.guarded(partial(seated.play, range(number, number + 1)))


class Recount:
    """Plays whole groups of a saved table again, and compares them with what was counted."""

    def __init__(
        self, job: Job, strategies: Sequence[Strategy], tally: Tally, table: Table
    ) -> None:
        self._replayer = Replayer(job, strategies, tally, table, is_saved=True)
        self._tally = tally
        self._place = next(at for at, other in enumerate(tally.stage.tables) if other is table)
        self._per_block = job.games_per_block(table)

    def group_of(self, game: int) -> int:
        return game // (self._per_block * self._tally.stage.stretch) % GROUPS

    def agrees(self, group: int, checksums: dict[int, int] | None = None) -> bool:
        """Play a group again, and tell whether it comes to its saved sums.

        If `checksums` is given, each game's is entered in it, by the game's number.
        """
        totals = new_totals(1)[0]  # one table's sums, by group
        details = new_details()

        def play(games: range, seated: SeatedTable, _: int) -> None:
            seated.setup.stretch = self._tally.stage.stretch
            sheets = blanks(Sheet, len(games))
            seated.play(games, totals, details, sheets)
            if checksums is not None:
                checksums.update(zip(games, sheets["checksum"].tolist(), strict=True))

        with _unobserved():
            for games in self._games_of(group):
                self._replayer.play(partial(play, games), games.start)
        if self._tally.extra:  # such a stage keeps no sums of its games, but for their checksums
            saved = self._tally.extra.get("checksums")
            return saved is None or saved[group] == totals[group]["checksums"]
        if not self._are_equal(totals[group], self._tally.totals[self._place, group]):
            return False
        if not self._tally.stage.detailed:
            return True
        # The details are an array of one structure.
        replayed = details["groups"][0, group]
        saved = self._tally.details["groups"][0, group]
        return self._are_equal(replayed, saved)

    def _games_of(self, group: int) -> Iterator[range]:
        """Yield the group's games, in ranges that can each be played at once."""
        stretch = self._tally.stage.stretch
        blocks = self._tally.blocks
        size = 1 if self._replayer.plays_one_at_a_time else self._per_block
        for first in range(group * stretch, blocks, GROUPS * stretch):
            last = min(first + stretch, blocks)
            for start in range(first * self._per_block, last * self._per_block, size):
                yield range(start, start + size)

    def _are_equal(self, again: Structures, saved: Structures) -> bool:
        names = set(saved.dtype.names or ()) - self._tally.unrecorded.keys()
        return all(np.array_equal(again[name], saved[name]) for name in names)


@contextmanager
def _unobserved() -> Iterator[None]:
    """Keep a strategy's `print` and `breakpoint()` out of games that nobody has asked to see."""
    hook = sys.breakpointhook
    sys.breakpointhook = lambda *_, **__: None
    try:
        with redirect_stdout(io.StringIO()):
            yield
    finally:
        sys.breakpointhook = hook


class ProvingReplayer(Replayer):
    """Plays a saved game only if it is the very one that was counted, and else raises `refusal`."""

    def __init__(
        self,
        shown: Job,
        strategies: Sequence[Strategy],
        tally: Tally,
        table: Table,
        recount: Recount,
        refusal: Exception,
    ) -> None:
        super().__init__(shown, strategies, tally, table, is_saved=True)
        self._recount = recount
        self._refusal = refusal
        self._checksums: dict[int, int] = {}  # of the games whose groups have been recounted

    @property
    def plays_one_at_a_time(self) -> bool:
        return True

    def play(self, play: Callable[[SeatedTable, int], Result], number: int) -> Result:
        """Play the game once its group has been recounted, and check it against its checksum."""
        if number not in self._checksums:
            checksums: dict[int, int] = {}
            if not self._recount.agrees(self._recount.group_of(number), checksums):
                raise self._refusal
            self._checksums |= checksums
        played = super().play(play, number)
        if self._seated.game.sheet.checksum != self._checksums[number]:
            raise self._refusal
        return played


def replayer_of_table(job: Job, strategies: Sequence[Strategy]) -> Replayer:
    """Return one for the games that a job of this one table would play."""
    stage = Stage("main", job.seed, [Table(job.entrants)])
    trial = trial_of(job, stage, set())
    if trial:
        with suppress(StrategyFailed):  # which the games that are wanted may not meet
            played = play_batch(job, strategies, Batch(trial, range(TRIAL_GAMES)), {})
            job = job.with_sources(played.found)
    job = replace(job, has_own_deals=job.remembers_cards)
    tally = Tally.empty(stage)
    tally.blocks = MOST_GAMES
    return Replayer(job, strategies, tally, stage.tables[0], is_saved=False)
