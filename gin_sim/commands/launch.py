"""Start a new job, or see a saved one through.

A `JobKind` says how one command's job is planned and summed up, and a `JobState` is the job with
all that it has counted. A *live* player is the user's own Python object, which has no file. A
*tournament* is a comparison whose strategies are loaded only in worker processes.
"""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any

from gin_sim.job_kind import JobKind
from gin_sim.request.job_request import Request
from gin_sim.request.options import Options, free_folder, read_workers
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.ahead import Rehearsal, compile_ahead
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.sources import admitted, detached
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.plugins.catalogue import built_in_names
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.rehearsals import play_no_games, seating_of
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.runner.threads import cores_for
from gin_sim.simulator.runner.workers import WorkerPool
from gin_sim.simulator.store.folder import claimed, refuse_unsaveable


def launch(
    kind: JobKind, request: Request, options: Options, pool: WorkerPool | None = None
) -> Results[Any]:
    """Check a new job, play it to its end, and return its results.

    The job is saved if the option `out` names a folder, or is True for a new folder under runs/.
    """
    job, strategies = request
    check_job(job)
    kind.refuse_nonsense(job)
    out = options.get("out")
    named_folder = free_folder(out)
    compile_ahead_for(job, options)
    # `admitted` records in the job which strategies compile. A tournament has none loaded here.
    admitted_job = admitted(job, strategies) if strategies else job
    state = JobState(admitted_job)
    for_replays = _unsaved_as_they_begin(state.job, strategies)
    with closing(pool or new_pool(options)) as pool, ExitStack() as saving:
        # Preparing the workers may refuse a player, so it is done before any folder is made.
        pool.seat(state.job, strategies)
        if out:
            refuse_unsaveable(job)
            locked_folder = claimed(named_folder, job.kind)
            state.folder = saving.enter_context(locked_folder)
        finish(kind, state, strategies, pool, options)
    results = results_of(kind, state, options)
    results._unsaved = for_replays  # a replay cannot load these strategies from any file
    return results


def compile_ahead_for(job: Job, options: Options, *its_own: Rehearsal) -> None:
    """Let spare cores compile the engine, any code of the job's own, and the built-in players."""
    cores = cores_for(read_workers(options.get("workers")))
    # This process will take the players from the first, so the others take them from the last.
    sources = [strategy.source for strategy in reversed(job.strategies)]
    players = [seating_of(source) for source in sources if source in built_in_names()]
    compile_ahead([play_no_games, *its_own, *players], cores)


def _unsaved_as_they_begin(job: Job, strategies: Sequence[Strategy]) -> dict[int, Strategy]:
    """Return the strategies that have no file, by place, with live players copied before play."""
    if not strategies:
        return {}
    with suppress(BadInput):  # a player cannot be copied, and any replay will say so
        strategies = detached(job, strategies)
    return {place: strategy for place, strategy in enumerate(strategies) if not strategy.source}


def new_pool(options: Options) -> WorkerPool:
    return WorkerPool(read_workers(options.get("workers")), options.get("cluster"))


def finish(
    kind: JobKind,
    state: JobState,
    strategies: Sequence[Strategy],
    pool: WorkerPool,
    options: Options,
) -> None:
    progress = bool(options.get("progress"))
    Stages(state, strategies, pool, kind.margin, progress).see_through(kind.plan)


def results_of(kind: JobKind, state: JobState, options: Options) -> Results[Any]:
    results: Results[Any] = Results(state, kind)
    if options.get("report", True) and state.folder:
        results.write_report()
    return results
