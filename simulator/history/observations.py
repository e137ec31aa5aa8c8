"""A view as the numbers that an agent is shown. Agents are trained on these, so they never change.

The 52 cards are in order of suit and then rank: a card's place is 13 * suit + rank.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.cards import Card, bit, each, rank_of, suit_of
from gin_sim.simulator.engine.rules import SEAT_SUM
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import show
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.records import Ints

LEAVE, TAKE, PLAY_ON, KNOCK = range(52, 56)
_SETS = 12
_PHASE = 52 * _SETS  # where each part of an observation begins
_FIGURES = _PHASE + 4
_SCORES = _FIGURES + 6
SIZE = _SCORES + 3
Inputs = NDArray[np.float32]
Mask = NDArray[np.int8]


@inlined
def _place(card: Card) -> int:
    return 13 * suit_of(card) + rank_of(card)


@compiled
def _put_scores(numbers: Inputs, scores: Ints, seat: int, opponent: int, target: int) -> None:
    for at, player in enumerate((seat, opponent, SEAT_SUM - seat - opponent)):
        numbers[_SCORES + at] = min(1, scores[player % 3] / target)


@compiled
def _put_view(numbers: Inputs, mask: Mask, view: View) -> None:
    sets = (
        *(view.hand, bit(view.top_discard), bit(view.drawn), view.dead, view.unseen),
        *(view.opponent_holds, view.opponent_took, view.opponent_refused, view.opponent_threw),
        *(view.own_took, view.own_refused, view.own_threw),
    )
    for at, cards in enumerate(sets):
        for card in each(cards):
            numbers[52 * at + _place(card)] = 1
    numbers[_PHASE + view.phase % 4] = 1
    numbers[_FIGURES:_SCORES] = (
        view.deadwood / 100,
        view.knock_limit / 10,
        view.turn / 50,
        view.stock_size / 32,
        1.0 * (view.dealer == view.seat),
        view.multiplier - 1.0,
    )
    _put_scores(numbers, view.scores, view.seat, view.opponent, view.rules.target)

    if view.phase == Phase.DISCARD:
        for card in each(view.hand & ~bit(view.taken)):
            mask[_place(card)] = 1
    elif view.phase == Phase.KNOCK:
        mask[PLAY_ON] = mask[KNOCK] = 1
    else:
        mask[LEAVE] = mask[TAKE] = 1


@compiled
def put_view_of(numbers: Inputs, mask: Mask, views: Any) -> None:
    _put_view(numbers, mask, views[0])


@compiled
def put_seat_of(numbers: Inputs, mask: Mask, games: list[GameState], seat: int) -> None:
    game, hand = games[0], games[0].hand
    if seat == hand.mover and hand.phase != Phase.OVER:
        show(game)
        _put_view(numbers, mask, game.seats[seat].player_view)
    else:
        opponent = hand.dealer if seat == hand.first else hand.first
        _put_scores(numbers, game.sheet.scores, seat, opponent, game.rules.target)
