"""The hands that an opponent could really hold, with no guess in them.

Against the one hand that the opponent really had, the gap between two moves is mostly luck. But a
strategy that uses no chance would have made the same visible moves with many other cards, and all
of those deals are equally likely. A Metropolis walk goes from the real deal to others: it swaps two
hidden cards, plays the hand again, and keeps the swap if the opponent does just as it did. As the
walk starts from a fair sample, each of its steps is one too, however slowly it moves.
"""

from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, NO_CARD, UNDEALT, each
from gin_sim.simulator.engine.hand import begin_hand
from gin_sim.simulator.engine.rules import NOBODY
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.methods.advice.position import copy_of

SWAPS_A_HAND = 12  # that are tried


class _Past(NamedTuple):
    """A hand so far. The first three have an entry for each turn, with the one in play."""

    takers: Ints  # the seat that took from the pile, or NOBODY
    discards: Ints
    draws: Ints  # the place in `cards` of what was on top of the stock
    cards: Ints  # the opponent's first ten, its draws, the stock, and then the player's own draws


@compiled
def _plays_alike(game: GameState, real: GameState, past: _Past) -> bool:
    """Play the hand again up to the real game's decision, unless the opponent does otherwise."""
    hand = game.hand
    asked = real.hand
    theirs = 0
    for card in past.cards[:HAND_SIZE]:
        theirs |= 1 << card
    hand.stock.left = UNDEALT - (asked.upcard != NO_CARD)
    hand.stock.top = past.cards[past.draws[0]]
    if asked.mover == asked.first:
        begin_hand(game, asked.first_cards, theirs, asked.upcard)
    else:
        begin_hand(game, theirs, asked.dealer_cards, asked.upcard)

    while hand.phase != Phase.OVER:
        turn = hand.turn_count
        is_opponent = hand.mover != asked.mover
        if not is_opponent and turn == asked.turn_count and hand.phase == asked.phase:
            return True
        move = 0  # Nobody has knocked.
        if hand.phase == Phase.DISCARD:
            move = past.discards[turn]
        elif hand.phase != Phase.KNOCK:
            move = int(past.takers[turn] == hand.mover)
        if is_opponent and choose_move(game) != move:
            return False
        hand.stock.top = past.cards[past.draws[turn]]
        make_move(game, move)
    return False


@compiled
def _walk(game: GameState, real: GameState, past: _Past, swaps: Ints) -> Ints:
    """Try each pair of places in `swaps`, and return the opponent's hand after each try."""
    if not _plays_alike(game, real, past):
        raise ValueError("the opponent does not repeat its own moves")
    opponent = game.seats[real.hand.first + real.hand.dealer - real.hand.mover]
    cards = past.cards
    theirs = opponent.cards
    hands = np.zeros(len(swaps), np.int64)
    for step, (one, other) in enumerate(swaps):
        cards[one], cards[other] = cards[other], cards[one]
        if _plays_alike(game, real, past):
            theirs = opponent.cards
        else:
            cards[one], cards[other] = cards[other], cards[one]
        hands[step] = theirs
    return hands


def possible_hands(game: Any, how_many: int, random: np.random.Generator) -> Ints:
    """Return hands for the opponent of the player who is to move, each as likely as it truly is."""
    hand = game.hand
    turns = hand["turns"][: hand.turn_count].tolist()  # each a seat, a draw, a take and a discard
    if hand.phase == Phase.DISCARD:
        turns.append((hand.mover, hand.drawn, hand.taken, NO_CARD))
    else:
        turns.append((NOBODY, NO_CARD, NO_CARD, NO_CARD))
    from_stock = [(seat, drew) for seat, drew, taken, _ in turns if drew != taken]
    own_draws = [drew for seat, drew in from_stock if seat == hand.mover]
    their_draws = [drew for seat, drew in from_stock if seat != hand.mover]
    their_deal = hand.dealer_cards if hand.mover == hand.first else hand.first_cards
    theirs = [*each(their_deal), *their_draws]
    undealt = each(DECK & ~(hand.first_cards | hand.dealer_cards))
    stock = sorted({*undealt} - {hand.upcard, *own_draws, *their_draws})

    cards = [*theirs, *stock, *own_draws]
    past = _Past(
        takers=np.array([NOBODY if taken == NO_CARD else seat for seat, _, taken, _ in turns], int),
        discards=np.array([discard for *_, discard in turns], int),
        draws=np.array([cards.index(drew) if drew != taken else 0 for _, drew, taken, _ in turns]),
        cards=np.array(cards, int),
    )
    # One card of a swap is the opponent's, and the other is the opponent's or in the stock.
    places = [len(theirs), len(theirs) + len(stock)]
    swaps = random.integers(places, size=(how_many * SWAPS_A_HAND, 2))
    return _walk(copy_of(game), game, past, swaps)[SWAPS_A_HAND - 1 :: SWAPS_A_HAND].copy()
