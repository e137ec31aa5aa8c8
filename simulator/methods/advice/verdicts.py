"""What the judge says of one decision. A played game saves these."""

from typing import NamedTuple

import msgspec


class Mistake(msgspec.Struct, frozen=True):
    """A move, and what it cost against a better one.

    The figures are in the chance of winning the game, or in net points.
    """

    move: str
    better: str
    worth: float  # of the better move
    price: float
    low: float  # the ends of the price's 95% interval
    high: float
    kind: str = ""  # a `MistakeKind` in words. Empty in a game that an earlier release reviewed
    reasons: list[str] = []


class Outlook(NamedTuple):
    """How the player stood at a decision."""

    chance: float  # of winning the game, after the best move
    stake: float  # a usual win of the hand less a usual loss, in the units of a price
