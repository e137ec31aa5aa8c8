"""Take what melds, throw the dearest loose card, and knock at once.

It takes the top discard if that forms any meld with cards in hand, and discards for the least
deadwood. It makes every decision that another strategy leaves out.
"""

from typing import Annotated

from gin_sim import View, bit, has, meldable

Limit = Annotated[int, (0, 10), "Knock only with at most this deadwood"]
Until = Annotated[int, (0, 50), "Knock only up to this own turn (no hand has more than 50)"]


def is_last_discard(view: View) -> bool:
    """Under `last_discard`, it is offered only if it can let me go out, so it is worth taking."""
    return view.stock_size == 2


def draw(view: View) -> bool:
    top = view.top_discard
    return has(meldable(view.hand | bit(top)), top) | is_last_discard(view)


def discard(view: View) -> int:
    return view.best_discard


def knock(view: View, limit: Limit = 10, until: Until = 50) -> bool:
    return view.deadwood <= limit and view.turn <= until
