"""A decision that is to be judged, and how much of its past is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gin_sim.simulator.engine.cards import NO_CARD, Card
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.records import layout


@dataclass(frozen=True)
class Position:
    """A decision, and how much of its past is known."""

    view: View  # complete, with stand-ins for whatever was forgotten
    told: View  # only what is known: its unseen cards include the stand-ins
    last_thrown: Card  # by the opponent, if that is known
    boxes: Sequence[int] = ()  # by seat
    is_remembered: bool = False
    knows_took: bool = True
    knows_dealer: bool = True
    assumed: list[str] = field(default_factory=list)


def copy_of(view: View) -> View:
    return np.frombuffer(bytearray(view.tobytes()), layout(View)).view(np.recarray)[0]  # type: ignore[attr-defined]


def position_of(view: View, boxes: Sequence[int] = ()) -> Position:
    """For a view from a game in play. `boxes` are the hands that each seat has won."""
    copy: Any = copy_of(view)
    copy.memory = copy.float_memory = 0  # the imagined players start afresh
    moves = copy.moves[: copy.move_count]
    thrown = moves["discard"][moves["seat"] == copy.opponent].tolist()
    return Position(copy, copy, thrown[-1] if thrown else NO_CARD, boxes)
