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

NETWORK_PLAYER = 0  # the number, at the table, of the player for whom the network moves
WON, NET_POINTS = range(2)  # the columns of the results


@compiled
def play_trial(held: Weights, setup: Setup, start: int, games: int, game: GameState) -> Ints:
    """Play so many games, numbered from `start`. `held` is an array of the one network to try.

    The result has a row for each game: 1 if the network won and else 0, and then its net points.
    """
    network = held[0]
    sheet = game.sheet
    hand = game.hand
    results = np.zeros((games, 2), np.int64)
    for row in range(games):
        begin_game(game, setup, start + row)
        while not is_over(sheet):
            if hand.phase == Phase.OVER:
                next_hand(game)
            elif sheet.players[hand.mover] == NETWORK_PLAYER:
                show(game)  # This brings the mover's view up to date.
                view = game.seats[hand.mover].player_view
                # With the widest limits of deadwood and turn, the network may make any legal knock.
                move = best_move(network, view, MOST_DEADWOOD_TO_KNOCK, MOST_TURNS)
                make_move(game, move)
            else:
                make_move(game, choose_move(game))
        for seat in range(game.rules.players):
            if sheet.players[seat] == NETWORK_PLAYER:
                results[row, WON] = sheet.winner == seat
                results[row, NET_POINTS] = net_points(sheet, game.rules, seat)
    return results
