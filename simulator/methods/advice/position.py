"""A decision that is to be judged, and how much of its past is known."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, NO_CARD, Cards, bit, count, each
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.view import Phase, View


class Position(NamedTuple):
    """A player's view, and which parts of it the player really knows.

    A view must account for every turn. Where the player has forgotten a card, the view holds a
    *placeholder*: an unseen card that was chosen to fill the place.
    """

    view: View
    unseen: Cards  # the cards that the player cannot place, so the placeholders are among them
    boxes: Sequence[int] = ()  # the hands that each seat has won
    is_remembered: bool = False  # it was told from memory, so the order of the discards is unknown
    threw: Cards = DECK  # those of the opponent's discards that the player can name
    knows_last: bool = True  # whether the player knows which of them was the last
    knows_took: bool = True  # whether the player knows what the opponent took from the pile
    knows_leader: bool = True  # if not, the view has the player lead, though either may have
    assumed: Sequence[str] = ()  # sentences that say what was assumed about the rest


def has_waited(position: Position) -> bool:
    """Say whether the player is known to have passed up a knock in its last turn."""
    view = position.view
    if view.turn <= 1:
        return False
    if view.phase <= Phase.DRAW:
        return bool(view.deadwood <= view.knock_limit)
    if view.phase == Phase.KNOCK and position.is_remembered:
        return False  # The card that the player threw was not told.
    eleven = view.hand | bit(view.top_discard)
    is_draw_known = not position.is_remembered or view.taken != NO_CARD
    may_be_drawn = bit(view.drawn) if is_draw_known else eleven
    return all(deadwood(eleven ^ bit(card)) <= view.knock_limit for card in each(may_be_drawn))


def copy_of(view: Any) -> Any:
    """Return a copy of a view, or of any other structure, that shares no memory with it."""
    return np.frombuffer(bytearray(view.tobytes()), view.dtype)[0]


def with_whole_pile(view: View) -> View:
    """Return the view with a placeholder in the pile for each card that a record has forgotten."""
    hidden_in_hand = HAND_SIZE - count(view.opponent_holds)
    forgotten = count(view.unseen) - view.stock_size - hidden_in_hand
    if forgotten <= 0:
        return view
    whole: View = copy_of(view)
    for card in list(each(view.unseen))[:forgotten]:
        whole.unseen ^= bit(card)
        whole.dead |= bit(card)
    return whole


def position_of(view: View, boxes: Sequence[int] = ()) -> Position:
    """Return the position of a view from a game in play, of which nothing is forgotten.

    `boxes` are the hands that each seat has won.
    """
    copy = copy_of(view)
    copy.memory = copy.float_memory = 0  # the imagined players start afresh
    return Position(copy, int(copy.unseen), boxes)
