"""Bring what an earlier release saved up to today's format, in memory, one format at a time.

A step works on plain JSON and arrays, so it stays true whatever becomes of today's classes. A sum
that is simply new needs no step: a checkpoint that lacks it has it marked as not recorded.

The *manifest* says what a job was asked for. The *checkpoint* has its sums as arrays, and an
*index* in JSON that describes each stage. A *lap* plays the same deals at every table of a stage,
and *twins* are players with the same code and parameters.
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
    """Return how many steps a file of this format needs no more. A ValueError means no format."""
    if saved_as > FORMAT:
        raise TooNew(saved_as)
    return range(1, FORMAT + 1).index(saved_as)


def _manifest_from_1(data: Data, folder: Path) -> None:
    """Give a manifest the rules and fields that format 2 added, with the values that it implied."""
    data["rules"] |= {
        "shutout_doubles": False,
        "tie": "defender",
        "ace_upcard": "gin_only",
        "last_discard": False,
    }
    for source in data["strategies"]:
        # Format 1 seated players as twins if both of these digests were equal.
        source["twin_key"] = source["code_digest"] + source["data_digest"]
        # Its digests were of source text, and this empty value stops their comparison with today's.
        source["digested_by"] = ""
        source["relative"] = _find_moved(source["source"], folder)
    for player in data["entrants"] + data["against"]:
        player["spec"] = player["name"]  # in format 1, a name was always the strategy as typed

    tuning = data.pop("tuning")  # the settings of a `tune` job, and empty for any other job
    if tuning:
        data["settings"] = tuning | {"centred": False}
    if data["kind"] == "compare":
        data["settings"] = {"order": _order_of_entrants(data)}


def _order_of_entrants(data: Data) -> list[int]:
    """Return the entrants' places as format 1 ordered them: by digests, and then by parameters."""

    def fingerprint(entrant: int) -> tuple[Any, ...]:
        player = data["entrants"][entrant]
        source = data["strategies"][player["strategy"]]
        parameters = source["defaults"] | player["given"]
        return source["twin_key"], *parameters.values()

    return sorted(range(len(data["entrants"])), key=fingerprint)


def _find_moved(source: str, folder: Path) -> str:
    """Return a path from the folder to a strategy's file that has moved, or else "" for none.

    Format 1 kept only the absolute path. If that is gone, ever shorter ends of it are looked for in
    the folder and those above it.
    """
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
    """Give a checkpoint the fields that format 2 added, and work out its net points."""
    index["manifests"] = []  # format 1 kept no digests of its manifests
    for number, saved in enumerate(index["stages"]):
        saved["stage"]["detailed"] = len(arrays[f"details_{number}"]) > 0
        for table in saved["stage"]["tables"]:
            for player in table["players"]:
                player["spec"] = player["name"]  # a name was always the strategy as typed

        # The sums of an unfinished lap are dropped, as playing it again is simpler than converting.
        saved["lap_end"] = saved["blocks"]
        arrays[f"waiting_{number}"] = np.empty(0)

        old = arrays[f"totals_{number}"]
        arrays[f"totals_{number}"] = _with_net_points(old, job.seats)
        # An unfinished game pays no net points, but its scores are in the old totals. So the net
        # points of a table that has such a game cannot be worked out.
        has_unfinished_games = old["unfinished"].any(axis=1)  # by table
        inexact_tables = np.flatnonzero(has_unfinished_games).tolist()
        saved["unrecorded"] = {"net_points": inexact_tables} if inexact_tables else {}


def _with_net_points(old: Any, seats: int) -> Any:
    """Return the totals, by table and group, with each player's lead over the others added up."""
    totals = np.zeros(old.shape, [*old.dtype.descr, ("net_points", np.int64, 3)])
    totals[list(old.dtype.names)] = old
    scores = old["final_scores"][..., :seats]
    totals["net_points"][..., :seats] = seats * scores - scores.sum(-1, keepdims=True)
    return totals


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
    """Refuse a manifest of format 1 that does not fit the first stage of its checkpoint.

    A checkpoint of format 1 has no digest to bind it to its manifest, but its tables repeat much of
    the manifest. Any other edit, such as to the rules, shows when some games are played again.
    """
    if not state.tallies:
        return
    job = state.job
    stage = state.tallies[0].stage
    seated = [player for table in stage.tables for player in table.players]
    places = range(len(job.players))
    # There is a row for each player who was seated, and a column for each in the manifest.
    matches = np.array([[_could_be(job, place, player) for place in places] for player in seated])
    # The first stage has the job's own seed, except in `tune`, which derives one a generation.
    has_the_seed = stage.seed in (job.seed, derived_seed(job.seed, "generation 0"))
    has_the_seats = {len(table.players) for table in stage.tables} == {job.seats}
    all_listed_were_seated = matches.any(axis=0).all()
    all_seated_are_listed = matches.any(axis=-1).all()
    has_the_players = all_listed_were_seated and all_seated_are_listed
    if not (has_the_seed and has_the_seats and has_the_players):
        raise BadInput("It has been edited since its games were played.")


def _could_be(job: Job, place: int, seated: Player) -> bool:
    """Tell whether the manifest's player at `place`, with values from its ranges, is `seated`."""
    player = job.players[place]
    ranges = {axis.key: axis.values for axis in job.axes if axis.player == place}
    varied = {key: value for key, value in seated.given.items() if key in ranges}
    # A range of `tune` lists only its two ends.
    is_in_range = job.kind == "tune" or all(value in ranges[key] for key, value in varied.items())
    has_the_values = seated.given == player.given | varied
    return seated.strategy == player.strategy and is_in_range and has_the_values
