"""Keep pairs in hope of a third, and knock as soon as possible.

This is a gin-sim strategy. Delete a decision, and it is played as `simple` plays it, or as
the strategy that you name in a line such as PLAYS_LIKE = "expert".
"""

from typing import Annotated

from gin_sim import View, bit, count, deadwood, each, has, meldable, rank_of, same_ranks


def draw(view: View) -> bool:
    """True takes the top discard; False draws from the stock."""
    # A set of cards is one whole number: | adds cards, and & ~ takes them away.
    return has(meldable(view.hand | bit(view.top_discard)), view.top_discard)


def discard(
    view: View,
    # A keyword with a default is a parameter, which you can set, sweep and tune.
    pair_worth: Annotated[float, (0, 20), "Deadwood that it will carry to keep a pair"] = 1.5,
) -> int:
    """The card to throw, which may not be the one just taken from the pile."""
    if view.deadwood <= view.knock_limit:
        return view.best_discard  # the one that leaves least deadwood
    best, least = view.best_discard, 1000.0
    for card in each(view.hand & ~bit(view.taken)):
        cost = deadwood(view.hand & ~bit(card)) - rank_of(card) / 100  # ties go to high cards
        if count(view.hand & same_ranks(bit(card))) == 2:
            cost += pair_worth
        if cost < least:
            best, least = card, cost
    return best


def knock(view: View, limit: Annotated[int, (0, 10), "Knock with at most this"] = 10) -> bool:
    """Asked only when a knock is legal. Gin is automatic."""
    return view.deadwood <= limit
