"""Guess whole hands for the opponent, about as often as it would really hold them.

A set of cards is a word with a bit for each card. A hand's *loose* cards are those outside its
melds, and the *outs* of some cards are the others that would make or lengthen a meld among them.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gin_sim import (
    View,
    bit,
    count,
    each,
    melded,
    random_below,
    random_float,
    same_ranks,
    sample_deal,
    value_of,
)

from .outs import beside, dearer_than, outs, pips, set_outs

SETTLING_SWAPS = 200  # that are tried before the first guess
SWAPS_A_GUESS = 12  # and between one guess and the next
LAST_TURN = 12  # the opponent's hand is taken to improve no further after this turn


def likely_hands(view: View, how_many: int) -> NDArray[np.int64]:
    """Return hands that fit the view, from a Metropolis walk that swaps cards with the stock."""
    hand = sample_deal(view)[0]  # the walk starts from any hand that fits the view
    hidden = count(view.unseen & hand)
    spare = count(view.unseen & ~hand)
    # The array `unseen` has the bit of each unseen card. Its first `hidden` places always hold the
    # cards that are in `hand`, and the other places hold the spare cards, which are in the stock.
    unseen = np.empty(hidden + spare, np.int64)
    filled = 0
    for part in (view.unseen & hand, view.unseen & ~hand):
        for card in each(part):
            unseen[filled] = bit(card)
            filled += 1

    dearer = dearer_than_last_discard(view)
    fit = log_odds(view, hand, dearer)
    hands = np.empty(how_many, np.int64)
    for guess in range(how_many):
        swaps = SETTLING_SWAPS if guess == 0 else SWAPS_A_GUESS
        if hidden == 0:  # the whole hand is known
            swaps = 0
        for _ in range(swaps):
            leaving = random_below(view, hidden)
            joining = hidden + random_below(view, spare)
            new_hand = hand ^ unseen[leaving] ^ unseen[joining]
            new_fit = log_odds(view, new_hand, dearer)
            # Always move to a likelier hand, and to a less likely one by the ratio of their odds.
            if random_float(view) < math.exp(new_fit - fit):
                hand = new_hand
                fit = new_fit
                unseen[leaving], unseen[joining] = unseen[joining], unseen[leaving]
        hands[guess] = hand
    return hands


def dearer_than_last_discard(view: View) -> int:
    """Return the cards that count for more than the last one that the opponent threw."""
    for number in range(view.move_count - 1, -1, -1):
        if view.moves[number].seat == view.opponent:
            return dearer_than(value_of(view.moves[number].discard))
    return 0


def log_odds(view: View, hand: int, dearer: int) -> float:
    """Return how well a guessed hand explains the opponent's moves, in log-odds.

    `dearer` are the cards that count for more than the opponent's last discard. "It", below, is the
    opponent, and `beside(cards, n)` are the cards n ranks away from these in the same suit.

    The weights are a logistic fit that tells simulated hands from those with one card changed.
    The exception is the penalty for a hand that could have knocked, which is set so that such
    hands are guessed about as often as `expert` really holds them.
    """
    threw = view.opponent_threw
    refused = view.opponent_refused
    taken = view.opponent_holds
    loose = hand & ~melded(hand)
    hidden = hand & ~taken
    its_outs = outs(hand)
    from_cards = (
        # It takes cards that go with its own, and melds them.
        0.4 * count(hidden & (same_ranks(taken) | beside(taken, 1)))
        - 1.34 * count(loose & taken)
        # It does not keep one half of a pair and throw the other.
        - 1.5 * count(loose & same_ranks(threw))
        - 0.96 * count(loose & beside(threw, 1))
        - 0.38 * count(loose & beside(threw, 2))
        # It does not throw or refuse what it could use.
        - 1.14 * count(its_outs & threw)
        - 0.9 * count(its_outs & refused)
        - 0.45 * count(hidden & same_ranks(refused))
    )
    i_moved_first = view.dealer != view.seat
    its_turns = min(view.turn - 1 if i_moved_first else view.turn, LAST_TURN)
    if its_turns == 0:
        return from_cards
    if not loose:
        return -math.inf  # gin would have ended the hand

    # With each turn a hand has less deadwood, unless that is in pairs which may yet meld.
    deadwood = pips(loose)
    promise = pips(outs(loose) & ~view.dead)  # the total value of the outs not buried in the pile
    # A *lone* card has no other loose card of its rank, and none within two ranks in its suit.
    lone = loose & ~(set_outs(loose) | beside(loose, 1) | beside(loose, 2))
    fit = (
        from_cards
        - its_turns * (0.02 * deadwood - 0.012 * promise)
        - 0.16 * count(lone)
        - 0.62 * count(lone & dearer)
    )
    if deadwood <= view.knock_limit:
        # The opponent could have knocked, but played on. That is commoner where undercuts pay.
        fit -= 0.8 if view.rules.undercut_bonus else 1.7
    return fit
