"""One hand: the deal, and what each draw, discard and knock does to it.

A set of cards is a word with a bit for each card. `me` is the seat whose decision it is, and
`rival` is the other one that holds cards. Each `show_` function writes what a player may see to its
view.

In the structures, `hand` is the deal in play, and `hand.seen` has every card that has been face up.
A seat's `took`, `refused` and `threw` are the cards that it has taken from the discard pile, left
there, and discarded. `bit(card)` is the set of that one card, and is empty for NO_CARD.
"""

import numpy as np

from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, NO_CARD, Card, Cards, bit, each
from gin_sim.simulator.engine.chance import Stock, choose_top, draw_card, draw_cards
from gin_sim.simulator.engine.decisions import show_last_hand, show_new_hand, show_turn
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood
from gin_sim.simulator.engine.rules import (
    MOST_PLAYERS,
    MOST_TURNS,
    NOBODY,
    STOCK_FLOOR,
    Opening,
    Outcome,
)
from gin_sim.simulator.engine.showdown import knock_limit, show_down
from gin_sim.simulator.engine.state import GameState, Hand, Seat
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import opaque, rarely_called

NEW_DECK = np.array(list(each(DECK)), np.int8)
WORD_BITS = 64  # a card's number is the place of its bit in a word, so it is under this


class IllegalDiscard(Exception):
    """A strategy named a card that it does not hold, or has just taken from the pile."""


@inlined
def open_deck(stock: Stock, shuffle: int) -> None:
    for place in range(52):
        stock.cards[place] = NEW_DECK[place]
    choose_top(stock, 52, shuffle)


@inlined
def pick_up(seat: Seat, cards: Cards) -> None:
    seat.cards = cards
    seat.deadwood = deadwood(cards)
    seat.turn = 1
    seat.took = seat.refused = seat.threw = 0


@inlined
def clear_result(hand: Hand) -> None:
    hand.showdown.outcome = Outcome.VOID
    hand.showdown.points = hand.showdown.extra_boxes = 0
    hand.winner = NOBODY
    for seat in range(MOST_PLAYERS):
        hand.tabled[seat] = 0


@compiled
def deal(game: GameState, shuffle: int) -> None:
    """Deal a hand, and play it up to its first decision."""
    stock = game.hand.stock
    open_deck(stock, shuffle)
    first_cards = draw_cards(stock, HAND_SIZE)
    dealer_cards = draw_cards(stock, HAND_SIZE)
    upcard = draw_card(stock) if game.rules.opening == Opening.OFFER else NO_CARD
    begin_hand(game, first_cards, dealer_cards, upcard)


@inlined
def begin_hand(game: GameState, first_cards: Cards, dealer_cards: Cards, upcard: Card) -> None:
    """Start a hand whose stock is ready, and from which these cards have been dealt."""
    hand = game.hand
    first = game.seats[game.first]
    dealer = game.seats[game.dealer]
    # `hand` still has the last hand's result, which the players see before it is cleared.
    show_last_hand(first.player_view, hand)
    show_last_hand(dealer.player_view, hand)
    clear_result(hand)
    hand.first, hand.dealer = first.number, dealer.number
    hand.first_cards = first_cards
    hand.dealer_cards = dealer_cards
    pick_up(first, first_cards)
    pick_up(dealer, dealer_cards)
    hand.top_discard = hand.upcard = upcard
    hand.knock_limit = knock_limit(game.rules, upcard)
    hand.seen = bit(upcard)
    hand.dead = hand.turn_count = 0
    _begin_turn(hand, first)
    show_new_hand(game, first, dealer)
    show_new_hand(game, dealer, first)
    if game.rules.opening == Opening.OFFER:
        hand.phase = Phase.OFFER
    else:
        _open_from_stock(game, first, dealer)


@inlined
def _begin_turn(hand: Hand, seat: Seat) -> None:
    hand.mover = seat.number
    hand.phase = Phase.DRAW
    hand.drawn = hand.taken = hand.best_discard = NO_CARD


@compiled
def _open_from_stock(game: GameState, first: Seat, dealer: Seat) -> None:
    """Make the first player begin the hand with a draw from the stock."""
    game.hand.mover = first.number
    draw(game, first, dealer, False)


@compiled
def answer_offer(game: GameState, me: Seat, rival: Seat, takes: bool) -> None:
    """Take or pass the first upcard. If both pass, the first player draws from the stock."""
    rarely_called()
    hand = game.hand
    if takes:
        draw(game, me, rival, takes)
        return
    me.refused |= bit(hand.upcard)
    if me.number == hand.dealer:  # both have passed
        _open_from_stock(game, rival, me)
    else:
        hand.mover = rival.number


