"""Our best fast heuristic: it counts outs, reads the opponent, and weighs every knock."""

from typing import Annotated

from gin_sim import View, bit, count, deadwood, each, melded

from . import greedy, simple
from ._outs import outs
from .simple import Limit, Until


def draw(view: View) -> bool:
    return greedy.draw(view)


def discard(view: View) -> int:
    best, least = view.best_discard, 1e9
    if view.deadwood <= view.knock_limit and (view.deadwood == 0 or not view.rules.undercut_bonus):
        return best
    for card in each(view.hand & ~melded(view.hand) & ~bit(view.taken)):
        kept = view.hand ^ bit(card)
        cost = deadwood(kept) - 2.0 * count(outs(kept) & view.unseen)
        cost += 4.0 * count(outs(view.opponent_holds) & bit(card))
        if cost <= least:
            best, least = card, cost
    return best


def knock(
    view: View,
    limit: Limit = 10,
    until: Until = 50,
    judge: Annotated[
        bool, "Weigh each knock; if false, knock whenever limit and until allow"
    ] = True,
) -> bool:
    if not simple.knock(view, limit, until):
        return False
    return not judge or view.rules.undercut_bonus == 0 or view.turn <= 4
