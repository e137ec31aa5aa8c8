"""The network's inputs. Each *feature* is a row of the first layer, and is present or absent.

A name here is the first row of a table of features, whose shape is given. They stay the same
under any swap of suits. Saved weights depend on all of this: a change needs a new format.
"""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.network.tells import FITS, INTERESTS, MELDS


class Tables:
    """Lays tables out one after another. A call adds one of that shape, and gives its first row."""

    rows = 0

    def __call__(self, *shape: int) -> int:
        self.rows += math.prod(shape)
        return self.rows - math.prod(shape)


_table = Tables()
SMALL = 128  # every table of bands is at least this long, and no hand has as many pips

Bands = Annotated[NDArray[np.uint8], "the band of each number; the last has all greater ones"]


def _bands(*starts: int) -> Bands:
    return np.searchsorted(starts, np.arange(max(starts[-1] + 1, SMALL)), "right").astype(np.uint8)


STAGE_OF = _bands(3, 5, 7, 10)  # of a hand, by my turn
STOCK_OF = _bands(*range(3, 12), *range(12, 32, 2))
PIPS_OF = _bands(*range(1, 15), 16, 18, 20, 23, 26, 30, 34, 38, 43, 48, 54, 60, 68)
DROP_OF = _bands(1, 3, 5, 7, 9, 11, 14, 17, 20, 23, 26, 29)
PROMISE_OF = _bands(1, 15, 30, 45, 60, 80, 100, 125, 150, 180, 210, 250, 300, 360, 430)
CHANCES_OF = _bands(1, 3, 5, 7, 9, 12, 15, 18, 22, 27, 33, 40, 50)
TO_GO_OF = _bands(3, 6, 10, 14, 19, 25, 31, 38, 46, 55, 65, 77, 90, 110, 160)
BONUS_OF = _bands(5, 16, 35)
STAGES, STOCKS, PIPS, DROPS, PROMISES, CHANCES, TO_GOS, BONUSES = (
    int(bands[-1]) + 1
    for bands in (STAGE_OF, STOCK_OF, PIPS_OF, DROP_OF, PROMISE_OF, CHANCES_OF, TO_GO_OF, BONUS_OF)
)
VALUES, KINDS = 10, 3
# The two cards on one side of a card, in its suit, lie in 13 or 17 ways. The sides can be swapped.
OWN_PATTERNS, THEIR_PATTERNS = 13 * 14 // 2, 17 * 18 // 2

# The game and the opponent: the same for every option of a decision.
UNDERCUT_BONUS = _table(BONUSES)
GIN_BONUS = _table(BONUSES)  # unless it is near 25
SWITCHES = _table(3)  # each if it is on: knocker lays off, knocker wins a tie, big gin
LIMIT = _table(11)
MY_TO_GO = _table(2, TO_GOS)  # three players
ITS_TO_GO = _table(2, TO_GOS)
RESTING_TO_GO = _table(TO_GOS)
TURN = _table(16, 2)  # I dealt
HOLDS = _table(STAGES, 5, 2)  # cards that it holds from the pile, it took my last discard
HELD = _table(VALUES, 2)  # for each: it can be in a meld
LAST_THROWN = _table(STAGES, VALUES, 2)  # it is related to an earlier discard
THROWN_BEFORE = _table(STAGES, VALUES)
DEAREST_OF_THREE = _table(STAGES, VALUES)  # among its last discards
LOW_THROWN = _table(STAGES, 5)
RELATED_THROWN = _table(STAGES, 6)
LOWEST_SHUNNED = _table(STAGES, 6)
LOW_UNSEEN = _table(9)  # aces and twos
MIDDLING_UNSEEN = _table(9)  # threes and fours

# The ten cards that I would keep, by the kind of option.
STOCK = _table(KINDS, STOCKS)
ENDS = _table(3)  # passing the first upcard, as first player or dealer; a last discard on offer
DEADWOOD = _table(KINDS, PIPS)
WITHIN_LIMIT = _table(KINDS, STAGES, 2)
LOOSE_CARDS = _table(KINDS, 11)
TO_WIN = _table(TO_GOS)  # in a knock: the deadwood that I must catch it with, to win the game
TO_LOSE = _table(TO_GOS)  # otherwise: its points to go, and 10, less my deadwood
OPENINGS = _table(KINDS, 7)  # cards that it could lay off on my melds
AFTER_LAYOFFS = _table(KINDS, 2, PIPS)  # my deadwood, less the cards that may or should fit
OPENING = _table(2, VALUES, INTERESTS + 1)  # for each: in a knock; the last is a card it holds
KNOCK_CARD = _table(VALUES, FITS, 3)  # for each loose card: the likely melds that it would join

SET_MATES = _table(VALUES, 2, 2, 4)  # for each loose card: loose mates, melded ones, unseen ones
RUN_MATES = _table(VALUES // 2, OWN_PATTERNS)
FEEDS = _table(VALUES, FITS, MELDS)

OUT_LEAVES = _table(PIPS, INTERESTS)  # for each out: the deadwood that would follow
OUT_DROPS = _table(DROPS, INTERESTS)
OUT_IS = _table(VALUES, INTERESTS, 2, 3)  # it lengthens a meld; it is baited or exposed

OUTS = _table(2, CHANCES)  # about to draw
KNOCK_OUTS = _table(2, CHANCES)
GIN_OUTS = _table(2, CHANCES)
PROMISE = _table(2, PROMISES)  # the pips that all the outs would shed
LESS_DEAREST = _table(PIPS)
LONE_CARDS = _table(7, 6)  # loose with no out; loose and safe to throw
LONE_PIPS = _table(PIPS)
KNOWN = _table(4, 2)  # my cards that it saw me take; one of them is loose

# The card that I would throw.
THROWN_SET = _table(3, 4, 3, 2)  # mates held; unseen; refused or thrown; late
THROWN_RUN = _table(THEIR_PATTERNS)
THROWN_DANGER = _table(STAGES, FITS, MELDS)
THROWN_FEEDS = _table(VALUES, FITS, MELDS)
THROWN_MELDS = _table(VALUES, 7)
THROWN_VALUE = _table(STAGES, VALUES)

# The score sheet between two hands. Points to go are shared out between the two nearest knots.
KNOTS = np.array([0, 8, 16, 24, 32, 40, 48, 64, 80, 96, 128, 160, 256])
HORIZON = 128  # with a leader further than this from the target, only the gaps count
SHARES = 8
SHEET_TO_GO = _table(8, len(KNOTS))  # whose: two players, three as I play, three as I rest
SHEET_PLACE = _table(2, 3, 3)  # three players; I lead, deal or rest; who deals next
SHEET_SCORELESS = _table(8)
SHEET_RULES = _table(3)  # each if it holds: gin only, spades double, undercuts pay

ROWS = _table.rows
