"""Views as observations, and moves as actions.

A strategy is shown a *view* and returns a *move*: True, False or a card. An agent is shown an
*observation*, which is arrays, and takes an *action*: 0 to 51 discard a card, and the four from
LEAVE on say no and yes to the top discard, and no and yes to a knock.
"""

from operator import index
from typing import Any, TypedDict

import numpy as np

from gin_sim.player import Choice, as_array
from gin_sim.simulator.engine.cards import DECK, each
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.observations import (
    ACTIONS,
    LEAVE,
    SIZE,
    Inputs,
    Mask,
    put_seat_of,
    put_view_of,
)

MOVES: list[Choice] = [*each(DECK), False, True, False, True]  # by action


class Observation(TypedDict):
    observation: Inputs
    action_mask: Mask


def observe_seat(games: list[GameState], seat: int) -> Observation:
    """Return what a seat is shown of the one game in an array."""
    numbers = np.empty(SIZE, np.float32)
    mask = np.empty(ACTIONS, np.int8)
    put_seat_of(numbers, mask, games, seat)
    return {"observation": numbers, "action_mask": mask}


def observation(view: View) -> Observation:
    """What an environment would show an agent in this position.

    Args:
        view: From `Game.view` or `position`, or as an uncompiled strategy is given it.
    """
    numbers = np.empty(SIZE, np.float32)
    mask = np.empty(ACTIONS, np.int8)
    put_view_of(numbers, mask, as_array(view))
    return {"observation": numbers, "action_mask": mask}


def read_action(given: Any) -> int:
    """Return an action as an int, or refuse it if there is no such action."""
    try:
        number = index(given)
    except TypeError:
        number = -1  # which is refused below
    if not 0 <= number < len(MOVES) or isinstance(given, bool):
        raise BadInput(
            f"An action is a whole number from 0 to {len(MOVES) - 1}, not {given!r:.40}."
        )
    return number


def move(action: Any) -> Choice:
    """The move that a strategy would return in place of an agent's action.

    Args:
        action: A whole number from 0 to 55.
    """
    return MOVES[read_action(action)]


def action(view: View, move: Choice) -> int:
    """The action that an agent would take in place of a strategy's move.

    Args:
        view: The position in which the move is made.
        move: True or False for a draw or a knock, and a card for a discard.
    """
    is_yes_or_no = isinstance(move, bool | np.bool_)  # False equals card 0, and True card 1
    legal_actions = np.flatnonzero(observation(view)["action_mask"]).tolist()
    for legal in legal_actions:
        is_same_kind = is_yes_or_no == (legal >= LEAVE)
        if is_same_kind and MOVES[legal] == move:
            return legal
    raise BadInput(f"{move!r:.40} is not a legal move in that view. Give one of legal_moves().")
