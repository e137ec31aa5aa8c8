"""Results go to stdout and notes to stderr, and users' text stays text in both."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache
from typing import Any

import click

from gin_sim.simulator.notation import printable


def say(text: str = "") -> None:
    click.echo(printable(text))


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def say_json(data: Any, indent: int | None = 2) -> None:
    click.echo(json.dumps(data, indent=indent, allow_nan=False))


def say_table(rows: Iterable[Sequence[str]], words: int = 1) -> None:
    """Aligned columns: the first `words` of them to the left, and the figures to the right."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        aligned = (
            cell.ljust(width) if at < words else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        say("  ".join(aligned).rstrip())


@contextmanager
def working() -> Iterator[None]:
    """Around the engine's work: what a strategy prints is a note, and never part of the results."""
    _announce_compiling()
    with redirect_stdout(sys.stderr):
        yield


@cache
def _announce_compiling() -> None:
    """From now on, say so once if our own code, which is the slow part, has to be compiled."""
    from numba.core import event

    class Announcer(event.Listener):
        said = False

        def on_start(self, compiling: Any) -> None:
            if hasattr(compiling.data["dispatcher"], "is_for_keeps") and not self.said:
                note("Compiling. The engine and each built-in strategy need this only once.")
                self.said = True

        def on_end(self, _: Any) -> None:
            """Required by numba."""

    event.register("numba:compile", Announcer())