@inlined
def draw(game: GameState, me: Seat, rival: Seat, takes: bool) -> None:
    """Draw the top discard if `takes`, or else from the stock, and find the best discard."""
    hand = game.hand
    top = bit(hand.top_discard)
    taken = NO_CARD
    if takes:
        card = hand.top_discard
        taken = card
        me.took |= top
    elif hand.stock.left <= STOCK_FLOOR:
        # No more may be drawn from the stock, so to refuse the discard ends the hand with no score.
        hand.phase = Phase.OVER
        return
    else:
        card = draw_card(hand.stock)
        me.refused |= top
        hand.dead |= top  # the next discard will bury the refused card
    cards = me.cards | (1 << card)
    me.cards = cards
    hand.drawn = card
    hand.taken = taken
    hand.top_discard = NO_CARD
    # Until the player discards, its deadwood is what the best discard would leave.
    hand.best_discard, me.deadwood = discard_and_deadwood(cards, taken)
    hand.phase = Phase.DISCARD
    if me.deadwood == 0:
        _claim_any_big_gin(game, me, rival)


@compiled
def _claim_any_big_gin(game: GameState, me: Seat, rival: Seat) -> None:
    """Go out with no discard if all eleven cards meld, and the rules pay a bonus for that."""
    rarely_called()
    if game.rules.big_gin_bonus and deadwood(me.cards) == 0:
        _note_turn(game.hand, me, rival, NO_CARD)
        go_out(game, me, rival)


@inlined
def legal_discards(hand: Hand, me: Seat) -> Cards:
    return me.cards & ~bit(hand.taken)


@inlined
def discard(game: GameState, me: Seat, rival: Seat, card: Card) -> None:
    """Throw the card. Then the turn ends, or gin goes out, or the player is asked to knock."""
    hand = game.hand
    # The best discard needs no check, and `draw` has already stored the deadwood that it leaves.
    if opaque(card) == hand.best_discard:
        # This assignment changes no value, and is for speed. The processor predicts the branch,
        # and goes on with the stored card while the strategy's answer is still being worked out.
        # `opaque` returns its argument, but stops the compiler from removing the assignment.
        card = hand.best_discard
    elif 0 <= card < WORD_BITS and legal_discards(hand, me) & bit(card):
        me.deadwood = deadwood(me.cards ^ bit(card))
    else:
        raise IllegalDiscard(card)
    thrown = 1 << card
    me.cards ^= thrown
    me.threw |= thrown
    hand.seen |= thrown
    hand.top_discard = card
    _note_turn(hand, me, rival, card)
    if me.deadwood > hand.knock_limit:
        _end_turn(game, me, rival)
    elif me.deadwood == 0:
        go_out(game, me, rival)
    else:
        hand.phase = Phase.KNOCK


@inlined
def knock(game: GameState, me: Seat, rival: Seat, knocks: bool) -> None:
    if knocks:
        go_out(game, me, rival)
    else:
        _end_turn(game, me, rival)


@inlined
def _note_turn(hand: Hand, me: Seat, rival: Seat, card: Card) -> None:
    """Record the turn that ends by throwing this card, in the hand and in both players' views."""
    number = hand.turn_count
    seat = me.number
    taken = hand.taken
    turn = hand.turns[number & 127]  # the mask only spares numba's test for a negative index
    turn.seat, turn.drew, turn.taken, turn.discard = seat, hand.drawn, taken, card
    show_turn(me.player_view, number, seat, taken, card)
    show_turn(rival.player_view, number, seat, taken, card)
    hand.turn_count = number + 1


@inlined
def _end_turn(game: GameState, me: Seat, rival: Seat) -> None:
    hand = game.hand
    if hand.turn_count >= MOST_TURNS or (
        hand.stock.left <= STOCK_FLOOR and not _offers_last_discard(game, rival)
    ):
        hand.phase = Phase.OVER  # void
    else:
        me.turn += 1
        _begin_turn(hand, rival)


@compiled
def _offers_last_discard(game: GameState, rival: Seat) -> bool:
    rarely_called()
    hand, top = game.hand, game.hand.top_discard
    if not game.rules.last_discard or hand.taken != NO_CARD:  # this turn was the extra one
        return False
    return discard_and_deadwood(rival.cards | bit(top), top)[1] <= hand.knock_limit


@compiled
def go_out(game: GameState, me: Seat, rival: Seat) -> None:
    rarely_called()
    hand = game.hand
    show_down(hand.showdown, me.cards, rival.cards, game.rules, hand.upcard)
    hand.winner = rival.number if hand.showdown.outcome == Outcome.UNDERCUT else me.number
    hand.tabled[me.number], hand.tabled[rival.number] = me.cards, rival.cards
    hand.phase = Phase.OVER
