"""Views as observations, and moves as actions."""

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
    numbers, mask = np.empty(SIZE, np.float32), np.empty(ACTIONS, np.int8)
    put_seat_of(numbers, mask, games, seat)
    return {"observation": numbers, "action_mask": mask}


def observation(view: View) -> Observation:
    """What an environment would show an agent in this position.

    Args:
        view: From `Game.view` or `position`, or as an uncompiled strategy is given it.
    """
    numbers, mask = np.empty(SIZE, np.float32), np.empty(ACTIONS, np.int8)
    put_view_of(numbers, mask, as_array(view))
    return {"observation": numbers, "action_mask": mask}


def read_action(given: Any) -> int:
    try:
        number = index(given)
    except TypeError:
        number = -1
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
    for legal in np.flatnonzero(observation(view)["action_mask"]).tolist():
        if MOVES[legal] == move and (legal >= LEAVE) == isinstance(move, bool | np.bool_):
            return legal
    raise BadInput(f"{move!r:.40} is not a legal move in that view. Give one of legal_moves().")
