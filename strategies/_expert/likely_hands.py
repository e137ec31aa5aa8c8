"""Guess whole hands for the opponent, about as often as it would really hold them."""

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

SETTLING_SWAPS, SWAPS_A_GUESS = 200, 12


def likely_hands(view: View, how_many: int) -> NDArray[np.int64]:
    """Hands that fit the view, from a Metropolis walk that swaps cards with the stock."""
    hand = sample_deal(view)[0]
    hidden, spare = count(view.unseen & hand), count(view.unseen & ~hand)
    places, filled = np.empty(hidden + spare, np.int64), 0  # the hand's unseen cards come first
    for part in (view.unseen & hand, view.unseen & ~hand):
        for card in each(part):
            places[filled] = bit(card)
            filled += 1

    hands, dearer = np.empty(how_many, np.int64), dearer_than_last_discard(view)
    fit, swaps = log_odds(view, hand, dearer), SETTLING_SWAPS
    for guess in range(how_many):
        for _ in range(swaps if hidden else 0):
            old, new = random_below(view, hidden), hidden + random_below(view, spare)
            other = hand ^ places[old] ^ places[new]
            other_fit = log_odds(view, other, dearer)
            if random_float(view) < math.exp(other_fit - fit):
                hand, fit = other, other_fit
                places[old], places[new] = places[new], places[old]
        hands[guess], swaps = hand, SWAPS_A_GUESS
    return hands


def dearer_than_last_discard(view: View) -> int:
    """The cards that count for more than the last one that the opponent threw."""
    for number in range(view.move_count - 1, -1, -1):
        if view.moves[number].seat == view.opponent:
            return dearer_than(value_of(view.moves[number].discard))
    return 0


def log_odds(view: View, hand: int, dearer: int) -> float:
    """How well a hand explains the opponent's moves.

    The weights are a logistic fit that tells simulated hands from those with one card changed.
    That of a knock passed over is set so that the guesses hold one about as often as `expert` does.
    """
    threw, refused, holds = view.opponent_threw, view.opponent_refused, view.opponent_holds
    loose, hidden, fitting = hand & ~melded(hand), hand & ~holds, outs(hand)
    clues = (
        0.4 * count(hidden & (same_ranks(holds) | beside(holds, 1)))
        - 1.34 * count(loose & holds)
        - 1.5 * count(loose & same_ranks(threw))
        - 0.96 * count(loose & beside(threw, 1))
        - 0.38 * count(loose & beside(threw, 2))
        - 1.14 * count(fitting & threw)
        - 0.9 * count(fitting & refused)
        - 0.45 * count(hidden & same_ranks(refused))
    )
    turns = min(view.turn - (view.dealer != view.seat), 12)  # that the opponent has had
    if turns == 0:
        return clues
    if not loose:
        return -math.inf  # gin would have ended the hand

    # With each turn a hand has less deadwood, unless that is in pairs which may yet meld.
    left, promise = pips(loose), pips(outs(loose) & ~view.dead)
    lone = loose & ~(set_outs(loose) | beside(loose, 1) | beside(loose, 2))
    knock_passed_over = 0.8 if view.rules.undercut_bonus else 1.7
    return (
        clues
        - turns * (0.02 * left - 0.012 * promise)
        - 0.16 * count(lone)
        - 0.62 * count(lone & dearer)
        - knock_passed_over * (left <= view.knock_limit)
    )
