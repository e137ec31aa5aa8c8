"""Fill in the made parts of a page: what lies between `<!-- NAME -->` and `<!-- end -->`."""

import copy
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

import gin_sim

DOCS = Path(__file__).parents[1] / "docs"
SEED = 7  # nothing was trained or tuned on it
Row = dict[str, Any]
Part = Callable[[], str]


def filled(page: str, part: Part) -> str:
    made, text = part(), (DOCS / page).read_text("utf-8")
    before, opening, rest = text.partition(f"<!-- {part.__name__} -->\n")
    return f"{before}{opening}\n{made.strip()}\n\n{rest[rest.index('<!-- end -->') :]}"


def write(page: str, *parts: Part) -> None:
    """All the parts, or those named on the command line."""
    for part in parts:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            (DOCS / page).write_text(filled(page, part), "utf-8")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def percent(row: Row, key: str = "win_rate", sign: str = "") -> str:
    """A rate or a difference, with the wider side of its interval."""
    margin = max(row["high"] - row[key], row[key] - row["low"])
    return f"{100 * row[key]:{sign}.1f} ± {100 * margin:.1f}"


def points(row: Row, key: str = "net_points", prefix: str = "net_points_") -> str:
    """Net points a game, or with other keys a difference of them."""
    margin = (row[f"{prefix}high"] - row[f"{prefix}low"]) / 2
    digits = int(margin < 0.95)
    return f"{row[key]:+z.{digits}f} ± {margin:.{digits}f}"


def for_points(results: gin_sim.Results) -> gin_sim.Results:
    """What the same command gives with `--objective points`, which plays the same games."""
    state = copy.copy(results._state)
    state.job = replace(state.job, objective="points")
    return gin_sim.Results(state, results._kind)


@cache
def _results_of(command: str) -> gin_sim.Results:
    print(command, file=sys.stderr)
    with TemporaryDirectory() as folder:
        words = [*shlex.split(command)[1:], "--out", folder, "--no-report"]
        subprocess.run([sys.executable, "-m", "gin_sim", *words], check=True)
        return gin_sim.load(folder)


class Commands:
    """Runs commands, and keeps them to print: those on the page are the ones that were run."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def __call__(self, line: str) -> gin_sim.Results:
        self._lines.append(f"gin-sim {line} --seed {SEED}")
        return _results_of(self._lines[-1])

    def __str__(self) -> str:
        block = "\n".join(["```sh", *self._lines, "```"])
        return f"<details><summary>Commands</summary>\n\n{block}\n\n</details>\n"


def chart(results: gin_sim.Results, name: str, file: str, text: str) -> str:
    (DOCS / "charts").mkdir(exist_ok=True)
    results.charts[name].savefig(DOCS / "charts" / f"{file}.png", dpi=140)
    return f"![{text}](charts/{file}.png)"
