"""Does `advise --against` foresee how often knocks are undercut? For docs/advice.md.

A player who always knocks meets each opponent. All its knocks give the real rate, and one in ten is
put to the judge. Questions share the judge's watched hands, and each goes to one of its batches,
whose mean is what `advise` prints.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import click
import numpy as np

from benchmarks.decisions import decisions, everything_in
from gin_sim.request.defaults import ADVICE_SAMPLES
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.request.remembered_hand import Remembered, remember
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.showdown import Showdown, show_down
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.records import Floats, blank
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.play_outs import RESULT, Figure
from gin_sim.simulator.methods.advice.position import Position, position_of
from gin_sim.simulator.methods.advice.race import BATCHES

CASES = [
    ("master", "cutthroat"),
    ("master", "club"),
    ("expert:limit=0", "cutthroat"),
    ("simple", "cutthroat"),
    ("expert:limit=0", "club"),
    ("marjj", "eaai"),
]
KNOCK = Line("knocks", "knock", (True,), 0, ending="knock")
DEALS = 100  # for each question
KNOCKS_A_QUESTION = 10


def knocks(
    opponent: str, rules: str, asked: int, seed: int, samples: int = ADVICE_SAMPLES
) -> Floats:
    """For each knock: its turn, any undercut, and any risks foreseen in three tellings."""
    book, showdown = preset(rules), blank(Showdown)
    others = [opponent] * (int(book["players"]) - 1)
    seated = seat_table(["expert:judge=false", *others], {"rules": rules, "seed": seed})
    judge = new_judge(book, [opponent], samples=samples, seed=seed + 1, workers=1)

    def risk(position: Position, number: int) -> float:
        position.view.who[:] = 0  # as in `decisions`
        survey = judge.surveys_for(position)[number // KNOCKS_A_QUESTION % BATCHES]
        survey.guess(position, judge.guesses, number)
        notes = survey.play(position, [KNOCK], survey.deal(DEALS), 0)
        return notes[0, :, RESULT, Figure.UNDERCUTS].mean()

    def rows() -> Iterator[tuple[float, ...]]:
        game: Any = seated.game
        for number, view in enumerate(decisions(seated, Phase.KNOCK)):
            theirs = game["seats"][view.opponent]["cards"]
            show_down(showdown, view.hand, theirs, view.rules, view.upcard)
            risks = [np.nan] * 3
            if number % KNOCKS_A_QUESTION == 0:
                told = (
                    remember(view.hand, it, book)
                    for it in (everything_in(view), Remembered(turn=view.turn))
                )
                risks = [risk(position, number) for position in (position_of(view), *told)]
            yield view.turn, showdown.outcome == Outcome.UNDERCUT, *risks

    return np.array(list(itertools.islice(rows(), KNOCKS_A_QUESTION * asked)))


@click.command(help=__doc__)
@click.option("--knocks", "how_many", default=1500, show_default=True, help="Asked about, a case.")
@click.option("--case", "chosen", type=int, multiple=True, help="From 0. The default is all.")
@click.option("--seed", default=504, show_default=True)
def main(how_many: int, chosen: tuple[int, ...], seed: int) -> None:
    click.echo("| Opponent | Rules | Turns | Really | In play | Pile named | Turn only |")
    for opponent, rules in [CASES[at] for at in chosen] or CASES:
        found = knocks(opponent, rules, how_many, seed)
        middle = int(np.median(found[:, 0]))
        is_early = found[:, 0] <= middle
        for when, part in ((f"to {middle}", found[is_early]), ("later", found[~is_early])):
            counts = np.isfinite(part[:, 1:]).sum(axis=0)
            means, spreads = np.nanmean(part[:, 1:], axis=0), np.nanstd(part[:, 1:], axis=0)
            cells = " | ".join(
                f"{100 * mean:.1f} ± {margin:.1f}"
                for mean, margin in zip(means, 196 * spreads / counts**0.5, strict=True)
            )
            click.echo(f"| `{opponent}` | {rules} | {when} | {cells} |")


if __name__ == "__main__":
    main()
