"""Whole games of the network as it stands, with no exploring, for the learning curve."""

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.rules import MOST_DEADWOOD_TO_KNOCK, MOST_TURNS
from gin_sim.simulator.engine.scoresheet import is_over, net_points
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, next_hand, show
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.network.candidates import best_move
from gin_sim.simulator.network.layers import Weights


@compiled
def play_trial(held: Weights, setup: Setup, start: int, games: int, game: GameState) -> Ints:
    """For each game, whether player 0 won and its net points. The network plays for it."""
    results, sheet, hand = np.zeros((games, 2), np.int64), game.sheet, game.hand
    for at in range(games):
        begin_game(game, setup, start + at)
        while not is_over(sheet):
            if hand.phase == Phase.OVER:
                next_hand(game)
            elif sheet.players[hand.mover] == 0:
                show(game)
                view = game.seats[hand.mover].player_view
                make_move(game, best_move(held[0], view, MOST_DEADWOOD_TO_KNOCK, MOST_TURNS))
            else:
                make_move(game, choose_move(game))
        for seat in range(game.rules.players):
            if sheet.players[seat] == 0:
                results[at] = int(sheet.winner == seat), net_points(sheet, game.rules, seat)
    return results
