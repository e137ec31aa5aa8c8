"""How fast a Python `knock` plays against two `expert`s, beside the same rule compiled."""

import random
from functools import partial
from typing import Any

import click

import gin_sim
from benchmarks.speed import rate, ratio

GAMES = 9_000


class Plain:
    def knock(self, view: gin_sim.View) -> bool:
        return view.deadwood <= 5


class Opaque(Plain):
    """It holds what might draw random numbers, so the generators are seeded for each decision."""

    model = random.Random(0)


def _rate(first: Any, workers: int | None) -> float:
    return rate(gin_sim.run([first, "expert", "expert"], games=GAMES, seed=1, workers=workers))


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


if __name__ == "__main__":
    main()
