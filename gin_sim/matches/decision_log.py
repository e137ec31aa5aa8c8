"""The decisions of one game, in the same form whether it was written down or saved by `play`."""

from dataclasses import dataclass
from typing import NamedTuple

from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.position import Position


class Decision(NamedTuple):
    """What a player could see, and the move made: 0 or 1 for a draw or a knock, or else a card."""

    position: Position
    move: int


@dataclass(frozen=True)
class DecisionLog:
    """Who played a game, how it stands, and each player's decisions. The lists are by player."""

    source: str  # the file or the folder
    rules: RuleBook
    names: list[str]
    scores: list[int]  # with the closing bonuses, once somebody has won
    winner: int | None
    decisions: list[list[Decision]]
    # The hands, from 1, that lack some of a player's decisions, as its cards were not all known.
    hidden_hands: list[set[int]]
