"""Start a new job."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from gin_sim.job_kind import JobKind
from gin_sim.request.job_request import Request
from gin_sim.request.options import Options
from gin_sim.results import Results
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.notation import read_path
from gin_sim.simulator.runner.pool import Pool
from gin_sim.simulator.runner.stages import see_through
from gin_sim.simulator.store.folder import (
    new_folder,
    refuse_overwriting,
    refuse_unsaveable,
    sole_use,
)


def launch(kind: JobKind, request: Request, options: Options) -> Results[Any]:
    job, strategies = request
    check_job(job)
    kind.refuse_nonsense(job)
    state, out = JobState(job), options.get("out")
    named = free_folder(out)
    pool = Pool(job, strategies, options.get("workers"), options.get("cluster"))
    with closing(pool), saving(state, out, named):
        finish(kind, state, pool, options.get("progress", False))
    results = results_of(kind, state, options.get("report", True))
    results._unsaved = {at: each for at, each in enumerate(strategies) if not each.source}
    return results


def free_folder(out: str | Path | bool | None) -> Path | None:
    """The folder that `out` names, if it names one."""
    named = read_path(out) if out and out is not True else None
    if named:
        refuse_overwriting(named)
    return named


@contextmanager
def saving(state: JobState, out: object, named: Path | None) -> Iterator[None]:
    """Give the job a folder to itself, if it is to be saved."""
    if not out:
        yield
        return
    refuse_unsaveable(state.job)
    state.folder = new_folder(named, state.job.kind)
    with sole_use(state.folder):
        refuse_overwriting(state.folder)  # somebody may have come first
        yield


def finish(kind: JobKind, state: JobState, pool: Pool, progress: bool) -> None:
    see_through(state, kind.plan, kind.margin, pool, progress)


def results_of(kind: JobKind, state: JobState, report: bool) -> Results[Any]:
    results: Results[Any] = Results(state, kind)
    if report and state.folder:
        results.write_report()
    return results
