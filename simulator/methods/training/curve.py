"""The learning curve: sums of the trial games, for each stretch of the learning."""

import numpy as np

from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.methods.training.practice import BLOCK_HANDS
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row

POINTS = 10


def new_curve(blocks: int) -> Floats:
    """For each stretch: its games, wins, net points, their squares, and the blocks to its end."""
    return np.zeros((min(POINTS, blocks), 5))


def add_trials(curve: Floats, block: int, blocks: int, results: Ints) -> None:
    stretch = curve[block * len(curve) // blocks]
    stretch[:4] += len(results), *results.sum(axis=0), (results[:, 1] ** 2).sum()
    stretch[4] = block + 1


def curve_of(curve: Floats) -> list[Row]:
    games, wins, points, squares, ends = curve[curve[:, 0] > 0].T
    won = intervals.proportion(wins / games, games)
    netted = intervals.average(points / games, squares / games, games)
    return [
        {"hands": int(end) * BLOCK_HANDS, "games": int(games[at])}
        | columns(won, at, "win_rate")
        | columns(netted, at, "net_points", "net_points_")
        for at, end in enumerate(ends)
    ]
