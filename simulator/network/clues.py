"""What the opponent's moves say of each card: the rows of the table that `champion` guesses by.

Each card of the deck gets CLUES_A_CARD *clues*. A clue is one cell of a grid that is listed below,
and is a row of the table. The row has a weight for each role that the card could have in the
opponent's hand. The fitted table depends on all of this, and scripts/champion.py makes it.

"It" is the opponent, which *refuses* a discard by leaving it on the pile. A *dead* card is buried
in the pile. A set of cards is a word with bit 16 * suit + rank for each card, so `card & 15` is a
card's rank. `beside(cards)` are the cards one rank above or below these, in the same suit.
"""

from enum import IntEnum
from typing import Annotated

import numpy as np

from gin_sim.simulator.engine.cards import ACES, DECK, Card, Cards, bit, count, each, value_of
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.records import Ints, Structure
from gin_sim.simulator.network.rows import PIPS, VALUES, Grid, GridLayout
from gin_sim.simulator.network.tells import beside, ways_to_meld


class Role(IntEnum):
    """What a card can be to a hand."""

    LONE = 0  # in no meld, and with no live card that would meld it
    PAIRED = 1  # in no meld, but one card short of one
    IN_SET = 2
    IN_RUN = 3
    OUT = 4  # not in the hand, and would make a meld
    OPENING = 5  # or would lengthen one


ROLES = len(Role)
CLUES_A_CARD = 10

# The kinds of game, in which players keep different hands.
GIN_ONLY = 0
NO_UNDERCUT_BONUS = 1
BONUS_WITH_THREE = 2  # players
BONUS_WITH_TWO = 3
GAMES = 4

TURNS = 12  # that it has had. Any more count as the last of these
TURNS_A_STAGE = 3
STAGES = 3  # of the hand
VALUES_A_HEIGHT = 4
HEIGHTS = 3  # a card is low, middling or high
GAPS = 9  # a card's value less that of a discard, from -4 to 4

# A move's *freshness* is how many of these ages it is within, counted in the opponent's turns. So
# it is 0 for a move that was never made, and highest for one of its last turn.
AGES = (1, 2, 4, MOST_TURNS)
FRESH = len(AGES) + 1

# The discards of the opponent's that a card's value is set against. Before them, at 0 and 1, come
# its last discard and the one before.
LOWEST_DISCARD = 2
YARDSTICKS = 3

# Where a card is. From 1 it was thrown, and from FRESH + 1 it was refused, by their freshness.
UNSEEN = 0
HELD_BY_IT = 2 * FRESH
MINE_IN_SECRET = HELD_BY_IT + 1
OUT_OF_ITS_REACH = HELD_BY_IT + 2  # as it knows
PLACES = HELD_BY_IT + 3

_layout = GridLayout()
_grid = _layout.add
VALUE = _grid(GAMES, TURNS, VALUES)
ABOVE_THROWN = _grid(YARDSTICKS, STAGES, 2, GAPS)  # it took a card in its last turn
RANK = _grid(FRESH, FRESH, 4)  # a card of the rank was thrown; was refused; how many are dead
NEAR_THROWN = _grid(FRESH, FRESH, HEIGHTS)  # a card next to this one; a card two away
NEAR_REFUSED = _grid(FRESH, FRESH, HEIGHTS)
NEAR_HELD = _grid(2 * 3, 3, 3, HEIGHTS)  # this card and those of its rank; next to it; two away
PLACE = _grid(PLACES, STAGES, HEIGHTS)
WAYS = _grid(7, STAGES, HEIGHTS)  # the melds that the card could still be in
# For the whole hand. The first weights are for its deadwood, its loose cards and its lone ones.
WHOLE = _grid(GAMES, TURNS, PIPS)
GUESSER = np.dtype([("rows", np.int16, (_layout.rows, ROLES))])


class Clues(Structure):
    """The rows of the table that apply to one position, and the facts that they come from."""

    turns: int  # that the opponent has had
    whole: int  # the first of this position's rows of WHOLE
    of_cards: Annotated[Ints, 64, CLUES_A_CARD]
    threw: Annotated[Ints, len(AGES)]  # the cards that it threw within each age
    refused: Annotated[Ints, len(AGES)]
    thrown_values: Annotated[Ints, YARDSTICKS]
    took: int  # 1 if it took from the pile in its last turn


@inlined
def _row(grid: Grid, i: int, j: int, k: int, m: int) -> int:
    """Return the row of a grid's cell. The index of an axis that the grid lacks is 0."""
    return grid.start + i * grid.i_step + j * grid.j_step + k * grid.k_step + m * grid.m_step


