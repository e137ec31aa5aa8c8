"""What a module in gin_sim/jobs tells the rest of the program, as its `KIND`."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from gin_sim.reports.layout import Layout
from gin_sim.running.stages import Stages
from gin_sim.simulator.driver.job import Job
from gin_sim.simulator.driver.tallies import JobState, Tally
from gin_sim.simulator.errors import BadInput

JOBS = "gin_sim.jobs"
Resume = Callable[[JobState, Any, Any, bool], JobState]  # given workers, cluster and progress


@dataclass(frozen=True, kw_only=True)
class Kind:
    check: Callable[[Job], None]
    """Refuses a job that makes no sense, from a command line or from a saved manifest."""
    plan: Callable[[Job, Stages], None]
    """Plays the stages. It may depend only on the job and on its earlier stages' tallies, because
    resuming is running it again: the stages that were saved come back at once."""
    summarise: Callable[[JobState], Mapping[str, Any]]
    """Its own keys of the JSON. The job may be unfinished, but `state.counted` is not empty."""
    layout: Layout
    margin: Callable[[Job, Tally], float] | None = None
    """A stage's widest half-interval. Without it, a job takes no --precision and no extension."""
    saves_games: bool = False
    flags: Callable[[Job], list[str]] = lambda job: ["--games", str(job.games)]
    """Its own part of the command that plays it again."""
    own_resume: Callable[[Job], Resume | None] = lambda job: None
    """What goes on with this job, if its strategies must not be loaded in this process."""


def kind_of(job: Job) -> Kind:
    names = [module.name for module in pkgutil.iter_modules(import_module(JOBS).__path__)]
    if job.kind not in names:
        raise BadInput(f"There is no kind of job called '{job.kind}'.")
    return import_module(f"{JOBS}.{job.kind}").KIND


def check_kind(job: Job) -> None:
    kind = kind_of(job)
    if job.precision and not kind.margin:
        raise BadInput(f"{job.kind} takes no --precision. Set its effort with its own options.")
    if job.save_games and not kind.saves_games:
        raise BadInput("--save-games is for a job of one table: `run` or `odds`.")
    kind.check(job)
