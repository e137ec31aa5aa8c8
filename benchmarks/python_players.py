"""How fast a Python `knock` plays against two `expert`s, beside the same rule compiled.

It also times a slow file with no state on two cores, beside one.
"""

import random
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

import gin_sim
from benchmarks.speed import rate, ratio

GAMES, SLOW_GAMES = 9_000, 2_400
SLOW = "COMPILE = False\ndef knock(view): return sum(range(150_000)) > 0"


class Plain:
    def knock(self, view: gin_sim.View) -> bool:
        return view.deadwood <= 5


class Opaque(Plain):
    """It holds what might draw random numbers, so the generators are seeded for each decision."""

    model = random.Random(0)


def _rate(first: Any, workers: int | None, games: int = GAMES) -> float:
    return rate(gin_sim.run([first, "expert", "expert"], games=games, seed=1, workers=workers))


@click.command(help=__doc__)
@click.option("--rounds", default=5)
def main(rounds: int) -> None:
    click.echo(f"Median ratio (quartiles) of {rounds} rounds, to the compiled rule")
    for player in (Plain(), Opaque()):
        for cores, workers in (("one thread", 1), ("all cores", None)):
            ratio(
                f"{type(player).__name__} / {cores}",
                partial(_rate, player, workers),
                partial(_rate, "simple:limit=5", workers),
                rounds,
            )
    with TemporaryDirectory() as folder:
        (file := Path(folder, "slow.py")).write_text(SLOW)
        timers = (partial(_rate, file, workers, SLOW_GAMES) for workers in (2, 1))
        ratio("A slow file, two cores / one", next(timers), next(timers), rounds)


if __name__ == "__main__":
    main()
