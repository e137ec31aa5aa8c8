"""See a job through: its stages in turn, with checkpoints, progress and a clean stop."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from gin_sim.simulator.errors import BadInput, JobFailed, WorkersLost
from gin_sim.simulator.faults import Cause, StrategyFailed
from gin_sim.simulator.job.manifest import Job, Player, Stage, derived_seed
from gin_sim.simulator.job.sources import admitted, describe, seen_from
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.notes import command_line, note
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import TRIAL, Extra, Played
from gin_sim.simulator.runner.progress import Bar
from gin_sim.simulator.runner.scheduler import STRETCHES, Goal, StartAgain, play_stage
from gin_sim.simulator.runner.signals import noting_signals
from gin_sim.simulator.runner.tournament import drop
from gin_sim.simulator.runner.workers import WorkerPool
from gin_sim.simulator.store.folder import (
    MANIFEST,
    new_folder,
    save_checkpoint,
    save_games,
    save_job,
)
from gin_sim.simulator.store.ledger import write_together

CHECKPOINT_SECONDS = 3.0
CHECKPOINT_SHARE = 0.05  # of the time, at most: a huge job's checkpoints are further apart
TRIAL_GAMES = 4
LONGEST_STRETCH = 2_000  # blocks, where a precision leaves the job's length open

Margin = Callable[[Job, Tally], float]
Plan = Callable[[Job, "Stages"], None]

UNDER_WAY = threading.Event()  # set once games are being played, and the compiler is done


class Interrupted(KeyboardInterrupt):
    def __init__(self, state: JobState) -> None:
        super().__init__(how_to_go_on(state))
        self.state = state


def how_to_go_on(state: JobState) -> str:
    """Return the command that resumes the job, if enough of it is on the disk for that."""
    if state.folder and (state.folder / MANIFEST).is_file():
        return f"To go on: {command_line('resume', state.folder)}"
    return "Nothing was saved."


class Stages:
    """What a job's plan is given, to play with. The caller holds the lock of any folder."""

    def __init__(
        self,
        state: JobState,
        strategies: Sequence[Strategy],
        pool: WorkerPool,
        margin: Margin | None,
        progress: bool,
    ) -> None:
        self.strategies = list(strategies)  # those of `Job.strategies`, loaded
        self._state, self._pool, self._margin, self._progress = state, pool, margin, progress
        # A Python player may change the working directory while a checkpoint is written.
        self._saved_in = state.folder and state.folder.absolute()
        self._workers = pool.workers or pool.seat(state.job, strategies)
        self._killed: set[str] = set()

    def see_through(self, plan: Plan) -> None:
        state = self._state
        self._next_save = time.monotonic() + CHECKPOINT_SECONDS
        with noting_signals() as self._stop, Bar(self._progress, state.job.python) as self._bar:
            try:
                try:
                    while not self._has_followed(plan):
                        self._workers = self._pool.seat(state.job, self.strategies)
                except (Interrupted, JobFailed) as error:
                    self._save()
                    if isinstance(error, WorkersLost):
                        raise JobFailed(f"{error} {how_to_go_on(state)}") from None
                    raise
                state.finished = True
                self._save()
            except OSError as error:
                problem = f"Cannot write to {state.folder}: {error.strerror}."
                raise JobFailed(f"{problem} Mend that. {how_to_go_on(state)}") from None

    def _has_followed(self, plan: Plan) -> bool:
        """False if the job has had to change, so that its plan must be followed again."""
        state, job = self._state, self._state.job
        if job.has_own_deals != job.remembers_cards:
            self._start_again(replace(job, has_own_deals=job.remembers_cards))
            return False
        self._stages, self._before, self._tried = 0, {"games": 0, "hands": 0}, set[int]()
        self._named = self._enlisted = 1 + max(it.strategy for it in job.players)
        try:
            plan(job, self)
        except StartAgain as again:
            job = state.job.with_sources(again.found)
            if max(again.found) < self._named:  # what the job wrote came of the games so far
                job = replace(job, strategies=job.strategies[: self._named])
                del self.strategies[self._named :]
                self._stages = 1
            self._start_again(job, self._stages - 1)
        except StrategyFailed as error:
            fault = error.fault
            if not (job.keeps_going and fault.player):
                raise
            if fault.cause is Cause.KILLED and fault.player not in self._killed:
                self._killed.add(fault.player)  # the first time, it may not be its own doing
            else:
                drop(state, fault, self._progress)
        else:
            return True
        return False

    def _start_again(self, job: Job, stage: int = 0) -> None:
        state = self._state
        if job.has_own_deals != state.job.has_own_deals:
            stage = 0
        if any(tally.blocks for tally in state.tallies[stage:]):
            note("A Python player needs its games from the start, so they are played again.")
        state.job, state.tallies[stage:] = job, []
        state.games_file_bytes = state.games_file_checksum = 0
        self._save_job()

    @cached_property
    def folder(self) -> Path:
        """Where to write a strategy: the job's folder, or else a new one where that would be."""
        return self._saved_in or new_folder(None, self._state.job.kind).absolute()

    def enlist(self, stem: str, files: Callable[[str], dict[str, bytes]]) -> Player:
        """A player for later stages, which the job writes, unless it did so before it stopped.

        `files` gives its files by name for any stem, the strategy first.
        """
        state, at = self._state, self._enlisted
        self._enlisted += 1
        if at == len(state.job.strategies):
            file = write_together(self.folder, stem, files)
            self.strategies.append(strategy := catalogue.find(str(file)))
            sources = [*state.job.strategies, describe(strategy, file.name)]
            state.job = admitted(replace(state.job, strategies=sources), self.strategies)
            self._save_job()
            self._workers = self._pool.seat(state.job, self.strategies)
        name = state.job.strategies[at].typed
        return Player(name, name, at, {})

    def play(
        self,
        stage: Stage,
        games: int,
        games_later: int = 0,
        extra: Extra | None = None,
        until: Callable[[Tally], bool] | None = None,
    ) -> Tally:
        """Play `games` at each table, or `until` enough is known.

        `games_later` is only for the progress bar. With `hands_per_block`, both count hands.
        """
        state, job = self._state, self._state.job
        unit = "hands" if stage.hands_per_block else "games"
        per_block = [stage.hands_per_block or job.games_per_block(table) for table in stage.tables]
        blocks = expected = -(-games // max(per_block))

        def is_precise(tally: Tally) -> bool:
            nonlocal expected
            assert self._margin and job.precision
            excess = self._margin(job, tally) / job.precision
            expected = min(blocks, int(tally.blocks * excess**2) + 1)
            return excess <= 1

        def on_progress(played: Played | None) -> None:
            if played and self._saved_in and job.save_games:
                save_games(self._saved_in, state, played.sheets)
            self._keep_up()
            lap = (tally.lap_end - tally.blocks) * sum(per_block[: tally.tables_waiting])
            done = self._before[unit] + tally.blocks * sum(per_block) + lap
            self._bar.show(done, self._before[unit] + expected * sum(per_block) + games_later, unit)

        goal = Goal(blocks, is_precise if job.precision else until, job.has_state)
        tally = self._tally_for(
            stage if extra else for_its_players(job, stage, blocks), goal, extra
        )
        if not tally.blocks and (trial := trial_of(job, stage, self._tried)):
            play_stage(Tally.empty(trial), Goal(TRIAL_GAMES), self._workers, self._keep_up)
        if job.has_state and not tally.blocks:
            self._workers = self._pool.seat(job, self.strategies)
        play_stage(tally, goal, self._workers, on_progress, extra)
        self._before[unit] += tally.blocks * sum(per_block)
        return tally

    def _keep_up(self, _: object = None) -> None:
        UNDER_WAY.set()
        if self._stop.is_set():
            raise Interrupted(self._state)
        if time.monotonic() >= self._next_save:
            self._save()

    def _tally_for(self, stage: Stage, goal: Goal, extra: Extra | None) -> Tally:
        """The saved one, unless an extended job has since chosen other tables."""
        state, at = self._state, self._stages
        is_saved = at < len(state.tallies) and state.tallies[at].stage == stage
        if state.job.has_state and not (is_saved and goal.is_met(state.tallies[at])):
            self._start_again(state.job, at)  # since no state is saved
        elif at == 0 and state.tallies and not is_saved:
            raise BadInput(
                f"The saved games in {state.folder} are not those that its manifest asks "
                "for. Restore the manifest from a copy, or start a new job."
            )
        if at == len(state.tallies) or not is_saved:
            state.tallies[at:] = [Tally.empty(stage)]
            state.tallies[at].extra = extra.start() if extra else {}
        if at == 0:  # only now is it known that the manifest may be saved
            self._save_job()
        self._stages += 1
        return state.tallies[at]

    def _save_job(self) -> None:
        if self._saved_in:
            sources = [seen_from(self._saved_in, each) for each in self._state.job.strategies]
            self._state.job = replace(self._state.job, strategies=sources)
            save_job(self._saved_in, self._state)

    def _save(self) -> None:
        started = time.monotonic()
        if self._saved_in:
            save_checkpoint(self._saved_in, self._state)
        spent = time.monotonic() - started
        self._next_save = started + max(CHECKPOINT_SECONDS, spent / CHECKPOINT_SHARE)


def for_its_players(job: Job, stage: Stage, blocks: int) -> Stage:
    """A player with state may change as it plays, and may remember the cards of another table."""
    if not job.has_state:
        return stage
    stretch = -(-blocks // STRETCHES)
    stretch = min(stretch, LONGEST_STRETCH) if job.may_stop_early else stretch
    tables = [replace(table, deals=at * job.has_own_deals) for at, table in enumerate(stage.tables)]
    return replace(stage, tables=tables, stretch=stretch)


def trial_of(job: Job, stage: Stage, tried: set[int]) -> Stage | None:
    """A few other games for each Python player, to see if it keeps state before it meets a deal."""
    tables = []
    for table in [] if job.python else stage.tables:
        untried = {player.strategy for player in table.players} - tried
        tried |= untried
        if any(job.strategies[at].in_python and not job.strategies[at].state for at in untried):
            tables.append(table)
    return Stage(TRIAL, derived_seed(stage.seed, TRIAL), tables) if tables else None
