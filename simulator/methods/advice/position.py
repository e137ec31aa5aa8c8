"""A decision that is to be judged, and how much of its past is known."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.cards import DECK, Cards
from gin_sim.simulator.engine.view import View


class Position(NamedTuple):
    view: View  # complete, with stand-ins for whatever was forgotten
    unseen: Cards  # by the player, so the stand-ins are among them
    boxes: Sequence[int] = ()  # by seat
    is_remembered: bool = False  # so the order of the discards is unknown
    threw: Cards = DECK  # those of the opponent's discards that the player can name
    knows_last: bool = True  # of them
    knows_took: bool = True
    assumed: Sequence[str] = ()


def copy_of(view: Any) -> Any:
    return np.frombuffer(bytearray(view.tobytes()), view.dtype).view(np.recarray)[0]


def position_of(view: View, boxes: Sequence[int] = ()) -> Position:
    """For a view from a game in play. `boxes` are the hands that each seat has won."""
    copy = copy_of(view)
    copy.memory = copy.float_memory = 0  # the imagined players start afresh
    return Position(copy, int(copy.unseen), boxes)
