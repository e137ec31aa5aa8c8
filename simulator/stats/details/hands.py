"""The course of play: how hands end, how long things take, and who sits out."""

import numpy as np

from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.details.histograms import quantiles, spelled_out
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row


def _hands(counts: Counts) -> Ints:
    """By outcome and group. Both who played a void hand have counted it."""
    voids = counts.groups["void_hands"].sum(axis=1) // 2
    return np.vstack([counts.groups["hands"].sum(axis=(1, 2)).T, voids])


def _turns(counts: Counts) -> Ints:
    return counts.details["hand_turns"].sum(axis=0) // 2


def outcomes(counts: Counts) -> list[Row]:
    hands, blocks = _hands(counts), counts.blocks
    points = np.vstack([counts.groups["points"].sum(axis=(1, 2)).T, 0 * hands[Outcome.VOID]])
    shares = intervals.share(hands, hands.sum(axis=0), blocks)
    worth = intervals.ratio(points, hands, blocks)
    return [
        {"outcome": outcome.name.lower(), "hands": int(hands[outcome].sum())}
        | columns(shares, outcome, "share")
        | columns(worth, outcome, "mean_points", "mean_points_")
        for outcome in Outcome
    ]


def hands_played(counts: Counts) -> list[Row]:
    decided, dealt = counts.groups["hands"].sum(axis=3), _hands(counts).sum(axis=0)
    won, lost = decided.sum(axis=2).T, decided.sum(axis=1).T
    played = won + lost + counts.groups["void_hands"].T
    resting = intervals.share(dealt - played, dealt, counts.blocks)
    winning = intervals.share(won, played, counts.blocks)
    return [
        {"player": label, "played": int(played[at].sum()), "won": int(won[at].sum())}
        | {"sat_out": int((dealt - played[at]).sum())}
        | columns(winning, at, "won_share", "won_share_")
        | columns(resting, at, "sat_out_share", "sat_out_share_")
        for at, label in enumerate(counts.labels)
    ]


def lengths(counts: Counts) -> list[Row]:
    hands, blocks = _hands(counts).sum(axis=0), counts.blocks
    measures = {
        "turns a hand": (counts.groups["turns"], hands, _turns(counts)),
        "hands a game": (hands, blocks * counts.games_per_block, counts.details["game_hands"]),
    }
    return [
        {"measure": measure}
        | columns(intervals.ratio(parts, wholes, blocks), (), "mean")
        | quantiles(histogram)
        for measure, (parts, wholes, histogram) in measures.items()
    ]


def hand_turns(counts: Counts) -> list[Row]:
    return spelled_out(_turns(counts), "turns", "hands")


def game_hands(counts: Counts) -> list[Row]:
    return spelled_out(counts.details["game_hands"], "hands", "games")
