"""Open a saved job, or go on with it."""

from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from gin_sim.options import read_time_limit
from gin_sim.running.kinds import check_kind, kind_of
from gin_sim.running.launch import finish, results_of
from gin_sim.running.pool import Pool
from gin_sim.running.recognising import same_strategies
from gin_sim.running.results import Results
from gin_sim.simulator.driver import storage
from gin_sim.simulator.driver.job import MOST_GAMES
from gin_sim.simulator.driver.tallies import JobState
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import read_count, read_path


def open_job(folder: str | Path) -> JobState:
    path = read_path(folder)
    state = storage.load(path)
    with storage.reading(path / storage.MANIFEST):
        check_kind(state.job)
    return state


def load(folder: str | Path) -> Results[Any]:
    """Open saved results. No strategy's code is run.

    Args:
        folder: Where a job was saved, by this release or an earlier one.

    Example:
        >>> _ = gin_sim.run(["simple"] * 3, games=30, out="thirty", report=False)
        >>> gin_sim.load("thirty").summary["games"]
        30
    """
    return Results(open_job(folder))


def resume(
    folder: str | Path,
    games: int | float | str | None = None,
    *,
    time_limit: float | str | None = None,
    workers: int | str | None = None,
    cluster: Any = None,
    report: bool = True,
    progress: bool = False,
) -> Results[Any]:
    """Finish a saved job, or extend it. This runs its strategies' code.

    Args:
        folder: Where the job is saved.
        games: Extend it to this many games a table.
        time_limit: The most seconds for one decision, in place of the job's own limit.
        workers: Threads. By default, one for each usable core.
        cluster: A Dask scheduler to play on.
        report: False writes no charts and no report.html.
        progress: Show a progress bar.

    Example:
        >>> _ = gin_sim.run(["simple"] * 3, games=30, out="growing", report=False)
        >>> gin_sim.resume("growing", games=90, report=False).summary["games"]
        90
    """
    path = read_path(folder)
    open_job(path)  # before the lock, which would leave a file in just any folder
    with storage.sole_use(path):
        state = open_job(path)
        if games is not None:
            _extend(state, read_count(str(games), "--games", MOST_GAMES))
        if time_limit is not None:
            state.job = replace(state.job, time_limit=read_time_limit(time_limit))
        if not state.finished and (go_on := kind_of(state.job).own_resume(state.job)):
            state = go_on(state, workers, cluster, progress)
        if not state.finished:
            _check_games_file(path / storage.GAMES, state)
            strategies = same_strategies(state)
            with closing(Pool(state.job, strategies, workers, cluster)) as pool:
                finish(state, pool, progress)
    return results_of(state, report)


def _extend(state: JobState, wanted: int) -> None:
    job = state.job
    if not kind_of(job).margin:
        raise BadInput(
            f"A job of `{job.kind}` cannot be extended. Leave out --games, or start a new one."
        )
    for tally in state.tallies:
        per_block = max(map(job.games_per_block, tally.stage.tables))
        if wanted <= (tally.lap_end - 1) * per_block:
            begun = tally.lap_end * per_block
            raise BadInput(f"This job is already past {wanted:,} games. Give {begun:,} or more.")
    reached = job.precision and state.finished and Results(state).summary["precision"]["reached"]
    state.job = replace(job, games=wanted, precision=None if reached else job.precision)
    state.finished = False


def _check_games_file(path: Path, state: JobState) -> None:
    if state.games_file_bytes > (path.stat().st_size if path.exists() else 0):
        raise BadInput(f"{path} has lost rows, so it cannot be added to. Restore it from a copy.")
