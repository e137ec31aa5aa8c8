"""See a job through: its stages in turn, with checkpoints, progress and a clean stop."""

import math
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from gin_sim.simulator.errors import BadInput, JobFailed, WorkersLost
from gin_sim.simulator.faults import Cause, Fault, StrategyFailed
from gin_sim.simulator.job.manifest import Job, Player, Source, Stage, derived_seed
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


class Interrupted(KeyboardInterrupt):
    """A job has been asked to stop. It carries what the job has counted."""

    def __init__(self, state: JobState) -> None:
        super().__init__(how_to_go_on(state))
        self.state = state


def how_to_go_on(state: JobState) -> str:
    """Return the command that resumes the job, if enough of it is on the disk for that."""
    if state.folder and (state.folder / MANIFEST).is_file():
        return f"To go on: {command_line('resume', state.folder)}"
    return "Nothing was saved."


class Stages:
    """What a job's plan is given, to play with. The caller holds the lock of any folder.

    A plan is followed from its beginning each time: to resume, and whenever play shows that the
    job must change. The stages that are saved already come back at once.
    """

    def __init__(
        self,
        state: JobState,
        strategies: Sequence[Strategy],
        pool: WorkerPool,
        margin: Margin | None,
        progress: bool,
    ) -> None:
        self.strategies = list(strategies)  # those of `Job.strategies`, loaded
        self._state = state
        self._pool = pool
        self._margin = margin
        self._shows_progress = progress
        # A Python player may change the working directory while a checkpoint is written.
        self._saved_in = state.folder.absolute() if state.folder else None
        self._workers = pool.workers or pool.seat(state.job, strategies)
        self._killed_once: set[str] = set()  # the entrants whose process has been killed

    def see_through(self, plan: Plan) -> None:
        """Follow the plan to its end, and save the job however it stops."""
        state = self._state
        self._next_save = time.monotonic() + CHECKPOINT_SECONDS
        bar = Bar(self._shows_progress, is_debuggable=state.job.python)
        with noting_signals() as self._stop, bar as self._bar:
            try:
                self._follow_and_save(plan)
            except WorkersLost as error:
                raise JobFailed(f"{error} {how_to_go_on(state)}") from None
            except OSError as error:
                problem = f"Cannot write to {state.folder}: {error.strerror}."
                raise JobFailed(f"{problem} Mend that. {how_to_go_on(state)}") from None

    def _follow_and_save(self, plan: Plan) -> None:
        try:
            while not self._has_followed(plan):
                self._seat_afresh()
        except (Interrupted, JobFailed):
            self._save()
            raise
        self._state.finished = True
        self._save()

    def _seat_afresh(self) -> None:
        self._workers = self._pool.seat(self._state.job, self.strategies)

    def _has_followed(self, plan: Plan) -> bool:
        """Follow the plan once. Return False if the job has had to change, and needs it again."""
        job = self._state.job
        # Each table must have deals of its own just when some player can remember cards.
        if job.has_own_deals != job.remembers_cards:
            self._start_again(replace(job, has_own_deals=job.remembers_cards))
            return False
        self._stages_begun = 0
        self._played_before = {"games": 0, "hands": 0}  # in the stages that have ended
        self._tried: set[int] = set()  # the strategies that have had their trial games
        # The strategies that the user named come first, and then any that the job has written.
        self._named_count = 1 + max(player.strategy for player in job.players)
        self._enlisted_count = self._named_count
        try:
            plan(job, self)
        except StartAgain as again:
            self._allow_for_states(again.found)
        except StrategyFailed as error:
            if not (job.keeps_going and error.fault.player):
                raise
            self._drop_or_forgive(error.fault)
        else:
            return True
        return False

    def _allow_for_states(self, found: dict[int, Source]) -> None:
        """Go back as far as the strategies that have been found to keep state have played."""
        job = self._state.job.with_sources(found)
        if max(found) >= self._named_count:
            self._start_again(job, from_stage=self._stages_begun - 1)
            return
        # What the job has written came of the games so far, and so it goes too.
        del self.strategies[self._named_count :]
        self._start_again(replace(job, strategies=job.strategies[: self._named_count]))

    def _drop_or_forgive(self, fault: Fault) -> None:
        """Drop a tournament's entrant, unless it is first killed, perhaps through no fault."""
        if fault.cause is Cause.KILLED and fault.player not in self._killed_once:
            self._killed_once.add(fault.player)
        else:
            drop(self._state, fault, announce=self._shows_progress)

    def _start_again(self, job: Job, from_stage: int = 0) -> None:
        """Go on as this job, without the sums of this stage or of any later one."""
        state = self._state
        if job.has_own_deals != state.job.has_own_deals:
            from_stage = 0
        if any(tally.blocks for tally in state.tallies[from_stage:]):
            note("A Python player needs its games from the start, so they are played again.")
        state.job = job
        del state.tallies[from_stage:]
        state.games_file_bytes = 0
        state.games_file_checksum = 0
        self._save_job()

    @cached_property
    def folder(self) -> Path:
        """Where to write a strategy: the job's folder, or else a new one where that would be."""
        return self._saved_in or new_folder(None, self._state.job.kind).absolute()

    def enlist(self, stem: str, files: Callable[[str], dict[str, bytes]]) -> Player:
        """Return a player for later stages, which the job writes unless it has done so before.

        `files` takes a stem, and returns each file's contents by its name, with the strategy first.
        """
        state = self._state
        number = self._enlisted_count
        self._enlisted_count += 1
        if number == len(state.job.strategies):  # no earlier pass of the plan has written it
            file = write_together(self.folder, stem, files)
            strategy = catalogue.find(str(file))
            self.strategies.append(strategy)
            sources = [*state.job.strategies, describe(strategy, file.name)]
            state.job = admitted(replace(state.job, strategies=sources), self.strategies)
            self._save_job()
            self._seat_afresh()
        name = state.job.strategies[number].typed
        return Player(name=name, spec=name, strategy=number, given={})

    def play(
        self,
        stage: Stage,
        games: int,
        games_later: int = 0,
        extra: Extra | None = None,
        until: Callable[[Tally], bool] | None = None,
    ) -> Tally:
        """Play `games` at each table, or `until` enough is known.

        `games_later` is how many games later stages will play, for the progress bar. If the stage
        has `hands_per_block`, then `games` and `games_later` count hands. An `extra` is work that
        is done in place of ordinary play, such as training, and its stage is played as given.
        """
        job = self._state.job
        length = _Length(job, stage, games, self._margin)
        is_enough = length.is_precise if job.precision else until
        # A lap is a range of blocks that every table plays in turn. A player with state must meet
        # its games in one order, so its laps have a fixed length and do not follow the clock.
        goal = Goal(length.blocks, is_enough, fixed_laps=job.has_state)
        adapted_stage = stage if extra else for_its_players(job, stage, length.blocks)
        tally = self._tally_for(adapted_stage, goal, extra)
        if not tally.blocks:
            self._prepare_players(stage)

        def on_progress(played: Played | None) -> None:
            if played and self._saved_in and job.save_games:
                save_games(self._saved_in, self._state, played.sheets)
            self._keep_up()
            before = self._played_before[length.unit]
            expected = before + length.expected + games_later
            self._bar.show(before + length.played(tally), expected, length.unit)

        play_stage(tally, goal, self._workers, on_progress, extra)
        self._played_before[length.unit] += length.played(tally)
        return tally

    def _prepare_players(self, stage: Stage) -> None:
        """Try out any new Python player, and let any that keeps state begin the stage afresh."""
        trial = trial_of(self._state.job, stage, self._tried)
        if trial:
            play_stage(Tally.empty(trial), Goal(TRIAL_GAMES), self._workers, self._keep_up)
        if self._state.job.has_state:
            self._seat_afresh()

    def _keep_up(self, _: object = None) -> None:
        """Heed a request to stop, and save a checkpoint if one is due."""
        if self._stop.is_set():
            raise Interrupted(self._state)
        if time.monotonic() >= self._next_save:
            self._save()

    def _tally_for(self, stage: Stage, goal: Goal, extra: Extra | None) -> Tally:
        """Return the next stage's saved tally if that can be gone on with, or else an empty one."""
        state = self._state
        place = self._stages_begun
        # An extended job may have chosen other tables for a later stage than it did before.
        is_saved = place < len(state.tallies) and state.tallies[place].stage == stage
        is_finished = is_saved and state.job.has_state and goal.is_met(state.tallies[place])
        if state.job.has_state and not is_finished:
            self._start_again(state.job, from_stage=place)  # a player's state is never saved
        elif place == 0 and state.tallies and not is_saved:
            raise BadInput(
                f"The saved games in {state.folder} are not those that its manifest asks "
                "for. Restore the manifest from a copy, or start a new job."
            )
        if place == len(state.tallies) or not is_saved:
            state.tallies[place:] = [Tally.empty(stage)]
            state.tallies[place].extra = extra.start() if extra else {}
        if place == 0:  # the manifest has now passed the check above, and so may be saved
            self._save_job()
        self._stages_begun += 1
        return state.tallies[place]

    def _save_job(self) -> None:
        if self._saved_in:
            sources = [seen_from(self._saved_in, source) for source in self._state.job.strategies]
            self._state.job = replace(self._state.job, strategies=sources)
            save_job(self._saved_in, self._state)

    def _save(self) -> None:
        started = time.monotonic()
        if self._saved_in:
            save_checkpoint(self._saved_in, self._state)
        spent = time.monotonic() - started
        self._next_save = started + max(CHECKPOINT_SECONDS, spent / CHECKPOINT_SHARE)


