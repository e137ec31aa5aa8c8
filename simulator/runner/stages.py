"""See a job through: its stages in turn, with checkpoints, progress and a clean stop."""

import os
import shlex
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from gin_sim.reports.preload import UNDER_WAY
from gin_sim.simulator.errors import BadInput, JobFailed, WorkersLost
from gin_sim.simulator.job.manifest import Job, Player, Source, Stage
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import Extra, Played
from gin_sim.simulator.runner.pool import Pool
from gin_sim.simulator.runner.progress import Bar
from gin_sim.simulator.runner.saved_strategies import describe
from gin_sim.simulator.runner.scheduler import Goal, play_stage
from gin_sim.simulator.store.folder import save_checkpoint, save_games, save_job

CHECKPOINT_SECONDS = 3.0
CHECKPOINT_SHARE = 0.05  # of the time, at most: a huge job's checkpoints are further apart

Margin = Callable[[Job, Tally], float]


class Interrupted(KeyboardInterrupt):
    def __init__(self, state: JobState) -> None:
        super().__init__(how_to_go_on(state))
        self.state = state


def how_to_go_on(state: JobState) -> str:
    if not state.folder:
        return "Nothing was saved."
    return f"To go on: gin-sim resume {shlex.quote(str(state.folder))}"


@contextmanager
def noting_signals() -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM only set a flag, so that they never land halfway through a sum."""
    flag = threading.Event()
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                restore.callback(
                    signal.signal, number, signal.signal(number, lambda *_: flag.set())
                )
        yield flag


def see_through(
    state: JobState,
    plan: "Callable[[Job, Stages], None]",
    margin: Margin | None,
    pool: Pool,
    progress: bool,
) -> None:
    """Finish the job. If it has a folder, the caller holds that folder's lock."""
    with noting_signals() as stop, Bar(progress, state.job.python) as bar:
        stages = Stages(state, margin, pool, stop, bar)
        try:
            try:
                plan(state.job, stages)
            except WorkersLost as error:
                stages.save()
                raise JobFailed(f"{error} {how_to_go_on(state)}") from None
            except (Interrupted, JobFailed):
                stages.save()
                raise
            state.finished = True
            stages.save()
        except OSError as error:
            raise JobFailed(
                f"Cannot write to {state.folder}: {error.strerror}. The last checkpoint is whole. "
                + how_to_go_on(state)
            ) from None


def _save_job(state: JobState) -> None:
    if state.folder:
        sources = [_seen_from(state.folder, source) for source in state.job.strategies]
        state.job = replace(state.job, strategies=sources)
        save_job(state.folder, state)


def _seen_from(folder: Path, source: Source) -> Source:
    """With its path from the job's folder too, so that the two can be moved together."""
    path, folder = Path(source.source), folder.resolve()
    if not path.is_absolute() or path.anchor != folder.anchor:
        return source
    return replace(source, relative=Path(os.path.relpath(path, folder)).as_posix())


class Stages:
    """What a job's plan is given, to play with."""

    def __init__(
        self, state: JobState, margin: Margin | None, pool: Pool, stop: threading.Event, bar: Bar
    ) -> None:
        self._state, self._margin, self._pool, self._stop, self._bar = (
            state,
            margin,
            pool,
            stop,
            bar,
        )
        self._stages, self._before = 0, {"games": 0, "hands": 0}
        self._strategies = 1 + max(each.strategy for each in state.job.entrants + state.job.against)
        self._next_save = time.monotonic() + CHECKPOINT_SECONDS

    @property
    def strategies(self) -> list[Strategy]:
        """Those of `Job.strategies`, loaded."""
        return self._pool.strategies

    @property
    def is_saved(self) -> bool:
        return self._state.folder is not None

    @cached_property
    def folder(self) -> Path:
        """Where to write a strategy: the job's folder, or else a temporary one that is kept."""
        return self._state.folder or Path(
            tempfile.mkdtemp(prefix=f"gin-sim-{self._state.job.kind}-")
        )

    def enlist(self, file: Path) -> Player:
        """A player for later stages, from a strategy file that the job has written."""
        strategy, state, at = catalogue.find(str(file)), self._state, self._strategies
        self._strategies += 1
        source, saved = describe(strategy, file.name), state.job.strategies[at : at + 1]
        if saved and saved[0].twin_key != source.twin_key:  # its games so far were another's
            del state.tallies[self._stages :]
        sources = [*state.job.strategies[:at], source]
        state.job = replace(state.job, strategies=sources)
        _save_job(state)
        self._pool.close()
        self._pool.start(state.job, [*self.strategies[:at], strategy])
        return Player(file.name, file.name, at, {})

    def play(
        self, stage: Stage, games: int, games_later: int = 0, extra: Extra | None = None
    ) -> Tally:
        """Play `games` at each table. `games_later` is only for the progress bar.

        In a stage with `hands_per_block`, both count hands.
        """
        state, job, tally = self._state, self._state.job, self._tally_for(stage, extra)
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
            UNDER_WAY.set()
            if played and state.folder and job.save_games:
                save_games(state.folder, state, played.sheets)
            if self._stop.is_set():
                raise Interrupted(state)
            if time.monotonic() >= self._next_save:
                self.save()
            lap = (tally.lap_end - tally.blocks) * sum(per_block[: tally.tables_waiting])
            done = self._before[unit] + tally.blocks * sum(per_block) + lap
            self._bar.show(done, self._before[unit] + expected * sum(per_block) + games_later, unit)

        goal = Goal(blocks, is_precise if job.precision else None, self._pool.keeps_state)
        play_stage(tally, goal, self._pool.workers, on_progress, extra)
        self._before[unit] += tally.blocks * sum(per_block)
        return tally

    def save(self) -> None:
        started = time.monotonic()
        if self._state.folder:
            save_checkpoint(self._state.folder, self._state)
        spent = time.monotonic() - started
        self._next_save = started + max(CHECKPOINT_SECONDS, spent / CHECKPOINT_SHARE)

    def _tally_for(self, stage: Stage, extra: Extra | None) -> Tally:
        """The saved one, unless an extended job has since chosen other tables."""
        tallies, at = self._state.tallies, self._stages
        if at == 0 and tallies and tallies[0].stage != stage:
            raise BadInput(
                f"The saved games in {self._state.folder} are not those that its manifest asks "
                "for. Restore the manifest from a copy, or start a new job."
            )
        if at == len(tallies) or tallies[at].stage != stage:
            tallies[at:] = [Tally.empty(stage)]
            tallies[at].extra = extra.start() if extra else {}
        if at == 0:  # only now is it known that the manifest may be saved
            _save_job(self._state)
        self._stages += 1
        return tallies[at]
