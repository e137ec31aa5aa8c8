"""When each player knocked, and what came of it."""

from typing import Any

import numpy as np

from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row

ENOUGH_DEALS = 30


def fewest_knocks(counts: Counts) -> int:
    """A cell with fewer is thin. A block plays each deal once in every seating."""
    return ENOUGH_DEALS * counts.games_per_block


def _cells(counts: Counts, label: str, knocks: dict[str, Any], keys: list[str]) -> list[Row]:
    """A row for each cell that has a knock. `knocks` has an axis for each of `keys`."""
    filled = np.nonzero(knocks["hands"])
    hands, undercuts, points, squares = (
        knocks[field][filled] for field in ("hands", "undercuts", "points", "squared_points")
    )
    deals = hands / counts.games_per_block
    risks = intervals.proportion(undercuts / hands, deals)
    gains = intervals.average(points / hands, squares / hands, deals)
    shares = intervals.proportion(hands / hands.sum(), deals.sum())
    return [
        {"player": label}
        | {key: int(place[at]) for key, place in zip(keys, filled, strict=True)}
        | {"hands": int(hands[at]), "undercuts": int(undercuts[at])}
        | columns(shares, at, "share", "share_")
        | columns(risks, at, "undercut_rate", "undercut_rate_")
        | columns(gains, at, "mean_points", "mean_points_")
        | {"thin": bool(hands[at] < fewest_knocks(counts))}
        for at in range(len(hands))
    ]


def rows_by(counts: Counts, *keys: str) -> list[Row]:
    summed = tuple(axis for axis, key in enumerate(("deadwood", "turn")) if key not in keys)
    rows = []
    for label, knocks in zip(counts.labels, counts.details["knocks"].copy(), strict=False):
        if "deadwood" not in keys:
            knocks[0] = 0  # gin is no choice, and would hide what knocking on a turn brings
        sums = {field: knocks[field].sum(axis=summed) for field in knocks.dtype.names}
        rows += _cells(counts, label, sums, list(keys))
    for row in rows:
        if row.get("deadwood") == 0:  # gin cannot be undercut
            row["undercut_rate_low"] = row["undercut_rate_high"] = 0.0
    return rows
