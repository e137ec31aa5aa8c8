"""Watch an opponent play: what it really held, at each turn of a player who never knocks."""

from typing import Any

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.cards import Card, Cards
from gin_sim.simulator.engine.showdown import multiplier
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Record, blanks
from gin_sim.simulator.methods.position_values import starting_with

TURNS_A_HAND = 16  # room enough for nearly any opponent


class WatchedTurn(Record):
    """A hand just after the watcher's discard."""

    turn: int
    goes_second: int
    deadwood: int
    has_waited: bool  # whether the watcher has passed up a knock
    mine: Cards
    discard: Card
    dead: Cards
    theirs: Cards
    holds: Cards
    threw: Cards
    last_thrown: Card


def watch(setup: Setup, game: GameState, stakes: tuple[int, int], hands: int, seed: int) -> Any:
    """The turns of player 0 against player 1, in hands with this knock limit and multiplier."""
    turns = []
    for first, dealer in ((0, 1), (1, 0)):
        room = blanks(WatchedTurn, hands // 2 * TURNS_A_HAND)
        filled = _watch(starting_with(setup, first, dealer, seed), game, stakes, hands // 2, room)
        turns.append(room[:filled])
    return np.concatenate(turns)


@compiled
def _watch(
    setup: Setup, game: GameState, stakes: tuple[int, int], hands: int, turns: list[WatchedTurn]
) -> int:
    hand, filled, number = game.hand, 0, 0
    while hands and filled < len(turns):
        begin_game(game, setup, number)
        number += 1
        if (hand.knock_limit, multiplier(game.rules, hand.upcard)) != stakes:
            continue
        hands -= 1
        last_thrown, has_waited = -1, False
        while hand.phase != Phase.OVER and filled < len(turns):
            me, rival = mover_and_rival(game)
            discards, move = hand.phase == Phase.DISCARD, choose_move(game)
            turn = turns[filled]
            turn.turn, turn.goes_second, turn.dead = me.turn, hand.turn_count % 2, hand.dead
            turn.theirs, turn.holds, turn.threw = rival.cards, rival.cards & hand.seen, rival.threw
            make_move(game, move)
            if discards and game.sheet.players[me.number] == 0:
                turn.deadwood, turn.mine = me.deadwood, me.cards
                turn.discard, turn.last_thrown = move, last_thrown
                turn.has_waited = has_waited
                has_waited |= me.deadwood <= hand.knock_limit
                filled += 1
            elif discards:
                last_thrown = move
    return filled
