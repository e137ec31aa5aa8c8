"""What `train` shows: its finding, its learning curve, and the gain on fresh deals."""

from functools import partial

from gin_sim.reports.improvement import fresh_deals, gain_chart, improvement, newcomer, which_to_use
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listing import Listing, both_objectives, counts
from gin_sim.reports.study import Study
from gin_sim.reports.wording import several


def finding(study: Study) -> str:
    if study.summary["gain"]:
        if study.job.settings["from_scratch"]:
            return newcomer(study, "The player that learned from scratch")
        return improvement(study, "Training")
    done = several(study.summary["hands"], "hand")
    return f"Training has played {done}, and nothing has been checked on fresh deals yet."


def remarks(study: Study) -> list[str]:
    gain = study.summary["gain"]
    cautions = []
    if gain and gain["verdict"] != "better":
        cautions.append("More --hands would let it learn more.")
    if gain and not study.summary["self_play"]:
        cautions.append(
            "It learned against these opponents alone, and may be weak against any others."
        )
    return cautions


def training(study: Study) -> Listing:
    return fresh_deals(study)


def curve(study: Study) -> Listing:
    rows = study.summary["curve"]
    shown = [counts("Hands", rows, "hands"), counts("Games", rows, "games"), *both_objectives(rows)]
    note = "Each row sums up the trial games since the row before, while the player was learning."
    return Listing(rows, "The learning curve", shown, note)


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.improvement.charts import progress

    caption = (
        f"The learner's {study.objective.noun} against {study.opposition}. Each dot sums up the "
        "trial games since the dot before."
    )
    across = "hands", "Hands learned from"
    draw = partial(progress, title="How the learning went", caption=caption, across=across)
    gain = gain_chart(study, "Before and after training", "training")
    return [*gain, ChartEntry("curve", draw, ("curve",))]


LAYOUT = Layout(
    finding=finding,
    tables=(training, curve),
    at_a_glance=lambda study: [training(study) if study.summary["gain"] else curve(study)],
    charts=_charts,
    remarks=remarks,
    advice=which_to_use,
)
