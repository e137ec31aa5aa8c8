"""Points: by the hand, by the game, and between the players."""

import itertools

from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.details.histograms import quantiles, spelled_out
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import MEASURES, WAYS_TO_WIN, Row


def hand_points(counts: Counts) -> list[Row]:
    rows = []
    for label, histograms in zip(counts.labels, counts.details["hand_points"], strict=False):
        for outcome, histogram in zip(WAYS_TO_WIN, histograms, strict=True):
            rows += spelled_out(histogram, "points", "hands", player=label, outcome=outcome)
    return rows


def by_game(counts: Counts, field: str) -> list[Row]:
    rows = []
    for label, histogram in zip(counts.labels, counts.details[field], strict=False):
        rows += spelled_out(histogram, "points", "games", player=label)
    return rows


def hand_quantiles(counts: Counts) -> list[Row]:
    return [
        {"outcome": outcome, "player": label} | quantiles(counts.details["hand_points"][at, way])
        for way, outcome in enumerate(WAYS_TO_WIN)
        for at, label in enumerate(counts.labels)
    ]


def score_quantiles(counts: Counts) -> list[Row]:
    return [
        {"measure": measure, "player": label} | quantiles(counts.details[field][at])
        for field, measure in MEASURES.items()
        for at, label in enumerate(counts.labels)
    ]


def point_flow(counts: Counts) -> list[Row]:
    points = counts.groups["points"].transpose(1, 2, 3, 0) / counts.games_per_block
    flow = intervals.mean(points, counts.blocks)
    return [
        {"player": counts.labels[player], "opponent": counts.labels[opponent], "outcome": outcome}
        | columns(flow, (player, opponent, way), "won", "won_")
        | columns(flow, (opponent, player, way), "conceded", "conceded_")
        for player, opponent in itertools.permutations(range(counts.job.seats), 2)
        for way, outcome in enumerate(WAYS_TO_WIN)
    ]


def shutouts(counts: Counts) -> list[Row]:
    rows: list[Row] = [{"player": label} for label in counts.labels]
    for field in ("shutout_wins", "shut_out"):
        games, key = counts.groups[field].T, f"{field}_rate"
        shares = intervals.rate(games / counts.games_per_block, counts.blocks)
        for at, row in enumerate(rows):
            row |= {field: int(games[at].sum())} | columns(shares, at, key, f"{key}_")
    return rows
