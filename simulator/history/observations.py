"""A view as the numbers that an agent is shown. Agents are trained on these, so they never change.

An observation has twelve sets of cards, the phase, six figures and three scores, as
docs/research.md lists them. There a card's *place* is 13 * suit + rank, while in the engine's sets
of cards each suit has 16 bits. An action is the place of a card to discard, or one of LEAVE, TAKE,
PLAY_ON and KNOCK.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.cards import ONE_SUIT, Cards, bit, make_card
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
ACTIONS = KNOCK + 1
Inputs = NDArray[np.float32]
Mask = NDArray[np.int8]


@inlined
def _put_scores(numbers: Inputs, scores: Ints, seat: int, opponent: int, target: int) -> None:
    """Write the scores of a seat, its opponent and whoever sits out, as shares of the target."""
    resting = SEAT_SUM - seat - opponent
    for at, player in enumerate((seat, opponent, resting)):
        numbers[_SCORES + at] = min(1, scores[player % 3] / target)


@inlined
def _in_places(cards: Cards) -> int:
    """Return a word with the bit of each card's place."""
    word = 0
    for suit in range(4):
        ranks = (cards >> (16 * suit)) & ONE_SUIT
        word |= ranks << (13 * suit)
    return word


@inlined
def legal_actions(phase: int, discards: Cards) -> int:
    """Return a word with a bit for each legal action, given the cards that may be discarded."""
    if phase == Phase.DISCARD:
        return _in_places(discards)
    saying_no = PLAY_ON if phase == Phase.KNOCK else LEAVE
    return 0b11 << saying_no  # and saying yes, which is the next action


@inlined
def move_of(action: int) -> int:
    """Return the engine's move for an action: a card, or 0 for no and 1 for yes."""
    if action < LEAVE:
        return make_card(action % 13, action // 13)
    return action % 2


@inlined
def _put_bits(numbers: Any, start: int, word: int, length: int) -> None:
    """Write a word's lowest bits as 0s and 1s. With no branch, several are written at once."""
    for at in range(length):
        numbers[np.uint64(start + at)] = np.int32(word >> at) & np.int32(1)


@inlined
def _put_view(numbers: Inputs, mask: Mask, view: View) -> None:
    """Write a view's observation in `numbers`, and its legal actions in `mask`."""
    sets = (
        view.hand,
        bit(view.top_discard),
        bit(view.drawn),
        view.dead,
        view.unseen,
        view.opponent_holds,
        view.opponent_took,
        view.opponent_refused,
        view.opponent_threw,
        view.own_took,
        view.own_refused,
        view.own_threw,
    )
    for at, cards in enumerate(sets):
        _put_bits(numbers, 52 * at, _in_places(cards), 52)

    one_of_four = 1 << (view.phase % 4)
    _put_bits(numbers, _PHASE, one_of_four, 4)

    figures = (  # each scaled to lie from 0 to 1
        view.deadwood / 100,
        view.knock_limit / 10,
        view.turn / 50,
        view.stock_size / 32,
        1.0 if view.dealer == view.seat else 0.0,
        view.multiplier - 1.0,
    )
    for at, figure in enumerate(figures):
        numbers[_FIGURES + at] = figure
    _put_scores(numbers, view.scores, view.seat, view.opponent, view.rules.target)

    discards = view.hand & ~bit(view.taken)  # a card just taken from the pile must be kept
    _put_bits(mask, 0, legal_actions(view.phase, discards), ACTIONS)


@compiled
def put_view_of(numbers: Inputs, mask: Mask, views: Any) -> None:
    """Write the observation of the one view in an array, which Python passes faster than a view."""
    _put_view(numbers, mask, views[0])


@compiled
def put_seat(numbers: Inputs, mask: Mask, game: GameState, seat: int) -> None:
    """Write a seat's observation. One that is not to move is shown the scores alone."""
    hand = game.hand
    if seat == hand.mover and hand.phase != Phase.OVER:
        show(game)
        _put_view(numbers, mask, game.seats[seat].player_view)
    else:
        numbers[:] = 0
        mask[:] = 0
        opponent = hand.dealer if seat == hand.first else hand.first
        _put_scores(numbers, game.sheet.scores, seat, opponent, game.rules.target)


@compiled
def put_seat_of(numbers: Inputs, mask: Mask, games: list[GameState], seat: int) -> None:
    """Do `put_seat` for the one game in an array, which Python passes faster than a game."""
    put_seat(numbers, mask, games[0], seat)
