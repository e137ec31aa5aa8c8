"""A knock card: a few lines, each of which says on which turns to knock with what.

A *cell* is the player's outs for gin, its deadwood and its own turn, and an array "by cell" has
those three axes. A *line* covers a range of outs and a range of deadwood, and has one *span* of
turns on which to knock. The card may also have a span on which to *keep low*: to wait with the
least deadwood, for an undercut.

A card is fitted to `sums`, which are by cell, kind of sum and group of deals. Their kinds are the
number of CHANCES to knock, and the total gains from KNOCKING and from KEEPING_LOW.
"""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.job.tally import Arrays
from gin_sim.simulator.methods.knock_cards.rounds import (
    CELL_GROUPS,
    CELLS,
    CHANCES,
    KEEPING_LOW,
    KNOCKING,
    LAST_TURN,
    MOST_OUTS,
    SHEET_GAMES,
    Choices,
    KnockGrid,
    saved_as,
)
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row

# What a line, or an end to its turns, must earn to be worth remembering, in standard errors of the
# sum of all the gains. That also keeps the card from following noise.
LINE_COST = 0.25
END_COST = 0.1
FEWEST_CHANCES = 30  # a cell with fewer is thin

NEVER = (0, 0)
# Every span, as its first and last turn. The last turn of all stands for any that is later.
SPANS = [NEVER, *itertools.combinations_with_replacement(range(1, LAST_TURN + 1), 2)]
_TURNS = np.arange(1, LAST_TURN + 1)
_IN_SPAN = np.array([(first <= _TURNS) & (last >= _TURNS) for first, last in SPANS])  # and by turn
# By span: how many of its ends must be remembered, which is none for "always" and for "never".
_ENDS = np.array([(first > 1) + (0 < last < LAST_TURN) for first, last in SPANS])


class CardRule(NamedTuple):
    """A line: knock on these turns, with these outs and deadwood. Each range includes its ends."""

    fewest_outs: int
    most_outs: int
    least_deadwood: int
    most_deadwood: int
    first_turn: int
    last_turn: int

    @property
    def cells(self) -> tuple[slice, slice]:
        """The index of its outs and its deadwood, in an array by cell."""
        outs = slice(self.fewest_outs, self.most_outs + 1)
        deadwood = slice(self.least_deadwood - 1, self.most_deadwood)  # that axis begins at 1
        return outs, deadwood

    @property
    def knocks_by_turn(self) -> NDArray[np.bool_]:
        return _turns_in((self.first_turn, self.last_turn))


class KnockCard(NamedTuple):
    lines: list[CardRule]
    keeps_low: tuple[int, int]  # a span

    def as_arrays(self, number: int) -> Arrays:
        """Return the card as a checkpoint keeps it. `number` tells it from another opponent's."""
        return {
            saved_as("card", number): np.array(self.lines),
            saved_as("keeps_low", number): np.array(self.keeps_low),
        }

    @classmethod
    def of_arrays(cls, saved: Arrays, number: int) -> Self:
        lines = saved[saved_as("card", number)].tolist()
        keeps_low = saved[saved_as("keeps_low", number)].tolist()
        return cls([CardRule(*line) for line in lines], tuple(keeps_low))


def _turns_in(span: tuple[int, int]) -> NDArray[np.bool_]:
    """Mark the turns of a span."""
    return _IN_SPAN[SPANS.index(span)]


def choices_of(cards: list[KnockCard]) -> Choices:
    """Return the cards as the arrays that compiled play looks its moves up in."""
    return Choices(
        knocks=np.array([knocks_of(card.lines) for card in cards]),
        keeps_low=np.array([_turns_in(card.keeps_low) for card in cards]),
    )


def always(limit: int) -> KnockCard:
    """Return the card that knocks whenever the deadwood is within the limit."""
    line = CardRule(
        fewest_outs=0,
        most_outs=MOST_OUTS,
        least_deadwood=1,
        most_deadwood=limit,
        first_turn=1,
        last_turn=LAST_TURN,
    )
    return KnockCard([line], keeps_low=NEVER)


def knocks_of(lines: list[CardRule]) -> KnockGrid:
    """Mark the cells in which these lines say to knock."""
    knocks = np.zeros(CELLS, bool)
    for line in lines:
        knocks[line.cells] = line.knocks_by_turn
    return knocks


def fit(sums: Floats, limit: int) -> KnockCard:
    """Return the card that gains most, less the cost of remembering it.

    `limit` is the most deadwood with which the rules allow a knock.
    """
    lines = _fit_lines(sums[..., KNOCKING, :], limit)

    waits = ~knocks_of(lines)  # only in these cells does it matter how the player waits
    gains = sums[..., KEEPING_LOW, :] * waits[..., None]
    gain_by_turn = gains.sum(axis=(0, 1, 3))
    worth_by_span = _IN_SPAN @ gain_by_turn - _noise(gains) * LINE_COST * _ENDS
    return KnockCard(lines, keeps_low=SPANS[worth_by_span.argmax()])


def _noise(gains: Floats) -> float:
    """Return the standard error of the sum of gains by cell and group, or 1 if that is more."""
    variance_by_cell = gains.var(axis=-1)  # of one group's sum
    return max(1.0, np.sqrt(CELL_GROUPS * variance_by_cell.sum()))


