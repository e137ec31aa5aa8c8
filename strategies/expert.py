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

from gin_sim import View, bit, each

from ._expert.knock_edge import PATIENCE, knock_edge
from ._expert.worths import (
    DISCARD,
    DRAW,
    DiscardWeights,
    DrawWeights,
    candidates,
    discard_worths,
    loose_cards,
    take_worth,
)
from .simple import Limit, Until

Judge = Annotated[bool, "Weigh each knock; if false, knock whenever limit and until allow"]
Patience = Annotated[float, (-3, 3), "The edge that a knock needs, in % of the game"]


def draw(
    view: View,
    blind_worth: Annotated[
        float, (0, 3), "A late draw from the stock, in cards melded"
    ] = DRAW.blind_worth,
    pair_worth: Annotated[float, (0, 0.5), "One more out, in cards melded"] = DRAW.pair_worth,
    ready_worth: Annotated[
        float, (0, 2), "Becoming able to knock, in cards melded"
    ] = DRAW.ready_worth,
) -> bool:
    """Take the top discard if it is worth more than a draw from the stock."""
    return take_worth(view, DrawWeights(blind_worth, pair_worth, ready_worth)) > 0


def discard(
    view: View,
    limit: Limit = 10,
    until: Until = 50,
    judge: Judge = True,
    patience: Patience = PATIENCE,
    deadwood_cost: Annotated[
        float, (0, 2), "Each pip kept, late in the hand"
    ] = DISCARD.deadwood_cost,
    drop_worth: Annotated[float, (0, 0.2), "Each pip that an out would shed"] = DISCARD.drop_worth,
    knock_out_worth: Annotated[
        float, (0, 3), "An early out that would let it knock"
    ] = DISCARD.knock_out_worth,
    gin_out_worth: Annotated[float, (0, 6), "An out for gin"] = DISCARD.gin_out_worth,
    ready_hand_worth: Annotated[
        float, (0, 9), "Staying within the knock limit"
    ] = DISCARD.ready_hand_worth,
    feed_cost: Annotated[
        float, (0, 3), "Each meld that a late discard could make"
    ] = DISCARD.feed_cost,
    feed_pip_cost: Annotated[
        float, (0, 0.4), "More for each pip, if the meld is likely"
    ] = DISCARD.feed_pip_cost,
    feed_held_cost: Annotated[
        float, (0, 6), "More if the opponent took part of it"
    ] = DISCARD.feed_held_cost,
) -> int:
    """Throw for the least deadwood to knock or go gin, and else choose the best hand to keep."""
    best = view.best_discard
    kept = view.hand ^ bit(best)
    # At a discard, `view.deadwood` is what the best discard would leave, so 0 is gin.
    if view.deadwood == 0 or would_knock(view, kept, limit, until, judge, patience):
        return best
    weights = DiscardWeights(
        deadwood_cost,
        drop_worth,
        knock_out_worth,
        gin_out_worth,
        ready_hand_worth,
        feed_cost,
        feed_pip_cost,
        feed_held_cost,
    )
    loose = loose_cards(view)  # the cards that are in no meld
    worths = discard_worths(view, loose, weights)  # by card: how good it is to throw and play on
    best_worth = -math.inf
    for card in each(candidates(view, loose)):
        if worths[card] > best_worth:
            best = card
            best_worth = worths[card]
    return best


def knock(
    view: View,
    limit: Limit = 10,
    until: Until = 50,
    judge: Judge = True,
    patience: Patience = PATIENCE,
) -> bool:
    return would_knock(view, view.hand, limit, until, judge, patience)


def would_knock(
    view: View, hand: int, limit: int, until: int, judge: bool, patience: float
) -> bool:
    """Say whether a knock with these ten cards is allowed and, if `judge` is on, wise."""
    if view.deadwood > min(limit, view.knock_limit) or view.turn > until:
        return False
    return not judge or 100 * knock_edge(view, hand) > patience
