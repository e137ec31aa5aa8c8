"""What `tune` shows."""

import math
from functools import partial

from gin_sim.reports.improvement import fresh_deals, gain_chart, improvement, which_to_use
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listing import Listing, both_objectives, counts
from gin_sim.reports.study import Study
from gin_sim.reports.wording import several
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.notes import quoted


def what_tuning_did(study: Study) -> str:
    """Return the finding, or how far the search has got."""
    if study.summary["gain"]:
        text = improvement(study, "Tuning")
        before = study.summary["before"]
        defaults = study.job.strategies[study.job.entrants[0].strategy].defaults
        start = study.job.settings.get("start", {})
        meant = defaults | start
        if any(not math.isclose(value, meant[key]) for key, value in before["values"].items()):
            what = "value" if start else "default"
            stand_in = one_line(before["name"])
            text += f" A {what} is outside its range, so {stand_in} stands for the old player."
        return text
    done = several(len(study.summary["generations"]), "generation")
    return f"Tuning has played {done}, and nothing has been checked on fresh deals yet."


def advice(study: Study) -> str:
    """Say which player to use, and where the new one is written."""
    lines = [which_to_use(study)]
    if study.summary["strategy"]:
        lines.append(f"The new player as a file: {one_line(quoted(study.summary['strategy']))}")
    return "\n".join(lines)


def tuning(study: Study) -> Listing:
    return fresh_deals(study)


def generations(study: Study) -> Listing:
    rows = study.summary["generations"]
    shown = [counts("Generation", rows, "generation"), *both_objectives(rows, "Mean win rate")]
    return Listing(rows, "The candidates of each generation", shown)


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.improvement.charts import progress

    caption = (
        f"Each generation is one round of the search, which tries several settings of "
        f"{study.swept}. This is their mean {study.objective.noun} against {study.opposition}."
    )
    across = "generation", "Generation"
    draw = partial(progress, title="How the search went", caption=caption, across=across)
    gain = gain_chart(study, "Before and after tuning", "tuning")
    return [*gain, ChartEntry("search", draw, ("generations",))]


LAYOUT = Layout(
    finding=what_tuning_did,
    tables=(tuning, generations),
    at_a_glance=lambda study: [tuning(study) if study.summary["gain"] else generations(study)],
    charts=_charts,
    advice=advice,
)
