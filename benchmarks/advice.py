"""How long do `advise` and `play` keep you waiting, and are the intervals of `advise` honest?"""

import os
import pty
import shlex
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import click
import numpy as np

import gin_sim

DRAW = 'advise "As 2s 5s 9h 9d 9c Jc Qc 4d 7h" --top 8h --turn 4 --seed 1'
LINES = [
    "run simple simple simple --games 1M --no-save --seed 1",
    DRAW,
    f"{DRAW} --against expert",
    f"{DRAW} --against master",
]
GIN_SIM = [sys.executable, "-m", "gin_sim"]


@click.group(help=__doc__)
def main() -> None:
    pass


def _seconds_of(line: str) -> float:
    start = time.perf_counter()
    subprocess.run([*GIN_SIM, *shlex.split(line)], check=True, capture_output=True)
    return time.perf_counter() - start


def _seconds_to_the_table() -> float:
    ours, theirs = pty.openpty()
    with TemporaryDirectory() as folder:
        start, shown = time.perf_counter(), b""
        command = [*GIN_SIM, "play", "--seed", "5", "--out", folder]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
            os.close(theirs)
            while b"deadwood" not in shown:
                shown += os.read(ours, 65536)
            process.kill()
            return time.perf_counter() - start


@main.command()
def seconds() -> None:
    """From the command to its answer. Each is the better of two, as the first may compile."""
    for line in LINES:
        click.echo(f"{min(_seconds_of(line) for _ in range(2)):5.1f} s  {line}")
    click.echo(f"{min(_seconds_to_the_table() for _ in range(2)):5.1f} s  play, to the first deal")


@main.command()
@click.option("--seeds", default=40, show_default=True)
def intervals(seeds: int) -> None:
    """One late knock against a player who waits: how often each interval holds all seeds' mean."""
    knocks = [
        move
        for seed in range(seeds)
        for move in gin_sim.advise(
            "As 2s 3s 9h 9d 9c Jc Qc Kc 6d",
            turn=9,
            against="simple:limit=0",
            samples=500,
            seed=seed,
        )["knocks"]
        if move["move"] == "knock"
    ]
    for key in ("undercut_risk", "game_chance", "net_points"):
        value, low, high = np.transpose(
            [[dict(move)[key + end] for end in ("", "_low", "_high")] for move in knocks]
        )
        held = ((low <= value.mean()) & (value.mean() <= high)).sum()
        click.echo(f"{key}: {held} of {seeds}, at a mean of {value.mean():.3f}")


if __name__ == "__main__":
    main()
