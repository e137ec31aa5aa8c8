"""Play one table's games again. For a player with state, all that came before are played first."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.faults import StrategyFailed
from gin_sim.simulator.job.manifest import MOST_GAMES, Job, Stage, Table
from gin_sim.simulator.job.sources import detached
from gin_sim.simulator.job.tally import Tally
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import Batch, play_batch
from gin_sim.simulator.runner.scheduler import fixed_laps
from gin_sim.simulator.runner.seated_table import Loaded, SeatedTable
from gin_sim.simulator.runner.stages import TRIAL_GAMES, trial_of
from gin_sim.simulator.runner.threads import Result


class Replayer:
    """With `twice`, it makes sure that the authors' strategies repeat themselves."""

    def __init__(
        self, job: Job, strategies: Sequence[Strategy], tally: Tally, table: Table, twice: bool
    ) -> None:
        self.job, self.table, self._strategies, self._tally = job, table, strategies, tally
        self._twice = twice and any(strategy.authored for strategy in strategies)
        self._is_saved = twice
        self._start()

    def _start(self) -> None:
        job, stage, self._loaded = self.job, self._tally.stage, Loaded()
        is_copied = self._is_saved and job.has_state  # a job's live players begin as they did then
        self._players = detached(job, self._strategies) if is_copied else self._strategies
        self._seated, self._next = self._seat(self.table), 0
        self._order = (
            (table, number)
            for lap in fixed_laps(self._tally, looks=job.may_stop_early)
            for table in stage.tables
            for per_block in [job.games_per_block(table)]
            for number in range(lap.start * per_block, lap.stop * per_block)
        )

    def _seat(self, table: Table) -> SeatedTable:
        return SeatedTable(self.job, self._players, self._tally.stage.seed, table, self._loaded)

    def _wind_to(self, wanted: int) -> None:
        if wanted < self._next:
            self._start()
        self._next, seated = wanted + 1, self._seated
        for table, number in self._order:
            if table is self.table and number == wanted:
                return
            seated = seated if seated.table is table else self._seat(table)
            seated.guarded(partial(seated.play, range(number, number + 1)))

    def _once(self, play: Callable[[SeatedTable, int], Result], number: int) -> Result:
        if self.job.has_state:
            self._wind_to(number)
        return self._seated.guarded(partial(play, self._seated, number))

    def play(self, play: Callable[[SeatedTable, int], Result], number: int) -> Result:
        """What `play` makes of the game of this number."""
        played = self._once(play, number)
        if self._twice and played != self._once(play, number):
            raise BadInput(
                "A strategy here plays differently each time, so the saved game cannot be shown. "
                "`gin-sim check` finds which."
            )
        self._twice &= not self.job.has_state  # or each game would take all those before it again
        return played


def replayer_of_table(job: Job, strategies: Sequence[Strategy]) -> Replayer:
    """For the games that a job of this one table would play."""
    stage = Stage("main", job.seed, [Table(job.entrants)])
    if trial := trial_of(job, stage, set()):
        with suppress(StrategyFailed):  # which the games that are wanted may not meet
            job = job.with_sources(
                play_batch(job, strategies, Batch(trial, range(TRIAL_GAMES)), {}).found
            )
    job, tally = replace(job, has_own_deals=job.remembers_cards), Tally.empty(stage)
    tally.blocks = MOST_GAMES
    return Replayer(job, strategies, tally, stage.tables[0], twice=False)
