"""A job's folder: its manifest, its latest checkpoint and, if asked for, a row for each game."""

import hashlib
import io
import itertools
import json
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import patiently, write_file
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Structures
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.store import checkpoint, migrations

MANIFEST, CHECKPOINT, GAMES = "manifest.json", "tallies.npz", "games.csv"
SAVED_MATCH = "game.json"  # of `gin-sim play`
REPORT_FILES = ("report.html", "tables", "charts")
_DAMAGE = (
    *(OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError),
    *(EOFError, zipfile.BadZipFile, zlib.error),
)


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


def _refuse_a_played_game(folder: Path) -> None:
    if os.path.isfile(folder / SAVED_MATCH):  # noqa: PTH113
        raise BadInput(f"{folder} holds a game that you played. Open it with `gin-sim play`.")


def refuse_overwriting(folder: Path) -> None:
    _refuse_a_played_game(folder)
    if any(os.path.exists(folder / name) for name in (MANIFEST, CHECKPOINT, GAMES, *REPORT_FILES)):  # noqa: PTH110
        or_resume = ", or use `gin-sim resume`" * os.path.exists(folder / MANIFEST)  # noqa: PTH110
        raise BadInput(f"{folder} already holds results. Choose another --out{or_resume}.")


def refuse_unsaveable(job: msgspec.Struct) -> None:
    """A file's name is any bytes, as from an old zip file, and a manifest is Unicode."""
    try:
        msgspec.json.encode(job)
    except UnicodeEncodeError as error:
        raise BadInput(f"The name {error.object!a} is not UTF-8 text. Rename it.") from None


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    # `play` takes it on one thread, and lets it go on another.
    lock = FileLock(folder.absolute() / ".lock", blocking=False, thread_local=False)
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


def save_job(folder: Path, state: JobState) -> None:
    """Save the manifest. A kill at any point leaves a checkpoint that fits the one on the disk."""
    manifest = msgspec.json.encode(state.job)
    state.manifests.append(_digest(json.loads(manifest)))
    save_checkpoint(folder, state)
    write_file(folder / MANIFEST, msgspec.json.format(manifest) + b"\n")
    del state.manifests[:-1]


def _digest(manifest: dict[str, Any]) -> str:
    """Of all but where the strategies' files are, which a user may well have to mend."""
    strategies = [each | {"source": "", "relative": ""} for each in manifest["strategies"]]
    text = json.dumps(manifest | {"strategies": strategies}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def save_checkpoint(folder: Path, state: JobState) -> None:
    if state.games_file_bytes:  # the rows must be on disk before a checkpoint counts them
        with patiently(lambda: (folder / GAMES).open("ab")) as games:
            os.fsync(games.fileno())
    np.savez_compressed(packed := io.BytesIO(), **checkpoint.as_arrays(state))
    write_file(folder / CHECKPOINT, packed.getvalue())


def save_games(folder: Path, state: JobState, sheets: Structures) -> None:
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
    with patiently(lambda: (folder / GAMES).open("ab")) as file:
        file.truncate(state.games_file_bytes)
        state.games_file_bytes += file.write(rows := (header + text).encode())
    if state.games_file_checksum is not None:
        state.games_file_checksum = zlib.crc32(rows, state.games_file_checksum)


def check_games_file(path: Path, state: JobState) -> None:
    """Before it is added to. Only rows that came after the last checkpoint may be cut off."""
    size, checksum = path.stat().st_size if path.exists() else 0, 0
    if size < state.games_file_bytes:
        raise BadInput(f"{path} has lost rows, so it cannot be added to. Restore it from a copy.")
    if not size:
        return
    with path.open("rb") as file:
        while chunk := file.read(min(1 << 20, state.games_file_bytes - file.tell())):
            checksum = zlib.crc32(chunk, checksum)
        is_ours = re.fullmatch(rb"" if state.finished else rb"(game,.*\n)?[-\d,\n]*", file.read())
    if not is_ours or state.games_file_checksum not in (checksum, None):
        raise BadInput(f"{path} has been edited, so it cannot be added to. Restore it from a copy.")


def load_job(folder: Path) -> JobState:
    """Saved results are JSON and plain arrays: opening them runs no strategy's code."""
    if not os.path.isfile(folder / MANIFEST):  # noqa: PTH113
        _refuse_a_played_game(folder)
        raise BadInput(f"{folder} is not a folder of saved results: it has no {MANIFEST}.")
    with reading(folder / MANIFEST):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        saved_as, digest = manifest["format"], _digest(manifest)
        job = msgspec.convert(migrations.manifest(manifest, folder), Job)
        check_job(job)
    state = JobState(job, folder=folder, manifests=[digest])
    if not (folder / CHECKPOINT).exists():
        return state
    with reading(folder / CHECKPOINT), (folder / CHECKPOINT).open("rb") as file:
        bound_to = checkpoint.restore(state, dict(np.load(file)))
    with reading(folder / MANIFEST):
        if digest not in bound_to and (bound_to or saved_as != 1):
            raise BadInput("It has been edited since its games were played.")
        if not bound_to:
            migrations.check_unbound(state)
    return state


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever is wrong with a saved file becomes one line that names it."""
    way_out = "Restore it from a copy, or play the job again."
    try:
        yield
    except migrations.TooNew as error:
        raise BadInput(
            f"{path.parent} is in a newer format ({error}). Upgrade gin-sim to open it."
        ) from None
    except (BadInput, msgspec.ValidationError) as error:
        raise BadInput(f"{path} is damaged: {str(error).rstrip('.')}. {way_out}") from None
    except _DAMAGE:
        raise BadInput(f"{path} is damaged. {way_out}") from None


@contextmanager
def claimed(out: Path | None, kind: str) -> Iterator[Path]:
    """A `new_folder` that holds no results, for the caller's sole use."""
    folder = new_folder(out, kind)
    with sole_use(folder):
        refuse_overwriting(folder)  # somebody may have come first
        yield folder
