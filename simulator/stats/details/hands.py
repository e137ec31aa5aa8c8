"""The course of play, as a report's rows: how hands end, how long things take, and who sits out.

Sums are kept for each *group* of deals, and an interval comes from how the groups differ. The
fields "hands" and "points" of `counts.groups` are by group, winner, loser and winning outcome.
"""

import numpy as np

from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.details.histograms import quantiles, spelled_out
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row

_WINNER, _LOSER, _OUTCOME = 1, 2, 3  # those axes


def _hands_by_outcome(counts: Counts) -> Ints:
    """Return the numbers of hands, by outcome and group. The last outcome is a void hand."""
    won = counts.groups["hands"].sum(axis=(_WINNER, _LOSER)).T
    void = counts.groups["void_hands"].sum(axis=1) // 2  # both of its players have counted each
    return np.vstack([won, void])


def _histogram_of_turns(counts: Counts) -> Ints:
    """Return how many hands took each number of turns. Both of its players have counted each."""
    return counts.details["hand_turns"].sum(axis=0) // 2


def outcomes(counts: Counts) -> list[Row]:
    """Return a row for each way that a hand ends, with its share and its mean points."""
    hands = _hands_by_outcome(counts)
    points_of_won = counts.groups["points"].sum(axis=(_WINNER, _LOSER)).T
    points_of_void = np.zeros_like(hands[Outcome.VOID])
    points = np.vstack([points_of_won, points_of_void])
    shares = intervals.share(hands, hands.sum(axis=0), counts.blocks)
    mean_points = intervals.ratio(points, hands, counts.blocks)
    return [
        {
            "outcome": outcome.name.lower(),
            "hands": int(hands[outcome].sum()),
            **columns(shares, outcome, "share"),
            **columns(mean_points, outcome, "mean_points", "mean_points_"),
        }
        for outcome in Outcome
    ]


def hands_played(counts: Counts) -> list[Row]:
    """Return a row for each player, with the hands that it played, won and sat out."""
    dealt = _hands_by_outcome(counts).sum(axis=0)  # by group
    decided = counts.groups["hands"].sum(axis=_OUTCOME)
    # These four are by player and group.
    won = decided.sum(axis=_LOSER).T
    lost = decided.sum(axis=_WINNER).T
    played = won + lost + counts.groups["void_hands"].T
    sat_out = dealt - played

    won_shares = intervals.share(won, played, counts.blocks)
    sat_out_shares = intervals.share(sat_out, dealt, counts.blocks)
    return [
        {
            "player": label,
            "played": int(played[player].sum()),
            "won": int(won[player].sum()),
            "sat_out": int(sat_out[player].sum()),
            **columns(won_shares, player, "won_share", "won_share_"),
            **columns(sat_out_shares, player, "sat_out_share", "sat_out_share_"),
        }
        for player, label in enumerate(counts.labels)
    ]


def lengths(counts: Counts) -> list[Row]:
    """Return the mean and the quantiles of the turns in a hand, and of the hands in a game."""
    turns = counts.groups["turns"]
    hands = _hands_by_outcome(counts).sum(axis=0)
    games = counts.blocks * counts.games_per_block

    def row(measure: str, parts: Ints, wholes: Ints, histogram: Ints) -> Row:
        mean = intervals.ratio(parts, wholes, counts.blocks)
        return {"measure": measure, **columns(mean, at=(), name="mean"), **quantiles(histogram)}

    return [
        row("turns a hand", turns, hands, _histogram_of_turns(counts)),
        row("hands a game", hands, games, counts.details["game_hands"]),
    ]


def hand_turns(counts: Counts) -> list[Row]:
    """Return how many hands took each number of turns."""
    return spelled_out(_histogram_of_turns(counts), "turns", "hands")


def game_hands(counts: Counts) -> list[Row]:
    """Return how many games took each number of hands."""
    return spelled_out(counts.details["game_hands"], "hands", "games")
