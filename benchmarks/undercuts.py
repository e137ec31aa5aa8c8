"""Does `advise --against` foresee how often knocks are undercut? For docs/advice.md.

A player who always knocks meets each opponent. All its knocks give the real rate, and one in ten is
put to the adviser. Questions share the adviser's recorded hands, and each goes to one of its
batches, whose mean is what `advise` prints.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import click
import numpy as np

from benchmarks.decisions import decisions, everything_in
from gin_sim.commands.advise import new_adviser
from gin_sim.request.defaults import ADVICE_SAMPLES
from gin_sim.request.job_request import seat_table
from gin_sim.request.remembered_hand import Remembered, remember
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.showdown import Showdown, show_down
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.records import Floats, blank
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.adviser import BATCHES
from gin_sim.simulator.methods.advice.lines import Figure, Line, play_lines
from gin_sim.simulator.methods.advice.opponent_model import recollection_in

CASES = [
    ("expert:judge=false", "cutthroat"),
    ("expert:limit=0", "cutthroat"),
    ("simple", "cutthroat"),
    ("expert:judge=false", "club"),
    ("expert:limit=0", "club"),
    ("marjj", "eaai"),
]
KNOCK = Line("knocks", "knock", (True,), knocks=True)
DEALS = 24  # for each question
KNOCKS_A_QUESTION = 10


def knocks(
    opponent: str, rules: str, asked: int, seed: int, samples: int = ADVICE_SAMPLES
) -> Floats:
    """For each knock: its turn, whether it was undercut, and any risks foreseen in two tellings."""
    book, showdown = preset(rules), blank(Showdown)
    others = [opponent] * (int(book["players"]) - 1)
    seated = seat_table(["expert:judge=false", *others], {"rules": rules, "seed": seed})
    adviser = new_adviser(book, [opponent], samples=samples, seed=seed)
    batch_of: dict[object, int] = {}  # like questions share a fit

    def risk(hand: int, told: Remembered) -> float:
        position = remember(hand, told, book)
        number = batch_of.setdefault(recollection_in(position), len(batch_of) % BATCHES)
        batch = adviser.batches(position)[number]
        deals = batch.deals(position, DEALS, 0)
        sums = play_lines([KNOCK], deals, batch.setup, batch.results, batch.game)
        return sums[0, Figure.UNDERCUTS] / DEALS

    def rows() -> Iterator[tuple[float, ...]]:
        game: Any = seated.game
        for number, view in enumerate(decisions(seated, Phase.KNOCK)):
            theirs = game["seats"][view.opponent]["cards"]
            show_down(showdown, view.hand, theirs, view.rules, view.upcard)
            risks = np.nan, np.nan
            if number % KNOCKS_A_QUESTION == 0:
                risks = risk(view.hand, everything_in(view)), risk(view.hand, {"turn": view.turn})
            yield view.turn, showdown.outcome == Outcome.UNDERCUT, *risks

    return np.array(list(itertools.islice(rows(), KNOCKS_A_QUESTION * asked)))


@click.command(help=__doc__)
@click.option("--knocks", "how_many", default=2000, show_default=True, help="Asked about, a case.")
@click.option("--case", "chosen", type=int, multiple=True, help="From 0. The default is all.")
@click.option("--seed", default=3, show_default=True)
def main(how_many: int, chosen: tuple[int, ...], seed: int) -> None:
    click.echo("| Opponent | Rules | Turns | Really | Pile named | Turn only |")
    for opponent, rules in [CASES[at] for at in chosen] or CASES:
        found = knocks(opponent, rules, how_many, seed)
        middle = int(np.median(found[:, 0]))
        is_early = found[:, 0] <= middle
        for when, part in ((f"to {middle}", found[is_early]), ("later", found[~is_early])):
            counts = np.isfinite(part[:, 1:]).sum(axis=0)
            means, spreads = np.nanmean(part[:, 1:], axis=0), np.nanstd(part[:, 1:], axis=0)
            real, named, turn_only = (
                f"{100 * mean:.1f} ± {margin:.1f}"
                for mean, margin in zip(means, 196 * spreads / counts**0.5, strict=True)
            )
            click.echo(f"| `{opponent}` | {rules} | {when} | {real} | {named} | {turn_only} |")


if __name__ == "__main__":
    main()
