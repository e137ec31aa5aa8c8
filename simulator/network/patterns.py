"""Number the ways in which a card's neighbours in its suit can lie, as an input for the network.

A card has two *sides*, below it and above it, each with a near and a far neighbour. A far one
matters only if a run could pass through the near one. A *pattern* is the two sides in either order.
A set of cards is a word with bit 16 * suit + rank for each card.
"""

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.cards import Card, Cards, bit
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.network.tells import Tells

WINDOW = 5  # cards: two below a card, the card itself, and two above
WINDOW_MASK = (1 << WINDOW) - 1

# How a neighbour of my discard lies for the opponent.
GONE = 0
SHUNNED = 1  # it threw or refused the card
UNLIKELY = 2  # the card is unseen, but of a rank that it threw
UNSEEN = 3
HELD = 4  # or likely to be
THEIR_STATES = 5


def _own_patterns() -> NDArray[np.uint8]:
    """Return the pattern of every pair of windows that `own_pattern` can make.

    A card's two bits, one from each window, are its state: 0 gone, 1 unseen, 2 loose or 3 melded.
    """
    windows = np.arange(1 << (2 * WINDOW))

    def state(place: int) -> NDArray[np.int64]:
        low_bit = windows >> place & 1
        high_bit = windows >> (WINDOW + place) & 1
        return low_bit + 2 * high_bit

    def side(near: int, far: int) -> NDArray[np.int64]:
        """Number a side: 0 if its near card is gone, and else 1 to 12 by both cards' states."""
        return np.where(state(near) == 0, 0, 1 + 4 * (state(near) - 1) + state(far))

    lesser, greater = np.sort([side(near=1, far=0), side(near=3, far=4)], axis=0)
    return (greater * (greater + 1) // 2 + lesser).astype(np.uint8)


OWN_PATTERN_OF = _own_patterns()


@inlined
def own_pattern(card: Card, unseen: Cards, loose: Cards, melds: Cards) -> int:
    """Return the pattern round one of my loose cards, by which neighbours are unseen or mine."""
    # Each window is shifted so that the card two below this one is its lowest bit.
    low_bits = ((unseen | melds) << 2 >> card) & WINDOW_MASK
    high_bits = ((loose | melds) << 2 >> card) & WINDOW_MASK
    return np.int64(OWN_PATTERN_OF[low_bits | high_bits << WINDOW])  # type: ignore[return-value]


@inlined
def _their_state(tells: Tells, neighbour: Cards) -> int:
    """Return how one card lies for the opponent. Past the end of a suit, the set is empty.

    Each state that holds gives its number, and the highest wins. This takes no branch.
    """
    is_shunned = (neighbour & tells.shunned) != 0
    is_unseen = (neighbour & tells.unseen) != 0
    is_of_thrown_rank = (neighbour & tells.thrown_ranks) != 0
    is_held = (neighbour & (tells.holds | tells.needed)) != 0
    if_unseen = UNSEEN - is_of_thrown_rank  # which makes it UNLIKELY
    return max(HELD * is_held, if_unseen * is_unseen, SHUNNED * is_shunned)


@inlined
def _their_side(tells: Tells, near: Cards, far: Cards) -> int:
    """Number a side: 0 or 1 if its near card is out of play, and else 2 to 16 by both cards."""
    near_state = _their_state(tells, near)
    far_state = _their_state(tells, far)
    by_both = UNLIKELY + THEIR_STATES * (near_state - UNLIKELY) + far_state
    return by_both if near_state >= UNLIKELY else near_state


@inlined
def their_pattern(tells: Tells, card: Card) -> int:
    """Return the pattern round my discard, by which neighbours the opponent may hold."""
    below = _their_side(tells, bit(card - 1), bit(card - 2))
    above = _their_side(tells, bit(card + 1), bit(card + 2))
    greater = max(below, above)
    lesser = min(below, above)
    return greater * (greater + 1) // 2 + lesser  # a pair's place in a triangle of them
