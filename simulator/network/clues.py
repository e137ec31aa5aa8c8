"""What the opponent's moves say of each card: the rows of the table that `champion` guesses by.

A row has a weight for each role that the card could have in the opponent's hand. The fitted table
depends on all of this, and scripts/champion.py makes it.
"""

from enum import IntEnum
from typing import Annotated

import numpy as np

from gin_sim.simulator.engine.cards import ACES, DECK, Card, Cards, bit, count, each, value_of
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.records import Ints, Structure
from gin_sim.simulator.network.rows import PIPS, VALUES, Tables
from gin_sim.simulator.network.tells import beside, ways_to_meld


class Role(IntEnum):
    LONE = 0
    PAIRED = 1  # loose, with an out
    IN_SET = 2
    IN_RUN = 3
    OUT = 4  # not in the hand, and would make a meld
    OPENING = 5  # or would lengthen one


ROLES, CLUES_A_CARD = len(Role), 10
GAMES = 4  # gin only; no bonus for an undercut; a bonus, with three players; with two
TURNS = 12  # that the opponent has had
AGES = (1, 2, 4, MOST_TURNS)  # of a move, in its turns
FRESH = len(AGES) + 1  # from never, up to in its last turn
STAGES, HEIGHTS, GAPS = 3, 3, 9

_table = Tables()
VALUE = _table(GAMES, TURNS, VALUES)
ABOVE_THROWN = _table(3, 2 * STAGES, GAPS)  # its last discard, the one before, the lowest; it took
RANK = _table(FRESH, FRESH, 4)  # thrown; refused; how many are dead
NEAR_THROWN = _table(FRESH, FRESH, HEIGHTS)  # next to it; two away
NEAR_REFUSED = _table(FRESH, FRESH, HEIGHTS)
NEAR_HELD = _table(2, 3, 3, 3, HEIGHTS)  # itself; its rank; next to it; two away
PLACE = _table(2 * FRESH + 3, STAGES, HEIGHTS)
WAYS = _table(7, STAGES, HEIGHTS)  # the melds that it could still be in
# For the whole hand. The first weights are for its deadwood, its loose cards and its lone ones.
WHOLE = _table(GAMES, TURNS, PIPS)
GUESSER = np.dtype([("rows", np.int16, (_table.rows, ROLES))])


class Clues(Structure):
    turns: int
    whole: int  # the first of this position's rows of WHOLE
    of_cards: Annotated[Ints, 64, CLUES_A_CARD]
    threw: Annotated[Ints, len(AGES)]  # within each age
    refused: Annotated[Ints, len(AGES)]
    thrown_values: Annotated[Ints, 3]
    took: int  # in its last turn


@inlined
def _read_moves(clues: Clues, view: View) -> None:
    clues.turns = clues.took = 0
    clues.threw[:], clues.refused[:], clues.thrown_values[:] = 0, 0, VALUES
    for number in range(min(view.move_count, MOST_TURNS) - 1, -1, -1):
        move = view.moves[number]
        if move.seat != view.opponent:
            continue
        offered = bit(view.moves[number - 1].discard) if number else 0
        for band, age in enumerate(AGES):
            if clues.turns < age:
                clues.threw[band] |= bit(move.discard)
                clues.refused[band] |= offered & view.opponent_refused
        if clues.turns < 2:
            clues.thrown_values[clues.turns] = value_of(move.discard)
        clues.thrown_values[2] = min(clues.thrown_values[2], value_of(move.discard))
        clues.took |= clues.turns == 0 and move.taken >= 0
        clues.turns += 1
    clues.threw[-1], clues.refused[-1] = view.opponent_threw, view.opponent_refused
    clues.turns = min(clues.turns, TURNS - 1)


@compiled
def _freshness(moves: Ints, cards: Cards) -> int:
    fresh = 0
    for band in range(len(AGES)):
        fresh += moves[band] & cards != 0
    return fresh


@inlined
def _place(clues: Clues, view: View, alone: Cards) -> int:
    """Unseen, thrown, refused, held by it, mine in secret, or known to be out of its reach."""
    threw, refused = _freshness(clues.threw, alone), _freshness(clues.refused, alone)
    if alone & view.opponent_holds:
        return 2 * FRESH
    if threw + refused:
        return threw if threw else FRESH + refused
    if alone & view.unseen:
        return 0
    return 2 * FRESH + 2 - count(alone & view.hand & ~view.own_took)


@inlined
def _read_card(clues: Clues, view: View, card: Card, game: int) -> None:
    alone, holds, found = 1 << card, view.opponent_holds, clues.of_cards[card]
    mates, next_to = ACES << (card & 15) & ~alone, beside(alone)
    two_away, pips = beside(next_to) & ~alone, value_of(card)
    stage, height = min(clues.turns // 3, STAGES - 1), min(pips // 4, HEIGHTS - 1)
    found[0] = VALUE + VALUES * (TURNS * game + clues.turns) + pips - 1
    for which in range(3):
        gap = max(0, min(pips - clues.thrown_values[which] + GAPS // 2, GAPS - 1))
        found[1 + which] = ABOVE_THROWN + GAPS * (2 * (STAGES * which + stage) + clues.took) + gap
    rank = FRESH * _freshness(clues.threw, mates) + _freshness(clues.refused, mates)
    found[4] = RANK + 4 * rank + count(mates & view.dead)
    near = FRESH * _freshness(clues.threw, next_to) + _freshness(clues.threw, two_away)
    found[5] = NEAR_THROWN + HEIGHTS * near + height
    near = FRESH * _freshness(clues.refused, next_to) + _freshness(clues.refused, two_away)
    found[6] = NEAR_REFUSED + HEIGHTS * near + height
    near = 3 * count(holds & alone) + min(count(holds & mates), 2)
    near = 9 * near + 3 * count(holds & next_to) + count(holds & two_away)
    found[7] = NEAR_HELD + HEIGHTS * near + height
    found[8] = PLACE + HEIGHTS * (STAGES * _place(clues, view, alone) + stage) + height
    found[9] = WAYS + HEIGHTS * (STAGES * ways_to_meld(card, DECK & ~view.dead) + stage) + height


@compiled
def read_clues(clues: Clues, view: View) -> None:
    pays = view.rules.undercut_bonus > 0
    game = 0 if view.knock_limit == 0 else 1 if not pays else 2 if view.rules.players == 3 else 3
    _read_moves(clues, view)
    clues.whole = WHOLE + PIPS * (TURNS * game + clues.turns)
    for card in each(DECK):
        _read_card(clues, view, card, game)
