"""Does following the judge beat `master`'s own moves? For docs/advice.md.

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
STRIDE = 3


def gains(opponent: str, rules: str, how_many: int, seed: int) -> Floats:
    """For each decision, in the chance of winning the game."""
    seated = seat_table(["master", opponent, opponent], {"rules": rules, "seed": seed})
    judge = new_judge(preset(rules), [opponent], seed=seed + 1, workers=1)
    referee = new_judge(preset(rules), [opponent], samples=10_000, seed=seed + 2, workers=1)
    game: Any = seated.game
    found = np.zeros(how_many)
    views = decisions(seated, Phase.DRAW, Phase.DISCARD, Phase.KNOCK)
    for number, view in enumerate(itertools.islice(views, 0, STRIDE * how_many, STRIDE)):
        position = position_of(view)
        line = judge.rank(position).moves[0].line
        if line.moves[0] != choose_move(game):
            both = [line._replace(moves=line.moves[:1]), line._replace(moves=())]
            survey = referee.surveys_for(position)[number % len(referee.surveys)]
            survey.guess(position, 8, number)
            theirs = np.full(STOCKS, game["seats"][view.opponent]["cards"])
            chances = survey.play(position, both, theirs, MOST_TURNS)[:, :, RESULT, Figure.GAMES]
            found[number] = np.mean(chances[0] - chances[1])
    return found


@click.command(help=__doc__)
@click.option("--decisions", "how_many", default=800, show_default=True, help="For each case.")
@click.option("--case", "chosen", type=int, multiple=True, help="From 0. The default is all.")
@click.option("--seed", default=506, show_default=True)
def main(how_many: int, chosen: tuple[int, ...], seed: int) -> None:
    for opponent, rules in [CASES[at] for at in chosen] or CASES:
        found = 100 * gains(opponent, rules, how_many, seed)
        click.echo(
            f"{opponent}, {rules}: {np.count_nonzero(found)} of {how_many} moves differ, and the "
            f"judge gains {found.mean():+.3f} ± {1.96 * found.std() / how_many**0.5:.3f} a decision"
        )


if __name__ == "__main__":
    main()
