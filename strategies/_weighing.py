"""What `expert` makes of each draw and discard.

The terms were chosen by regression on simulated hands, played out after each candidate move. The
weights were then set by `gin-sim tune`, against one `expert` and one `simple`.
"""

from typing import NamedTuple

from gin_sim import View, best_discard, bit, count, deadwood, each, melded, value_of

from ._outs import outs
from ._reading import melds_fed, urgency, within_reach
from .simple import is_last_discard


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
    before, after = view.hand & ~melded(view.hand), kept & ~melded(kept)
    more_outs = count(outs(after) & view.unseen) - count(outs(before) & view.unseen)
    gain = count(before) - count(after) + weights.pair_worth * more_outs
    if left <= view.knock_limit < view.deadwood and not view.rules.undercut_bonus:
        gain += weights.ready_worth
    late = urgency(view)
    return gain + 0.06 * late * (view.deadwood - left) - (0.15 + weights.blind_worth * late)


def candidates(view: View) -> int:
    """The discards worth weighing: the loose cards, and the one that leaves least deadwood."""
    return view.hand & ~melded(view.hand) & ~bit(view.taken) | bit(view.best_discard)


def discard_worth(view: View, card: int, weights: DiscardWeights) -> float:
    """How good it is to throw this card and play on, roughly in points."""
    kept = view.hand ^ bit(card)
    now, knock_out_worth = deadwood(kept), weights.knock_out_worth * haste(view)
    worth = worth_at_once(view, card, now, weights)
    for out in each(outs(kept) & view.unseen):
        then = best_discard(kept | bit(out))[1]
        worth += within_reach(view, out) * (
            weights.drop_worth * (now - then)
            + knock_out_worth * (then <= view.knock_limit)
            + weights.gin_out_worth * (then == 0)
        )
    return worth


def worth_at_once(view: View, card: int, left: int, weights: DiscardWeights) -> float:
    """The part of a discard's worth that needs no draw: the deadwood left, and the melds fed."""
    possible, likely, begun = melds_fed(view, card)
    cost = (
        weights.deadwood_cost * left
        + weights.feed_cost * possible
        + weights.feed_pip_cost * value_of(card) * likely
        + weights.feed_held_cost * begun
    )
    late, ready = urgency(view), weights.ready_hand_worth * (left <= view.knock_limit)
    return ready + EARLY_RIDDANCE * (1 - late) * possible - late * cost


def haste(view: View) -> float:
    """How much a knock next turn is worth, from 0 to 1. Where undercuts pay, a late one is not."""
    late = urgency(view)
    return (1 - 0.7 * late) * (1 - late * min(1, view.rules.undercut_bonus / 25))
