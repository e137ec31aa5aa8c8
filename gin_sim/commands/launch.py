"""Start a new job, or see a saved one through."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any

from gin_sim.job_kind import JobKind
from gin_sim.request.job_request import Request
from gin_sim.request.options import Options, free_folder, read_workers
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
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
    job, strategies = request
    check_job(job)
    kind.refuse_nonsense(job)
    out = options.get("out")
    named = free_folder(out)
    state = JobState(admitted(job, strategies) if strategies else job)
    as_they_began = strategies
    with suppress(BadInput):  # then so does a replay say that a player cannot be copied
        as_they_began = strategies and detached(state.job, strategies)
    with closing(pool or new_pool(options)) as pool, ExitStack() as saving:
        pool.seat(state.job, strategies)  # first, so that a refusal leaves no folder
        if out:
            refuse_unsaveable(job)
            state.folder = saving.enter_context(claimed(named, job.kind))
        finish(kind, state, strategies, pool, options)
    results = results_of(kind, state, options)
    results._unsaved = {at: each for at, each in enumerate(as_they_began) if not each.source}
    return results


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
