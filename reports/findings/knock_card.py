"""The findings of a job that solves a knock card."""

from gin_sim.reports.findings.improvement import improvement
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
