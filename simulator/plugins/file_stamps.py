"""Which files a strategy reads as it loads, so as to tell when one of them has changed."""

import hashlib
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, NamedTuple

from gin_sim.simulator.plugins.owners import LOADED, is_authors
from gin_sim.simulator.plugins.syntax import meaning_of_file

MOST_BYTES_COMPARED = 1_000_000  # each time that `ask` looks for an edit
_CATALOGUE = f"{__package__}.catalogue"  # which loads every strategy
_READ: ContextVar[list[str] | None] = ContextVar("read", default=None)


class Stamp(NamedTuple):
    """A file as it was when it was read."""

    contents: str  # a digest of its bytes
    meaning: (
        str  # a digest of its code, without remarks or layout; for data, the same as `contents`
    )
    status: tuple[int, int]  # its time and its size


Stamps = dict[Path, Stamp]


def _note_reading(event: str, arguments: tuple[Any, ...]) -> None:
    read = _READ.get() if event == "open" else None
    if read is None:
        return
    file, _, flags = arguments
    is_for_reading = not isinstance(file, int) and not flags & (os.O_WRONLY | os.O_RDWR)
    if is_for_reading and not _is_a_librarys_own_business():
        read.append(os.fsdecode(file))


def _is_a_librarys_own_business() -> bool:
    """Tell whether a library is being imported, or code compiled, since the author's last line.

    What those read, such as their settings and caches, is no part of the strategy. It would also
    differ from one process to the next.
    """
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module = frame.f_globals.get("__name__", "")
        if module == _CATALOGUE or module.startswith(LOADED):
            return False
        is_top_level = frame.f_code.co_name == "<module>"
        if is_top_level and is_authors(frame.f_code.co_filename, None):
            return False
        if is_top_level or module.startswith(("numba.", "gin_sim.simulator.jit.")):
            return True
    return False


@cache
def _listen() -> None:
    sys.addaudithook(_note_reading)


@contextmanager
def noting_files() -> Iterator[list[str]]:
    """Give a list, to which each file is added as this thread opens it for reading."""
    _listen()
    read: list[str] = []
    outer = _READ.get()
    token = _READ.set(read)
    try:
        yield read
    finally:
        _READ.reset(token)
        if outer is not None:  # another strategy is loading this one
            outer.extend(read)


def stamps_of(files: list[str], home: Path | None) -> Stamps:
    """Stamp those of the files that are the author's. An installed strategy's are under `home`."""
    stamps: Stamps = {}
    for file in files:
        with suppress(ValueError):  # unless it is a module's bytecode
            file = source_from_cache(file)
        path = Path(file).absolute()
        if path not in stamps and is_authors(str(path), home):
            with suppress(OSError):  # it has looked for a file that is not there
                stamps[path] = _stamp(path)
    return stamps


def _stamp(path: Path) -> Stamp:
    status = _status(path)
    contents = _digest(path) if path.is_file() else ""  # a device, such as /dev/urandom, has none
    meaning = meaning_of_file(path.read_bytes()) if path.suffix.lower() == ".py" else ""
    return Stamp(
        contents, hashlib.sha256(meaning.encode()).hexdigest() if meaning else contents, status
    )


def _status(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def are_unchanged(stamps: Stamps) -> bool:
    """Tell quickly whether the files are as they were."""
    try:
        return all(_is_unchanged(path, stamp) for path, stamp in stamps.items())
    except OSError:
        return False


def _is_unchanged(path: Path, stamp: Stamp) -> bool:
    """Compare a small file's bytes, since two quick edits can leave the same time and size."""
    _, size = status = _status(path)
    return (
        _digest(path) == stamp.contents
        if 0 < size <= MOST_BYTES_COMPARED
        else status == stamp.status
    )
