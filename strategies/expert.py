"""Our best fast heuristic: it counts outs, reads the opponent, and weighs every knock.

It takes the top discard when that leaves fewer loose cards or better chances than a blind draw
would. To discard, it tries each unseen card that would then meld, and sees what deadwood would
follow and whether that could knock or go gin. It counts less on cards that the opponent seems to
want. As the hand goes on it cares more for its deadwood, and for the melds that it might feed.

It knocks when that does more for its chance in the game than playing on. It weighs the risk of an
undercut, its outs for gin, the stock, the bonuses, the three scores and the loss of its seat.

Looking one draw ahead, and waiting for undercuts where they pay, are ideas of MARJJ's authors.
"""

import math
from typing import Annotated

from gin_sim import View, best_discard, bit, count, deadwood, each, melded, value_of

from ._knocking import knock_edge
from ._outs import outs
from ._reading import melds_fed, urgency, within_reach
from .simple import Limit, Until

Judge = Annotated[bool, "Weigh each knock; if false, knock whenever limit and until allow"]
Patience = Annotated[float, (-3, 3), "The edge that a knock needs, in % of the game"]

EARLY_RIDDANCE = 0.42  # a card that could feed many melds is best thrown while that is safe


def draw(
    view: View,
    blind_worth: Annotated[float, (0, 3), "A late draw from the stock, in cards melded"] = 0.8,
    pair_worth: Annotated[float, (0, 0.5), "One more out, in cards melded"] = 0.13,
    ready_worth: Annotated[float, (0, 2), "Becoming able to knock, in cards melded"] = 0.6,
) -> bool:
    top = view.top_discard
    thrown, left = best_discard(view.hand | bit(top), top)
    kept = view.hand ^ bit(top) ^ bit(thrown)
    before, after = view.hand & ~melded(view.hand), kept & ~melded(kept)
    more_outs = count(outs(after) & view.unseen) - count(outs(before) & view.unseen)
    gain = count(before) - count(after) + pair_worth * more_outs
    gain += ready_worth * (
        left <= view.knock_limit < view.deadwood and not view.rules.undercut_bonus
    )
    return left == 0 or gain > 0.15 + (blind_worth - 0.06 * (view.deadwood - left)) * urgency(view)


def discard(
    view: View,
    limit: Limit = 10,
    until: Until = 50,
    judge: Judge = True,
    patience: Patience = 0.0,
    deadwood_cost: Annotated[float, (0, 2), "Each pip kept, late in the hand"] = 0.85,
    drop_worth: Annotated[float, (0, 0.2), "Each pip that an out would shed"] = 0.09,
    knock_out_worth: Annotated[float, (0, 3), "An early out that would let it knock"] = 1.6,
    gin_out_worth: Annotated[float, (0, 6), "An out for gin"] = 3.0,
    within_limit_worth: Annotated[float, (0, 9), "Staying within the knock limit"] = 4.5,
    feed_cost: Annotated[float, (0, 3), "Each meld that a late discard could make"] = 1.4,
    feed_pip_cost: Annotated[float, (0, 0.4), "More for each pip, if the meld is likely"] = 0.16,
    feed_held_cost: Annotated[float, (0, 6), "More if the opponent took part of it"] = 2.6,
) -> int:
    best, most = view.best_discard, -math.inf
    if view.deadwood == 0 or would_knock(
        view, view.hand ^ bit(best), limit, until, judge, patience
    ):
        return best
    late = urgency(view)
    # Where undercuts pay, a late knock is seldom worth having.
    knock_out_worth *= (1 - 0.7 * late) * (1 - late * min(1, view.rules.undercut_bonus / 25))
    for card in each(view.hand & ~melded(view.hand) & ~bit(view.taken) | bit(best)):
        kept = view.hand ^ bit(card)
        now = deadwood(kept)
        worth = within_limit_worth * (now <= view.knock_limit) - deadwood_cost * late * now
        for out in each(outs(kept) & view.unseen):
            then = best_discard(kept | bit(out))[1]
            worth += within_reach(view, out) * (
                drop_worth * (now - then)
                + knock_out_worth * (then <= view.knock_limit)
                + gin_out_worth * (then == 0)
            )
        possible, likely, begun = melds_fed(view, card)
        worth -= late * (feed_pip_cost * value_of(card) * likely + feed_held_cost * begun)
        worth -= (feed_cost * late - EARLY_RIDDANCE * (1 - late)) * possible
        if worth > most:
            best, most = card, worth
    return best


def knock(
    view: View, limit: Limit = 10, until: Until = 50, judge: Judge = True, patience: Patience = 0.0
) -> bool:
    return would_knock(view, view.hand, limit, until, judge, patience)


def would_knock(
    view: View, hand: int, limit: int, until: int, judge: bool, patience: float
) -> bool:
    if view.deadwood > min(limit, view.knock_limit) or view.turn > until:
        return False
    return not judge or 100 * knock_edge(view, hand) > patience
