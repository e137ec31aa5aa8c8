"""Keep pairs for a while, then knock as soon as possible.

This is a gin-sim strategy. Delete a decision, and it is played as `simple` plays it.
"""

from typing import Annotated

from gin_sim import View, bit, count, deadwood, each, has, meldable, same_ranks


def draw(view: View) -> bool:
    """True takes the top discard; False draws from the stock."""
    # A set of cards is one whole number: | adds cards, and & ~ takes them away.
    return has(meldable(view.hand | bit(view.top_discard)), view.top_discard)


def discard(
    view: View,
    # A keyword with a default is a parameter, which you can set, sweep and tune.
    pair_worth: Annotated[float, (0, 20), "Deadwood that it will carry to keep a pair"] = 4.0,
) -> int:
    """The card to throw, which may not be the one just taken from the pile."""
    best, least = view.best_discard, 1000.0
    for card in each(view.hand & ~bit(view.taken)):
        cost = float(deadwood(view.hand & ~bit(card)))
        if view.turn <= 6 and count(view.hand & same_ranks(bit(card))) == 2:
            cost += pair_worth
        if cost < least and view.deadwood > view.knock_limit:
            best, least = card, cost
    return best


def knock(view: View, limit: Annotated[int, (0, 10), "Knock with at most this"] = 10) -> bool:
    """Asked only when a knock is legal. Gin is automatic."""
    return view.deadwood <= limit
