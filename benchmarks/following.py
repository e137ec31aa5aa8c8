"""Does following `advise` beat the move that would be made anyway? For docs/advice.md.

At real decisions of `expert`, the game is forked with the opponent's true hand. The advised move,
`expert`'s and `simple`'s are each played out in the same reshuffled stocks, and the endings are
valued by hands that the adviser never saw.
"""

import itertools
from typing import Any

import click
import numpy as np

from benchmarks.decisions import decisions
from gin_sim.commands.advise import new_adviser
from gin_sim.player import LoadedPlayer
from gin_sim.request.job_request import seat_table
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.records import Floats, blank
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.lines import NO_MOVE, Deals, Figure, Line, play_lines
from gin_sim.simulator.methods.advice.position import position_of
from gin_sim.simulator.methods.position_values import measure_hands
from gin_sim.simulator.plugins.python_view import python_view

CASES = [("expert", "cutthroat"), ("greedy:limit=3", "club")]
KINDS = {"knocks": (Phase.KNOCK,), "draws and discards": (Phase.DRAW, Phase.DISCARD)}
STOCKS = 200  # for each fork
STRIDE = 7  # so that few decisions come from one hand


def gains(opponent: str, rules: str, kind: str, how_many: int, seed: int) -> Floats:
    """In the chance of the game: [decision, named or unnamed opponent, over expert or simple]."""
    seated = seat_table(["expert", opponent, opponent], {"rules": rules, "seed": seed})
    advisers = [new_adviser(preset(rules), against, seed=seed) for against in ([opponent], [])]
    results, simple = measure_hands(seated, 120_000), LoadedPlayer("simple")
    random, fork, found = np.random.default_rng(seed), blank(GameState), []
    game: Any = seated.game
    for view in itertools.islice(decisions(seated, *KINDS[kind]), 0, STRIDE * how_many, STRIDE):
        rankings = [adviser.rank(position_of(view)).questions for adviser in advisers]
        advised = [next(iter(ranking.values()))[0].moves for ranking in rankings]
        lines = [
            Line(kind, "", moves)
            for moves in (*advised, (NO_MOVE,), (simple.move(python_view(view)),))
        ]
        deals = Deals(
            np.repeat(np.array([view]), STOCKS).view(np.recarray),
            np.full(STOCKS, game["seats"][view.opponent]["cards"]),
            random.integers(2**63, size=STOCKS),
        )
        chances = play_lines(lines, deals, seated.setup, results, fork)[:, Figure.GAMES] / STOCKS
        found.append(chances[:2, None] - chances[2:])
    return np.array(found)


@click.command(help=__doc__)
@click.option("--knocks", default=300, show_default=True, help="For each case.")
@click.option("--others", default=120, show_default=True, help="Draws and discards, a case.")
@click.option("--case", "chosen", type=int, multiple=True, help="From 0. The default is all.")
@click.option("--seed", default=1, show_default=True)
def main(knocks: int, others: int, chosen: tuple[int, ...], seed: int) -> None:
    for opponent, rules in [CASES[at] for at in chosen] or CASES:
        for kind, how_many in zip(KINDS, (knocks, others), strict=True):
            found = 100 * gains(opponent, rules, kind, how_many, seed)
            means, margins = found.mean(axis=0), 1.96 * found.std(axis=0) / how_many**0.5
            for told, mean, margin in zip(("named", "unnamed"), means, margins, strict=True):
                click.echo(
                    f"{opponent} ({told}), {rules}, {how_many} {kind}: {mean[0]:+.2f} ± "
                    f"{margin[0]:.2f} over expert, {mean[1]:+.2f} ± {margin[1]:.2f} over simple"
                )


if __name__ == "__main__":
    main()
