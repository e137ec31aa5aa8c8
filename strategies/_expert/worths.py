"""What `expert` makes of each draw and discard.

The terms were chosen by regression on simulated hands, played out after each candidate move. The
weights were then set by `gin-sim tune`, against one `expert` and one `simple`.

A set of cards is a word with a bit for each card. *Loose* cards are those outside the melds, and
an *out* is an unseen card that would meld. `late` says how near the hand is to its end, from 0 to
1. A discard *feeds* the melds that it could make for the opponent.

*Pips* are the values of cards. `best_discard(cards, barred)` returns the discard that leaves least
deadwood, other than any barred card, and that deadwood.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_sim import View, best_discard, bit, count, each, has, meldable, melded, value_of

from ..simple import is_last_discard
from .outs import needed_by, outs, pips
from .reads import Feeding, feeding_of, melds_fed, reach_of, urgency, within_reach


class DrawWeights(NamedTuple):
    """The weights of a draw, in cards melded."""

    blind_worth: float = 0.75  # a late draw from the stock
    pair_worth: float = 0.12  # one more out
    ready_worth: float = 1.06  # becoming able to knock


class DiscardWeights(NamedTuple):
    """The weights of a discard, roughly in points."""

    deadwood_cost: float = 1.02  # each pip kept, late in the hand
    drop_worth: float = 0.104  # each pip that an out would shed
    knock_out_worth: float = 2.12  # an early out that would allow a knock
    gin_out_worth: float = 3.21  # an out for gin
    ready_hand_worth: float = 5.08  # staying within the knock limit
    feed_cost: float = 1.74  # each meld that a late discard could feed
    feed_pip_cost: float = 0.159  # more for each pip, if the meld is likely
    feed_held_cost: float = 3.79  # more if the opponent took part of it


DRAW = DrawWeights()
DISCARD = DiscardWeights()

# More weights of a draw, which are no parameters.
SURE_TAKE = 10.0  # outweighs all the rest
EARLY_BLIND_WORTH = 0.15  # a draw from the stock, at the start of the hand
LATE_PIP_WORTH = 0.06  # each pip that a late take sheds

EARLY_RIDDANCE = 0.42  # a card that could feed many melds is best thrown while that is safe
DEAREST_VALUE = 10
LATE_KNOCK_LOSS = 0.7  # the share of a knock's worth that is gone by the end of the hand
FULL_UNDERCUT_BONUS = 25  # with so large a bonus, the rest of it goes too


def take_worth(view: View, weights: DrawWeights) -> float:
    """Return how much better the top discard is than a draw from the stock, in cards melded."""
    top = view.top_discard
    thrown, deadwood_after = best_discard(view.hand | bit(top), top)
    # Always take a card that gives gin. Also take one that the rule `last_discard` offers when the
    # stock is spent: it is offered only if it can let me go out, and passing makes the hand void.
    if deadwood_after == 0 or is_last_discard(view):
        return SURE_TAKE
    kept = view.hand ^ bit(top) ^ bit(thrown)
    loose_before = loose_cards(view)
    loose_after = kept & ~melded(kept)
    outs_after = count(outs(loose_after) & view.unseen)
    outs_before = count(outs(loose_before) & view.unseen)
    more_outs = outs_after - outs_before
    gain = count(loose_before) - count(loose_after) + weights.pair_worth * more_outs
    allows_knock = deadwood_after <= view.knock_limit < view.deadwood
    # Being able to knock earns its weight only where an undercut would cost me no bonus.
    if allows_knock and not view.rules.undercut_bonus:
        gain += weights.ready_worth
    late = urgency(view)
    gain += LATE_PIP_WORTH * late * (view.deadwood - deadwood_after)
    blind_gain = EARLY_BLIND_WORTH + weights.blind_worth * late
    return gain - blind_gain


def loose_cards(view: View) -> int:
    """Return the cards of my hand that are in no meld."""
    return view.hand & ~melded(view.hand)


def candidates(view: View, loose: int) -> int:
    """Return the discards worth weighing: loose cards, and the one that leaves least deadwood."""
    return (loose & ~bit(view.taken)) | bit(view.best_discard)


def discard_worths(view: View, loose: int, weights: DiscardWeights) -> NDArray[np.float64]:
    """Return how good it is to throw each candidate and play on, in an array by card.

    A discard's worth starts as `worth_at_once`. Each out then adds what I would gain by drawing it
    in the next turn, times how likely it is to come. Only the candidates' places are filled in.
    """
    hand = view.hand
    discards = candidates(view, loose)
    worths = np.empty(64)  # a card's number is under 64
    reach = reach_of(view)  # how likely each unseen card is to come my way
    feeding = feeding_of(view)  # which cards could make melds for the opponent
    late = urgency(view)
    limit = view.knock_limit
    loose_pips = pips(loose)
    knock_out_worth = weights.knock_out_worth * haste(view)

    def deadwood_without(card: int) -> int:
        # The only candidate that can be melded is the best discard, which leaves `view.deadwood`.
        return loose_pips - value_of(card) if has(loose, card) else view.deadwood

    def gain(before: int, after: int) -> float:
        """Return the worth of an out that takes my deadwood from `before` to `after`."""
        return (
            weights.drop_worth * (before - after)
            + knock_out_worth * (after <= limit)
            + weights.gin_out_worth * (after == 0)
        )

    for card in each(discards):
        worths[card] = worth_at_once(card, deadwood_without(card), limit, late, feeding, weights)

    for out in each(outs(hand) & view.unseen):
        chance = within_reach(reach, out)
        # Add the out to all eleven cards, before this turn's discard is taken away, so that one
        # search for the next turn's discard serves most of the candidates.
        twelve = hand | bit(out)
        next_discard, deadwood_of_eleven = best_discard(twelve)

        # An *idle* candidate can be in no meld, so throwing it just takes its own pips away. Each
        # other candidate needs its own search, unless the out cannot meld without it and so gains
        # nothing.
        idle = discards & ~meldable(twelve) & ~bit(next_discard)
        others = discards & ~idle & ~needed_by(out, hand)
        if deadwood_of_eleven > limit + DEAREST_VALUE:
            # No idle discard can lead to a knock, so the out gains the same after each of them.
            for card in each(idle):
                worths[card] += chance * (weights.drop_worth * (loose_pips - deadwood_of_eleven))
        else:
            for card in each(idle):
                value = value_of(card)
                worths[card] += chance * gain(loose_pips - value, deadwood_of_eleven - value)
        for card in each(others):
            deadwood_after = best_discard(twelve ^ bit(card))[1]
            worths[card] += chance * gain(deadwood_without(card), deadwood_after)
    return worths


def worth_at_once(
    card: int, deadwood: int, limit: int, late: float, feeding: Feeding, weights: DiscardWeights
) -> float:
    """Return the part of a discard's worth that needs no draw: what it leaves and what it feeds."""
    possible_melds, likely_melds, begun_melds = melds_fed(feeding, card)
    late_cost = (
        weights.deadwood_cost * deadwood
        + weights.feed_cost * possible_melds
        + weights.feed_pip_cost * value_of(card) * likely_melds
        + weights.feed_held_cost * begun_melds
    )
    readiness = weights.ready_hand_worth * (deadwood <= limit)
    riddance = EARLY_RIDDANCE * (1 - late) * possible_melds
    return readiness + riddance - late * late_cost


def haste(view: View) -> float:
    """Return how much a knock next turn is worth, from 0 to 1. A late one is worth less."""
    late = urgency(view)
    undercut_fear = min(1, view.rules.undercut_bonus / FULL_UNDERCUT_BONUS)
    return (1 - LATE_KNOCK_LOSS * late) * (1 - late * undercut_fear)
