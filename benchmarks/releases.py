"""This checkout against an earlier commit, timed alternately. It needs git."""

import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

ROOT = Path(__file__).parents[1]
LAST_RELEASE = "3e41b3e"
PARTS = ("tables", "environments", "start", "report", "first-run")
# Two seconds or so each, as a job's first batches are small and would hide the speed of play.
TABLES = {
    "simple:limit=5 simple simple": 75_000,
    "mine.py simple simple": 75_000,
    "greedy greedy greedy": 75_000,
    "eaai eaai eaai": 30_000,
    "expert expert expert": 12_000,
    "master master master": 3_000,
    "marjj marjj marjj": 6_000,
    "random random random": 1_500,
    "search search search": 6,
    "champion champion champion": 6,
}
FIRST_RUNS = ("run", "review sample.gin", "explain greedy")
# Each line that it reads is a job, and each that it prints is the processor's time for one, less
# that of starting a job.
PLAYER = """
import json, os, sys, time, gin_sim

if hasattr(os, "sched_setaffinity"):  # the same core for both, as one may be slower than another
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

def seconds(specs, games):
    started = time.process_time()
    gin_sim.run(specs.split(), games=games, seed=1, workers=1)
    return time.process_time() - started

for line in sys.stdin:
    specs, games = json.loads(line)
    print(seconds(specs, games + 1) - seconds(specs, 1), flush=True)
"""
# The same for a million random legal steps, by the clock. The agent's own time is left out.
STEPPER = """
import functools, json, sys, time, gymnasium, numpy as np
chance, name = np.random.default_rng(1), "gin_sim.rl:GinRummy-v0"
@functools.cache
def started(games, workers):
    env = gymnasium.make_vec(name, games, workers=workers) if games else gymnasium.make(name)
    return env.unwrapped, [env.reset(seed=1)[0]]
for line in sys.stdin:
    games, workers = json.loads(line)
    (env, last), spent, calls = started(games, workers), 0, 500 if games else 10_000
    for _ in range(calls):
        mask = last[0]["action_mask"]
        action = np.argmax(chance.random(mask.shape, np.float32) * mask, axis=-1)
        start = time.perf_counter()
        last[0], _, terminated, truncated, _ = env.step(action)
        if not games and (terminated or truncated):
            last[0] = env.reset()[0]
        spent += time.perf_counter() - start
    print(1e6 * spent / calls / max(games, 1), flush=True)
"""


class Checkout:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self._scratch, self._environment = scratch, os.environ | {"PYTHONPATH": str(folder)}
        self._programs: dict[str, subprocess.Popen[str]] = {}
        # Where Python writes no bytecode itself, a checkout that had some would start sooner.
        for package in ("gin_sim", "reports", "simulator", "strategies"):
            compileall.compile_dir(folder / package, quiet=1)

    def ask(self, program: str, *question: object) -> float:
        if program not in self._programs:
            self._programs[program] = subprocess.Popen(
                [sys.executable, "-c", program],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                cwd=self._scratch,
                env=self._environment,
            )
        running = self._programs[program]
        assert running.stdin and running.stdout
        print(json.dumps(question), file=running.stdin, flush=True)
        return float(running.stdout.readline())

    def report(self, games: int) -> float:
        """From the moment that the results are printed to the end of the command."""
        with self._command(f"run --games {games}", {}) as command:
            assert command.stdout
            command.stdout.readline()
            started = time.perf_counter()
            command.stdout.read()
        return time.perf_counter() - started

    def start(self, line: str) -> float:
        started = time.perf_counter()
        self._command(line, {}).communicate()
        return time.perf_counter() - started

    def first_run(self, line: str) -> float:
        with TemporaryDirectory() as cache:
            started = time.perf_counter()
            self._command(line, {"GIN_SIM_CACHE": cache}).communicate()
            return time.perf_counter() - started

    def _command(self, line: str, changes: dict[str, str]) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, "-m", "gin_sim", *line.split()],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._scratch,
            env=self._environment | changes,
        )


def check_out(commit: str, scratch: Path) -> Path:
    """Return a new folder in `scratch` that holds the files of a commit."""
    earlier = scratch / "earlier"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, earlier], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=earlier, check=True)
    return earlier


Timer = Callable[[], float]


def _time(label: str, new: Timer, old: Timer, rounds: int, warms_up: bool = True) -> None:
    if warms_up:
        new(), old()  # which compile
    pairs = [(new(), old()) for _ in range(rounds)]
    low, middle, high = statistics.quantiles([b / a for a, b in pairs], n=4, method="inclusive")
    a, b = map(statistics.median, zip(*pairs, strict=True))
    click.echo(f"{label:30}{middle:5.2f} ({low:.2f} to {high:.2f})  {a:6.2f} s, from {b:.2f}")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--table", default="", help="Only the tables whose line-up begins so.")
@click.option("--commit", default=LAST_RELEASE, show_default=True)
@click.option("--rounds", default=9, show_default=True)
def main(parts: tuple[str, ...], table: str, commit: str, rounds: int) -> None:
    with TemporaryDirectory() as name:
        earlier = check_out(commit, Path(name))
        Path(name, "mine.py").write_text(
            "def knock(view, limit=5):\n    return view.deadwood <= limit"
        )
        new, old = Checkout(ROOT, Path(name)), Checkout(earlier, Path(name))
        click.echo(f"How many times as fast as {commit}: the median, and its quartiles")
        for specs, games in TABLES.items() if "tables" in parts or not parts else ():
            if specs.startswith(table):
                ours, theirs = (partial(it.ask, PLAYER, specs, games) for it in (new, old))
                _time(specs, ours, theirs, rounds)
        if "environments" in parts or not parts:
            single, one, two = (
                partial(new.ask, STEPPER, *it) for it in ((0, 1), (1024, 1), (1024, 2))
            )
            _time("A single environment", single, partial(old.ask, STEPPER, 0, 1), rounds)
            _time("1,024 games, to its single one", one, partial(old.ask, STEPPER, 0, 1), rounds)
            _time("Two threads, to one of today's", two, one, rounds)
        for spec in ("simple", "mine.py") if "start" in parts or not parts else ():
            line = f"run {spec} simple simple --games 1000 --no-save"
            _time(
                f"The start with {spec}", partial(new.start, line), partial(old.start, line), rounds
            )
        for games in (600, 100_000) if "report" in parts or not parts else ():
            timers = partial(new.report, games), partial(old.report, games)
            _time(f"The report of {games:,} games", *timers, max(2, rounds // 2))
        shutil.copy(ROOT / "docs" / "sample.gin", name)
        for line in FIRST_RUNS if "first-run" in parts or not parts else ():
            timers = partial(new.first_run, line), partial(old.first_run, line)
            _time(f"The first {line}", *timers, max(2, rounds // 3), warms_up=False)


if __name__ == "__main__":
    main()
