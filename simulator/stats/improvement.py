"""A player before and after a job that sets out to improve it: `tune`, `solve` or `train`.

Such a job ends with a stage on *fresh* deals, which its search never saw. There the old player and
the new one each have a table, and play the same deals.
"""

from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.stats import sweeps
from gin_sim.simulator.stats.measures import Measure
from gin_sim.simulator.stats.summaries import Figures, Improvement, Row

BEFORE, AFTER = 0, 1  # their tables


def gain(measure: Measure, over: int = BEFORE) -> Row:
    """Return the new player's lead over the player at another table, with its verdict."""
    sums = sweeps.under_test(measure)
    lead = sums[[AFTER]] - sums[over]  # a family of one difference
    return measure.gains(lead)[0]


def before_and_after(state: JobState, old: str, new: str | None) -> Row:
    """Return the keys of an `Improvement`. `old` and `new` are the two players' SPECs."""
    tally = state.counted[-1]
    if tally.stage.purpose != "fresh":
        return dict.fromkeys(Improvement.__annotations__)
    results = sweeps.points(state.job, tally)
    lead = gain(Measure(state.job, tally))
    is_proven = lead["verdict"] == "better" and state.finished
    return {
        "before": results[BEFORE],
        "after": results[AFTER],
        "gain": lead,
        "recommended": new if is_proven else old,
    }


def _gain_by_other_objective(state: JobState) -> Row:
    return gain(Measure(state.job, state.counted[-1]).other)


IMPROVEMENT_FIGURES: Figures = {"gain_by_other_objective": _gain_by_other_objective}
