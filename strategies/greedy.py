"""Like `simple`, but take only what lowers the deadwood, and keep cards that are close to melds.

It takes the top discard if that melds and lowers its deadwood. It throws the loose card that
leaves least deadwood, after a discount for every unseen card that would then make a meld. It
knocks at once. This is the advice of any book on the game.
"""

from typing import Annotated

from gin_sim import View, best_discard, bit, count, each, has, meldable, melded, value_of

from ._expert.outs import outs
from .simple import is_last_discard, knock as knock

OutWorth = Annotated[float, (0, 5), "The deadwood that it will carry for one more card that melds"]


def draw(view: View) -> bool:
    """Take the top discard if it melds and lowers the deadwood."""
    if is_last_discard(view):
        return True
    top = view.top_discard
    eleven = view.hand | bit(top)
    return has(meldable(eleven), top) and best_discard(eleven, top)[1] < view.deadwood


def discard(view: View, out_worth: OutWorth = 2.5) -> int:
    """Throw the card that allows a knock, or else the unmelded card that gains most by going.

    A discard gains its own value, and `out_worth` for each *out* that it leaves: an unseen card
    that would make a meld with my other unmelded cards.
    """
    best = view.best_discard
    if view.deadwood <= view.knock_limit:  # `view.deadwood` is what the best discard would leave
        return best
    loose = view.hand & ~melded(view.hand)
    best_gain = 0.0
    for card in each(loose & ~bit(view.taken)):
        still_loose = loose ^ bit(card)
        outs_left = count(outs(still_loose) & view.unseen)
        gain = value_of(card) + out_worth * outs_left
        if gain >= best_gain:
            best = card
            best_gain = gain
    return best
