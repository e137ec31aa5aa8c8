"""Fits the table by which `champion` guesses hands, and puts it beside strategies/champion.py.

At each of `master`'s discards it guesses a hand for the opponent. The weights of the real hand's
features go up and those of the guess's go down, by AdaGrad (Duchi, Hazan and Singer).
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit

from gin_sim.request.job_request import seat_table
from gin_sim.request.options import fixed_rules
from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.cards import each
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival, next_hand
from gin_sim.simulator.engine.view import Phase, random_bits
from gin_sim.simulator.jit.records import Floats, Ints, blank
from gin_sim.simulator.network.clues import GUESSER, ROLES
from gin_sim.simulator.network.guesser import UNIT, Odds, guess_hand, parts_of, work_out_odds
from gin_sim.simulator.network.weights import as_bytes

FILE = Path(__file__).parents[1] / "strategies" / "champion.weights"
SEED, ROUNDS, RATE = 9101, 2_000, 0.1
OPPONENTS = {
    "cutthroat": 5 * ["expert"] + 2 * ["master"] + ["simple"],
    "eaai": 3 * ["marjj"] + ["expert", "master"],
    "club": ["expert", "master"],
    "straight": ["master"],
}


@njit
def _list_features(found: Ints, at: int, odds: Odds, hand: int, dead: int) -> int:
    """Add their places in the flattened table, from `at`, and give the new length."""
    roles, (pips, loose, lone) = parts_of(hand, dead)
    for role in range(ROLES):
        for card in each(roles[role]):
            for row in odds.clues.of_cards[card]:
                found[at], at = ROLES * row + role, at + 1
    for measure, size in enumerate(np.array([pips, loose, lone])):
        found[at + measure] = ROLES * (odds.clues.whole + size) + measure
    return at + 3


@njit
def _learn_from_game(
    guessers: Any, sums: Floats, odds: Odds, setup: Setup, game: GameState, number: int, rate: float
) -> None:
    """`sums` has a row for each weight: itself, its squared gradients, and the gradient in hand."""
    found, held = np.empty(2_000, np.int64), guessers[0].rows
    begin_game(game, setup, number)
    while not is_over(game.sheet):
        if game.hand.phase == Phase.OVER:
            next_hand(game)
            continue
        move, (me, rival) = choose_move(game), mover_and_rival(game)
        if game.sheet.players[me.number] == 0 and game.hand.phase == Phase.DISCARD:
            view = me.player_view
            work_out_odds(odds, guessers[0], view)
            real = _list_features(found, 0, odds, rival.cards, view.dead)
            guess = guess_hand(odds, view, random_bits(view))
            both = _list_features(found, real, odds, guess, view.dead)
            for at in range(both):
                sums[found[at], 2] += 1 if at < real else -1
            for place in found[:both]:
                gradient, sums[place, 2] = sums[place, 2], 0
                sums[place, 1] += gradient * gradient
                sums[place, 0] += rate * gradient / math.sqrt(10 + sums[place, 1])
                held[place // ROLES, place % ROLES] = round(UNIT * sums[place, 0])
        make_move(game, move)


def fit(rounds: int = ROUNDS) -> Any:
    tables = [
        seat_table(
            ["master", opponent, opponent][: int(fixed_rules(rules, None)["players"])],
            {"rules": rules, "seed": SEED, "seating": "cut"},
        )
        for rules in OPPONENTS
        for opponent in OPPONENTS[rules]
    ]
    guessers, odds = np.zeros(1, GUESSER), blank(Odds)
    sums, games = np.zeros((guessers["rows"].size, 3)), rounds * len(tables)
    for number in range(games):
        table, rate = tables[number % len(tables)], RATE * (1 - number / games)
        _learn_from_game(guessers, sums, odds, table.setup, table.game, number, rate)
    return guessers


if __name__ == "__main__":
    FILE.write_bytes(as_bytes(fit()))
