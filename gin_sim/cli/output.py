"""Results go to stdout and notes to stderr, and users' text stays text in both."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache
from typing import Any

import click

from gin_sim.simulator.notation import printable
from gin_sim.simulator.notes import note


def say(text: str = "") -> None:
    click.echo(printable(text))


def say_json(data: Any, indent: int | None = 2) -> None:
    click.echo(json.dumps(data, indent=indent, allow_nan=False))


def say_table(rows: Iterable[Sequence[str]], words: int = 1) -> None:
    """Print aligned columns: the first `words` of them to the left, and figures to the right."""
    from rich.cells import cell_len

    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        aligned = []
        for column, cell in enumerate(row):
            padding = " " * (widths[column] - cell_len(cell))  # some characters are double width
            aligned.append(cell + padding if column < words else padding + cell)
        say("  ".join(aligned).rstrip())


@contextmanager
def working() -> Iterator[None]:
    """Send what a strategy prints to stderr, so that it is never part of the results."""
    _announce_compiling()
    with redirect_stdout(sys.stderr):
        yield


@cache
def _announce_compiling() -> None:
    from gin_sim.simulator.jit.cache import on_compiling
    from gin_sim.simulator.runner.progress import CompilingLine

    notice = "Compiling. Each part of gin-sim needs this only once, when it is first used."
    on_compiling(cache(lambda: note(notice)))
    line = CompilingLine()
    on_compiling(line.begin_function, at_end=line.end_function)
