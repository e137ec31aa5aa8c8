"""What `solve` shows.

It has found a *knock card*, or one for each opponent. On fresh deals it then measures three
players: the given player unchanged (`before`), the same player knocking by the card (`after`), and
the same player knocking as soon as it may (`at_once`). `study.swept` is the given player's name.

A card is made of *lines*, each with a *call* for every turn, which is "thin" if too few games bore
on it. The *objective* is wins or net points, and has the methods that put a result into words.
"""

from functools import partial

from gin_sim.reports.improvement import gain_chart, improvement, which_to_use
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.solve import tables
from gin_sim.reports.study import Study
from gin_sim.reports.terms import DEADWOOD, OUTS

_TERMS = {
    r"knock card": "A knock card is a short table that says when to knock.",
    DEADWOOD: "Deadwood is the total value of a hand's cards that are in no meld, counted here "
    "after the discard that leaves the least.",
    OUTS: "Outs are the unseen cards that would give gin. A card that would only make a meld is "
    "not counted.",
}


def what_the_card_does(study: Study) -> str:
    """Return the finding, which compares knocking by the card with knocking at once."""
    summary = study.summary
    objective = study.objective
    if not summary["gain"]:  # the job was stopped before it played the fresh deals
        so_far = "This is the card so far. It has not been checked on fresh deals yet."
        return so_far if summary["card"] else "There is no card yet."
    if not _knocks_by_its_own_rule(study):  # there is then only `before` to compare with
        cards = "these cards" if len(summary["cards"]) > 1 else "this card"
        return improvement(study, f"Knocking by {cards}")
    lead = summary["gain_over_at_once"]
    openings = {
        "better": "The knock card below beats knocking at once",
        "worse": "Knock as soon as you can, as the knock card below does worse",
        "unclear": "Knock as soon as you can, as the card below was not shown to do better",
    }
    verdict = openings[lead["verdict"]]
    return (
        f"{verdict}: on fresh deals against {study.opposition}, {study.swept} "
        f"{objective.makes(summary['after'])} by that card, and {objective.of(summary['at_once'])} "
        f"by knocking at once. The change is {objective.by(lead)}."
    )


def _knocks_by_its_own_rule(study: Study) -> bool:
    """Say whether the player that the job began with does anything but knock at once.

    The two played the same deals, so if they play alike their mean scores are the very same.
    """
    at_once = study.summary["at_once"]
    return bool(at_once) and study.summary["before"]["mean_score"] != at_once["mean_score"]


def cautions(study: Study) -> list[str]:
    """Return remarks on lines that seldom came up, and on the player's own way of knocking."""
    remarks = []
    lines = [line for card in study.summary["cards"] for line in card["lines"]]
    if any(map(tables.is_a_guess, lines)):
        remarks.append(
            "A line that seldom came up on any turn is a guess. More --games would settle it."
        )
    if _knocks_by_its_own_rule(study):
        gain = study.summary["gain"]
        objective = study.objective
        remark = (
            f"With its own knocks, {study.swept} {objective.makes(study.summary['before'])}, and "
            f"the card changes that by {objective.by(gain)}."
        )
        if gain["verdict"] == "worse":
            remark += " A program can take more into account than a knock card, such as the scores."
        remarks.append(remark)
    return remarks


def _at_a_glance(study: Study) -> list[Listing]:
    cards = [tables.lines_of(study, [card]) for card in study.summary["cards"]]
    return [*cards, tables.gain(study)]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.solve import charts

    cards = [ChartEntry("card", charts.card, ("card", "lines"))]
    if len(study.summary["cards"]) > 1:
        draw = partial(charts.card, number=1)
        cards.append(ChartEntry("second_card", draw, ("card", "lines")))
    return [*cards, *gain_chart(study, "With the card, and without it", "gain")]


LAYOUT = Layout(
    finding=what_the_card_does,
    remarks=cautions,
    tables=(tables.card, tables.lines, tables.gain),
    at_a_glance=_at_a_glance,
    charts=_charts,
    advice=which_to_use,
    opening=lambda study: [tables.to_remember(study, card) for card in study.summary["cards"]],
    terms=_TERMS,
)
