"""See a job through: its stages in turn, with checkpoints, progress and a clean stop."""

import shlex
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from gin_sim.plans import PLANS
from gin_sim.progress import Bar
from gin_sim.reports.summary import widest_margin
from gin_sim.simulator.driver import storage
from gin_sim.simulator.driver.batches import Played, warm_up
from gin_sim.simulator.driver.job import Job, Stage
from gin_sim.simulator.driver.runner import Goal, play_stage
from gin_sim.simulator.driver.tallies import JobState, Tally
from gin_sim.simulator.driver.workers import Threads, Workers, usable_cores
from gin_sim.simulator.errors import BadInput, JobFailed, WorkersLost
from gin_sim.simulator.notation import read_count
from gin_sim.simulator.plugins.strategy import Strategy

CHECKPOINT_SECONDS = 3.0
CHECKPOINT_SHARE = 0.05  # of the time, at most: a huge job's checkpoints are further apart
MOST_THREADS = 1024


class Interrupted(KeyboardInterrupt):
    def __init__(self, state: JobState) -> None:
        super().__init__(how_to_go_on(state))
        self.state = state


def how_to_go_on(state: JobState) -> str:
    if not state.folder:
        return "Nothing was saved."
    return f"To go on: gin-sim resume {shlex.quote(str(state.folder))}"


@contextmanager
def start_workers(
    job: Job, strategies: Sequence[Strategy], count: Any, cluster: Any
) -> Iterator[Workers]:
    """Workers for the job, with its strategies compiled and found sound."""
    workers: Workers
    if cluster is not None:
        if count is not None:
            raise BadInput(
                "--workers counts local threads, and a cluster has its own. Give one of them."
            )
        try:
            from gin_sim.simulator.driver.cluster import Cluster
        except ImportError:
            raise BadInput(
                '--cluster needs Dask. In gin-sim\'s folder, run: pip install ".[cluster]"'
            ) from None

        workers = Cluster(job, strategies, cluster)
    else:
        # Python runs one thread at a time, and a breakpoint wants the terminal to itself.
        usual = 1 if job.python else usable_cores()
        threads = read_count(str(usual if count is None else count), "--workers", MOST_THREADS)
        workers = Threads(job, strategies, threads)
    with closing(workers):
        warm_up(job, strategies)
        yield workers


@contextmanager
def _noting_signals() -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM only set a flag, so that they never land halfway through a sum."""
    flag = threading.Event()
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                restore.callback(
                    signal.signal, number, signal.signal(number, lambda *_: flag.set())
                )
        yield flag


def play(state: JobState, workers: Workers, progress: bool) -> None:
    """Finish the state's job. If it has a folder, the caller holds that folder's lock."""
    with _noting_signals() as stop, Bar(progress, state.job.python) as bar:
        sitting = _Sitting(state, workers, stop, bar)
        try:
            if state.folder:
                # Killed between the two, a job is never marked finished with games still to play.
                if state.tallies:
                    sitting.save()
                storage.save_manifest(state.folder, state.job)
            try:
                PLANS[state.job.kind](state.job, sitting.play)
            except WorkersLost as error:
                sitting.save()
                raise JobFailed(f"{error} {how_to_go_on(state)}") from None
            except (Interrupted, JobFailed):
                sitting.save()
                raise
            state.finished = True
            sitting.save()
        except OSError as error:
            raise JobFailed(
                f"Cannot write to {state.folder}: {error.strerror}. The last checkpoint is whole. "
                + how_to_go_on(state)
            ) from None


class _Sitting:
    """One unbroken spell of play."""

    def __init__(self, state: JobState, workers: Workers, stop: threading.Event, bar: Bar) -> None:
        self._ledger, self._workers, self._stop, self._bar = state, workers, stop, bar
        self._stages = self._games_before = 0
        self._next_save = time.monotonic() + CHECKPOINT_SECONDS

    def save(self) -> None:
        started = time.monotonic()
        if self._ledger.folder:
            storage.save_checkpoint(self._ledger.folder, self._ledger)
        spent = time.monotonic() - started
        self._next_save = started + max(CHECKPOINT_SECONDS, spent / CHECKPOINT_SHARE)

    def _tally_for(self, stage: Stage) -> Tally:
        """The saved one, unless an extended job has since chosen other tables."""
        tallies, at = self._ledger.tallies, self._stages
        if at == len(tallies) or tallies[at].stage != stage:
            tallies[at:] = [Tally.empty(self._ledger.job, stage)]
        self._stages += 1
        return tallies[at]

    def play(self, stage: Stage, games: int, games_later: int = 0) -> Tally:
        state, job, tally = self._ledger, self._ledger.job, self._tally_for(stage)
        per_block = [job.games_per_block(table) for table in stage.tables]
        blocks = expected = -(-games // max(per_block))

        def is_precise(tally: Tally) -> bool:
            nonlocal expected
            excess = 100 * widest_margin(job, tally) / (job.precision or 1)
            expected = min(blocks, int(tally.blocks * excess**2) + 1)
            return excess <= 1

        def on_progress(played: Played | None) -> None:
            if played and state.folder and job.save_games:
                storage.save_games(state.folder, state, played.sheets)
            if self._stop.is_set():
                raise Interrupted(state)
            if time.monotonic() >= self._next_save:
                self.save()
            lap = (tally.lap_end - tally.blocks) * sum(per_block[: tally.tables_waiting])
            done = self._games_before + tally.blocks * sum(per_block) + lap
            self._bar.show(done, self._games_before + expected * sum(per_block) + games_later)

        play_stage(
            tally, Goal(blocks, is_precise if job.precision else None), self._workers, on_progress
        )
        self._games_before += tally.blocks * sum(per_block)
        return tally
