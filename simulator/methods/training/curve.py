"""The learning curve: sums of the trial games, for each stretch of the learning."""

import numpy as np

from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.methods.training.practice import BLOCK_HANDS
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row

STRETCHES = 10

# A curve has a row for each stretch, with these columns. A job saves it as it is.
GAMES = 0
WINS = 1
NET_POINTS = 2
SQUARED_POINTS = 3
BLOCKS_DONE = 4  # since the learning began
COLUMNS = 5


def new_curve(blocks: int) -> Floats:
    """Return an empty curve for a course of so many blocks."""
    return np.zeros((min(STRETCHES, blocks), COLUMNS))


def add_trials(curve: Floats, block: int, blocks: int, trials: Ints) -> None:
    """Count one block's trial games. Each has a row: whether it was won, and its net points."""
    wins, net_points = trials.T
    stretch = curve[block * len(curve) // blocks]
    stretch[GAMES] += len(trials)
    stretch[WINS] += wins.sum()
    stretch[NET_POINTS] += net_points.sum()
    stretch[SQUARED_POINTS] += (net_points**2).sum()
    stretch[BLOCKS_DONE] = block + 1


def curve_of(curve: Floats) -> list[Row]:
    """Return the win rate and the net points, with their intervals, of each stretch so far."""
    begun = curve[curve[:, GAMES] > 0]
    games = begun[:, GAMES]
    win_rates = intervals.proportion(begun[:, WINS] / games, games)
    mean_points = begun[:, NET_POINTS] / games
    mean_squares = begun[:, SQUARED_POINTS] / games
    net_points = intervals.average(mean_points, mean_squares, games)
    return [
        {
            "hands": int(stretch[BLOCKS_DONE]) * BLOCK_HANDS,
            "games": int(stretch[GAMES]),
            **columns(win_rates, number, "win_rate"),
            **columns(net_points, number, "net_points", "net_points_"),
        }
        for number, stretch in enumerate(begun)
    ]
