"""What `solve` shows."""

from functools import partial

from gin_sim.reports.improvement import gain_chart, improvement, which_to_use
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.solve import tables
from gin_sim.reports.study import Study
from gin_sim.reports.terms import DEADWOOD, OUTS

_TERMS = {
    DEADWOOD: "Deadwood is the total value of a hand's cards that are in no meld, counted here "
    "after the discard that leaves the least.",
    OUTS: "Outs are the unseen cards that would give gin. A card that would only make a meld is "
    "not counted.",
}


def what_the_card_does(study: Study) -> str:
    summary, objective = study.summary, study.objective
    if not summary["gain"]:
        so_far = "This is the card so far. It has not been checked on fresh deals yet."
        return so_far if summary["card"] else "There is no card yet."
    if not _knocks_by_its_own_rule(study):
        return improvement(
            study, "Knocking by these cards" if summary["cards"][1:] else "Knocking by this card"
        )
    lead = summary["gain_over_at_once"]
    verdict = {
        "better": "The knock card below beats knocking at once",
        "worse": "Knock as soon as you can, as the knock card below does worse",
        "unclear": "Knock as soon as you can, as the card below was not shown to do better",
    }[lead["verdict"]]
    return (
        f"{verdict}: on fresh deals against {study.opposition}, {study.swept} "
        f"{objective.makes(summary['after'])} by that card, and {objective.of(summary['at_once'])} "
        f"by knocking at once. The change is {objective.by(lead)}."
    )


def _knocks_by_its_own_rule(study: Study) -> bool:
    """Whether the player that the job began with does anything but knock at once."""
    before, at_once = study.summary["before"], study.summary["at_once"]
    return bool(at_once) and before["mean_score"] != at_once["mean_score"]


def cautions(study: Study) -> list[str]:
    said = []
    lines = [line for each in study.summary["cards"] for line in each["lines"]]
    if any(set(line["calls"]) == {"thin"} for line in lines):
        said.append("A line marked ? on every turn is a guess. More --games would settle it.")
    if _knocks_by_its_own_rule(study):
        gain, objective = study.summary["gain"], study.objective
        said.append(
            f"With its own knocks, {study.swept} {objective.makes(study.summary['before'])}, and "
            f"the card changes that by {objective.by(gain)}."
        )
        if gain["verdict"] == "worse":
            said[-1] += " A program can weigh more than a card does, such as the scores."
    return said


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.solve import charts

    cards = [ChartEntry("card", charts.card, ("card", "lines"))]
    if study.summary["cards"][1:]:
        draw = partial(charts.card, number=1)
        cards.append(ChartEntry("second_card", draw, ("card", "lines")))
    return [*cards, *gain_chart(study, "With the card, and without it", "gain")]


LAYOUT = Layout(
    finding=what_the_card_does,
    remarks=cautions,
    tables=(tables.card, tables.lines, tables.gain),
    at_a_glance=lambda study: [
        *(tables.lines_of(study, [each]) for each in study.summary["cards"]),
        tables.gain(study),
    ],
    charts=_charts,
    advice=which_to_use,
    terms=_TERMS,
)
