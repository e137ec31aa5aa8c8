"""Fits the table by which `champion` guesses hands, and puts it beside strategies/champion.py.

The table has a row for each clue, and a column for each role that a card can have in a hand. A
hand's *features* are the cells whose weights add up to its log-odds.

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
from gin_sim.simulator.engine.cards import Cards, each
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival, next_hand
from gin_sim.simulator.engine.view import Phase, View, random_bits
from gin_sim.simulator.jit.records import Ints, Structure, blank, blanks
from gin_sim.simulator.network.clues import GUESSER, ROLES
from gin_sim.simulator.network.guesser import UNIT, Odds, guess_hand, parts_of, work_out_odds
from gin_sim.simulator.network.weights import as_bytes
from gin_sim.simulator.runner.seated_table import SeatedTable

FILE = Path(__file__).parents[1] / "strategies" / "champion.weights"
SEED = 9101
ROUNDS = 2_000  # of one game at each table
FIRST_RATE = 0.1  # of learning. It falls to 0 by the last game
FIRST_SQUARES = 10  # is added to a weight's squared gradients, so that its first steps are small
MOST_FEATURES = 2_000  # of two hands together
# By rules: the opponent at each of the tables.
OPPONENTS = {
    "cutthroat": 5 * ["expert"] + 2 * ["master"] + ["simple"],
    "eaai": 3 * ["marjj"] + ["expert", "master"],
    "club": ["expert", "master"],
    "straight": ["master"],
}


class Weight(Structure):
    """One cell of the table, while it is being fitted."""

    value: float
    squares: float  # the sum of its squared gradients so far
    gradient: float  # at the discard in hand


@njit
def _list_features(cells: Ints, length: int, odds: Odds, hand: Cards, dead: Cards) -> int:
    """Append a hand's features, as cells of the flattened table, and return the new length."""
    roles, sizes = parts_of(hand, dead)
    for role in range(ROLES):
        for card in each(roles[role]):
            for row in odds.clues.of_cards[card]:
                cells[length] = ROLES * row + role
                length += 1
    # The rows for the whole hand have a column for each measure of it, in place of the roles.
    for measure, size in enumerate(sizes):
        cells[length] = ROLES * (odds.clues.whole + size) + measure
        length += 1
    return length


@njit
def _learn_from_discard(
    guesser: Any, weights: list[Weight], odds: Odds, view: View, real_hand: Cards, rate: float
) -> None:
    """Guess the opponent's hand, and move the weights from that guess towards the real hand."""
    work_out_odds(odds, guesser, view)
    guessed_hand = guess_hand(odds, view, random_bits(view))
    cells = np.empty(MOST_FEATURES, np.int64)
    real_end = _list_features(cells, 0, odds, real_hand, view.dead)
    end = _list_features(cells, real_end, odds, guessed_hand, view.dead)
    for cell in cells[:real_end]:
        weights[cell].gradient += 1
    for cell in cells[real_end:end]:
        weights[cell].gradient -= 1

    for cell in cells[:end]:
        weight = weights[cell]
        weight.squares += weight.gradient * weight.gradient
        weight.value += rate * weight.gradient / math.sqrt(FIRST_SQUARES + weight.squares)
        weight.gradient = 0  # so a cell that is listed twice moves once
        guesser.rows[cell // ROLES, cell % ROLES] = round(UNIT * weight.value)


@njit
def _learn_from_game(
    guessers: Any,
    weights: list[Weight],
    odds: Odds,
    setup: Setup,
    game: GameState,
    number: int,
    rate: float,
) -> None:
    """Play one game, and learn at each discard of player 0, who is `master`."""
    begin_game(game, setup, number)
    while not is_over(game.sheet):
        if game.hand.phase == Phase.OVER:
            next_hand(game)
            continue
        move = choose_move(game)  # which also brings the mover's view up to date
        mover, rival = mover_and_rival(game)
        if game.sheet.players[mover.number] == 0 and game.hand.phase == Phase.DISCARD:
            _learn_from_discard(guessers[0], weights, odds, mover.player_view, rival.cards, rate)
        make_move(game, move)


def _tables() -> list[SeatedTable]:
    """Seat `master` against each of the OPPONENTS, who fills every other seat."""
    tables = []
    for rules, opponents in OPPONENTS.items():
        other_seats = int(fixed_rules(rules, None)["players"]) - 1
        for opponent in opponents:
            players = ["master"] + [opponent] * other_seats
            tables.append(seat_table(players, {"rules": rules, "seed": SEED, "seating": "cut"}))
    return tables


def fit(rounds: int = ROUNDS) -> Any:
    """Return the fitted table in integers, as an array of one structure."""
    tables = _tables()
    guessers = np.zeros(1, GUESSER)
    weights = blanks(Weight, guessers["rows"].size)
    odds = blank(Odds)
    games = rounds * len(tables)
    for number in range(games):
        table = tables[number % len(tables)]
        rate = FIRST_RATE * (1 - number / games)
        _learn_from_game(guessers, weights, odds, table.setup, table.game, number, rate)
    return guessers


if __name__ == "__main__":
    FILE.write_bytes(as_bytes(fit()))
