"""Tell the engine what a record says, where in play it would find that out from its own deck.

A record, which is a game that was written down, has no deck and may hide cards. These are all the
changes to a game's state that are made for it, beside the engine's own deal, moves and scoring.
"""

from typing import Any

from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards, bit
from gin_sim.simulator.engine.hand import clear_result
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.scoresheet import add_closing_bonuses, is_over, settle_hand
from gin_sim.simulator.engine.showdown import extra_boxes
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import Phase

# As the card that was taken from the pile, this says that one was, and names none. It is in no set.
FORGOTTEN_TAKE = 63


def size_stock(game: GameState, cards_left: int) -> None:
    """Say how many cards a new hand's stock has."""
    game.hand.stock.left = cards_left


def put_on_stock(game: GameState, card: Card) -> None:
    """Make this the card that the next draw from the stock gives."""
    game.hand.stock.top = card


def put_in_hand(game: Any, seat: int, cards: Cards) -> None:
    """Replace the cards that a seat holds."""
    game["seats"]["cards"][seat] = cards


def put_on_pile(game: GameState, card: Card) -> None:
    """Make this the top discard, in the place of one that is forgotten."""
    game.hand.top_discard = card


def erase(game: Any, card: Card) -> None:
    """Remove from the hand's history a placeholder that has just been thrown, taken or left."""
    hand = game.hand
    hand.seen &= ~bit(card)
    hand.dead &= ~bit(card)
    for cards in "took", "refused", "threw":
        game["seats"][cards] &= ~bit(card)
    if hand.top_discard == card:
        hand.top_discard = NO_CARD
    if hand.taken == card:
        hand.taken = FORGOTTEN_TAKE
    for turns in hand["turns"], game["seats"]["player_view"]["moves"]:
        discards = turns["discard"]
        discards[discards == card] = NO_CARD


def forget_best_discard(game: GameState) -> None:
    """Make the engine count the next discard's deadwood afresh, as the mover's cards changed."""
    game.hand.best_discard = NO_CARD


def declare_result(game: GameState, winner: int, outcome: Outcome, points: int) -> None:
    """Give the hand to the seat `winner`, with no showdown of cards."""
    hand = game.hand
    clear_result(hand)
    hand.winner = winner
    hand.showdown.outcome = outcome
    hand.showdown.points = points
    hand.showdown.extra_boxes = extra_boxes(game.rules, int(outcome))


def close_hand(game: GameState) -> None:
    """End the hand and put it on the score sheet, without dealing another."""
    game.hand.phase = Phase.OVER
    settle_hand(game)
    if is_over(game.sheet):
        add_closing_bonuses(game.sheet, game.rules)
