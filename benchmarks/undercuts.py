"""Does `advise --against` foresee how often knocks are undercut? For docs/advice.md.

A player who always knocks meets each opponent, and every knock is put to the adviser. Questions
share its recorded hands, and each goes to one of its batches, whose mean is what `advise` prints.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import click
import numpy as np

from benchmarks.decisions import decisions, everything_in
from gin_sim.advice.adviser import BATCHES, Adviser
from gin_sim.advice.fitting import question_in
from gin_sim.advice.lines import Figure, Line, play_lines
from gin_sim.advice.remembering import Remembered, remember
from gin_sim.requests import seat_table
from gin_sim.simulator.driver.options import preset
from gin_sim.simulator.engine.records import Floats, blank
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.showdown import Showdown, show_down
from gin_sim.simulator.engine.view import Phase

CASES = [
    ("expert:judge=false", "cutthroat"),
    ("expert:limit=0", "cutthroat"),
    ("simple", "cutthroat"),
    ("expert:judge=false", "club"),
    ("expert:limit=0", "club"),
    ("marjj", "eaai"),
]
KNOCK = Line("knocks", "knock", (True,), knocks=True)
DEALS = 8  # for each question


def knocks(opponent: str, rules: str, how_many: int, seed: int) -> Floats:
    """For each knock: its turn, whether it was undercut, and the risk foreseen in two tellings."""
    book, showdown = preset(rules), blank(Showdown)
    others = [opponent] * (int(book["players"]) - 1)
    seated = seat_table(["expert:judge=false", *others], {"rules": rules, "seed": seed})
    adviser = Adviser(book, [opponent], seed=seed)
    batch_of: dict[object, int] = {}  # like questions share a fit

    def risk(hand: int, told: Remembered) -> float:
        position = remember(hand, told, book)
        number = batch_of.setdefault(question_in(position), len(batch_of) % BATCHES)
        batch = adviser.batches(position)[number]
        deals = batch.deals(position, DEALS, 0)
        sums = play_lines([KNOCK], deals, batch.setup, batch.results, batch.game)
        return sums[0, Figure.UNDERCUTS] / DEALS

    def rows() -> Iterator[tuple[float, ...]]:
        game: Any = seated.game
        for view in decisions(seated, Phase.KNOCK):
            theirs = game["seats"][view.opponent]["cards"]
            show_down(showdown, view.hand, theirs, view.rules, view.upcard)
            risks = risk(view.hand, everything_in(view)), risk(view.hand, {"turn": view.turn})
            yield view.turn, showdown.outcome == Outcome.UNDERCUT, *risks

    return np.array(list(itertools.islice(rows(), how_many)))


@click.command(help=__doc__)
@click.option("--knocks", "how_many", default=6000, show_default=True, help="For each case.")
@click.option("--case", "chosen", type=int, multiple=True, help="From 0. The default is all.")
@click.option("--seed", default=1, show_default=True)
def main(how_many: int, chosen: tuple[int, ...], seed: int) -> None:
    for opponent, rules in [CASES[at] for at in chosen] or CASES:
        found = knocks(opponent, rules, how_many, seed)
        middle = int(np.median(found[:, 0]))
        is_early = found[:, 0] <= middle
        for when, part in ((f"to turn {middle}", found[is_early]), ("later", found[~is_early])):
            real, named, turn_only = 100 * part[:, 1:].mean(axis=0)
            margin = 196 * part[:, 1].std() / len(part) ** 0.5
            click.echo(
                f"{opponent}, {rules}, {when}: {real:.1f}% ± {margin:.1f} of {len(part):,} knocks; "
                f"foreseen {named:.1f} with the pile named, {turn_only:.1f} from the turn alone"
            )


if __name__ == "__main__":
    main()
