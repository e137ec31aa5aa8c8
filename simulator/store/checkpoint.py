"""A job's sums as the named arrays of a checkpoint, and back."""

import json
from typing import Any

import msgspec
import numpy as np

from gin_sim.simulator.job.manifest import FORMAT, Stage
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
    arrays: dict[str, Any] = {}
    for number, tally in enumerate(state.tallies):
        arrays[f"totals_{number}"], arrays[f"details_{number}"] = tally.totals, tally.details
        arrays[f"waiting_{number}"] = np.concatenate([tally.totals[:0], *tally.waiting])
        arrays |= {f"extra_{number}_{name}": array for name, array in tally.extra.items()}
    stages = [msgspec.convert(tally, _SavedStage, from_attributes=True) for tally in state.tallies]
    games_file = state.games_file_bytes, state.games_file_checksum
    index = _Index(FORMAT, state.manifests, state.finished, *games_file, stages)
    return arrays | {"index": np.frombuffer(msgspec.json.encode(index), np.uint8)}


def restore(state: JobState, arrays: dict[str, Any]) -> list[str]:
    """Fill in the state, and give the digests of the manifests that the checkpoint is for."""
    job, saved_index = state.job, json.loads(arrays["index"].tobytes())
    index = msgspec.convert(migrations.checkpoint(saved_index, arrays, job), _Index)
    state.finished, state.games_file_bytes = index.finished, index.games_file_bytes
    state.games_file_checksum = index.games_file_checksum
    for number, saved in enumerate(index.stages):
        for table in saved.stage.tables:
            coherent(amended(job.rules, table.rules))
            for player in table.cast:
                check_player(job, player)
        tally, prefix = Tally.empty(saved.stage), f"extra_{number}_"
        every_table = list(range(len(saved.stage.tables)))
        lacking = _copy(tally.totals, arrays[f"totals_{number}"])
        lacking += _copy(tally.details, arrays[f"details_{number}"])
        tally.unrecorded = saved.unrecorded | dict.fromkeys(lacking, every_table)
        if len(waiting := arrays[f"waiting_{number}"]):
            tally.waiting = [new_totals(len(waiting))]
            _copy(tally.waiting[0], waiting)
        tally.extra = {
            name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)
        }
        tally.blocks, tally.lap_end = saved.blocks, saved.lap_end
        tally.seconds, tally.history = saved.seconds, saved.history
        state.tallies.append(tally)
    return index.manifests


def _copy(target: Structures, saved: Structures) -> list[str]:
    """Copy field by field, and name the fields that were not saved."""
    if target.shape != saved.shape:
        raise ValueError("the arrays do not fit their stage")
    lacking = []
    for name in target.dtype.names or ():
        if name not in (saved.dtype.names or ()):
            lacking.append(name)
        elif target.dtype[name].base.names:
            lacking += _copy(target[name], saved[name])
        else:
            target[name] = saved[name]
    return lacking if target.size else []
