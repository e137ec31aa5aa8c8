"""Results go to stdout and notes to stderr, and users' text stays text in both."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import click

from simulator.notation import printable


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


@cache
def announce_compiling() -> None:
    """From now on, say so once if anything has to be compiled."""
    from numba.core import event

    class Announcer(event.Listener):
        said = False

        def on_start(self, _: Any) -> None:
            if not self.said:
                note("Compiling. The engine and the built-in strategies need this only once.")
            self.said = True

        def on_end(self, _: Any) -> None:
            """Required by numba."""

    event.register("numba:compile", Announcer())
