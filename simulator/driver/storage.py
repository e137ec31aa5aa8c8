"""A job's folder: its manifest, its latest checkpoint and, if asked for, a row for each game."""

import itertools
import json
import os
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from gin_sim.simulator.driver.job import FORMAT, Job, Stage
from gin_sim.simulator.driver.tallies import JobState, Records, Tally
from gin_sim.simulator.errors import BadInput

MANIFEST, CHECKPOINT, GAMES = "manifest.json", "tallies.npz", "games.csv"
REPORT_FILES = ("report.html", "tables", "charts")


class _SavedStage(msgspec.Struct):
    stage: Stage
    blocks: int
    seconds: float
    history: list[list[int]]
    lap_end: int


class _Index(msgspec.Struct):
    """The part of a checkpoint that is not an array."""

    finished: bool
    games_file_bytes: int
    stages: list[_SavedStage]


def new_folder(out: Path | None, kind: str) -> Path:
    """`out`, or a new folder under runs/."""
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
            return out
        stem = time.strftime(f"%Y-%m-%d-%H%M%S-{kind}")
        for copy in itertools.count(1):
            folder = Path("runs", stem if copy == 1 else f"{stem}-{copy}")
            folder.parent.mkdir(exist_ok=True)
            try:
                folder.mkdir()
                break
            except FileExistsError:
                continue
    except OSError as error:
        raise _unwritable(out or Path("runs"), error) from None
    return folder


def _unwritable(folder: Path, error: OSError) -> BadInput:
    return BadInput(f"Cannot write to {folder}: {error.strerror}. Choose another --out.")


def refuse_overwriting(folder: Path) -> None:
    if any(os.path.exists(folder / name) for name in (MANIFEST, CHECKPOINT, GAMES, *REPORT_FILES)):  # noqa: PTH110
        raise BadInput(
            f"{folder} already holds results. Choose another --out, or use `gin-sim resume`."
        )


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise BadInput(f"Another gin-sim is working in {folder}. Let it end first.") from None
    except OSError as error:
        raise _unwritable(folder, error) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file is either replaced whole, or left as it was."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save_manifest(folder: Path, job: Job) -> None:
    with _replacing(folder / MANIFEST) as file:
        file.write(msgspec.json.format(msgspec.json.encode(job)) + b"\n")


def save_checkpoint(folder: Path, state: JobState) -> None:
    if state.games_file_bytes:  # the rows must be on disk before a checkpoint counts them
        with (folder / GAMES).open("ab") as games:
            os.fsync(games.fileno())
    stages = []
    arrays: dict[str, Any] = {}
    for number, tally in enumerate(state.tallies):
        stages.append(
            _SavedStage(tally.stage, tally.blocks, tally.seconds, tally.history, tally.lap_end)
        )
        arrays[f"totals_{number}"], arrays[f"details_{number}"] = tally.totals, tally.details
        arrays[f"waiting_{number}"] = np.concatenate([tally.totals[:0], *tally.waiting])
    index = msgspec.json.encode(_Index(state.finished, state.games_file_bytes, stages))
    with _replacing(folder / CHECKPOINT) as file:
        np.savez_compressed(file, index=np.frombuffer(index, np.uint8), **arrays)


def save_games(folder: Path, state: JobState, sheets: Records) -> None:
    """Append rows, in place of any that were written after the last checkpoint."""
    seats = range(state.job.seats)
    by_seat = {"player": "players", "score": "scores", "final_score": "final_scores"}
    columns = {"game": sheets["number"]}
    for name, field in by_seat.items():
        columns |= {f"seat_{seat}_{name}": sheets[field][:, seat] for seat in seats}
    columns |= {"winner": sheets["winner"], "hands": sheets["hands"]}

    row = ",".join(["%d"] * len(columns)) + "\n"
    text = row * len(sheets) % tuple(np.column_stack(list(columns.values())).ravel().tolist())
    header = "" if state.games_file_bytes else ",".join(columns) + "\n"
    with (folder / GAMES).open("ab") as file:
        file.truncate(state.games_file_bytes)
        written = file.write((header + text).encode())
    state.games_file_bytes += written


def load(folder: Path) -> JobState:
    """Saved results are JSON and plain arrays: opening them runs no strategy's code."""
    if not os.path.isfile(folder / MANIFEST):  # noqa: PTH113
        raise BadInput(f"{folder} is not a folder of saved results: it has no {MANIFEST}.")
    reading = MANIFEST
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise BadInput(
                f"{folder} is in a newer format ({manifest['format']}). Upgrade gin-sim to open it."
            )
        state = JobState(msgspec.convert(manifest, Job), folder=folder)
        reading = CHECKPOINT
        if (folder / CHECKPOINT).exists():
            _load_checkpoint(folder / CHECKPOINT, state)
        return state
    except BadInput:
        raise
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise BadInput(
            f"{folder / reading} is damaged. Restore it from a copy, or play the job again."
        ) from None


def _load_checkpoint(path: Path, state: JobState) -> None:
    with path.open("rb") as file, np.load(file) as arrays:
        index = msgspec.json.decode(arrays["index"].tobytes(), type=_Index)
        state.finished, state.games_file_bytes = index.finished, index.games_file_bytes
        for number, saved in enumerate(index.stages):
            tally = Tally.empty(state.job, saved.stage)
            tally.totals[...] = arrays[f"totals_{number}"]
            tally.details[...] = arrays[f"details_{number}"]
            waiting = arrays[f"waiting_{number}"]
            tally.waiting = [waiting] if len(waiting) else []
            tally.blocks, tally.lap_end = saved.blocks, saved.lap_end
            tally.seconds, tally.history = saved.seconds, saved.history
            state.games(tally)  # fails unless the tables are the manifest's
            state.tallies.append(tally)
