"""What the judge says of one decision. A played game saves these."""

from typing import NamedTuple, TypedDict

import msgspec


class PlayedOut(TypedDict):
    """How the hand went after one whole turn, in the deals that priced a mistake."""

    move: str
    """The whole turn."""
    win_chance: float
    """The chance of winning the hand after it."""
    gin_chance: float
    """The chance of winning it by gin."""
    points: float
    """Your points less the opponent's in the hand."""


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
    played_out: list[PlayedOut] = []  # the better move, and then the best sequel to the mistake


class Outlook(NamedTuple):
    """How the player stood at a decision."""

    chance: float  # of winning the game, after the best move
    stake: float  # a usual win of the hand less a usual loss, in the units of a price


class PricedMove(msgspec.Struct, frozen=True, omit_defaults=True):
    """One move of a short ranking. The figures are in the units of a `Mistake`."""

    move: int  # as a strategy would answer: a card, or 1 and 0 for yes and no
    name: str  # "discard 7h and knock", "take Qc"
    behind: float  # how much less it is worth than the best move
    low: float  # the ends of the 95% interval of that
    high: float
    contender: bool = False  # it is the best move, or cannot be told from it
    dropped: bool = False  # it left the race early, so its figures are mostly noise
    reasons: list[str] = []  # why the best move beats it; for the best, why it beats the next


class ShortRanking(msgspec.Struct, frozen=True, omit_defaults=True):
    """As much of a ranking as is worth keeping for a page."""

    moves: list[PricedMove]  # the best way to go on from each legal move, best first
    obvious: str = ""  # if the best move is hard to find: the best obvious one, which is worse
    doubts: list[str] = []  # sentences that say why the figures may be off


class Judgement(msgspec.Struct, frozen=True):
    """All that the judge says of one move."""

    outlook: Outlook
    mistake: Mistake | None
    ranking: ShortRanking | None = None  # a game that an earlier release saved has none
