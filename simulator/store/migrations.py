"""Bring what an earlier release saved up to today's format, in memory, one format at a time.

A step works on plain JSON and arrays, so it stays true whatever becomes of today's classes. A sum
that is simply new needs no step: a checkpoint that lacks it has it marked as not recorded.
"""

import os
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import FORMAT, Job, Player, derived_seed
from gin_sim.simulator.job.tally import JobState

Data = dict[str, Any]
BEFORE_1_2 = ("1.0.0", "1.1.0")
LEVELS_SEARCHED = 3  # a job is usually in runs/NAME, under the folder that holds its strategies


class TooNew(Exception):
    """A later release saved this. Its argument is the format."""


def manifest(data: Data, folder: Path) -> Data:
    for step in _MANIFEST_STEPS[_steps_done(data["format"]) :]:
        step(data, folder)
    return data | {"format": FORMAT}


def checkpoint(index: Data, arrays: Data, job: Job) -> Data:
    for step in _CHECKPOINT_STEPS[_steps_done(index.get("format", 1)) :]:
        step(index, arrays, job)
    return index | {"format": FORMAT}


def _steps_done(saved_as: int) -> int:
    if saved_as > FORMAT:
        raise TooNew(saved_as)
    return range(1, FORMAT + 1).index(saved_as)


def _manifest_from_1(data: Data, folder: Path) -> None:
    new_rules = {"shutout_doubles": False, "tie": "defender", "ace_upcard": "gin_only"}
    data["rules"] |= new_rules | {"last_discard": False}
    for source in data["strategies"]:
        # The old digests were of source text. They still say who was seated as twins.
        source["twin_key"] = source["code_digest"] + source["data_digest"]
        source["digested_by"], source["relative"] = "", _find_moved(source["source"], folder)
    for player in data["entrants"] + data["against"]:
        player["spec"] = player["name"]

    def fingerprint(entrant: int) -> tuple[Any, ...]:
        player = data["entrants"][entrant]
        source = data["strategies"][player["strategy"]]
        return source["twin_key"], *(source["defaults"] | player["given"]).values()

    if tuning := data.pop("tuning"):
        data["settings"] = tuning | {"centred": False}
    if data["kind"] == "compare":
        data["settings"] = {"order": sorted(range(len(data["entrants"])), key=fingerprint)}


def _find_moved(source: str, folder: Path) -> str:
    """Format 1 kept only a file's absolute path. If that is gone, look for its end nearby."""
    path = PurePath(source)
    if not path.root or os.path.exists(path):  # noqa: PTH110 (never raises)
        return ""
    for first in range(1, len(path.parts)):
        for level in range(LEVELS_SEARCHED + 1):
            relative = PurePath(*[".."] * level, *path.parts[first:])
            if os.path.isfile(folder / relative):  # noqa: PTH113
                return relative.as_posix()
    return ""


def _checkpoint_from_1(index: Data, arrays: Data, job: Job) -> None:
    index["manifests"] = []
    for number, saved in enumerate(index["stages"]):
        saved["stage"]["detailed"] = len(arrays[f"details_{number}"]) > 0
        for table in saved["stage"]["tables"]:
            for player in table["players"]:
                player["spec"] = player["name"]

        # Half a lap is played again, which is simpler than converting it.
        saved["lap_end"], arrays[f"waiting_{number}"] = saved["blocks"], np.empty(0)

        old = arrays[f"totals_{number}"]
        scores = old["final_scores"][..., : job.seats]
        totals = np.zeros(old.shape, [*old.dtype.descr, ("net_points", np.int64, 3)])
        totals[list(old.dtype.names)] = old
        totals["net_points"][..., : job.seats] = job.seats * scores - scores.sum(-1, keepdims=True)
        arrays[f"totals_{number}"] = totals
        # An unfinished game settles nothing, but its scores are in those sums.
        inexact = np.flatnonzero(old["unfinished"].any(axis=1)).tolist()
        saved["unrecorded"] = {"net_points": inexact} if inexact else {}


def _manifest_from_2(data: Data, folder: Path) -> None:
    for table in [data, *data.get("settings", {}).get("also", ())]:
        table["rules"] |= {"shutout_paid_by": "all", "gin_boxes": 0, "undercut_boxes": 0}


def _checkpoint_from_2(index: Data, arrays: Data, job: Job) -> None:
    index["games_file_checksum"] = None


def _unchanged(*_: object) -> None:
    """Leave format 3 as it is. Format 4 only adds `files`, `reads_who` and the checksums."""


_MANIFEST_STEPS: list[Callable[[Data, Path], None]] = [
    _manifest_from_1,
    _manifest_from_2,
    _unchanged,
]
_CHECKPOINT_STEPS: list[Callable[[Data, Data, Job], None]] = [
    _checkpoint_from_1,
    _checkpoint_from_2,
    _unchanged,
]


def check_unbound(state: JobState) -> None:
    """Format 1 kept no digest of its manifest, but its tables repeat much of it.

    The rest, such as the rules, shows when some of the games are played again.
    """
    job, players = state.job, state.job.players

    def is_as(seated: Player, at: int) -> bool:
        ranges = {axis.key: axis.values for axis in job.axes if axis.player == at}
        ranged = {key: value for key, value in seated.given.items() if key in ranges}
        tuned = job.kind == "tune" or all(value in ranges[key] for key, value in ranged.items())
        same = seated.strategy == players[at].strategy
        return same and tuned and seated.given == players[at].given | ranged

    for tally in state.tallies[:1]:
        seated = [player for table in tally.stage.tables for player in table.players]
        matches = np.array([[is_as(each, at) for at in range(len(players))] for each in seated])
        same_seed = tally.stage.seed in (job.seed, derived_seed(job.seed, "generation 0"))
        sizes = {len(table.players) for table in tally.stage.tables}
        if not (same_seed and sizes == {job.seats} and all(matches.any(n).all() for n in (0, 1))):
            raise BadInput("It has been edited since its games were played.")
