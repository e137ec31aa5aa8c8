"""Which files a strategy reads as it loads, so as to tell when one of them has changed."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from gin_sim.simulator.plugins.owners import is_authors

Stamps = dict[Path, object]
MOST_BYTES_COMPARED = 1_000_000
_READ: ContextVar[list[str] | None] = ContextVar("read", default=None)


def _note_reading(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (read := _READ.get()) is not None:
        file, _, flags = arguments
        if not (isinstance(file, int) or flags & (os.O_WRONLY | os.O_RDWR)):
            read.append(os.fsdecode(file))


@cache
def _listen() -> None:
    sys.addaudithook(_note_reading)


def _stamp(path: Path) -> object:
    """A small file's digest, since two quick edits can leave the same time and size."""
    with suppress(OSError):
        status = path.stat()
        if 0 < status.st_size <= MOST_BYTES_COMPARED:
            return hashlib.sha256(path.read_bytes()).hexdigest()
        return status.st_mtime_ns, status.st_size
    return None


@contextmanager
def noting_files() -> Iterator[Stamps]:
    """Gives a dict, which in the end has a stamp for each of the author's files that was read."""
    _listen()
    read: list[str] = []
    stamps: Stamps = {}
    token = _READ.set(read)
    try:
        yield stamps
    finally:
        _READ.reset(token)
        (_READ.get() or []).extend(read)  # for a file that loads this one
    for file in read:
        with suppress(ValueError):  # unless it is a module's bytecode
            file = source_from_cache(file)
        if is_authors(str(path := Path(file).absolute()), None):
            stamps[path] = _stamp(path)


def are_unchanged(stamps: Stamps) -> bool:
    return all(_stamp(path) == stamp for path, stamp in stamps.items())
