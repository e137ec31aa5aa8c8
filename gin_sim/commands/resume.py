"""Open a saved job, or go on with it.

A job plays its games in *blocks*, each one set of decks in every seating. A *lap* plays the same
next blocks at every table, and a lap that has begun must be finished. A *tally* holds the sums of
one stage of the job. A job with a *precision* stops once its margin of error is that small.
"""

import pkgutil
from contextlib import closing
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from gin_sim import commands
from gin_sim.commands.launch import finish, new_pool, results_of
from gin_sim.job_kind import JobKind
from gin_sim.request.defaults import TOURNAMENT_SECONDS
from gin_sim.request.options import Options, read_time_limit
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import MOST_GAMES, Job
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.notation import read_count, read_path
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.saved_strategies import job_to_go_on, strategies_to_go_on
from gin_sim.simulator.runner.workers import WorkerPool
from gin_sim.simulator.store.folder import (
    GAMES,
    MANIFEST,
    check_games_file,
    load_job,
    reading,
    sole_use,
)


def kind_of(job: Job) -> JobKind:
    """Return the job's kind, which is the `KIND` of the command of its name."""
    command_names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if job.kind in command_names:
        command = import_module(f"{commands.__name__}.{job.kind}")
        if hasattr(command, "KIND"):
            return command.KIND
    raise BadInput(f"There is no kind of job called '{job.kind}'.")


def open_job(folder: str | PathLike[str]) -> JobState:
    path = read_path(folder)
    state = load_job(path)
    with reading(path / MANIFEST):
        kind_of(state.job).refuse_nonsense(state.job)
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
    state = open_job(folder)
    return Results(state, kind_of(state.job))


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
    # Locking leaves a file behind, so a folder that holds no job is refused first.
    open_job(path)
    with sole_use(path):
        state = open_job(path)  # read again, now that no other process can change the job
        kind = kind_of(state.job)
        options = Options(workers=workers, cluster=cluster, report=report, progress=progress)
        may_play_more = games is not None or not state.finished
        if may_play_more:
            check_games_file(path / GAMES, state)
        if games is not None:
            wanted = read_count(str(games), "--games", MOST_GAMES)
            _extend(state, wanted)
        if time_limit is not None:
            state.job = replace(state.job, time_limit=read_time_limit(time_limit))
        if not state.finished:
            with closing(new_pool(options)) as pool:
                strategies = _strategies_of(state, pool)
                finish(kind, state, strategies, pool, options)
    return results_of(kind, state, options)


def _strategies_of(state: JobState, pool: WorkerPool) -> list[Strategy]:
    """Load the job's strategies again. A tournament's are only checked, in another process."""
    if not state.job.keeps_going:
        return strategies_to_go_on(state)
    with pool.processes.one() as process:
        job = process.call(job_to_go_on, state)
    state.job = replace(job, time_limit=job.time_limit or TOURNAMENT_SECONDS)
    return []


def _extend(state: JobState, wanted: int) -> None:
    """Set the job to go on to `wanted` games a table, or refuse if it cannot."""
    job = state.job
    kind = kind_of(job)
    if not kind.margin:  # only a job that has a margin of error gains from more games
        raise BadInput(
            f"A job of `{job.kind}` cannot be extended. Leave out --games, or start a new one."
        )
    for tally in state.tallies:
        games_per_block = max(map(job.games_per_block, tally.stage.tables))
        blocks_begun = tally.lap_end  # the blocks played, once the present lap is finished
        games_begun = blocks_begun * games_per_block
        # `wanted` will be rounded up to whole blocks, so it need only reach into the last block.
        games_before_last_block = games_begun - games_per_block
        if wanted <= games_before_last_block:
            raise BadInput(
                f"This job is already past {wanted:,} games. Give {games_begun:,} or more."
            )
    precision = job.precision
    if precision and state.finished:
        results: Results[Any] = Results(state, kind)
        if results.summary["precision"]["reached"]:
            precision = None  # a precision that has been reached would stop the job again at once
    state.job = replace(job, games=wanted, precision=precision)
    state.finished = False
