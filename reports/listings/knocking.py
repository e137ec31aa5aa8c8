"""When each player knocked, and what came of it. These describe; only a sweep shows cause."""

from typing import Any

import numpy as np

from gin_sim.reports.listings.columns import Column, Listing, counts, means, names, rates, words
from gin_sim.reports.study import Study
from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import Row, columns

ENOUGH_DEALS = 30
_KEYS = {"deadwood": "Deadwood", "turn": "Own turn"}
_ESTIMATES = ("share", "undercut_rate", "mean_points")


def fewest_knocks(study: Study) -> int:
    """A cell with fewer is thin. A block plays each deal once in every seating."""
    return ENOUGH_DEALS * study.games_per_block


def _cells(study: Study, label: str, knocks: dict[str, Any], keys: list[str]) -> list[Row]:
    """A row for each cell that has a knock. `knocks` has an axis for each of `keys`."""
    filled = np.nonzero(knocks["hands"])
    hands, undercuts, points, squares = (
        knocks[field][filled] for field in ("hands", "undercuts", "points", "squared_points")
    )
    deals = hands / study.games_per_block
    risks = statistics.proportion(undercuts / hands, deals)
    gains = statistics.average(points / hands, squares / hands, deals)
    shares = statistics.proportion(hands / hands.sum(), deals.sum())
    return [
        {"player": label}
        | {key: int(place[at]) for key, place in zip(keys, filled, strict=True)}
        | {"hands": int(hands[at]), "undercuts": int(undercuts[at])}
        | columns(shares, at, "share", "share_")
        | columns(risks, at, "undercut_rate", "undercut_rate_")
        | columns(gains, at, "mean_points", "mean_points_")
        | {"thin": bool(hands[at] < fewest_knocks(study))}
        for at in range(len(hands))
    ]


def _rows(study: Study, *keys: str) -> list[Row]:
    summed = tuple(axis for axis, key in enumerate(_KEYS) if key not in keys)
    rows = []
    for label, knocks in zip(study.labels, study.details["knocks"].copy(), strict=False):
        if "deadwood" not in keys:
            knocks[0] = 0  # gin is no choice, and would hide what knocking on a turn brings
        sums = {field: knocks[field].sum(axis=summed) for field in knocks.dtype.names}
        rows += _cells(study, label, sums, list(keys))
    for row in rows:
        if row.get("deadwood") == 0:  # gin cannot be undercut
            row["undercut_rate_low"] = row["undercut_rate_high"] = 0.0
    return rows


def _listing(study: Study, title: str, *keys: str) -> Listing:
    rows = _rows(study, *keys)
    shown = [
        names("Player", rows, "player"),
        *(Column(_KEYS[key], [str(row[key] or "gin") for row in rows]) for key in keys),
        counts("Hands", rows, "hands"),
        *rates("Undercut", rows, "undercut_rate"),
        means("Mean points", rows, "mean_points"),
        words("Sample", ("thin" * row["thin"] for row in rows)),
    ]
    note = (
        "Mean points are the knocker's, less those lost to undercuts. "
        f"A thin row has fewer than {fewest_knocks(study)} hands."
    )
    estimates = [f"{name}{end}" for name in _ESTIMATES for end in ("", "_low", "_high")]
    every_key = ["player", *keys, "hands", "undercuts", *estimates, "thin"]
    return Listing(rows, title, shown, note, every_key)


def knock_deadwood(study: Study) -> Listing:
    return _listing(study, "Knocks by deadwood", "deadwood")


def knock_turns(study: Study) -> Listing:
    return _listing(study, "Knocks by turn, gin aside", "turn")


def knock_grid(study: Study) -> Listing:
    return _listing(study, "Knocks by deadwood and turn", "deadwood", "turn")
