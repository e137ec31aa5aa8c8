"""How each play-out of a line went, from which the reasons learn why one move beat another.

A *tale* is the account of one play-out that reached the end of the hand. No price depends on it.
"""

from typing import Any

from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards
from gin_sim.simulator.engine.melds import melded
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Structure, blanks

MOST_TALES = 4000  # of one line. More would change no figure that the reasons give


class Tale(Structure):
    """One play-out, from the side of the *asker*, whose decision is judged."""

    theirs: Cards  # the hand that was imagined for the opponent
    was_taken: bool  # the opponent took the line's discard
    next_discard: Card  # the asker's in the next turn, or NO_CARD if the hand ended before it
    turns: int  # of both players, counting this one
    melded: Cards  # the asker's, at the end
    outcome: Outcome
    won: bool
    points: int  # the winner's
    games: float  # the asker's chance of winning the game, after this ending
    net_points: float  # and what the asker can expect from the game in points


Tales = Any  # a numpy array of them, in the order of the deals. So two lines' tales are in pairs
NO_TALES = blanks(Tale, 0)


@compiled
def tell(tale: Tale, game: GameState, asker: int, first_turn: int) -> None:
    """Write down how a hand went from `first_turn` to its end. `asker` is the asker's seat."""
    hand = game.hand
    tale.turns = hand.turn_count - first_turn
    tale.next_discard = hand.turns[first_turn + 2].discard if tale.turns > 2 else NO_CARD
    tale.melded = melded(game.seats[asker].cards)
    tale.outcome = hand.showdown.outcome
    tale.won = hand.winner == asker
    tale.points = hand.showdown.points
