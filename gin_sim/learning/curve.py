"""The learning curve: sums of the trial games, for each stretch of the learning."""

import numpy as np

from gin_sim.learning.practice import BLOCK_HANDS
from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import Row, columns
from gin_sim.simulator.engine.records import Floats, Ints

STRETCHES = 10


def new_curve(blocks: int) -> Floats:
    """For each stretch: its games, wins, net points, their squares, and the blocks to its end."""
    return np.zeros((min(STRETCHES, blocks), 5))


def add_trials(curve: Floats, block: int, blocks: int, results: Ints) -> None:
    stretch = curve[block * len(curve) // blocks]
    stretch[:4] += len(results), *results.sum(axis=0), (results[:, 1] ** 2).sum()
    stretch[4] = block + 1


def curve_of(curve: Floats) -> list[Row]:
    games, wins, points, squares, ends = curve[curve[:, 0] > 0].T
    won = statistics.proportion(wins / games, games)
    netted = statistics.average(points / games, squares / games, games)
    return [
        {"hands": int(end) * BLOCK_HANDS, "games": int(games[at])}
        | columns(won, at, "win_rate")
        | columns(netted, at, "net_points", "net_points_")
        for at, end in enumerate(ends)
    ]
