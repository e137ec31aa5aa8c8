"""Who won by seat, and as the games went by."""

import numpy as np

from gin_sim.simulator.engine.rules import MOST_PLAYERS
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import EVERYBODY, Row


def seats(counts: Counts) -> list[Row]:
    held, rows = counts.job.seats, []
    fields = ("seat_wins", "seat_net_points", "seat_games")
    sums = np.array([counts.groups[field][:, :held, :held].T for field in fields])
    sitters = [(EVERYBODY, sums.sum(axis=2))]
    sitters += [(label, sums[:, :, at]) for at, label in enumerate(counts.labels)]
    for label, (won, netted, played) in sitters:
        if "seat_net_points" in counts.tally.unrecorded:
            netted = np.full(netted.shape, np.nan)
        shares = intervals.share(won, played, counts.blocks)
        nets = intervals.ratio(netted, played, counts.blocks)
        rows += [
            {"player": label, "seat": seat}
            | {"games": int(played[seat].sum()), "wins": int(won[seat].sum())}
            | columns(shares, seat, "win_rate")
            | columns(nets, seat, "net_points", "net_points_")
            for seat in range(held)
        ]
    return rows


def worth_of_the_cut(counts: Counts) -> Row:
    """The first seat's win rate, less the last one's."""
    wins = counts.groups["seat_wins"].sum(axis=1).T
    gap = (wins[0] - wins[counts.job.seats - 1]) / counts.games_per_block
    return columns(intervals.difference(gap, counts.blocks), (), "difference")


def settling(counts: Counts) -> list[Row]:
    tally, rows = counts.tally, []
    looks = {blocks: sums for blocks, *sums in [*tally.history, tally.so_far()]}
    for at, label in enumerate(counts.labels):
        for blocks, sums in looks.items():
            games, netted = blocks * counts.games_per_block, sums[MOST_PLAYERS:]
            is_known = netted and "net_points" not in tally.unrecorded
            rows.append(
                {"player": label, "games": games, "wins": sums[at], "win_rate": sums[at] / games}
                | {"net_points": netted[at] / games if is_known else None}
            )
    return rows
