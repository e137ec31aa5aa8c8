"""What a module in gin_sim/commands tells the rest of the program, as its `KIND`."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from gin_sim.reports.layout import Layout
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.command_lines import count_flags
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.stats.summaries import Figures


@dataclass(frozen=True, kw_only=True)
class JobKind:
    name: str
    check: Callable[[Job], None]
    """Refuses a job that makes no sense, from a command line or from a saved manifest."""
    plan: Callable[[Job, Stages], None]
    """Plays the stages. It may depend only on the job and on its earlier stages' tallies, because
    resuming is running it again: the stages that were saved come back at once."""
    summarise: Callable[[JobState], Mapping[str, Any]]
    """Its own keys of the JSON. The job may be unfinished, but `state.counted` is not empty."""
    layout: Layout
    figures: Figures = field(default_factory=dict)
    margin: Callable[[Job, Tally], float] | None = None
    """A stage's widest half-interval. Without it, a job takes no --precision and no extension."""
    saves_games: bool = False
    flags: Callable[[Job], list[str]] = count_flags
    """Its own part of the command that plays it again."""

    def refuse_nonsense(self, job: Job) -> None:
        if job.precision and not self.margin:
            raise BadInput(f"{job.kind} takes no --precision. Set its effort with its own options.")
        if job.save_games and not self.saves_games:
            raise BadInput("--save-games is for a job of one table: `run` or `odds`.")
        self.check(job)

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (f"gin_sim.commands.{self.name}:KIND",)
