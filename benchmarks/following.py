"""Does following the judge beat `master`'s own moves? For docs/evidence.md.

At real decisions of `master`, wherever the judge would do otherwise, the game is forked with the
opponent's true hand. Both moves are played to the end of the hand in the same reshuffled stocks,
and the endings are valued by hands that the judge never saw.
"""

import itertools
from typing import Any

import click
import numpy as np

from benchmarks.decisions import decisions
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.step import choose_move
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.play_outs import RESULT, Figure
from gin_sim.simulator.methods.advice.position import position_of

CASES = [("master", "cutthroat"), ("greedy:limit=3", "club")]
STOCKS = 3000  # for each fork
STRIDE = 3  # one decision in so many is judged
FEWEST_GUESSES = 8  # the referee is given the true hand, but must guess to take up a position


def gains(opponent: str, rules: str, how_many: int, seed: int) -> Floats:
    """Return what the judge's move adds to the chance of winning the game, at each decision."""
    seated = seat_table(["master", opponent, opponent], {"rules": rules, "seed": seed})
    judge = new_judge(preset(rules), [opponent], seed=seed + 1, workers=1)
    referee = new_judge(preset(rules), [opponent], samples=10_000, seed=seed + 2, workers=1)
    game: Any = seated.game  # which stands at each view in its turn
    gained = np.zeros(how_many)
    views = decisions(seated, Phase.DRAW, Phase.DISCARD, Phase.KNOCK)
    for number, view in enumerate(itertools.islice(views, 0, STRIDE * how_many, STRIDE)):
        position = position_of(view)
        best = judge.rank(position).moves[0].line
        if best.moves[0] == choose_move(game):
            continue
        # `master` makes every move that a line leaves out.
        lines = [best._replace(moves=best.moves[:1]), best._replace(moves=())]
        survey = referee.surveys_for(position)[number % len(referee.surveys)]
        survey.guess(position, FEWEST_GUESSES, look=number)
        true_hands = np.full(STOCKS, game["seats"][view.opponent]["cards"])
        notes = survey.play(position, lines, true_hands, horizon=MOST_TURNS)
        judges_chances, masters_chances = notes[:, :, RESULT, Figure.GAMES]
        gained[number] = np.mean(judges_chances - masters_chances)
    return gained


@click.command(help=__doc__)
@click.option("--decisions", "how_many", default=800, show_default=True, help="For each case.")
@click.option("--case", "chosen", type=int, multiple=True, help="From 0. The default is all.")
@click.option("--seed", default=506, show_default=True)
def main(how_many: int, chosen: tuple[int, ...], seed: int) -> None:
    for opponent, rules in [CASES[number] for number in chosen] or CASES:
        points = 100 * gains(opponent, rules, how_many, seed)
        margin = 1.96 * points.std() / how_many**0.5
        click.echo(
            f"{opponent}, {rules}: {np.count_nonzero(points)} of {how_many} moves differ, and the "
            f"judge gains {points.mean():+.3f} ± {margin:.3f} a decision"
        )


if __name__ == "__main__":
    main()
