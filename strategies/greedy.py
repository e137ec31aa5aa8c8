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
    if is_last_discard(view):
        return True
    top = view.top_discard
    eleven = view.hand | bit(top)
    return has(meldable(eleven), top) and best_discard(eleven, top)[1] < view.deadwood


def discard(view: View, out_worth: OutWorth = 2.5) -> int:
    best, most = view.best_discard, 0.0
    if view.deadwood <= view.knock_limit:
        return best
    loose = view.hand & ~melded(view.hand)
    for card in each(loose & ~bit(view.taken)):
        gain = value_of(card) + out_worth * count(outs(loose ^ bit(card)) & view.unseen)
        if gain >= most:
            best, most = card, gain
    return best
