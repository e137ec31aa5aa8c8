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
LUCKY_DRAWS = 7
NEVER = 1000  # more than any deadwood
# The deadwood after a lucky draw counts this many times in the first turn, and less in each after.
FUTURE_WEIGHT = 18.0
FUTURE_DECAY = 0.9

# A card's danger comes from the cards round it: up for held ones, and down for dead ones.
NEXT_POINTS = 5  # for one next to it in its suit
TWO_AWAY_POINTS = 3
MATE_POINTS = 4  # for one of its rank
SURE_DANGER = 20  # in place of those, for held cards on both sides of it, or two of its rank
SURE_SAFETY = 10  # the same, for dead ones

Seven = tuple[int, int, int, int, int, int, int]


def draw(view: View) -> bool:
    """Take the top discard if it goes into a meld and lowers the deadwood."""
    if simple.is_last_discard(view):
        return True
    top = view.top_discard
    eleven = view.hand | bit(top)
    return has(melded(eleven), top) and best_discard(eleven, top)[1] < view.deadwood


def discard(view: View) -> int:
    """Throw the candidate that costs least, at random among equals."""
    if view.deadwood == 0:  # the best discard leaves no deadwood, which is gin
        return view.best_discard
    future_weight = FUTURE_WEIGHT * FUTURE_DECAY ** float(view.turn - 1)
    best_cards = 0
    least_cost = np.inf
    out_of_reach = view.hand | view.dead  # the opponent cannot get my cards, or the buried ones
    for card in each(candidates(view.hand, view.taken)):
        kept = view.hand ^ bit(card)
        cost_now = deadwood(kept) + danger(card, out_of_reach, view.opponent_holds)
        cost = cost_now + future_weight * lucky_deadwood(kept, view.unseen)
        if cost < least_cost:
            least_cost = cost
            best_cards = 0
        if cost == least_cost:
            best_cards |= bit(card)
    return random_card(view, best_cards)


def knock(view: View, limit: Limit = 10, until: Until = 3) -> bool:
    return simple.knock(view, limit, until)


def candidates(hand: int, taken: int) -> int:
    """Return the unmelded cards that are nearly the dearest, and leave nearly the least deadwood.

    If there is no unmelded card that may be thrown, every legal card is a candidate.
    """
    legal = hand & ~bit(taken)
    loose = legal & ~melded(hand)
    dearest = 0
    for card in each(loose):
        dearest = max(dearest, value_of(card))

    dear = 0
    least_deadwood = NEVER
    for card in each(loose):
        if value_of(card) >= dearest - WINDOW:
            dear |= bit(card)
            least_deadwood = min(least_deadwood, deadwood(hand ^ bit(card)))

    chosen = 0
    for card in each(dear):
        if deadwood(hand ^ bit(card)) <= least_deadwood + WINDOW:
            chosen |= bit(card)
    return chosen or legal


def lucky_deadwood(hand: int, unseen: int) -> float:
    """Return the mean deadwood that the seven best draws would leave, each after a discard."""
    # Find the seven lowest deadwoods that a draw which melds would leave, from worst to best. NEVER
    # fills a place for which there is no such draw. `best_discard` returns a card and a deadwood.
    best_seven = (NEVER, NEVER, NEVER, NEVER, NEVER, NEVER, NEVER)
    for card in each(unseen & outs(hand)):
        deadwood_left = best_discard(hand | bit(card))[1]
        best_seven = with_one_more(best_seven, deadwood_left)

    # A drawn card that melds nothing is either thrown again, or kept in place of the best discard,
    # so the lowest such cards are best. The lowest replaces the worst of the seven if it leaves
    # less deadwood, the second lowest likewise replaces the second worst, and so on.
    if_thrown_again = deadwood(hand)
    best_nine = best_discard(hand)[1]  # the deadwood of the nine cards that I would keep
    other_draws = unseen & ~outs(hand)
    total = 0
    for after_melding in best_seven:
        if other_draws:
            card = lowest_card(other_draws)
            other_draws &= ~bit(card)
            total += min(after_melding, if_thrown_again, best_nine + value_of(card))
        elif after_melding != NEVER:
            total += after_melding
    return total / min(LUCKY_DRAWS, count(unseen))


def with_one_more(lowest: Seven, left: int) -> Seven:
    """Return the seven lowest of these numbers and one more. Both sevens run from high to low.

    Each place keeps its number, or takes the new one, or takes that of the next place.
    """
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
    """Return a card of the lowest rank among these. `word & -word` is a word's lowest bit."""
    ranks = same_ranks(cards)
    of_lowest_rank = cards & same_ranks(ranks & -ranks)
    alone = of_lowest_rank & -of_lowest_rank
    return count(alone - 1)  # a card's number is that of the bits below its own


def danger(card: int, dead: int, held: int) -> int:
    """Return how much the opponent may want a card: less beside dead cards, more beside held."""
    off_the_end = ~DECK  # a run cannot go on past an ace or a king, as if those places were dead
    mates = same_ranks(bit(card)) ^ bit(card)
    safety = in_suit(card, dead | off_the_end, SURE_SAFETY) + in_rank(dead & mates, SURE_SAFETY)
    return in_suit(card, held, SURE_DANGER) + in_rank(held & mates, SURE_DANGER) - safety


def in_suit(card: int, marked: int, hemmed_in: int) -> int:
    """Return points for the marked cards within two ranks of this one, in its suit.

    Return `hemmed_in` instead if there are marked cards on both sides, and one is next to the card.
    A suit has 16 bits, from the ace up. Its three spare bits, above the king, stand both for the
    places past the king and for those below the ace.
    """
    ace = card - rank_of(card)
    suit = (marked >> ace) & 0xFFFF  # the 16 bits of this card's suit
    padded = (suit << 2) | (suit >> 14)  # the top two spare bits are copied to below the ace
    around = padded >> rank_of(card)  # so bit 2 is the card itself
    two_below = around & 1
    below = (around >> 1) & 1
    above = (around >> 3) & 1
    two_above = (around >> 4) & 1
    if (below and (above or two_above)) or (above and two_below):
        return hemmed_in
    return NEXT_POINTS * (below + above) + TWO_AWAY_POINTS * (two_below + two_above)


def in_rank(marked: int, two_or_more: int) -> int:
    """Return points for the marked cards of a card's rank."""
    return two_or_more if count(marked) >= 2 else MATE_POINTS * count(marked)
