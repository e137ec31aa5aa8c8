"""A job's sums as the named arrays of a checkpoint, and back.

A job is played in *stages*, and each has a `Tally` of its sums. The arrays of stage 0 are
`totals_0`, `details_0`, `waiting_0` (the totals of a round of tables that is half played) and
`extra_0_NAME` (what its kind of job counts for itself). All else is JSON, in the array `index`.
"""

import json
from typing import Any

import msgspec
import numpy as np

from gin_sim.simulator.job.manifest import FORMAT, Job, Stage
from gin_sim.simulator.job.rulebook import amended, coherent
from gin_sim.simulator.job.tally import JobState, Structures, Tally, new_totals
from gin_sim.simulator.job.validation import check_player
from gin_sim.simulator.store import migrations


class _SavedStage(msgspec.Struct):
    stage: Stage
    blocks: int
    seconds: float
    history: list[list[int]]
    lap_end: int
    unrecorded: dict[str, list[int]]


class _Index(msgspec.Struct):
    """The part of a checkpoint that is not an array."""

    format: int
    manifests: list[str]
    finished: bool
    games_file_bytes: int
    games_file_checksum: int | None
    stages: list[_SavedStage]


def as_arrays(state: JobState) -> dict[str, Any]:
    """Return all that a job has counted, as the arrays to save."""
    arrays: dict[str, Any] = {}
    for number, tally in enumerate(state.tallies):
        arrays[f"totals_{number}"] = tally.totals
        arrays[f"details_{number}"] = tally.details
        # `concatenate` needs at least one array, and `tally.waiting` may be an empty list.
        no_tables = tally.totals[:0]
        arrays[f"waiting_{number}"] = np.concatenate([no_tables, *tally.waiting])
        for name, array in tally.extra.items():
            arrays[f"extra_{number}_{name}"] = array
    # Each `_SavedStage` takes its fields from the tally's attributes of the same names.
    stages = [msgspec.convert(tally, _SavedStage, from_attributes=True) for tally in state.tallies]
    index = _Index(
        format=FORMAT,
        manifests=state.manifests,
        finished=state.finished,
        games_file_bytes=state.games_file_bytes,
        games_file_checksum=state.games_file_checksum,
        stages=stages,
    )
    index_json = msgspec.json.encode(index)
    arrays["index"] = np.frombuffer(index_json, np.uint8)
    return arrays


def restore(state: JobState, arrays: dict[str, Any]) -> list[str]:
    """Fill in the state, and give the digests of the manifests that the checkpoint is for."""
    saved_index = json.loads(arrays["index"].tobytes())
    index = msgspec.convert(migrations.checkpoint(saved_index, arrays, state.job), _Index)
    state.finished = index.finished
    state.games_file_bytes = index.games_file_bytes
    state.games_file_checksum = index.games_file_checksum
    for number, saved in enumerate(index.stages):
        _check_tables(state.job, saved.stage)
        state.tallies.append(_restored_tally(saved, number, arrays))
    return index.manifests


def _check_tables(job: Job, stage: Stage) -> None:
    """Refuse a saved stage whose rules or players the job could not have had."""
    for table in stage.tables:
        coherent(amended(job.rules, table.rules))
        for player in table.cast:
            check_player(job, player)


def _restored_tally(saved: _SavedStage, number: int, arrays: dict[str, Any]) -> Tally:
    """Return the tally of the stage with this number, with a note of any sums that it lacks."""
    tally = Tally.empty(saved.stage)
    tally.blocks = saved.blocks
    tally.lap_end = saved.lap_end
    tally.seconds = saved.seconds
    tally.history = saved.history

    # `_copy` fills in the tally, and names the fields that the saving release did not yet have.
    lacking = _copy(tally.totals, arrays[f"totals_{number}"])
    lacking += _copy(tally.details, arrays[f"details_{number}"])
    # `unrecorded` maps a field's name to the numbers of the tables at which it was not kept.
    every_table = list(range(len(saved.stage.tables)))
    tally.unrecorded = saved.unrecorded | dict.fromkeys(lacking, every_table)

    waiting = arrays[f"waiting_{number}"]
    if len(waiting):
        waiting_totals = new_totals(len(waiting))
        _copy(waiting_totals, waiting)
        tally.waiting = [waiting_totals]

    prefix = f"extra_{number}_"
    for name, array in arrays.items():
        if name.startswith(prefix):
            tally.extra[name.removeprefix(prefix)] = array
    return tally


def _copy(target: Structures, saved: Structures) -> list[str]:
    """Copy field by field, and name the fields that were not saved."""
    if target.shape != saved.shape:
        raise ValueError("the arrays do not fit their stage")
    lacking = []
    for name in target.dtype.names or ():
        if name not in (saved.dtype.names or ()):
            lacking.append(name)
        elif target.dtype[name].base.names:  # the field has fields of its own
            lacking += _copy(target[name], saved[name])
        else:
            target[name] = saved[name]
    return lacking if target.size else []
