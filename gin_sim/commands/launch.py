"""Start a new job, or see a saved one through.

A `JobKind` says how one command's job is planned and summed up, and a `JobState` is the job with
all that it has counted. A *live* player is the user's own Python object, which has no file.
"""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any

from gin_sim.job_kind import JobKind
from gin_sim.request.job_request import Request
from gin_sim.request.options import Options, free_folder, read_workers
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.sources import admitted, detached
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.runner.workers import WorkerPool
from gin_sim.simulator.store.folder import claimed, refuse_unsaveable


def launch(
    kind: JobKind, request: Request, options: Options, pool: WorkerPool | None = None
) -> Results[Any]:
    """Check a new job, play it to its end, and return its results. It is saved if `out` asks."""
    job, strategies = request
    check_job(job)
    kind.refuse_nonsense(job)
    out = options.get("out")
    named_folder = free_folder(out)
    # A tournament has no strategies here, since only its workers load them.
    state = JobState(admitted(job, strategies) if strategies else job)
    for_replays = _unsaved_as_they_begin(state.job, strategies)
    with closing(pool or new_pool(options)) as pool, ExitStack() as saving:
        pool.seat(state.job, strategies)  # first, so that a refusal leaves no folder
        if out:
            refuse_unsaveable(job)
            state.folder = saving.enter_context(claimed(named_folder, job.kind))
        finish(kind, state, strategies, pool, options)
    results = results_of(kind, state, options)
    results._unsaved = for_replays
    return results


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
