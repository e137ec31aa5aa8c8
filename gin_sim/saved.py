"""Going: use gin_sim.running.recognising."""

from typing import Any

from gin_sim.running import recognising
from gin_sim.simulator.driver.tallies import JobState


def same_strategies(job: Any) -> Any:
    return recognising.same_strategies(JobState(job))
