"""A player before and after a job that sets out to improve it, on the same fresh deals."""

from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.stats import sweeps
from gin_sim.simulator.stats.measures import Measure
from gin_sim.simulator.stats.summaries import Figures, Improvement, Row

BEFORE, AFTER = 0, 1  # their tables


def gain(measure: Measure, over: int = BEFORE) -> Row:
    """Of the new player, over the one at another table."""
    sums = sweeps.under_test(measure)
    return measure.gains(sums[[AFTER]] - sums[over])[0]


def before_and_after(state: JobState, old: str, new: str | None) -> Row:
    """The keys of an `Improvement`. `old` and `new` are the two players' SPECs."""
    job, tally = state.job, state.counted[-1]
    if tally.stage.purpose != "fresh":
        return dict.fromkeys(Improvement.__annotations__)
    before, after, *_ = sweeps.points(job, tally)
    found = gain(Measure(job, tally))
    recommended = new if found["verdict"] == "better" and state.finished else old
    return {"before": before, "after": after, "gain": found, "recommended": recommended}


IMPROVEMENT_FIGURES: Figures = {
    "gain_by_other_objective": lambda state: gain(Measure(state.job, state.counted[-1]).other)
}
