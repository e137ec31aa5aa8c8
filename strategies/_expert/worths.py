"""What `expert` makes of each draw and discard.

The terms were chosen by regression on simulated hands, played out after each candidate move. The
weights were then set by `gin-sim tune`, against one `expert` and one `simple`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_sim import View, best_discard, bit, count, each, has, meldable, melded, value_of

from ..simple import is_last_discard
from .outs import needed_by, outs, pips
from .reads import Feeding, feeding_of, melds_fed, reach_of, urgency, within_reach


class DrawWeights(NamedTuple):
    blind_worth: float = 0.75
    pair_worth: float = 0.12
    ready_worth: float = 1.06


class DiscardWeights(NamedTuple):
    deadwood_cost: float = 1.02
    drop_worth: float = 0.104
    knock_out_worth: float = 2.12
    gin_out_worth: float = 3.21
    ready_hand_worth: float = 5.08
    feed_cost: float = 1.74
    feed_pip_cost: float = 0.159
    feed_held_cost: float = 3.79


DRAW, DISCARD = DrawWeights(), DiscardWeights()
EARLY_RIDDANCE = 0.42  # a card that could feed many melds is best thrown while that is safe


def take_worth(view: View, weights: DrawWeights) -> float:
    """How much better the top discard is than a draw from the stock, in cards melded."""
    top = view.top_discard
    thrown, left = best_discard(view.hand | bit(top), top)
    if left == 0 or is_last_discard(view):
        return 10.0
    kept = view.hand ^ bit(top) ^ bit(thrown)
    before, after = loose_cards(view), kept & ~melded(kept)
    more_outs = count(outs(after) & view.unseen) - count(outs(before) & view.unseen)
    gain = count(before) - count(after) + weights.pair_worth * more_outs
    if left <= view.knock_limit < view.deadwood and not view.rules.undercut_bonus:
        gain += weights.ready_worth
    late = urgency(view)
    return gain + 0.06 * late * (view.deadwood - left) - (0.15 + weights.blind_worth * late)


def loose_cards(view: View) -> int:
    return view.hand & ~melded(view.hand)


def candidates(view: View, loose: int) -> int:
    """The discards worth weighing: the loose cards, and the one that leaves least deadwood."""
    return loose & ~bit(view.taken) | bit(view.best_discard)


def discard_worths(view: View, loose: int, weights: DiscardWeights) -> NDArray[np.float64]:
    """By card, for the candidates: how good it is to throw it and play on, roughly in points."""
    hand, options, worths = view.hand, candidates(view, loose), np.empty(64)
    reach, feeding, late, limit = reach_of(view), feeding_of(view), urgency(view), view.knock_limit
    total, knock_out_worth = pips(loose), weights.knock_out_worth * haste(view)

    def left_by(card: int) -> int:
        return total - value_of(card) if has(loose, card) else view.deadwood

    def gain(now: int, then: int) -> float:
        return (
            weights.drop_worth * (now - then)
            + knock_out_worth * (then <= limit)
            + weights.gin_out_worth * (then == 0)
        )

    for card in each(options):
        worths[card] = worth_at_once(card, left_by(card), limit, late, feeding, weights)
    for out in each(outs(hand) & view.unseen):
        twelve, chance = hand | bit(out), within_reach(reach, out)
        next_discard, least = best_discard(twelve)
        # A card that has no part in any meld only takes its own pips away, so one try serves all.
        idle = options & ~meldable(twelve) & ~bit(next_discard)
        others = options & ~idle & ~needed_by(out, hand)
        if least > limit + 10:  # no throw could lead to a knock, so all gain alike
            for card in each(idle):
                worths[card] += chance * (weights.drop_worth * (total - least))
        else:
            for card in each(idle):
                worths[card] += chance * gain(total - value_of(card), least - value_of(card))
        for card in each(others):
            worths[card] += chance * gain(left_by(card), best_discard(twelve ^ bit(card))[1])
    return worths


def worth_at_once(
    card: int, left: int, limit: int, late: float, feeding: Feeding, weights: DiscardWeights
) -> float:
    """The part of a discard's worth that needs no draw: the deadwood left, and the melds fed."""
    possible, likely, begun = melds_fed(feeding, card)
    cost = (
        weights.deadwood_cost * left
        + weights.feed_cost * possible
        + weights.feed_pip_cost * value_of(card) * likely
        + weights.feed_held_cost * begun
    )
    ready = weights.ready_hand_worth * (left <= limit)
    return ready + EARLY_RIDDANCE * (1 - late) * possible - late * cost


def haste(view: View) -> float:
    """How much a knock next turn is worth, from 0 to 1. Where undercuts pay, a late one is not."""
    late = urgency(view)
    return (1 - 0.7 * late) * (1 - late * min(1, view.rules.undercut_bonus / 25))
