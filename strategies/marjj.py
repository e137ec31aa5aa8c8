"""Our own version of MARJJ, the strongest known heuristic of the EAAI 2021 challenge.

It takes the top discard only if that melds and lowers its deadwood. Among its dearer loose cards
it throws the one that leaves the best mix of deadwood now, deadwood after a lucky draw, and safety.
It knocks only in its first three turns and then plays for gin, so it lives on undercuts. That wins
with two players and an undercut bonus, and loses at Cutthroat: try `marjj:until=50` there.

The ideas and the numbers are those of MARJJ's authors. It is the measuring stick for the other
strategies, so it is never tuned.
"""

import numpy as np

from gin_sim import (
    DECK,
    View,
    best_discard,
    bit,
    count,
    deadwood,
    each,
    has,
    melded,
    random_card,
    rank_of,
    same_ranks,
    value_of,
)

from . import simple
from ._expert.outs import outs
from .simple import Limit, Until

WINDOW = 5  # how far a candidate may fall behind the best, in pips and then in deadwood
LUCKY_DRAWS, NEVER = 7, 1000
FUTURE_WEIGHT, FUTURE_DECAY = 18.0, 0.9

Seven = tuple[int, int, int, int, int, int, int]


def draw(view: View) -> bool:
    if simple.is_last_discard(view):
        return True
    top = view.top_discard
    eleven = view.hand | bit(top)
    return has(melded(eleven), top) and best_discard(eleven, top)[1] < view.deadwood


def discard(view: View) -> int:
    if view.deadwood == 0:
        return view.best_discard
    weight = FUTURE_WEIGHT * FUTURE_DECAY ** float(view.turn - 1)
    best, least = 0, np.inf
    for card in each(candidates(view.hand, view.taken)):
        kept = view.hand ^ bit(card)
        cost = deadwood(kept) + danger(card, view.hand | view.dead, view.opponent_holds)
        total = cost + weight * lucky_deadwood(kept, view.unseen)
        if total < least:
            best, least = 0, total
        if total == least:
            best |= bit(card)
    return random_card(view, best)


def knock(view: View, limit: Limit = 10, until: Until = 3) -> bool:
    return simple.knock(view, limit, until)


def candidates(hand: int, taken: int) -> int:
    """The loose cards that are nearly the dearest, and leave nearly the least deadwood."""
    legal = hand & ~bit(taken)
    loose = legal & ~melded(hand)
    dearest = 0
    for card in each(loose):
        dearest = max(dearest, value_of(card))
    dear, least = 0, 1000
    for card in each(loose):
        if value_of(card) >= dearest - WINDOW:
            dear, least = dear | bit(card), min(least, deadwood(hand ^ bit(card)))
    chosen = 0
    for card in each(dear):
        if deadwood(hand ^ bit(card)) <= least + WINDOW:
            chosen |= bit(card)
    return chosen or legal


def lucky_deadwood(hand: int, unseen: int) -> float:
    """The mean deadwood after each of the seven best draws, and the best discard."""
    lowest = (NEVER, NEVER, NEVER, NEVER, NEVER, NEVER, NEVER)
    for card in each(unseen & outs(hand)):
        lowest = with_one_more(lowest, best_discard(hand | bit(card))[1])

    # A draw that melds nothing is thrown again or replaces the best discard, so low ones are best.
    # The lowest of them challenges the highest of the seven, and so on inwards.
    now, nine = deadwood(hand), best_discard(hand)[1]
    others, total = unseen & ~outs(hand), 0
    for left in lowest:
        card = lowest_card(others)
        total += min(left, now, nine + value_of(card)) if others else left % NEVER
        others &= ~bit(card)
    return total / min(LUCKY_DRAWS, count(unseen))


def with_one_more(lowest: Seven, left: int) -> Seven:
    """The seven lowest of these and one more, from the highest down."""
    a, b, c, d, e, f, g = lowest
    return (
        min(a, max(b, left)),
        min(b, max(c, left)),
        min(c, max(d, left)),
        min(d, max(e, left)),
        min(e, max(f, left)),
        min(f, max(g, left)),
        min(g, left),
    )


def lowest_card(cards: int) -> int:
    ranks = same_ranks(cards)
    equals = cards & same_ranks(ranks & -ranks)
    return count((equals & -equals) - 1)  # the bits below its own


def danger(card: int, dead: int, held: int) -> int:
    """How much the opponent may want the card: less beside dead cards, more beside held ones."""
    off_the_end = ~DECK
    rank = same_ranks(bit(card)) ^ bit(card)
    safety = in_suit(card, dead | off_the_end, 10) + in_rank(dead & rank, 10)
    return in_suit(card, held, 20) + in_rank(held & rank, 20) - safety


def in_suit(card: int, marked: int, hemmed_in: int) -> int:
    """Points for the marked cards within two ranks. Bits that are no card stand for the ends."""
    suit = marked >> card - rank_of(card) & 0xFFFF
    around = (suit << 2 | suit >> 14) >> rank_of(card)  # the spare bits serve below the ace too
    two_below, below, above, two_above = (
        around & 1,
        around >> 1 & 1,
        around >> 3 & 1,
        around >> 4 & 1,
    )
    if (below and (above or two_above)) or (above and two_below):
        return hemmed_in
    return 5 * (below + above) + 3 * (two_below + two_above)


def in_rank(marked: int, two_or_more: int) -> int:
    return two_or_more if count(marked) >= 2 else 4 * count(marked)
