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
    if not os.path.lexists(path := folder / name):
        return True
    ours = [*ledger.files.get(name, ()), _digest(data)]
    return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in ours


def _write(folder: Path, ledger: _Ledger, files: Mapping[str, bytes]) -> None:
    """The ledger goes first, so that a kill at any point leaves no file that it does not know."""
    for name, data in files.items():
        ledger.files[name] = [*ledger.files.get(name, ())[-1:], _digest(data)]
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    write_file(folder / LEDGER, msgspec.json.encode(ledger))
    for name, data in files.items():
        write_file(folder / name, data, durable=not name.startswith(REPORT_FILES))


def _stems(stem: str) -> Iterator[str]:
    return itertools.chain([stem], (f"{stem}-{copy}" for copy in itertools.count(2)))


def write_together(folder: Path, stem: str, files: Callable[[str], dict[str, bytes]]) -> Path:
    """Files that name each other, under the first stem that is free. It gives the first's path."""
    ledger = _read(folder)
    free = next(
        each
        for each in _stems(stem)
        if all(_may_write(folder, ledger, *file) for file in files(each).items())
    )
    _write(folder, ledger, written := files(free))
    if free != stem:
        note(f"{folder / stem}.* is your own, and is left as it is. The new one is {free}.py.")
    return folder / next(iter(written))


def write_each(
    folder: Path, files: Mapping[str, bytes], predates_ledger: bool = False, quietly: bool = False
) -> list[Path]:
    """Each under its own name if that is free, and otherwise under the next. It gives the paths.

    An earlier release kept no ledger, so its report is moved aside, edited or not.
    """
    ledger, chosen, kept, moved = _read(folder), {}, [], False
    for name, data in files.items():
        if (
            predates_ledger
            and name not in ledger.files
            and not _may_write(folder, ledger, name, data)
            and not (aside := folder / SET_ASIDE / name).exists()
        ):
            aside.parent.mkdir(parents=True, exist_ok=True)
            patiently(partial((folder / name).rename, aside))
            moved = True
        stem, suffix = name.rsplit(".", 1)
        names = (f"{each}.{suffix}" for each in _stems(stem))
        free = next(each for each in names if _may_write(folder, ledger, each, data))
        chosen[free] = data
        if free != name:
            kept.append(f"{name} (see {Path(free).name})")
    _write(folder, ledger, chosen)
    if moved:
        note(f"The report that an earlier release made has been moved to {folder / SET_ASIDE}.")
    if kept and not quietly:
        more = f", and {len(kept) - MOST_NAMED} more" if kept[MOST_NAMED:] else ""
        named = ", ".join(kept[:MOST_NAMED]) + more
        note(f"In {folder}, these are your own or edited, and are left as they are: {named}.")
    return [folder / name for name in chosen]
