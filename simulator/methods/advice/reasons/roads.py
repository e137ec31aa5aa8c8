"""Count exactly how far some cards are from gin, or from a knock.

A *road* is a smallest set of unseen cards that would give a hand gin, whatever it has to throw on
the way. All the roads of a hand have the same number of cards, which is its *distance*.
"""

from collections.abc import Mapping
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from gin_sim.simulator.engine.cards import HAND_SIZE, NO_CARD, Cards, bit, count, each
from gin_sim.simulator.engine.melds import discard_and_deadwood
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.methods.advice.sure_wins import MELDS

_MELDS = np.array(MELDS)
OUT_OF_SIGHT = HAND_SIZE + 1  # the distance of a hand that has no road
REMEMBERED = 32  # hands. A ranking sets its best move against each of the others.


class Roads(NamedTuple):
    """All the roads of one hand."""

    sets: frozenset[Cards] = frozenset()

    @property
    def distance(self) -> int:
        return next(map(count, self.sets), OUT_OF_SIGHT)

    @property
    def ways(self) -> int:
        return len(self.sets)

    @property
    def nearness(self) -> tuple[int, int]:
        """A key by which the hand that is nearer to gin is the greater."""
        return -self.distance, self.ways

    def chief_pairs(self) -> tuple[Cards, Cards]:
        """Return two sets such that any card of one makes a road with any card of the other.

        The distance must be two. The sets are those that stand for the most roads.
        """
        partners: dict[Cards, Cards] = {}
        for road in sorted(self.sets):
            for card in map(bit, each(road)):
                partners[card] = partners.get(card, 0) | road ^ card
        choices = [
            (sum(card for card in partners if partners[card] & seconds == seconds), seconds)
            for seconds in partners.values()
        ]
        return max(choices, key=lambda sets: (count(sets[0]) * count(sets[1]), -count(sets[0])))


@lru_cache(REMEMBERED)
def to_gin(held: Cards, unseen: Cards) -> Roads:
    """Return the roads to gin of ten cards, or of eleven."""
    to_be_had = _MELDS[_MELDS & ~(held | unseen) == 0]
    return Roads(frozenset(_lacking_for_gin(held, to_be_had)))


@lru_cache(REMEMBERED)
def knock_in_two(kept: Cards, unseen: Cards, limit: int) -> float:
    """Return the chance that two draws from the unseen cards would allow a knock."""
    return _pairs_for_a_knock(kept, unseen, limit) / max(comb(count(unseen), 2), 1)


@lru_cache(REMEMBERED)
def after_one_draw(kept: Cards, unseen: Cards) -> Mapping[Cards, int]:
    """Return, by each card that may be drawn, the deadwood after the best discard."""
    cards = (1 << card for card in each(unseen))
    return {card: discard_and_deadwood(kept | card, NO_CARD)[1] for card in cards}


@compiled
def _lacking_for_gin(held: Cards, melds: Ints) -> list[Cards]:
    """List the cards that are lacking for each of the nearest gins that these melds can make.

    No meld here has more than five cards, so gin is two melds of five, or of four, three and three.
    """
    roads = [held][:0]  # numba must see what a list is to hold
    for distance in range(OUT_OF_SIGHT):
        near = [meld for meld in melds if count(meld & ~held) <= distance]
        threes = [meld for meld in near if count(meld) == 3]
        for longest in near:
            if count(longest) == 3:
                continue
            for second in near if count(longest) == 5 else threes:
                both = longest | second
                if longest & second or count(both & ~held) > distance:
                    continue
                if count(both) == HAND_SIZE:
                    roads.append(both & ~held)
                elif count(longest) == 4:
                    for third in threes:
                        if not both & third and count((both | third) & ~held) <= distance:
                            roads.append((both | third) & ~held)
        if roads:
            break
    return roads


@compiled
def _pairs_for_a_knock(kept: Cards, unseen: Cards, limit: int) -> int:
    """Count the pairs of unseen cards that would allow a knock, after the best two discards."""
    pairs = 0
    for first in each(unseen):
        for second in each(unseen & (bit(first) - 1)):
            twelve = kept | bit(first) | bit(second)
            for thrown in each(kept):
                if discard_and_deadwood(twelve ^ bit(thrown), NO_CARD)[1] <= limit:
                    pairs += 1
                    break
    return pairs
