"""Who won by seat, and as the games went by, as a report's rows.

A *seat* is the place that the cut gives a player for a game's first hand: 0 moves first, 1 deals,
and 2 sits out. Sums are kept for each *group* of deals, and an interval comes from how the groups
differ.
"""

import numpy as np

from gin_sim.simulator.engine.rules import MOST_PLAYERS
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import EVERYBODY, Row


def seats(counts: Counts) -> list[Row]:
    """Return the win rate and net points from each seat: of everybody, and then of each player."""
    size = counts.job.seats
    fields = ("seat_wins", "seat_net_points", "seat_games")
    # By field, seat, player and group.
    sums = np.array([counts.groups[field][:, :size, :size].T for field in fields])
    rows = _rows_by_seat(counts, EVERYBODY, *sums.sum(axis=2))
    for player, label in enumerate(counts.labels):
        rows += _rows_by_seat(counts, label, *sums[:, :, player])
    return rows


def _rows_by_seat(
    counts: Counts, label: str, wins: Ints, net_points: Ints, games: Ints
) -> list[Row]:
    """Return a row for each seat, from sums by seat and group."""
    was_kept = "seat_net_points" not in counts.tally.unrecorded  # by the release that saved it
    known_points = net_points if was_kept else np.full(net_points.shape, np.nan)
    win_rates = intervals.share(wins, games, counts.blocks)
    mean_points = intervals.ratio(known_points, games, counts.blocks)
    return [
        {
            "player": label,
            "seat": seat,
            "games": int(games[seat].sum()),
            "wins": int(wins[seat].sum()),
            **columns(win_rates, seat, "win_rate"),
            **columns(mean_points, seat, "net_points", "net_points_"),
        }
        for seat in range(counts.job.seats)
    ]


def worth_of_the_cut(counts: Counts) -> Row:
    """Return the first seat's win rate, less the last one's."""
    wins = counts.groups["seat_wins"].sum(axis=1).T  # by seat and group, whoever sat there
    last_seat = counts.job.seats - 1
    lead = (wins[0] - wins[last_seat]) / counts.games_per_block
    return columns(intervals.difference(lead, counts.blocks), at=(), name="difference")


def settling(counts: Counts) -> list[Row]:
    """Return each player's results as they stood at points along the job, and at its end."""
    tally = counts.tally
    # An entry has the blocks of games played so far, then three players' wins, then net points.
    entries = [*tally.history, tally.so_far()]
    sums_after = {blocks: sums for blocks, *sums in entries}  # a repeated count is kept only once
    rows = []
    for player, label in enumerate(counts.labels):
        for blocks, sums in sums_after.items():
            games = blocks * counts.games_per_block
            wins = sums[player]
            net_points = sums[MOST_PLAYERS:]  # empty in an entry from an earlier release
            has_points = bool(net_points) and "net_points" not in tally.unrecorded
            rows.append(
                {
                    "player": label,
                    "games": games,
                    "wins": wins,
                    "win_rate": wins / games,
                    "net_points": net_points[player] / games if has_points else None,
                }
            )
    return rows
