"""Keep the cards that have outs, throw safe ones, and knock as soon as possible.

This is a gin-sim strategy. Delete a decision, and it is played as `simple` plays it, or as
the strategy that you name in a line such as PLAYS_LIKE = "expert".
"""

from typing import Annotated

from gin_sim import Option, View, bit, options, outs_of


def draw(view: View) -> bool:
    """True takes the top discard; False draws from the stock."""
    # A set of cards is one whole number: bit(card) holds one card, and 0 holds none.
    return outs_of(view.hand, bit(view.top_discard)) != 0


def discard(
    view: View,
    # A keyword with a default is a parameter, which you can set, sweep and tune.
    out_worth: Annotated[float, (0, 10), "Deadwood that it will carry for one more out"] = 2.0,
    fear: Annotated[float, (0, 40), "What a discard that is taken costs, in deadwood"] = 10.0,
) -> int:
    """The card to throw, which may not be the one just taken from the pile."""
    if view.deadwood <= view.knock_limit:
        return view.best_discard  # the one that leaves least deadwood

    # An option also has kept, knock_outs, gin_outs and promise.
    def cost(option: Option) -> float:
        points = option.deadwood - out_worth * option.outs + fear * option.danger
        return points + 99 * option.breaks_meld

    return min(options(view), key=cost).card


def knock(view: View, limit: Annotated[int, (0, 10), "Knock with at most this"] = 10) -> bool:
    """Asked only when a knock is legal. Gin is automatic."""
    return view.deadwood <= limit
