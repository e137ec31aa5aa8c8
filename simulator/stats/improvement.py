"""A player before and after a job that sets out to improve it, on the same fresh deals."""

import numpy as np

from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import Tally
from gin_sim.simulator.stats import sweeps
from gin_sim.simulator.stats.measures import Measure
from gin_sim.simulator.stats.summaries import Figures, Row


def gain(measure: Measure) -> Row:
    """Of the second of two tables over the first."""
    before, after = sweeps.under_test(measure)
    (test,) = measure.verdicts(np.array([after - before]))
    return test | {"verdict": {"a": "better", "b": "worse"}.get(test["verdict"], "unclear")}


def before_and_after(job: Job, tallies: list[Tally]) -> Row:
    """`before`, `after` and `gain`, from the stage that plays those two on fresh deals."""
    for tally in tallies:
        if tally.stage.purpose == "fresh":
            before, after = sweeps.points(job, tally)
            return {"before": before, "after": after, "gain": gain(Measure(job, tally))}
    return {"before": None, "after": None, "gain": None}


IMPROVEMENT_FIGURES: Figures = {
    "gain_by_other_objective": lambda state: gain(Measure(state.job, state.counted[-1]).other)
}
