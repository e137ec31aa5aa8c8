"""When each player knocked, and what came of it. These describe; only a sweep shows cause."""

from gin_sim.reports.listings.columns import Column, Listing, counts, means, names, rates, words
from gin_sim.reports.study import Study
from gin_sim.simulator.analysis.details.knocks import fewest_knocks, rows_by

_KEYS = {"deadwood": "Deadwood", "turn": "Own turn"}
_ESTIMATES = ("share", "undercut_rate", "mean_points")


def _listing(study: Study, title: str, *keys: str) -> Listing:
    rows = rows_by(study.counts, *keys)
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
        f"A thin row has fewer than {fewest_knocks(study.counts)} hands."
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