class _Length:
    """How long a stage is: in blocks, and in the games or hands that its progress bar counts."""

    def __init__(self, job: Job, stage: Stage, games: int, margin: Margin | None) -> None:
        self._job = job
        self._margin = margin
        self.unit = "hands" if stage.hands_per_block else "games"
        self._per_block = [
            stage.hands_per_block or job.games_per_block(table) for table in stage.tables
        ]
        self.blocks = math.ceil(games / max(self._per_block))
        self._expected_blocks = self.blocks

    @property
    def expected(self) -> int:
        """The games that all the tables are now expected to play."""
        return self._expected_blocks * sum(self._per_block)

    def played(self, tally: Tally) -> int:
        """Count the games so far, with those of a lap that only some tables have played."""
        lap_blocks = tally.lap_end - tally.blocks
        in_the_lap = lap_blocks * sum(self._per_block[: tally.tables_waiting])
        return tally.blocks * sum(self._per_block) + in_the_lap

    def is_precise(self, tally: Tally) -> bool:
        """Tell whether the job's precision is reached, and estimate when it will be."""
        assert self._margin and self._job.precision
        times_too_wide = self._margin(self._job, tally) / self._job.precision
        needed = int(tally.blocks * times_too_wide**2) + 1  # a margin falls with the root of it
        self._expected_blocks = min(self.blocks, needed)
        return times_too_wide <= 1


def for_its_players(job: Job, stage: Stage, blocks: int) -> Stage:
    """Adapt a stage to any player with state, which may change, and may remember cards.

    Its blocks are grouped in long stretches, whose differences then show such a change. If the
    player can remember cards, each table gets deals of its own.
    """
    if not job.has_state:
        return stage
    stretch = math.ceil(blocks / STRETCHES)
    if job.may_stop_early:
        stretch = min(stretch, LONGEST_STRETCH)
    tables = [
        replace(table, deals=place if job.has_own_deals else 0)
        for place, table in enumerate(stage.tables)
    ]
    return replace(stage, tables=tables, stretch=stretch)


def trial_of(job: Job, stage: Stage, tried: set[int]) -> Stage | None:
    """Return a stage of other deals, to see if a Python player keeps state before it meets any.

    It has one table for each strategy that has not been `tried`, and adds those to that set.
    """
    if job.python:
        return None
    tables = []
    for table in stage.tables:
        untried = {player.strategy for player in table.players} - tried
        tried |= untried
        sources = [job.strategies[number] for number in untried]
        if any(source.in_python and not source.state for source in sources):
            tables.append(table)
    return Stage(TRIAL, derived_seed(stage.seed, TRIAL), tables) if tables else None
