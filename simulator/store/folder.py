"""A job's folder: its manifest, its latest checkpoint and, if asked for, a row for each game.

The *manifest* says what was asked for, and the *checkpoint* holds the sums so far. A checkpoint
names the digests of the manifests that it is for, so that an edited manifest is noticed.
"""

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
from typing import Any, BinaryIO

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import patiently, write_file
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Structures
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.store import checkpoint, migrations

MANIFEST = "manifest.json"
CHECKPOINT = "tallies.npz"
GAMES = "games.csv"
SAVED_MATCH = "game.json"  # of `gin-sim play`
REPORT_FILES = ("report.html", "tables", "charts")
_CHUNK_BYTES = 1 << 20  # games.csv is read in pieces, as it may not fit in memory
# What a kill can leave in games.csv after the last checkpoint: perhaps the header, and then rows.
_UNCOUNTED_ROWS = re.compile(rb"(game,.*\n)?[-\d,\n]*")
_DAMAGE = (
    *(OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError),
    *(EOFError, zipfile.BadZipFile, zlib.error),
)


def new_folder(out: Path | None, kind: str) -> Path:
    """Make the folder `out`, or else a new one under runs/, and return it."""
    try:
        if not out:
            return _dated_folder(kind)
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(out or Path("runs"), error) from None
    return out


def _dated_folder(kind: str) -> Path:
    """Make a folder that is named for the time, with a number if that name is taken."""
    stem = time.strftime(f"%Y-%m-%d-%H%M%S-{kind}")
    folder = Path("runs", stem)
    folder.parent.mkdir(exist_ok=True)
    copies = itertools.count(2)
    while True:
        try:
            folder.mkdir()
            return folder
        except FileExistsError:
            folder = Path("runs", f"{stem}-{next(copies)}")


def _unwritable(folder: Path, error: OSError) -> BadInput:
    return BadInput(f"Cannot write to {folder}: {error.strerror}. Choose another --out.")


def _refuse_a_saved_match(folder: Path) -> None:
    if os.path.isfile(folder / SAVED_MATCH):  # noqa: PTH113
        raise BadInput(f"{folder} holds a game that you played. Open it with `gin-sim play`.")


def refuse_overwriting(folder: Path) -> None:
    _refuse_a_saved_match(folder)
    if any(os.path.exists(folder / name) for name in (MANIFEST, CHECKPOINT, GAMES, *REPORT_FILES)):  # noqa: PTH110
        has_a_job = os.path.exists(folder / MANIFEST)  # noqa: PTH110
        or_resume = ", or use `gin-sim resume`" if has_a_job else ""
        raise BadInput(f"{folder} already holds results. Choose another --out{or_resume}.")


