"""Plays as `expert` does, but has a plain rule for the first upcard."""

from typing import Annotated

from gin_sim import Phase, View, bit, has, meldable, value_of
from gin_sim.strategies import expert

PLAYS_LIKE = "expert"


def draw(
    view: View,
    melds: Annotated[bool, "Take an upcard that makes a meld"] = True,
    first: Annotated[int, (0, 10), "Moving first, also take one that counts up to this"] = 0,
    dealer: Annotated[int, (0, 10), "As dealer, also take one that counts up to this"] = 0,
) -> bool:
    if view.phase != Phase.OFFER:
        return expert.draw(view)
    upcard = view.top_discard
    makes_a_meld = has(meldable(view.hand | bit(upcard)), upcard)
    most = dealer if view.dealer == view.seat else first
    return (melds and makes_a_meld) or value_of(upcard) <= most
