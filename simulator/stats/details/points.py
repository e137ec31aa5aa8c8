"""Points as a report's rows: by the hand, by the game, and between the players.

`counts.details` has histograms. `counts.groups` has sums for each *group* of deals, and an interval
comes from how the groups differ.
"""

import itertools

from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.details.histograms import quantiles, spelled_out
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import MEASURES, WAYS_TO_WIN, Row


def hand_points(counts: Counts) -> list[Row]:
    """Return how many hands each player won, in each way, for each number of points."""
    rows = []
    for player, label in enumerate(counts.labels):
        for way, outcome in enumerate(WAYS_TO_WIN):
            histogram = counts.details["hand_points"][player, way]
            rows += spelled_out(histogram, "points", "hands", player=label, outcome=outcome)
    return rows


def by_game(counts: Counts, field: str) -> list[Row]:
    """Return in how many games each player had each final score, or each winning margin."""
    rows = []
    for player, label in enumerate(counts.labels):
        rows += spelled_out(counts.details[field][player], "points", "games", player=label)
    return rows


def hand_quantiles(counts: Counts) -> list[Row]:
    """Return the quantiles of a hand's points, for each way to win it and each winner."""
    histograms = counts.details["hand_points"]
    return [
        {"outcome": outcome, "player": label, **quantiles(histograms[player, way])}
        for way, outcome in enumerate(WAYS_TO_WIN)
        for player, label in enumerate(counts.labels)
    ]


def score_quantiles(counts: Counts) -> list[Row]:
    """Return the quantiles of each player's final scores, and of its winning margins."""
    return [
        {"measure": measure, "player": label, **quantiles(counts.details[field][player])}
        for field, measure in MEASURES.items()
        for player, label in enumerate(counts.labels)
    ]


def point_flow(counts: Counts) -> list[Row]:
    """Return the points a game that each player won from each other, and conceded, by outcome."""
    points = counts.groups["points"].transpose(1, 2, 3, 0)  # by winner, loser, outcome and group
    flow = intervals.mean(points / counts.games_per_block, counts.blocks)
    return [
        {
            "player": counts.labels[player],
            "opponent": counts.labels[opponent],
            "outcome": outcome,
            **columns(flow, (player, opponent, way), "won", "won_"),
            **columns(flow, (opponent, player, way), "conceded", "conceded_"),
        }
        for player, opponent in itertools.permutations(range(counts.job.seats), 2)
        for way, outcome in enumerate(WAYS_TO_WIN)
    ]


def shutouts(counts: Counts) -> list[Row]:
    """Return how often each player won with a shutout, and how often it was shut out."""
    rows: list[Row] = [{"player": label} for label in counts.labels]
    for field in ("shutout_wins", "shut_out"):
        games = counts.groups[field].T  # by player and group
        rates = intervals.rate(games / counts.games_per_block, counts.blocks)
        for player, row in enumerate(rows):
            row[field] = int(games[player].sum())
            row |= columns(rates, player, f"{field}_rate", f"{field}_rate_")
    return rows