def refuse_unsaveable(job: msgspec.Struct) -> None:
    """Refuse a job with a file name that is not Unicode, as one from an old zip file can be."""
    try:
        msgspec.json.encode(job)
    except UnicodeEncodeError as error:
        raise BadInput(f"The name {error.object!a} is not UTF-8 text. Rename it.") from None


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Lock the folder against any other gin-sim, or refuse if one has it."""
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
    """Return a digest of all but the strategies' paths, which a user may well have to mend."""
    strategies = [source | {"source": "", "relative": ""} for source in manifest["strategies"]]
    text = json.dumps(manifest | {"strategies": strategies}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def save_checkpoint(folder: Path, state: JobState) -> None:
    if state.games_file_bytes:  # the rows must be on disk before a checkpoint counts them
        with patiently(lambda: (folder / GAMES).open("ab")) as games:
            os.fsync(games.fileno())
    packed = io.BytesIO()
    np.savez_compressed(packed, **checkpoint.as_arrays(state))
    write_file(folder / CHECKPOINT, packed.getvalue())


def save_games(folder: Path, state: JobState, sheets: Structures) -> None:
    """Append a row to games.csv for each game's score sheet.

    `state.games_file_bytes` is the length of the rows that the job has counted. Anything after that
    was left by a job that was killed after its last checkpoint, and is cut off first.
    """
    columns = _game_columns(sheets, state.job.seats)
    header = "" if state.games_file_bytes else ",".join(columns) + "\n"
    row_format = ",".join(["%d"] * len(columns)) + "\n"
    by_game_and_column = np.column_stack(list(columns.values()))
    numbers = by_game_and_column.ravel().tolist()
    format_of_all_rows = row_format * len(sheets)  # one call then formats every row, for speed
    rows = format_of_all_rows % tuple(numbers)
    data = (header + rows).encode()
    # `patiently` tries again for a while if another program is holding the file.
    with patiently(lambda: (folder / GAMES).open("ab")) as file:
        file.truncate(state.games_file_bytes)
        bytes_written = file.write(data)
        state.games_file_bytes += bytes_written
    if state.games_file_checksum is not None:  # a job in an older format has no checksum
        state.games_file_checksum = zlib.crc32(data, state.games_file_checksum)


def _game_columns(sheets: Structures, seats: int) -> dict[str, Any]:
    """Return the columns of games.csv by name, each with a number for each game."""
    columns = {"game": sheets["number"]}
    by_seat = {"player": "players", "score": "scores", "final_score": "final_scores"}
    for name, field in by_seat.items():
        for seat in range(seats):
            columns[f"seat_{seat}_{name}"] = sheets[field][:, seat]
    columns["winner"] = sheets["winner"]
    columns["hands"] = sheets["hands"]
    return columns


def check_games_file(path: Path, state: JobState) -> None:
    """Refuse to add to a games.csv that is not as the job left it.

    The start of the file, which the last checkpoint counted, must match the saved checksum if there
    is one. Adding rows cuts off the rest, so the rest may hold only rows that the job itself wrote.
    """
    size = path.stat().st_size if path.exists() else 0
    if size < state.games_file_bytes:
        raise BadInput(f"{path} has lost rows, so it cannot be added to. Restore it from a copy.")
    if not size:
        return
    with path.open("rb") as file:
        checksum = _checksum_of_start(file, state.games_file_bytes)
        rest = file.read()
    is_start_ours = state.games_file_checksum is None or state.games_file_checksum == checksum
    # A finished job has counted every row that it wrote, so nothing may follow those rows.
    is_rest_ours = rest == b"" if state.finished else _UNCOUNTED_ROWS.fullmatch(rest)
    if not (is_start_ours and is_rest_ours):
        raise BadInput(f"{path} has been edited, so it cannot be added to. Restore it from a copy.")


def _checksum_of_start(file: BinaryIO, size: int) -> int:
    """Read the file's first `size` bytes, and return their CRC-32."""
    checksum = 0
    while chunk := file.read(min(_CHUNK_BYTES, size - file.tell())):
        checksum = zlib.crc32(chunk, checksum)
    return checksum


def load_job(folder: Path) -> JobState:
    """Open a saved job. It is only JSON and plain arrays, so no strategy's code is run."""
    if not os.path.isfile(folder / MANIFEST):  # noqa: PTH113
        _refuse_a_saved_match(folder)
        raise BadInput(f"{folder} is not a folder of saved results: it has no {MANIFEST}.")
    with reading(folder / MANIFEST):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        saved_format = manifest["format"]
        digest = _digest(manifest)  # taken now, since the migration changes the manifest in place
        in_todays_format = migrations.manifest(manifest, folder)
        job = msgspec.convert(in_todays_format, Job)
        check_job(job)
    state = JobState(job, folder=folder, manifests=[digest])
    if not (folder / CHECKPOINT).exists():
        return state
    with reading(folder / CHECKPOINT), (folder / CHECKPOINT).open("rb") as file:
        arrays = dict(np.load(file))
        expected_digests = checkpoint.restore(state, arrays)  # this also fills in the state's sums
    with reading(folder / MANIFEST):
        if saved_format == 1 and not expected_digests:
            # Format 1 kept no digests, so the manifest is checked against the saved tables instead.
            migrations.check_unbound(state)
        elif digest not in expected_digests:
            raise BadInput("It has been edited since its games were played.")
    return state


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever is wrong with a saved file into one line that names it."""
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
    """Give a `new_folder` that holds no results, for the caller's sole use."""
    folder = new_folder(out, kind)
    with sole_use(folder):
        refuse_overwriting(folder)  # somebody may have come first
        yield folder
