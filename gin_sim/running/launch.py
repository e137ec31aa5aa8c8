"""Start a new job."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from gin_sim.options import Options
from gin_sim.requests import Request
from gin_sim.running.kinds import check_kind, kind_of
from gin_sim.running.pool import Pool
from gin_sim.running.results import Results
from gin_sim.running.stages import see_through
from gin_sim.simulator.driver import storage
from gin_sim.simulator.driver.checks import check_job
from gin_sim.simulator.driver.tallies import JobState
from gin_sim.simulator.notation import read_path


def launch(request: Request, options: Options) -> Results[Any]:
    job, strategies = request
    check_job(job)
    check_kind(job)
    state, out = JobState(job), options.get("out")
    named = free_folder(out)
    pool = Pool(job, strategies, options.get("workers"), options.get("cluster"))
    with closing(pool), saving(state, out, named):
        finish(state, pool, options.get("progress", False))
    results = results_of(state, options.get("report", True))
    results._unsaved = {at: each for at, each in enumerate(strategies) if not each.source}
    return results


def free_folder(out: str | Path | bool | None) -> Path | None:
    """The folder that `out` names, if it names one."""
    named = read_path(out) if out and out is not True else None
    if named:
        storage.refuse_overwriting(named)
    return named


@contextmanager
def saving(state: JobState, out: object, named: Path | None) -> Iterator[None]:
    """Give the job a folder to itself, if it is to be saved."""
    if not out:
        yield
        return
    storage.refuse_unsaveable(state.job)
    state.folder = storage.new_folder(named, state.job.kind)
    with storage.sole_use(state.folder):
        storage.refuse_overwriting(state.folder)  # somebody may have come first
        yield


def finish(state: JobState, pool: Pool, progress: bool) -> None:
    kind = kind_of(state.job)
    see_through(state, kind.plan, kind.margin, pool, progress)


def results_of(state: JobState, report: bool) -> Results[Any]:
    results: Results[Any] = Results(state)
    if report and state.folder:
        results.write_report()
    return results
