"""A job replaces only a file that it wrote, and that nobody has edited since.

A folder's ledger has the digest of each report or strategy that was written there.
"""

import hashlib
import itertools
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from gin_sim.simulator.files import patiently, write_file
from gin_sim.simulator.notes import note
from gin_sim.simulator.store.folder import REPORT_FILES

LEDGER = ".written.json"
SET_ASIDE = "earlier-report"
MOST_NAMED = 3


class _Ledger(msgspec.Struct):
    format: int = 1
    files: dict[str, list[str]] = {}  # by name. While one is being replaced, it has two digests


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _read(folder: Path) -> _Ledger:
    with suppress(OSError, msgspec.DecodeError):  # then no file there is known to be ours
        return msgspec.json.decode((folder / LEDGER).read_bytes(), type=_Ledger)
    return _Ledger()


def _may_write(folder: Path, ledger: _Ledger, name: str, data: bytes) -> bool:
    """Tell whether the name is free, or its file holds what we wrote or are about to write."""
    path = folder / name
    if not os.path.lexists(path):
        return True
    ours = [*ledger.files.get(name, ()), _digest(data)]
    return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in ours


def _write(folder: Path, ledger: _Ledger, files: Mapping[str, bytes]) -> None:
    """Write the ledger and then the files, so that a kill leaves no file that it does not know."""
    for name, data in files.items():
        previous = ledger.files.get(name, [])[-1:]
        ledger.files[name] = [*previous, _digest(data)]
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    write_file(folder / LEDGER, msgspec.json.encode(ledger))
    for name, data in files.items():
        write_file(folder / name, data, durable=not name.startswith(REPORT_FILES))


def _stems(stem: str) -> Iterator[str]:
    """Yield `stem`, `stem-2`, `stem-3` and so on."""
    return itertools.chain([stem], (f"{stem}-{copy}" for copy in itertools.count(2)))


def write_together(folder: Path, stem: str, files: Callable[[str], dict[str, bytes]]) -> Path:
    """Write files that name each other, under the first free stem, and return the first's path.

    `files` gives their names and contents for a stem.
    """
    ledger = _read(folder)

    def is_free(candidate: str) -> bool:
        contents = files(candidate)
        return all(_may_write(folder, ledger, name, data) for name, data in contents.items())

    free = next(filter(is_free, _stems(stem)))
    written = files(free)
    _write(folder, ledger, written)
    if free != stem:
        note(f"{folder / stem}.* is your own, and is left as it is. The new one is {free}.py.")
    return folder / next(iter(written))


def write_each(
    folder: Path, files: Mapping[str, bytes], predates_ledger: bool = False, quietly: bool = False
) -> list[Path]:
    """Write each file under its own name, or else under the next free name, and return the paths.

    `predates_ledger` says that the folder is from a release that kept no ledger. Nothing shows
    whether that release's report has been edited, so its files are moved aside. `quietly` leaves
    out the note on the user's own files that were left alone.
    """
    ledger = _read(folder)
    data_by_free_name = {}
    left_alone = []
    has_moved_any = False
    for name, data in files.items():
        if predates_ledger:
            was_moved = _move_aside(folder, ledger, name, data)
            has_moved_any = has_moved_any or was_moved
        free_name = _free_name(folder, ledger, name, data)
        data_by_free_name[free_name] = data
        if free_name != name:
            left_alone.append(f"{name} (see {Path(free_name).name})")
    _write(folder, ledger, data_by_free_name)
    if has_moved_any:
        note(f"The report that an earlier release made has been moved to {folder / SET_ASIDE}.")
    if left_alone and not quietly:
        _note_left_alone(folder, left_alone)
    return [folder / name for name in data_by_free_name]


def _move_aside(folder: Path, ledger: _Ledger, name: str, data: bytes) -> bool:
    """Move a file that the ledger does not know out of the way, and tell whether one was moved."""
    aside = folder / SET_ASIDE / name
    if name in ledger.files or _may_write(folder, ledger, name, data) or aside.exists():
        return False
    aside.parent.mkdir(parents=True, exist_ok=True)
    patiently(partial((folder / name).rename, aside))
    return True


def _free_name(folder: Path, ledger: _Ledger, name: str, data: bytes) -> str:
    """Return the first of `report.html`, `report-2.html` and so on that may be written."""
    stem, suffix = name.rsplit(".", 1)
    candidates = (f"{numbered}.{suffix}" for numbered in _stems(stem))
    return next(free for free in candidates if _may_write(folder, ledger, free, data))


def _note_left_alone(folder: Path, files: list[str]) -> None:
    named = ", ".join(files[:MOST_NAMED])
    if len(files) > MOST_NAMED:
        named += f", and {len(files) - MOST_NAMED} more"
    note(f"In {folder}, these are your own or edited, and are left as they are: {named}.")
