"""Hands in brief: who played each and how it ended, without its cards.

That is enough to keep a game's score sheet. Compiled code notes a hand as a `BriefRow`, and
`brief_of` turns such a row into plain data. Players are given by seat.
"""

from typing import Any, TypedDict

from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.history.transcripts import seat_or_none
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Byte, Structure


class BriefRow(Structure):
    game: int
    points: int
    first: Byte
    dealer: Byte
    winner: Byte
    outcome: Byte
    turns: Byte  # of both players


class Brief(TypedDict):
    first: int
    dealer: int
    outcome: str  # "knock", "undercut", "gin" or "void"
    winner: int | None
    points: int


@compiled
def note_brief(game: GameState, row: BriefRow) -> None:
    """Fill in the row of the hand that has just ended."""
    hand = game.hand
    row.game = game.sheet.number
    row.points = hand.showdown.points
    row.first = hand.first
    row.dealer = hand.dealer
    row.winner = hand.winner
    row.outcome = hand.showdown.outcome
    row.turns = hand.turn_count


def brief_of(row: Any) -> Brief:
    return {
        "first": int(row["first"]),
        "dealer": int(row["dealer"]),
        "outcome": Outcome(row["outcome"]).name.lower(),
        "winner": seat_or_none(row["winner"]),
        "points": int(row["points"]),
    }
