"""Speed, start-up and memory, all from one run. Measures the tables in docs/performance.md."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

import gin_sim
from benchmarks import peers, research, yardstick
from gin_sim.simulator.plugins.catalogue import built_in_names

TABLE = ["simple:limit=5", "simple", "simple"]
GAMES = 100_000
TWO_LINES = "def knock(view):\n    return view.deadwood <= 5\n"


def rate(results: gin_sim.Results) -> float:
    return results.summary["games"] / results.summary["seconds"]


def ratio(label: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> None:
    """The two are timed alternately, so that a machine's moods fall on both."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    low, middle, high = statistics.quantiles([a / b for a, b in pairs], n=4)
    a, b = map(statistics.median, zip(*pairs, strict=True))
    click.echo(f"{label:32}{middle:5.2f} ({low:.2f} to {high:.2f})  {a:9,.0f} / {b:,.0f} games/s")


@contextmanager
def on_one_core() -> Iterator[None]:
    """For this thread and all that it starts, as one core may be slower than another."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def ratios(two_lines: Path, rounds: int) -> None:
    def run(first: str = TABLE[0], workers: int = 1) -> float:
        return rate(gin_sim.run([first, *TABLE[1:]], games=GAMES * workers, workers=workers))

    def in_c(copies: int = 1) -> float:
        with ThreadPoolExecutor(copies) as pool:
            runs = pool.map(lambda _: yardstick.play(GAMES, 5), range(copies))
        return copies * min(each["games_per_second"] for each in runs)

    def sweep() -> float:
        return rate(gin_sim.sweep("simple:limit=0..9", "simple", games=GAMES // 5, workers=1))

    click.echo(f"Median ratio (quartiles) of {rounds} rounds")
    with on_one_core():
        ratio("one thread / yardstick", run, in_c, rounds)
        ratio("two-line file / yardstick", lambda: run(str(two_lines)), in_c, rounds)
        ratio("sweep / run", sweep, run, rounds)
    ratio("two threads / one", lambda: run(workers=2), run, rounds)
    ratio("two yardsticks / one", lambda: in_c(2), in_c, rounds)


def _self_play(name: str, seconds: float = 2, **options: Any) -> Any:
    table, games = [name] * (2 if options else 3), 60
    while (run := gin_sim.run(table, games=games, workers=1, **options).summary)[
        "seconds"
    ] < seconds / 2:
        games = int(games * min(20, seconds / run["seconds"]))
    return run


def built_ins() -> None:
    click.echo("\nA table of three, on one thread")
    for name in built_in_names():
        run = _self_play(name)
        speed, turn = run["games"] / run["seconds"], 1e6 * run["seconds"] / run["hands"]["turns"]
        click.echo(f"{name:10}{speed:10,.1f} games/s {turn:10,.3f} µs a turn")


def beside_peers() -> None:
    run = _self_play("eaai", rules="eaai")
    ours = run["hands"]["total"] / run["seconds"]
    click.echo(f"\nTwo baseline bots, on one thread\ngin-sim   {ours:10,.0f} hands/s")
    for peer in peers.PEERS:
        theirs = peers.hands_a_second(peer)
        said = f"{theirs:10,.0f} hands/s, ratio {ours / theirs:,.0f}" if theirs else "not installed"
        click.echo(f"{peer:10}{said}")


def whole_command(label: str, line: str, cache: Path) -> None:
    """Wall time and peak memory of a process, as a user meets them."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "gin_sim", *line.split()],
        env=os.environ | {"GIN_SIM_CACHE": str(cache)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"gin-sim {line} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    click.echo(f"{label:32}{time.perf_counter() - started:6.1f} s {megabytes:6.0f} MB")


def start_up_and_memory(two_lines: Path, folder: Path) -> None:
    run, cache = f"run {' '.join(TABLE)} --games", folder / "cache"
    click.echo("Whole commands")
    for label, line in {
        "--help": "--help",
        "1,000 games, cold": f"{run} 1000 --no-save",
        "1,000 games, warm": f"{run} 1000 --no-save",
        "1,000 games, two-line file": f"run {two_lines} simple simple --games 1000 --no-save",
        "1,000 games of master, cold": "run master expert expert --games 1000 --no-save",
        "1,000 games of master, warm": "run master expert expert --games 1000 --no-save",
        "1,000 games, with a report": f"{run} 1000 --out {folder / 'report'}",
        "100,000 games": f"{run} 100k --no-save",
        "1,000,000 games": f"{run} 1M --no-save",
        "3,000,000 games": f"{run} 3M --no-save",
        "solve, briefly, cold": "solve --against simple --games 800 --no-save",
        "solve": "solve --against simple --no-save",
        "train, briefly, cold": "train --against simple --hands 1000 --games 30 --no-save",
        "train": "train --against simple --no-save",
    }.items():
        whole_command(label, line, cache)
    click.echo()


@click.command(help=__doc__)
@click.option("--rounds", default=15, show_default=True)
def main(rounds: int) -> None:
    with TemporaryDirectory() as name:
        two_lines = Path(name, "two_lines.py")
        two_lines.write_text(TWO_LINES)
        # First, while this process is small: a child's peak memory starts from its parent's.
        start_up_and_memory(two_lines, Path(name))
        ratios(two_lines, rounds)
    built_ins()
    beside_peers()
    click.echo("\nThe environments")
    research.environments(rounds)


if __name__ == "__main__":
    main()
