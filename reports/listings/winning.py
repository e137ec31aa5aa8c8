"""Who won at one table: by player, by seat, and as the games went by."""

from gin_sim.reports.listings.columns import (
    Listing,
    both_objectives,
    counts,
    names,
    standings,
    words,
)
from gin_sim.reports.objectives import WINS
from gin_sim.reports.study import Study
from gin_sim.simulator.analysis.details import winning

SEATS = ("moves first", "deals", "sits out")


def players(study: Study) -> Listing:
    rows = study.summary["players"]
    shown = [words("Player", study.labels), counts("Wins", rows, "wins"), *standings(rows)]
    return Listing(rows, "Win rates", shown)


def seats(study: Study) -> Listing:
    rows = winning.seats(study.counts)
    shown = [
        names("Player", rows, "player"),
        words("In the first hand", (SEATS[row["seat"]] for row in rows)),
        counts("Games", rows, "games"),
        *both_objectives(rows),
    ]
    worth = WINS.lead(winning.worth_of_the_cut(study.counts))
    note = f"The highest card's worth over the lowest, in percentage points: {worth.in_full}."
    return Listing(rows, "Win rates by seat", shown, note)


def settling(study: Study) -> Listing:
    return Listing(winning.settling(study.counts))
