"""The course of play: how hands end, how long things take, and who sits out."""

from gin_sim.reports.listings.columns import Listing, counts, means, names, quantile_columns, rates
from gin_sim.reports.study import Study
from gin_sim.simulator.analysis.details import course
from gin_sim.simulator.engine.tally import HAND_BINS


def outcomes(study: Study) -> Listing:
    rows = course.outcomes(study.counts)
    shown = [
        names("Outcome", rows, "outcome"),
        counts("Hands", rows, "hands"),
        *rates("Share", rows, "share"),
        means("Mean points", rows, "mean_points"),
    ]
    return Listing(rows, "How hands ended", shown)


def hands_played(study: Study) -> Listing:
    rows = course.hands_played(study.counts)
    shown = [
        names("Player", rows, "player"),
        counts("Played", rows, "played"),
        *rates("Won", rows, "won_share"),
        *(rates("Sat out", rows, "sat_out_share") if study.job.seats == 3 else ()),
    ]
    return Listing(rows, "Hands by player", shown)


def hand_turns(study: Study) -> Listing:
    return Listing(course.hand_turns(study.counts))


def game_hands(study: Study) -> Listing:
    return Listing(course.game_hands(study.counts))


def lengths(study: Study) -> Listing:
    rows = course.lengths(study.counts)
    shown = [names("Measure", rows, "measure"), means("Mean", rows, "mean")]
    note = "A turn is one player's draw and discard."
    if study.counts.details["game_hands"][-1]:
        note += f" Except in the mean, games of over {HAND_BINS - 1:,} hands are counted as that."
    return Listing(rows, "Length of hands and games", shown + quantile_columns(rows), note)
