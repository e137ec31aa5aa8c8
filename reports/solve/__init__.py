"""What `solve` shows."""

from gin_sim.reports.improvement import gain_chart, improvement
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.solve import tables
from gin_sim.reports.study import Study


def what_the_card_does(study: Study) -> str:
    if study.summary["gain"]:
        return improvement(study, "Knocking by this card")
    if study.summary["card"]:
        return "This is the card so far. It has not been checked on fresh deals yet."
    return "There is no card yet."


def cautions(study: Study) -> list[str]:
    said = []
    if any(set(line["calls"]) == {"thin"} for line in study.summary["lines"]):
        said.append("A line marked ? on every turn is a guess. More --games would settle it.")
    if (study.summary["gain"] or {}).get("verdict") == "worse":
        said.append(
            f"A card knows only the turn, the deadwood and the outs, and {study.swept} may weigh "
            "more, such as the scores. Use the card at the table, and that player in a program."
        )
    return said


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.solve import charts

    card = ChartEntry("card", "The knock card", charts.card, ("card", "lines"))
    return [card, *gain_chart(study, "What it gains", "Before, and with the card", "gain")]


LAYOUT = Layout(
    finding=what_the_card_does,
    remarks=cautions,
    tables=(tables.card, tables.lines, tables.gain),
    at_a_glance=lambda study: [tables.lines(study), tables.gain(study)],
    charts=_charts,
    to_use=lambda study: study.summary["strategy"],
)
