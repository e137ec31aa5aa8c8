"""Does `advise --against` foresee how often knocks are undercut? For docs/evidence.md.

A player who always knocks meets each opponent. All its knocks give the real rate, and one in ten is
put to a judge. Each question goes to one of the judge's surveys, whose mean is what `advise`
prints. A judge's error is the same in all its answers, so the judge is often replaced, and the
margins come from how the judges differ.
"""

import itertools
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
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.records import Bools, Floats, blank
from gin_sim.simulator.job.rulebook import RuleBook, preset
from gin_sim.simulator.methods.advice.judge import Judge
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.play_outs import RESULT, Figure
from gin_sim.simulator.methods.advice.position import Position, position_of
from gin_sim.simulator.methods.advice.race import SURVEYS
from gin_sim.simulator.stats import intervals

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
QUESTIONS_A_JUDGE = 20
KNOCKS_A_JUDGE = KNOCKS_A_QUESTION * QUESTIONS_A_JUDGE
NOT_ASKED = [np.nan] * 3  # in place of the risks foreseen


def knocks(
    opponent: str, rules: str, asked: int, seed: int, samples: int = ADVICE_SAMPLES
) -> Floats:
    """Return a row for each knock: its turn, any undercut, and the risk in three tellings."""
    book = preset(rules)
    others = [opponent] * (int(book["players"]) - 1)
    seated = seat_table(["expert:judge=false", *others], {"rules": rules, "seed": seed})
    game: Any = seated.game  # which stands at each view in its turn
    showdown = blank(Showdown)
    rows = []
    views = itertools.islice(decisions(seated, Phase.KNOCK), KNOCKS_A_QUESTION * asked)
    for number, view in enumerate(views):
        their_hand = game["seats"][view.opponent]["cards"]
        show_down(showdown, view.hand, their_hand, view.rules, view.upcard)
        if number % KNOCKS_A_JUDGE == 0:
            judge = new_judge(book, [opponent], samples=samples, seed=seed + 1 + number, workers=1)
        risks = NOT_ASKED
        if number % KNOCKS_A_QUESTION == 0:
            risks = [_risk(judge, position, number) for position in _tellings(view, book)]
        rows.append((view.turn, showdown.outcome == Outcome.UNDERCUT, *risks))
    return np.array(rows)


def _tellings(view: View, book: RuleBook) -> list[Position]:
    """Return a knock's position as it is in play, with the pile named, and with only the turn."""
    return [
        position_of(view),
        remember(view.hand, everything_in(view), book),
        remember(view.hand, Remembered(turn=view.turn), book),
    ]


def _risk(judge: Judge, position: Position, number: int) -> float:
    """Return the risk of an undercut, as the survey whose turn it is foresees it."""
    position.view.who[:] = 0  # or the judge would measure each seating anew
    question = number // KNOCKS_A_QUESTION
    survey = judge.surveys_for(position)[question % SURVEYS]
    survey.guess(position, judge.guesses, look=number)
    (notes,) = survey.play(position, [KNOCK], survey.deal(DEALS), horizon=0)
    return notes[:, RESULT, Figure.UNDERCUTS].mean()


def _cells(rows: Floats, is_chosen: Bools) -> str:
    """Return the real rate and the three foreseen, as percentages with their 95% margins."""
    judges = np.arange(len(rows)) // KNOCKS_A_JUDGE  # by knock
    cells = []
    for rates in rows[:, 1:].T:
        is_counted = is_chosen & np.isfinite(rates)
        sums = np.bincount(judges, np.where(is_counted, rates, 0))
        counts = np.bincount(judges, is_counted)
        rate = intervals.ratio(sums, counts, np.ones(len(sums), int))
        cells.append(f"{100 * rate.value:.1f} ± {100 * rate.margin:.1f}")
    return " | ".join(cells)


@click.command(help=__doc__)
@click.option("--knocks", "how_many", default=1500, show_default=True, help="Asked about, a case.")
@click.option("--case", "chosen", type=int, multiple=True, help="From 0. The default is all.")
@click.option("--seed", default=504, show_default=True)
def main(how_many: int, chosen: tuple[int, ...], seed: int) -> None:
    click.echo("| Opponent | Rules | Turns | Really | In play | Pile named | Turn only |")
    for opponent, rules in [CASES[number] for number in chosen] or CASES:
        rows = knocks(opponent, rules, how_many, seed)
        turns = rows[:, 0]
        middle = int(np.median(turns))
        click.echo(f"| `{opponent}` | {rules} | to {middle} | {_cells(rows, turns <= middle)} |")
        click.echo(f"| `{opponent}` | {rules} | later | {_cells(rows, turns > middle)} |")


if __name__ == "__main__":
    main()
