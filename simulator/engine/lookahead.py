"""Imagined positions: guess what a view hides, and play on from there by the real rules.

A *view* is what one player may see. `me` is that player's seat, and `rival` is its opponent's. A
set of cards is a word with a bit for each card. `view.opponent_holds` are the cards that the
opponent took from the pile and still has, and `view.unseen` those that the player has never seen.
"""

from typing import NamedTuple

from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, Cards, bit, count
from gin_sim.simulator.engine.chance import draw_cards, fill, substream
from gin_sim.simulator.engine.hand import clear_result
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import MOST_PLAYERS, MOST_TURNS, NOBODY
from gin_sim.simulator.engine.scoresheet import scratch_stock
from gin_sim.simulator.engine.state import GameState, Seat
from gin_sim.simulator.engine.step import make_move, mover_and_rival, play_hand
from gin_sim.simulator.engine.view import Phase, View, random_bits
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import copy_structure, scratch

# The opponent's ten cards, and any number to shuffle the stock by.
Deal = tuple[Cards, int]

scratch_game = scratch(GameState)


class Ending(NamedTuple):
    """How an imagined hand ended, for the player who imagined it."""

    outcome: int
    won: int  # 1, -1 for a loss, 0 for a void hand
    points: int  # negative when the opponent scores


@compiled
def sample_deal(view: View) -> Deal:
    """A guess at the hidden cards: (the opponent's hand, a number that shuffles the stock).

    Every hand that fits the view is equally likely. Real opponents hold better ones.

    Args:
        view: Your view, whose stream moves on.

    Example:
        >>> view = gin_sim.Game(seed=1).view()
        >>> theirs, shuffle = gin_sim.sample_deal(view)
        >>> gin_sim.count(theirs & view.unseen)
        10
    """
    unseen = scratch_stock()
    missing = HAND_SIZE - count(view.opponent_holds)
    hand = 0
    for _ in range(100):
        fill(unseen, view.unseen, random_bits(view))
        hand = view.opponent_holds | draw_cards(unseen, missing)
        if not view.opponent_threw or deadwood(hand):  # gin would have ended the hand
            break
    return hand, random_bits(view)


@inlined
def _imagine_seat(seat: Seat, view: View, number: int, opponent: int, shuffle: int) -> None:
    """Give the seat of this number a copy of the view, with a random stream of its own."""
    copy_structure(seat.player_view, view)
    seat.number = seat.player_view.seat = number
    seat.player_view.opponent = opponent
    seat.player_view.random_state = substream(~shuffle, number)


@compiled
def imagine(game: GameState, view: View, deal: Deal) -> None:
    """Set `game` to the position that shows `view` and hides `deal`.

    A strategy may have written to its view, so whatever is used as an index is checked first.
    """
    cards, shuffle = deal
    # `cards & ~view.unseen` are the guessed cards that I have seen. They must be exactly those
    # that the opponent took from the pile and still holds.
    if count(cards) != HAND_SIZE or (cards & ~view.unseen) != view.opponent_holds:
        raise BadInput("the opponent's hand must be ten cards that fit the view")
    if not (0 <= view.seat < MOST_PLAYERS and 0 <= view.opponent < MOST_PLAYERS):
        raise BadInput("the view's seats have been overwritten")
    # At a knock, the turn in play is already among the moves, so there may be one move more.
    # The test of the phase adds 1 to the bound then, and otherwise 0.
    if not 0 <= view.move_count < MOST_TURNS + (view.phase == Phase.KNOCK):
        raise BadInput("the view's move_count has been overwritten")
    # The pile can be empty only at a discard. `bit(card) & DECK` is 0 if there is no such card.
    if view.phase != Phase.DISCARD and not bit(view.top_discard) & DECK:
        raise BadInput("the view has no top discard")
    hand = game.hand
    me = game.seats[view.seat]
    rival = game.seats[view.opponent]
    copy_structure(game.rules, view.rules)

    _imagine_seat(me, view, view.seat, view.opponent, shuffle)
    me.cards, me.deadwood, me.turn = view.hand, view.deadwood, view.turn
    me.took, me.refused, me.threw = view.own_took, view.own_refused, view.own_threw

    _imagine_seat(rival, view, view.opponent, view.seat, shuffle)
    rival.cards, rival.deadwood = cards, deadwood(cards)
    # The rival's moves are all the moves less mine. Turns count from 1, so I have made
    # `view.turn - 1` moves, except at a knock, where my discard has made it `view.turn`.
    rivals_moves = view.move_count - view.turn + (1 if view.phase != Phase.KNOCK else 0)
    rival.turn = rivals_moves + 1
    rival.took, rival.refused = view.opponent_took, view.opponent_refused
    rival.threw = view.opponent_threw

    hand.dealer = me.number if view.dealer == me.number else rival.number
    hand.first = me.number + rival.number - hand.dealer  # whichever of the two did not deal
    hand.upcard, hand.knock_limit = view.upcard, view.knock_limit
    hand.mover, hand.phase, hand.turn_count = me.number, view.phase, view.move_count
    hand.top_discard, hand.drawn, hand.taken = view.top_discard, view.drawn, view.taken
    hand.best_discard, hand.dead = view.best_discard, view.dead
    # A card has been face up if I have seen it outside my hand, or have taken it from the pile.
    seen_outside_hand = DECK & ~view.unseen & ~view.hand
    hand.seen = seen_outside_hand | view.own_took
    fill(hand.stock, view.unseen & ~cards, shuffle)
    clear_result(hand)


@compiled
def play_on(view: View, deal: Deal, move: int, policy: tuple[int, int, int, int]) -> Ending:
    """Make `move`, then let both play by `policy`: three addresses, and their one parameter."""
    game = scratch_game()
    imagine(game, view, deal)
    me, rival = mover_and_rival(game)
    for seat in (me, rival):
        seat.policy.draw, seat.policy.discard, seat.policy.knock, seat.policy.parameters[0, 0] = (
            policy
        )

    make_move(game, move)
    play_hand(game)

    winner, showdown = game.hand.winner, game.hand.showdown
    won = 0 if winner == NOBODY else 1 if winner == me.number else -1
    return Ending(showdown.outcome, won, won * showdown.points)
