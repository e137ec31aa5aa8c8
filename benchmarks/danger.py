"""Does `danger` foresee how often `master` takes a discard? For docs/evidence.md.

Each thrower meets `master` on a seed that the fit never saw. Its discards are sorted into bands by
their danger, and each band's mean danger is set beside the share that were really taken.
"""

from collections.abc import Iterator
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

import click
import numpy as np

from gin_sim import danger
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.plugins.words.danger import Clues
from scripts.danger import CARD, WAS_TAKEN, offers_to_master

EDGES = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1)


class Band(NamedTuple):
    """The discards whose danger is from `low` up to `high`."""

    low: float
    high: float
    discards: int
    foreseen: float
    taken: float


def bands(offers: Ints) -> Iterator[Band]:
    """Yield each band that has any of these offers in it."""
    dangers = np.zeros(len(offers))
    for row, offer in enumerate(offers.tolist()):
        clues = Clues(*offer[:CARD])
        view: Any = SimpleNamespace(**clues._asdict(), rules=clues)  # which has `players`
        dangers[row] = danger(view, offer[CARD])
    for low, high in pairwise(EDGES):
        is_inside = (low <= dangers) & (dangers < high)
        if is_inside.any():
            taken = offers[is_inside, WAS_TAKEN]
            yield Band(low, high, len(taken), dangers[is_inside].mean(), taken.mean())


def _cells(band: Band) -> str:
    """Return a band's figures as percentages, with the 95% margin of the real share."""
    margin = 1.96 * (band.taken * (1 - band.taken) / band.discards) ** 0.5
    return (
        f"{100 * band.low:.0f} to {100 * band.high:.0f} | {band.discards:,} | "
        f"{100 * band.foreseen:.1f} | {100 * band.taken:.1f} ± {100 * margin:.1f}"
    )


@click.command(help=__doc__)
@click.option("--discards", default=200_000, show_default=True, help="For each thrower.")
@click.option("--thrower", "throwers", multiple=True, default=["simple", "expert", "master"])
@click.option("--seed", default=7, show_default=True)
def main(discards: int, throwers: tuple[str, ...], seed: int) -> None:
    click.echo("| Rules | Thrower | Danger, % | Discards | Foreseen | Taken |")
    for rules in ("cutthroat", "standard"):
        for thrower in throwers:
            for band in bands(offers_to_master(thrower, rules, discards, seed)):
                click.echo(f"| {rules} | `{thrower}` | {_cells(band)} |")


if __name__ == "__main__":
    main()