@inlined
def _read_moves(clues: Clues, view: View) -> None:
    """Go back through the opponent's turns, and note what it threw and refused, and how lately."""
    clues.turns = 0
    clues.took = 0
    clues.threw[:] = 0
    clues.refused[:] = 0
    clues.thrown_values[:] = VALUES  # a discard that is not yet made counts as a ten
    for number in range(min(view.move_count, MOST_TURNS) - 1, -1, -1):
        move = view.moves[number]
        if move.seat != view.opponent:
            continue
        turns_ago = clues.turns
        # The card on offer was the discard of the move before, if there was such a move.
        offered = bit(view.moves[number - 1].discard) if number else 0
        for place, age in enumerate(AGES):
            if turns_ago < age:
                clues.threw[place] |= bit(move.discard)
                clues.refused[place] |= offered & view.opponent_refused
        value = value_of(move.discard)
        if turns_ago < LOWEST_DISCARD:  # the places before that one are for the latest discards
            clues.thrown_values[turns_ago] = value
        clues.thrown_values[LOWEST_DISCARD] = min(clues.thrown_values[LOWEST_DISCARD], value)
        if turns_ago == 0:
            clues.took = move.taken >= 0  # `taken` is negative after a draw from the stock
        clues.turns += 1
    # The last of the AGES covers the whole hand. Its cards are taken from the view, because the
    # loop misses a refused first upcard, which is no move's discard.
    clues.threw[-1] = view.opponent_threw
    clues.refused[-1] = view.opponent_refused
    clues.turns = min(clues.turns, TURNS - 1)


@compiled
def _freshness(within_ages: Ints, cards: Cards) -> int:
    """Return the freshness of the latest move that was made with any of these cards."""
    freshness = 0
    for place in range(len(AGES)):
        freshness += (within_ages[place] & cards) != 0
    return freshness


@inlined
def _place(clues: Clues, view: View, alone: Cards) -> int:
    """Return where a card is, as one of the PLACES. `alone` is the set of just that card.

    The place of a thrown card is the freshness of the throw, from 1 to FRESH - 1. The places of
    refused cards follow in the same way, above FRESH.
    """
    thrown = _freshness(clues.threw, alone)
    refused = _freshness(clues.refused, alone)
    if alone & view.opponent_holds:
        return HELD_BY_IT
    if thrown:
        return thrown
    if refused:
        return FRESH + refused
    if alone & view.unseen:
        return UNSEEN
    is_secret = alone & view.hand & ~view.own_took  # I hold the card, and never took it in view
    return MINE_IN_SECRET if is_secret else OUT_OF_ITS_REACH


@inlined
def _read_card(clues: Clues, view: View, card: Card, game: int) -> None:
    """Write the rows of one card's clues, in this kind of game."""
    rows = clues.of_cards[card]
    alone = 1 << card
    mates = (ACES << (card & 15)) & ~alone  # the others of its rank
    next_to = beside(alone)
    two_away = beside(next_to) & ~alone
    value = value_of(card)
    stage = min(clues.turns // TURNS_A_STAGE, STAGES - 1)
    height = min(value // VALUES_A_HEIGHT, HEIGHTS - 1)

    # The card's value, and how that compares with the opponent's last two discards and its lowest.
    # Values start at 1 and indices at 0. A gap of no points is the middle of the GAPS.
    rows[0] = _row(VALUE, game, clues.turns, value - 1, 0)
    for yardstick in range(YARDSTICKS):
        dearer_by = value - clues.thrown_values[yardstick]
        gap = max(0, min(dearer_by + GAPS // 2, GAPS - 1))
        rows[1 + yardstick] = _row(ABOVE_THROWN, yardstick, stage, clues.took, gap)

    # How lately the opponent threw or refused the cards that could meld with this card.
    threw = clues.threw
    refused = clues.refused
    dead_mates = count(mates & view.dead)
    mate_thrown = _freshness(threw, mates)
    mate_refused = _freshness(refused, mates)
    rows[4] = _row(RANK, mate_thrown, mate_refused, dead_mates, 0)
    next_thrown = _freshness(threw, next_to)
    two_away_thrown = _freshness(threw, two_away)
    rows[5] = _row(NEAR_THROWN, next_thrown, two_away_thrown, height, 0)
    next_refused = _freshness(refused, next_to)
    two_away_refused = _freshness(refused, two_away)
    rows[6] = _row(NEAR_REFUSED, next_refused, two_away_refused, height, 0)

    # Which of the same cards the opponent took and still holds. `in_rank` counts the mates held,
    # from 0 to 2, and is 3 higher if the card itself is held.
    holds = view.opponent_holds
    in_rank = 3 * count(holds & alone) + min(count(holds & mates), 2)
    rows[7] = _row(NEAR_HELD, in_rank, count(holds & next_to), count(holds & two_away), height)

    # Where the card is, and how many melds it could make with cards that are not dead.
    rows[8] = _row(PLACE, _place(clues, view, alone), stage, height, 0)
    rows[9] = _row(WAYS, ways_to_meld(card, DECK & ~view.dead), stage, height, 0)


@compiled
def read_clues(clues: Clues, view: View) -> None:
    """Fill in all the clues of a view."""
    if view.knock_limit == 0:
        game = GIN_ONLY
    elif view.rules.undercut_bonus <= 0:
        game = NO_UNDERCUT_BONUS
    elif view.rules.players == 3:
        game = BONUS_WITH_THREE
    else:
        game = BONUS_WITH_TWO
    _read_moves(clues, view)
    clues.whole = _row(WHOLE, game, clues.turns, 0, 0)
    for card in each(DECK):
        _read_card(clues, view, card, game)
