"""When each player knocked, and what came of it, as a report's rows.

Knocks are counted by player, deadwood and the knocker's own turn, and a gin counts as a knock with
no deadwood. A *cell* is one deadwood, one turn, or one of each. A *block* of games plays each deal
once in every seating, so a cell's intervals count deals, and not hands, as independent trials.
"""

from typing import Any

import numpy as np

from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row

ENOUGH_DEALS = 30
AXES = ("deadwood", "turn")  # of one player's knocks
GIN = 0  # its deadwood


def fewest_knocks(counts: Counts) -> int:
    """Return how many knocks a cell needs. One with fewer is marked as thin."""
    return ENOUGH_DEALS * counts.games_per_block


def rows_by(counts: Counts, *keys: str) -> list[Row]:
    """Return a row for each player and cell.

    `keys` name the AXES that a cell has, and the knocks are summed over any other axis.
    """
    other_axes = tuple(axis for axis, key in enumerate(AXES) if key not in keys)
    rows = []
    for player, label in enumerate(counts.labels):
        knocks = counts.details["knocks"][player].copy()
        if "deadwood" not in keys:
            # Gins are left out, since nobody chooses gin, and they would hide what a knock brings.
            knocks[GIN] = 0
        # Each field of the structured array is one count, such as hands, undercuts or points.
        sums = {field: knocks[field].sum(axis=other_axes) for field in knocks.dtype.names}
        rows += _cells(counts, label, sums, keys)
    for row in rows:
        if row.get("deadwood") == GIN:  # gin cannot be undercut, so its rate is exactly 0
            row["undercut_rate_low"] = row["undercut_rate_high"] = 0.0
    return rows


def _cells(counts: Counts, label: str, sums: dict[str, Any], keys: tuple[str, ...]) -> list[Row]:
    """Return a row for each cell in which a player knocked. Each sum has an axis for each key."""
    has_knocks = sums["hands"] > 0
    hands = sums["hands"][has_knocks]
    undercuts = sums["undercuts"][has_knocks]
    points = sums["points"][has_knocks]
    squared_points = sums["squared_points"][has_knocks]

    deals = hands / counts.games_per_block
    shares = intervals.proportion(hands / hands.sum(), trials=deals.sum())
    undercut_rates = intervals.proportion(undercuts / hands, trials=deals)
    mean_points = intervals.average(points / hands, squared_points / hands, trials=deals)
    # A cell's indices are its deadwood or turn or both. The cells are in the order of `hands`.
    cells = np.argwhere(has_knocks).tolist()
    # `columns` gives a cell's estimate under `name`, and its interval's ends under `prefix`.
    return [
        {
            "player": label,
            **dict(zip(keys, cell, strict=True)),
            "hands": int(hands[at]),
            "undercuts": int(undercuts[at]),
            **columns(shares, at, name="share", prefix="share_"),
            **columns(undercut_rates, at, name="undercut_rate", prefix="undercut_rate_"),
            **columns(mean_points, at, name="mean_points", prefix="mean_points_"),
            "thin": bool(hands[at] < fewest_knocks(counts)),
        }
        for at, cell in enumerate(cells)
    ]
