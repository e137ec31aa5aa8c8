"""The findings of a job that sets out to improve a player."""

import math

from gin_sim.reports.findings import still_possible
from gin_sim.reports.study import Study
from gin_sim.reports.wording import one_line, several
from gin_sim.simulator.analysis import sweeps
from gin_sim.simulator.analysis.measures import Measure


def improvement(study: Study, by_what: str) -> str:
    """From `before`, `after` and `gain`. `by_what` begins the sentence: "Tuning", say."""
    summary, objective = study.summary, study.objective
    gain, before = summary["gain"], objective.of(summary["before"])
    figures = (
        f"on fresh deals against {study.opposition}, it {objective.makes(summary['after'])}, "
        f"and {objective.past} {before} before"
    )
    if gain["verdict"] == "unclear":
        text = f"{by_what} made no clear difference to {study.swept}: {figures}. "
        text += still_possible(study, [gain], "four times the --games, in a new job,")
    else:
        text = f"{by_what} made {study.swept} {gain['verdict']}: {figures}. "
        text += f"The change is {objective.by(gain)}."

    other = sweeps.gain(Measure(study.job, study.tallies[-1]).other)
    if other["verdict"] not in ("unclear", gain["verdict"]):
        text += f" Measured in {objective.other.name}, it is {other['verdict']} than before: "
        text += f"the change is {objective.other.by(other)}."
    return text


def tuning(study: Study) -> str:
    if study.summary["gain"]:
        before, text = study.summary["before"], improvement(study, "Tuning")
        defaults = study.job.strategies[study.job.entrants[0].strategy].defaults
        if any(not math.isclose(value, defaults[key]) for key, value in before["values"].items()):
            text += f" A default is outside its range, so before means {one_line(before['name'])}."
        return text
    done = several(len(study.summary["generations"]), "generation")
    return f"Tuning has played {done}, and nothing has been checked on fresh deals yet."
