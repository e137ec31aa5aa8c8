"""The network's inputs. Each *feature* is a row of the first layer, and is present or absent.

Features come in *grids*, of which a position has one cell, or one for each of some cards. Each grid
is listed here with its shape, and a comment gives any axes that the shape does not name. Large
numbers are first sorted into *bands*. "I" am the player whose position it is, and "it" is my
opponent. Features stay the same under any swap of suits.

Saved weights depend on all of this: a change needs a new format.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.network.tells import FITS, INTERESTS, MELDS

MOST_AXES = 4


class Grid(NamedTuple):
    """Where a grid lies among the rows: its first cell, and the step along each axis."""

    start: int
    i_step: int
    j_step: int
    k_step: int
    m_step: int


class GridLayout:
    """Lays grids out one after another, each in the order of a numpy array."""

    def __init__(self) -> None:
        self.rows = 0

    def add(self, *shape: int) -> Grid:
        """Return a new grid of this shape."""
        steps = [math.prod(shape[axis + 1 :]) for axis in range(MOST_AXES)]
        grid = Grid(self.rows, *steps)
        self.rows += math.prod(shape)
        return grid


SMALL = 128  # every table of bands is at least this long, and no hand has as many pips

Bands = Annotated[NDArray[np.uint8], "the band of each number; the last has all greater ones"]


def _bands(*starts: int) -> Bands:
    """Return the band of each number from 0, where a new band begins at each of `starts`."""
    numbers = np.arange(max(starts[-1] + 1, SMALL))
    return np.searchsorted(starts, numbers, "right").astype(np.uint8)


@inlined
def band(bands: Bands, number: int) -> int:
    """Return the band of any number."""
    return np.int64(bands[max(0, min(number, len(bands) - 1))])  # type: ignore[return-value]


@inlined
def small_band(bands: Bands, number: int) -> int:
    """Return the band of a number that is from 0 to under SMALL, which takes no test."""
    return np.int64(bands[number & (SMALL - 1)])  # type: ignore[return-value]


def _how_many(bands: Bands) -> int:
    return int(bands[-1]) + 1


STAGE_OF = _bands(3, 5, 7, 10)  # of a hand, by my turn
STOCK_OF = _bands(*range(3, 12), *range(12, 32, 2))
PIPS_OF = _bands(*range(1, 15), 16, 18, 20, 23, 26, 30, 34, 38, 43, 48, 54, 60, 68)  # deadwood
DROP_OF = _bands(1, 3, 5, 7, 9, 11, 14, 17, 20, 23, 26, 29)  # the deadwood that one out would shed
PROMISE_OF = _bands(1, 15, 30, 45, 60, 80, 100, 125, 150, 180, 210, 250, 300, 360, 430)
CHANCES_OF = _bands(1, 3, 5, 7, 9, 12, 15, 18, 22, 27, 33, 40, 50)  # outs, by how likely each is
TO_GO_OF = _bands(3, 6, 10, 14, 19, 25, 31, 38, 46, 55, 65, 77, 90, 110, 160)  # to the target
BONUS_OF = _bands(5, 16, 35)

STAGES = _how_many(STAGE_OF)
STOCKS = _how_many(STOCK_OF)
PIPS = _how_many(PIPS_OF)
DROPS = _how_many(DROP_OF)
PROMISES = _how_many(PROMISE_OF)
CHANCES = _how_many(CHANCES_OF)
TO_GOS = _how_many(TO_GO_OF)
BONUSES = _how_many(BONUS_OF)
VALUES = 10  # of a card
KINDS = 3  # of candidate move
# The two cards on one side of a card, in its suit, lie in 13 ways as I see them for myself, and 17
# as I see them for the opponent. A pattern is the two sides, in either order.
OWN_PATTERNS = 13 * 14 // 2
THEIR_PATTERNS = 17 * 18 // 2

_layout = GridLayout()
_grid = _layout.add

# The game and the opponent: the same for every candidate move of a decision.
UNDERCUT_BONUS = _grid(BONUSES)
GIN_BONUS = _grid(BONUSES)  # unless it is near 25
SWITCHES = _grid(3)  # each if it is on: knocker lays off, knocker wins a tie, big gin
LIMIT = _grid(11)
MY_TO_GO = _grid(2, TO_GOS)  # three players
ITS_TO_GO = _grid(2, TO_GOS)
RESTING_TO_GO = _grid(TO_GOS)
TURN = _grid(16, 2)  # my turn; I dealt
HOLDS = _grid(STAGES, 5, 2)  # cards that it holds from the pile; it took my last discard
HELD = _grid(VALUES, 2)  # for each of those: it can be in a meld
LAST_THROWN = _grid(STAGES, VALUES, 2)  # it is related to an earlier discard
THROWN_BEFORE = _grid(STAGES, VALUES)
DEAREST_OF_THREE = _grid(STAGES, VALUES)  # among its last discards
LOW_THROWN = _grid(STAGES, 5)
RELATED_THROWN = _grid(STAGES, 6)
LOWEST_SHUNNED = _grid(STAGES, 6)
LOW_UNSEEN = _grid(9)  # aces and twos
MIDDLING_UNSEEN = _grid(9)  # threes and fours

# The ten cards that I would keep, by the kind of candidate.
STOCK = _grid(KINDS, STOCKS)
ENDS = _grid(3)  # passing the first upcard, as first player or dealer; a last discard on offer
DEADWOOD = _grid(KINDS, PIPS)
WITHIN_LIMIT = _grid(KINDS, STAGES, 2)
LOOSE_CARDS = _grid(KINDS, 11)
TO_WIN = _grid(TO_GOS)  # in a knock: the deadwood that I must catch it with, to win the game
TO_LOSE = _grid(TO_GOS)  # otherwise: its points to go, and 10, less my deadwood
OPENINGS = _grid(KINDS, 7)  # cards that it could lay off on my melds
AFTER_LAYOFFS = _grid(KINDS, 2, PIPS)  # my deadwood, less the cards that may or should fit
OPENING = _grid(2, VALUES, INTERESTS + 1)  # for each: in a knock; the last is a card it holds
KNOCK_CARD = _grid(VALUES, FITS, 3)  # for each loose card: the likely melds that it would join

SET_MATES = _grid(VALUES, 2, 2, 4)  # for each loose card: loose mates, melded ones, unseen ones
RUN_MATES = _grid(VALUES // 2, OWN_PATTERNS)
FEEDS = _grid(VALUES, FITS, MELDS)

OUT_LEAVES = _grid(PIPS, INTERESTS)  # for each out: the deadwood that would follow
OUT_DROPS = _grid(DROPS, INTERESTS)
OUT_IS = _grid(VALUES, INTERESTS, 2, 3)  # it lengthens a meld; it is baited or exposed

OUTS = _grid(2, CHANCES)  # about to draw
KNOCK_OUTS = _grid(2, CHANCES)
GIN_OUTS = _grid(2, CHANCES)
PROMISE = _grid(2, PROMISES)  # the pips that all the outs would shed
LESS_DEAREST = _grid(PIPS)
LONE_CARDS = _grid(7, 6)  # loose with no out; loose and safe to throw
LONE_PIPS = _grid(PIPS)
KNOWN = _grid(4, 2)  # my cards that it saw me take; one of them is loose

# The card that I would throw.
THROWN_SET = _grid(3, 4, 3, 2)  # mates held; unseen; refused or thrown; late
THROWN_RUN = _grid(THEIR_PATTERNS)
THROWN_DANGER = _grid(STAGES, FITS, MELDS)
THROWN_FEEDS = _grid(VALUES, FITS, MELDS)
THROWN_MELDS = _grid(VALUES, 7)
THROWN_VALUE = _grid(STAGES, VALUES)

# The score sheet between two hands. Points to go are shared out between the two nearest knots.
KNOTS = np.array([0, 8, 16, 24, 32, 40, 48, 64, 80, 96, 128, 160, 256])
HORIZON = 128  # with a leader further than this from the target, only the gaps count
SHARES = 8
SHEET_TO_GO = _grid(8, len(KNOTS))  # whose: two players, three as I play, three as I rest
SHEET_PLACE = _grid(2, 3, 3)  # three players; I lead, deal or rest; who deals next
SHEET_SCORELESS = _grid(8)
SHEET_RULES = _grid(3)  # each if it holds: gin only, spades double, undercuts pay

ROWS = _layout.rows
