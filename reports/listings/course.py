"""The course of play: how hands end, how long things take, and who sits out."""

import numpy as np

from gin_sim.reports.listings.columns import Listing, counts, means, names, rates
from gin_sim.reports.listings.distributions import quantile_columns, quantiles, spelled_out
from gin_sim.reports.study import Study
from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import columns
from gin_sim.simulator.engine.records import Ints
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.tally import HAND_BINS


def _hands(study: Study) -> Ints:
    """By outcome and group. Both who played a void hand have counted it."""
    voids = study.course["void_hands"].sum(axis=1) // 2
    return np.vstack([study.course["hands"].sum(axis=(1, 2)).T, voids])


def _turns(study: Study) -> Ints:
    return study.details["hand_turns"].sum(axis=0) // 2


def outcomes(study: Study) -> Listing:
    hands, blocks = _hands(study), study.tally.group_blocks
    points = np.vstack([study.course["points"].sum(axis=(1, 2)).T, 0 * hands[Outcome.VOID]])
    shares = statistics.share(hands, hands.sum(axis=0), blocks)
    worth = statistics.ratio(points, hands, blocks)
    rows = [
        {"outcome": outcome.name.lower(), "hands": int(hands[outcome].sum())}
        | columns(shares, outcome, "share")
        | columns(worth, outcome, "mean_points", "mean_points_")
        for outcome in Outcome
    ]
    shown = [
        names("Outcome", rows, "outcome"),
        counts("Hands", rows, "hands"),
        *rates("Share", rows, "share"),
        means("Mean points", rows, "mean_points"),
    ]
    return Listing(rows, "How hands ended", shown)


def hands_played(study: Study) -> Listing:
    decided, dealt = study.course["hands"].sum(axis=3), _hands(study).sum(axis=0)
    won, lost = decided.sum(axis=2).T, decided.sum(axis=1).T
    played = won + lost + study.course["void_hands"].T
    resting = statistics.share(dealt - played, dealt, study.tally.group_blocks)
    winning = statistics.share(won, played, study.tally.group_blocks)
    rows = [
        {"player": label, "played": int(played[at].sum()), "won": int(won[at].sum())}
        | {"sat_out": int((dealt - played[at]).sum())}
        | columns(winning, at, "won_share", "won_share_")
        | columns(resting, at, "sat_out_share", "sat_out_share_")
        for at, label in enumerate(study.labels)
    ]
    shown = [
        names("Player", rows, "player"),
        counts("Played", rows, "played"),
        *rates("Won", rows, "won_share"),
        *(rates("Sat out", rows, "sat_out_share") if study.job.seats == 3 else ()),
    ]
    return Listing(rows, "Hands by player", shown)


def hand_turns(study: Study) -> Listing:
    return Listing(spelled_out(_turns(study), "turns", "hands"))


def game_hands(study: Study) -> Listing:
    return Listing(spelled_out(study.details["game_hands"], "hands", "games"))


def lengths(study: Study) -> Listing:
    hands, blocks = _hands(study).sum(axis=0), study.tally.group_blocks
    measures = {
        "turns a hand": (study.course["turns"], hands, _turns(study)),
        "hands a game": (hands, blocks * study.games_per_block, study.details["game_hands"]),
    }
    rows = [
        {"measure": measure}
        | columns(statistics.ratio(parts, wholes, blocks), (), "mean")
        | quantiles(histogram)
        for measure, (parts, wholes, histogram) in measures.items()
    ]
    shown = [names("Measure", rows, "measure"), means("Mean", rows, "mean")]
    note = "A turn is one player's draw and discard."
    if study.details["game_hands"][-1]:
        note += f" Except in the mean, games of over {HAND_BINS - 1:,} hands are counted as that."
    return Listing(rows, "Length of hands and games", shown + quantile_columns(rows), note)