class _Fit(NamedTuple):
    """Some lines, and what they gain less the cost of remembering them. The better is greater."""

    worth: float
    lines: list[CardRule]


def _fit_lines(gains: Floats, limit: int) -> list[CardRule]:
    """Return the best lines, given the gains from knocking by cell and group.

    The outs are cut into ranges. For each range of outs, the deadwood from 1 to `limit` is cut into
    ranges too. Each pair of ranges is one line, and gets the span of turns that is worth most.
    """
    gain_by_cell = gains.sum(axis=-1)
    gain_in_span = gain_by_cell @ _IN_SPAN.T  # by outs, deadwood - 1 and span
    cost_by_span = _noise(gains) * (LINE_COST + END_COST * _ENDS)

    def best_line(outs: range, deadwood: range) -> _Fit:
        # The turns are filled in below, once the line's cells have shown which span is best.
        line = CardRule(
            fewest_outs=outs[0],
            most_outs=outs[-1],
            least_deadwood=deadwood[0],
            most_deadwood=deadwood[-1],
            first_turn=0,
            last_turn=0,
        )
        gain_by_span = gain_in_span[line.cells].sum(axis=(0, 1))
        worth_by_span = gain_by_span - cost_by_span
        first_turn, last_turn = SPANS[worth_by_span.argmax()]
        line = line._replace(first_turn=first_turn, last_turn=last_turn)
        return _Fit(worth_by_span.max(), [line])

    def best_lines_for(outs: range) -> _Fit:
        all_deadwood = range(1, limit + 1)
        return _best_split(all_deadwood, fit_of_part=partial(best_line, outs))

    all_outs = range(MOST_OUTS + 1)
    return _best_split(all_outs, fit_of_part=best_lines_for).lines


def _best_split(whole: range, fit_of_part: Callable[[range], _Fit]) -> _Fit:
    """Cut a range into the parts whose worths add up to most, by dynamic programming."""
    best_up_to = [_Fit(0.0, [])]  # entry n is the best for the range's first n values
    for stop in range(1, len(whole) + 1):
        candidates = []
        for start in range(stop):
            earlier = best_up_to[start]
            last_part = fit_of_part(whole[start:stop])
            candidates.append(
                _Fit(earlier.worth + last_part.worth, earlier.lines + last_part.lines)
            )
        best_up_to.append(max(candidates))
    return best_up_to[-1]


class _Evidence:
    """What a knock gained in some cells, and whether that bears out what the card says there.

    The cells are on the leading axes of `sums`, `section_sums` and `knocks`. `section_sums` give
    the error of valuing the score sheet, and `blocks` says how many blocks of deals each of the
    stage's groups has.
    """

    def __init__(self, sums: Ints, section_sums: Ints, knocks: KnockGrid, blocks: Ints) -> None:
        chances = sums[..., CHANCES, :]
        self._knocks = knocks
        self._chances = chances.sum(axis=-1)
        blocks_by_group = blocks.reshape(-1, CELL_GROUPS).sum(axis=0)  # a cell has fewer groups
        gains = intervals.ratio(sums[..., KNOCKING, :] / SHEET_GAMES, chances, blocks_by_group)
        if section_sums.size:
            margins = intervals.margin_of_sections(section_sums) / np.maximum(self._chances, 1)
            gains = intervals.widened(gains, margins)
        self._gains = gains

    def call(self, cell: Any) -> str:
        """Return "clear" if the interval agrees with the card, and otherwise "close" or "thin"."""
        if self._chances[cell] < FEWEST_CHANCES:
            return "thin"
        surely_gains = self._gains.low[cell] > 0
        surely_loses = self._gains.high[cell] < 0
        is_clear = surely_gains if self._knocks[cell] else surely_loses
        return "clear" if is_clear else "close"

    def row(self, cell: Any) -> Row:
        row = {
            "knock": bool(self._knocks[cell]),
            "call": self.call(cell),
            "chances": int(self._chances[cell]),
            **columns(self._gains, cell, "gain"),
        }
        if row["call"] == "thin":  # too few for an interval that can be trusted
            row["low"] = row["high"] = None
        return row


def cell_rows(card: list[CardRule], sums: Ints, section_sums: Ints, blocks: Ints) -> list[Row]:
    """Return a row for each cell, with what the card says and what a knock gained there."""
    evidence = _Evidence(sums, section_sums, knocks_of(card), blocks)
    limit = card[-1].most_deadwood
    rows = []
    for cell in np.ndindex(MOST_OUTS + 1, limit, LAST_TURN):
        outs, deadwood, turn = cell  # the last two are counted from 0
        place = {"turn": turn + 1, "deadwood": deadwood + 1, "gin_outs": outs}
        rows.append(place | evidence.row(cell))
    return rows


def line_rows(card: list[CardRule], sums: Ints, section_sums: Ints, blocks: Ints) -> list[Row]:
    """Return a row for each line, with a call for each turn that pools all the line's cells."""
    rows = []
    for line in card:
        by_turn = _Evidence(
            sums=sums[line.cells].sum(axis=(0, 1)),
            section_sums=section_sums[line.cells].sum(axis=(0, 1)),
            knocks=line.knocks_by_turn,
            blocks=blocks,
        )
        calls = [by_turn.call(turn) for turn in range(LAST_TURN)]
        rows.append({**line._asdict(), "calls": calls})
    return rows
