"""Do a review's prices come true? For docs/evidence.md.

A player's moves in whole games are judged as `review` judges them. It takes the opponents for
`master`s, and discounts its prices unless they are. Each mistake and its better move are then
played to the end of the hand three times more, against the real opponent: in the deals of a referee
who knows its strategy, with the hand that it really had, and with the hands that it could have had
(see possible_hands.py). The stock is shuffled for each play-out, and the referee values the ends.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import click
import numpy as np

from benchmarks.decisions import EVERY_PHASE, positions
from benchmarks.possible_hands import possible_hands
from gin_sim.request.defaults import OPPONENT
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.step import choose_move
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.discount import discounted
from gin_sim.simulator.methods.advice.judge import Judge, lines_begun_by
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.race import SURVEYS, Race
from gin_sim.simulator.methods.advice.verdicts import Mistake
from gin_sim.simulator.stats import intervals

CASES = [("master", "cutthroat"), ("master", "eaai"), ("expert", "cutthroat"), ("expert", "eaai")]
SEEDS_A_CASE = 1000
REFEREE_SAMPLES = 1000
STOCKS = 500  # for the real hand
POSSIBLE_HANDS = 1000


class Trial(NamedTuple):
    """What one mistake costs, by each measure, in the chance of winning the game."""

    claimed: float  # before any discount
    referee: float
    real_hand: float
    possible_hands: float
    margin: float  # of the claim


def trials(player: str, rules: str, opponent: str, seed: int) -> Iterator[Trial]:
    """Yield each mistake of one game."""
    book = preset(rules)
    others = [opponent] * (int(book["players"]) - 1)
    seated = seat_table([player, *others], {"rules": rules, "seed": 3 * seed})
    judge = new_judge(book, seed=3 * seed + 1, workers=1)
    referee = new_judge(book, others, samples=REFEREE_SAMPLES, seed=3 * seed + 2, workers=1)
    random = np.random.default_rng(seed)
    game: Any = seated.game  # which stands at each position in its turn
    for position in positions(seated, *EVERY_PHASE, games=1):
        move = choose_move(game)
        ranking, is_cleared = judge.screen(position, move)
        mistake = None if is_cleared else judge.verdict(position, ranking, move)
        if not mistake:
            continue
        priced_as = mistake.played_out[-1]["move"]
        (priced,) = (line for line in lines_begun_by(ranking, move) if line.name == priced_as)
        lines = [ranking.moves[0].line, priced]
        _, worse = referee.closer_look(position, *lines)
        real_hand = np.full(STOCKS, game["seats"][position.view.opponent]["cards"])
        hands = possible_hands(game, POSSIBLE_HANDS, random)
        yield Trial(
            claimed=mistake.price,
            referee=worse.figures["behind"],
            real_hand=_gap(referee, position, lines, real_hand),
            possible_hands=_gap(referee, position, lines, hands),
            margin=mistake.high - mistake.price,
        )


def _gap(referee: Judge, position: Position, lines: list[Line], hands: Ints) -> float:
    """Return the first line's lead against these hands. The referee has taken up the position."""
    shares = zip(referee.surveys, hands.reshape(SURVEYS, -1), strict=True)
    race = Race(position, lines, for_wins=True)
    race.add(np.array([survey.play(position, lines, its, MOST_TURNS) for survey, its in shares]))
    better, worse = race.values.mean(axis=1)
    return float(better - worse)


def as_reviewed(trial: Trial) -> Trial | None:
    """Return the trial with its price against an unnamed opponent, if it is still a mistake."""
    low, high = trial.claimed - trial.margin, trial.claimed + trial.margin
    mistake = discounted(Mistake("", "", worth=0, price=trial.claimed, low=low, high=high))
    return trial._replace(claimed=mistake.price) if mistake else None


def row(name: str, games: list[list[Trial]], is_discounted: bool) -> str:
    """Return the mean price, and each other measure's mean with the margin of their difference.

    The mistakes of one hand share its hidden cards, so the margins come from how games differ.
    """
    if is_discounted:
        games = [list(filter(None, map(as_reviewed, game))) for game in games]
    counts = np.array([len(game) for game in games])
    sums = np.array([np.reshape(game, (-1, len(Trial._fields))).sum(axis=0) for game in games])
    claimed, *measured = 100 * sums.T[:4]  # by game, in percentage points
    cells = [name, len(games), counts.sum(), f"{claimed.sum() / counts.sum():.2f}"]
    for points in measured:
        difference = intervals.ratio(points - claimed, counts, np.ones(len(games), int))
        cells.append(f"{points.sum() / counts.sum():.2f} ± {difference.margin:.2f}")
    return f"| {' | '.join(map(str, cells))} |"


@click.command(help=__doc__)
@click.option("--games", default=20, show_default=True, help="For each case.")
@click.option("--case", "chosen", type=int, multiple=True, help="From 0. The default is all.")
@click.option("--against", default="expert", show_default=True, help="The real opponents.")
@click.option("--seed", default=5000, show_default=True, help="Of the first game.")
def main(games: int, chosen: tuple[int, ...], against: str, seed: int) -> None:
    is_discounted = against != OPPONENT
    click.echo("| Case | Games | Mistakes | Price | Referee | Real hand | Possible hands |")
    every_game = []
    for number in chosen or range(len(CASES)):
        player, rules = CASES[number]
        first_seed = seed + number * SEEDS_A_CASE
        found = [list(trials(player, rules, against, first_seed + game)) for game in range(games)]
        click.echo(row(f"`{player}`, {rules}", found, is_discounted))
        every_game += found
    click.echo(row("All", every_game, is_discounted))
    if is_discounted:
        click.echo(row("All, before the discount", every_game, is_discounted=False))
    every_trial = [trial for game in every_game for trial in game]
    found_by_referee = sum(trial.referee for trial in every_trial)
    share = found_by_referee / sum(trial.claimed for trial in every_trial)
    click.echo(f"The referee finds {share:.2f} of what is claimed before any discount.")


if __name__ == "__main__":
    main()
