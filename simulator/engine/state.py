"""The whole state of a game, hidden cards and all. Play goes on from any such position."""

from typing import Annotated

from gin_sim.simulator.engine.cards import Card, Cards
from gin_sim.simulator.engine.chance import Stock
from gin_sim.simulator.engine.rules import MOST_PLAYERS, MOST_TURNS, Rules
from gin_sim.simulator.engine.showdown import Showdown
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.records import Byte, Ints, Structure

DECISIONS = ("draw", "discard", "knock")
CALLS = (*DECISIONS, "after_hand")
MOST_PARAMETERS = 40
# In place of an address: the draw or the discard that a strategy gets by leaving its own out. The
# engine makes that move itself, which saves a fifth of the time by writing no view.
PLAIN = 0


def decision_number(phase: Phase) -> int:
    """Which of CALLS answers in this phase."""
    return max(phase - Phase.DRAW, 0)


class Policy(Structure):
    """A strategy ready to play: the addresses of its `int64(Seat)` functions, and their data."""

    draw: int
    discard: int
    knock: int
    after_hand: int  # or 0
    on_new_game: int  # the handle of a function in Python, to call before its first decision; or 0
    used_bytes: int  # up to the last parameter in use, which is all that a new game copies
    parameters: Annotated[Ints, MOST_PARAMETERS, len(CALLS)]  # a float is here as its bits


class Seat(Structure):
    """A player at the table. Strategies' own code is handed `player_view` alone."""

    number: int
    cards: Cards
    deadwood: int
    turn: int
    took: Cards
    refused: Cards
    threw: Cards
    player_view: View  # numba reserves `.view`
    policy: Policy


class Turn(Structure):
    seat: Byte
    drew: Byte
    taken: Byte
    discard: Byte


class Hand(Structure):
    first: int
    dealer: int
    first_cards: Cards
    dealer_cards: Cards
    upcard: Card
    knock_limit: int
    stock: Stock
    mover: int
    phase: Phase
    top_discard: Card
    drawn: Card
    taken: Card
    best_discard: Card
    dead: Cards
    seen: Cards  # all that have been face up
    turn_count: int
    turns: Annotated[list[Turn], MOST_TURNS]
    showdown: Showdown
    winner: int
    tabled: Annotated[Ints, MOST_PLAYERS]


class Sheet(Structure):
    """A game's score sheet. Its arrays are by seat."""

    number: int
    players: Annotated[Ints, MOST_PLAYERS]
    scores: Annotated[Ints, MOST_PLAYERS]
    final_scores: Annotated[Ints, MOST_PLAYERS]
    boxes: Annotated[Ints, MOST_PLAYERS]  # one for each hand won, and any extra ones
    hands: int
    winner: int
    checksum: int  # of every turn so far, or 0 if the game keeps none


class GameState(Structure):
    rules: Rules
    sheet: Sheet
    first: int
    dealer: int
    decks: int  # the key of this game's shuffles
    meetings: Annotated[Ints, MOST_PLAYERS * MOST_PLAYERS]
    being_told: int  # 1 + the seat whose `after_hand` is running, or 0
    has_checksum: int
    has_stand_in: int  # whether another policy is in the first player's seat, for a fork
    hand: Hand
    seats: Annotated[list[Seat], MOST_PLAYERS]
